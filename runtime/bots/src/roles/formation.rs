//! Where a player stands when they are not going for the ball.

use setpiece_sim::{MAX_TEAM_SIZE, Restart, Vec3};

use crate::perception::PlayerView;

/// An opponent nearer than this to a player could cut out a pass to them.
const MARKED: f32 = 20.0;

/// A player's place in the formation, which follows the ball up, down and across the pitch.
pub(super) fn formation_position(view: &PlayerView<'_>) -> Vec3 {
    let (pitch, attack) = (view.game.pitch(), view.team.attack());
    let (home, ball) = (view.game.formation_spot(view.id), view.analysis.focus);
    // From 0 for the back line to 1 for the front, and how far up the pitch the ball is.
    let rank = (1.0
        + (home.x * attack + pitch.circle) / (pitch.half_length * 0.62 - pitch.circle).max(1.0))
    .clamp(0.0, 1.0);
    let progress = ball.x * attack / pitch.half_length;
    let attacking = view.analysis.attacking == view.team;
    let (back, front, width) = if attacking {
        (progress * 0.55 - 0.32, progress * 0.45 + 0.55, 1.0)
    } else {
        // A small team has no one to spare, so all of it gets back.
        let spare = view.ours().players.len() as f32 / MAX_TEAM_SIZE as f32;
        (
            progress * 0.45 - 0.55 + 0.2 * spare,
            progress * 0.4 + 0.5 * spare - 0.15,
            0.55 + 0.35 * spare,
        )
    };
    let up = (back + (front - back) * rank).clamp(-0.88, 0.88);
    // Toward either goal, play narrows to the places from which one can be scored.
    let narrowing = (up.abs() - 0.45).clamp(0.0, 0.5);
    let spot = Vec3::new(
        up * pitch.half_length * attack,
        0.0,
        (home.z * width + ball.z * 0.3) * (1.0 - narrowing),
    );
    let (nearest, distance) = view.nearest_opponent(spot);
    let spot = match nearest.filter(|_| distance < MARKED) {
        Some(marker) if attacking => {
            spot + (spot - marker.at) * ((MARKED - distance) / distance.max(1.0))
        }
        Some(runner) => {
            spot.lerp(runner.at + (view.own_goal() - runner.at).normalize_or_zero() * 8.0, 0.35)
        }
        None => spot,
    };
    pitch.inside(if attacking { onside(view, spot) } else { spot }, 6.0)
}

/// Holds a spot back to the offside line, except now and then for a run beyond it.
fn onside(view: &PlayerView<'_>, spot: Vec3) -> Vec3 {
    let exempt = view
        .state
        .phase()
        .set_piece()
        .is_some_and(|piece| matches!(piece.kind, Restart::Corner | Restart::ThrowIn));
    let (attack, line) = (view.team.attack(), view.ours().offside_line);
    let leeway = if view.rng_for_period(100).share(0) < 0.3 { 7.0 } else { -4.0 };
    if exempt { spot } else { spot.with_x((spot.x * attack).min(line + leeway) * attack) }
}
