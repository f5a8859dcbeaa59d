//! A room between matches: its teams, its settings and its chat.

pub(super) mod room_settings;
mod roster;

use std::time::Instant;

use eframe::egui::{Align, Context, Layout, RichText, TextEdit, Ui, vec2};
use setpiece_client::{Member, Phase, Roster};

pub use self::roster::RosterView;
use super::form_fields::FormFields;
use super::request::{ScreenRequest, ServerRequest};
use super::server_state::ServerState;
use super::session_widgets;
use crate::keyboard;
use crate::message_feed::MessageFeed;
use crate::session::GameSession;
use crate::theme::{self, ACCENT, FAINT, WARNING};

/// What the lobby shows.
pub struct LobbyView<'a> {
    pub room: RosterView<'a>,
    pub me: &'a Member,
    pub session: &'a GameSession,
    pub has_clips: bool,
}

pub fn show(
    ctx: &Context,
    view: &LobbyView<'_>,
    server: &mut ServerState,
    forms: &mut FormFields,
) -> Vec<ScreenRequest> {
    let (roster, me, mut requests) = (view.room.roster, view.me, Vec::new());
    let is_entered = keyboard::enter_for_screen(ctx);
    let title = format!(
        "{}{}",
        roster.settings.name,
        if roster.has_password { "  ·  private" } else { "" }
    );
    theme::dialog(ctx, &title, 820.0, |ui| {
        if let Some(outcome) = server.outcome.filter(|_| !roster.settings.training) {
            let ([home, away], end) =
                (outcome.score, if outcome.abandoned { "Abandoned" } else { "Full time" });
            let [first, second] = roster.settings.teams.each_ref().map(|it| &it.name);
            let kicks =
                outcome.shoot_out.map(|[home, away]| format!(", {home} – {away} on penalties"));
            let result =
                format!("{end}:  {first} {home} – {away} {second}{}", kicks.unwrap_or_default());
            theme::heading(ui, &result, 20.0, WARNING);
        }
        let may_change = roster.creator == me.peer;
        requests.extend(room_settings::show(ui, &roster.settings, &mut server.draft, may_change));
        requests.extend(roster::show(ui, view.room, Some(me)));
        // The editor of the settings takes the chat's room.
        if server.draft.is_none() {
            requests.extend(chat(ui, &server.chat, &mut forms.chat_line));
        }
        session_widgets::invite(ui, view.session);
        ui.separator();
        ui.horizontal(|ui| {
            let text = if me.ready { "Wait  (Enter)" } else { "Ready  (Enter)" };
            if me.role.team().is_some()
                && (theme::primary_button(ui, text, vec2(190.0, 38.0)).clicked() || is_entered)
            {
                requests.extend(room_settings::finish(&roster.settings, &mut server.draft));
                // A draft that is still there has a mistake, which must be put right first.
                if server.draft.is_none() {
                    requests.push(ServerRequest::SetReady(!me.ready).into());
                }
            }
            ui.label(status(roster, server.kick_off));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let (label, leave) = session_widgets::leave_button(&view.session.kind);
                if ui.button(label).clicked() {
                    requests.push(leave);
                }
                if ui.button("Settings").clicked() {
                    requests.push(ScreenRequest::OpenSettings);
                }
                if view.has_clips && ui.button("Replays").clicked() {
                    requests.push(ScreenRequest::OpenClips);
                }
            });
        });
    });
    requests
}

/// The roster during a match, so that a moderator need not wait for its end.
pub fn players(ctx: &Context, room: RosterView<'_>) -> Vec<ScreenRequest> {
    theme::dialog(ctx, "Players", 820.0, |ui| {
        let mut requests = roster::show(ui, room, None);
        if theme::primary_button(ui, "Done", vec2(140.0, 36.0)).clicked() {
            requests.push(ScreenRequest::CloseModal);
        }
        requests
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

fn chat(ui: &mut Ui, messages: &MessageFeed, typed: &mut String) -> Option<ScreenRequest> {
    theme::scroll_box(ui, "chat", 62.0, true, |ui| {
        for entry in messages.all() {
            ui.label(RichText::new(&entry.text).color(entry.colour).size(15.0));
        }
    });
    let field = TextEdit::singleline(typed).hint_text("Say something").char_limit(200);
    let field = ui.add(field.desired_width(f32::INFINITY));
    if field.lost_focus()
        && let Some(keys) = keyboard::enter(ui.ctx())
        && let Ok(line) = std::mem::take(typed).parse()
    {
        field.request_focus();
        return Some(ServerRequest::Say { line, team_only: keys.shift }.into());
    }
    None
}
