//! Pairs each move with itself, whatever it is named on either side.

use std::collections::BTreeMap;

use setpiece_playbook::pair_moves;

use super::ValueChange;
use crate::resolved::{Resolved, ResolvedMove, find, quoted};

/// By a new move's folded name, what it was in the old playbook.
pub(super) type PairedMoves<'a> = BTreeMap<&'a str, &'a ResolvedMove>;

/// The moves that are on both sides under any name, and the old ones that are left.
pub(super) fn paired<'a>(
    old: &'a Resolved,
    new: &'a Resolved,
) -> (PairedMoves<'a>, Vec<&'a ResolvedMove>) {
    let names = [old, new].map(|it| it.moves.values().map(ResolvedMove::names).collect::<Vec<_>>());
    let [before, after] = names.each_ref().map(|all| {
        all.iter().map(|it| it.iter().map(String::as_str).collect()).collect::<Vec<_>>()
    });
    let mut left: Vec<_> = old.moves.values().map(Some).collect();
    let pairs = new.moves.keys().zip(pair_moves(&before, &after));
    let paired = pairs.filter_map(|(key, at)| Some((key.as_str(), left[at?].take()?))).collect();
    (paired, left.into_iter().flatten().collect())
}

/// Tells the changes to fields that only keep up with a move's new name.
pub(super) struct Renames<'a> {
    new: &'a Resolved,
    /// Each old name and its new one, in quotes as a value has them.
    names: Vec<[String; 2]>,
}

impl<'a> Renames<'a> {
    pub fn of(new: &'a Resolved, paired: &PairedMoves<'_>) -> Self {
        let names = paired.iter().map(|(&key, before)| [&before.name, &new.moves[key].name]);
        let names = names.filter(|[old, new]| old != new).map(|pair| pair.map(|name| quoted(name)));
        Self { new, names: names.collect() }
    }

    /// Whether a change to a field's value or its definition is nothing but these renames.
    pub fn account_for(&self, change: &ValueChange<'_>) -> bool {
        let names_moves = find(&self.new.definitions, change.key)
            .is_some_and(|it| it.text.trim_start_matches("list of ").starts_with("move"));
        let respelt = |text: &str| {
            self.names.iter().fold(text.to_owned(), |text, [old, new]| text.replace(old, new))
        };
        names_moves
            && change.old.zip(change.new).is_some_and(|(old, new)| respelt(&old.text) == new.text)
    }
}
