//! The messages that a client may send in a datagram.

use setpiece_protocol::wire::{Channel, InputBatch, MessageFrame, PoseUpdate, Stamp};
use setpiece_protocol::{Violation, wire};

/// One message in a client's datagram.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would be an allocation for every packet")]
pub(crate) enum DatagramMessage {
    Inputs(InputBatch),
    /// The newest snapshot that it holds.
    Ack(Stamp),
    Pose(PoseUpdate),
}

impl DatagramMessage {
    pub fn decode(MessageFrame { channel, payload }: MessageFrame<'_>) -> Result<Self, Violation> {
        match channel {
            Channel::Inputs => InputBatch::decode(payload).map(Self::Inputs),
            Channel::Snapshot => wire::read_ack(payload).map(Self::Ack),
            Channel::Poses => PoseUpdate::decode(payload).map(Self::Pose),
            Channel::Session
            | Channel::Lobby
            | Channel::Playbook
            | Channel::Match
            | Channel::Events
            | Channel::Own
            | Channel::Clips
            | Channel::Cues
            | Channel::Chat
            | Channel::Powers
            | Channel::Profile
            | Channel::Telemetry
            | Channel::Training => {
                Err(Violation::Unexpected("a client cannot send that in a datagram"))
            }
        }
    }

    /// What it takes from its channel's token bucket.
    pub fn cost(&self) -> u32 {
        match self {
            Self::Pose(pose) => pose.joints.len() as u32,
            Self::Inputs(_) | Self::Ack(_) => 1,
        }
    }
}
