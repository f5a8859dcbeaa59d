//! Cosmetic poses on the wire: a few joints, each in twelve bits.

use std::f32::consts::PI;

use arrayvec::ArrayVec;
use setpiece_playbook::Part;
use setpiece_sim::PlayerId;
use setpiece_sim::wire::{BitReader, BitWriter, Coded, Coder, Wire, WireError};

use super::expect_end;
use super::frame::{self, Channel};
use crate::Violation;
use crate::limits::MAX_POSE_JOINTS;

/// Each part bends two ways.
pub const JOINTS: usize = 2 * Part::COUNT;

/// A joint's angle, in 127ths of a half turn. Zero is at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bend(i8);

impl Bend {
    /// The nearest to an angle in radians.
    pub fn of(radians: f32) -> Self {
        Self((radians.clamp(-PI, PI) / PI * 127.0).round() as i8)
    }

    /// The angle in radians.
    pub fn radians(self) -> f32 {
        f32::from(self.0) / 127.0 * PI
    }
}

/// New angles for one to eight joints of a player.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PoseUpdate {
    /// The server says whose it is. A client's is its own, so it names nobody.
    pub player: Option<PlayerId>,
    /// Each joint is below [`JOINTS`].
    pub joints: ArrayVec<(u8, Bend), MAX_POSE_JOINTS>,
}

impl PoseUpdate {
    /// Takes as many of the waiting updates as one message holds, unless there are none.
    pub fn take(
        player: Option<PlayerId>,
        waiting: &mut [Option<Bend>; JOINTS],
        first: usize,
    ) -> Option<Self> {
        let taken = |at: usize| Some(((at % JOINTS) as u8, waiting[at % JOINTS].take()?));
        let joints: ArrayVec<_, _> =
            (first..first + JOINTS).filter_map(taken).take(MAX_POSE_JOINTS).collect();
        (!joints.is_empty()).then_some(Self { player, joints })
    }

    /// Appends its frame.
    pub fn write(mut self, out: &mut Vec<u8>) {
        // Only reading can fail.
        frame::write(out, Channel::Poses, |out| _ = self.code(&mut BitWriter::new(out)));
    }

    /// Reads a frame's payload.
    pub fn decode(payload: &[u8]) -> Result<Self, Violation> {
        let (mut pose, mut reader) = (Self::default(), BitReader::new(payload));
        pose.code(&mut reader)?;
        expect_end(&reader).map(|()| pose)
    }

    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        const _: () = assert!(MAX_POSE_JOINTS.is_power_of_two());
        coder.optional(&mut self.player, PlayerId(0), Wire::code)?;
        let mut more = self.joints.len().saturating_sub(1) as u8;
        coder.number(&mut more, MAX_POSE_JOINTS.ilog2())?;
        self.joints.extend((self.joints.len()..=more.into()).map(|_| Default::default()));
        self.joints.iter_mut().try_for_each(|(joint, Bend(angle))| {
            let mut steps = (*angle).into();
            coder.number(joint, 4)?;
            coder.signed(&mut steps, 8)?;
            *angle = steps as i8;
            if usize::from(*joint) < JOINTS { Ok(()) } else { Err(WireError::Invalid("joint")) }
        })
    }
}
