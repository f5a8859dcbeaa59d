//! Copies names and values out of the passes' borrowed trees, before those are freed.

use std::sync::Arc;

use foldhash::HashMap;
use setpiece_playbook::settings::KeyTable;
use setpiece_playbook::{FieldDefinition, Named, Rules};

use super::references::FormulaName;
use super::symbol::{
    Assignment, Notation, Reference, Symbol, TracedValue, TypedValue, ValueOrigin,
};
use crate::read::{StatedFields, StatedMove};
use crate::scope::{FieldOwner, FormulaScope, Variable};
use crate::span::Span;
use crate::syntax::{TomlDocument, TomlEntry};
use crate::timing::TimingField;

/// Every definition, reference and value of a playbook, as far as its errors let them be known.
#[derive(Clone, Debug, Default)]
pub(super) struct SourceIndex {
    /// Each symbol's name, where it is defined.
    pub definitions: HashMap<Symbol, Span>,
    /// In the order of the source.
    pub references: Vec<Reference>,
    /// The moves' names among those, as they lie in their formulas.
    pub formula_names: Vec<FormulaName>,
    /// All but the defaults of a move's keys, which follow from its kind.
    pub values: HashMap<Symbol, TracedValue>,
    /// The eight categories, and then the team's.
    pub categories: Vec<Arc<str>>,
    /// In the order of the source.
    pub moves: Vec<Arc<str>>,
    /// Of the moves that have any.
    pub former_names: HashMap<Arc<str>, Vec<String>>,
    /// Those whose declarations have no error.
    pub fields: Vec<FieldDefinition>,
}

impl SourceIndex {
    pub fn add_categories(&mut self, scope: &FormulaScope<'_>, documents: &[&TomlDocument<'_>]) {
        let tables = documents.iter().filter_map(|it| it.root().get("categories")?.as_table());
        let lists = tables.flat_map(|it| it.iter()).filter_map(|it| it.as_table()?.get("moves"));
        for item in lists.flat_map(TomlEntry::items) {
            if let Some(at) = item.as_text().and_then(|name| scope.declared.find(name)) {
                self.add_text_reference(move_symbol(scope, at), item.place.to_span());
            }
        }
        for (at, category) in scope.balance.categories.all.iter().enumerate() {
            let name = Arc::<str>::from(category.name);
            if let Some(header) = category.header {
                self.definitions.insert(Symbol::Category(Arc::clone(&name)), header.key.to_span());
            }
            if let Some((entry, base)) = category.table.get("extends").zip(category.base) {
                self.add_text_reference(
                    Symbol::Category(base.name().into()),
                    entry.place.to_span(),
                );
            }
            for &field in TimingField::ALL {
                let Some(source) = scope.category_timing(at, field) else { continue };
                let (symbol, value) =
                    (Symbol::Timing(Arc::clone(&name), field), timing(scope, source, field));
                match scope.balance.timing(at, field) {
                    Some(entry) => self.assign(symbol, entry, value),
                    None if source != Variable::Timing(at, field) => {
                        self.set(symbol, value, ValueOrigin::Inherited(symbol_of(scope, source)));
                    }
                    None if field.is_required() => {}
                    None => self.set(symbol, value, ValueOrigin::Default),
                }
            }
            self.categories.push(name);
        }
    }

    /// `failed` is the positions of the rules that could not be read.
    pub fn add_rules(&mut self, scope: &FormulaScope<'_>, rules: &Rules, failed: &[usize]) {
        for (section, _, table) in rules.sections() {
            for key in table.keys() {
                let Some(at) = scope.rules.find(section, key.name) else { continue };
                let value = setting(table, key.name).filter(|_| !failed.contains(&at));
                let symbol = Symbol::Rule(section, key.name);
                match scope.rules.all[at].stated {
                    Some(entry) => self.assign(symbol, entry, value),
                    None => self.set(symbol, value, ValueOrigin::Default),
                }
            }
        }
    }

    pub fn add_moves(&mut self, scope: &FormulaScope<'_>, moves: &[StatedMove<'_>]) {
        for &(name, item) in
            scope.declared.removed.iter().filter(|it| scope.declared.find(it.0).is_none())
        {
            self.add_text_reference(Symbol::Move(name.into()), item.to_span());
        }
        // About what the shipped moves need, which spares the tables from growing.
        self.definitions.reserve(moves.len() * 7);
        self.values.reserve(moves.len() * 12);
        for (at, stated) in moves.iter().enumerate().filter(|it| !it.1.declared.duplicate) {
            let (header, name) = (stated.declared.entry, Arc::from(stated.declared.entry.name));
            self.definitions.insert(Symbol::Move(Arc::clone(&name)), header.key.to_span());
            self.add_move_timing(scope, at, &name);
            self.add_move_keys(stated, &name);
            self.moves.push(name);
        }
    }

    fn add_move_timing(&mut self, scope: &FormulaScope<'_>, at: usize, name: &Arc<str>) {
        let symbol = |key| Symbol::MoveKey(Arc::clone(name), key);
        let category = scope.balance.category(at).map(|at| Arc::clone(&self.categories[at]));
        if let Some(category) = &category {
            let origin = scope.balance.listed(at).map_or(ValueOrigin::Default, |item| {
                let (key, value) = (item.to_span(), item.to_span());
                let (inputs, items) = (Vec::new(), Vec::new());
                ValueOrigin::Assigned(Assignment { key, value, text: None, inputs, items })
            });
            self.set(symbol("category"), Some(TypedValue::Category(Arc::clone(category))), origin);
        }
        for &field in TimingField::ALL {
            let value = scope.move_timing(at, field).and_then(|it| timing(scope, it, field));
            if let Some(entry) = scope.balance.own(at, field) {
                self.assign(symbol(field.name()), entry, value);
            } else if let Some(category) = &category {
                let origin = ValueOrigin::Inherited(Symbol::Timing(Arc::clone(category), field));
                self.set(symbol(field.name()), value, origin);
            }
        }
    }

    fn add_move_keys(&mut self, stated: &StatedMove<'_>, name: &Arc<str>) {
        let (symbol, written) =
            (|key| Symbol::MoveKey(Arc::clone(name), key), &stated.declared.table);
        let kind = stated.kind.map(TypedValue::Kind);
        for (key, value) in [("kind", kind), ("external", None), ("formerly", None)] {
            written.get(key).inspect(|&entry| self.assign(symbol(key), entry, value));
        }
        if let Some(list) = written.get("formerly") {
            let names = list.items().filter_map(|item| Some(item.as_text()?.to_owned()));
            self.former_names.insert(Arc::clone(name), names.collect());
        }
        let tables = [Some(stated.form() as &dyn KeyTable), stated.action().map(|it| it.table())];
        for table in tables.into_iter().flatten() {
            let mut values = None;
            for key in table.keys() {
                let Some(entry) = written.get(key.name) else { continue };
                let values = values.get_or_insert_with(|| table.entries());
                let at = values.iter().position(|(other, _)| other.name == key.name);
                let at = at.filter(|_| stated.trusts(&[key.name]));
                let value = at.map(|at| TypedValue::of(key, values.swap_remove(at).1));
                self.assign(symbol(key.name), entry, value);
            }
        }
    }

    pub fn add_fields(&mut self, scope: &FormulaScope<'_>, stated: &StatedFields) {
        for &(place, at) in &stated.named_moves {
            self.add_text_reference(move_symbol(scope, at), place.to_span());
        }
        let is_kept = |owner: &FieldOwner| !matches!(owner, FieldOwner::Move(at) if scope.declared.moves[*at].duplicate);
        let owners = scope.all_field_owners().take_while(|_| !scope.fields.all.is_empty());
        for owner in owners.filter(is_kept) {
            let owners = scope.field_owners(owner).unwrap_or_else(|| vec![owner]);
            for field in 0..scope.fields.all.len() {
                let Some(source) = stated.source(&owners, field) else { continue };
                let [symbol, from] =
                    [owner, source].map(|it| symbol_of(scope, Variable::Field(it, field)));
                let value = stated.own(source, field).cloned().map(TypedValue::Field);
                match scope.field_entry(owner, field) {
                    Some(entry) => self.assign(symbol, entry, value),
                    None if source != owner => {
                        self.set(symbol, value, ValueOrigin::Inherited(from))
                    }
                    None => {}
                }
            }
        }
        self.fields.extend(scope.fields.all.iter().filter_map(|field| field.definition.clone()));
        for header in scope.fields.all.iter().map(|field| field.header) {
            self.definitions.insert(Symbol::Field(header.name.into()), header.key.to_span());
        }
    }

    fn add_text_reference(&mut self, symbol: Symbol, span: Span) {
        self.references.push(Reference { symbol, span, notation: Notation::Text });
    }

    fn assign(&mut self, symbol: Symbol, entry: TomlEntry<'_>, value: Option<TypedValue>) {
        let assignment = Assignment {
            key: entry.key.to_span(),
            value: entry.place.to_span(),
            text: entry.as_text().map(str::to_owned),
            inputs: Vec::new(),
            items: entry.items().map(|item| item.place.to_span()).collect(),
        };
        self.definitions.insert(symbol.clone(), assignment.key);
        self.set(symbol, value, ValueOrigin::Assigned(assignment));
    }

    fn set(&mut self, symbol: Symbol, value: Option<TypedValue>, origin: ValueOrigin) {
        self.values.insert(symbol, TracedValue { value, origin });
    }
}

