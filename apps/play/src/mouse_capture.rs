//! Hides the pointer and keeps it in the window while the mouse is locked.

use eframe::egui::{Context, CursorGrab, CursorIcon, ViewportCommand};

/// Only macOS can pin the pointer, and only the others can fence it in.
const GRAB: CursorGrab =
    if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };

#[derive(Default)]
pub struct MouseCapture {
    is_captured: bool,
}

impl MouseCapture {
    /// Call it last in a frame, so that no widget shows the pointer again.
    pub fn update(&mut self, ctx: &Context, is_wanted: bool) {
        let is_wanted = is_wanted && ctx.input(|it| it.focused);
        let is_new = std::mem::replace(&mut self.is_captured, is_wanted) != is_wanted;
        if is_wanted {
            ctx.set_cursor_icon(CursorIcon::None);
            // In the middle, a click cannot land on a button that the player does not see it over.
            let middle = ctx.content_rect().center();
            if ctx.pointer_latest_pos().is_none_or(|at| at.distance(middle) > 20.0) {
                ctx.send_viewport_cmd(ViewportCommand::CursorPosition(middle));
            }
        }
        if is_new {
            let grab = if is_wanted { GRAB } else { CursorGrab::None };
            ctx.send_viewport_cmd(ViewportCommand::CursorGrab(grab));
        }
    }
}
