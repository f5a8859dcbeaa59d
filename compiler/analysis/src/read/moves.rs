//! Reads one `[moves.Name]` table over its kind's defaults.

use std::ops::Deref;

use setpiece_playbook::settings::{KeySpec, KeyTable as _, Shape, Value};
use setpiece_playbook::{Action, Form, Kind, Named};

use super::values::read_value;
use crate::cache::MoveValues;
use crate::declarations::DeclaredMove;
use crate::diagnostic::{Code, ProblemReport, Remedy};
use crate::formula::Formula;
use crate::scope::{FormulaScope, Variable};
use crate::syntax::TomlEntry;
use crate::text::{Truncated, one_of};
use crate::timing::TimingField;

/// The keys of a move that no table of the playbook crate has.
const OTHER_KEYS: [&str; 4] = ["kind", "external", "fields", "formerly"];

const OWN_KEY: &str = "a key of your own is declared in fields.toml";

/// A move as its table states it.
pub(crate) struct StatedMove<'a> {
    pub declared: &'a DeclaredMove<'a>,
    values: ValuesOwner<'a>,
    /// Keys that were meant to be set, but hold their defaults because of an error.
    failed: Vec<&'static str>,
}

enum ValuesOwner<'a> {
    Cache(&'a MoveValues),
    ThisRun(Box<MoveValues>),
}

impl Deref for StatedMove<'_> {
    type Target = MoveValues;

    fn deref(&self) -> &MoveValues {
        match &self.values {
            ValuesOwner::Cache(values) => values,
            ValuesOwner::ThisRun(values) => values,
        }
    }
}

impl StatedMove<'_> {
    /// Whether its values are cached, which they are only if it trusts them all.
    pub fn is_cached(&self) -> bool {
        matches!(self.values, ValuesOwner::Cache(_))
    }

    /// Whether these keys hold what the designer meant, and not a default left by an earlier error.
    pub fn trusts(&self, keys: &[&str]) -> bool {
        let DeclaredMove { lost_key, table, .. } = self.declared;
        self.is_cached()
            || !keys
                .iter()
                .any(|key| self.failed.contains(key) || (*lost_key && table.get(key).is_none()))
    }
}

/// Reads the move at position `move_index`, unless its cache has the values.
pub(crate) fn read_move<'a>(
    move_index: usize,
    scope: &FormulaScope<'a>,
    report: &mut ProblemReport,
) -> StatedMove<'a> {
    let declared = &scope.declared.moves[move_index];
    let Some(slot) = declared.slot else { return read_table(move_index, scope, report) };
    let cached =
        |values| StatedMove { declared, values: ValuesOwner::Cache(values), failed: Vec::new() };
    if let Some(values) = slot.get() {
        let holds = |&(key, was)| scope.rounded(Variable::MoveKey(move_index, key)) == Some(was);
        return match values.formulas.iter().all(holds) {
            true => cached(values),
            false => read_table(move_index, scope, report),
        };
    }
    // A mention is a reference in a row, whose value `formulas` does not follow.
    let before = (report.count(), scope.mentions.borrow().len());
    let stated = read_table(move_index, scope, report);
    let after = (report.count(), scope.mentions.borrow().len());
    match stated.values {
        ValuesOwner::ThisRun(values)
            if before == after && stated.failed.is_empty() && !declared.lost_key =>
        {
            // A clone of the analysis may fill the slot first, with its own formulas' values.
            match slot.set(*values) {
                Ok(()) => read_move(move_index, scope, report),
                Err(own) => StatedMove { values: ValuesOwner::ThisRun(own.into()), ..stated },
            }
        }
        ValuesOwner::ThisRun(_) | ValuesOwner::Cache(_) => stated,
    }
}

