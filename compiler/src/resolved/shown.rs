//! Single values of an analysis as text, in the words that `explain` has for them.

use setpiece_analysis::{Analysis, Symbol, TypedValue};
use setpiece_playbook::settings::{KeyTable, Unit};
use setpiece_playbook::{FieldDefinition, FrameData, Micros, Named};

use super::{fields, text};
use crate::json;

/// A number with its unit. A time has its ticks too.
pub fn number(number: f64, unit: Unit) -> String {
    match unit {
        Unit::Time => text::time("", Micros::from_seconds(number)).with_ticks(),
        _ => unit.show(number),
    }
}

/// A symbol's value, unless it has none or an error hides it.
pub fn value(analysis: &Analysis, symbol: &Symbol) -> Option<String> {
    Some(match analysis.value(symbol)?.value.as_ref()? {
        &TypedValue::Number(value, unit) => number(value, unit),
        TypedValue::Kind(kind) => kind.name().to_owned(),
        TypedValue::Category(name) => name.to_string(),
        TypedValue::Field(value) => fields::show(field(analysis, symbol)?, value),
        TypedValue::Setting(key, value) => text::plain(&json::value(key, value)),
    })
}

/// The keys of a table that have a value, as the JSON export has them.
pub fn table_json(table: &dyn KeyTable) -> serde_json::Map<String, serde_json::Value> {
    json::object(&table.entries())
}

/// A value as the JSON export has it.
pub fn value_json(value: &TypedValue) -> serde_json::Value {
    match value {
        &TypedValue::Number(number, _) => json::number(number),
        TypedValue::Kind(kind) => kind.name().into(),
        TypedValue::Category(name) => (**name).into(),
        TypedValue::Field(value) => json::field_value(value),
        TypedValue::Setting(key, value) => json::value(key, value),
    }
}

/// The team's field that a symbol is, or is a value of.
pub fn field<'a>(analysis: &'a Analysis, symbol: &Symbol) -> Option<&'a FieldDefinition> {
    let (Symbol::Field(name) | Symbol::CategoryField(_, name) | Symbol::MoveField(_, name)) =
        symbol
    else {
        return None;
    };
    analysis.fields().iter().find(|field| field.name == **name)
}

/// A field's type, unit, range and default.
pub fn declaration(field: &FieldDefinition) -> String {
    fields::describe(field)
}

/// Each figure's name and text. The first is the drill that it was measured in.
pub fn frames(data: &FrameData) -> Vec<(String, String)> {
    text::frames(data).into_iter().map(|line| (line.key, line.text)).collect()
}
