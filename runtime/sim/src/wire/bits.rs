//! The three coders: bits into bytes, bytes into bits, and bits into a hash.

use super::{Coded, Coder, WireError};
use crate::rng::mix;

fn low_bits(value: u64, count: u32) -> u64 {
    value & ((1 << count) - 1)
}

/// Appends bits to bytes, lowest first. The bytes are whole after every call, padded with zeros.
#[derive(Debug)]
pub struct BitWriter<'a> {
    bytes: &'a mut Vec<u8>,
    /// Bits used in the last byte, or 0 if it is full.
    used: u32,
}

impl<'a> BitWriter<'a> {
    /// Starts after what `bytes` already holds.
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, used: 0 }
    }
}

impl Coder for BitWriter<'_> {
    fn bits(&mut self, value: &mut u32, count: u32) -> Coded {
        let open = if self.used > 0 { self.bytes.pop().unwrap_or(0) } else { 0 };
        let (word, total) =
            (u64::from(open) | low_bits((*value).into(), count) << self.used, self.used + count);
        self.bytes.extend_from_slice(&word.to_le_bytes()[..total.div_ceil(8) as usize]);
        self.used = total % 8;
        Ok(())
    }
}

/// Reads what a [`BitWriter`] wrote.
#[derive(Debug)]
pub struct BitReader<'a> {
    bytes: &'a [u8],
    /// Bits read so far.
    at: usize,
}

impl<'a> BitReader<'a> {
    /// Starts at the first bit.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// The bytes after the last one that has been read from.
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at.div_ceil(8)..]
    }
}

impl Coder for BitReader<'_> {
    fn bits(&mut self, value: &mut u32, count: u32) -> Coded {
        let end = self.at + count as usize;
        let bytes = self.bytes.get(self.at / 8..end.div_ceil(8)).ok_or(WireError::Truncated)?;
        let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        *value = low_bits(word >> (self.at % 8), count) as u32;
        self.at = end;
        Ok(())
    }
}

/// Folds every field into 64 bits.
#[derive(Default)]
pub(super) struct StateHasher(pub u64);

impl Coder for StateHasher {
    fn bits(&mut self, value: &mut u32, count: u32) -> Coded {
        self.0 = mix(self.0 ^ low_bits((*value).into(), count));
        Ok(())
    }

    /// Zero is left out, so that a stored hash of a state from before the number still holds.
    fn later_number(&mut self, value: &mut u16, count: u32) -> Coded {
        if *value == 0 { Ok(()) } else { self.number(value, count) }
    }
}
