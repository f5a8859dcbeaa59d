//! Reads the values of a team's fields, and gives each move the nearest one that is set.

use std::sync::Arc;

use foldhash::HashMap;
use setpiece_playbook::limits::{MAX_LIST_ITEMS, MAX_TEXT_CHARS};
use setpiece_playbook::{FieldDefinition, FieldValue, Fields, KnownFieldType};

use super::values::each;
use crate::diagnostic::{Code, ProblemReport, SourcePlace};
use crate::formula::round;
use crate::scope::{FieldOwner, FormulaScope, Variable};
use crate::syntax::TomlEntry;
use crate::text::{Truncated, one_of};

/// Every value that a line gives a field.
#[derive(Default)]
pub(crate) struct StatedFields {
    /// By the owner and the field's position. It is nothing if the line has an error.
    values: HashMap<(FieldOwner, usize), Option<FieldValue>>,
    /// Each field's name, for the moves to share.
    names: Vec<Arc<str>>,
    /// Each value that names a move, with that move's position.
    pub named_moves: Vec<(SourcePlace, usize)>,
}

impl StatedFields {
    pub fn read(scope: &FormulaScope<'_>, report: &mut ProblemReport) -> Self {
        let names = scope.fields.names().map(Arc::from).collect();
        let mut stated = Self { names, ..Self::default() };
        for owner in scope.all_field_owners() {
            let table = match owner {
                FieldOwner::Default => {
                    for (field, declared) in scope.fields.all.iter().enumerate() {
                        declared.default.inspect(|&it| stated.add(owner, field, it, scope, report));
                    }
                    continue;
                }
                FieldOwner::Category(at) => &scope.balance.categories.all[at].table,
                FieldOwner::Move(at) if scope.declared.moves[at].is_plain() => continue,
                FieldOwner::Move(at) => &scope.declared.moves[at].table,
            };
            let Some(header) = table.get("fields") else { continue };
            header.table(report);
            for entry in table.nested("fields").iter() {
                let field = scope.fields.find(entry.name);
                match field {
                    Some(field) => stated.add(owner, field, entry, scope, report),
                    None => {
                        let meant = unknown_field(entry, scope, report);
                        meant.inspect(|&it| _ = stated.values.entry((owner, it)).or_default());
                    }
                }
            }
        }
        stated.report_missing(scope, report);
        stated
    }

    /// The value that `owner` itself gives a field.
    pub fn own(&self, owner: FieldOwner, field: usize) -> Option<&FieldValue> {
        self.values.get(&(owner, field))?.as_ref()
    }

    /// The first of `owners` that has a line for a field.
    pub fn source(&self, owners: &[FieldOwner], field: usize) -> Option<FieldOwner> {
        owners.iter().copied().find(|&owner| self.values.contains_key(&(owner, field)))
    }

    /// A move's values, for a playbook that has no error.
    pub fn of_move(&self, move_index: usize, scope: &FormulaScope<'_>) -> Fields {
        let mut fields = Fields::default();
        if self.names.is_empty() {
            return fields;
        }
        let owners = scope.field_owners(FieldOwner::Move(move_index)).unwrap_or_default();
        for (field, name) in self.names.iter().enumerate() {
            if let Some(value) = self.source(&owners, field).and_then(|it| self.own(it, field)) {
                fields.set(Arc::clone(name), value.clone());
            }
        }
        fields
    }

    fn report_missing(&self, scope: &FormulaScope<'_>, report: &mut ProblemReport) {
        let fields = scope.fields.all.iter().enumerate();
        for (field, declared) in
            fields.filter(|it| it.1.definition.as_ref().is_some_and(|it| it.is_required))
        {
            let moves = scope.declared.moves.iter().enumerate();
            for (at, each) in moves.filter(|(_, it)| !it.lost_key && !it.duplicate) {
                let Some(owners) = scope.field_owners(FieldOwner::Move(at)) else { continue };
                if self.source(&owners, field).is_none() {
                    let (name, key) = (Truncated(each.entry.name), Truncated(declared.header.name));
                    report
                        .add(
                            Code::MissingKey,
                            each.entry.key,
                            format!("`{name}` has no `fields.{key}`"),
                        )
                        .also(declared.header.key, "this field is required")
                        .help(format!(
                            "set `fields.{key}` here or for its category, or give it a `default`"
                        ));
                }
            }
        }
    }

    fn add<'a>(
        &mut self,
        owner: FieldOwner,
        field: usize,
        entry: TomlEntry<'a>,
        scope: &FormulaScope<'a>,
        report: &mut ProblemReport,
    ) {
        let declared = &scope.fields.all[field];
        let value = declared.definition.as_ref().and_then(|definition| {
            if declared.single_measure().is_some() {
                return scope.rounded(Variable::Field(owner, field)).map(FieldValue::Number);
            } else if !definition.is_list {
                return self.item(entry, field, definition, scope, report);
            }
            let items = entry.list(report)?;
            if let Some(extra) = items.clone().nth(MAX_LIST_ITEMS) {
                let name = Truncated(entry.name);
                let message = format!("`{name}` has more items than the limit of {MAX_LIST_ITEMS}");
                report.add(Code::LimitExceeded, extra.place, message).note("the first too many");
                return None;
            }
            let items = each(items, |item| self.item(item, field, definition, scope, report));
            Some(FieldValue::List(items?.into()))
        });
        self.values.insert((owner, field), value);
    }

    fn item<'a>(
        &mut self,
        entry: TomlEntry<'a>,
        field: usize,
        definition: &FieldDefinition,
        scope: &FormulaScope<'a>,
        report: &mut ProblemReport,
    ) -> Option<FieldValue> {
        let text = match definition.field_type.known() {
            KnownFieldType::Number | KnownFieldType::Integer => {
                let number = scope.exact(entry, scope.fields.all[field].measure()?, report)?;
                return Some(FieldValue::Number(round(number)));
            }
            KnownFieldType::Boolean => return entry.switch(report).map(FieldValue::Boolean),
            KnownFieldType::Text => entry.text_within(MAX_TEXT_CHARS, report)?,
            KnownFieldType::Choice => {
                let choices: Vec<_> = definition.choices.iter().map(String::as_str).collect();
                choices[entry.position_in(&choices, report)?]
            }
            KnownFieldType::Move => {
                let at = scope.declared.named_by_item(entry.text(report)?, entry, report).ok()?;
                self.named_moves.push((entry.place, at));
                scope.declared.moves[at].entry.name
            }
        };
        Some(FieldValue::Text(text.into()))
    }
}

/// Reports a key that is no field, and returns the position of the one probably meant.
fn unknown_field(
    entry: TomlEntry<'_>,
    scope: &FormulaScope<'_>,
    report: &mut ProblemReport,
) -> Option<usize> {
    let (name, meant) = (Truncated(entry.name), report.closest(entry.name, scope.fields.names()));
    if !scope.fields.partial {
        let others = match scope.fields.all.is_empty() {
            true => String::new(),
            false => format!(", or use {}", one_of(scope.fields.names())),
        };
        report
            .add(Code::UnknownField, entry.key, format!("there is no field `{name}`"))
            .suggest(meant)
            .remedy(meant.map(|meant| entry.respell_key(meant)))
            .help(format!("declare it in fields.toml, under `[fields.{name}]`{others}"));
    }
    scope.fields.find(meant?)
}
