//! Finds the team-mate to give the ball to.

use setpiece_sim::Vec3;
use setpiece_sim::internal::flat;

use crate::intent::{BallAction, Intent};
use crate::perception::PlayerView;

/// The height at which a cross should arrive.
const HEAD_HIGH: f32 = 5.0;

/// A team-mate to give the ball to.
#[derive(Clone, Copy)]
pub(super) struct PassOption {
    pub to: Vec3,
    /// Roughly the studs of ground that it gains, allowing for space and risk.
    pub value: f32,
    /// Whether the way along the ground is clear.
    pub open: bool,
    into_space: bool,
}

impl PassOption {
    pub fn intent(self, view: &PlayerView<'_>) -> Intent {
        match (self.open, view.game.pitch().in_area(view.team.other(), self.to)) {
            (true, _) => Intent {
                into_space: self.into_space,
                ..Intent::new(BallAction::GroundPass, self.to)
            },
            (false, true) => Intent::new(BallAction::Cross, self.to.with_y(HEAD_HIGH)),
            (false, false) => Intent::new(BallAction::LongBall, self.to),
        }
    }
}

/// The best team-mate within `range`, who is onside if `offside` applies.
pub(super) fn best_pass(view: &PlayerView<'_>, range: f32, offside: bool) -> Option<PassOption> {
    let (at, goal, rng) = (flat(view.ball().position), view.their_goal(), view.rng());
    let from_goal = at.distance(goal);
    let line = if offside { view.ours().offside_line + 1.0 } else { f32::MAX };
    let mut best: Option<PassOption> = None;
    for mate in view.ours().players.iter().filter(|mate| mate.id != view.id && !mate.keeper) {
        let to = mate.at + flat(view.state[mate.id].body.velocity) * 0.4;
        let (way, length) = (to - at).normalize_and_length();
        let gain =
            (from_goal - to.distance(goal)) * 0.5 + rng.share(u64::from(mate.id.0) << 40) * 8.0;
        let base_value = gain - (length - 70.0).max(0.0) * 0.5 - (20.0 - length).max(0.0) * 2.0;
        // Space adds at most this much, so most team-mates need no closer look.
        const MAX_SPACE: f32 = 30.0;
        if length > range
            || mate.at.x * view.team.attack() > line
            || best.is_some_and(|best| base_value + MAX_SPACE < best.value)
        {
            continue;
        }
        let (mut space, mut open, mut into_space) =
            (MAX_SPACE * MAX_SPACE, true, way.dot(view.upfield()) > 0.3);
        for opponent in &view.theirs().players {
            let (offset, beyond) = (opponent.at - at, opponent.at - to);
            let (along, aside) = (offset.dot(way), offset.x * way.z - offset.z * way.x);
            // The longer the ball takes to draw level, the farther an opponent can come to meet it.
            open &=
                along < 1.0 || along > length || aside.abs() > 3.5 + (along - 22.0).max(0.0) * 0.4;
            into_space &= (beyond - view.upfield() * 14.0).length_squared() > 24.0 * 24.0;
            space = space.min(beyond.length_squared());
        }
        let space = space.sqrt();
        // A ball in the air gives the nearest opponent longer to get there.
        let risk = if open {
            (6.0 + length / 10.0 - space).max(0.0) * 2.0
        } else {
            12.0 + (MAX_SPACE - space) * 1.2
        };
        let value = base_value + space - risk;
        if best.is_none_or(|best| value > best.value) {
            best = Some(PassOption { to, value, open, into_space });
        }
    }
    best
}
