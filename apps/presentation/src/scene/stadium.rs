//! What stands around the grass: goals, flags, boards and the crowd.

use glam::Vec3;
use setpiece_replay::ReplayHeader;
use setpiece_sim::Pitch;

use super::shapes::{Colour, Material, Mesh, Shapes};

const BOARD_HEIGHT: f32 = 3.0;
/// From the boards to the first row.
const STAND_GAP: f32 = 5.0;
const STAND_DEPTH: f32 = 46.0;
const STAND_HEIGHT: f32 = 28.0;
const CONCRETE: Colour = Colour::rgb(52, 60, 78);

/// Adds the stadium, except for any stand that would come between `eye` and the pitch.
pub(crate) fn build(shapes: &mut Shapes, header: &ReplayHeader, eye: Vec3, has_changed_ends: bool) {
    let ground = header.ground;
    let half = Vec3::new(ground.length, 0.0, ground.width) / 2.0;
    // Each club's supporters stay at the end that it defended first.
    let ends = if has_changed_ends { [1.0, -1.0] } else { [-1.0, 1.0] };
    for (end, club) in ends.into_iter().zip(&header.clubs) {
        goal(shapes, header, end, eye);
        for side in [-1.0, 1.0] {
            let corner = half * Vec3::new(end, 0.0, side);
            shapes.tube(corner, corner + Vec3::Y * 5.0, 0.1, Colour::WHITE);
            let flag = [Vec3::X * 0.8, Vec3::Y * 0.55, Vec3::Z * 0.03];
            shapes.block(corner + Vec3::new(0.8, 4.45, 0.0), flag, Colour::rgb(255, 214, 64));
        }
        for (out, along) in [(Vec3::X * end, Vec3::Z), (Vec3::Z * end, Vec3::X)] {
            let [distance, span] = [out, along].map(|it| half.dot(it).abs() + Pitch::BOARDS);
            if eye.dot(out) < distance {
                stand(shapes, header, out * distance, along * span, club.shirt.into());
            }
        }
    }
}

fn goal(shapes: &mut Shapes, header: &ReplayHeader, end: f32, eye: Vec3) {
    let (ground, post) = (header.ground, Pitch::POST_RADIUS);
    let line = Vec3::X * end * ground.length / 2.0;
    let across = Vec3::Z * (ground.goal_width / 2.0 + post);
    let (up, back) = (Vec3::Y * (ground.goal_height + post), Vec3::X * end * ground.goal_depth);
    let stay = Colour::rgb(200, 206, 214);
    // A keeper has to see the ball through their own net.
    let cord = Colour::WHITE.alpha(if eye.x * end > line.x * end { 0.22 } else { 1.0 });
    let net = |shapes: &mut Shapes, centre, x: Vec3, z: Vec3| {
        shapes.add(
            Mesh::Sheet,
            centre,
            [x, z.cross(x).normalize_or_zero(), z],
            cord,
            Material::Net,
        );
    };
    shapes.capsule(line + up - across, line + up + across, post, Colour::WHITE);
    shapes.tube(line + back + up - across, line + back + up + across, 0.08, stay);
    net(shapes, line + back + up / 2.0, up / 2.0, across);
    net(shapes, line + back / 2.0 + up, back / 2.0, across);
    for foot in [line - across, line + across] {
        shapes.tube(foot, foot + up, post, Colour::WHITE);
        for (from, to) in [(up, up + back), (up + back, back), (back, Vec3::ZERO)] {
            shapes.tube(foot + from, foot + to, 0.08, stay);
        }
        net(shapes, foot + (back + up) / 2.0, back / 2.0, up / 2.0);
    }
}

/// One side's boards, and the terrace behind them.
fn stand(shapes: &mut Shapes, header: &ReplayHeader, middle: Vec3, half_span: Vec3, fans: Colour) {
    let out = middle.normalize_or_zero();
    let mut slab =
        |centre, axes, colour, material| shapes.add(Mesh::Block, centre, axes, colour, material);
    let boards = (half_span.length() / 11.0).ceil();
    for at in 0..boards as usize {
        let centre = middle + half_span * ((2 * at + 1) as f32 / boards - 1.0);
        let axes = [half_span / boards * 0.985, Vec3::Y * BOARD_HEIGHT / 2.0, out * 0.2];
        let pale = Colour::rgb(232, 238, 244);
        let colours = [header.clubs[0].shirt.into(), pale, header.clubs[1].shirt.into(), pale];
        slab(centre + axes[1], axes, colours[at % colours.len()], Material::Scenery);
    }
    // Each terrace runs on through the corners, where it meets the next like a picture frame.
    let (span, front) = (
        half_span + half_span.normalize_or_zero() * (STAND_GAP + STAND_DEPTH),
        middle + out * STAND_GAP,
    );
    let slope = (out * STAND_DEPTH + Vec3::Y * STAND_HEIGHT) / 2.0;
    let normal = span.cross(slope).normalize_or_zero();
    slab(front + Vec3::Y * 2.0, [span, Vec3::Y * 2.0, out * 0.3], CONCRETE, Material::Scenery);
    slab(front + Vec3::Y * 4.0 + slope, [span, normal * 0.2, slope], fans, Material::Crowd);
    let top = front + slope * 2.0 + Vec3::Y * 4.0;
    slab(top + Vec3::Y * 3.0, [span, Vec3::Y * 4.0, out * 0.5], CONCRETE, Material::Scenery);
    let roof = [span, Vec3::Y * 0.7, out * 9.0];
    slab(top + Vec3::Y * 7.5 - out * 8.0, roof, Colour::rgb(214, 220, 230), Material::Scenery);
}
