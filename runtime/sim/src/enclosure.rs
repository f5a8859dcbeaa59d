//! What is solid around the pitch: the nets stop players, and the boards a ball that is out of play.

use glam::Vec3;

use crate::lanes::set_bits;
use crate::quantization::WireGrid;
use crate::{Ball, Body, DT, Game, Pitch, Segment, State, flat};

/// The share of its speed that a ball keeps as it comes off the boards.
const BOARD_BOUNCE: f32 = 0.2;

/// Stops each player whose step has just taken them into a net.
#[inline]
pub(crate) fn hold_players(game: &Game, state: &mut State) {
    let beyond = state.players.beyond_ends(game.pitch().half_length - game.rules().body.radius);
    for at in set_bits(beyond) {
        let body = &mut state.players[at].body;
        hold_body(game, body, body.position - body.velocity * DT);
    }
}

/// Keeps a body that has come straight from `from` on that side of each net and post.
#[cold]
pub(crate) fn hold_body(game: &Game, body: &mut Body, from: Vec3) {
    if !game.setup().is_enclosed {
        return;
    }
    let (pitch, radius, from) = (game.pitch(), game.rules().body.radius, flat(from));
    let [line, back] = [0.0, pitch.goal_depth].map(|it| (pitch.half_length + it).copysign(from.x));
    let side = pitch.goal_half_width + Pitch::POST_RADIUS;
    let corners = [(line, side), (back, side), (back, -side), (line, -side)];
    let corners = corners.map(|(x, z)| Vec3::new(x, 0.0, z));
    for panel in corners.windows(2).map(|ends| Segment::new(ends[0], ends[1])) {
        let at = flat(body.position);
        let (nearest, has_crossed) = (panel.nearest(at), crosses(panel, Segment::new(from, at)));
        if has_crossed || at.distance(nearest) < radius {
            let side = if has_crossed { from - panel.nearest(from) } else { at - nearest };
            let outward = side.normalize_or(-corners[0].with_z(0.0).normalize());
            body.shift(game, nearest + outward * radius - at);
            let along = body.velocity - outward * body.velocity.dot(outward).min(0.0);
            body.velocity = WireGrid::BODY_VELOCITY.round3(along);
        }
    }
}

/// Whether two lines on the ground cross.
fn crosses(a: Segment, b: Segment) -> bool {
    let divides = |line: Segment, other: Segment| {
        let side = |point: Vec3| (line.to - line.from).cross(point - line.from).y;
        side(other.from) * side(other.to) < 0.0
    };
    divides(a, b) && divides(b, a)
}

/// Turns a ball back at the boards, however high it is.
#[inline]
pub(crate) fn hold_ball(game: &Game, ball: &mut Ball) {
    let (pitch, margin) = (game.pitch(), Pitch::BOARDS - 2.0 * game.physics.radius);
    let inside = pitch.inside(ball.position, -margin);
    if inside != ball.position && game.setup().is_enclosed {
        let outward = (ball.position - inside).normalize_or_zero();
        let back = flat(ball.velocity) - outward * (2.0 * ball.velocity.dot(outward).max(0.0));
        ball.velocity = (back * BOARD_BOUNCE).with_y(ball.velocity.y.min(0.0));
        (ball.position, ball.spin) = (inside, Vec3::ZERO);
        ball.round();
    }
}
