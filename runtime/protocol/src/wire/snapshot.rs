//! Snapshots and their acknowledgements: a short postcard header, then the simulation's own bits.

use serde::{Deserialize, Serialize};
use setpiece_sim::wire::{BitReader, WireError};

use super::frame::{self, Channel};
use super::{Stamp, expect_end, put};
use crate::Violation;
use crate::limits::{HISTORY, MAX_LEAD};
use crate::time::Tick;

const _: () = assert!(MAX_LEAD <= u8::MAX as Tick);

/// When a client's input reached the server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputArrival {
    /// The tick that the input was for.
    pub input: Tick,
    /// The tick that the server was about to step.
    pub before: Tick,
}

impl InputArrival {
    /// Ticks to spare. Below zero, the input was late.
    pub fn spare(self) -> Tick {
        self.input - self.before
    }
}

/// What the server tells a player about their inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputFeedback {
    /// The first tick to come that it has no input for.
    pub needed: Tick,
    /// The input with the least time to spare since the last snapshot, if any new one came.
    pub arrival: Option<InputArrival>,
    /// Ticks by which their stutters call for inputs to come earlier.
    pub extra_margin: u8,
}

/// [`InputFeedback`] in ticks from its snapshot's, which take a byte each.
#[derive(Serialize, Deserialize)]
struct OwnHeader {
    needed: u8,
    extra_margin: u8,
    arrival: Option<(i16, i16)>,
}

/// A server's datagram.
#[derive(Debug, PartialEq)]
pub struct Snapshot<'a> {
    /// When the state is.
    pub stamp: Stamp,
    /// The tick of the snapshot that this is a delta against, unless it is a full state.
    pub base: Option<Tick>,
    /// The state that everyone sees.
    pub shared: &'a [u8],
    /// For a player: their feedback, and the private part of their state.
    pub own: Option<(InputFeedback, &'a [u8])>,
}

impl<'a> Snapshot<'a> {
    /// Reads the payloads of a datagram's snapshot frame and, if it has one, its own frame.
    pub fn decode(shared: &'a [u8], own: Option<&'a [u8]>) -> Result<Self, Violation> {
        let (stamp, shared) = Stamp::take(shared)?;
        let (&age, shared) = shared.split_first().ok_or(WireError::Truncated)?;
        if Tick::from(age) > HISTORY {
            return Err(WireError::Invalid("baseline").into());
        }
        let base = (age > 0).then(|| stamp.tick - Tick::from(age));
        let own = own.map(postcard::take_from_bytes::<OwnHeader>).transpose()?;
        let at = |offset: i16| stamp.tick + Tick::from(offset);
        let own = own.map(|(OwnHeader { needed, extra_margin, arrival }, private)| {
            let arrival = arrival
                .map(|(input, before)| InputArrival { input: at(input), before: at(before) });
            (InputFeedback { needed: at(needed.into()), arrival, extra_margin }, private)
        });
        Ok(Self { stamp, base, shared, own })
    }
}

/// Appends the frame that acknowledges a snapshot.
pub fn write_ack(stamp: Stamp, out: &mut Vec<u8>) {
    frame::write(out, Channel::Snapshot, |out| stamp.put(out));
}

/// Reads that frame's payload.
pub fn read_ack(payload: &[u8]) -> Result<Stamp, Violation> {
    let (stamp, rest) = Stamp::take(payload)?;
    expect_end(&BitReader::new(rest)).map(|()| stamp)
}

/// Appends a snapshot's frame. The baseline is `age` ticks older, and zero means none.
pub fn write_snapshot(stamp: Stamp, age: u8, out: &mut Vec<u8>, state: impl FnOnce(&mut Vec<u8>)) {
    frame::write(out, Channel::Snapshot, |out| {
        stamp.put(out);
        out.push(age);
        state(out);
    });
}

/// Appends the frame with a player's feedback and, from `private`, their private state.
pub fn write_own(
    tick: Tick,
    feedback: InputFeedback,
    out: &mut Vec<u8>,
    private: impl FnOnce(&mut Vec<u8>),
) {
    let offset = |other: Tick| i16::try_from(other - tick).ok();
    let arrival = feedback.arrival.and_then(|at| offset(at.input).zip(offset(at.before)));
    frame::write(out, Channel::Own, |out| {
        let (needed, extra_margin) = ((feedback.needed - tick) as u8, feedback.extra_margin);
        put(&OwnHeader { needed, extra_margin, arrival }, out);
        private(out);
    });
}
