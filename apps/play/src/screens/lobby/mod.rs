//! A room between matches: its teams, its settings and its chat.

mod roster;
mod terms;

use std::time::Instant;

use eframe::egui::{Align, Context, Frame, Layout, RichText, ScrollArea, TextEdit, Ui, vec2};
use setpiece_client::{Client, Host, Phase, Roster};

use super::{Overlay, entered, leave, leaving};
use crate::app::App;
use crate::keyboard;
use crate::session::Plan;
use crate::theme::{self, ACCENT, FAINT, WARNING};

pub fn lobby(ctx: &Context, app: &mut App, client: &mut Client) -> &'static str {
    let Some(roster) = client.roster().cloned() else { return "rooms" };
    let Some(me) = roster.members.iter().find(|it| it.peer == client.peer()) else {
        return "rooms";
    };
    let is_entered = entered(ctx);
    theme::sheet(ctx, roster.settings.name.as_str(), 820.0, |ui| {
        if let Some(outcome) = app.visit.outcome.filter(|_| !roster.settings.training) {
            let ([home, away], end) =
                (outcome.score, if outcome.abandoned { "Abandoned" } else { "Full time" });
            theme::heading(ui, &format!("{end}:  Home {home} – {away} Away"), 20.0, WARNING);
        }
        terms::show(ui, app, client, &roster);
        roster::show(ui, client, &roster, Some(me));
        chat(ui, app, client);
        invite(ui, app);
        ui.separator();
        ui.horizontal(|ui| {
            let text = if me.ready { "Wait  (Enter)" } else { "Ready  (Enter)" };
            if me.role.team().is_some()
                && (theme::primary(ui, text, vec2(190.0, 38.0)).clicked() || is_entered)
            {
                terms::apply(app, client, &roster);
                client.set_ready(!me.ready);
            }
            ui.label(status(&roster, app.visit.kick_off));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button(leaving(app)).clicked() {
                    leave(app, client);
                }
                if ui.button("Settings").clicked() {
                    app.overlay = Some(Overlay::settings());
                }
                if !app.clips.is_empty() && ui.button("Replays").clicked() {
                    app.overlay = Some(Overlay::clips(&app.home));
                }
            });
        });
    });
    "lobby"
}

/// The roster during a match, so that a moderator need not wait for its end. Returns whether it stays.
pub fn players(ctx: &Context, client: &mut Client) -> bool {
    let Some(roster) = client.roster().cloned() else { return false };
    theme::sheet(ctx, "Players", 820.0, |ui| {
        roster::show(ui, client, &roster, None);
        !theme::primary(ui, "Done", vec2(140.0, 36.0)).clicked()
    })
}

fn status(roster: &Roster, kick_off: Option<Instant>) -> RichText {
    let missing = usize::from(roster.settings.min_players).saturating_sub(roster.players().count());
    let idle = roster.players().filter(|it| !it.ready).count();
    let text = match kick_off {
        Some(at) => {
            let seconds = at.saturating_duration_since(Instant::now()).as_secs() + 1;
            return RichText::new(format!("Kick-off in {seconds}")).color(ACCENT).size(22.0);
        }
        None if roster.phase == Phase::Locked => "A match is on".to_owned(),
        None if missing > 0 => format!("Waiting for {missing} more"),
        None => format!("{idle} not ready"),
    };
    RichText::new(text).color(FAINT)
}

fn well(ui: &mut Ui, name: &str, height: f32, add: impl FnOnce(&mut Ui)) {
    Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(6).inner_margin(8).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().interact_size.y = 20.0;
            let area =
                ScrollArea::vertical().id_salt(name).max_height(height).min_scrolled_height(height);
            area.auto_shrink(false).stick_to_bottom(name == "chat").show(ui, add);
        },
    );
}

fn chat(ui: &mut Ui, app: &mut App, client: &mut Client) {
    well(ui, "chat", 62.0, |ui| {
        for entry in app.visit.chat.all() {
            ui.label(RichText::new(&entry.text).color(entry.colour).size(15.0));
        }
    });
    let field =
        TextEdit::singleline(&mut app.forms.line).hint_text("Say something").char_limit(200);
    let field = ui.add(field.desired_width(f32::INFINITY));
    if field.lost_focus()
        && let Some(keys) = keyboard::enter(ui.ctx())
        && let Ok(line) = std::mem::take(&mut app.forms.line).parse()
    {
        client.say(line, keys.shift);
        field.request_focus();
    }
}

/// How others join a game that this window hosts.
pub fn invite(ui: &mut Ui, app: &App) {
    let Some(session) = &app.session else { return };
    let (Some(host), Plan::Host { local, .. }) = (&session.host, &session.plan) else { return };
    let invite = host.invite();
    ui.horizontal_wrapped(|ui| {
        ui.label(if *local {
            format!("Join at {}", invite.address())
        } else {
            format!("Hosting at {}", invite.address())
        });
        if ui.small_button("Copy the invite").clicked() {
            ui.ctx().copy_text(invite.to_string());
        }
    });
    if !local {
        theme::faint(ui, Host::ADVICE);
    }
}
