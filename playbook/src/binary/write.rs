//! Writes a draft as a `.pbk`, in an order that depends only on its meaning.
//!
//! Whatever a draft does not use is left out, so that its hash stays the same from one release to
//! the next, and earlier servers load it.

use super::writer::PbkWriter;
use super::{
    CATEGORIES, EXTERNAL_MOVES, EncodedPlaybook, FIELDS, FORMAT_VERSION, FORMER_NAMES, HASH_AT,
    HEADER_BYTES, LENGTH_AT, LoadError, MAGIC, MOVES, MOVESETS, MoveRecord, RULES,
    SHARED_COOLDOWNS, TEAM_TIMING, hash_of,
};
use crate::{Category, CategoryDefinition, Draft, Named, Overrides, Printable, Rules};

/// Room for what a move has besides its names and its values.
const MOVE_BYTES: usize = 32;
/// Room for the header, the categories and the rules.
const OTHER_BYTES: usize = 4096;

/// The moves are `records`, and the rest is from `draft`.
pub(crate) fn write(
    draft: &Draft,
    records: &[MoveRecord<'_>],
) -> Result<EncodedPlaybook, LoadError> {
    let (played, external) = (by_name(records, false), by_name(records, true));
    let (movesets, moveset_ids) = movesets(records);
    let moves = played.iter().map(|&at| &records[at]);
    let external = external.iter().map(|&at| &records[at]);
    let mut team: Vec<_> = draft.team_categories.iter().collect();
    team.sort_by_key(|each| &each.name);

    let size = |it: &MoveRecord<'_>| MOVE_BYTES + it.name.len() + it.values.bytes.len();
    let names = movesets.iter().map(|name| 2 + name.len());
    let room = OTHER_BYTES + records.iter().map(size).chain(names).sum::<usize>();
    let mut out = PbkWriter(Vec::with_capacity(room));
    out.bytes(MAGIC);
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
        played.iter().try_for_each(|&at| {
            let each = &records[at];
            let kind = each.values.kind.ok_or_else(|| {
                LoadError::Invalid(format!("`{}` has no kind", Printable(each.name)))
            })?;
            out.name(each.name);
            out.count(moveset_ids[at]);
            out.bytes([kind as u8]);
            move_values(out, draft, &team, each)
        })
    })?;
    out.section(RULES, |out| rules(out, &draft.rules));
    let shared = Category::ALL.iter().map(|&each| draft.shared_cooldown(each));
    if shared.clone().any(|time| time.0 > 0) {
        out.section(SHARED_COOLDOWNS, |out| shared.for_each(|time| out.time(time)));
    }
    if !team.is_empty() || moves.clone().any(|it| it.duration.is_some() || it.frequency.is_some()) {
        out.section(TEAM_TIMING, |out| {
            out.small_count(team.len());
            for each in &team {
                out.name(&each.name);
                out.bytes([each.base as u8]);
                out.timing(each.timing);
                out.time(each.shared_cooldown);
            }
        });
    }
    if external.len() > 0 {
        out.section(EXTERNAL_MOVES, |out| {
            out.count(external.len());
            external.clone().try_for_each(|each| {
                out.name(each.name);
                out.name(each.moveset);
                out.bytes([each.values.kind.map_or(0, |kind| kind as u8 + 1)]);
                move_values(out, draft, &team, each)
            })
        })?;
    }

    let all = moves.chain(external);
    if !draft.fields.is_empty() || records.iter().any(|each| each.fields.iter().next().is_some()) {
        let values: Vec<_> = all.clone().map(|each| (each.name, &*each.fields)).collect();
        out.section(FIELDS, |out| out.fields(&draft.fields, &values))?;
    }
    if records.iter().any(|each| !each.former_names.is_empty()) {
        out.section(FORMER_NAMES, |out| {
            for mut names in all.map(|each| each.former_names.to_vec()) {
                names.sort_unstable();
                out.small_count(names.len());
                names.iter().for_each(|name| out.name(name));
            }
        });
    }

    let mut file = out.0;
    let length = u32::try_from(file.len()).map_err(|_| LoadError::TooLarge)?;
    file[LENGTH_AT..HASH_AT].copy_from_slice(&length.to_le_bytes());
    let hash = hash_of(&file);
    file[HASH_AT..HEADER_BYTES].copy_from_slice(&hash.0);
    Ok(EncodedPlaybook { file, hash })
}

