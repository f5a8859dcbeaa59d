//! The `flds` section, both ways: a team's fields, and each move's values of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use nom::Parser;
use nom::number::complete::{le_f64, le_u16, u8};

use super::LoadError;
use super::values::{Parsed, in_context, index, invalid, name, text};
use super::writer::PbkWriter;
use crate::limits::{
    MAX_BINARY_BYTES, MAX_CHOICES, MAX_FIELD_NUMBER, MAX_FIELDS, MAX_LIST_ITEMS, MAX_TEXT_CHARS,
};
use crate::{Better, FieldDefinition, FieldType, FieldValue, Fields, Named, Printable, check};

impl PbkWriter {
    /// `moves` has each move's name and values, in the order of the file.
    pub(super) fn fields(
        &mut self,
        definitions: &[FieldDefinition],
        moves: &[(&str, &Fields)],
    ) -> Result<(), LoadError> {
        let mut definitions: Vec<_> = definitions.iter().collect();
        definitions.sort_by_key(|each| &each.name);
        self.small_count(definitions.len());
        for each in &definitions {
            self.name(&each.name);
            self.name(&each.description);
            self.bytes([each.field_type as u8, each.is_list.into(), each.is_required.into()]);
            self.bytes([each.better.map_or(0, |it| it as u8 + 1)]);
            self.name(&each.unit);
            for end in [each.min, each.max] {
                self.bytes([end.is_some().into()]);
                end.into_iter().for_each(|end| self.wide_number(end));
            }
            self.count(each.choices.len());
            each.choices.iter().for_each(|choice| self.name(choice));
            self.field_value(each, each.default.as_ref())?;
        }
        for (owner, fields) in moves {
            let is_declared = |name: &str| definitions.iter().any(|each| each.name == name);
            if let Some((name, _)) = fields.iter().find(|(name, _)| !is_declared(name)) {
                let (owner, name) = (Printable(owner), Printable(name));
                return Err(LoadError::Invalid(format!(
                    "in `{owner}`, there is no field `{name}`"
                )));
            }
            for each in &definitions {
                self.field_value(each, fields.get(&each.name).or(each.default.as_ref()))?;
            }
            // One long default, given to every move, could otherwise take gigabytes.
            if self.len() > MAX_BINARY_BYTES {
                return Err(LoadError::TooLarge);
            }
        }
        Ok(())
    }

    fn field_value(
        &mut self,
        field: &FieldDefinition,
        value: Option<&FieldValue>,
    ) -> Result<(), LoadError> {
        let mistyped = || {
            LoadError::Invalid(format!(
                "a value of `{}` is of another type",
                Printable(&field.name)
            ))
        };
        self.bytes([value.is_some().into()]);
        let items = match value {
            None => return Ok(()),
            Some(value) if field.is_list => {
                let items = value.as_list().ok_or_else(mistyped)?;
                self.small_count(items.len());
                items
            }
            Some(value) => std::slice::from_ref(value),
        };
        for item in items {
            match field.field_type {
                FieldType::Number | FieldType::Integer => {
                    self.wide_number(item.as_number().ok_or_else(mistyped)?);
                }
                FieldType::Boolean => self.bytes([item.as_bool().ok_or_else(mistyped)?.into()]),
                FieldType::Text | FieldType::Choice | FieldType::Move => {
                    self.name(item.as_text().ok_or_else(mistyped)?);
                }
            }
        }
        Ok(())
    }
}

/// The fields, and the values of each of `moves`, which are names in the order of the file.
pub(super) fn read<'a>(
    input: &'a [u8],
    moves: &[&str],
) -> Parsed<'a, (Vec<FieldDefinition>, Vec<Fields>)> {
    let known: BTreeSet<_> = moves.iter().copied().collect();
    let (input, count) = u8(input)?;
    if usize::from(count) > MAX_FIELDS {
        return Err(invalid(format!("it has more fields than the limit of {MAX_FIELDS}")));
    }
    let one = |input| {
        let (input, name) = name(input)?;
        definition(input, &name, &known).map_err(|error| in_context(&name, error))
    };
    let (mut input, definitions) = nom::multi::count(one, count.into()).parse(input)?;
    let names: Vec<Arc<str>> = definitions.iter().map(|each| each.name.as_str().into()).collect();

    let mut all = vec![Fields::default(); moves.len()];
    for (fields, owner) in all.iter_mut().zip(moves) {
        for (field, name) in definitions.iter().zip(&names) {
            let found;
            (input, found) = value(input, field, &known).map_err(|it| in_context(owner, it))?;
            match found {
                Some(found) => fields.set(Arc::clone(name), found),
                None if field.is_required || field.default.is_some() => {
                    return Err(in_context(owner, invalid(format!("`{name}` has no value"))));
                }
                None => {}
            }
        }
    }
    Ok((input, (definitions, all)))
}

