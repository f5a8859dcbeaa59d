//! Who a player is, and which server they mean.

pub mod hex;
pub(crate) mod invite;
pub(crate) mod name;
pub(crate) mod player_key;
pub(crate) mod tenure;

pub(crate) fn sha256(bytes: &[u8]) -> [u8; 32] {
    let mut hash = [0; 32];
    hash.copy_from_slice(ring::digest::digest(&ring::digest::SHA256, bytes).as_ref());
    hash
}
