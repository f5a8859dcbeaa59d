//! The designer's overlays on the pitch, drawn from the shapes that the simulation itself tests.

use glam::Vec3;
use setpiece_sim::{Ball, Game, MovePhase, Player};

use super::shapes::{Colour, Shapes};

const ARMED: Colour = Colour::rgb(255, 60, 50);
const WAITING: Colour = Colour::rgb(255, 200, 60);
const CLEAR: Colour = Colour::rgb(90, 255, 140);
/// Rays are shown from a challenger who is within this many times `reach` of the ball.
const CHALLENGE_REACHES: f32 = 3.0;

/// Draws each running move's hitboxes, amber in its wind-up and red while armed, and its reach.
pub fn hitboxes(shapes: &mut Shapes, game: &Game, players: &[Player]) {
    for player in players {
        let Some(running) = player.moves.current else { continue };
        let colour = match running.phase(game) {
            _ if running.is_armed(game) => ARMED.alpha(0.45),
            MovePhase::WindUp | MovePhase::Charging => WAITING.alpha(0.2),
            _ => continue,
        };
        for hitbox in game.hitboxes(player) {
            let sides = if hitbox.stretch == Vec3::ZERO { &[0.0][..] } else { &[-1.0, 0.0, 1.0] };
            for shift in sides.iter().map(|&side| hitbox.stretch * side) {
                shapes.capsule(
                    hitbox.core.from + shift,
                    hitbox.core.to + shift,
                    hitbox.radius,
                    colour,
                );
            }
        }
        shapes.ring(
            player.body.position,
            game.playbook().rules().possession.reach,
            colour.alpha(0.8),
        );
    }
}

/// Draws the rays from the nearest challenger to an owned ball, red where they meet its owner.
///
/// Returns how many do, and how many there are.
pub fn shields(
    shapes: &mut Shapes,
    game: &Game,
    players: &[Player],
    balls: &[Ball],
) -> Option<[usize; 2]> {
    let (ball, owner) =
        balls.iter().find_map(|ball| Some((ball, ball.owner.filter(|_| !ball.held)?)))?;
    let distance = |player: &&Player| player.body.position.distance(ball.position);
    let sides = game.setup().lineup.iter().zip(players);
    let rivals = sides.filter(|(place, it)| {
        place.team != game.place(owner).team && it.is_playing() && !it.is_keeper()
    });
    let nearest = rivals.map(|rival| rival.1).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let range = CHALLENGE_REACHES * game.playbook().rules().possession.reach;
    let challenger = nearest.filter(|it| distance(it) <= range)?;
    let mut counts = [0, 0];
    for (ray, is_met) in
        game.shield_rays(players.get(owner.index())?, challenger.body.position, ball.position)
    {
        shapes.line(ray.from, ray.to, if is_met { ARMED } else { CLEAR });
        counts = [counts[0] + usize::from(is_met), counts[1] + 1];
    }
    Some(counts)
}
