//! What changed in meaning between two playbooks, with each change put under its cause.

mod idle_cooldowns;
mod json;
mod markdown;
mod notes;
mod ranges;
mod renames;
mod render;

use std::collections::BTreeMap;

pub(crate) use json::DiffDocument;
pub(crate) use render::Markup;
use setpiece_analysis::TIMING;

use self::renames::{PairedMoves, Renames, paired};
use crate::idle_cooldown::IdleCooldown;
use crate::resolved::{Resolved, ResolvedMove, ResolvedValue, find};

/// The changes from one playbook to another. It displays as plain text.
#[derive(Clone, Debug)]
pub struct Diff<'a> {
    /// In the order of their causes.
    pub(crate) groups: BTreeMap<ChangeCause, ChangeGroup<'a>>,
    /// The versions of the simulation that measured each side, if they differ.
    pub(crate) simulations: Option<[u32; 2]>,
    /// The changed moves whose cooldown cannot bite. These are remarks, and not changes.
    pub(crate) idle_cooldowns: Vec<(&'a ResolvedMove, IdleCooldown<'a>)>,
}

/// Why values changed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ChangeCause {
    /// `expect.toml` lets through play that it did not.
    Loosened,
    /// Moves took new names.
    Renamed,
    /// The team added, removed or changed a category or a field of its own.
    Definitions,
    /// The value of a category that is at this position among them.
    Category(usize),
    /// A move, by its folded name, was put in another category.
    Recategorised(String),
    /// A move gained, lost or changed its own value of this timing key.
    Override(String, String),
    /// Moves had the field with this key changed from the same value to the same value.
    Field(String, [Option<String>; 2]),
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
pub(crate) struct ChangeGroup<'a> {
    /// The change that the others follow from, if there is one.
    pub head: Option<ValueChange<'a>>,
    pub changes: Vec<ValueChange<'a>>,
    /// The moves that keep their own value when their category's changes.
    pub kept: Vec<&'a ResolvedMove>,
}

/// One value, before and after. Without `of`, it is a category's or a rule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueChange<'a> {
    pub of: Option<&'a ResolvedMove>,
    pub key: &'a str,
    pub old: Option<&'a ResolvedValue>,
    pub new: Option<&'a ResolvedValue>,
}

/// Compares two playbooks. Comments, order and the way that a value is written make no difference.
///
/// Frame data is compared if both are [measured](Resolved::measured). If the new one is
/// [traced](Resolved::traced), a cooldown that follows a category by formula is put under it.
/// If both are, their ranges in `expect.toml` are compared too.
pub fn diff<'a>(old: &'a Resolved, new: &'a Resolved) -> Diff<'a> {
    let versions = old.simulation.zip(new.simulation);
    let simulations = versions.filter(|(old, new)| old != new).map(<[u32; 2]>::from);
    let mut diff = Diff { groups: BTreeMap::new(), simulations, idle_cooldowns: Vec::new() };
    let (paired, gone) = paired(old, new);
    let renames = Renames::of(new, &paired);
    // If one side is empty, only the moves are listed, and not every category and rule.
    if !old.moves.is_empty() && !new.moves.is_empty() {
        for (at, change) in pairs(None, &old.categories, &new.categories).enumerate() {
            // A category that came or went is among the definitions.
            if change.differs() && change.old.and(change.new).is_some() {
                diff.group(ChangeCause::Category(at)).head = Some(change);
            }
        }
        let definitions = changed(None, &old.definitions, &new.definitions);
        diff.add(&ChangeCause::Definitions, definitions.filter(|it| !renames.account_for(it)));
        diff.add(&ChangeCause::Rules, changed(None, &old.rules, &new.rules));
    }
    for (cause, change) in ranges::changes(old, new, &paired) {
        diff.add(&cause, [change]);
    }
    for (key, after) in &new.moves {
        let Some(&before) = paired.get(key.as_str()) else {
            diff.add(&ChangeCause::Added, [ValueChange::whole(after, true)]);
            continue;
        };
        let explained = diff.one_move(key, [before, after], new, &renames);
        if versions.is_some() {
            let explained = explained || diff.groups.contains_key(&ChangeCause::Rules);
            let cause = if explained { ChangeCause::Measured } else { ChangeCause::Drifted };
            diff.add(&cause, changed(Some(after), &before.frames, &after.frames));
        }
    }
    diff.add(&ChangeCause::Removed, gone.into_iter().map(|it| ValueChange::whole(it, false)));
    diff.idle_cooldowns = idle_cooldowns::find(&diff, old, new, &paired);
    diff
}

impl<'a> Diff<'a> {
    /// Whether the two mean the same.
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// The same changes, remarking only on cooldowns that nobody would ever wait for.
    #[doc(hidden)]
    #[must_use]
    pub fn without_stand_ins(mut self) -> Self {
        self.idle_cooldowns.retain(|it| !matches!(it.1, IdleCooldown::StandIn(_)));
        self
    }