/// The positions of the external moves, or of the played ones, in order of name.
fn by_name(records: &[MoveRecord<'_>], is_external: bool) -> Vec<usize> {
    // Numbers sort several times faster than text, so each key is the start of a name above its
    // position, and only names that start alike are compared in full.
    const START: usize = 12;
    let key = |(at, each): (usize, &MoveRecord<'_>)| {
        let (mut bytes, length) = ([0; 16], each.name.len().min(START));
        bytes[..length].copy_from_slice(&each.name.as_bytes()[..length]);
        u128::from_be_bytes(bytes) | at as u128
    };
    let position = |key: &u128| *key as u32 as usize;
    let mut keys = Vec::with_capacity(records.len());
    keys.extend(records.iter().enumerate().filter(|it| it.1.is_external == is_external).map(key));
    keys.sort_unstable();
    for alike in keys.chunk_by_mut(|a, b| a >> u32::BITS == b >> u32::BITS) {
        alike.sort_by_key(|key| records[position(key)].name);
    }
    keys.iter().map(position).collect()
}

/// The movesets of the played moves, sorted, and the position there of each played move's.
fn movesets<'a>(records: &[MoveRecord<'a>]) -> (Vec<&'a str>, Vec<usize>) {
    // The compiler gives a file's moves together, so there are far fewer runs than moves.
    let runs = records.chunk_by(|a, b| (a.moveset, a.is_external) == (b.moveset, b.is_external));
    let runs: Vec<_> = runs.collect();
    let played = runs.iter().map(|run| &run[0]).filter(|each| !each.is_external);
    let mut names: Vec<_> = played.map(|each| each.moveset).collect();
    names.sort_unstable();
    names.dedup();
    let mut ids = Vec::with_capacity(records.len());
    for run in runs {
        ids.resize(ids.len() + run.len(), names.partition_point(|name| *name < run[0].moveset));
    }
    (names, ids)
}

/// What follows a move's kind. `team` is the team's categories, sorted.
fn move_values(
    out: &mut PbkWriter,
    draft: &Draft,
    team: &[&CategoryDefinition],
    each: &MoveRecord<'_>,
) -> Result<(), LoadError> {
    let (category, mut timing) = match each.team_category {
        None => (each.category.index(), draft.timing(each.category)),
        Some(name) => {
            let at = team.iter().position(|it| it.name == name).ok_or_else(|| {
                LoadError::Invalid(format!("there is no category `{}`", Printable(name)))
            })?;
            (Category::COUNT + at, team[at].timing)
        }
    };
    timing.cooldown = each.cooldown.unwrap_or(timing.cooldown);
    timing.duration = each.duration.unwrap_or(timing.duration);
    timing.frequency = each.frequency.unwrap_or(timing.frequency);
    let overrides = Overrides {
        cooldown: each.cooldown.is_some(),
        duration: each.duration.is_some(),
        frequency: each.frequency.is_some(),
    };
    out.small_count(category);
    out.bytes([overrides.bits()]);
    out.timing(timing);
    out.0.extend_from_slice(&each.values.bytes);
    Ok(())
}

fn rules(out: &mut PbkWriter, rules: &Rules) {
    let (sections, unused) = (rules.sections(), rules.unused_later_keys());
    out.small_count(sections.len());
    for (name, _, table) in sections {
        let mut entries = table.entries();
        entries.retain(|(key, _)| !unused.contains(&(name, key.name)));
        out.word(name);
        out.entries(&entries);
    }
}
