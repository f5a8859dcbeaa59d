//! Turns the window's events into the keys that a playbook names.

use eframe::egui::{self, Event, Modifiers, PointerButton};
use glam::Vec2;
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
    /// How far the pointer went on this frame, and how far the mouse itself did.
    pub motion: [Vec2; 2],
}

impl Keyboard {
    pub fn read(&mut self, input: &egui::InputState) {
        self.strokes.clear();
        let motion = [input.pointer.delta(), input.pointer.motion().unwrap_or_default()];
        self.motion = motion.map(|it| Vec2::new(it.x, it.y));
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
                Event::MouseWheel { unit, delta, modifiers, .. } => {
                    // With Shift down for a sprint, macOS turns the wheel sideways.
                    let turn = if modifiers.shift && delta.y == 0.0 { delta.x } else { delta.y };
                    self.scrolled -=
                        turn / if unit == egui::MouseWheelUnit::Point { 60.0 } else { 1.0 };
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_window::{TestWindow, key};

    fn read(events: Vec<Event>) -> Keyboard {
        let mut keyboard = Keyboard::default();
        TestWindow::new().frame(events, |ui| ui.input(|input| keyboard.read(input)));
        keyboard
    }

    #[test]
    fn the_wheel_turns_while_sprinting_even_if_the_system_makes_it_sideways() {
        let turns = |delta, modifiers| {
            let (unit, phase) = (egui::MouseWheelUnit::Line, egui::TouchPhase::Move);
            read(vec![Event::MouseWheel {
                unit,
                delta,
                modifiers,
                phase,
                source: egui::MouseWheelSource::Wheel,
            }])
            .wheel
        };
        assert_eq!(turns(egui::vec2(0.0, -1.0), Modifiers::SHIFT), 1);
        assert_eq!(turns(egui::vec2(-1.0, 0.0), Modifiers::SHIFT), 1);
        assert_eq!(turns(egui::vec2(-1.0, 0.0), Modifiers::NONE), 0);
    }

    #[test]
    fn every_key_that_a_chord_can_name_arrives_with_every_modifier() {
        let all = Modifiers { ctrl: true, command: true, shift: true, alt: true, mac_cmd: false };
        for name in Chord::KEYS[3..].iter().filter(|name| !name.starts_with("Mouse")) {
            let keyboard = read(vec![key(egui::Key::from_name(name).unwrap(), all)]);
            let stroke = keyboard.strokes.iter().find(|it| Some(it.key) == InputKey::named(name));
            let held = ["Ctrl", "Shift", "Alt"].map(|it| InputKey::named(it).unwrap());
            assert!(
                stroke.is_some_and(|it| it.down && held.iter().all(|&key| it.keys.has(key))),
                "{name}"
            );
        }
    }
}
