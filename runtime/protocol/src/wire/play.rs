//! What the server sends during a match: a short postcard header, then the simulation's own bits.

use serde::{Deserialize, Serialize};
use setpiece_sim::wire::{BitReader, BitWriter, Coder, Wire, WireError};
use setpiece_sim::{Event, Events};

use super::frame::{self, Channel};
use super::put;
use crate::close::Violation;
use crate::limits::{HISTORY, MAX_LEAD, MAX_TICK, WARM_UP};
use crate::time::{Epoch, Tick};

const _: () = assert!(Events::MAX <= u8::MAX as usize && MAX_LEAD <= u8::MAX as Tick);

/// When something is, in which match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub epoch: Epoch,
    pub tick: Tick,
}

impl Stamp {
    pub fn put(self, out: &mut Vec<u8>) {
        put(&self, out);
    }

    /// Reads the stamp at the front of a payload. Its tick is small enough to do sums with.
    pub fn take(payload: &[u8]) -> Result<(Self, &[u8]), Violation> {
        let (stamp, rest) = postcard::take_from_bytes::<Self>(payload)?;
        if !(-WARM_UP..=MAX_TICK).contains(&stamp.tick) {
            return Err(WireError::Invalid("tick").into());
        }
        Ok((stamp, rest))
    }
}

/// When a client's input reached the server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrival {
    /// The tick that the input was for.
    pub input: Tick,
    /// The tick that the server was about to step.
    pub before: Tick,
}

impl Arrival {
    /// Ticks to spare. Below zero, the input was late.
    pub fn spare(self) -> Tick {
        self.input - self.before
    }
}

/// What the server tells a player about their inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feedback {
    /// The first tick to come that it has no input for.
    pub needed: Tick,
    /// The closest call since the last snapshot, if anything new came.
    pub arrival: Option<Arrival>,
    /// Ticks by which their stutters call for inputs to come earlier.
    pub extra_margin: u8,
}

/// [`Feedback`] in ticks from its snapshot's, which take a byte each.
#[derive(Serialize, Deserialize)]
struct OwnHeader {
    needed: u8,
    extra_margin: u8,
    arrival: Option<(i16, i16)>,
}

/// A server's datagram.
#[derive(Debug, PartialEq)]
pub struct Snapshot<'a> {
    pub stamp: Stamp,
    /// The tick of the snapshot that this is a delta against, unless it is a full state.
    pub base: Option<Tick>,
    pub shared: &'a [u8],
    /// For a player: their feedback, and the private part of their state.
    pub own: Option<(Feedback, &'a [u8])>,
}

impl<'a> Snapshot<'a> {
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
            let arrival =
                arrival.map(|(input, before)| Arrival { input: at(input), before: at(before) });
            (Feedback { needed: at(needed.into()), arrival, extra_margin }, private)
        });
        Ok(Self { stamp, base, shared, own })
    }
}

pub fn write_ack(stamp: Stamp, out: &mut Vec<u8>) {
    frame::write(out, Channel::Snapshot, |out| stamp.put(out));
}

pub fn read_ack(payload: &[u8]) -> Result<Stamp, Violation> {
    let (stamp, rest) = Stamp::take(payload)?;
    expect_end(&BitReader::new(rest)).map(|()| stamp)
}

/// The baseline is `age` ticks older, and an age of zero means none.
pub fn write_snapshot(stamp: Stamp, age: u8, out: &mut Vec<u8>, state: impl FnOnce(&mut Vec<u8>)) {
    frame::write(out, Channel::Snapshot, |out| {
        stamp.put(out);
        out.push(age);
        state(out);
    });
}

pub fn write_own(
    tick: Tick,
    feedback: Feedback,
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

pub fn write_events(stamp: Stamp, events: &[Event], out: &mut Vec<u8>) {
    frame::write(out, Channel::Events, |out| {
        stamp.put(out);
        // Only reading can fail.
        let _ = code_events(&mut events.to_vec(), &mut BitWriter::new(out));
    });
}

pub fn read_events(payload: &[u8]) -> Result<(Stamp, Vec<Event>), Violation> {
    let (stamp, bits) = Stamp::take(payload)?;
    let (mut events, mut reader) = (Vec::new(), BitReader::new(bits));
    code_events(&mut events, &mut reader)?;
    expect_end(&reader).map(|()| (stamp, events))
}

fn code_events(events: &mut Vec<Event>, coder: &mut impl Coder) -> Result<(), WireError> {
    let mut count = events.len() as u8;
    coder.number(&mut count, u8::BITS)?;
    if usize::from(count) > Events::MAX {
        return Err(WireError::Invalid("count of events"));
    }
    events.resize(count.into(), Event::default());
    events.iter_mut().try_for_each(|event| event.code(coder))
}

pub(super) fn expect_end(reader: &BitReader<'_>) -> Result<(), Violation> {
    if reader.rest().is_empty() { Ok(()) } else { Err(WireError::Invalid("length").into()) }
}
