//! Turns the window's events into the keys that a playbook names.

use eframe::egui::{self, Event, Modifiers, PointerButton};
use setpiece_playbook::Chord;
use setpiece_presentation::{InputKey, KeySet};

/// One key going down or coming up.
#[derive(Clone, Copy)]
pub struct KeyStroke {
    pub key: InputKey,
    pub down: bool,
    /// Whether it is a mouse button, which a widget under the pointer takes for itself.
    pub is_click: bool,
    /// Every key that is down after it.
    pub keys: KeySet,
}

#[derive(Clone, Default)]
pub struct Keyboard {
    down: KeySet,
    /// This frame's presses and releases.
    pub strokes: Vec<KeyStroke>,
    /// This frame's turns of the wheel, toward the player.
    pub wheel: isize,
    /// What a touchpad has scrolled that is not yet a turn.
    scrolled: f32,
}

impl Keyboard {
    pub fn read(&mut self, input: &egui::InputState) {
        self.strokes.clear();
        for event in &input.raw.events {
            match *event {
                Event::Key { key, physical_key, pressed, modifiers, .. } => {
                    self.set_modifiers(modifiers);
                    // With Shift down for a sprint, the key of 1 would read as "!".
                    let digit = physical_key.filter(|it| it.name().parse::<u8>().is_ok());
                    self.set(digit.unwrap_or(key).name(), pressed);
                }
                Event::PointerButton { button, pressed, modifiers, .. } => {
                    self.set_modifiers(modifiers);
                    let name = match button {
                        PointerButton::Primary => "MouseLeft",
                        PointerButton::Secondary => "MouseRight",
                        PointerButton::Middle => "MouseMiddle",
                        PointerButton::Extra1 => "MouseBack",
                        PointerButton::Extra2 => "MouseForward",
                    };
                    self.set(name, pressed);
                }
                Event::MouseWheel { unit, delta, .. } => {
                    self.scrolled -=
                        delta.y / if unit == egui::MouseWheelUnit::Point { 60.0 } else { 1.0 };
                }
                // Release every key, since the real releases will go to another window.
                Event::WindowFocused(false) => {
                    Chord::KEYS.iter().for_each(|name| self.set(name, false))
                }
                _ => {}
            }
        }
        self.set_modifiers(input.modifiers);
        (self.wheel, self.scrolled) = (self.scrolled as isize, self.scrolled.fract());
    }

    fn set_modifiers(&mut self, modifiers: Modifiers) {
        for (name, down) in
            [("Ctrl", modifiers.ctrl), ("Shift", modifiers.shift), ("Alt", modifiers.alt)]
        {
            self.set(name, down);
        }
    }

    fn set(&mut self, name: &str, down: bool) {
        if let Some(key) = InputKey::named(name).filter(|&key| self.down.has(key) != down) {
            self.down.set(key, down);
            self.strokes.push(KeyStroke {
                key,
                down,
                is_click: name.starts_with("Mouse"),
                keys: self.down,
            });
        }
    }

    /// Whether a chord was completed on this frame.
    pub fn pressed(&self, chord: Option<Chord>) -> bool {
        chord.is_some_and(|chord| {
            self.strokes.iter().any(|it| it.down && it.keys.is_completed_by(chord, it.key))
        })
    }

    pub fn holds(&self, chord: Option<Chord>) -> bool {
        chord.is_some_and(|chord| self.down.has_all(chord))
    }
}

/// The modifiers that were down as Enter was pressed, if it was on this frame. By the end of a slow
/// frame they may be up again.
pub fn enter(ctx: &egui::Context) -> Option<Modifiers> {
    ctx.input(|input| {
        input.events.iter().find_map(|event| match *event {
            Event::Key {
                key: egui::Key::Enter, pressed: true, repeat: false, modifiers, ..
            } => Some(modifiers),
            _ => None,
        })
    })
}

/// Whether Enter was pressed for the screen, and not for a widget.
pub fn enter_for_screen(ctx: &egui::Context) -> bool {
    ctx.memory(|it| it.focused().is_none()) && enter(ctx).is_some()
}
