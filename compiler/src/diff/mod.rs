//! What changed in meaning between two playbooks, with each change put under its cause.

mod markdown;
mod ranges;
mod render;

use std::collections::BTreeMap;

pub(crate) use render::Markup;

use crate::resolved::{Block, Line, Resolved, TIMING, find};

/// The changes from one playbook to another. It displays as plain text.
#[derive(Clone, Debug)]
pub struct Diff<'a> {
    /// In the order of their causes.
    pub(crate) groups: BTreeMap<Cause, Group<'a>>,
    /// The versions of the simulation that measured each side, if they differ.
    pub(crate) simulations: Option<[u32; 2]>,
}

/// Why values changed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// `expect.toml` lets through play that it did not.
    Loosened,
    /// The value of a category that is at this position among them.
    Category(usize),
    /// A move, by its folded name, was put in another category.
    Recategorised(String),
    /// A move gained, lost or changed a cooldown of its own.
    Override(String),
    /// A move's own keys changed.
    Edited(String),
    Added,
    Removed,
    Rules,
    /// `expect.toml` asks more than it did, or the same in other words.
    Tightened,
    /// Frame data that follows from the other changes.
    Measured,
    /// Frame data that nothing in the playbook accounts for.
    Drifted,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Group<'a> {
    /// The change that the others follow from, if there is one.
    pub head: Option<Change<'a>>,
    pub changes: Vec<Change<'a>>,
    /// The moves that a category's new cooldown passed by.
    pub kept: Vec<&'a Block>,
}

/// A line on either side. Without `of`, it is a category's or a rule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change<'a> {
    pub of: Option<&'a Block>,
    pub key: &'a str,
    pub old: Option<&'a Line>,
    pub new: Option<&'a Line>,
}

/// Compares two playbooks. Comments, order and the way that a value is written make no difference.
///
/// Frame data is compared if both are [measured](Resolved::measured). If the new one is
/// [traced](Resolved::traced), a cooldown that follows a category by formula is put under it.
/// If both are, their ranges in `expect.toml` are compared too.
pub fn diff<'a>(old: &'a Resolved, new: &'a Resolved) -> Diff<'a> {
    let versions = old.simulation.zip(new.simulation);
    let simulations = versions.filter(|(old, new)| old != new).map(<[u32; 2]>::from);
    let mut diff = Diff { groups: BTreeMap::new(), simulations };
    // Against no playbook at all, the list of moves says enough.
    if !old.moves.is_empty() && !new.moves.is_empty() {
        for (at, change) in pairs(None, &old.categories, &new.categories).enumerate() {
            if change.differs() {
                diff.group(Cause::Category(at)).head = Some(change);
            }
        }
        diff.add(&Cause::Rules, changed(None, &old.rules, &new.rules));
    }
    for (cause, change) in ranges::changes(old, new) {
        diff.add(&cause, [change]);
    }
    for (key, after) in &new.moves {
        let Some(before) = old.moves.get(key) else {
            diff.add(&Cause::Added, [Change::whole(after, true)]);
            continue;
        };
        let explained = diff.one_move(key, [before, after], new);
        if versions.is_some() {
            let explained = explained || diff.groups.contains_key(&Cause::Rules);
            let cause = if explained { Cause::Measured } else { Cause::Drifted };
            diff.add(&cause, changed(Some(after), &before.frames, &after.frames));
        }
    }
    let gone = old.moves.iter().filter(|(key, _)| !new.moves.contains_key(*key));
    diff.add(&Cause::Removed, gone.map(|(_, block)| Change::whole(block, false)));
    diff
}

