//! Sorts the changes to `expect.toml` by whether they let through play that failed before.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{ChangeCause, PairedMoves, ValueChange};
use crate::resolved::{Resolved, ResolvedRanges, ResolvedValue, spelt};

pub(super) fn changes<'a>(
    old: &'a Resolved,
    new: &'a Resolved,
    paired: &PairedMoves<'_>,
) -> Vec<(ChangeCause, ValueChange<'a>)> {
    let (Some(before), Some(after)) = (&old.ranges, &new.ranges) else { return Vec::new() };
    // A move's ranges go by its new name, and one that is gone or external takes them with it.
    let played = new.moves.iter().filter(|(_, each)| !each.is_external());
    let names: HashMap<_, _> = played
        .filter_map(|(key, each)| Some((spelt(&paired.get(key.as_str())?.name), spelt(&each.name))))
        .collect();
    let renamed = before.iter().filter_map(|(key, line)| match of_move(key) {
        Some((name, figure)) => Some((format!("moves.{}.{figure}", names.get(name)?), line)),
        None => Some((key.clone(), line)),
    });
    let sides: [BTreeMap<_, _>; 2] =
        [renamed.collect(), after.iter().map(|(key, line)| (key.clone(), line)).collect()];
    let keys: BTreeSet<_> = sides.iter().flat_map(BTreeMap::keys).collect();
    let changed = keys.into_iter().filter_map(|key| {
        let [was, is] = sides.each_ref().map(|side| side.get(key).copied());
        if was.map(|line| &line.text) == is.map(|line| &line.text) {
            return None;
        }
        // A move with no range of its own has the one for every move.
        let of_every_move =
            |ranges: &'a ResolvedRanges| ranges.get(&format!("every_move.{}", of_move(key)?.1));
        let (old, new) =
            (was.or_else(|| of_every_move(before)), is.or_else(|| of_every_move(after)));
        let change = ValueChange { of: None, key: &is.or(was)?.key, old, new };
        let is_looser = after.is_empty() || (!before.is_empty() && loosens(&change));
        Some((if is_looser { ChangeCause::Loosened } else { ChangeCause::Tightened }, change))
    });
    changed.collect()
}

/// The move and the figure in a key such as `moves.Shoot.share`.
fn of_move(key: &str) -> Option<(&str, &str)> {
    key.strip_prefix("moves.")?.rsplit_once('.')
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
