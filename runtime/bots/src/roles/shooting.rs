//! When a shot is worth taking, and where to aim it.

use setpiece_sim::Vec3;

use crate::perception::PlayerView;

/// Whether a shot from a spot has a chance. A bigger pitch has a wider goal, and so a longer range.
pub(super) fn is_in_shooting_range(view: &PlayerView<'_>, at: Vec3) -> bool {
    let (goal, half_width) = (view.their_goal(), view.game.pitch().goal_half_width);
    let range = 26.0 + view.game.pitch().area_length * (0.45 + 0.45 * view.rng().share(3 << 32));
    at.distance(goal) < range && at.z.abs() < (goal.x - at.x).abs() * 1.1 + half_width
}

/// A spot inside the post that is farther from the keeper.
pub(super) fn shot_target(view: &PlayerView<'_>) -> Vec3 {
    let (pitch, rng, ball) = (view.game.pitch(), view.rng(), view.ball().position);
    // Where the keeper is, as seen from the ball against the goal line.
    let keeper = view.theirs().players.iter().find(|player| player.keeper).map_or(0.0, |keeper| {
        ball.z
            + (keeper.at.z - ball.z) * (view.their_goal().x - ball.x).abs()
                / (keeper.at.x - ball.x).abs().max(1.0)
    });
    let across = (pitch.goal_half_width * (0.6 + 0.3 * rng.share(4 << 32)))
        .copysign(rng.signed(5 << 32) * 2.0 - keeper);
    // A person's aim is off by more the farther out they are.
    let off = Vec3::new(0.0, rng.share(6 << 32), rng.signed(7 << 32))
        * (ball.distance(view.their_goal()) * 0.05);
    view.their_goal()
        + Vec3::new(0.0, pitch.goal_height * (0.1 + 0.65 * rng.share(2 << 32)), across)
        + off
}
