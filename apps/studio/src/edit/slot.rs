//! One value of a move or a category: what it is, where it is written, and in which unit.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value as Json;
use setpiece_compiler::analysis::{
    Analysis, FileRole, Symbol, TimingField, Written, WrittenUnit, known_unit, round, toml_string,
};
use setpiece_playbook::settings::{KeySpec, KeyTable, Range, Shape, Unit};
use setpiece_playbook::{Form, Kind, Named};

/// Whose value it is.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    Move(String),
    Category(String),
}

pub struct Slot {
    pub symbol: Symbol,
    pub role: FileRole,
    /// The keys that lead to it in its file. The second is the move's name, if a move has it.
    pub path: Vec<String>,
    pub spec: Option<&'static KeySpec>,
    /// What it measures, if it is a number, and the size of the unit that its value is in.
    pub measure: Option<(Unit, f64)>,
}

/// The keys that a move of this kind can have: the kind's own, and then those of every move.
pub fn key_specs(kind: Option<Kind>) -> impl Iterator<Item = &'static KeySpec> {
    let own = kind.map_or(&[][..], |kind| kind.action().table().keys());
    own.iter().chain(Form::default().keys())
}

impl Slot {
    pub fn find(analysis: &Analysis, owner: &Owner, key: &str) -> Result<Self> {
        let slot = |symbol, role, path: &[&str], range: Option<Range>| {
            let path = path.iter().map(|&it| it.to_owned()).collect();
            Self { symbol, role, path, spec: None, measure: range.map(|it| (it.unit, 1.0)) }
        };
        let (timing, unknown) =
            (TimingField::from_name(key), || format!("there is no key `{key}`"));
        let name = match owner {
            Owner::Move(name) => find_move(analysis, name)?,
            Owner::Category(name) => {
                let (name, field) = (find_category(analysis, name)?, timing.with_context(unknown)?);
                let (symbol, path) =
                    (Symbol::Timing(name.clone(), field), ["categories", &name, key]);
                return Ok(slot(symbol, FileRole::Balance, &path, Some(field.range())));
            }
        };
        let (symbol, moveset) =
            (|key| Symbol::MoveKey(name.clone(), key), moveset_of(analysis, &name)?);
        if let Some((field, table)) = timing.and_then(|it| Some((it, it.own_table()?))) {
            return Ok(slot(
                symbol(field.name()),
                FileRole::Balance,
                &[table, &name],
                Some(field.range()),
            ));
        }
        if let Some(field) = key.strip_prefix("fields.") {
            let found =
                analysis.fields().iter().find(|it| it.name == field).with_context(unknown)?;
            let measure = || known_unit(&found.unit).unwrap_or((Unit::Plain, 1.0));
            let symbol = Symbol::MoveField(name.clone(), field.into());
            let slot = slot(symbol, moveset, &["moves", &name, "fields", field], None);
            return Ok(Self { measure: found.field_type.is_numeric().then(measure), ..slot });
        }
        let spec = key_specs(analysis.kind(&name)).find(|spec| spec.name == key);
        let key = spec
            .map(|it| it.name)
            .or(["kind", "external", "category"].into_iter().find(|&it| it == key));
        let key = key.with_context(unknown)?;
        Ok(Self {
            spec,
            ..slot(symbol(key), moveset, &["moves", &name, key], spec.and_then(number_range))
        })
    }

    /// The unit that the page shows it in and that an edit writes it in: the one that it is written
    /// in now or, for a time or a frequency that is not written as a number, the usual one.
    pub fn unit(&self, analysis: &Analysis) -> Option<WrittenUnit> {
        let (unit, size) = self.measure?;
        let usual = match (&self.symbol, unit) {
            (Symbol::MoveField(..), _) => None,
            (_, Unit::Time) => WrittenUnit::named("ms", unit),
            (_, _) => WrittenUnit::named("Hz", unit).filter(|_| self.spec.is_none()),
        };
        let found = match analysis.assignment(&self.symbol).map(|line| line.text.as_deref()) {
            Some(None) => None,
            Some(Some(text)) => written_unit(text, unit).or(usual),
            None => usual,
        };
        found.map(|it| WrittenUnit { size: it.size / size, ..it })
    }
}

/// The values that a key may have, if it is one number.
pub fn number_range(spec: &KeySpec) -> Option<Range> {
    if let Shape::Number(range) = spec.shape { Some(range) } else { None }
}

/// The unit of a string that is one quantity.
pub fn written_unit(text: &str, unit: Unit) -> Option<WrittenUnit> {
    match Written::of_text(text.trim_start().trim_start_matches('-'), unit) {
        Written::Number(unit) => unit,
        Written::Absent | Written::Formula(_) => None,
    }
}

pub fn find_move(analysis: &Analysis, name: &str) -> Result<Arc<str>> {
    analysis.find_move(name).with_context(|| format!("there is no longer a move `{name}`"))
}

pub fn find_category(analysis: &Analysis, name: &str) -> Result<Arc<str>> {
    let found = analysis.categories().iter().find(|it| ***it == *name).cloned();
    found.with_context(|| format!("there is no category `{name}`"))
}

/// The role of the file that defines a move.
pub fn moveset_of(analysis: &Analysis, name: &Arc<str>) -> Result<FileRole> {
    let header = analysis.definition(&Symbol::Move(Arc::clone(name)));
    Ok(analysis.role(header.context("the move has no file")?.file).clone())
}

/// A value from the page as TOML, with its numbers in `unit`.
pub fn to_toml(value: &Json, unit: Option<&WrittenUnit>) -> Result<String> {
    Ok(match value {
        Json::Bool(switch) => switch.to_string(),
        Json::String(text) => toml_string(text),
        Json::Number(number) => {
            // Adding zero turns a negative zero into one that is written with no sign.
            let number =
                round(number.as_f64().unwrap_or_default() / unit.map_or(1.0, |it| it.size)) + 0.0;
            unit.map_or(number.to_string(), |it| toml_string(&format!("{number}{}", it.spelling)))
        }
        Json::Array(items) => {
            let items = items.iter().map(|item| to_toml(item, unit)).collect::<Result<Vec<_>>>()?;
            format!("[{}]", items.join(", "))
        }
        Json::Null | Json::Object(_) => bail!("`{value}` is not a value that a key can have"),
    })
}
