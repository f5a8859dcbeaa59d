//! How values are written in JSON, which the export, the diff and the schemas share.

use serde::Serialize;
use serde_json::{Map, Value as Json};
use setpiece_analysis::widen;
use setpiece_playbook::FieldValue;
use setpiece_playbook::settings::{Entries, KeySpec, Shape, Value};

/// `document` as indented JSON, ending in a new line.
pub(crate) fn indented(document: &impl Serialize) -> String {
    // Only a map whose keys are not text can fail, and no document has one.
    serde_json::to_string_pretty(document).unwrap_or_default() + "\n"
}

/// The keys that have a value.
pub(crate) fn object(entries: &Entries) -> Map<String, Json> {
    entries.iter().map(|(key, stored)| (key.name.to_owned(), value(key, stored))).collect()
}

/// A whole number is written without a point.
pub(crate) fn number(number: f64) -> Json {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}

pub(crate) fn field_value(value: &FieldValue) -> Json {
    match value {
        FieldValue::Number(stored) => number(*stored),
        FieldValue::Boolean(switch) => (*switch).into(),
        FieldValue::Text(text) => (**text).into(),
        FieldValue::List(items) => items.iter().map(field_value).collect(),
    }
}

pub(crate) fn value(key: &KeySpec, value: &Value) -> Json {
    let names = match key.shape {
        Shape::Choice(names) | Shape::Set(names) => names,
        Shape::Number(_) | Shape::Flag | Shape::Chord | Shape::Angles | Shape::Rows(_) => &[],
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
        Value::Rows(rows) => rows.iter().map(object).collect(),
    }
}
