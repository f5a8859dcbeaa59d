//! Decodes tables of keys, checking each value against its key's range.

use nom::Parser;
use nom::error::{ErrorKind, ParseError};
use nom::multi::length_data;
use nom::number::complete::{le_u16, u8};

use super::LoadError;
use crate::limits::{MAX_NAME_CHARS, MAX_ROWS};
use crate::settings::{JOINT, KeySpec, KeyTable, Range, Shape, Value};
use crate::{Chord, Printable};

pub(super) type Parsed<'a, T> = nom::IResult<&'a [u8], T, LoadError>;

impl ParseError<&[u8]> for LoadError {
    fn from_error_kind(_: &[u8], _: ErrorKind) -> Self {
        ends_early()
    }

    fn append(_: &[u8], _: ErrorKind, other: Self) -> Self {
        other
    }
}

fn ends_early() -> LoadError {
    LoadError::Invalid("a section ends in the middle of a value".to_owned())
}

pub(super) fn invalid(message: String) -> nom::Err<LoadError> {
    nom::Err::Failure(LoadError::Invalid(message))
}

pub(super) fn too_new(what: &str, name: &[u8]) -> LoadError {
    LoadError::TooNew(format!("the {what} `{}`", Printable(&String::from_utf8_lossy(name))))
}

pub(super) fn into_load_error(error: nom::Err<LoadError>) -> LoadError {
    match error {
        nom::Err::Error(error) | nom::Err::Failure(error) => error,
        nom::Err::Incomplete(_) => ends_early(),
    }
}

/// Says which move or section an invalid value belongs to.
pub(super) fn in_context(place: &str, error: nom::Err<LoadError>) -> nom::Err<LoadError> {
    match into_load_error(error) {
        LoadError::Invalid(message) => invalid(format!("in `{}`, {message}", Printable(place))),
        other => nom::Err::Failure(other),
    }
}

pub(super) fn out_of_range(name: &str, value: f64, range: Range) -> nom::Err<LoadError> {
    invalid(format!("`{name}` is {}, outside its range of {range}", range.unit.show(value)))
}

/// A byte that is a position in a list of `count` things.
#[inline]
pub(super) fn index<'a>(input: &'a [u8], name: &str, count: usize) -> Parsed<'a, usize> {
    let (input, index) = u8(input)?;
    if usize::from(index) >= count {
        return Err(invalid(format!("`{name}` has no choice number {index}")));
    }
    Ok((input, index.into()))
}

/// Several 32-bit numbers at once, which is far quicker than one parser for each.
pub(super) fn words<const COUNT: usize>(input: &[u8]) -> Parsed<'_, [u32; COUNT]> {
    let words = input.as_chunks().0.first_chunk().ok_or_else(|| nom::Err::Error(ends_early()))?;
    Ok((&input[size_of_val(words)..], words.map(u32::from_le_bytes)))
}

pub(super) fn name(input: &[u8]) -> Parsed<'_, String> {
    text(input, MAX_NAME_CHARS).map(|(rest, name)| (rest, name.to_owned()))
}

/// Text of at most `limit` characters, after its length in bytes.
pub(super) fn text(input: &[u8], limit: usize) -> Parsed<'_, &str> {
    let (input, bytes) = length_data(le_u16).parse(input)?;
    match str::from_utf8(bytes) {
        Ok(text) if text.len() <= limit || text.chars().count() <= limit => Ok((input, text)),
        _ => Err(invalid(format!("a name is not UTF-8 within the limit of {limit} characters"))),
    }
}

/// Reads a table over its defaults, so a file from before a key existed still loads.
pub(super) fn table<'a>(input: &'a [u8], table: &mut dyn KeyTable) -> Parsed<'a, ()> {
    entries(input, table.keys(), &mut |key, value| table.set(key, value))
}

fn entries<'a>(
    input: &'a [u8],
    keys: &'static [KeySpec],
    each: &mut dyn FnMut(&'static KeySpec, Value),
) -> Parsed<'a, ()> {
    let (mut input, count) = u8(input)?;
    let (mut seen, mut next) = (0u64, 0);
    for _ in 0..count {
        let (rest, name) = length_data(u8).parse(input)?;
        // Keys are written in their table's order, so the search starts after the last one.
        let mut order = (next..keys.len()).chain(0..next);
        let Some(at) = order.find(|&at| keys[at].name.as_bytes() == name) else {
            return Err(nom::Err::Failure(too_new("key", name)));
        };
        if seen & 1 << at != 0 {
            return Err(invalid(format!("`{}` is given twice", keys[at].name)));
        }
        (seen, next) = (seen | 1 << at, at + 1);
        let (rest, value) = value(rest, &keys[at])?;
        each(&keys[at], value);
        input = rest;
    }
    Ok((input, ()))
}

#[inline(always)]
fn number<'a>(input: &'a [u8], key: &KeySpec, range: Range) -> Parsed<'a, f32> {
    let (input, [bits]) = words(input)?;
    let number = f32::from_bits(bits);
    if !range.holds_stored(number) {
        return Err(out_of_range(key.name, number.into(), range));
    }
    Ok((input, number))
}

fn value<'a>(input: &'a [u8], key: &KeySpec) -> Parsed<'a, Value> {
    let name = key.name;
    match key.shape {
        Shape::Number(range) => number(input, key, range).map(|(rest, n)| (rest, Value::Number(n))),
        Shape::Flag => index(input, name, 2).map(|(rest, at)| (rest, Value::Flag(at == 1))),
        Shape::Choice(names) => {
            index(input, name, names.len()).map(|(rest, at)| (rest, Value::Choice(at as u8)))
        }
        Shape::Set(names) => {
            let (input, bits) = le_u16(input)?;
            if u32::from(bits) >> names.len() != 0 {
                return Err(invalid(format!("`{name}` has a member that does not exist")));
            }
            Ok((input, Value::Set(bits)))
        }
        Shape::Chord => {
            let (input, codes) = length_data(u8).parse(input)?;
            let chord = Chord::new(codes)
                .ok_or_else(|| invalid(format!("`{name}` is not a chord of known keys")))?;
            Ok((input, Value::Chord(chord)))
        }
        Shape::Angles => {
            let (input, forward) = number(input, key, JOINT)?;
            let (input, sideways) = number(input, key, JOINT)?;
            Ok((input, Value::Angles([forward, sideways])))
        }
        Shape::Rows(keys) => {
            let (mut input, count) = u8(input)?;
            if usize::from(count) > MAX_ROWS {
                return Err(invalid(format!("`{name}` is past the limit of {MAX_ROWS} rows")));
            }
            let mut rows = vec![Vec::new(); count.into()];
            for row in &mut rows {
                input = entries(input, keys, &mut |key, value| row.push((key, value)))?.0;
            }
            Ok((input, Value::Rows(rows)))
        }
    }
}
