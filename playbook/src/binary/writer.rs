//! Encodes the types that the sections of a `.pbk` are made of.

use super::Tag;
use crate::Timing;
use crate::limits::{
    MAX_CHOICES, MAX_FIELDS, MAX_FORMER_NAMES, MAX_LIST_ITEMS, MAX_MOVES, MAX_NAME_CHARS, MAX_ROWS,
    MAX_TEAM_CATEGORIES, MAX_TEXT_CHARS,
};
use crate::settings::{Entries, Value};
use crate::{Category, Micros};

// A count too large for its field is written as the field's largest, which is past the limit, so
// the loader refuses it by name.
const _: () = assert!(MAX_MOVES < u16::MAX as usize);
const _: () = assert!(MAX_CHOICES < u16::MAX as usize);
const _: () = assert!(MAX_NAME_CHARS <= MAX_TEXT_CHARS);
const _: () = assert!(MAX_TEXT_CHARS * 4 < u16::MAX as usize);
const _: () = assert!(MAX_ROWS < u8::MAX as usize);
const _: () = assert!(MAX_FORMER_NAMES < u8::MAX as usize);
const _: () = assert!(MAX_FIELDS < u8::MAX as usize);
const _: () = assert!(MAX_LIST_ITEMS < u8::MAX as usize);
const _: () = assert!(Category::COUNT + MAX_TEAM_CATEGORIES < u8::MAX as usize);

pub(super) struct PbkWriter(pub Vec<u8>);

impl PbkWriter {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn bytes<const COUNT: usize>(&mut self, bytes: [u8; COUNT]) {
        self.0.extend_from_slice(&bytes);
    }

    pub fn u32(&mut self, value: u32) {
        self.bytes(value.to_le_bytes());
    }

    pub fn count(&mut self, count: usize) {
        self.bytes(u16::try_from(count).unwrap_or(u16::MAX).to_le_bytes());
    }

    pub fn small_count(&mut self, count: usize) {
        self.0.push(u8::try_from(count).unwrap_or(u8::MAX));
    }

    fn number(&mut self, value: f32) {
        // Adding zero turns -0 into 0, so that the two have the same bytes.
        self.bytes((value + 0.0).to_le_bytes());
    }

    pub fn wide_number(&mut self, value: f64) {
        self.bytes((value + 0.0).to_le_bytes());
    }

    pub fn name(&mut self, name: &str) {
        self.count(name.len());
        self.0.extend(name.as_bytes());
    }

    pub fn word(&mut self, word: &str) {
        self.0.push(word.len() as u8);
        self.0.extend(word.as_bytes());
    }

    pub fn section<T>(&mut self, tag: Tag, body: impl FnOnce(&mut Self) -> T) -> T {
        self.bytes(tag);
        self.u32(0);
        let start = self.len();
        let outcome = body(self);
        let length = (self.len() - start) as u32;
        self.0[start - 4..start].copy_from_slice(&length.to_le_bytes());
        outcome
    }

    pub fn time(&mut self, time: Micros) {
        self.u32(time.0);
        self.u32(time.ticks().0);
    }

    pub fn timing(&mut self, Timing { cooldown, duration, frequency }: Timing) {
        let words = [cooldown.0, cooldown.ticks().0, duration.0, duration.ticks().0, frequency.0];
        self.0.extend_from_slice(words.map(u32::to_le_bytes).as_flattened());
    }

    pub fn entries(&mut self, entries: &Entries) {
        self.0.push(entries.len() as u8);
        for (key, value) in entries {
            self.word(key.name);
            match value {
                Value::Number(number) => self.number(*number),
                Value::Flag(flag) => self.0.push((*flag).into()),
                Value::Choice(index) => self.0.push(*index),
                Value::Set(bits) => self.bytes(bits.to_le_bytes()),
                Value::Chord(chord) => {
                    self.0.push(chord.codes().len() as u8);
                    self.0.extend(chord.codes());
                }
                Value::Angles(angles) => angles.iter().for_each(|&angle| self.number(angle)),
                Value::Rows(rows) => {
                    self.small_count(rows.len());
                    rows.iter().for_each(|row| self.entries(row));
                }
            }
        }
    }
}
