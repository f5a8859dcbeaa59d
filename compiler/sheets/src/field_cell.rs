//! A field's value as a cell holds it, and the name that a heading gives a field.

use std::collections::HashMap;

use serde_json::Value as Json;
use setpiece_analysis::{Truncated, could_be_thousands, name_key, one_of, round, toml_string};
use setpiece_playbook::limits::MAX_FIELD_NUMBER;
use setpiece_playbook::{FieldDefinition, FieldValue, KnownFieldType, Playbook};

use crate::amount::narrow;
use crate::escaping::{escape_name, unescape_name};
use crate::file::grid::GridCell;
use crate::remark::Remark;
use crate::table::Sheet;

/// What the export puts before a field's name in its heading.
pub(crate) const HEADING_START: &str = "fields.";

/// `text` with `_` for whatever a category's or a field's name cannot hold.
pub fn to_word(text: &str) -> String {
    if setpiece_playbook::is_word(text) {
        return text.to_owned();
    }
    let parts = text.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
    let word = parts.collect::<Vec<_>>().join("_");
    if word.starts_with(char::is_alphabetic) { word } else { format!("_{word}") }
}

/// The words of `AnimationId`, `animation id` or `animation_id`, in lower case.
pub fn words(text: &str) -> Vec<String> {
    let (mut words, mut last) = (vec![String::new()], ' ');
    for c in text.chars() {
        if !c.is_alphanumeric() || (c.is_uppercase() && last.is_lowercase()) {
            words.push(String::new());
        }
        words
            .last_mut()
            .into_iter()
            .for_each(|it| it.extend(c.to_lowercase().filter(|c| c.is_alphanumeric())));
        last = c;
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The field's name and the unit in a heading such as `Force (N)`.
pub(crate) fn name_and_unit(heading: &str) -> (String, &str) {
    if let Some(name) = heading.strip_prefix(HEADING_START) {
        return (to_word(name), "");
    }
    let (label, unit) = heading.split_once(['(', '[']).unwrap_or((heading, ""));
    (to_word(&words(label).join("_")), unit.trim_end_matches([')', ']']).trim())
}

/// A list is in JSON, which keeps any text whole.
pub(crate) fn write(value: &FieldValue) -> String {
    match value {
        FieldValue::Text(text) => escape_name(text),
        FieldValue::Number(_) | FieldValue::Boolean(_) => toml(value),
        FieldValue::List(items) => {
            let item = |it: &FieldValue| {
                it.as_text().map_or_else(|| toml(it), |it| Json::from(it).to_string())
            };
            format!("[{}]", items.iter().map(item).collect::<Vec<_>>().join(", "))
        }
    }
}

/// The value as a source file has it.
pub(crate) fn toml(value: &FieldValue) -> String {
    match value {
        FieldValue::Number(number) => number.to_string(),
        FieldValue::Boolean(switch) => switch.to_string(),
        FieldValue::Text(text) => toml_string(text),
        FieldValue::List(items) => {
            format!("[{}]", items.iter().map(toml).collect::<Vec<_>>().join(", "))
        }
    }
}

/// One word by which to tell later whether a cell still has this value.
pub(crate) fn fingerprint(value: &FieldValue) -> String {
    match value {
        FieldValue::Number(_) | FieldValue::Boolean(_) => toml(value),
        FieldValue::Text(_) | FieldValue::List(_) => {
            format!("#{:.8}", blake3::hash(write(value).as_bytes()).to_hex().as_str())
        }
    }
}

/// The number that `text` is, unless a digit or a leading zero would be lost, or a comma is in doubt.
pub(crate) fn number(text: &str) -> Option<f64> {
    let text: String = text.chars().map(narrow).collect::<String>().replace('−', "-");
    let digits = text.strip_prefix('-').unwrap_or(&text);
    let is_code = digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit());
    let is_plain = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && digits.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
    let number: f64 = text.replace(',', ".").parse().ok()?;
    (is_plain && !is_code && !could_be_thousands(digits) && number.abs() <= MAX_FIELD_NUMBER)
        .then(|| round(number))
}

pub(crate) fn boolean(text: &str) -> Option<bool> {
    text.to_ascii_lowercase().parse().ok()
}

/// The items in a cell such as `["a", "b"]` or `[1, 2]`.
pub(crate) fn list(text: &str) -> Option<Vec<FieldValue>> {
    let items: Vec<Json> = serde_json::from_str(text).ok()?;
    let item = |json| match json {
        Json::Number(number) => number.as_f64().map(round).map(FieldValue::Number),
        Json::Bool(switch) => Some(FieldValue::Boolean(switch)),
        Json::String(text) => Some(FieldValue::Text(text.into())),
        Json::Null | Json::Array(_) | Json::Object(_) => None,
    };
    items.into_iter().map(item).collect()
}

/// As [`number`]. In a sheet that has decimal commas, `1.200` may be over a thousand.
pub(crate) fn number_among(text: &str, has_decimal_commas: bool) -> Option<f64> {
    number(text).filter(|_| !(has_decimal_commas && could_be_thousands(&text.replace('.', ","))))
}

/// Whether any cell is a number with a comma in it.
pub(crate) fn has_decimal_commas(sheet: &Sheet) -> bool {
    let cells =
        sheet.rows.iter().filter(|row| row.width.is_some()).flat_map(|row| row.cells.values());
    cells.filter_map(GridCell::legible).any(|it| it.contains(',') && number(it).is_some())
}

/// Each move's name, by the [`name_key`] of every name that it has had.
pub(crate) fn current_names(playbook: &Playbook) -> HashMap<String, &str> {
    let entries = playbook.entries().into_iter();
    entries.flat_map(|each| each.names().map(move |it| (name_key(it), each.name))).collect()
}

/// Reads one sheet's cells as values of one playbook's fields.
pub(crate) struct CellReader<'a> {
    moves: HashMap<String, &'a str>,
    has_decimal_commas: bool,
}

