//! What the lobby and the pause menu both show: a hosted game's invite, and the way to leave.

use eframe::egui::Ui;
use setpiece_client::Host;

use super::request::{ScreenRequest, ServerRequest};
use crate::session::{GameSession, SessionKind};
use crate::theme;

/// How others join a game that this window hosts.
pub fn invite(ui: &mut Ui, session: &GameSession) {
    let (Some(host), SessionKind::Host { local, .. }) = (&session.host, &session.kind) else {
        return;
    };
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

/// The label and the request of the button that leaves: to the server's rooms or, from the window's
/// own game, to the menu.
pub fn leave_button(kind: &SessionKind) -> (&'static str, ScreenRequest) {
    match kind {
        SessionKind::Host { .. } => ("End the game for everyone", ScreenRequest::Disconnect),
        SessionKind::Join(_) => ("Leave the room", ServerRequest::LeaveRoom.into()),
        SessionKind::Bots { .. } | SessionKind::Train { .. } | SessionKind::Lesson(_) => {
            ("Leave", ScreenRequest::Disconnect)
        }
    }
}
