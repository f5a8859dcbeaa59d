//! Where a player stands when they are not going for the ball.

use setpiece_playbook::Ticks;
use setpiece_sim::internal::flat;
use setpiece_sim::{Restart, Vec3, lanes};

use crate::Tendency::{
    AttackDepth, AttackHeight, AttackWidth, DefenceDepth, DefenceHeight, DefenceWidth, LaneCutting,
    Marking, MarkingGap, Runs, Support, Unmarking,
};
use crate::perception::{PlayerView, TEAM_LANES};
use crate::skill::error;

/// The share of the ball's way up the pitch that a line follows, and of its way across.
const FOLLOW: (f32, f32) = (0.5, 0.3);
/// How near to a goal line a place can be, as a share of the way from halfway.
const DEEPEST: f32 = 0.88;
/// How far inside the lines a player stays.
const MARGIN: f32 = 6.0;
/// How far short of the offside line a forward waits.
const WAITING: f32 = 5.0;
/// How far to either side of it they aim when they make runs.
const RUN_UP: f32 = 24.0;
/// The distance by which a defender judges their place, and about the ticks that a judgement lasts.
const DRIFT: (f32, u32) = (80.0, 200);
/// The ticks for which a forward keeps to a run.
const RUN_PERIOD: u32 = 150;
/// The seconds ahead of what they have seen at which a marker expects their opponent.
const MARKING_LEAD: f32 = 0.3;
/// The farthest that a marker is drawn from their place, in half lengths of the pitch.
const MARKING_ZONE: f32 = 0.5;

/// A player's place in the formation, which follows the ball up, down and across the pitch.
pub(super) fn formation_position(view: &PlayerView<'_>) -> Vec3 {
    let style = view.style;
    let spot = if view.analysis.attacking == view.team {
        let place = place(view, [style[AttackDepth], style[AttackHeight]], style[AttackWidth]);
        onside(view, in_sight_of_the_ball(view, away_from_marker(view, place)))
    } else {
        let place = place(view, [style[DefenceDepth], style[DefenceHeight]], style[DefenceWidth]);
        // Nobody holds a line exactly, and so a block has gaps.
        let rng = view.rng_for_period(DRIFT.1 + u32::from(view.id.0));
        let drift = Vec3::new(error(rng, 0), 0.0, error(rng, 8));
        marking(view, place + drift * (DRIFT.0 * view.skill.judgement_error))
    };
    view.game.pitch().inside(spot, MARGIN)
}

#[inline(always)]
fn place(view: &PlayerView<'_>, [back, front]: [f32; 2], width: f32) -> Vec3 {
    let (pitch, attack) = (view.game.pitch(), view.team.attack());
    let (home, ball) = (view.game.formation_spot(view.id), view.analysis.focus);
    // From 0 for the back line to 1 for the front, as they line up for a kick-off.
    let depth = (pitch.half_length * 0.62 - pitch.circle).max(1.0);
    let rank = (1.0 + (home.x * attack + pitch.circle) / depth).clamp(0.0, 1.0);
    let progress = ball.x * attack / pitch.half_length;
    let up = (back + (front - back) * rank + progress * FOLLOW.0).clamp(-DEEPEST, DEEPEST);
    // Toward either goal, play narrows to the places from which one can be scored.
    let narrowing = (up.abs() - 0.45).clamp(0.0, 0.5);
    let across = (home.z * width + ball.z * FOLLOW.1) * (1.0 - narrowing);
    Vec3::new(up * pitch.half_length * attack, 0.0, across)
}

fn away_from_marker(view: &PlayerView<'_>, spot: Vec3) -> Vec3 {
    let Some((marker, distance)) = view.nearest_opponent(spot) else { return spot };
    let short = (view.style[Unmarking] - distance).max(0.0);
    spot + (spot - marker) * (short / distance.max(1.0))
}

/// Steps aside from the opponent who is most in the way of a pass to a spot.
fn in_sight_of_the_ball(view: &PlayerView<'_>, spot: Vec3) -> Vec3 {
    let (ball, wanted) = (view.analysis.focus, view.style[Support]);
    let (way, length) = (spot - ball).normalize_and_length();
    let (right, opponents) = (way.cross(Vec3::Y), &view.theirs().outfield);
    let aside = |lane| (opponents.get(lane) - ball).dot(right);
    let gaps = lanes::each::<TEAM_LANES>(|lane| {
        let (along, gap) = ((opponents.get(lane) - ball).dot(way), aside(lane).abs());
        if (along >= length / 4.0) & (along < length) { gap } else { f32::INFINITY }
    });
    let nearest = lanes::first_least(&gaps, wanted.abs()).map_or(wanted, |(lane, _)| aside(lane));
    spot - right * (1.5 * (wanted - nearest.abs())).copysign(nearest)
}

/// Holds a spot back to the offside line, except for a run beyond it.
fn onside(view: &PlayerView<'_>, spot: Vec3) -> Vec3 {
    let restart = view.state.phase().set_piece().map(|piece| piece.kind);
    if matches!(restart, Some(Restart::Corner | Restart::ThrowIn)) {
        return spot;
    }
    let (attack, line) = (view.team.attack(), view.ours().offside_line);
    let runs = restart.is_none() && view.rng_for_period(RUN_PERIOD).share(0) < view.style[Runs];
    let (wanted, deepest) = (spot.x * attack, view.game.pitch().half_length * DEEPEST);
    if !runs || wanted < line - RUN_UP {
        return spot.with_x(wanted.min(line - WAITING) * attack);
    }
    // A runner drops off and goes again, so as to be at full speed while still onside.
    let (short, speed) = (line - view.at().x * attack, view.me.body.velocity.x * attack);
    let goes = short > RUN_UP / 2.0 || short > 0.0 && speed >= 0.0;
    spot.with_x((line + if goes { RUN_UP } else { -RUN_UP }).min(deepest) * attack)
}

fn marking(view: &PlayerView<'_>, place: Vec3) -> Vec3 {
    let Some(opponent) = view.analysis.marks[view.id.index()] else { return place };
    let body = &view.state[opponent].body;
    let lead = MARKING_LEAD - Ticks(view.skill.reaction).seconds();
    let at = flat(body.position + body.velocity * lead);
    let toward = |spot: Vec3, distance| ((spot - at) / 2.0).clamp_length_max(distance);
    let tight = at
        + toward(view.own_goal(), view.style[MarkingGap])
        + toward(view.analysis.focus, view.style[LaneCutting]);
    let zone = view.game.pitch().half_length * MARKING_ZONE;
    place + ((tight - place) * view.style[Marking]).clamp_length_max(zone)
}
