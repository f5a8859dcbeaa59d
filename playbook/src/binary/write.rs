//! Writes a draft as a `.pbk`, in an order that depends only on its meaning.

use super::{
    CATEGORIES, FORMAT_VERSION, HASH_AT, HEADER_BYTES, LENGTH_AT, LoadError, MAGIC, MOVES,
    MOVESETS, RULES, SHARED_COOLDOWNS, Tag, hash_of,
};
use crate::limits::{MAX_MOVES, MAX_NAME_CHARS, MAX_ROWS};
use crate::settings::{Entries, KeyTable, Value};
use crate::{Category, Draft, Named, Timing};

/// The flags among the rules that are newer than the format. They are left out while they are false,
/// so that a playbook which does not use one keeps its hash, and loads in older servers.
const LATER_RULES: [&str; 1] = ["tackles_only"];

pub(crate) fn write(draft: &Draft) -> Result<Vec<u8>, LoadError> {
    let mut moves: Vec<_> = draft.moves.iter().collect();
    moves.sort_by_key(|each| &each.name);
    let mut movesets: Vec<_> = moves.iter().map(|each| each.moveset.as_str()).collect();
    movesets.sort_unstable();
    movesets.dedup();

    let mut out = PbkWriter(MAGIC.to_vec());
    out.u32(FORMAT_VERSION);
    out.0.resize(HEADER_BYTES, 0);
    out.section(CATEGORIES, |out| {
        Category::ALL.iter().for_each(|&each| out.timing(draft.timing(each)))
    });
    out.section(MOVESETS, |out| {
        out.count(movesets.len());
        movesets.iter().for_each(|name| out.name(name));
    });
    out.section(MOVES, |out| {
        out.count(moves.len());
        for each in &moves {
            out.name(&each.name);
            out.count(movesets.partition_point(|name| *name < each.moveset.as_str()));
            out.0.extend([
                each.action.kind() as u8,
                each.category as u8,
                each.cooldown.is_some().into(),
            ]);
            out.timing(draft.timing(each.category).inject(each.cooldown));
            out.entries(&each.form.entries());
            out.entries(&each.action.table().entries());
        }
    });
    out.section(RULES, |out| {
        let sections = draft.rules.sections();
        out.0.push(sections.len() as u8);
        for (name, _, table) in sections {
            let mut entries = table.entries();
            entries.retain(|it| {
                !(LATER_RULES.contains(&it.0.name) && matches!(it.1, Value::Flag(false)))
            });
            out.word(name);
            out.entries(&entries);
        }
    });
    let shared = Category::ALL.iter().map(|&each| draft.shared_cooldown(each));
    if shared.clone().any(|time| time.0 > 0) {
        out.section(SHARED_COOLDOWNS, |out| {
            shared.flat_map(|time| [time.0, time.ticks().0]).for_each(|word| out.u32(word));
        });
    }

    let mut file = out.0;
    let length = u32::try_from(file.len()).map_err(|_| LoadError::TooLarge)?;
    file[LENGTH_AT..HASH_AT].copy_from_slice(&length.to_le_bytes());
    let hash = hash_of(&file);
    file[HASH_AT..HEADER_BYTES].copy_from_slice(&hash.0);
    Ok(file)
}

// A count too large for its field is written as the field's largest, which is past the limit, so
// the loader refuses it by name.
const _: () = assert!(MAX_MOVES < u16::MAX as usize);
const _: () = assert!(MAX_NAME_CHARS * 4 < u16::MAX as usize);
const _: () = assert!(MAX_ROWS < u8::MAX as usize);

struct PbkWriter(Vec<u8>);

impl PbkWriter {
    fn u32(&mut self, value: u32) {
        self.0.extend(value.to_le_bytes());
    }

    fn count(&mut self, count: usize) {
        self.0.extend(u16::try_from(count).unwrap_or(u16::MAX).to_le_bytes());
    }

    fn number(&mut self, value: f32) {
        // Adding zero turns -0 into 0, so that the two have the same bytes.
        self.0.extend((value + 0.0).to_le_bytes());
    }

    fn name(&mut self, name: &str) {
        self.count(name.len());
        self.0.extend(name.as_bytes());
    }

    fn word(&mut self, word: &str) {
        self.0.push(word.len() as u8);
        self.0.extend(word.as_bytes());
    }

    fn section(&mut self, tag: Tag, body: impl FnOnce(&mut Self)) {
        self.0.extend(tag);
        self.u32(0);
        let start = self.0.len();
        body(self);
        let length = (self.0.len() - start) as u32;
        self.0[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }

    fn timing(&mut self, Timing { cooldown, duration, frequency }: Timing) {
        for word in [cooldown.0, cooldown.ticks().0, duration.0, duration.ticks().0, frequency.0] {
            self.u32(word);
        }
    }

    fn entries(&mut self, entries: &Entries) {
        self.0.push(entries.len() as u8);
        for (key, value) in entries {
            self.word(key.name);
            match value {
                Value::Number(number) => self.number(*number),
                Value::Flag(flag) => self.0.push((*flag).into()),
                Value::Choice(index) => self.0.push(*index),
                Value::Set(bits) => self.0.extend(bits.to_le_bytes()),
                Value::Chord(chord) => {
                    self.0.push(chord.codes().len() as u8);
                    self.0.extend(chord.codes());
                }
                Value::Angles(angles) => angles.iter().for_each(|&angle| self.number(angle)),
                Value::Rows(rows) => {
                    self.0.push(u8::try_from(rows.len()).unwrap_or(u8::MAX));
                    rows.iter().for_each(|row| self.entries(row));
                }
            }
        }
    }
}
