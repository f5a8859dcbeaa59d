//! Draws a player: the rig's six parts, the kit, and the running animation.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use setpiece_playbook::Part;
use setpiece_replay::PARTS;
use setpiece_sim::internal::flat;
use setpiece_sim::{Heading, Player, Segment};

use super::shapes::{Colour, Material, Mesh, Shapes};

const SKINS: [[u8; 3]; 5] =
    [[240, 200, 165], [141, 92, 60], [214, 160, 118], [96, 62, 44], [232, 184, 140]];
const HAIRS: [[u8; 3]; 4] = [[36, 28, 26], [96, 60, 32], [22, 20, 22], [196, 150, 72]];
const BOOT: Colour = Colour::rgb(28, 28, 34);
/// Studs run in one full cycle of both legs.
const STRIDE: f32 = 11.0;
/// The speed at which the stride is at its widest.
const FULL_PACE: f32 = 24.0;
/// A body that moves farther than this in one frame was placed, and takes no stride.
const TELEPORT_DISTANCE: f32 = 12.0;

/// Where a body is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodyPose {
    pub position: Vec3,
    pub forward: Vec3,
    /// In the order of [`PARTS`]. A leg runs from the hip.
    pub parts: [Segment; 6],
}

impl BodyPose {
    pub fn of(player: &Player) -> Self {
        let hips = player.limb(Part::Torso).from;
        let parts = PARTS.map(|part| {
            let Segment { mut from, to } = player.limb(part);
            if matches!(part, Part::LeftLeg | Part::RightLeg) {
                from += (hips - from).project_onto(to - from);
            }
            Segment { from, to }
        });
        Self { position: player.body.position, forward: player.body.facing.forward(), parts }
    }
}

/// What a player wears.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kit {
    pub shirt: Colour,
    pub shorts: Colour,
    pub is_keeper: bool,
    /// Whether the shirt needs a dark number.
    pub is_pale: bool,
    /// None is printed for 0.
    pub number: u8,
    /// Picks the skin and the hair.
    pub appearance: usize,
}

/// The swing of a runner's limbs. It is only drawn: the simulation leaves a runner's rig at
/// rest, where it costs nothing to step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gait {
    last: Vec3,
    phase: f32,
    /// From 0, standing, to 1, sprinting.
    pace: f32,
}

impl Gait {
    pub fn follow(&mut self, position: Vec3, seconds: f32) {
        let moved = flat(position - std::mem::replace(&mut self.last, position)).length();
        if seconds > 0.0 && moved < TELEPORT_DISTANCE {
            let pace = if position.y > 0.3 { 0.2 } else { (moved / seconds / FULL_PACE).min(1.0) };
            self.phase = (self.phase + moved / STRIDE * TAU) % TAU;
            self.pace += (pace - self.pace) * (seconds * 12.0).min(1.0);
        }
    }
}

