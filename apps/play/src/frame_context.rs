//! What every part of the window needs for one frame: its size, its length, and the keys pressed.

use eframe::egui::{Context, Rect};
use glam::Vec2;
use setpiece_presentation::{Binds, GameControl, PlayerSettings, match_text};

use crate::keyboard::Keyboard;

/// How fast the camera turns at a sensitivity of 1, in radians a second.
const TURN_RATE: f32 = 1.6;

/// What receives the keys and the pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    Playing,
    Editing,
    /// A menu, or a line of chat.
    Elsewhere,
}

/// One frame's UI context, area, length in seconds and input.
#[derive(Clone, Copy)]
pub struct FrameContext<'a> {
    pub ctx: &'a Context,
    pub rect: Rect,
    pub seconds: f32,
    pub focus: Focus,
    pub keyboard: &'a Keyboard,
    pub binds: &'a Binds,
}

impl FrameContext<'_> {
    /// Whether a control was pressed on this frame, during play.
    pub fn pressed(&self, control: GameControl) -> bool {
        self.focus == Focus::Playing && self.keyboard.pressed(self.binds.control(control))
    }

    /// The same for a key that works in the editor too.
    pub fn pressed_tool(&self, control: GameControl) -> bool {
        self.focus != Focus::Elsewhere
            && !self.ctx.text_edit_focused()
            && self.keyboard.pressed(self.binds.control(control))
    }

    /// A control's keys, as the player is told them.
    pub fn keys(&self, control: GameControl) -> String {
        match_text::keys(self.binds.control(control))
    }

    /// 1, 0 or -1, by which of two opposite controls are held.
    pub fn axis(&self, plus: GameControl, minus: GameControl) -> f32 {
        let held =
            |it| self.focus != Focus::Elsewhere && self.keyboard.holds(self.binds.control(it));
        f32::from(i8::from(held(plus)) - i8::from(held(minus)))
    }

    /// How far the camera's keys turn and tilt it on this frame.
    pub fn turn(&self, settings: &PlayerSettings) -> Vec2 {
        let tilt = self.axis(GameControl::TiltUp, GameControl::TiltDown)
            * if settings.invert_look { 0.5 } else { -0.5 };
        let turn = Vec2::new(self.axis(GameControl::TurnRight, GameControl::TurnLeft), tilt);
        turn * TURN_RATE * settings.sensitivity as f32 * self.seconds
    }
}
