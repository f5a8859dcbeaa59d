//! Reads one `[moves.Name]` table over its kind's defaults.

use setpiece_playbook::settings::{KeySpec, KeyTable as _};
use setpiece_playbook::{Action, Form, Kind, Named};

use super::values::read_value;
use crate::declarations::DeclaredMove;
use crate::diagnostic::{Code, ProblemReport, Remedy};
use crate::formula::Formula;
use crate::scope::FormulaScope;
use crate::syntax::{TomlEntry, TomlTable};
use crate::text::{Truncated, one_of};
use crate::timing::TimingField;

/// A move as its table states it.
pub(crate) struct StatedMove<'a> {
    pub header: TomlEntry<'a>,
    pub table: TomlTable<'a>,
    pub form: Form,
    /// Its kind's own values, if its kind could be read.
    pub action: Option<Action>,
    /// Keys that were meant to be set, but hold their defaults because of an error.
    failed: Vec<&'static str>,
    /// Whether a syntax error took out a key, which could be any that is absent.
    lost_key: bool,
}

impl StatedMove<'_> {
    /// Whether these keys hold what the designer meant, and not a default left by an earlier error.
    pub fn trusts(&self, keys: &[&str]) -> bool {
        let doubtful = |key: &&str| {
            self.failed.contains(key) || (self.lost_key && self.table.get(key).is_none())
        };
        !keys.iter().any(doubtful)
    }
}

pub(crate) fn read_move<'a>(
    declaration: &DeclaredMove<'a>,
    scope: &FormulaScope<'a>,
    report: &mut ProblemReport,
) -> Option<StatedMove<'a>> {
    let header = declaration.entry;
    let table = header.table(report)?;
    let kind = table.get("kind").and_then(|entry| kind(entry, report));
    let (mut form, mut action) =
        (kind.map_or_else(Form::default, Kind::form), kind.map(Kind::action));
    let mut failed = Vec::new();

    for entry in table.iter().filter(|entry| entry.name != "kind") {
        let tables = [Some(&mut form as _), action.as_mut().map(Action::table_mut)];
        let found = tables.into_iter().flatten().find_map(|table| {
            Some((table.keys().iter().find(|key| key.name == entry.name)?, table))
        });
        match found {
            Some((key, table)) => match read_value(entry, key, scope, report) {
                Some(value) => table.set(key, value),
                None => failed.push(key.name),
            },
            None => failed.extend(foreign_key(entry, header, table, kind, report)),
        }
    }

    let lost_key = declaration.document.lost_key_of(header);
    let stated = StatedMove { header, table, form, action, failed, lost_key };
    if stated.table.get("kind").is_none() && stated.trusts(&["kind"]) {
        report
            .add(
                Code::MissingKey,
                header.key,
                format!("`{}` has no `kind`", Truncated(header.name)),
            )
            .help(format!("add a line such as `kind = \"shot\"`; {}", kinds()));
    }
    Some(stated)
}

fn kinds() -> String {
    format!("the kinds are {}", Kind::NAMES.join(", "))
}

fn kind(entry: TomlEntry<'_>, report: &mut ProblemReport) -> Option<Kind> {
    let name = entry.text(report)?;
    let kind = Kind::from_name(name);
    if kind.is_none() {
        let meant = report.closest(name, Kind::NAMES.iter().copied());
        let message = format!("there is no kind `{}`", Truncated(name));
        report
            .add(Code::UnknownKind, entry.place, message)
            .suggest(meant)
            .remedy(meant.map(|meant| entry.respell_text(meant)))
            .help(kinds());
    }
    kind
}

fn own_keys(kind: Kind) -> impl Iterator<Item = &'static str> + Clone {
    kind.action().table().keys().iter().map(|key: &KeySpec| key.name)
}

/// Reports a key that the move does not have, and returns the one probably meant.
fn foreign_key(
    entry: TomlEntry<'_>,
    header: TomlEntry<'_>,
    table: TomlTable<'_>,
    kind: Option<Kind>,
    report: &mut ProblemReport,
) -> Option<&'static str> {
    let (name, owner) = (Truncated(entry.name), Truncated(header.name));
    let owners: Vec<_> =
        Kind::ALL.iter().filter(|&&other| own_keys(other).any(|key| key == entry.name)).collect();
    if !owners.is_empty() {
        // With no kind to go by, any kind's key may be right.
        let (kind, stated) = kind.zip(table.get("kind"))?;
        let owners = one_of(owners.iter().map(|owner| owner.name()));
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
    let known = kinds.flat_map(|&kind| own_keys(kind)).chain(common).chain(["kind"]);
    let meant = TimingField::from_name(entry.name).map(TimingField::name).or_else(|| {
        report.closest(entry.name, known.clone().chain(TimingField::NAMES.iter().copied()))
    });
    if let Some(field) = meant.and_then(TimingField::from_name) {
        timing_in_move(entry, header, field, report);
        return None;
    }
    let problem = match kind {
        Some(kind) => report
            .add(Code::UnknownKey, entry.key, format!("the kind `{kind}` has no key `{name}`"))
            .suggest(meant)
            .help(format!("its keys are {}", known.collect::<Vec<_>>().join(", "))),
        None => report.add(Code::UnknownKey, entry.key, format!("no move has a key `{name}`")),
    };
    problem.suggest(meant).remedy(meant.map(|meant| entry.respell_key(meant)));
    meant
}

fn timing_in_move(
    entry: TomlEntry<'_>,
    header: TomlEntry<'_>,
    field: TimingField,
    report: &mut ProblemReport,
) {
    let (name, field_name) = (Truncated(header.name), field.name());
    let help = match field {
        TimingField::Cooldown => format!(
            "in balance.toml, change its category's `cooldown`, or give `{name}` its own under \
             `[cooldowns]`"
        ),
        _ => format!(
            "in balance.toml, change its category's `{field_name}`, or list `{name}` in another \
             category"
        ),
    };
    let message =
        format!("`{name}` states its own {field_name}, but timing belongs in balance.toml");
    let remedy =
        Formula::read(entry, &mut ProblemReport::default()).map(|formula| Remedy::MoveTiming {
            name: header.name.to_owned(),
            key: entry.name.to_owned(),
            field,
            value: entry.place,
            is_literal: formula.references().next().is_none(),
        });
    report
        .add(Code::TimingInMove, entry.key, message)
        .note("remove this")
        .help(help)
        .remedy(remedy);
}
