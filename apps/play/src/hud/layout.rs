//! What the HUD's parts share to place themselves.

use eframe::egui::{Align2, FontId, Painter, Pos2, Rect, vec2};
use glam::Vec3;
use setpiece_presentation::Camera;

use crate::theme::{self, TEXT, TRANSLUCENT_PANEL};

/// From the window's edge to anything.
pub const MARGIN: f32 = 14.0;
/// The height of a row in a list of keys.
pub const ROW: f32 = 21.0;

/// Where a point of the pitch is in the window, unless it is behind the camera.
pub fn on_screen(rect: Rect, camera: Camera, point: Vec3) -> Option<Pos2> {
    camera.project(point).map(|at| rect.lerp_inside(vec2(at.x, at.y)))
}

/// A panel of keys and what each does, in text of this size.
pub fn key_list(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    rows: &[(String, impl AsRef<str>)],
    size: f32,
) {
    let width = |text: &str, size| {
        painter.layout_no_wrap(text.to_owned(), FontId::proportional(size), TEXT).size().x
    };
    let keys = rows.iter().map(|row| width(&row.0, 13.0) + 18.0).fold(0.0, f32::max);
    let labels = rows.iter().map(|row| width(row.1.as_ref(), size)).fold(0.0, f32::max);
    let height = ROW * size / 14.5;
    let panel =
        anchor.anchor_size(at, vec2(keys + labels + 20.0, height * rows.len() as f32 + 12.0));
    painter.rect_filled(panel, 7.0, TRANSLUCENT_PANEL);
    for (at, (cap, label)) in rows.iter().enumerate() {
        let left = panel.min + vec2(9.0, 6.0 + height * (at as f32 + 0.5));
        theme::key_cap(painter, left, cap, TEXT);
        theme::text(
            painter,
            left + vec2(keys, 0.0),
            Align2::LEFT_CENTER,
            label.as_ref(),
            size,
            TEXT,
        );
    }
}