    fn group(&mut self, cause: ChangeCause) -> &mut ChangeGroup<'a> {
        self.groups.entry(cause).or_default()
    }

    fn add(&mut self, cause: &ChangeCause, changes: impl IntoIterator<Item = ValueChange<'a>>) {
        changes.into_iter().for_each(|change| self.group(cause.clone()).changes.push(change));
    }

    /// The cause that a change to the category's value with this key has, and that change.
    fn category(&self, key: &str) -> Option<(ChangeCause, ValueChange<'a>)> {
        let categories = self.groups.range(..=ChangeCause::Category(usize::MAX));
        let mut heads = categories.filter_map(|(cause, group)| Some((cause, group.head?)));
        heads.find(|(_, head)| head.key == key).map(|(cause, head)| (cause.clone(), head))
    }

    /// Puts each of a move's changes under its cause, and says whether any of them could alter its frame data.
    fn one_move(
        &mut self,
        key: &str,
        [before, after]: [&'a ResolvedMove; 2],
        new: &Resolved,
        renames: &Renames<'_>,
    ) -> bool {
        let moved = before.text("category") != after.text("category");
        let is_renamed = before.name != after.name;
        let mut alters_play = false;
        for change in pairs(Some(after), &before.values, &after.values) {
            let own = |line: Option<&ResolvedValue>| line.is_some_and(|line| line.overrides);
            if !change.differs() {
                let passed_by = format!("{}.{}", after.text("category"), change.key);
                let passed_by = own(change.new).then(|| self.category(&passed_by)).flatten();
                if let Some((cause, _)) = passed_by {
                    self.group(cause).kept.push(after);
                }
                continue;
            }
            let is_field = change.key.starts_with("fields.");
            let labels = ["name", "formerly", "moveset", "category", TIMING[0], TIMING[3]];
            alters_play |= !is_field && !labels.contains(&change.key);
            let cause = if change.key == "name" {
                ChangeCause::Renamed
            } else if (change.key == "formerly" && is_renamed) || renames.account_for(&change) {
                continue;
            } else if is_field {
                let texts = [change.old, change.new].map(|line| Some(line?.text.clone()));
                ChangeCause::Field(change.key.to_owned(), texts)
            } else if change.key == "category" {
                self.group(ChangeCause::Recategorised(key.to_owned())).head = Some(change);
                continue;
            } else if own(change.old) || own(change.new) {
                let own = || ChangeCause::Override(key.to_owned(), change.key.to_owned());
                self.by_formula(change, new).unwrap_or_else(own)
            } else if moved && TIMING.contains(&change.key) {
                ChangeCause::Recategorised(key.to_owned())
            } else {
                self.inherited(change).unwrap_or(ChangeCause::Edited(key.to_owned()))
            };
            self.add(&cause, [change]);
        }
        alters_play
    }

    /// The category's change that a move's change is a copy of.
    fn inherited(&self, change: ValueChange<'a>) -> Option<ChangeCause> {
        let (cause, head) = self.category(&change.of?.inherits(change.new?)?)?;
        (head.old?.text == change.old?.text).then_some(cause)
    }

    /// The category's change that an override follows, its own formula being as it was.
    fn by_formula(&self, change: ValueChange<'a>, new: &Resolved) -> Option<ChangeCause> {
        let (before, after) = (change.old?, change.new?);
        let formula =
            |line: &ResolvedValue| Some(line.origin.as_ref()?.written.as_ref()?.replace(' ', ""));
        // A binary or a snapshot does not say what the formula was.
        let same = before.origin.is_none() || formula(before) == formula(after);
        let inputs = (before.overrides && after.overrides && same).then(|| new.inputs(after))?;
        inputs.iter().find_map(|(name, _)| self.category(name)).map(|found| found.0)
    }
}

impl<'a> ValueChange<'a> {
    /// A move that is on one side only, which its kind stands for if it has one.
    fn whole(of: &'a ResolvedMove, added: bool) -> Self {
        let kind = find(&of.values, "kind").or_else(|| find(&of.values, "external"));
        Self {
            of: Some(of),
            key: "move",
            old: kind.filter(|_| !added),
            new: kind.filter(|_| added),
        }
    }

    fn differs(&self) -> bool {
        let meaning =
            |line: Option<&'a ResolvedValue>| line.map(|line| (&line.text, line.overrides));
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
    of: Option<&'a ResolvedMove>,
    old: &'a [ResolvedValue],
    new: &'a [ResolvedValue],
) -> impl Iterator<Item = ValueChange<'a>> {
    let gone = old.iter().filter(|line| find(new, &line.key).is_none());
    new.iter().chain(gone).map(move |ResolvedValue { key, .. }| ValueChange {
        of,
        key,
        old: find(old, key),
        new: find(new, key),
    })
}

fn changed<'a>(
    of: Option<&'a ResolvedMove>,
    old: &'a [ResolvedValue],
    new: &'a [ResolvedValue],
) -> impl Iterator<Item = ValueChange<'a>> {
    pairs(of, old, new).filter(ValueChange::differs)
}
