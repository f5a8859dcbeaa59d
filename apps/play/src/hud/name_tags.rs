//! Names above the players' heads and above their markers.

use eframe::egui::{Align2, Color32, Painter, Rect, vec2};
use glam::Vec3;
use setpiece_client::{Roster, View};
use setpiece_presentation::Markers;
use setpiece_sim::PlayerId;

use super::layout::on_screen;
use crate::match_view::MatchFrame;
use crate::theme::{self, ACCENT, TEXT, WARNING};

/// Names are shown as far as this from the camera.
const NAME_RANGE: f32 = 150.0;
const OWN_NAME_FROM: f32 = 40.0;

pub fn show(
    painter: &Painter,
    rect: Rect,
    drawn: &MatchFrame,
    view: View<'_>,
    markers: &Markers,
    roster: Option<&Roster>,
) {
    let camera = drawn.render_scene.camera;
    let label = |point: Vec3, text: &str, size, colour| {
        let at = on_screen(rect, camera, point)?;
        theme::text(
            painter,
            at + vec2(1.0, 1.0),
            Align2::CENTER_BOTTOM,
            text,
            size,
            Color32::from_black_alpha(190),
        );
        Some(theme::bold(painter, at, Align2::CENTER_BOTTOM, text, size, colour))
    };
    for (at, (head, look)) in drawn.poses.heads().zip(&drawn.header.cast).enumerate() {
        let (id, away) = (PlayerId(at as u8), head.distance(camera.eye));
        // From close behind, the player's own name would cover the ball.
        let nearest = if view.player == Some(id) { OWN_NAME_FROM } else { 0.0 };
        if (nearest..NAME_RANGE).contains(&away) {
            let colour = if view.player == Some(id) { ACCENT } else { TEXT };
            let name = label(
                head + Vec3::Y * 1.1,
                &look.name,
                if away < 70.0 { 14.0 } else { 12.0 },
                colour,
            );
            if let Some(name) = name.filter(|_| view.state[id].record.booked) {
                let card =
                    Rect::from_center_size(name.right_center() + vec2(8.0, 0.0), vec2(7.0, 10.0));
                painter.rect_filled(card, 1.0, WARNING);
            }
        }
    }
    for (peer, spot) in markers.iter() {
        let member = roster.and_then(|it| it.members.iter().find(|it| it.peer == peer));
        member.and_then(|it| {
            label(spot + Vec3::Y * 5.0, it.name.as_str(), 13.0, Color32::LIGHT_BLUE)
        });
    }
}
