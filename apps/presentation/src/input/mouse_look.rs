//! Turns the camera with the mouse, and tells a drag of the right button from its click.

use glam::Vec2;

use crate::PlayerSettings;

/// At a sensitivity of 1.
const RADIANS_PER_POINT: f32 = 0.004;
/// A press that moves the pointer by fewer points than this was a click.
const LEAST_DRAG: f32 = 6.0;

/// The state of a drag with the right button.
#[derive(Clone, Copy, Debug, Default)]
pub struct MouseLook {
    /// How far the pointer has gone, while the right button is down to turn the camera.
    dragged: Option<f32>,
}

impl MouseLook {
    /// Takes a press or a release of the right button, and returns those that go on to the moves.
    ///
    /// If a press `turns` the camera it is kept back, and becomes a tap if it ends with no drag.
    pub fn right_button(&mut self, down: bool, turns: bool) -> &'static [bool] {
        match (down, self.dragged.take()) {
            (true, _) if turns => {
                self.dragged = Some(0.0);
                &[]
            }
            (true, _) => &[true],
            (false, Some(..LEAST_DRAG)) => &[true, false],
            (false, _) => &[false],
        }
    }

    /// How far a motion of the mouse turns and raises the camera. Unless it `is_looking`, that takes
    /// a drag.
    pub fn turn(&mut self, motion: Vec2, is_looking: bool, settings: &PlayerSettings) -> Vec2 {
        self.dragged.iter_mut().for_each(|dragged| *dragged += motion.length());
        let signs = Vec2::new(1.0, if settings.invert_look { -1.0 } else { 1.0 });
        match is_looking || self.dragged.is_some() {
            true => motion * signs * RADIANS_PER_POINT * settings.sensitivity as f32,
            false => Vec2::ZERO,
        }
    }
}
