//! Gives the menus what they cannot read for themselves: a gamepad, and the clipboard's shortcuts.

use eframe::egui::{
    Align2, Context, Event, Id, Key, LayerId, Modifiers, Order, RawInput, Stroke, StrokeKind,
    ViewportCommand, vec2,
};
use setpiece_presentation::{MenuKey, Pad, PadButton};

use crate::theme::{self, ACCENT, TEXT};

/// Adds the keys that a pad stands for. Start is Esc everywhere, and the rest work only in a menu.
pub fn add_pad_keys(ctx: &Context, input: &mut RawInput, pad: &Pad, is_in_menu: bool) {
    let has_focus = ctx.memory(|it| it.focused().is_some());
    let key = |key: &MenuKey| match key {
        MenuKey::Enter => Key::Enter,
        MenuKey::Escape => Key::Escape,
        // The arrows lead only from one widget to another.
        _ if !has_focus => Key::Tab,
        // A text field would keep them for its own cursor.
        MenuKey::Down | MenuKey::Right if ctx.text_edit_focused() => Key::Tab,
        MenuKey::Up | MenuKey::Left if ctx.text_edit_focused() => Key::Tab,
        MenuKey::Up => Key::ArrowUp,
        MenuKey::Down => Key::ArrowDown,
        MenuKey::Left => Key::ArrowLeft,
        MenuKey::Right => Key::ArrowRight,
    };
    let menu_keys = pad.menu_keys().iter().filter(|_| is_in_menu);
    let keys = menu_keys.map(|it| (key(it), matches!(it, MenuKey::Up | MenuKey::Left)));
    for (key, is_back) in keys.chain(pad.pressed(PadButton::Start).then_some((Key::Escape, false)))
    {
        let modifiers =
            Modifiers { shift: key == Key::Tab && is_back && has_focus, ..Modifiers::NONE };
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        input.events.extend([true, false].map(event));
    }
}

/// Cuts, copies and pastes, but only in a text field. Anywhere else those keys may be moves.
pub fn add_clipboard(ctx: &Context, input: &mut RawInput) {
    let mut added = Vec::new();
    for event in input.events.iter().filter(|_| ctx.text_edit_focused()) {
        if let Event::Key { key, pressed: true, modifiers, .. } = *event {
            match (key, modifiers.command, modifiers.shift) {
                (Key::X, true, _) | (Key::Cut, ..) => added.push(Event::Cut),
                (Key::C | Key::Insert, true, _) | (Key::Copy, ..) => added.push(Event::Copy),
                (Key::V, true, _) | (Key::Insert, _, true) | (Key::Paste, ..) => {
                    ctx.send_viewport_cmd(ViewportCommand::RequestPaste)
                }
                _ => {}
            }
        }
    }
    input.events.extend(added);
}

/// Outlines the widget that Enter or the pad's A would press.
pub fn show_focus(ctx: &Context) {
    if let Some(widget) = ctx.memory(|it| it.focused()).and_then(|id| ctx.read_response(id)) {
        let painter = ctx.layer_painter(LayerId::new(Order::Foreground, Id::unique("focus")));
        let stroke = Stroke::new(2.0, ACCENT);
        painter.rect_stroke(widget.interact_rect.expand(2.0), 6.0, stroke, StrokeKind::Outside);
    }
}

pub fn show_pad_hint(ctx: &Context) {
    let painter = ctx.layer_painter(LayerId::new(Order::Foreground, Id::unique("pad hint")));
    let (at, text) = (ctx.content_rect().center_bottom(), "D-pad: choose  ·  A: Enter  ·  B: back");
    theme::pill(&painter, at - vec2(0.0, 6.0), Align2::CENTER_BOTTOM, text, 14.0, TEXT);
}

#[cfg(test)]
mod tests {
    use eframe::egui::{self, TextEdit};
    use setpiece_presentation::PadEvent;

    use super::*;
    use crate::test_window::{TestWindow, key};

    #[test]
    fn a_pad_walks_through_buttons_and_past_a_text_field_and_presses_one() {
        let (window, mut pad, mut pressed) = (TestWindow::new(), Pad::default(), Vec::new());
        use PadButton::{A, Down, Up};
        for button in [Down, Down, Down, A, Up, Up, A] {
            for down in [true, false, false] {
                pad.update([PadEvent::Button(button, down)], 0.0);
                let mut input = RawInput::default();
                add_pad_keys(&window.ctx, &mut input, &pad, true);
                window.frame(input.events, |ui| {
                    pressed.extend(ui.button("first").clicked().then_some("first"));
                    ui.add(TextEdit::singleline(&mut String::new()));
                    pressed.extend(ui.button("last").clicked().then_some("last"));
                });
            }
        }
        assert_eq!(pressed, ["last", "first"]);
    }

    #[test]
    fn ctrl_c_copies_only_in_a_text_field_and_ctrl_q_never_quits() {
        let window = TestWindow::new();
        let ctrl = Modifiers { ctrl: true, command: true, ..Modifiers::NONE };
        let copies = || {
            let mut input = RawInput { events: vec![key(Key::C, ctrl)], ..RawInput::default() };
            add_clipboard(&window.ctx, &mut input);
            input.events.contains(&Event::Copy)
        };
        let output = window.frame(vec![key(Key::Q, ctrl)], |_| {});
        assert!(
            !output.viewport_output[&egui::ViewportId::ROOT]
                .commands
                .contains(&ViewportCommand::Close)
        );
        assert!(!copies());
        for _ in 0..2 {
            window.frame(Vec::new(), |ui| {
                ui.text_edit_singleline(&mut String::new()).request_focus()
            });
        }
        assert!(copies());
    }
}
