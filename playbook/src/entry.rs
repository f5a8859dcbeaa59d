//! Moves that only a team's own game plays, and one view of those and the rest together.

use crate::{
    Action, CategoryId, Face, Fields, Form, Kind, Move, MoveId, Overrides, Playbook, Set, Sound,
    Timing, fold_case,
};

/// A move with `external = true`. It has no [`MoveId`], so the runtime cannot meet it.
#[derive(Clone, Debug)]
pub(crate) struct ExternalMove {
    pub name: String,
    pub moveset: String,
    pub category: CategoryId,
    pub timing: Timing,
    pub overrides: Overrides,
    pub form: Form,
    pub action: Option<Action>,
    pub fields: Fields,
    pub former_names: Vec<String>,
}

impl Form {
    /// The form of an external move that has no kind, and sets none of its own.
    pub fn without_kind() -> Self {
        Self {
            windup: 0.0,
            active: 1.0,
            limbs: Set::EMPTY,
            face: Face::Run,
            mobility: 1.0,
            sound: Sound::None,
            ..Self::default()
        }
    }
}

/// Any move of a playbook, whether Setpiece plays it or only the team's game does.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MoveEntry<'a> {
    /// Its id, unless it is external.
    pub id: Option<MoveId>,
    /// Its name.
    pub name: &'a str,
    /// Its moveset's name.
    pub moveset: &'a str,
    /// The category that lists it.
    pub category: CategoryId,
    /// Its cooldown, duration and spring frequency.
    pub timing: Timing,
    /// Which of those are its own and not its category's.
    pub overrides: Overrides,
    /// The values that every kind has.
    pub form: &'a Form,
    /// Its kind, and that kind's own values. An external move need not have one.
    pub action: Option<&'a Action>,
    /// Its values of the team's fields.
    pub fields: &'a Fields,
    /// The names that it has had, sorted.
    pub former_names: &'a [String],
}

impl<'a> MoveEntry<'a> {
    /// Its kind, if it has one.
    pub fn kind(&self) -> Option<Kind> {
        self.action.map(Action::kind)
    }

    /// Whether only the team's own game plays it.
    pub fn is_external(&self) -> bool {
        self.id.is_none()
    }

    /// Its name, and then those that it has had.
    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        std::iter::once(self.name).chain(self.former_names.iter().map(String::as_str))
    }
}

impl Playbook {
    /// Every move, external ones too, sorted by name.
    pub fn entries(&self) -> Vec<MoveEntry<'_>> {
        let mut all: Vec<_> = self.stored_entries().collect();
        all.sort_by_key(|each| each.name);
        all
    }

    /// The name of each moveset, sorted, with those that hold only external moves.
    pub fn all_movesets(&self) -> Vec<&str> {
        let external = self.external_moves.iter().map(|each| &each.moveset);
        let mut names: Vec<_> =
            self.movesets().iter().chain(external).map(String::as_str).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The move that has or has had this name, in any letter case. It may be external.
    pub fn entry(&self, name: &str) -> Option<MoveEntry<'_>> {
        let wanted = fold_case(name);
        self.stored_entries().find(|each| each.names().any(|it| fold_case(it) == wanted))
    }

    /// The played moves and then the external ones, as the binary orders them.
    pub(crate) fn stored_entries(&self) -> impl Iterator<Item = MoveEntry<'_>> {
        let external = self.external_moves.iter().map(|each| MoveEntry {
            id: None,
            name: &each.name,
            moveset: &each.moveset,
            category: each.category,
            timing: each.timing,
            overrides: each.overrides,
            form: &each.form,
            action: each.action.as_ref(),
            fields: &each.fields,
            former_names: &each.former_names,
        });
        self.iter().map(|(id, each)| self.played_entry(id, each)).chain(external)
    }

    fn played_entry<'a>(&'a self, id: MoveId, each: &'a Move) -> MoveEntry<'a> {
        MoveEntry {
            id: Some(id),
            name: &each.name,
            moveset: &self[each.moveset],
            category: each.listed_in,
            timing: each.timing,
            overrides: each.overrides,
            form: &each.form,
            action: Some(&each.action),
            fields: &each.fields,
            former_names: &each.former_names,
        }
    }
}
