//! The first bytes that a client sends, whose layout no version may change.

use crate::Violation;

/// The version of the protocol. Both ends must have the same.
///
/// Raise it when the bytes change, and when the simulation does: a client that steps differently
/// from its server mispredicts.
pub const PROTOCOL_VERSION: u32 = 2;

const MAGIC: &[u8; 8] = b"SETPIECE";

/// The length of the preamble.
pub const PREAMBLE_BYTES: usize = MAGIC.len() + size_of::<u32>();

/// The preamble of a client that speaks this version.
pub fn preamble(version: u32) -> Vec<u8> {
    [MAGIC.as_slice(), &version.to_le_bytes()].concat()
}

/// Fails unless these are the preamble of this version.
pub fn check_preamble(preamble: &[u8]) -> Result<(), Violation> {
    let version = preamble.strip_prefix(MAGIC).and_then(|rest| rest.try_into().ok());
    match version.map(u32::from_le_bytes) {
        Some(PROTOCOL_VERSION) => Ok(()),
        Some(theirs) => Err(Violation::Version { ours: PROTOCOL_VERSION, theirs }),
        None => Err(Violation::NotSetpiece),
    }
}
