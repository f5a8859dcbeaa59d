//! How the pieces of a training routine look.

use glam::Vec3;
use setpiece_sim::Game;
use setpiece_sim::internal::flat;
use setpiece_sim::training::{Piece, PieceKind, PieceParameter};

use super::player_model::add_dummy;
use super::shapes::{Colour, Material, Mesh, Shapes};

const ORANGE: [u8; 3] = [255, 122, 26];
const STEEL: [u8; 3] = [58, 66, 82];
const BOARD: [u8; 3] = [52, 110, 200];
const RED: [u8; 3] = [222, 48, 52];
/// A defender's bib, in a colour that neither team wears.
const BIB: [u8; 3] = [150, 96, 220];
const WHITE: [u8; 3] = [244, 244, 240];
const SELECTED: Colour = Colour::rgb(150, 235, 255);
/// Ticks of a launched ball's flight that are shown, and the ticks between two dots.
const FLIGHT_TICKS: usize = 150;
const DOT_TICKS: usize = 3;

/// A kind's name, and what it does.
pub fn describe(kind: PieceKind) -> (&'static str, &'static str) {
    match kind {
        PieceKind::Launcher => ("Launcher", "Fires a ball at each interval"),
        PieceKind::Cone => ("Cone", "Marks a spot, and deadens a ball that hits it"),
        PieceKind::Wall => ("Wall", "Stops you, and sends the ball back"),
        PieceKind::Defender => ("Defender", "Patrols a line, and knocks the ball away"),
        PieceKind::Keeper => ("Keeper", "Moves across to meet a shot, and parries it"),
        PieceKind::Target => ("Target", "Counts the balls that you hit it with"),
    }
}

/// Draws a piece, lit up by a `glow` from 0 to 1.
pub fn draw(shapes: &mut Shapes, piece: &Piece, glow: f32) {
    let lit = |colour: [u8; 3]| {
        Colour::from(colour.map(|it| it + (f32::from(255 - it) * glow * 0.6) as u8))
    };
    let (base, forward, right) = (piece.position, piece.forward(), piece.right());
    let up = Vec3::Y * piece.height();
    let slab =
        |depth: f32, height: f32, width: f32| [forward * depth, Vec3::Y * height, right * width];
    if base.y > 0.0 {
        shapes.tube(flat(base), base + Vec3::Y * 0.2, 0.1, STEEL.into());
    }
    match piece.kind {
        PieceKind::Launcher => {
            let (breech, way) =
                (base + Vec3::Y * 0.9, piece.launch().velocity.normalize_or(forward));
            shapes.capsule(breech - way * 0.4, breech + way * 0.2, 0.75, lit(STEEL));
            shapes.tube(breech, breech + way * 1.9, 0.66, lit(STEEL));
            shapes.tube(breech + way * 1.6, breech + way * 2.0, 0.76, lit(ORANGE));
            for side in [-right, right] {
                let hub = base + Vec3::Y * 0.8 + side * 0.8;
                shapes.tube(hub, hub + side * 0.3, 0.8, lit(ORANGE));
            }
        }
        PieceKind::Cone => {
            shapes.cone(base, base + up, 0.6, lit(ORANGE));
            shapes.block(base + Vec3::Y * 0.05, slab(0.7, 0.05, 0.7), lit(ORANGE));
        }
        PieceKind::Wall => {
            let half = piece.get(PieceParameter::Span) / 2.0;
            shapes.block(base + up / 2.0, slab(piece.radius(), up.y / 2.0, half), lit(BOARD));
            shapes.block(base + up, slab(piece.radius() + 0.06, 0.15, half + 0.06), lit(WHITE));
        }
        PieceKind::Defender => add_dummy(shapes, base, forward, lit(BIB)),
        PieceKind::Keeper => {
            add_dummy(shapes, base, forward, lit([250, 210, 40]));
            // Its reach, which is wider and higher than its body.
            let reach = slab(0.05, up.y / 2.0, piece.spine().to.distance(base) + piece.radius());
            shapes.block(base + up / 2.0, reach, Colour::WHITE.alpha(0.12 + 0.4 * glow));
        }
        _ => {
            for (ring, colour) in [RED, WHITE, RED, WHITE].into_iter().enumerate() {
                let (middle, depth) = (base + up / 2.0, forward * (0.12 + 0.04 * ring as f32));
                let colour = if glow > 0.0 && colour == RED { [70, 220, 110] } else { colour };
                shapes.tube(
                    middle - depth,
                    middle + depth,
                    up.y / 2.0 * (1.0 - ring as f32 / 4.0),
                    lit(colour),
                );
            }
        }
    }
}

/// Draws where a moving piece has got to, while the editor shows it where it was placed.
pub fn draw_ghost(shapes: &mut Shapes, piece: &Piece) {
    let middle = piece.position + Vec3::Y * piece.height() / 2.0;
    let width = piece.spine().to.distance(piece.position) + piece.radius();
    let axes =
        [piece.forward() * piece.radius(), Vec3::Y * piece.height() / 2.0, piece.right() * width];
    shapes.add(Mesh::Sphere, middle, axes, Colour::WHITE.alpha(0.25), Material::Flat);
}

/// Draws what a piece will do: a launcher's flight, or the line that another moves on.
pub fn draw_path(shapes: &mut Shapes, game: &Game, piece: &Piece, is_selected: bool) {
    let colour = if is_selected { SELECTED } else { Colour::WHITE.alpha(0.6) };
    if is_selected {
        shapes.ring(
            piece.position,
            piece.spine().to.distance(piece.position) + piece.radius() + 1.0,
            colour,
        );
    }
    let way = match piece.kind {
        PieceKind::Launcher => {
            for ball in game.flight(&piece.launch()).take(FLIGHT_TICKS).step_by(DOT_TICKS) {
                let axes = Vec3::AXES.map(|axis| axis * 0.14);
                shapes.add(Mesh::Block, ball.position, axes, colour, Material::Flat);
            }
            return;
        }
        PieceKind::Defender => piece.forward(),
        PieceKind::Keeper | PieceKind::Target => piece.right(),
        _ => return,
    };
    let (middle, half) =
        (flat(piece.position) + Vec3::Y * 0.1, way * piece.get(PieceParameter::Span) / 2.0);
    shapes.line(middle - half, middle + half, colour);
    [middle - half, middle + half].into_iter().for_each(|end| shapes.disc(end, 0.6, colour));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_piece_is_described() {
        for kind in PieceKind::ALL {
            assert!(
                !describe(kind).1.is_empty(),
                "add {kind:?} to `describe`, `draw` and `draw_path` here, to `piece_sound` in \
                 synth.rs, and to `properties` in apps/play/src/layers/editor/panels.rs"
            );
        }
    }
}