/// The value of the key `name` in `table`, if it has one.
pub(super) fn setting(table: &dyn KeyTable, name: &str) -> Option<TypedValue> {
    let (key, value) = table.entries().into_iter().find(|(key, _)| key.name == name)?;
    Some(TypedValue::of(key, value))
}

fn timing(scope: &FormulaScope<'_>, variable: Variable, field: TimingField) -> Option<TypedValue> {
    scope.rounded(variable).map(|number| TypedValue::Number(number, field.range().unit))
}

pub(super) fn move_symbol(scope: &FormulaScope<'_>, at: usize) -> Symbol {
    Symbol::Move(scope.declared.moves[at].entry.name.into())
}

pub(super) fn symbol_of(scope: &FormulaScope<'_>, variable: Variable) -> Symbol {
    let of_move = |at: usize| scope.declared.moves[at].entry.name.into();
    let category = |at: usize| scope.balance.categories.all[at].name.into();
    match variable {
        Variable::Timing(at, field) => Symbol::Timing(category(at), field),
        Variable::Own(at, field) => Symbol::MoveKey(of_move(at), field.name()),
        Variable::MoveKey(at, key) => Symbol::MoveKey(of_move(at), key),
        Variable::Field(owner, field) => {
            let name = scope.fields.all[field].header.name.into();
            match owner {
                FieldOwner::Default => Symbol::Field(name),
                FieldOwner::Category(at) => Symbol::CategoryField(category(at), name),
                FieldOwner::Move(at) => Symbol::MoveField(of_move(at), name),
            }
        }
        Variable::Rule(at) => {
            Symbol::Rule(scope.rules.all[at].section, scope.rules.all[at].key.name)
        }
    }
}
