//! Sorts the changes to `expect.toml` by whether they let through play that failed before.

use std::collections::{BTreeSet, HashSet};

use super::{ChangeCause, ValueChange};
use crate::resolved::{Resolved, ResolvedRanges, ResolvedValue, spelt};

pub(super) fn changes<'a>(
    old: &'a Resolved,
    new: &'a Resolved,
) -> Vec<(ChangeCause, ValueChange<'a>)> {
    let (Some(before), Some(after)) = (&old.ranges, &new.ranges) else { return Vec::new() };
    let moves: HashSet<_> =
        new.moves.values().map(|resolved_move| spelt(&resolved_move.name)).collect();
    let keys: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let changed = keys.into_iter().filter_map(|key| {
        let text = |ranges: &'a ResolvedRanges| ranges.get(key).map(|line| &line.text);
        let own = key.strip_prefix("moves.").and_then(|rest| rest.rsplit_once('.'));
        // A move that is gone takes its ranges with it.
        if text(before) == text(after) || own.is_some_and(|(name, _)| !moves.contains(name)) {
            return None;
        }
        // A move with no range of its own has the one for every move.
        let in_force = |ranges: &'a ResolvedRanges| {
            ranges.get(key).or_else(|| ranges.get(&format!("every_move.{}", own?.1)))
        };
        let change = ValueChange { of: None, key, old: in_force(before), new: in_force(after) };
        let is_looser = after.is_empty() || (!before.is_empty() && loosens(&change));
        Some((if is_looser { ChangeCause::Loosened } else { ChangeCause::Tightened }, change))
    });
    changed.collect()
}

fn loosens(&ValueChange { key, old, new, .. }: &ValueChange<'_>) -> bool {
    let end = |line: Option<&ResolvedValue>, name, none| {
        line.and_then(|line| line.json.get(name)?.as_f64()).unwrap_or(none)
    };
    let count = |line: Option<&ResolvedValue>| line.and_then(|line| line.json.as_f64());
    match key {
        "run.enough_matches" => count(new) > count(old),
        // The same ranges may be easier to meet in a match of another length or size.
        "run.minutes" | "run.team_size" => true,
        _ => {
            end(new, "min", 0.0) < end(old, "min", 0.0)
                || end(new, "max", f64::MAX) > end(old, "max", f64::MAX)
        }
    }
}
