//! Marks on the grass that help the player, and are no part of the match.

use glam::Vec3;
use setpiece_client::Scene;
use setpiece_presentation::{Colour, Shapes};
use setpiece_sim::internal::flat;

const OWN: Colour = Colour::rgb(190, 242, 90);

/// The ring that a lesson sends the player or the ball to, with a pointer above it.
pub fn lesson_ring(shapes: &mut Shapes, middle: Vec3, radius: f32) {
    let colour = Colour::rgb(255, 214, 64);
    shapes.disc(middle, radius, colour.alpha(0.25));
    shapes.ring(middle, radius, colour);
    shapes.cone(middle + Vec3::Y * 9.0, middle + Vec3::Y * 6.0, 1.2, colour);
}

/// Who is in the spotlight, where the ball will land, and the player's own aim.
pub fn draw(shapes: &mut Shapes, scene: &Scene<'_>, aim: Option<Vec3>) {
    let (game, ball) = (scene.view.game, scene.balls[0]);
    if let Some(subject_player) = scene.spotlight {
        shapes.disc(
            scene.players[subject_player.index()].body.position,
            5.0,
            Colour::rgb(255, 244, 190).alpha(0.35),
        );
    }
    let rules = game.playbook().rules();
    if ball.position.y > 5.0 && !ball.held {
        let landing =
            game.flight(&ball).take(300).find(|it| it.position.y < rules.ball.radius + 0.6);
        landing.inspect(|it| shapes.ring(it.position, 1.6, Colour::rgb(255, 214, 64).alpha(0.9)));
    }
    let Some(me) = scene.view.player else { return };
    let (at, reach) = (scene.players[me.index()].body.position, rules.possession.reach);
    let is_near = scene.balls.iter().any(|it| flat(it.position - at).length() <= reach);
    shapes.ring(at, 2.3, if is_near { OWN } else { Colour::WHITE.alpha(0.7) });
    let Some(aim) = aim else { return };
    let toward = flat(aim - at).normalize_or_zero();
    for step in 1..=4_u8 {
        let fading = Colour::WHITE.alpha(0.8 - 0.14 * f32::from(step));
        shapes.disc(at + toward * (2.2 + 1.1 * f32::from(step)), 0.26, fading);
    }
    if aim.y > 0.0 {
        shapes.sphere(aim, 0.8, OWN.alpha(0.7));
    } else {
        shapes.ring(aim, 1.2 + aim.distance(at) * 0.02, Colour::WHITE.alpha(0.8));
    }
}