impl<'a> Diff<'a> {
    /// Whether the two mean the same.
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    fn group(&mut self, cause: Cause) -> &mut Group<'a> {
        self.groups.entry(cause).or_default()
    }

    fn add(&mut self, cause: &Cause, changes: impl IntoIterator<Item = Change<'a>>) {
        changes.into_iter().for_each(|change| self.group(cause.clone()).changes.push(change));
    }

    /// The cause that a change to the category's value with this key has, and that change.
    fn category(&self, key: &str) -> Option<(Cause, Change<'a>)> {
        let categories = self.groups.range(..=Cause::Category(usize::MAX));
        let mut heads = categories.filter_map(|(cause, group)| Some((cause, group.head?)));
        heads.find(|(_, head)| head.key == key).map(|(cause, head)| (cause.clone(), head))
    }

    /// Files each of a move's changes, and says whether any of them could alter its frame data.
    fn one_move(&mut self, key: &str, [before, after]: [&'a Block; 2], new: &Resolved) -> bool {
        let moved = before.text("category") != after.text("category");
        let mut alters_play = false;
        for change in pairs(Some(after), &before.values, &after.values) {
            let own = |line: Option<&Line>| line.is_some_and(|line| line.overrides);
            if !change.differs() {
                let passed_by = format!("{}.{}", after.text("category"), change.key);
                let passed_by = own(change.new).then(|| self.category(&passed_by)).flatten();
                if let Some((cause, _)) = passed_by {
                    self.group(cause).kept.push(after);
                }
                continue;
            }
            alters_play |= !["name", "moveset", "category", TIMING[0]].contains(&change.key);
            let cause = if change.key == "category" {
                self.group(Cause::Recategorised(key.to_owned())).head = Some(change);
                continue;
            } else if own(change.old) || own(change.new) {
                self.by_formula(change, new).unwrap_or(Cause::Override(key.to_owned()))
            } else if moved && TIMING.contains(&change.key) {
                Cause::Recategorised(key.to_owned())
            } else {
                self.inherited(change).unwrap_or(Cause::Edited(key.to_owned()))
            };
            self.add(&cause, [change]);
        }
        alters_play
    }

    /// The category's change that a move's change is a copy of.
    fn inherited(&self, change: Change<'a>) -> Option<Cause> {
        let (cause, head) = self.category(&change.of?.inherits(change.new?)?)?;
        (head.old?.text == change.old?.text).then_some(cause)
    }

    /// The category's change that an override follows, its own formula being as it was.
    fn by_formula(&self, change: Change<'a>, new: &Resolved) -> Option<Cause> {
        let (before, after) = (change.old?, change.new?);
        let formula = |line: &Line| Some(line.origin.as_ref()?.written.as_ref()?.replace(' ', ""));
        // A binary or a snapshot does not say what the formula was.
        let same = before.origin.is_none() || formula(before) == formula(after);
        let inputs = (before.overrides && after.overrides && same).then(|| new.inputs(after))?;
        inputs.iter().find_map(|(name, _)| self.category(name)).map(|found| found.0)
    }
}

impl<'a> Change<'a> {
    /// A move that is on one side only, which its kind stands for.
    fn whole(of: &'a Block, added: bool) -> Self {
        let kind = find(&of.values, "kind");
        Self {
            of: Some(of),
            key: "move",
            old: kind.filter(|_| !added),
            new: kind.filter(|_| added),
        }
    }

    fn differs(&self) -> bool {
        let meaning = |line: Option<&'a Line>| line.map(|line| (&line.text, line.overrides));
        meaning(self.old) != meaning(self.new)
    }

    /// The ticks that both sides round to, if the value moved and they did not.
    pub fn same_ticks(&self) -> Option<u32> {
        let (old, new) = (self.old?, self.new?);
        old.ticks.filter(|_| old.ticks == new.ticks && old.text != new.text)
    }
}

/// Each key on either side, in the order of the new one.
fn pairs<'a>(
    of: Option<&'a Block>,
    old: &'a [Line],
    new: &'a [Line],
) -> impl Iterator<Item = Change<'a>> {
    let gone = old.iter().filter(|line| find(new, &line.key).is_none());
    new.iter().chain(gone).map(move |Line { key, .. }| Change {
        of,
        key,
        old: find(old, key),
        new: find(new, key),
    })
}

fn changed<'a>(
    of: Option<&'a Block>,
    old: &'a [Line],
    new: &'a [Line],
) -> impl Iterator<Item = Change<'a>> {
    pairs(of, old, new).filter(Change::differs)
}
