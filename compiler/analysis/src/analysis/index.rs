//! Copies names and values out of the passes' borrowed trees, before those are freed.

use std::collections::HashMap;
use std::sync::Arc;

use setpiece_playbook::settings::KeyTable;
use setpiece_playbook::{Category, Named, Rules};

use super::symbol::{
    Assignment, Notation, Reference, Symbol, TracedValue, TypedValue, ValueOrigin,
};
use crate::diagnostic::SourcePlace;
use crate::files::{FileRole, SourceFile};
use crate::read::StatedMove;
use crate::scope::{FormulaScope, Mentioned, Variable};
use crate::span::Span;
use crate::syntax::{ROOT_TABLE, TomlDocument, TomlEntry, key_uses, written_range};
use crate::timing::TimingField;

/// Every definition, reference and value of a playbook, as far as its errors let them be known.
#[derive(Clone, Debug, Default)]
pub(super) struct SourceIndex {
    /// Each symbol's name, where it is defined.
    pub definitions: HashMap<Symbol, Span>,
    /// In the order of the source.
    pub references: Vec<Reference>,
    /// All but the defaults of a move's keys, which follow from its kind.
    pub values: HashMap<Symbol, TracedValue>,
    /// The files that parsed with no error.
    pub sound_files: Vec<usize>,
}

