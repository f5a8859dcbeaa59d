//! Writes a draft as a `.pbk`, in an order that depends only on its meaning.
//!
//! Whatever a draft does not use is left out, so that its hash stays the same from one release to
//! the next, and earlier servers load it.

use super::writer::PbkWriter;
use super::{
    CATEGORIES, EXTERNAL_MOVES, FIELDS, FORMAT_VERSION, FORMER_NAMES, HASH_AT, HEADER_BYTES,
    LENGTH_AT, LoadError, MAGIC, MOVES, MOVESETS, RULES, SHARED_COOLDOWNS, TEAM_TIMING, hash_of,
};
use crate::settings::KeyTable;
use crate::{
    Action, Category, CategoryDefinition, Draft, MoveDraft, Named, Overrides, Printable, Rules,
};

pub(crate) fn write(draft: &Draft) -> Result<Vec<u8>, LoadError> {
    let (moves, external) = (sorted(&draft.moves), sorted(&draft.external_moves));
    let mut movesets: Vec<_> = moves.iter().map(|each| each.moveset.as_str()).collect();
    movesets.sort_unstable();
    movesets.dedup();
    let mut team: Vec<_> = draft.team_categories.iter().collect();
    team.sort_by_key(|each| &each.name);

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
        moves.iter().try_for_each(|each| {
            out.name(&each.name);
            out.count(movesets.partition_point(|name| *name < each.moveset.as_str()));
            out.bytes([each.action.kind() as u8]);
            move_values(out, draft, &team, each, Some(&each.action))
        })
    })?;
    out.section(RULES, |out| rules(out, &draft.rules));
    let shared = Category::ALL.iter().map(|&each| draft.shared_cooldown(each));
    if shared.clone().any(|time| time.0 > 0) {
        out.section(SHARED_COOLDOWNS, |out| shared.for_each(|time| out.time(time)));
    }
    if !team.is_empty() || moves.iter().any(|it| it.duration.is_some() || it.frequency.is_some()) {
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
    if !external.is_empty() {
        out.section(EXTERNAL_MOVES, |out| {
            out.count(external.len());
            external.iter().try_for_each(|each| {
                out.name(&each.name);
                out.name(&each.moveset);
                out.bytes([each.action.as_ref().map_or(0, |it| it.kind() as u8 + 1)]);
                move_values(out, draft, &team, each, each.action.as_ref())
            })
        })?;
    }

    let played = moves.iter().map(|it| (it.name.as_str(), &it.fields, &it.former_names));
    let all = played.chain(external.iter().map(|it| (&*it.name, &it.fields, &it.former_names)));
    if !draft.fields.is_empty() || all.clone().any(|each| each.1.iter().next().is_some()) {
        let values: Vec<_> = all.clone().map(|(name, fields, _)| (name, fields)).collect();
        out.section(FIELDS, |out| out.fields(&draft.fields, &values))?;
    }
    if all.clone().any(|each| !each.2.is_empty()) {
        out.section(FORMER_NAMES, |out| {
            for mut names in all.map(|each| each.2.clone()) {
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
    Ok(file)
}

fn sorted<A>(moves: &[MoveDraft<A>]) -> Vec<&MoveDraft<A>> {
    let mut moves: Vec<_> = moves.iter().collect();
    moves.sort_by_key(|each| &each.name);
    moves
}

/// What follows a move's kind. `team` is the team's categories, sorted.
fn move_values<A>(
    out: &mut PbkWriter,
    draft: &Draft,
    team: &[&CategoryDefinition],
    each: &MoveDraft<A>,
    action: Option<&Action>,
) -> Result<(), LoadError> {
    let (category, mut timing) = match &each.team_category {
        None => (each.category.index(), draft.timing(each.category)),
        Some(name) => {
            let at = team.iter().position(|it| it.name == *name).ok_or_else(|| {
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
    out.entries(&each.form.entries());
    action.inspect(|action| out.entries(&action.table().entries()));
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
