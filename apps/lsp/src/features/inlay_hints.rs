//! Shows what the source leaves unsaid: each move's timing, each formula's value and each time's ticks.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use lsp_types::{InlayHint, InlayHintParams};
use setpiece_compiler::analysis::{
    OutlinePiece, PathStep, PieceRole, Symbol, TIMING, TypedValue, is_formula, outline, widen,
};
use setpiece_compiler::shown;
use setpiece_playbook::settings::{KeyTable, Shape, Unit, Value};
use setpiece_playbook::{FieldValue, Form, Micros, Printable, counted};

use super::OpenFile;

pub fn inlay_hints(file: &OpenFile<'_>, asked: &InlayHintParams) -> Option<Vec<InlayHint>> {
    let wanted = file.lines.offset(asked.range.start)..=file.lines.offset(asked.range.end);
    let assigned = file.analysis.assignments(file.id);
    let assigned: HashMap<_, _> =
        assigned.map(|(symbol, line)| (line.value.start, symbol)).collect();
    let (mut hints, mut seen) = (Vec::new(), HashSet::new());
    for piece in outline(file.lines.text) {
        let is_value = piece.role == PieceRole::Value;
        let end = if is_value { piece.span.end } else { piece.statement.end };
        let is_new_table = !is_value && piece.path.len() == 2 && seen.insert(piece.path.clone());
        let label = match assigned.get(&piece.span.start) {
            _ if !wanted.contains(&end) => None,
            _ if is_new_table => file.move_at(&piece.path).and_then(|name| timing(file, &name)),
            Some(symbol) if is_value => of_symbol(file, symbol, &piece),
            Some(_) | None => of_row(file, &piece).filter(|_| is_value),
        };
        hints.extend(label.map(|label| {
            let (position, label) =
                (file.lines.position(end), Printable(&label).to_string().into());
            InlayHint::new(position, label, None, None, None, Some(true), None, None)
        }));
    }
    Some(hints)
}

/// `strike: 1s cooldown, 500ms, 5Hz`, without what an error hides. VS Code cuts a line's hints at 43
/// characters, so of a move's two cooldowns it gives the longer.
fn timing(file: &OpenFile<'_>, name: &Arc<str>) -> Option<String> {
    let Some(TypedValue::Category(category)) = file.analysis.move_value(name, "category") else {
        return None;
    };
    let [own, duration, frequency, shared] =
        TIMING.map(|key| number(file, name, key).map(|it| it.0));
    let short = |number: f64| (number * 100.0).round() / 100.0;
    let time = |seconds: f64| match seconds < 1.0 {
        true => format!("{}ms", (seconds * 1e3).round()),
        false => format!("{}s", short(seconds)),
    };
    let cooldown = own.zip(shared).map(|(own, shared)| match shared > 0.0 && shared >= own {
        true => format!("{} shared cooldown", time(shared)),
        false => format!("{} cooldown", time(own)),
    });
    let parts = [cooldown, duration.map(time), frequency.map(|it| format!("{}Hz", short(it)))];
    let parts = parts.into_iter().flatten().reduce(|all, next| format!("{all}, {next}"));
    Some(parts.map_or(category.to_string(), |parts| format!("{category}: {parts}")))
}

fn number(file: &OpenFile<'_>, name: &Arc<str>, key: &'static str) -> Option<(f64, Unit)> {
    let Some(TypedValue::Number(value, unit)) = file.analysis.move_value(name, key) else {
        return None;
    };
    Some((value, unit))
}

fn milliseconds(seconds: f64) -> String {
    format!("{} ms", f64::from(Micros::from_seconds(seconds).0) / 1e3)
}

/// What is inside a value's quotes, if it has them.
fn quoted<'a>(file: &OpenFile<'a>, piece: &OutlinePiece<'_>) -> Option<&'a str> {
    let written = &file.lines.text[piece.span.clone()];
    let quote = written.chars().next().filter(|it| ['"', '\''].contains(it))?;
    Some(written.trim_matches(quote))
}

fn of_symbol(file: &OpenFile<'_>, symbol: &Symbol, piece: &OutlinePiece<'_>) -> Option<String> {
    let text = quoted(file, piece);
    match (file.analysis.value(symbol)?.value.as_ref()?, symbol) {
        (&TypedValue::Number(value, unit), Symbol::MoveKey(name, key @ ("windup" | "active"))) => {
            let parts = [of_number(text, value, unit), window_ticks(file, name, key)];
            parts.into_iter().flatten().reduce(|value, ticks| format!("{value} ({ticks})"))
        }
        (&TypedValue::Number(value, unit), _) => of_number(text, value, unit),
        (TypedValue::Field(FieldValue::Number(_)), _) if text.is_some_and(is_formula) => {
            Some(format!("= {}", shown::value(file.analysis, symbol)?))
        }
        _ => None,
    }
}

/// A number in a row of one of a move's lists, such as `path`.
fn of_row(file: &OpenFile<'_>, piece: &OutlinePiece<'_>) -> Option<String> {
    let [_, _, PathStep::Key(list), PathStep::Item(row), PathStep::Key(column)] = &piece.path[..]
    else {
        return None;
    };
    let text = quoted(file, piece)?;
    let (name, kind) = (file.move_at(&piece.path)?, file.kind_at(&piece.path)?);
    let tables = [&kind.form() as &dyn KeyTable, kind.action().table()].map(|it| it.keys());
    let key = tables.into_iter().flatten().find(|key| key.name == list)?;
    let Some(TypedValue::Setting(_, Value::Rows(rows))) = file.analysis.move_value(&name, key.name)
    else {
        return None;
    };
    let (key, value) = rows.get(*row)?.iter().find(|(key, _)| key.name == column)?;
    let (Shape::Number(range), Value::Number(value)) = (key.shape, value) else { return None };
    of_number(Some(text), widen(*value), range.unit)
}

/// Nothing for a number that reads as what it is.
fn of_number(text: Option<&str>, value: f64, unit: Unit) -> Option<String> {
    let is_in = |symbol: &str| {
        text.is_none_or(|it| {
            it.trim_start_matches(|c: char| !c.is_alphabetic() && c != '°')
                .trim()
                .eq_ignore_ascii_case(symbol)
        })
    };
    match unit {
        _ if text.is_some_and(is_formula) => Some(format!("= {}", shown::number(value, unit))),
        Unit::Time if text.is_some_and(|it| it.contains("tick")) => Some(milliseconds(value)),
        Unit::Time => Some(counted(Micros::from_seconds(value).ticks().0 as usize, "tick")),
        _ if is_in("") || is_in(unit.symbol()) => None,
        _ => Some(format!("= {}", unit.show((value * 100.0).round() / 100.0))),
    }
}

/// How long a move's wind-up or its active window lasts.
fn window_ticks(file: &OpenFile<'_>, name: &Arc<str>, key: &str) -> Option<String> {
    let mut form = Form::without_kind();
    form.windup = number(file, name, "windup")?.0 as f32;
    form.active = number(file, name, "active")?.0 as f32;
    let window = form.window(Micros::from_seconds(number(file, name, "duration")?.0).ticks());
    Some(counted(if key == "windup" { window.start as usize } else { window.len() }, "tick"))
}
