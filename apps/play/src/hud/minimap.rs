//! The whole pitch in a corner, the same way up as the camera has it.

use eframe::egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, vec2};
use glam::Vec3;
use setpiece_client::View;
use setpiece_presentation::Markers;

use super::layout::MARGIN;
use crate::match_view::MatchFrame;
use crate::theme::{self, ACCENT, BACKGROUND};

/// From goal to goal, in points.
const LENGTH: f32 = 176.0;

pub fn show(
    painter: &Painter,
    window: Rect,
    drawn: &MatchFrame,
    view: View<'_>,
    markers: &Markers,
) {
    let (ground, ahead) = (drawn.header.ground, drawn.render_scene.camera.ahead());
    let up = if ahead.x.abs() > ahead.z.abs() {
        Vec3::X * ahead.x.signum()
    } else {
        Vec3::Z * ahead.z.signum()
    };
    let scale = LENGTH / ground.length.max(ground.width);
    let offset = |point: Vec3| vec2(point.dot(up.cross(Vec3::Y)), -point.dot(up)) * scale;
    let size = offset(Vec3::new(ground.length, 0.0, ground.width)).abs();
    let map = Align2::RIGHT_BOTTOM.anchor_size(window.max - vec2(MARGIN + 6.0, MARGIN + 6.0), size);
    let at = |point| map.expand(4.0).clamp(map.center() + offset(point));

    painter.rect_filled(map.expand(7.0), 7.0, Color32::from_rgba_unmultiplied(10, 36, 22, 205));
    let line_stroke = Stroke::new(1.0, Color32::from_white_alpha(110));
    painter.circle_stroke(map.center(), ground.circle * scale, line_stroke);
    for end in [-0.5, 0.5] {
        let line = ground.length * end;
        for (depth, width) in
            [(ground.length / 2.0, ground.width), (ground.area_length, ground.area_width)]
        {
            let corners = [
                Vec3::new(line, 0.0, width / 2.0),
                Vec3::new(line - 2.0 * end * depth, 0.0, -width / 2.0),
            ];
            painter.rect_stroke(
                Rect::from_points(&corners.map(at)),
                0.0,
                line_stroke,
                StrokeKind::Middle,
            );
        }
    }
    for (_, spot) in markers.iter() {
        painter.circle_stroke(at(spot), 5.0, Stroke::new(1.5, Color32::LIGHT_BLUE));
    }
    for (index, (position, look)) in drawn.poses.positions().zip(&drawn.header.cast).enumerate() {
        let is_me = view.player.is_some_and(|me| me.index() == index);
        let (radius, edge) = if is_me {
            (4.0, Stroke::new(2.0, ACCENT))
        } else {
            (3.3, Stroke::new(0.6, Color32::WHITE))
        };
        painter.circle(
            at(position),
            radius,
            theme::colour(drawn.header.club(look.side).shirt),
            edge,
        );
    }
    painter.circle(at(drawn.poses.ball()), 2.6, Color32::WHITE, Stroke::new(1.0, BACKGROUND));
}
