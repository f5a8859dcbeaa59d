//! Lists what an analysis knows by name, for an editor to offer and to annotate.

use std::sync::Arc;

use setpiece_playbook::{FieldDefinition, Kind};

use super::index::symbol_of;
use super::passes::Inquiry;
use super::{Analysis, Assignment, Symbol, TypedValue, ValueOrigin};
use crate::files::name_key;
use crate::scope::written_in_formula;
use crate::span::FileId;

impl Analysis {
    /// The moves' names, in the order of the source.
    pub fn moves(&self) -> &[Arc<str>] {
        &self.index().moves
    }

    /// The eight categories, and then the team's.
    pub fn categories(&self) -> &[Arc<str>] {
        &self.index().categories
    }

    /// The team's fields whose declarations have no error.
    pub fn fields(&self) -> &[FieldDefinition] {
        &self.index().fields
    }

    /// A move's own spelling of its name.
    pub fn find_move(&self, name: &str) -> Option<Arc<str>> {
        let exact = Some(Arc::from(name));
        let exact = exact.filter(|it| self.definition(&Symbol::Move(Arc::clone(it))).is_some());
        let key = name_key(name);
        exact.or_else(|| self.moves().iter().find(|it| name_key(it) == key).cloned())
    }

    /// What a move's `formerly` lists, given its own spelling of its name.
    pub fn former_names(&self, name: &str) -> &[String] {
        self.index().former_names.get(name).map_or(&[], Vec::as_slice)
    }

    /// The value of one of a move's keys, of its `category`, or of its timing.
    pub fn move_value(&self, name: &Arc<str>, key: &'static str) -> Option<TypedValue> {
        self.value(&Symbol::MoveKey(Arc::clone(name), key))?.value.clone()
    }

    /// A move's kind, unless it has none or an error hides it.
    pub fn kind(&self, name: &Arc<str>) -> Option<Kind> {
        let Some(TypedValue::Kind(kind)) = self.move_value(name, "kind") else { return None };
        Some(kind)
    }

    /// The lines of a file that give a symbol its value, in no order.
    pub fn assignments(&self, file: FileId) -> impl Iterator<Item = (&Symbol, &Assignment)> {
        self.index().values.iter().filter_map(move |(symbol, traced)| match &traced.origin {
            ValueOrigin::Assigned(line) if line.key.file == file => Some((symbol, line)),
            ValueOrigin::Assigned(_) | ValueOrigin::Inherited(_) | ValueOrigin::Default => None,
        })
    }

    /// A move's name as a formula must write it. One with both sorts of quote cannot be written.
    pub fn in_formula(&self, name: &str) -> Option<String> {
        written_in_formula(name, self.categories().iter().any(|category| **category == *name))
    }

    /// Each word that a formula may have after `owner` and a dot, with the value that it would mean
    /// unless an error hides that.
    pub fn formula_words(&self, owner: &str, is_quoted: bool) -> Vec<(String, Option<Symbol>)> {
        let mut words = Vec::new();
        self.inquire(Inquiry::Scope(&mut |scope| {
            let offered = scope.offered(owner, is_quoted).into_iter();
            words.extend(offered.map(|(word, value)| (word, value.map(|it| symbol_of(scope, it)))));
        }));
        words
    }
}
