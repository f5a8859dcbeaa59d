//! Finds the team-mate to give the ball to.

use setpiece_playbook::Kind::{Curl, Lob, Pass};
use setpiece_sim::Vec3;
use setpiece_sim::internal::flat;

use crate::merit::Wish;
use crate::view::View;

/// The height at which a cross should arrive.
const HEAD_HIGH: f32 = 5.0;

/// A team-mate to give the ball to.
#[derive(Clone, Copy)]
pub(crate) struct Outlet {
    pub to: Vec3,
    /// Roughly the studs of ground that it gains, allowing for room and risk.
    pub worth: f32,
    /// Whether the way along the ground is clear.
    pub open: bool,
    into_space: bool,
}

impl Outlet {
    pub fn wish(self, view: &View<'_>) -> Wish {
        match (self.open, view.game.pitch().in_area(view.team.other(), self.to)) {
            (true, _) => Wish { into_space: self.into_space, ..Wish::new(&[Pass], self.to) },
            (false, true) => Wish::new(&[Lob, Curl], self.to.with_y(HEAD_HIGH)),
            (false, false) => Wish::new(&[Lob], self.to),
        }
    }
}

/// The best team-mate within `range`, who is onside if `offside` applies.
pub(crate) fn best_outlet(view: &View<'_>, range: f32, offside: bool) -> Option<Outlet> {
    let (at, goal, whim) = (flat(view.ball().position), view.their_goal(), view.whim());
    let from_goal = at.distance(goal);
    let line = if offside { view.ours().offside_line + 1.0 } else { f32::MAX };
    let mut best: Option<Outlet> = None;
    for mate in view.ours().figures.iter().filter(|mate| mate.id != view.id && !mate.keeper) {
        let to = mate.at + flat(view.state[mate.id].body.velocity) * 0.4;
        let (way, length) = (to - at).normalize_and_length();
        let gain =
            (from_goal - to.distance(goal)) * 0.5 + whim.share(u64::from(mate.id.0) << 40) * 8.0;
        let promise = gain - (length - 70.0).max(0.0) * 0.5 - (20.0 - length).max(0.0) * 2.0;
        // Room adds at most this much, so most team-mates need no closer look.
        const MOST_ROOM: f32 = 30.0;
        if length > range
            || mate.at.x * view.team.attack() > line
            || best.is_some_and(|best| promise + MOST_ROOM < best.worth)
        {
            continue;
        }
        let (mut room, mut open, mut into_space) =
            (MOST_ROOM * MOST_ROOM, true, way.dot(view.upfield()) > 0.3);
        for opponent in &view.theirs().figures {
            let (offset, beyond) = (opponent.at - at, opponent.at - to);
            let (along, aside) = (offset.dot(way), offset.x * way.z - offset.z * way.x);
            // The longer the ball takes to draw level, the farther an opponent can come to meet it.
            open &=
                along < 1.0 || along > length || aside.abs() > 3.5 + (along - 22.0).max(0.0) * 0.4;
            into_space &= (beyond - view.upfield() * 14.0).length_squared() > 24.0 * 24.0;
            room = room.min(beyond.length_squared());
        }
        let room = room.sqrt();
        // A ball in the air gives the nearest opponent longer to get there.
        let risk = if open {
            (6.0 + length / 10.0 - room).max(0.0) * 2.0
        } else {
            12.0 + (MOST_ROOM - room) * 1.2
        };
        let worth = promise + room - risk;
        if best.is_none_or(|best| worth > best.worth) {
            best = Some(Outlet { to, worth, open, into_space });
        }
    }
    best
}
