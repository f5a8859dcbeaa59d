//! Shares out the defending: who backs up the first defender, and who marks whom.

use arrayvec::ArrayVec;
use setpiece_sim::lanes::set_bits;
use setpiece_sim::{MAX_PLAYERS, MAX_TEAM_SIZE, PlayerId, Vec3};

use super::analysis::TeamAnalysis;
use super::team_lanes::TeamLanes;

/// How far goal-side of the ball the best-placed cover would be.
const BEHIND: f32 = 22.0;

/// A bit for the lane of each outfielder who is not their team's first to the ball.
fn free(side: &TeamAnalysis) -> u32 {
    let first = side.lane_of(side.interception.map(|it| it.player));
    ((1 << side.ids.len()) - 1) & !side.keepers & !first.map_or(0, |lane| 1 << lane)
}

/// The outfielders' places, with one player infinitely far away.
fn outfield_without(side: &TeamAnalysis, player: Option<PlayerId>) -> TeamLanes {
    let mut places = side.outfield;
    side.lane_of(player).into_iter().for_each(|lane| places.clear(lane));
    places
}

pub(super) fn cover(defenders: &TeamAnalysis, ball: Vec3, goal: Vec3) -> Option<PlayerId> {
    let spot = ball + ((goal - ball) * 0.6).clamp_length_max(BEHIND);
    let places = outfield_without(defenders, defenders.interception.map(|it| it.player));
    places.nearest(spot, f32::INFINITY).map(|(lane, _)| defenders.ids[lane])
}

/// Gives each attacker the nearest defender who is left, starting with the one nearest the goal.
/// The cover is given one last.
pub(super) fn assign(
    defenders: &TeamAnalysis,
    attackers: &TeamAnalysis,
    goal: Vec3,
) -> [Option<PlayerId>; MAX_PLAYERS] {
    // A square of a distance sorts as its bits do, and the lanes are in the order of the line-up.
    let key = |squared: f32, index: usize| u64::from(squared.to_bits()) << 8 | index as u64;
    let index_of = |key: u64| usize::from(key as u8);
    let from_goal = attackers.places.distances_squared(goal);
    let threats: ArrayVec<_, MAX_TEAM_SIZE> =
        set_bits(free(attackers)).map(|lane| key(from_goal[lane], lane)).collect();
    let mut in_order = [0; MAX_TEAM_SIZE];
    for &threat in &threats {
        in_order[threats.iter().filter(|&&other| other < threat).count()] = index_of(threat);
    }
    let mut markers: ArrayVec<_, MAX_TEAM_SIZE> = set_bits(free(defenders)).collect();
    let places = outfield_without(defenders, defenders.cover);
    let mut marks = [None; MAX_PLAYERS];
    for &attacker in &in_order[..threats.len()] {
        let distances = places.distances_squared(attackers.places.get(attacker));
        let keys = markers.iter().enumerate().map(|(index, &lane)| key(distances[lane], index));
        let Some(nearest) = keys.min().map(index_of) else { break };
        marks[defenders.ids[markers.swap_remove(nearest)].index()] = Some(attackers.ids[attacker]);
    }
    marks
}
