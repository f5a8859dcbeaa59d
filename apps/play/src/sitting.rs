//! One frame's surroundings, and what its keys mean.

use eframe::egui::{Context, Rect};
use glam::Vec2;
use setpiece_stage::{Binds, Control, Settings, words};

use crate::keyboard::Keyboard;

/// How fast the camera turns at a sensitivity of 1, in radians a second.
const TURN_RATE: f32 = 1.6;

/// What the keys and the pointer are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    Playing,
    Editing,
    /// A menu, or a line of chat.
    Elsewhere,
}

/// One frame's surroundings.
#[derive(Clone, Copy)]
pub struct Sitting<'a> {
    pub ctx: &'a Context,
    pub rect: Rect,
    pub seconds: f32,
    pub focus: Focus,
    pub keyboard: &'a Keyboard,
    pub binds: &'a Binds,
}

impl Sitting<'_> {
    pub fn pressed(&self, control: Control) -> bool {
        self.focus == Focus::Playing && self.keyboard.pressed(self.binds.control(control))
    }

    /// The same for a key that works in the editor too.
    pub fn pressed_tool(&self, control: Control) -> bool {
        self.focus != Focus::Elsewhere
            && !self.ctx.text_edit_focused()
            && self.keyboard.pressed(self.binds.control(control))
    }

    /// A control's keys, as the player is told them.
    pub fn keys(&self, control: Control) -> String {
        words::keys(self.binds.control(control))
    }

    pub fn axis(&self, plus: Control, minus: Control) -> f32 {
        let held =
            |it| self.focus != Focus::Elsewhere && self.keyboard.holds(self.binds.control(it));
        f32::from(i8::from(held(plus)) - i8::from(held(minus)))
    }

    /// How far the camera's keys turn and tilt it on this frame.
    pub fn turn(&self, settings: &Settings) -> Vec2 {
        let tilt = self.axis(Control::TiltUp, Control::TiltDown)
            * if settings.invert_look { 0.5 } else { -0.5 };
        let turn = Vec2::new(self.axis(Control::TurnRight, Control::TurnLeft), tilt);
        turn * TURN_RATE * settings.sensitivity as f32 * self.seconds
    }
}
