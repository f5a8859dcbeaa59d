//! What happened on one tick of a match.

use setpiece_sim::wire::{BitReader, BitWriter, Coder, Wire, WireError};
use setpiece_sim::{Event, Events};

use super::frame::{self, Channel};
use super::{Stamp, expect_end};
use crate::Violation;

const _: () = assert!(Events::MAX <= u8::MAX as usize);

/// Appends a frame with one tick's events.
pub fn write_events(stamp: Stamp, events: &[Event], out: &mut Vec<u8>) {
    frame::write(out, Channel::Events, |out| {
        stamp.put(out);
        // Only reading can fail.
        let _ = code_events(&mut events.to_vec(), &mut BitWriter::new(out));
    });
}

/// Reads that frame's payload.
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
