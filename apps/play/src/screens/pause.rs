//! The menu that Esc opens during a match.

use eframe::egui::{Context, vec2};

use super::request::ScreenRequest;
use super::session_widgets;
use crate::session::{GameSession, SessionKind};
use crate::{keyboard, theme};

pub fn show(ctx: &Context, session: Option<&GameSession>, is_paused: bool) -> Vec<ScreenRequest> {
    let (mut requests, is_entered) = (Vec::new(), keyboard::enter_for_screen(ctx));
    theme::dialog(ctx, "Menu", 280.0, |ui| {
        theme::faint(ui, if is_paused { "The game is paused." } else { "Play goes on meanwhile." });
        if theme::primary_button(ui, "Back to the game", vec2(280.0, 40.0)).clicked() || is_entered
        {
            requests.push(ScreenRequest::CloseModal);
        }
        if theme::wide_button(ui, "Settings and keys").clicked() {
            requests.push(ScreenRequest::OpenSettings);
        }
        if theme::wide_button(ui, "Replays").clicked() {
            requests.push(ScreenRequest::OpenClips);
        }
        let Some(session) = session else { return };
        let has_other_players = match session.kind {
            SessionKind::Host { .. } | SessionKind::Join(_) => true,
            SessionKind::Bots { .. } | SessionKind::Train { .. } | SessionKind::Lesson(_) => false,
        };
        if matches!(session.kind, SessionKind::Lesson(_))
            && theme::wide_button(ui, "Lessons").clicked()
        {
            requests.push(ScreenRequest::OpenLessons);
        }
        if has_other_players && theme::wide_button(ui, "Players").clicked() {
            requests.push(ScreenRequest::OpenPlayers);
        }
        session_widgets::invite(ui, session);
        let (label, leave) = session_widgets::leave_button(&session.kind);
        if theme::wide_button(ui, label).clicked() {
            requests.extend([leave, ScreenRequest::CloseModal]);
        }
    });
    requests
}
