//! The bytes on both lanes. `docs/wire.md` describes them for someone writing another client.

pub mod bits;
pub mod control;
pub mod cues;
pub mod frame;
pub mod inputs;
pub mod lobby;
pub mod play;
pub mod poses;
pub mod preamble;
pub mod training;

/// Appends a value in postcard's format.
fn put(value: &impl serde::Serialize, out: &mut Vec<u8>) {
    let written = postcard::to_io(value, out);
    debug_assert!(written.is_ok(), "a vector takes any message");
}