fn definition<'a>(
    input: &'a [u8],
    named: &str,
    moves: &BTreeSet<&str>,
) -> Parsed<'a, FieldDefinition> {
    let (input, description) = text(input, MAX_TEXT_CHARS)?;
    let (input, field_type) = index(input, "type", FieldType::ALL.len())?;
    let (input, is_list) = index(input, "list", 2)?;
    let (input, is_required) = index(input, "required", 2)?;
    let (input, better) = index(input, "better", Better::ALL.len() + 1)?;
    let end = |input| match index(input, "bound", 2)? {
        (input, 0) => Ok((input, None)),
        (input, _) => le_f64.map(Some).parse(input),
    };
    let (input, (unit, min, max, count)) = (name, end, end, le_u16).parse(input)?;
    if usize::from(count) > MAX_CHOICES {
        return Err(invalid(format!("there are more choices than the limit of {MAX_CHOICES}")));
    }
    let (input, choices) = nom::multi::count(name, count.into()).parse(input)?;
    let mut field = FieldDefinition {
        description: description.to_owned(),
        is_list: is_list == 1,
        is_required: is_required == 1,
        better: better.checked_sub(1).map(|at| Better::ALL[at]),
        unit,
        min,
        max,
        choices,
        ..FieldDefinition::new(named, FieldType::ALL[field_type])
    };
    if !field.bounds().iter().all(|end| end.abs() <= MAX_FIELD_NUMBER) {
        return Err(invalid(format!("a bound is past the limit of {MAX_FIELD_NUMBER:e}")));
    }
    if let Some(fault) = check::field_faults(&field).pop() {
        return Err(invalid(fault.message));
    }
    let (input, default) = value(input, &field, moves)?;
    if field.is_required && default.is_some() {
        return Err(invalid("it has a default and is required".to_owned()));
    }
    field.default = default;
    Ok((input, field))
}

fn value<'a>(
    input: &'a [u8],
    field: &FieldDefinition,
    moves: &BTreeSet<&str>,
) -> Parsed<'a, Option<FieldValue>> {
    let (input, 1) = index(input, &field.name, 2)? else { return Ok((&input[1..], None)) };
    if !field.is_list {
        return item(input, field, moves).map(|(rest, item)| (rest, Some(item)));
    }
    let (input, count) = u8(input)?;
    if usize::from(count) > MAX_LIST_ITEMS {
        let name = &field.name;
        return Err(invalid(format!("`{name}` is past the limit of {MAX_LIST_ITEMS} items")));
    }
    let items = nom::multi::count(|input| item(input, field, moves), count.into());
    items.map(|items| Some(FieldValue::List(items.into()))).parse(input)
}

fn item<'a>(
    input: &'a [u8],
    field: &FieldDefinition,
    moves: &BTreeSet<&str>,
) -> Parsed<'a, FieldValue> {
    let (input, value, is_allowed) = match field.field_type {
        FieldType::Number | FieldType::Integer => {
            let (input, number) = le_f64(input)?;
            let [min, max] = field.bounds();
            let is_whole_enough = field.field_type == FieldType::Number || number.fract() == 0.0;
            (input, FieldValue::Number(number), (min..=max).contains(&number) && is_whole_enough)
        }
        FieldType::Boolean => {
            let (input, switch) = index(input, &field.name, 2)?;
            (input, FieldValue::Boolean(switch == 1), true)
        }
        kind @ (FieldType::Text | FieldType::Choice | FieldType::Move) => {
            let (input, text) = text(input, MAX_TEXT_CHARS)?;
            let is_known = kind == FieldType::Text
                || (kind == FieldType::Move && moves.contains(text))
                || field.choices.iter().any(|choice| choice == text);
            (input, FieldValue::Text(text.into()), is_known)
        }
    };
    match is_allowed {
        true => Ok((input, value)),
        false => Err(invalid(format!("`{}` has a value that it does not allow", field.name))),
    }
}
