//! One piece of a routine, and what can be set on each kind.

use std::ops::RangeInclusive;

use glam::Vec3;
use setpiece_playbook::{TICK_RATE, Ticks};

use super::{GRID, GRID_DEGREES};
use crate::Ball;

/// Steps in a stud, for a piece's place.
pub(super) const PLACE_STEPS: f32 = 16.0;

/// A piece's name within its routine, which it keeps through every edit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceId(pub u16);

/// What a piece does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PieceKind {
    /// Fires a ball at each interval.
    #[default]
    Launcher,
    /// Marks a spot, and deadens a ball that hits it.
    Cone,
    /// Stops players, and sends balls back.
    Wall,
    /// Patrols along its direction, barges players and knocks balls away.
    Defender,
    /// Moves across its line to meet the next ball, and parries it.
    Keeper,
    /// A disc that counts hits, and can swing from side to side.
    Target,
}

/// A number that can be set on a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PieceParameter {
    /// Seconds between two launches, or for a trip there and back.
    Interval,
    /// Studs a second: of a launch, added to a rebound, or of a keeper.
    Force,
    /// Degrees above the ground that a launcher points.
    Loft,
    /// Studs: a wall's width, or the length of the line that a piece moves on.
    Span,
}

impl PieceParameter {
    /// Every dial, in the order that they are stored.
    pub const ALL: [Self; 4] = [Self::Interval, Self::Force, Self::Loft, Self::Span];

    /// Stored steps in one unit.
    pub(super) fn steps(self) -> f32 {
        if self == Self::Interval { TICK_RATE as f32 } else { 4.0 }
    }
}

impl PieceKind {
    /// Every kind, in the order that they are numbered.
    pub const ALL: [Self; 6] =
        [Self::Launcher, Self::Cone, Self::Wall, Self::Defender, Self::Keeper, Self::Target];

    /// The values that a dial can take, if it applies to this kind.
    pub fn range(self, dial: PieceParameter) -> Option<RangeInclusive<f32>> {
        self.dial(dial).map(|[least, _, most]| least..=most)
    }

    /// How high above the ground a piece of this kind can be put.
    pub fn highest(self) -> f32 {
        if matches!(self, Self::Launcher | Self::Target) { 16.0 } else { 0.0 }
    }

    /// The least, the usual and the most.
    fn dial(self, dial: PieceParameter) -> Option<[f32; 3]> {
        Some(match (self, dial) {
            (Self::Launcher, PieceParameter::Interval) => [0.25, 3.0, 30.0],
            (Self::Launcher, PieceParameter::Force) => [5.0, 45.0, 130.0],
            (Self::Launcher, PieceParameter::Loft) => [0.0, 15.0, 80.0],
            (Self::Wall, PieceParameter::Force) => [0.0, 0.0, 40.0],
            (Self::Wall, PieceParameter::Span) => [2.0, 10.0, 60.0],
            (Self::Defender | Self::Target, PieceParameter::Interval) => [2.0, 4.0, 30.0],
            (Self::Defender, PieceParameter::Force) => [0.0, 15.0, 60.0],
            (Self::Defender, PieceParameter::Span) => [0.0, 16.0, 40.0],
            (Self::Keeper, PieceParameter::Force) => [0.0, 14.0, 40.0],
            (Self::Keeper, PieceParameter::Span) => [0.0, 18.0, 40.0],
            (Self::Target, PieceParameter::Span) => [0.0, 0.0, 40.0],
            _ => return None,
        })
    }
}

/// One piece. A routine [tidies](Self::tidied) each piece that it takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// Which piece of its routine it is.
    pub id: PieceId,
    /// What it does.
    pub kind: PieceKind,
    /// The middle of its base. A piece that moves does so about this point.
    pub position: Vec3,
    /// Its direction, in degrees: 0 is +X, and counting up turns to the right.
    pub facing: f32,
    dials: [f32; PieceParameter::ALL.len()],
}

impl Piece {
    /// The farthest that a piece can be from the centre spot along either axis, on any pitch.
    pub const FARTHEST: f32 = 1000.0;

    /// A piece with its kind's usual values.
    pub fn new(kind: PieceKind, position: Vec3, facing: f32) -> Self {
        let dials =
            PieceParameter::ALL.map(|dial| kind.dial(dial).map_or(0.0, |[_, usual, _]| usual));
        Self { id: PieceId(0), kind, position, facing, dials }
    }

    /// A dial's value, which is zero if it does not apply.
    pub fn get(&self, dial: PieceParameter) -> f32 {
        self.dials[dial as usize]
    }

    /// This piece with a dial set.
    #[must_use]
    pub fn with(mut self, dial: PieceParameter, value: f32) -> Self {
        self.dials[dial as usize] = value;
        self
    }

    /// The unit vector along its direction.
    pub fn forward(&self) -> Vec3 {
        let (sin, cos) = libm::sincosf(self.facing.to_radians());
        Vec3::new(cos, 0.0, sin)
    }

    /// The unit vector to its right.
    pub fn right(&self) -> Vec3 {
        self.forward().cross(Vec3::Y)
    }

    /// The ball as it leaves this piece, if this is a launcher.
    pub fn launch(&self) -> Ball {
        const BREECH_HEIGHT: f32 = 0.9;
        let (up, along) = libm::sincosf(self.get(PieceParameter::Loft).to_radians());
        let way = self.forward() * along + Vec3::Y * up;
        let muzzle = self.position + Vec3::Y * BREECH_HEIGHT + way * self.radius();
        Ball::new(muzzle, way * self.get(PieceParameter::Force))
    }

    /// This piece on the nearest point and direction of the grid.
    #[must_use]
    pub fn snapped(mut self) -> Self {
        self.position = self.position.map(|axis| round(axis, 1.0 / GRID));
        self.facing = libm::roundf(self.facing / GRID_DEGREES) * GRID_DEGREES;
        self.tidied()
    }

    /// This piece within its kind's bounds, at the precision that it is stored with.
    #[must_use]
    pub fn tidied(mut self) -> Self {
        // Unlike `clamp`, this turns NaN into a bound.
        let within = |value: f32, least: f32, most: f32| value.max(least).min(most);
        let [x, z] = [self.position.x, self.position.z]
            .map(|axis| within(axis, -Self::FARTHEST, Self::FARTHEST));
        let y = within(self.position.y, 0.0, self.kind.highest());
        self.position = Vec3::new(x, y, z).map(|axis| round(axis, PLACE_STEPS));
        self.facing = (libm::roundf(self.facing) as i32).rem_euclid(360) as f32;
        for dial in PieceParameter::ALL {
            let [least, _, most] = self.kind.dial(dial).unwrap_or_default();
            self.dials[dial as usize] = round(within(self.get(dial), least, most), dial.steps());
        }
        self
    }

    pub(super) fn interval(&self) -> u32 {
        Ticks::from_seconds(self.get(PieceParameter::Interval)).0.max(1)
    }
}

/// The nearest whole step, and never a negative zero.
fn round(value: f32, steps: f32) -> f32 {
    libm::roundf(value * steps) / steps + 0.0
}
