//! Reads the keyboard, the mouse and the gamepad once a frame, and notes which the player is using.

use eframe::egui::{Context, RawInput};
use setpiece_presentation::{Binds, GameControl, Pad};

use crate::frame_context::{Focus, InputDevice};
use crate::gamepad::Gamepad;
use crate::keyboard::Keyboard;
use crate::menu_input;

/// A mouse that moves by fewer points than this in a frame was only nudged.
const LEAST_MOTION: f32 = 2.0;

pub struct Devices {
    gamepad: Gamepad,
    keyboard: Keyboard,
    pad: Pad,
    in_use: InputDevice,
}

impl Devices {
    pub fn new(gamepad: Gamepad) -> Self {
        let (keyboard, pad, in_use) = Default::default();
        Self { gamepad, keyboard, pad, in_use }
    }

    pub fn before_frame(&mut self, ctx: &Context, input: &mut RawInput, is_in_menu: bool) {
        let seconds = ctx.input(|it| it.unstable_dt);
        self.pad.update(self.gamepad.poll(input.focused, seconds), seconds);
        menu_input::add_pad_keys(ctx, input, &self.pad, is_in_menu);
        menu_input::add_clipboard(ctx, input);
    }

    pub fn read(
        &mut self,
        ctx: &Context,
        binds: &Binds,
        focus: Focus,
    ) -> (Keyboard, Pad, InputDevice) {
        ctx.input(|input| self.keyboard.read(input));
        let Self { keyboard, pad, in_use, .. } = self;
        let pressed = |it| focus == Focus::Playing && keyboard.pressed(binds.control(it));
        let has_moved = keyboard.motion.iter().any(|it| it.length() > LEAST_MOTION);
        let clicks = [GameControl::Click, GameControl::RightClick, GameControl::MiddleClick];
        let has_typed = pad.menu_keys().is_empty() && keyboard.strokes.iter().any(|it| it.down);
        if pad.is_in_use() {
            *in_use = InputDevice::Pad;
        } else if has_moved || keyboard.strokes.iter().any(|it| it.is_click) {
            *in_use = InputDevice::Mouse;
        } else if clicks.into_iter().any(pressed) || *in_use == InputDevice::Pad && has_typed {
            *in_use = InputDevice::KeysAlone;
        }
        (keyboard.clone(), pad.clone(), *in_use)
    }
}