fn read_table<'a>(
    move_index: usize,
    scope: &FormulaScope<'a>,
    report: &mut ProblemReport,
) -> StatedMove<'a> {
    let declared = &scope.declared.moves[move_index];
    let (table, mut failed, mut formulas) = (&declared.table, Vec::new(), Vec::new());
    let kind = table.get("kind").and_then(|entry| kind(entry, report));
    let external = table.get("external").map(|entry| entry.switch(report));
    failed.extend((external == Some(None)).then_some("external"));
    let is_external = external == Some(Some(true));
    let plain = if is_external { Form::without_kind } else { Form::default };
    let (mut form, mut action) = (kind.map_or_else(plain, Kind::form), kind.map(Kind::action));

    for entry in table.iter().filter(|entry| !OTHER_KEYS.contains(&entry.name)) {
        let tables = [Some(&mut form as _), action.as_mut().map(Action::table_mut)];
        let found = tables.into_iter().flatten().find_map(|table| {
            Some((table.keys().iter().find(|key| key.name == entry.name)?, table))
        });
        let Some((key, table)) = found else {
            failed.extend(foreign_key(entry, declared, kind, scope, report));
            continue;
        };
        let value = match (key.shape, entry.as_text()) {
            (Shape::Number(_), Some(_)) => (scope.rounded(Variable::MoveKey(move_index, key.name)))
                .inspect(|&number| formulas.push((key.name, number)))
                .map(|number| Value::Number(number as f32)),
            _ => read_value(entry, key, scope, report),
        };
        match value {
            Some(value) => table.set(key, value),
            None => failed.push(key.name),
        }
    }

    let mut values = Box::new(MoveValues::new(form, action, is_external));
    values.is_plain =
        formulas.is_empty() && ["fields", "formerly"].iter().all(|it| table.get(it).is_none());
    values.formulas = formulas.into();
    let mut stated = StatedMove { declared, values: ValuesOwner::ThisRun(values), failed };
    if table.get("kind").is_none() && !is_external && stated.trusts(&["kind", "external"]) {
        report_no_kind(declared, scope, report);
        // It is probably a slip for an inherited move, which has an input.
        stated.failed.extend((declared.layers[0] > 0).then_some("input"));
    }
    stated
}

fn report_no_kind(
    declared: &DeclaredMove<'_>,
    scope: &FormulaScope<'_>,
    report: &mut ProblemReport,
) {
    let (header, name) = (declared.entry, Truncated(declared.entry.name));
    if declared.layers[0] == 0 {
        report
            .add(Code::MissingKey, header.key, format!("`{name}` has no `kind`"))
            .help(format!("add a line such as `kind = \"shot\"`; {}", kinds()));
        return;
    }
    let inherited = scope.declared.moves.iter().filter(|it| it.layers[0] < declared.layers[0]);
    let removal = scope.declared.removal(header.name);
    let meant = report.closest(header.name, inherited.map(|it| it.entry.name));
    let meant = meant.filter(|_| removal.is_none());
    let message = format!("there is no move `{name}` to change, and this one has no `kind`");
    let problem = report.add(Code::UnknownMove, header.key, message);
    if let Some(removal) = removal {
        problem.also(removal, "it is removed here");
    }
    problem
        .suggest(meant)
        .remedy(meant.map(|meant| header.respell_key(meant).with_certainty(false)))
        .help("to define a new move, give it a `kind` or `external = true`");
}

fn kinds() -> String {
    format!("the kinds are {}", Kind::NAMES.join(", "))
}

fn kind(entry: TomlEntry<'_>, report: &mut ProblemReport) -> Option<Kind> {
    let at = entry.position_or(Kind::NAMES, Code::UnknownKind, report, |name| {
        (format!("there is no kind `{name}`"), kinds())
    });
    at.map(|at| Kind::ALL[at])
}

fn own_keys(kind: Kind) -> impl Iterator<Item = &'static str> + Clone {
    kind.action().table().keys().iter().map(|key: &KeySpec| key.name)
}

