//! The bar under the player's feet that fills as a move charges.

use eframe::egui::{Painter, Rect, vec2};
use setpiece_client::View;
use setpiece_presentation::MoveHandling;
use setpiece_sim::{MovePhase, PlayerId};

use super::layout::on_screen;
use crate::match_view::MatchFrame;
use crate::theme::{ACCENT, DANGER, TRANSLUCENT_PANEL};

pub fn show(painter: &Painter, rect: Rect, drawn: &MatchFrame, view: View<'_>, me: PlayerId) {
    let Some(running) = view.state[me].moves.current else { return };
    let charges = MoveHandling::of(&view.game.playbook()[running.id].action).charges;
    let feet = drawn
        .poses
        .positions()
        .nth(me.index())
        .and_then(|it| on_screen(rect, drawn.render_scene.camera, it));
    if let Some(feet) = feet.filter(|_| charges && running.phase(view.game) != MovePhase::Recovery)
    {
        let (bar, power) = (
            Rect::from_center_size(feet + vec2(0.0, 38.0), vec2(110.0, 9.0)),
            running.power(view.game),
        );
        painter.rect_filled(bar.expand(2.0), 5.0, TRANSLUCENT_PANEL);
        let filled = bar.with_max_x(bar.left() + bar.width() * power.max(0.04));
        painter.rect_filled(filled, 4.0, ACCENT.lerp_to_gamma(DANGER, power * power));
    }
}
