//! A loaded playbook and its moves.

use std::fmt;
use std::ops::Index;

use crate::binary::MoveOffsets;
use crate::entry::ExternalMove;
use crate::{
    Action, Category, CategoryDefinition, CategoryId, Condition, FieldDefinition, Fields, Form,
    Kind, Micros, Overrides, Rules, Set, Timing, fold_case,
};

/// A move's position in one playbook. Anything stored uses the move's name instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MoveId(pub u16);

/// A moveset's position in one playbook.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MovesetId(pub u16);

/// The BLAKE3 hash that identifies a playbook. It displays as 64 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hash(pub [u8; 32]);

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&blake3::Hash::from_bytes(self.0).to_hex())
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Hash({self:.12})")
    }
}

/// A move with its timing injected.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// Its name, unique in the playbook whatever the letter case.
    pub name: String,
    /// The moveset that it belongs to.
    pub moveset: MovesetId,
    /// The one of the eight categories that lists it, or that the team's category extends.
    pub category: Category,
    /// The category that its timing comes from, which may be the team's own.
    pub listed_in: CategoryId,
    /// Its cooldown, duration and spring frequency.
    pub timing: Timing,
    /// Whether its cooldown is its own and not its category's.
    pub overridden: bool,
    /// The same for each of its timing values.
    pub overrides: Overrides,
    /// The values that every kind has.
    pub form: Form,
    /// Its kind, and that kind's own values.
    pub action: Action,
    /// Its values of the team's fields.
    pub fields: Fields,
    /// The names that it has had, sorted.
    pub former_names: Vec<String>,
}

impl Move {
    /// Which runner plays this move.
    pub fn kind(&self) -> Kind {
        self.action.kind()
    }

    /// Everything that must be true for this move to start.
    pub fn conditions(&self) -> Set<Condition> {
        self.form.when.union(self.kind().needs())
    }
}

/// A checked playbook, with the bytes that it was loaded from.
#[derive(Clone)]
pub struct Playbook {
    pub(crate) categories: Vec<CategoryDefinition>,
    pub(crate) fields: Vec<FieldDefinition>,
    pub(crate) external_moves: Vec<ExternalMove>,
    pub(crate) movesets: Vec<String>,
    pub(crate) moves: Vec<Move>,
    /// Where each of `moves` is in `bytes`.
    pub(crate) move_offsets: Vec<MoveOffsets>,
    pub(crate) rules: Rules,
    pub(crate) hash: Hash,
    pub(crate) bytes: Vec<u8>,
}

impl Playbook {
    /// The hash of the binary form.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// The binary form: the contents of a `.pbk` file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The timing that a category gives its moves.
    pub fn timing(&self, category: Category) -> Timing {
        self.categories[category as usize].timing
    }

    /// The eight categories, and then the team's own by name. A [`CategoryId`] is a position here.
    pub fn categories(&self) -> &[CategoryDefinition] {
        &self.categories
    }

    /// The category with this name, in any letter case.
    pub fn find_category(&self, name: &str) -> Option<CategoryId> {
        let wanted = fold_case(name);
        let at = self.categories.iter().position(|each| fold_case(&each.name) == wanted)?;
        Some(CategoryId(at as u8))
    }

    /// The team's own fields, sorted by name.
    pub fn fields(&self) -> &[FieldDefinition] {
        &self.fields
    }

    /// From a move's start until it can start again: the longer of its cooldown and its category's
    /// shared one.
    pub fn effective_cooldown(&self, of: &Move) -> Micros {
        Micros(of.timing.cooldown.0.max(self[of.listed_in].shared_cooldown.0))
    }

    /// The share of a kick's speed that a move keeps when it is played with the weak foot.
    pub fn weak_foot_power(&self, of: &Move) -> f32 {
        of.form.weak_foot.unwrap_or(self.rules.body.weak_foot)
    }

    /// The names of the movesets that have a move to play, sorted. A [`MovesetId`] is a position here.
    pub fn movesets(&self) -> &[String] {
        &self.movesets
    }

    /// The moves that Setpiece plays, sorted by name. A [`MoveId`] is a position here.
    /// [`Self::entries`] has the external ones too.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Each move with its id.
    pub fn iter(&self) -> impl Iterator<Item = (MoveId, &Move)> {
        self.moves.iter().enumerate().map(|(at, each)| (MoveId(at as u16), each))
    }

    /// The move with this id, if the playbook has one.
    pub fn get(&self, id: MoveId) -> Option<&Move> {
        self.moves.get(usize::from(id.0))
    }

    /// The move with this name, in any letter case.
    pub fn find(&self, name: &str) -> Option<MoveId> {
        let wanted = fold_case(name);
        self.iter().find(|(_, each)| fold_case(&each.name) == wanted).map(|(id, _)| id)
    }

    /// The laws of the game and its physics.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }
}

impl Index<MoveId> for Playbook {
    type Output = Move;

    fn index(&self, id: MoveId) -> &Move {
        &self.moves[usize::from(id.0)]
    }
}

impl Index<CategoryId> for Playbook {
    type Output = CategoryDefinition;

    fn index(&self, id: CategoryId) -> &CategoryDefinition {
        &self.categories[id.index()]
    }
}

impl Index<MovesetId> for Playbook {
    type Output = str;

    fn index(&self, id: MovesetId) -> &str {
        &self.movesets[usize::from(id.0)]
    }
}

impl fmt::Debug for Playbook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Playbook({:.12}, {} moves)", self.hash, self.moves.len())
    }
}
