//! What every part of the window needs for one frame: its size, its length, and the keys pressed.

use eframe::egui::{Context, Rect};
use glam::Vec2;
use setpiece_playbook::MoveId;
use setpiece_presentation::{
    BindAction, Binds, GameControl, Pad, PadButton, PlayerSettings, match_text,
};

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

/// What the player last used, which decides how they aim and which keys they are told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputDevice {
    #[default]
    Mouse,
    KeysAlone,
    Pad,
}

/// One frame's UI context, area, length in seconds and input.
#[derive(Clone, Copy)]
pub struct FrameContext<'a> {
    pub ctx: &'a Context,
    pub rect: Rect,
    pub seconds: f32,
    pub focus: Focus,
    pub keyboard: &'a Keyboard,
    pub pad: &'a Pad,
    pub device: InputDevice,
    pub binds: &'a Binds,
}

impl FrameContext<'_> {
    /// Whether a control was pressed on this frame, during play.
    pub fn pressed(&self, control: GameControl) -> bool {
        self.focus == Focus::Playing && self.pressed_anywhere(control)
    }

    /// The same whatever has the keys.
    pub fn pressed_anywhere(&self, control: GameControl) -> bool {
        self.keyboard.pressed(self.binds.control(control))
            || PadButton::of(control).is_some_and(|it| self.pad.pressed(it))
    }

    /// Whether a control is down, outside a menu.
    pub fn holds(&self, control: GameControl) -> bool {
        self.focus != Focus::Elsewhere
            && (self.keyboard.holds(self.binds.control(control))
                || PadButton::of(control).is_some_and(|it| self.pad.holds(it)))
    }

    /// The same for a key that works in the editor too.
    pub fn pressed_tool(&self, control: GameControl) -> bool {
        self.focus != Focus::Elsewhere
            && !self.ctx.text_edit_focused()
            && self.pressed_anywhere(control)
    }

    /// A control's keys, as the player is told them.
    pub fn keys(&self, control: GameControl) -> String {
        match PadButton::of(control).filter(|_| self.device == InputDevice::Pad) {
            Some(button @ (PadButton::Up | PadButton::Down)) => format!("D-pad {}", button.name()),
            Some(button) => button.name().to_owned(),
            None => match_text::keys(self.binds.control(control)),
        }
    }

    /// The keys that run.
    pub fn run_keys(&self) -> String {
        use GameControl::{Back, Forward, Left, Right};
        match self.device {
            InputDevice::Pad => "L stick".to_owned(),
            InputDevice::Mouse | InputDevice::KeysAlone => {
                [Forward, Left, Back, Right].map(|it| self.keys(it)).join(" ")
            }
        }
    }

    /// A move's keys, on the device that the player is using.
    pub fn move_keys(&self, id: MoveId) -> String {
        let keys = match_text::keys(self.binds.of(BindAction::Move(id)));
        let clicks = [
            ("R-click", GameControl::RightClick),
            ("M-click", GameControl::MiddleClick),
            ("Click", GameControl::Click),
        ];
        match self.device {
            InputDevice::Mouse => keys,
            InputDevice::KeysAlone => {
                clicks.iter().fold(keys, |keys, &(click, key)| keys.replace(click, &self.keys(key)))
            }
            InputDevice::Pad => match_text::pad_keys(self.binds.pad(id)),
        }
    }

    /// 1, 0 or -1, by which of two opposite controls are held.
    pub fn axis(&self, plus: GameControl, minus: GameControl) -> f32 {
        f32::from(i8::from(self.holds(plus)) - i8::from(self.holds(minus)))
    }

    /// How far the camera's keys and the right stick turn and tilt it on this frame.
    pub fn turn(&self, settings: &PlayerSettings) -> Vec2 {
        let stick = if self.focus == Focus::Elsewhere { Vec2::ZERO } else { self.pad.sticks()[1] };
        let turn = Vec2::new(
            self.axis(GameControl::TurnRight, GameControl::TurnLeft),
            self.axis(GameControl::TiltUp, GameControl::TiltDown),
        );
        let signs = Vec2::new(1.0, if settings.invert_look { 0.5 } else { -0.5 });
        (turn + stick * 1.5) * signs * TURN_RATE * settings.sensitivity as f32 * self.seconds
    }
}
