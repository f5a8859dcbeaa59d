//! Shares out the defending: who backs up the first defender, and who marks whom.

use arrayvec::ArrayVec;
use setpiece_sim::{MAX_PLAYERS, MAX_TEAM_SIZE, PlayerId, Vec3};

use super::analysis::{PlayerPosition, TeamAnalysis};

/// How far goal-side of the ball the best-placed cover would be.
const BEHIND: f32 = 22.0;

/// The outfielders who are not their team's first to the ball.
fn free(side: &TeamAnalysis) -> impl Iterator<Item = &PlayerPosition> {
    let first = side.interception.map(|it| it.player);
    side.outfielders().filter(move |player| Some(player.id) != first)
}

pub(super) fn cover(defenders: &TeamAnalysis, ball: Vec3, goal: Vec3) -> Option<PlayerId> {
    let spot = ball + ((goal - ball) * 0.6).clamp_length_max(BEHIND);
    let distances = free(defenders).map(|player| (player.at.distance_squared(spot), player.id));
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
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
    let mut markers: ArrayVec<_, MAX_TEAM_SIZE> = free(defenders).collect();
    let mut marks = [None; MAX_PLAYERS];
    for (_, attacker, at) in threats {
        let cost = |index: usize| {
            let is_cover = Some(markers[index].id) == defenders.cover;
            (is_cover, markers[index].at.distance_squared(at).to_bits())
        };
        let Some(nearest) = (0..markers.len()).min_by_key(|&index| cost(index)) else { break };
        marks[markers.swap_remove(nearest).id.index()] = Some(attacker);
    }
    marks
}
