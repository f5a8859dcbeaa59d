//! A rough, quick test of whether a move could meet the ball, which saves playing most forward.

use std::ops::Range;

use setpiece_playbook::{Kind, Move, Part, TICK_RATE};
use setpiece_sim::flat;

use crate::view::View;

/// The most ticks ahead that a move is considered for.
pub(crate) const FORESIGHT: usize = 48;

/// On each tick to come, the ball's distance along the ground from where the bot is heading, and
/// its height.
pub(crate) struct Approach([(f32, f32); FORESIGHT]);

impl Approach {
    pub fn new(view: &View<'_>) -> Self {
        let mut ahead = [(0.0, 0.0); FORESIGHT];
        for (tick, (slot, ball)) in ahead.iter_mut().zip(view.game.flight(view.ball())).enumerate()
        {
            let at = view.at() + view.me.body.velocity * seconds(tick as u32 + 1);
            *slot = (flat(ball.position - at).length(), ball.position.y - view.at().y);
        }
        Self(ahead)
    }

    /// Whether the ball comes near enough, at a height that suits the move, on one of `ticks`.
    pub fn allows(&self, view: &View<'_>, each: &Move, mut ticks: Range<u32>) -> bool {
        let (rules, form) = (view.game.playbook().rules(), &each.form);
        let legs_only =
            form.limbs.iter().all(|part| matches!(part, Part::LeftLeg | Part::RightLeg));
        let heights = match each.kind() {
            Kind::Feint | Kind::Throw => return true,
            Kind::Acrobatic => 3.0..f32::INFINITY,
            Kind::Header => 2.0..f32::INFINITY,
            Kind::Volley => 0.5..6.0,
            _ if legs_only => f32::NEG_INFINITY..4.5 + form.jump / 4.0,
            _ => f32::NEG_INFINITY..f32::INFINITY,
        };
        // These throw the body at the ball. The rest get there on the legs' own acceleration.
        let thrown = if matches!(each.kind(), Kind::Dive | Kind::Slide) {
            rules.body.sprint_speed
        } else {
            form.lunge / 2.0
        };
        ticks.any(|tick| {
            let ((distance, height), time) = (self.0[tick as usize], seconds(tick + 1));
            let covered = thrown * time + rules.body.acceleration * time * time / 8.0;
            heights.contains(&height) && distance < rules.possession.reach * 0.8 + covered
        })
    }
}

fn seconds(ticks: u32) -> f32 {
    ticks as f32 / TICK_RATE as f32
}
