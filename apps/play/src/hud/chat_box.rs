//! The box in which a line of chat is typed during a match.

use eframe::egui::{Align2, Key, TextEdit, vec2};
use setpiece_presentation::GameControl;

use super::request::HudRequest;
use crate::frame_context::FrameContext;
use crate::{keyboard, theme};

/// `typing` is the line so far, while the box is open.
pub fn show(frame: &FrameContext<'_>, typing: &mut Option<String>) -> Option<HudRequest> {
    let Some(typed) = typing else {
        *typing = frame.pressed(GameControl::Chat).then(String::new);
        return None;
    };
    let (enter, escape) =
        (keyboard::enter(frame.ctx), frame.ctx.input(|it| it.key_pressed(Key::Escape)));
    theme::card(frame.ctx, "chat", Align2::CENTER_BOTTOM, vec2(0.0, -70.0), |ui| {
        let hint = "Enter: to everyone.  Shift+Enter: to your side.";
        ui.add(TextEdit::singleline(typed).hint_text(hint).char_limit(200).desired_width(420.0))
            .request_focus();
    });
    let sent = enter.zip(typed.parse().ok());
    typing.take_if(|_| enter.is_some() || escape);
    sent.map(|(keys, line)| HudRequest::Say { line, team_only: keys.shift })
}
