//! Reads one value in the shape that its key asks for.

use setpiece_playbook::limits::MAX_ROWS;
use setpiece_playbook::settings::{Entries, JOINT, KeySpec, Shape, Value};

use crate::chord;
use crate::diagnostic::{Code, ProblemReport};
use crate::scope::FormulaScope;
use crate::syntax::TomlEntry;

/// The value, or nothing if it has an error.
pub(super) fn read_value<'a>(
    entry: TomlEntry<'a>,
    key: &KeySpec,
    scope: &FormulaScope<'a>,
    report: &mut ProblemReport,
) -> Option<Value> {
    match key.shape {
        Shape::Number(range) => scope.number(entry, range, report).map(Value::Number),
        Shape::Flag => entry.switch(report).map(Value::Flag),
        Shape::Choice(names) => choice(entry, names, report).map(Value::Choice),
        Shape::Set(names) => {
            let moves = each(entry.list(report)?, |item| choice(item, names, report))?;
            Some(Value::Set(moves.iter().fold(0, |bits, move_index| bits | 1 << move_index)))
        }
        Shape::Chord => {
            let chord = chord::parse(entry.text(report)?, report.speller());
            chord.map_err(|mistake| mistake.report(entry, report)).ok().map(Value::Chord)
        }
        Shape::Angles => {
            let angles = each(entry.list(report)?, |item| scope.number(item, JOINT, report))?;
            let pair = <[f32; 2]>::try_from(angles.as_slice()).ok();
            if pair.is_none() {
                let message = format!("`{}` needs two angles, not {}", key.name, angles.len());
                report
                    .add(Code::WrongType, entry.place, message)
                    .help("give the angle forward and then the angle sideways, such as `[45, 0]`");
            }
            pair.map(Value::Angles)
        }
        Shape::Rows(keys) => {
            let rows = entry.list(report)?;
            if let Some(extra) = rows.clone().nth(MAX_ROWS) {
                let message = format!("`{}` has more rows than the limit of {MAX_ROWS}", key.name);
                report.add(Code::LimitExceeded, extra.place, message).note("the first too many");
                return None;
            }
            each(rows, |item| row(item, keys, scope, report)).map(Value::Rows)
        }
    }
}

/// Reads every item, even after one fails, so that each error is reported.
pub(super) fn each<'a, T>(
    items: impl IntoIterator<Item = TomlEntry<'a>>,
    mut read: impl FnMut(TomlEntry<'a>) -> Option<T>,
) -> Option<Vec<T>> {
    let mut failed = false;
    let values = items.into_iter().filter_map(|item| {
        let value = read(item);
        failed |= value.is_none();
        value
    });
    let values = values.collect();
    (!failed).then_some(values)
}

fn choice(entry: TomlEntry<'_>, names: &[&'static str], report: &mut ProblemReport) -> Option<u8> {
    entry.position_in(names, report).map(|at| at as u8)
}

fn row<'a>(
    item: TomlEntry<'a>,
    keys: &'static [KeySpec],
    scope: &FormulaScope<'a>,
    report: &mut ProblemReport,
) -> Option<Entries> {
    let Some(table) = item.as_table() else {
        item.wrong_type("a row", "a row is keys in braces, such as `{ at = 0.3 }`", report);
        return None;
    };
    each(table.iter(), |entry| {
        let Some(key) = keys.iter().find(|key| key.name == entry.name) else {
            let owner = format!("a row of `{}`", item.name);
            entry.unknown_key(&owner, keys.iter().map(|key| key.name), report);
            return None;
        };
        Some((key, read_value(entry, key, scope, report)?))
    })
}
