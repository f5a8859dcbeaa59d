//! The messages that a client may send in a datagram.

use setpiece_protocol::close::Violation;
use setpiece_protocol::wire::frame::{Channel, Frame};
use setpiece_protocol::wire::inputs::Inputs;
use setpiece_protocol::wire::play::{self as wire, Stamp};
use setpiece_protocol::wire::poses::Pose;

/// One message in a client's datagram.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would be an allocation for every packet")]
pub(crate) enum DatagramMessage {
    Inputs(Inputs),
    /// The newest snapshot that it holds.
    Ack(Stamp),
    Pose(Pose),
}

impl DatagramMessage {
    pub fn decode(Frame { channel, payload }: Frame<'_>) -> Result<Self, Violation> {
        match channel {
            Channel::Inputs => Inputs::decode(payload).map(Self::Inputs),
            Channel::Snapshot => wire::read_ack(payload).map(Self::Ack),
            Channel::Poses => Pose::decode(payload).map(Self::Pose),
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
