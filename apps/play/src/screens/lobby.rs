//! A room between matches: its teams, its settings and its chat.

use std::time::Instant;

use eframe::egui::{
    Align, Button, Context, DragValue, Frame, Key, Label, Layout, RichText, ScrollArea, TextEdit,
    Ui, vec2,
};
use setpiece_client::{
    Client, Command, Host, Level, Member, Order, Phase, Role, RoomSettings, Roster, Term,
};
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::{MAX_TEAM_SIZE, Mode, Team};

use super::{Overlay, entered, leave, leaving};
use crate::app::App;
use crate::session::Plan;
use crate::theme::{self, ACCENT, FAINT, INK, WARNING};

const MINUTE: u32 = 60 * TICK_RATE;
const MODES: [(Mode, &str); 3] =
    [(Mode::Full, "Full"), (Mode::Semi, "Semi"), (Mode::Manual, "Manual")];
const TEAMS: [(Team, &str, [u8; 3]); 2] =
    [(Team::Home, "Home", [240, 90, 90]), (Team::Away, "Away", [96, 160, 255])];

pub fn lobby(ctx: &Context, app: &mut App, client: &mut Client) -> &'static str {
    let Some(roster) = client.roster().cloned() else { return "rooms" };
    let Some(me) = roster.members.iter().find(|it| it.peer == client.peer()) else {
        return "rooms";
    };
    let is_entered = entered(ctx);
    theme::sheet(ctx, roster.settings.name.as_str(), 820.0, |ui| {
        if let Some(outcome) = app.visit.outcome {
            let ([home, away], end) =
                (outcome.score, if outcome.abandoned { "Abandoned" } else { "Full time" });
            theme::heading(ui, &format!("{end}:  Home {home} – {away} Away"), 20.0, WARNING);
        }
        settings(ui, app, client, &roster);
        ui.columns_const(|[home, away, side]| {
            for (ui, (team, name, colour)) in [home, away].into_iter().zip(TEAMS) {
                let players: Vec<_> =
                    roster.players().filter(|it| it.role.team() == Some(team)).collect();
                let title = format!("{name}  {}/{}", players.len(), roster.settings.team_size);
                theme::heading(ui, &title, 19.0, theme::colour(colour));
                let empty = usize::from(roster.settings.team_size).saturating_sub(players.len());
                people(
                    ui,
                    client,
                    &roster,
                    &players,
                    name,
                    if roster.settings.bots { empty } else { 0 },
                );
                let roles = [("Play", false), ("Keep goal", true)];
                choose(
                    ui,
                    client,
                    me,
                    roles.map(|(text, keeper)| (text, Role::Player { team, keeper })),
                );
            }
            theme::heading(side, "Watching", 19.0, FAINT);
            let watchers: Vec<_> =
                roster.members.iter().filter(|it| it.role.team().is_none()).collect();
            people(side, client, &roster, &watchers, "watchers", 0);
            choose(side, client, me, [("Watch", Role::Spectator), ("Referee", Role::Official)]);
        });
        chat(ui, app, client);
        invite(ui, app);
        ui.separator();
        ui.horizontal(|ui| {
            let text = if me.ready { "Wait  (Enter)" } else { "Ready  (Enter)" };
            if me.role.team().is_some()
                && (theme::primary(ui, text, vec2(190.0, 38.0)).clicked() || is_entered)
            {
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

fn people(
    ui: &mut Ui,
    client: &mut Client,
    roster: &Roster,
    members: &[&Member],
    name: &str,
    bots: usize,
) {
    well(ui, name, 128.0, |ui| {
        for member in members {
            let (note, colour) = match member.role {
                _ if member.away => ("away", WARNING),
                Role::Official => ("referee", FAINT),
                Role::Spectator => ("", FAINT),
                _ if !member.has_playbook => ("loading", WARNING),
                _ if member.ready => ("ready", ACCENT),
                _ => ("not ready", FAINT),
            };
            let is_me = member.peer == client.peer();
            ui.allocate_ui_with_layout(
                vec2(ui.available_width(), 22.0),
                Layout::right_to_left(Align::Center),
                |ui| {
                    if !is_me {
                        powers(ui, client, roster, member);
                    }
                    ui.label(RichText::new(note).color(colour).size(14.0));
                    let gloves = if matches!(member.role, Role::Player { keeper: true, .. }) {
                        "  (in goal)"
                    } else {
                        ""
                    };
                    let name = RichText::new(format!("{}{gloves}", member.name)).color(if is_me {
                        ACCENT
                    } else {
                        INK
                    });
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(name).truncate())
                    });
                },
            );
        }
        if bots > 0 {
            theme::faint(ui, if bots == 1 { "1 bot".to_owned() } else { format!("{bots} bots") });
        }
    });
}

/// What this player may do about another, in a menu that is there only if they may do something.
fn powers(ui: &mut Ui, client: &mut Client, roster: &Roster, member: &Member) {
    let may_remove = roster.creator == client.peer() && !member.ready;
    let orders = [
        ("Let them referee", Command::Promote(Level::Official), member.level < Level::Official),
        ("Mute", Command::Mute(Term::Forever), true),
        ("Unmute", Command::Unmute, true),
        ("Kick", Command::Kick, true),
    ];
    let may_order = client.level() >= Level::Moderator && client.level() > member.level;
    if !may_remove && !may_order {
        return;
    }
    ui.spacing_mut().button_padding = vec2(6.0, 0.0);
    ui.menu_button("…", |ui| {
        if may_remove && ui.button("Remove from the room").clicked() {
            client.remove_idler(member.peer);
        }
        for (text, command, _) in orders.into_iter().filter(|it| may_order && it.2) {
            if ui.button(text).clicked()
                && let Ok(order) = Order::new(member.key, command, "")
            {
                client.moderate(order);
            }
        }
    });
}

fn choose(ui: &mut Ui, client: &mut Client, me: &Member, roles: [(&str, Role); 2]) {
    ui.horizontal(|ui| {
        for (text, role) in roles {
            if ui.add(Button::new(text).selected(me.role == role)).clicked() && me.role != role {
                client.set_role(role);
            }
        }
    });
}

fn settings(ui: &mut Ui, app: &mut App, client: &mut Client, roster: &Roster) {
    let Some(draft) = &mut app.visit.draft else {
        let it = &roster.settings;
        let mode = MODES.iter().find(|mode| mode.0 == it.referee).map_or("", |mode| mode.1);
        let bots = if it.bots { "bots fill empty places" } else { "no bots" };
        ui.horizontal(|ui| {
            let minutes = it.length.0.div_ceil(MINUTE);
            theme::faint(
                ui,
                format!("{} a side  ·  {minutes} min  ·  {mode} referee  ·  {bots}", it.team_size),
            );
            if roster.creator == client.peer() && ui.small_button("Change").clicked() {
                app.visit.draft = Some(it.clone());
            }
        });
        return;
    };
    if ui.horizontal(|ui| edit(ui, draft)).inner {
        app.visit
            .draft
            .take()
            .filter(|it| *it != roster.settings)
            .into_iter()
            .for_each(|it| client.configure_room(it));
    }
}

/// Returns whether the creator has finished.
fn edit(ui: &mut Ui, draft: &mut RoomSettings) -> bool {
    ui.add(
        DragValue::new(&mut draft.team_size).range(1..=MAX_TEAM_SIZE).speed(0.05).suffix(" a side"),
    );
    let mut minutes = draft.length.0.div_ceil(MINUTE);
    if ui.add(DragValue::new(&mut minutes).range(1..=180).speed(0.1).suffix(" min")).changed() {
        draft.length = Ticks(minutes * MINUTE);
    }
    let places = draft.capacity();
    ui.add(DragValue::new(&mut draft.min_players).range(1..=places).speed(0.05).prefix("needs "));
    ui.checkbox(&mut draft.bots, "Bots");
    ui.checkbox(&mut draft.halves, "Halves");
    theme::faint(ui, "Referee");
    for (mode, text) in MODES {
        ui.selectable_value(&mut draft.referee, mode, text);
    }
    ui.button(RichText::new("Apply").color(ACCENT)).clicked()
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
        && ui.input(|it| it.key_pressed(Key::Enter))
        && let Ok(line) = std::mem::take(&mut app.forms.line).parse()
    {
        client.say(line, ui.input(|it| it.modifiers.shift));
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
