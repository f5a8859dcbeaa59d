//! Finds the names that are used in keys and in formulas.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};

use super::index::{SourceIndex, move_symbol, symbol_of};
use super::symbol::{Notation, Reference, Symbol, ValueOrigin};
use crate::diagnostic::SourcePlace;
use crate::files::{FileRole, SourceFile};
use crate::scope::{FormulaScope, Mentioned};
use crate::span::Span;
use crate::syntax::{KeyUse, ROOT_TABLE, TomlDocument, key_uses, written_range};

/// A move's name in a formula, with all that is needed to write the formula again.
#[derive(Clone, Debug)]
pub(super) struct FormulaName {
    pub symbol: Symbol,
    /// The TOML string.
    pub string: Span,
    /// Its text, once its escapes are undone, and the name's bytes in that.
    pub formula: String,
    pub part: Range<usize>,
}

impl SourceIndex {
    /// Adds the names in keys and formulas. Call it last, once every formula has been read.
    pub fn add_references<'a>(
        &mut self,
        scope: &FormulaScope<'_>,
        files: &[SourceFile<'_>],
        documents: impl Iterator<Item = &'a TomlDocument<'a>>,
    ) {
        for document in documents {
            let at = document.place().file;
            self.add_key_references(scope, document, &files[at].role);
        }
        let mut inputs = HashMap::<Span, Vec<Symbol>>::new();
        for mention in scope.mentions.take() {
            let string = mention.string.place.to_span();
            let symbol = match mention.target {
                Mentioned::Category(at) => Symbol::Category(self.categories[at].clone()),
                Mentioned::Field(at) => Symbol::Field(scope.fields.all[at].header.name.into()),
                Mentioned::Move(at) => {
                    let formula = mention.string.as_text().unwrap_or_default().to_owned();
                    let (symbol, part) = (move_symbol(scope, at), mention.part.clone());
                    let name = FormulaName { symbol, string, formula, part };
                    self.formula_names.push_mut(name).symbol.clone()
                }
                Mentioned::Value(variable) => {
                    inputs.entry(string).or_default().push_mut(symbol_of(scope, variable)).clone()
                }
            };
            // A default's symbol is its field's, whose name is a mention of its own.
            if matches!((&mention.target, &symbol), (Mentioned::Value(_), Symbol::Field(_))) {
                continue;
            }
            let part = written_range(&files[string.file.0].text[string.range()], mention.part);
            let span =
                Span { start: string.start + part.start, end: string.start + part.end, ..string };
            self.references.push(Reference { symbol, span, notation: Notation::Formula });
        }
        self.references.sort_by_key(|reference| reference.span);
        for traced in self.values.values_mut() {
            if let ValueOrigin::Assigned(assignment) = &mut traced.origin {
                assignment.inputs = inputs.remove(&assignment.value).unwrap_or_default();
            }
        }
    }

    fn add_key_references(
        &mut self,
        scope: &FormulaScope<'_>,
        document: &TomlDocument<'_>,
        role: &FileRole,
    ) {
        if matches!(role, FileRole::Rules | FileRole::Variant | FileRole::Stray(_)) {
            return;
        }
        let uses = key_uses(document.parsed_text);
        // By a table's id, the key at the top that leads to it, how deep it is, and its own key.
        let mut tables = HashMap::<usize, (&str, usize, &str)>::new();
        for KeyUse { table, id, name, span } in &uses {
            let above = tables.get(table).copied();
            let symbol = match above {
                Some(("moves" | "cooldowns" | "durations" | "frequencies", 1, _)) => {
                    scope.declared.find(name).map(|at| move_symbol(scope, at))
                }
                Some(("categories", 1, _)) => (scope.balance.categories.find(name))
                    .map(|at| Symbol::Category(self.categories[at].clone())),
                Some(("fields", 1, _) | ("moves" | "categories", 3, "fields")) => {
                    scope.fields.find(name).map(|_| Symbol::Field((**name).into()))
                }
                _ => None,
            };
            match above {
                None if *table == ROOT_TABLE => _ = tables.insert(*id, (name, 1, name)),
                Some((top, depth, _)) if depth == 1 || name == "fields" => {
                    tables.insert(*id, (top, depth + 1, name));
                }
                _ => {}
            }
            let span = SourcePlace::new(document.place().file, span.clone()).to_span();
            if let Some(symbol) = symbol.filter(|it| self.definitions.get(it) != Some(&span)) {
                self.references.push(Reference { symbol, span, notation: Notation::Key });
            }
        }
    }
}
