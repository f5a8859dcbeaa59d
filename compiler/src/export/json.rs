//! The JSON export, which spells every key as the source does.

use serde_json::{Map, Value as Json, json};
use setpiece_playbook::settings::{Entries, Key, Shape, Table, Value};
use setpiece_playbook::{Category, Move, Named, Playbook, TICK_RATE, Timing};

use super::widen;

/// The whole playbook as indented JSON, with every default filled in.
///
/// Times are in seconds, frequencies in hertz, lengths in studs and angles in degrees.
pub fn json(playbook: &Playbook) -> String {
    let categories: Map<_, _> = Category::ALL
        .iter()
        .map(|&each| (each.name().to_owned(), timing(playbook.timing(each)).into()))
        .collect();
    let moves: Vec<_> = playbook.moves().iter().map(|each| one_move(playbook, each)).collect();
    let rules: Map<_, _> = (playbook.rules().sections().into_iter())
        .map(|(name, _, section)| (name.to_owned(), table(section).into()))
        .collect();
    let mut document = json!({
        "hash": playbook.hash().to_string(),
        "tick_rate": TICK_RATE,
        "movesets": playbook.movesets(),
    });
    document["categories"] = categories.into();
    document["moves"] = moves.into();
    document["rules"] = rules.into();
    // JSON lets DEL through as it is, but what keeps colour out of a pipe would drop it from a name.
    format!("{document:#}\n").replace('\u{7f}', "\\u007f")
}

fn one_move(playbook: &Playbook, each: &Move) -> Map<String, Json> {
    let duration = each.timing.duration.ticks();
    let window = each.form.window(duration);
    let mut fields = object([
        ("name", each.name.as_str().into()),
        ("moveset", playbook[each.moveset].into()),
        ("kind", each.kind().name().into()),
        ("category", each.category.name().into()),
    ]);
    fields.extend(timing(each.timing));
    fields.extend(object([
        ("cooldown_overridden", each.overridden.into()),
        ("windup_ticks", window.start.into()),
        ("active_ticks", (window.end - window.start).into()),
        ("recovery_ticks", (duration.0 - window.end).into()),
    ]));
    fields.extend(table(&each.form));
    fields.extend(table(each.action.table()));
    fields
}

fn timing(Timing { cooldown, duration, frequency }: Timing) -> Map<String, Json> {
    object([
        ("cooldown", number(cooldown.seconds())),
        ("duration", number(duration.seconds())),
        ("frequency", number(frequency.get())),
        ("cooldown_ticks", cooldown.ticks().0.into()),
        ("duration_ticks", duration.ticks().0.into()),
    ])
}

fn object(fields: impl IntoIterator<Item = (&'static str, Json)>) -> Map<String, Json> {
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// Every key, with `null` for one that has no value.
fn table(table: &dyn Table) -> Map<String, Json> {
    let mut fields = object(table.keys().iter().map(|key| (key.name, Json::Null)));
    fields.extend(row(&table.entries()));
    fields
}

fn row(entries: &Entries) -> Map<String, Json> {
    object(entries.iter().map(|(key, stored)| (key.name, value(key, stored))))
}

/// A whole number is written without a point.
pub(crate) fn number(number: f64) -> Json {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}

pub(crate) fn value(key: &Key, value: &Value) -> Json {
    let names = match key.shape {
        Shape::Choice(names) | Shape::Set(names) => names,
        _ => &[],
    };
    match value {
        Value::Number(stored) => number(widen(*stored)),
        Value::Flag(flag) => (*flag).into(),
        Value::Choice(at) => names.get(usize::from(*at)).copied().into(),
        Value::Set(bits) => {
            (0..names.len()).filter(|at| bits & 1 << at != 0).map(|at| names[at]).collect()
        }
        Value::Chord(chord) => chord.to_string().into(),
        Value::Angles(angles) => angles.iter().map(|&angle| number(widen(angle))).collect(),
        Value::Rows(rows) => rows.iter().map(row).collect(),
    }
}
