//! Shares out the defending: who backs up the first defender, and who marks whom.

use arrayvec::ArrayVec;
use setpiece_sim::{MAX_PLAYERS, MAX_TEAM_SIZE, PlayerId, Vec3};

use super::analysis::{PlayerPosition, TeamAnalysis};
use super::team_lanes::TeamLanes;

/// How far goal-side of the ball the best-placed cover would be.
const BEHIND: f32 = 22.0;

/// The outfielders who are not their team's first to the ball.
fn free(side: &TeamAnalysis) -> impl Iterator<Item = PlayerPosition> {
    let first = side.interception.map(|it| it.player);
    side.outfielders().filter(move |player| Some(player.id) != first)
}

pub(super) fn cover(defenders: &TeamAnalysis, ball: Vec3, goal: Vec3) -> Option<PlayerId> {
    let spot = ball + ((goal - ball) * 0.6).clamp_length_max(BEHIND);
    let (mut places, first) = (defenders.outfield, defenders.interception.map(|it| it.player));
    if let Some(lane) = defenders.ids.iter().position(|&id| Some(id) == first) {
        places.clear(lane);
    }
    places.nearest(spot, f32::INFINITY).map(|(lane, _)| defenders.ids[lane])
}

/// Gives each attacker the nearest defender who is left, starting with the one nearest the goal.
/// The cover is given one last.
pub(super) fn assign(
    defenders: &TeamAnalysis,
    attackers: &TeamAnalysis,
    goal: Vec3,
) -> [Option<PlayerId>; MAX_PLAYERS] {
    let mut threats: ArrayVec<_, MAX_TEAM_SIZE> =
        free(attackers).map(|it| (it.at.distance_squared(goal), it.id, it.at)).collect();
    threats.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut markers = ArrayVec::<_, MAX_TEAM_SIZE>::new();
    // In the order of `markers`. The cover's lane is empty, so anyone else is nearer.
    let mut places = TeamLanes::default();
    for marker in free(defenders) {
        if Some(marker.id) != defenders.cover {
            places.set(markers.len(), marker.at);
        }
        markers.push(marker.id);
    }
    let mut marks = [None; MAX_PLAYERS];
    for &(_, attacker, at) in threats.iter().take(markers.len()) {
        let nearest = places.nearest(at, f32::INFINITY).map_or(0, |(lane, _)| lane);
        marks[markers.swap_remove(nearest).index()] = Some(attacker);
        places.set(nearest, places.get(markers.len()));
        places.clear(markers.len());
    }
    marks
}