impl<'a> CellReader<'a> {
    pub fn new(sheet: &Sheet, playbook: &'a Playbook) -> Self {
        Self { moves: current_names(playbook), has_decimal_commas: has_decimal_commas(sheet) }
    }

    /// The value of `field` that a cell's `text` is.
    pub fn read(&self, text: &str, field: &FieldDefinition) -> Result<FieldValue, Remark> {
        let refused = |help: String| {
            Remark::new(format!("`{}` is not a value of `{}`", Truncated(text), field.name))
                .help(help)
        };
        if field.is_list {
            let items = list(text)
                .ok_or_else(|| refused(r#"write a list such as ["a", "b"] or [1, 2]"#.into()))?;
            let items = items.into_iter().map(|item| self.allowed(Some(item), field));
            return items.collect::<Result<_, _>>().map(FieldValue::List).map_err(refused);
        }
        let value = match field.field_type.known() {
            KnownFieldType::Number | KnownFieldType::Integer => number_among(
                text.strip_suffix(&field.unit).unwrap_or(text).trim_end(),
                self.has_decimal_commas,
            )
            .map(FieldValue::Number),
            KnownFieldType::Boolean => boolean(text).map(FieldValue::Boolean),
            KnownFieldType::Text | KnownFieldType::Choice | KnownFieldType::Move => {
                Some(FieldValue::Text(unescape_name(text).into()))
            }
        };
        self.allowed(value, field).map_err(refused)
    }

    /// One value or item as the playbook would hold it, or what to write instead.
    fn allowed(
        &self,
        value: Option<FieldValue>,
        field: &FieldDefinition,
    ) -> Result<FieldValue, String> {
        let text = value.as_ref().and_then(FieldValue::as_text);
        let [min, max] = field.bounds();
        let number =
            value.as_ref().and_then(FieldValue::as_number).filter(|it| (min..=max).contains(it));
        let ends = [
            field.min.map(|min| format!(", at least {min}")),
            field.max.map(|max| format!(", at most {max}")),
        ];
        let ends: String = ends.into_iter().flatten().collect();
        let named = |name: &str| FieldValue::Text(name.into());
        match field.field_type.known() {
            KnownFieldType::Number => number
                .map(FieldValue::Number)
                .ok_or(format!("write a number such as 1250 or 0.5{ends}")),
            KnownFieldType::Integer => {
                (number.filter(|it| it.fract() == 0.0).map(FieldValue::Number))
                    .ok_or(format!("write a whole number such as 1250{ends}"))
            }
            KnownFieldType::Boolean => {
                value.filter(|it| it.as_bool().is_some()).ok_or("write true or false".into())
            }
            KnownFieldType::Text => text.map(named).ok_or("put each item in double quotes".into()),
            KnownFieldType::Choice => {
                let choices = || field.choices.iter().map(String::as_str);
                let exact = choices().find(|&it| Some(it) == text);
                let found = exact
                    .or_else(|| choices().find(|&it| Some(name_key(it)) == text.map(name_key)));
                found.map(named).ok_or_else(|| format!("use {}", one_of(choices())))
            }
            KnownFieldType::Move => {
                let found = text.and_then(|name| self.moves.get(&name_key(name)));
                found.map(|name| named(name)).ok_or("name one of the playbook's moves".into())
            }
        }
    }
}
