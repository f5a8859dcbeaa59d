//! Finds the move that a name means: its own, one that it has had, or one that a variant removed.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::DeclaredMoves;
use super::name_key::NameKey;
use crate::diagnostic::{Code, ProblemReport, Remedy, SourcePlace};
use crate::syntax::TomlEntry;
use crate::text::Truncated;

/// Who has a name.
#[derive(Clone, Copy)]
pub(super) struct NameOwner {
    /// The move's position.
    at: usize,
    /// Where it took the name, or gave it up.
    pub place: SourcePlace,
    pub is_former: bool,
}

/// Every name.
#[derive(Default)]
pub(super) struct MoveNames<'a> {
    owners: HashMap<NameKey<'a>, NameOwner>,
    /// The item of `remove` that took out the move of each name.
    removed: HashMap<NameKey<'a>, SourcePlace>,
}

impl<'a> MoveNames<'a> {
    pub fn reserve(&mut self, count: usize) {
        self.owners.reserve(count);
    }

    fn owner(&self, name: &str) -> Option<NameOwner> {
        let owners: &HashMap<NameKey<'_>, _> = &self.owners;
        owners.get(&NameKey::new(name)).copied()
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.owner(name).map(|owner| owner.at)
    }

    pub fn find_current(&self, name: &str) -> Option<usize> {
        self.owner(name).filter(|owner| !owner.is_former).map(|owner| owner.at)
    }

    /// Fails with whoever has the name. A variant may repeat a former name of the same move.
    pub fn claim(
        &mut self,
        name: &'a str,
        at: usize,
        place: SourcePlace,
        is_former: bool,
    ) -> Result<(), NameOwner> {
        match self.owners.entry(NameKey::new(name)) {
            Entry::Vacant(free) => _ = free.insert(NameOwner { at, place, is_former }),
            Entry::Occupied(it) if is_former && it.get().is_former && it.get().at == at => {}
            Entry::Occupied(it) => return Err(*it.get()),
        }
        Ok(())
    }

    pub fn rename(&mut self, old: &'a str, new: &'a str, at: usize, place: SourcePlace) {
        self.owners.insert(NameKey::new(old), NameOwner { at, place, is_former: true });
        self.owners.insert(NameKey::new(new), NameOwner { at, place, is_former: false });
    }

    /// Forgets each move that has a place in `removals`, and closes the gaps in the positions.
    pub fn remove(&mut self, removals: &[Option<SourcePlace>]) {
        let count = |kept: &mut usize, removal: &Option<_>| {
            Some(std::mem::replace(kept, *kept + usize::from(removal.is_none())))
        };
        let positions: Vec<_> = removals.iter().scan(0, count).collect();
        self.owners.retain(|name, owner| {
            let removal = removals[owner.at];
            self.removed.extend(removal.map(|place| (name.clone(), place)));
            owner.at = positions[owner.at];
            removal.is_none()
        });
    }
}

/// A name that is not a move's, which has been reported if it is a mistake.
pub(crate) struct NoSuchMove {
    /// The move that was probably meant.
    pub meant: Option<usize>,
}

impl<'a> DeclaredMoves<'a> {
    /// The position of the move that has or has had this name, in any letter case.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.find(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.moves.iter().map(|declared| declared.entry.name)
    }

    /// Where a variant removed the move of this name.
    pub fn removal(&self, name: &str) -> Option<SourcePlace> {
        self.names.removed.get(&NameKey::new(name)).copied()
    }

    /// Whether what `place` says of this name is a parent's word on a move that is since removed.
    pub fn is_removed_after(&self, name: &str, place: SourcePlace) -> bool {
        !self.names.removed.is_empty()
            && self.removal(name).is_some_and(|it| self.is_later(it, place))
    }

    /// Whether one place is in a variant of the playbook that the other is in.
    pub fn is_later(&self, one: SourcePlace, other: SourcePlace) -> bool {
        self.layers[one.file] > self.layers[other.file]
    }

    /// The move that a key names.
    pub fn named_by_key(
        &self,
        entry: TomlEntry<'_>,
        report: &mut ProblemReport,
    ) -> Result<usize, NoSuchMove> {
        self.named(entry.name, entry.key, |meant| entry.respell_key(meant), report)
    }

    /// The same for a value or a list's item, whose text is `name`.
    pub fn named_by_item(
        &self,
        name: &str,
        item: TomlEntry<'_>,
        report: &mut ProblemReport,
    ) -> Result<usize, NoSuchMove> {
        self.named(name, item.place, |meant| item.respell_text(meant), report)
    }

    /// Warns if `name` is a former one. A parent cannot know of a variant's new name.
    pub fn warn_if_former(
        &self,
        name: &str,
        place: SourcePlace,
        respell: impl FnOnce(&str) -> Remedy,
        report: &mut ProblemReport,
    ) {
        let owner = self.names.owner(name).filter(|it| it.is_former);
        let Some(owner) = owner.filter(|it| !self.is_later(it.place, place)) else {
            return;
        };
        let now = self.moves[owner.at].entry.name;
        let (old, new) = (Truncated(name), Truncated(now));
        report
            .add(Code::FormerName, place, format!("`{old}` has been renamed `{new}`"))
            .also(owner.place, "the old name is remembered here")
            .remedy(Some(respell(now).with_certainty(true)))
            .help("write the new name; `setpiece rename` with both names does so in every file");
    }

    fn named(
        &self,
        name: &str,
        place: SourcePlace,
        respell: impl FnOnce(&str) -> Remedy,
        report: &mut ProblemReport,
    ) -> Result<usize, NoSuchMove> {
        if let Some(NameOwner { at, is_former, .. }) = self.names.owner(name) {
            if is_former {
                self.warn_if_former(name, place, respell, report);
            }
            return Ok(at);
        }
        if self.partial {
            return Err(NoSuchMove { meant: None });
        }
        let removal = self.removal(name);
        let meant = report.closest(name, self.names()).filter(|_| removal.is_none());
        let problem =
            report.add(Code::UnknownMove, place, format!("there is no move `{}`", Truncated(name)));
        if let Some(removal) = removal {
            problem.also(removal, "it is removed here").help(REMOVED_HELP);
        }
        problem
            .suggest(meant)
            // Two moves' names may differ only in their word breaks.
            .remedy(meant.map(|meant| respell(meant).with_certainty(false)))
            .help("define it in a file in `movesets`, or remove it here");
        Err(NoSuchMove { meant: meant.and_then(|meant| self.find(meant)) })
    }
}

pub(crate) const REMOVED_HELP: &str =
    "keep the move, or have the variant give this line's key a value that does not need it";
