//! When a shot is worth taking, and where to aim it.

use setpiece_sim::Vec3;

use crate::Tendency::{
    ClearSight, LongShots, PressedShots, ShotAngle, ShotHeight, ShotRange, ShotWidth,
};
use crate::perception::PlayerView;
use crate::skill::error;
use crate::{BotSkill, Habit};

/// An ordinary range is this multiple of the area's length, and at least this many studs.
const ORDINARY_RANGE: (f32, f32) = (1.2, 30.0);
/// A defender who is nearer than this to a shot's line is in its way.
const IN_THE_WAY: f32 = 3.0;
/// With a habit of shooting from range, a move is tried from wherever it gets to the goal within
/// this many seconds, and from at least this multiple of an ordinary range.
const FROM_RANGE: (f32, f32) = (0.55, 1.5);

/// The farthest that a shot has any chance from, in ordinary ranges.
const LONGEST_SHOT: f32 = 1.7;
/// About how long a player has the ball for.
const SPELL_TICKS: u32 = 120;
/// The chance that they try their luck from that far whatever their team's style, as people do, for
/// each unit of their error of judgement.
const RASHNESS: f32 = 0.35;
/// What a long shot loses in worth for each ordinary range beyond the team's own.
const LONG_SHOT_DECLINE: f32 = 25.0;
/// The deviations of their aim that a shooter leaves inside the post, and the share of the way to
/// the post that even the surest aims at.
const SURE_DEVIATIONS: f32 = 2.0;
const WIDEST_SURE_SHOT: f32 = 0.7;

fn ordinary_range(view: &PlayerView<'_>) -> f32 {
    (ORDINARY_RANGE.0 * view.game.pitch().area_length).max(ORDINARY_RANGE.1)
}

fn has_an_angle(view: &PlayerView<'_>, at: Vec3) -> bool {
    let out = (view.their_goal().x - at.x).abs();
    at.z.abs() < out * view.style[ShotAngle] + view.game.pitch().goal_half_width
}

/// Whether a shot from a spot is worth taking.
pub(super) fn is_in_shooting_range(view: &PlayerView<'_>, at: Vec3) -> bool {
    let (way, distance) = (view.their_goal() - at).normalize_and_length();
    // A player judges the distance once for a spell with the ball, and not again at each touch.
    let rng = view.rng_for_period(SPELL_TICKS);
    if rng.share(8) < view.skill.judgement_error * RASHNESS {
        return distance < ordinary_range(view) * LONGEST_SHOT && has_an_angle(view, at);
    }
    let seems = 1.0 + error(rng, 0) * view.skill.judgement_error;
    let range = ordinary_range(view) * view.style[ShotRange] / seems.max(0.55);
    if distance > range * (1.0 + view.style[PressedShots]) || !has_an_angle(view, at) {
        return false;
    }
    let in_the_way = view.theirs().outfielders().filter(|defender| {
        let offset = defender.at - at;
        (0.0..distance).contains(&offset.dot(way))
            && (offset.x * way.z - offset.z * way.x).abs() < IN_THE_WAY
    });
    let sight = 1.0 - view.style[ClearSight] * in_the_way.count() as f32;
    distance < range * (sight.max(0.3) + view.style[PressedShots] * view.pressure(at))
}

/// What a shot from beyond the team's range is worth, if it has any chance.
pub(super) fn long_shot_worth(view: &PlayerView<'_>, at: Vec3) -> Option<f32> {
    let ranges = at.distance(view.their_goal()) / ordinary_range(view);
    (ranges < LONGEST_SHOT && has_an_angle(view, at))
        .then(|| view.style[LongShots] - LONG_SHOT_DECLINE * (ranges - view.style[ShotRange]))
}

/// Whether the team has a habit of shooting from this far with a move that can start now.
pub(super) fn shoots_from_range(view: &PlayerView<'_>, at: Vec3) -> bool {
    view.style.moves_with(Habit::ShootFromRange).any(|id| {
        let speed = view.catalog.get(id).map_or(0.0, |profile| profile.speed);
        let range = (speed * FROM_RANGE.0).max(ordinary_range(view) * FROM_RANGE.1);
        at.distance(view.their_goal()) < range
            && has_an_angle(view, at)
            && view.game.can_start(view.state, view.id, id)
    })
}

/// A spot inside the post that is farther from the keeper.
pub(super) fn shot_target(view: &PlayerView<'_>) -> Vec3 {
    let (pitch, rng, ball) = (view.game.pitch(), view.rng(), view.ball().position);
    let keeper = view.theirs().players().find(|player| player.keeper);
    // Where the keeper is, as seen from the ball against the goal line.
    let covered = keeper.map(|keeper| {
        ball.z
            + (keeper.at.z - ball.z) * (view.their_goal().x - ball.x).abs()
                / (keeper.at.x - ball.x).abs().max(1.0)
    });
    // A style's width is for the normal level. A surer shot can be aimed that much nearer the post.
    let surer = (BotSkill::NORMAL.aim_error - view.skill.aim_error).max(0.0);
    let usual = pitch.goal_half_width * view.style[ShotWidth];
    let most = usual.max(pitch.goal_half_width * WIDEST_SURE_SHOT);
    let width = (usual + SURE_DEVIATIONS * surer * ball.distance(view.their_goal())).min(most);
    let across = covered.map_or(0.0, |covered| width.copysign(rng.signed(5 << 32) - covered));
    view.their_goal() + Vec3::new(0.0, pitch.goal_height * view.style[ShotHeight], across)
}
