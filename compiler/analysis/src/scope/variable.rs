//! The values that a formula can refer to, and the line that gives each.

use setpiece_playbook::settings::{KeyTable, Range, Value};
use setpiece_playbook::{Form, Kind, Named};

use super::{FormulaScope, formula_spelling};
use crate::formula::{round, widen};
use crate::syntax::{TomlEntry, TomlValue};
use crate::timing::TimingField;

/// A value that a formula can refer to. Moves, categories, rules and fields go by their positions
/// among those declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variable {
    /// A category's own value.
    Timing(usize, TimingField),
    /// A move's entry in `[cooldowns]`, `[durations]` or `[frequencies]`.
    Own(usize, TimingField),
    /// One of a move's keys.
    MoveKey(usize, &'static str),
    Field(FieldOwner, usize),
    Rule(usize),
}

/// What gives a field a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FieldOwner {
    Default,
    Category(usize),
    Move(usize),
}

impl<'a> FormulaScope<'a> {
    /// The value that a category has for `field`, which may be that of the one it extends.
    pub fn category_timing(&self, category: usize, field: TimingField) -> Option<Variable> {
        Some(Variable::Timing(self.balance.source_of(category, field)?, field))
    }

    /// The value that a move has for `field`: its own, or its category's.
    pub fn move_timing(&self, move_index: usize, field: TimingField) -> Option<Variable> {
        match self.balance.own(move_index, field) {
            Some(_) => Some(Variable::Own(move_index, field)),
            None => self.category_timing(self.balance.category(move_index)?, field),
        }
    }

    /// The line on which `owner` itself gives a field its value.
    pub fn field_entry(&self, owner: FieldOwner, field: usize) -> Option<TomlEntry<'a>> {
        let table = match owner {
            FieldOwner::Default => return self.fields.all[field].default,
            FieldOwner::Category(at) => &self.balance.categories.all[at].table,
            FieldOwner::Move(at) => &self.declared.moves[at].table,
        };
        table.nested("fields").get(self.fields.all[field].header.name)
    }

    /// `owner`, and then all that it takes fields from, in turn. It is nothing if an error hides a
    /// move's category.
    pub fn field_owners(&self, owner: FieldOwner) -> Option<Vec<FieldOwner>> {
        let (of_move, category) = match owner {
            FieldOwner::Default => (None, None),
            FieldOwner::Category(at) => (None, Some(at)),
            FieldOwner::Move(at) => (Some(owner), Some(self.balance.category(at)?)),
        };
        let categories = category.into_iter().flat_map(|at| self.balance.categories.with_base(at));
        let inherited = categories.map(FieldOwner::Category).chain([FieldOwner::Default]);
        Some(of_move.into_iter().chain(inherited).collect())
    }

    /// Every possible owner of a field's value.
    pub fn all_field_owners(&self) -> impl Iterator<Item = FieldOwner> + use<> {
        let categories = (0..self.balance.categories.all.len()).map(FieldOwner::Category);
        let moves = (0..self.declared.moves.len()).map(FieldOwner::Move);
        [FieldOwner::Default].into_iter().chain(categories).chain(moves)
    }

    /// A move's key that is a plain number or has its default, and so needs no formula worked out.
    pub(super) fn plain_key(&self, move_index: usize, name: &str) -> Option<(f64, Range)> {
        let declared = &self.declared.moves[move_index];
        let (_, range) = declared.number_keys().find(|(key, _)| key.name == name)?;
        let value = match declared.table.get(name).map(|entry| entry.value) {
            Some(&TomlValue::Number(number)) => number,
            None if !declared.lost_key => {
                let kind = declared.kind();
                let mut defaults = kind.map_or_else(Form::without_kind, Kind::form).entries();
                defaults.extend(kind.into_iter().flat_map(|kind| kind.action().table().entries()));
                defaults.iter().find_map(|(key, value)| match value {
                    Value::Number(number) if key.name == name => Some(widen(*number)),
                    _ => None,
                })?
            }
            Some(_) | None => return None,
        };
        range.holds(round(value)).then_some((value, range))
    }

    /// How a formula would refer to `variable`.
    pub fn name(&self, variable: Variable) -> String {
        let of_move = |at: usize| formula_spelling(self.declared.moves[at].entry.name);
        let category = |at: usize| self.balance.categories.all[at].name;
        match variable {
            Variable::Timing(at, field) => format!("{}.{}", category(at), field.name()),
            Variable::Own(at, field) => format!("{}.{}", of_move(at), field.name()),
            Variable::MoveKey(at, key) => format!("{}.{key}", of_move(at)),
            Variable::Field(owner, field) => {
                let name = self.fields.all[field].header.name;
                match owner {
                    FieldOwner::Default => format!("fields.{name}"),
                    FieldOwner::Category(at) => format!("{}.fields.{name}", category(at)),
                    FieldOwner::Move(at) => format!("{}.fields.{name}", of_move(at)),
                }
            }
            Variable::Rule(at) => {
                format!("{}.{}", self.rules.all[at].section, self.rules.all[at].key.name)
            }
        }
    }
}