/// Reports a key that the move does not have, and returns the one probably meant.
fn foreign_key(
    entry: TomlEntry<'_>,
    declared: &DeclaredMove<'_>,
    kind: Option<Kind>,
    scope: &FormulaScope<'_>,
    report: &mut ProblemReport,
) -> Option<&'static str> {
    let (header, stated) = (declared.entry, declared.table.get("kind"));
    let (name, owner) = (Truncated(entry.name), Truncated(header.name));
    let owners: Vec<_> =
        Kind::ALL.iter().filter(|&&other| own_keys(other).any(|key| key == entry.name)).collect();
    // A variant that changes a move's kind leaves the old kind's keys behind.
    if !owners.is_empty() && stated.is_some_and(|it| scope.declared.is_later(it.key, entry.key)) {
        return None;
    }
    if scope.fields.find(entry.name).is_some() {
        let message = format!("`{name}` is one of the team's fields, and goes under `fields`");
        report.add(Code::UnknownKey, entry.key, message).help(format!("write `fields.{name}`"));
        return None;
    }
    if !owners.is_empty() {
        let owners = one_of(owners.iter().map(|owner| owner.name()));
        if stated.is_none() && declared.is_external() {
            report
                .add(
                    Code::KeyOfOtherKind,
                    entry.key,
                    format!("`{owner}` has no kind, and so no `{name}`"),
                )
                .note(format!("this is for {owners}"))
                .help("give it a `kind` too, or declare a field of your own in fields.toml");
        }
        // With no kind to go by, any kind's key may be right.
        let (kind, stated) = kind.zip(stated)?;
        report
            .add(Code::KeyOfOtherKind, entry.key, format!("the kind `{kind}` has no key `{name}`"))
            .note(format!("this is for {owners}"))
            .also(stated.place, "the kind is chosen here")
            .help(format!("remove it, or use this kind's own {}", one_of(own_keys(kind))));
        return None;
    }
    if entry.name == "category" {
        report
            .add(Code::UnknownKey, entry.key, "a move does not name its own category")
            .help(format!("in balance.toml, add \"{owner}\" to the category's `moves`"));
        return None;
    }

    let kinds = Kind::ALL.iter().filter(|&&other| kind.is_none_or(|kind| kind == other));
    let common = Form::default().keys().iter().map(|key| key.name);
    let known = kinds.flat_map(|&kind| own_keys(kind)).chain(common).chain(OTHER_KEYS);
    let meant = TimingField::from_name(entry.name).map(TimingField::name).or_else(|| {
        report.closest(entry.name, known.clone().chain(TimingField::NAMES.iter().copied()))
    });
    if let Some(field) = meant.and_then(TimingField::from_name) {
        timing_in_move(entry, header, field, scope, report);
        return None;
    }
    let problem = match kind {
        Some(kind) => report
            .add(Code::UnknownKey, entry.key, format!("the kind `{kind}` has no key `{name}`"))
            .suggest(meant)
            .help(format!("its keys are {}; {OWN_KEY}", known.collect::<Vec<_>>().join(", "))),
        None => report.add(Code::UnknownKey, entry.key, format!("no move has a key `{name}`")),
    };
    problem.suggest(meant).help(OWN_KEY).remedy(meant.map(|meant| entry.respell_key(meant)));
    meant
}

fn timing_in_move(
    entry: TomlEntry<'_>,
    header: TomlEntry<'_>,
    field: TimingField,
    scope: &FormulaScope<'_>,
    report: &mut ProblemReport,
) {
    let (name, field_name) = (Truncated(header.name), field.name());
    let help = match field.own_table() {
        Some(table) => format!(
            "in balance.toml, change its category's `{field_name}`, or give `{name}` its own under \
             `[{table}]`"
        ),
        None => format!(
            "in balance.toml, change its category's `{field_name}`, or list `{name}` in another \
             category"
        ),
    };
    let message =
        format!("`{name}` states its own {field_name}, but timing belongs in balance.toml");
    // A second move of the same name has no timing of its own, and the fix goes by the name.
    let named = scope.declared.find(header.name);
    let named = named.filter(|&at| scope.declared.moves[at].entry.name == header.name);
    let category = named.and_then(|at| scope.balance.category(at));
    let remedy =
        Formula::read(entry, &mut ProblemReport::default()).map(|formula| Remedy::MoveTiming {
            name: header.name.to_owned(),
            key: entry.name.to_owned(),
            field,
            value: entry.place,
            is_literal: formula.references().next().is_none(),
            category: category.map(|at| scope.balance.categories.all[at].name.to_owned()),
            is_inherited: category
                .and(named)
                .is_some_and(|at| scope.balance.own(at, field).is_none()),
        });
    report
        .add(Code::TimingInMove, entry.key, message)
        .note("remove this")
        .help(help)
        .remedy(remedy);
}
