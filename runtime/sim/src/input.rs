//! What a player intends on one tick. Keys and chords are resolved before they get here.

use glam::Vec3;
use setpiece_playbook::{MoveId, MovesetId};

use crate::Heading;

/// The foot that a player prefers. Moves are written for the right and mirrored for the left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Foot {
    /// The right foot.
    #[default]
    Right,
    /// The left foot.
    Left,
}

/// A point that a player aims at, to a quarter of a stud.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Aim {
    pub(crate) x: i16,
    pub(crate) y: u8,
    pub(crate) z: i16,
}

impl Aim {
    pub(crate) const BITS: u32 = 12;
    const STEPS: f32 = 4.0;

    /// The nearest point that can be aimed at: within 512 studs of the centre spot, and 64 up.
    pub fn at(point: Vec3) -> Self {
        let most = (1 << (Self::BITS - 1)) - 1;
        let [x, y, z] = point.to_array().map(|value| libm::roundf(value * Self::STEPS));
        Self { x: (x as i16).clamp(-most, most), y: y as u8, z: (z as i16).clamp(-most, most) }
    }

    /// Where this is on the pitch.
    pub fn point(self) -> Vec3 {
        Vec3::new(self.x.into(), self.y.into(), self.z.into()) / Self::STEPS
    }
}

/// One player's intent for one tick. The default stands still and presses nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Input {
    /// Which way to run.
    pub run: Option<Heading>,
    /// Whether to sprint.
    pub sprint: bool,
    /// Whether to jump.
    pub jump: bool,
    /// A new point to aim at. Without one, the last aim stands.
    pub aim: Option<Aim>,
    /// The move whose input is down. It counts as a press on the tick that it changes.
    pub held: Option<MoveId>,
    /// A moveset to equip, before any press on this tick. Only its moves can start.
    pub equip: Option<MovesetId>,
    /// A foot to change to.
    pub foot: Option<Foot>,
    /// Whether to cancel a move that is winding up or charging.
    pub cancel: bool,
    /// Whether a dive's own brake input is down.
    pub brake: bool,
}

impl Input {
    /// Whether it does nothing but run or stand.
    #[inline]
    pub(crate) fn only_steers(&self) -> bool {
        let Self { run: _, sprint: _, jump, aim, held, equip, foot, cancel, brake: _ } = self;
        !(jump | cancel | aim.is_some() | held.is_some() | equip.is_some() | foot.is_some())
    }

    /// What to use after this input when the next one is missing.
    ///
    /// The player keeps running and keeps holding what they held, which is not a new press.
    #[must_use]
    #[doc(hidden)]
    pub fn movement_only(self) -> Self {
        Self { run: self.run, sprint: self.sprint, held: self.held, ..Self::default() }
    }
}
