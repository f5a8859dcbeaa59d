//! What the HUD's parts share to place themselves.

use eframe::egui::{Pos2, Rect, vec2};
use glam::Vec3;
use setpiece_presentation::Camera;

/// From the window's edge to anything.
pub const MARGIN: f32 = 14.0;
/// The height of a row in a list of keys.
pub const ROW: f32 = 21.0;

/// Where a point of the pitch is in the window, unless it is behind the camera.
pub fn on_screen(rect: Rect, camera: Camera, point: Vec3) -> Option<Pos2> {
    camera.project(point).map(|at| rect.lerp_inside(vec2(at.x, at.y)))
}
