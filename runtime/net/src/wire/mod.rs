//! The bytes on both lanes. `docs/wire.md` describes them for someone writing another client.

pub(crate) mod bits;
pub(crate) mod control;
pub(crate) mod cues;
pub(crate) mod frame;
pub(crate) mod inputs;
pub(crate) mod lobby;
pub(crate) mod play;
pub(crate) mod poses;
pub(crate) mod preamble;
pub(crate) mod training;

/// Appends a value in postcard's format.
fn put(value: &impl serde::Serialize, out: &mut Vec<u8>) {
    let written = postcard::to_io(value, out);
    debug_assert!(written.is_ok(), "a vector takes any message");
}
