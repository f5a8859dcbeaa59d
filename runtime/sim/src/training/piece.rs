//! One piece of a routine, and what can be set on each kind.

use std::ops::RangeInclusive;

use glam::Vec3;
use setpiece_playbook::{TICK_RATE, Ticks};

use super::{GRID, GRID_DEGREES};
use crate::Ball;

/// Steps in a stud, for a piece's place.
pub(super) const PLACE_STEPS: f32 = 16.0;

/// A piece's number within its routine, which it keeps through every edit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceId(pub u16);

/// What a piece does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    /// Every parameter, in the order that they are stored.
    pub const ALL: [Self; 4] = [Self::Interval, Self::Force, Self::Loft, Self::Span];

    /// Stored steps in one unit.
    pub(super) fn steps(self) -> f32 {
        match self {
            Self::Interval => TICK_RATE as f32,
            Self::Force | Self::Loft | Self::Span => 4.0,
        }
    }
}

impl PieceKind {
    /// Every kind, in the order that they are numbered.
    pub const ALL: [Self; 6] =
        [Self::Launcher, Self::Cone, Self::Wall, Self::Defender, Self::Keeper, Self::Target];

    /// The values that a parameter can take, if it applies to this kind.
    pub fn range(self, parameter: PieceParameter) -> Option<RangeInclusive<f32>> {
        self.bounds(parameter).map(|[least, _, most]| least..=most)
    }

    /// How high above the ground a piece of this kind can be put.
    pub fn highest(self) -> f32 {
        match self {
            Self::Launcher | Self::Target => 16.0,
            Self::Cone | Self::Wall | Self::Defender | Self::Keeper => 0.0,
        }
    }

    /// A parameter's least, default and greatest value, if it applies to this kind.
    fn bounds(self, parameter: PieceParameter) -> Option<[f32; 3]> {
        Some(match (self, parameter) {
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
            (Self::Launcher, PieceParameter::Span)
            | (Self::Cone, _)
            | (Self::Wall | Self::Keeper, PieceParameter::Interval | PieceParameter::Loft)
            | (Self::Defender | Self::Target, PieceParameter::Loft)
            | (Self::Target, PieceParameter::Force) => return None,
        })
    }
}

/// One piece. A routine [normalizes](Self::normalized) each piece that is added to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// Which piece of its routine it is.
    pub id: PieceId,
    /// What it does.
    pub kind: PieceKind,
    /// The middle of its base. A piece that moves does so about this point.
    pub position: Vec3,
    /// Its direction, in degrees: 0 is +X, and counting up turns to the right.
    pub facing: f32,
    parameters: [f32; PieceParameter::ALL.len()],
}

impl Piece {
    /// The farthest that a piece can be from the centre spot along either axis, on any pitch.
    pub const FARTHEST: f32 = 1000.0;

    /// A piece with its kind's usual values.
    pub fn new(kind: PieceKind, position: Vec3, facing: f32) -> Self {
        let parameters = PieceParameter::ALL
            .map(|parameter| kind.bounds(parameter).map_or(0.0, |[_, usual, _]| usual));
        Self { id: PieceId(0), kind, position, facing, parameters }
    }

    /// A parameter's value, which is zero if it does not apply.
    pub fn get(&self, parameter: PieceParameter) -> f32 {
        self.parameters[parameter as usize]
    }

    /// This piece with a parameter set.
    #[must_use]
    pub fn with(mut self, parameter: PieceParameter, value: f32) -> Self {
        self.parameters[parameter as usize] = value;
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
        self.normalized()
    }

    /// This piece within its kind's bounds, at the precision that it is stored with.
    #[must_use]
    pub fn normalized(mut self) -> Self {
        // Unlike `clamp`, this turns NaN into a bound.
        let within = |value: f32, least: f32, most: f32| value.max(least).min(most);
        let [x, z] = [self.position.x, self.position.z]
            .map(|axis| within(axis, -Self::FARTHEST, Self::FARTHEST));
        let y = within(self.position.y, 0.0, self.kind.highest());
        self.position = Vec3::new(x, y, z).map(|axis| round(axis, PLACE_STEPS));
        self.facing = (libm::roundf(self.facing) as i32).rem_euclid(360) as f32;
        for parameter in PieceParameter::ALL {
            let [least, _, most] = self.kind.bounds(parameter).unwrap_or_default();
            self.parameters[parameter as usize] =
                round(within(self.get(parameter), least, most), parameter.steps());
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