impl SourceIndex {
    pub fn add_categories(&mut self, scope: &FormulaScope<'_>, balance: &TomlDocument<'_>) {
        let categories = balance.root().get("categories").and_then(TomlEntry::as_table);
        for header in categories.unwrap_or_default().iter() {
            if let Some(category) = Category::from_name(header.name) {
                self.definitions.insert(Symbol::Category(category), header.key.to_span());
            }
            let list = header.as_table().and_then(|table| table.get("moves"));
            for item in list.into_iter().flat_map(TomlEntry::items) {
                let symbol = item.as_text().and_then(|name| find_move(scope, name));
                let (span, notation) = (item.place.to_span(), Notation::Text);
                self.references.extend(symbol.map(|symbol| Reference { symbol, span, notation }));
            }
        }
        for &category in Category::ALL {
            for &field in TimingField::ALL {
                let value = timing(scope, Variable::Timing(category, field), field);
                let symbol = Symbol::Timing(category, field);
                match scope.balance.timing(category, field) {
                    Some(entry) => self.assign(symbol, entry, value),
                    None if field.is_required() => {}
                    None => self.set(symbol, value, ValueOrigin::Default),
                }
            }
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

    pub fn add_moves(&mut self, scope: &FormulaScope<'_>, stated: &[Option<StatedMove<'_>>]) {
        let moves = scope.declared.moves.iter().zip(stated).enumerate();
        for (at, (declared, stated)) in moves.filter(|(_, (declared, _))| !declared.duplicate) {
            let name = Arc::from(declared.entry.name);
            self.definitions.insert(Symbol::Move(Arc::clone(&name)), declared.entry.key.to_span());
            self.add_move_timing(scope, at, &name);
            if let Some(stated) = stated {
                self.add_move_keys(stated, &name);
            }
        }
    }

    fn add_move_timing(&mut self, scope: &FormulaScope<'_>, at: usize, name: &Arc<str>) {
        let symbol = |key| Symbol::MoveKey(Arc::clone(name), key);
        if let Some(category) = scope.balance.category(at) {
            let origin = scope.balance.listed(at).map_or(ValueOrigin::Default, |item| {
                let (key, value) = (item.to_span(), item.to_span());
                let (inputs, items) = (Vec::new(), Vec::new());
                ValueOrigin::Assigned(Assignment { key, value, text: None, inputs, items })
            });
            self.set(symbol("category"), Some(TypedValue::Category(category)), origin);
            for &field in TimingField::ALL {
                let value = timing(scope, Variable::Timing(category, field), field);
                self.set(
                    symbol(field.name()),
                    value,
                    ValueOrigin::Inherited(Symbol::Timing(category, field)),
                );
            }
        }
        if let Some(entry) = scope.balance.cooldown(at) {
            let field = TimingField::Cooldown;
            self.assign(symbol(field.name()), entry, timing(scope, Variable::Cooldown(at), field));
        }
    }

    fn add_move_keys(&mut self, stated: &StatedMove<'_>, name: &Arc<str>) {
        let symbol = |key| Symbol::MoveKey(Arc::clone(name), key);
        if let Some(entry) = stated.table.get("kind") {
            let kind = stated.action.as_ref().map(|action| TypedValue::Kind(action.kind()));
            self.assign(symbol("kind"), entry, kind);
        }
        let tables =
            [Some(&stated.form as &dyn KeyTable), stated.action.as_ref().map(|it| it.table())];
        for table in tables.into_iter().flatten() {
            let mut values = table.entries();
            for key in table.keys() {
                let Some(entry) = stated.table.get(key.name) else { continue };
                let at = values.iter().position(|(other, _)| other.name == key.name);
                let at = at.filter(|_| stated.trusts(&[key.name]));
                let value = at.map(|at| TypedValue::of(key, values.swap_remove(at).1));
                self.assign(symbol(key.name), entry, value);
            }
        }
    }

    /// Adds the names in keys and formulas. Call it last, once every formula has been read.
    pub fn add_references<'a>(
        &mut self,
        scope: &FormulaScope<'_>,
        files: &[SourceFile<'_>],
        documents: impl Iterator<Item = &'a TomlDocument<'a>>,
    ) {
        for document in documents {
            let at = document.place().file;
            if files[at].readable && document.parsed_text == files[at].text {
                self.sound_files.push(at);
            }
            self.add_key_references(scope, document, &files[at].role);
        }
        let mut inputs = HashMap::<Span, Vec<Symbol>>::new();
        for mention in scope.mentions.take() {
            let string = mention.string.to_span();
            let symbol = match mention.target {
                Mentioned::Category(category) => Symbol::Category(category),
                Mentioned::Move(at) => Symbol::Move(move_name(scope, at)),
                Mentioned::Value(variable) => {
                    let symbol = symbol_of(scope, variable);
                    inputs.entry(string).or_default().push(symbol.clone());
                    symbol
                }
            };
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
        // The tables whose keys are names of moves, and of categories.
        let (of_moves, of_categories) = match role {
            FileRole::Balance => ("cooldowns", Some("categories")),
            FileRole::Expect => ("moves", Some("categories")),
            FileRole::Moveset(_) => ("moves", None),
            FileRole::Rules | FileRole::Stray(_) => return,
        };
        let uses = key_uses(document.parsed_text);
        let id =
            |name| uses.iter().find(|it| it.table == ROOT_TABLE && it.name == name).map(|it| it.id);
        let (of_moves, of_categories) = (id(of_moves), of_categories.and_then(id));
        for key in &uses {
            let symbol = match Some(key.table) {
                table if table == of_moves => find_move(scope, &key.name),
                table if table == of_categories => {
                    Category::from_name(&key.name).map(Symbol::Category)
                }
                _ => None,
            };
            let span = SourcePlace::new(document.place().file, key.span.clone()).to_span();
            let symbol = symbol.filter(|symbol| self.definitions.get(symbol) != Some(&span));
            self.references.extend(symbol.map(|symbol| Reference {
                symbol,
                span,
                notation: Notation::Key,
            }));
        }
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

fn move_name(scope: &FormulaScope<'_>, at: usize) -> Arc<str> {
    scope.declared.moves[at].entry.name.into()
}

fn find_move(scope: &FormulaScope<'_>, name: &str) -> Option<Symbol> {
    scope.declared.find(name).map(|at| Symbol::Move(move_name(scope, at)))
}

fn symbol_of(scope: &FormulaScope<'_>, variable: Variable) -> Symbol {
    match variable {
        Variable::Timing(category, field) => Symbol::Timing(category, field),
        Variable::Cooldown(at) => {
            Symbol::MoveKey(move_name(scope, at), TimingField::Cooldown.name())
        }
        Variable::Rule(at) => {
            Symbol::Rule(scope.rules.all[at].section, scope.rules.all[at].key.name)
        }
    }
}