/// Draws a body. A limb that a move has lifted takes no stride, so it is where its hitbox is.
pub(crate) fn add_player(shapes: &mut Shapes, body: &BodyPose, kit: Kit, gait: Gait) {
    let [head, torso, left_arm, right_arm, left_leg, right_leg] = body.parts;
    let up = (torso.to - torso.from).normalize_or(Vec3::Y);
    let right = (right_arm.from - left_arm.from).reject_from_normalized(up).normalize_or(Vec3::Z);
    let forward = up.cross(right);
    let skin = Colour::from(SKINS[kit.appearance % SKINS.len()]);
    let direction = |limb: Segment| (limb.to - limb.from).normalize_or(-up);
    let rest = |limb| ((-direction(limb).y - 0.9) * 10.0).clamp(0.0, 1.0);
    let running = gait.pace * rest(left_leg).min(rest(right_leg));
    let swung = |along: Vec3, angle: f32| Quat::from_axis_angle(right, angle) * along;
    let oval = |shapes: &mut Shapes, mesh, centre, [deep, tall, wide]: [f32; 3], colour| {
        shapes.add(mesh, centre, [forward * deep, up * tall, right * wide], colour, Material::Lit);
    };

    oval(shapes, Mesh::Tube, torso.from + up * 1.05, [0.56, 0.8, 0.86], kit.shirt);
    oval(shapes, Mesh::Sphere, torso.from + up * 1.8, [0.58, 0.46, 1.14], kit.shirt);
    oval(shapes, Mesh::Tube, torso.from, [0.55, 0.3, 0.87], kit.shorts);
    print_number(shapes, kit, torso.from + up * 1.2 - forward * 0.55, [forward, up, right]);

    let crown = (head.to - torso.to).normalize_or(up);
    let face = crown.cross(right).normalize_or(forward);
    shapes.sphere(head.to, 0.6, skin);
    shapes.sphere(
        head.to + crown * 0.13 - face * 0.12,
        0.59,
        HAIRS[kit.appearance % HAIRS.len()].into(),
    );
    for side in [-0.21, 0.21] {
        let axes = [face * 0.04, crown * 0.08, face.cross(crown) * 0.05];
        shapes.add(Mesh::Block, head.to + face * 0.55 + right * side, axes, BOOT, Material::Flat);
    }

    for (leg, arm, offset) in [(left_leg, left_arm, 0.0), (right_leg, right_arm, TAU / 2.0)] {
        let (sin, cos) = (gait.phase + offset).sin_cos();
        let half = leg.from.distance(leg.to) / 2.0;
        let thigh = swung(direction(leg), (sin * 0.85 + 0.15) * running);
        let shin = swung(thigh, -(0.25 + 1.3 * cos.max(0.0)) * running);
        let (knee, toes) = (leg.from + thigh * half, right.cross(shin).normalize_or(forward));
        let ankle = knee + shin * half;
        shapes.tube(leg.from, leg.from + thigh * half * 0.7, 0.43, kit.shorts);
        shapes.tube(leg.from, knee, 0.33, skin);
        shapes.sphere(knee, 0.33, skin);
        shapes.tube(knee + shin * 0.2, ankle, 0.31, kit.shirt);
        let boot = [toes * 0.62, shin * -0.27, shin.cross(toes) * 0.33];
        shapes.add(Mesh::Sphere, ankle + toes * 0.22 - shin * 0.04, boot, BOOT, Material::Lit);

        let (half, pump) = (arm.from.distance(arm.to) / 2.0, gait.pace * rest(arm));
        let upper = swung(direction(arm), (-sin * 0.8 - 0.15) * pump);
        let elbow = arm.from + upper * half;
        let hand = elbow + swung(upper, 0.15 * rest(arm) + 1.35 * pump) * (half - 0.2);
        let sleeve = if kit.is_keeper { kit.shirt } else { skin };
        shapes.sphere(arm.from - up * 0.08, 0.37, kit.shirt);
        shapes.tube(arm.from, arm.from + upper * half * 0.65, 0.33, kit.shirt);
        shapes.tube(arm.from, elbow + upper * 0.12, 0.25, sleeve);
        shapes.tube(elbow, hand, 0.23, sleeve);
        let (size, glove) = if kit.is_keeper { (0.4, Colour::WHITE) } else { (0.28, skin) };
        shapes.sphere(hand, size, glove);
    }
}

/// Puts a number on a shirt's back, in seven strokes a digit.
fn print_number(shapes: &mut Shapes, kit: Kit, centre: Vec3, [forward, up, right]: [Vec3; 3]) {
    const DIGITS: [u8; 10] = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];
    /// Clockwise from the top and then the middle: across, up, and whether it lies flat.
    const STROKES: [(f32, f32, bool); 7] = [
        (0.0, 2.0, true),
        (1.0, 1.0, false),
        (1.0, -1.0, false),
        (0.0, -2.0, true),
        (-1.0, -1.0, false),
        (-1.0, 1.0, false),
        (0.0, 0.0, true),
    ];
    let (number, ink) = (kit.number, if kit.is_pale { BOOT } else { Colour::WHITE });
    let digits: &[(u8, f32)] = match number {
        0 => &[],
        1 => &[(1, -0.18)],
        2..10 => &[(number, 0.0)],
        _ => &[(number / 10 % 10, -0.42), (number % 10, 0.14)],
    };
    for &(digit, shift) in digits {
        let lit = STROKES
            .iter()
            .enumerate()
            .filter(|(bit, _)| DIGITS[usize::from(digit)] >> bit & 1 == 1);
        for (_, &(across, above, lies)) in lit {
            let (wide, tall) = if lies { (0.24, 0.06) } else { (0.06, 0.25) };
            let at = centre + right * (shift + across * 0.18) + up * above * 0.19;
            let axes = [forward * 0.04, up * tall, right * wide];
            shapes.add(Mesh::Block, at, axes, ink, Material::Flat);
        }
    }
}

/// Draws a player who stands still, for a training piece.
pub(crate) fn add_dummy(shapes: &mut Shapes, position: Vec3, forward: Vec3, shirt: Colour) {
    let mut player = Player::default();
    (player.body.position, player.body.facing) = (position, Heading::of(forward));
    let kit =
        Kit { shirt, shorts: BOOT, is_keeper: false, is_pale: false, number: 0, appearance: 0 };
    add_player(shapes, &BodyPose::of(&player), kit, Gait::default());
}
