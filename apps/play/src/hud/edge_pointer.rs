//! An arrow toward a ball, or a lesson's ring, that is out of sight. It keeps inside the HUD's panels.

use eframe::egui::{self, Color32, Painter, Rect, Stroke, vec2};
use glam::Vec3;

use super::layout::on_screen;
use crate::match_view::MatchFrame;
use crate::theme::{BACKGROUND, WARNING};

pub fn show(painter: &Painter, rect: Rect, drawn: &MatchFrame, point: Vec3, colour: Color32) {
    let camera = drawn.render_scene.camera;
    if on_screen(rect, camera, point).is_some_and(|at| rect.contains(at)) {
        return;
    }
    let seen = camera.view().transform_point3(point);
    let (toward, room) =
        (vec2(seen.x, -seen.y).normalized(), rect.size() / 2.0 - vec2(290.0, 120.0));
    let at = rect.center() + toward * (room / toward.abs().max(vec2(0.01, 0.01))).min_elem();
    let points =
        [toward * 24.0, toward * 12.0 + toward.rot90() * 8.0, toward * 12.0 - toward.rot90() * 8.0];
    painter.add(egui::Shape::convex_polygon(
        points.map(|it| at + it).into(),
        WARNING,
        Stroke::NONE,
    ));
    painter.circle(at, 8.0, colour, Stroke::new(2.0, BACKGROUND));
}
