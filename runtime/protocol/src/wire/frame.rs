//! Frames, the envelope of every message on both lanes: a channel, a length and a payload.

use crate::Violation;
use crate::limits::{MAX_DATAGRAM_BYTES, MAX_MESSAGE_BYTES};

/// Seven bits to a byte, so three bytes hold any allowed length.
const MAX_LENGTH_BYTES: usize = 3;
const _: () = assert!(MAX_MESSAGE_BYTES < 1 << (7 * MAX_LENGTH_BYTES));

/// What an inbox keeps for its next read.
const IDLE_INBOX_BYTES: usize = 4096;

/// A topic. It goes by the reliable lane unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// The hello and the welcome.
    Session = 0,
    /// Requests, rooms and rosters.
    Lobby = 1,
    /// The offer and the download of a playbook.
    Playbook = 2,
    /// A match's start, swaps and end.
    Match = 3,
    /// What happened on each tick.
    Events = 4,
    /// A player's inputs and claims. Unreliable.
    Inputs = 5,
    /// The state that everyone sees, and its acknowledgement. Unreliable.
    Snapshot = 6,
    /// The state that only its player needs. Unreliable.
    Own = 7,
    /// Replays of goals and calls.
    Clips = 8,
    /// Cosmetic joint updates. Unreliable.
    Poses = 9,
    /// Events that a game defines for itself.
    Cues = 10,
    /// Lines that players type.
    Chat = 11,
    /// Kicks, bans, mutes and promotions.
    Powers = 12,
    /// A player's profile and saves.
    Profile = 13,
    /// A client's counts of what it has sent.
    Telemetry = 14,
    /// Edits of a training routine, and the session that they lead to.
    Training = 15,
}

impl Channel {
    /// Every channel, by number.
    pub const ALL: [Self; 16] = [
        Self::Session,
        Self::Lobby,
        Self::Playbook,
        Self::Match,
        Self::Events,
        Self::Inputs,
        Self::Snapshot,
        Self::Own,
        Self::Clips,
        Self::Poses,
        Self::Cues,
        Self::Chat,
        Self::Powers,
        Self::Profile,
        Self::Telemetry,
        Self::Training,
    ];
}

/// One message, not yet decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MessageFrame<'a> {
    /// What it is about.
    pub channel: Channel,
    /// Its bytes.
    pub payload: &'a [u8],
}

/// Appends a frame whose payload `fill` appends.
pub fn write(out: &mut Vec<u8>, channel: Channel, fill: impl FnOnce(&mut Vec<u8>)) {
    // Most lengths take one byte, so that much is set aside and the payload rarely moves.
    out.extend([channel as u8, 0]);
    let mut at = out.len() - 1;
    fill(out);
    let mut length = out.len() - at - 1;
    debug_assert!(length <= MAX_MESSAGE_BYTES);
    while length >= 0x80 {
        out.insert(at, length as u8 | 0x80);
        length >>= 7;
        at += 1;
    }
    out[at] = length as u8;
}

/// Takes the frame at the front of `bytes`, or leaves them alone if it is not all there.
pub fn read<'a>(bytes: &mut &'a [u8]) -> Result<Option<MessageFrame<'a>>, Violation> {
    let Some((&number, mut rest)) = bytes.split_first() else { return Ok(None) };
    let channel =
        *Channel::ALL.get(usize::from(number)).ok_or(Violation::UnknownChannel(number))?;
    let mut length = 0;
    for place in 0..MAX_LENGTH_BYTES {
        let Some(&byte) = rest.split_off_first() else { return Ok(None) };
        length |= usize::from(byte & 0x7f) << (7 * place);
        if byte < 0x80 && length <= MAX_MESSAGE_BYTES {
            let Some((payload, after)) = rest.split_at_checked(length) else { return Ok(None) };
            *bytes = after;
            return Ok(Some(MessageFrame { channel, payload }));
        }
    }
    Err(Violation::TooLong(MAX_MESSAGE_BYTES))
}

/// Gives each frame of a datagram to `handle`.
pub fn each_in_datagram<'a>(
    mut datagram: &'a [u8],
    mut handle: impl FnMut(MessageFrame<'a>) -> Result<(), Violation>,
) -> Result<(), Violation> {
    if datagram.len() > MAX_DATAGRAM_BYTES {
        return Err(Violation::TooLong(MAX_DATAGRAM_BYTES));
    }
    while !datagram.is_empty() {
        handle(read(&mut datagram)?.ok_or(Violation::CutShort)?)?;
    }
    Ok(())
}

/// Puts the reliable lane's frames back together, however the stream was cut up.
///
/// Between calls it holds less than one frame, so the limit on a message bounds it.
#[derive(Debug, Default)]
pub struct Inbox {
    partial: Vec<u8>,
}

impl Inbox {
    /// Gives `handle` each frame that `bytes` complete.
    pub fn each(
        &mut self,
        bytes: &[u8],
        mut handle: impl FnMut(MessageFrame<'_>) -> Result<(), Violation>,
    ) -> Result<(), Violation> {
        self.partial.extend_from_slice(bytes);
        let mut rest = self.partial.as_slice();
        while let Some(frame) = read(&mut rest)? {
            handle(frame)?;
        }
        self.partial.drain(..self.partial.len() - rest.len());
        if self.partial.is_empty() {
            // One long message's buffer is not kept for the rest of the connection.
            self.partial.shrink_to(IDLE_INBOX_BYTES);
        }
        Ok(())
    }
}
