//! Decodes a verified file's sections, and checks them as the compiler checks source.

use nom::Parser;
use nom::bytes::complete::take;
use nom::multi::length_data;
use nom::number::complete::{le_u16, le_u32, u8};

use super::values::{
    Parsed, in_context, index, into_load_error, invalid, out_of_range, table, too_new,
};
use super::{CATEGORIES, HEADER_BYTES, LoadError, MOVES, MOVESETS, RULES, SHARED_COOLDOWNS, Tag};
use crate::limits::{COOLDOWN, DURATION, FREQUENCY, MAX_MOVES, MAX_NAME_CHARS};
use crate::{
    Category, Hash, Hertz, Kind, Micros, Move, MovesetId, Named, Playbook, Printable, Rules,
    Timing, check, fold_case,
};

/// All but the last must be there.
const SECTIONS: [Tag; 5] = [CATEGORIES, MOVESETS, MOVES, RULES, SHARED_COOLDOWNS];

pub(super) fn playbook(file: &[u8], hash: Hash) -> Result<Playbook, LoadError> {
    let ([categories, movesets, moves, rules], shared) = sections(&file[HEADER_BYTES..])?;
    let shared_cooldowns = match shared {
        Some(body) => parse_fully(shared_cooldowns(body))?,
        None => [Micros(0); Category::COUNT],
    };
    let categories = parse_fully(self::categories(categories))?;
    let movesets = parse_fully(list(movesets, name))?;
    let moves = parse_fully(list(moves, |input| {
        let (input, name) = name(input)?;
        one_move(input, &name, &categories, movesets.len())
            .map_err(|error| in_context(&name, error))
    }))?;
    let rules = parse_fully(self::rules(rules))?;

    check_sorted_and_unique("moveset", movesets.iter())?;
    let mut used = vec![false; movesets.len()];
    moves.iter().for_each(|each| used[usize::from(each.moveset.0)] = true);
    if let Some(at) = used.iter().position(|used| !used) {
        let name = Printable(&movesets[at]);
        return Err(LoadError::Invalid(format!("the moveset `{name}` has no moves")));
    }
    check_sorted_and_unique("move", moves.iter().map(|each| &each.name))?;
    let bindings = moves.iter().map(|each| (each.moveset, each.form.input, each.conditions()));
    if let Some(&(a, b)) = check::input_conflicts(bindings).first() {
        let [a, b] = [a, b].map(|at| Printable(&moves[at].name));
        return Err(LoadError::Invalid(format!("`{a}` and `{b}` are on the same input")));
    }
    Ok(Playbook {
        categories,
        shared_cooldowns,
        movesets,
        moves,
        rules,
        hash,
        bytes: file.to_vec(),
    })
}

/// The bodies of the [`SECTIONS`]: those that must be there, and the one that may.
type SectionBodies<'a> = ([&'a [u8]; 4], Option<&'a [u8]>);

/// An unknown section is skipped if its tag starts in lower case.
fn sections(mut input: &[u8]) -> Result<SectionBodies<'_>, LoadError> {
    let mut found = [None; SECTIONS.len()];
    while !input.is_empty() {
        let (rest, (tag, body)) =
            (take(4usize), length_data(le_u32)).parse(input).map_err(into_load_error)?;
        input = rest;
        match SECTIONS.iter().position(|known| known == tag) {
            Some(at) if found[at].is_some() => {
                return Err(LoadError::Invalid(format!(
                    "it has two `{}` sections",
                    tag.escape_ascii()
                )));
            }
            Some(at) => found[at] = Some(body),
            None if tag[0].is_ascii_lowercase() => {}
            None => return Err(too_new("required section", tag)),
        }
    }
    let [required @ .., shared] = found;
    match required.iter().position(Option::is_none) {
        Some(at) => {
            Err(LoadError::Invalid(format!("it has no `{}` section", SECTIONS[at].escape_ascii())))
        }
        None => Ok((required.map(Option::unwrap_or_default), shared)),
    }
}

fn parse_fully<T>(parsed: Parsed<'_, T>) -> Result<T, LoadError> {
    match parsed.map_err(into_load_error)? {
        ([], value) => Ok(value),
        _ => Err(LoadError::Invalid("a section has bytes left over".to_owned())),
    }
}

/// The moves or the movesets. No moveset is empty, so both have the same limit.
fn list<'a, T>(input: &'a [u8], item: impl Fn(&'a [u8]) -> Parsed<'a, T>) -> Parsed<'a, Vec<T>> {
    let (input, count) = le_u16(input)?;
    if !(1..=MAX_MOVES).contains(&count.into()) {
        return Err(invalid(format!("it must have from 1 to {MAX_MOVES} moves")));
    }
    nom::multi::count(item, count.into()).parse(input)
}

fn name(input: &[u8]) -> Parsed<'_, String> {
    let (input, bytes) = length_data(le_u16).parse(input)?;
    match str::from_utf8(bytes) {
        Ok(name) if name.chars().count() <= MAX_NAME_CHARS => Ok((input, name.to_owned())),
        _ => Err(invalid(format!(
            "a name is not UTF-8 within the limit of {MAX_NAME_CHARS} characters"
        ))),
    }
}

fn check_sorted_and_unique<'a>(
    what: &str,
    names: impl Iterator<Item = &'a String> + Clone,
) -> Result<(), LoadError> {
    if !names.clone().is_sorted() {
        return Err(LoadError::Invalid(format!("the {what}s are not sorted by name")));
    }
    let mut folded: Vec<_> = names.map(|name| fold_case(name)).collect();
    folded.sort_unstable();
    match folded.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(LoadError::Invalid(format!(
            "the {what} `{}` is defined twice",
            Printable(&pair[0])
        ))),
        None => Ok(()),
    }
}

fn timing(input: &[u8]) -> Parsed<'_, Timing> {
    let (input, (cooldown, cooldown_ticks, duration, duration_ticks, frequency)) =
        (le_u32, le_u32, le_u32, le_u32, le_u32).parse(input)?;
    let (cooldown, duration, frequency) = (Micros(cooldown), Micros(duration), Hertz(frequency));
    for (name, value, range) in [
        ("cooldown", cooldown.seconds(), COOLDOWN),
        ("duration", duration.seconds(), DURATION),
        ("frequency", frequency.get(), FREQUENCY),
    ] {
        if !range.holds(value) {
            return Err(out_of_range(name, value, range));
        }
    }
    if (cooldown.ticks().0, duration.ticks().0) != (cooldown_ticks, duration_ticks) {
        return Err(invalid("the ticks do not match the times".to_owned()));
    }
    Ok((input, Timing { cooldown, duration, frequency }))
}

fn categories(mut input: &[u8]) -> Parsed<'_, [Timing; Category::COUNT]> {
    let mut all = [Category::Light.suggested(); Category::COUNT];
    for (slot, category) in all.iter_mut().zip(Category::NAMES) {
        (input, *slot) = timing(input).map_err(|error| in_context(category, error))?;
    }
    Ok((input, all))
}

fn shared_cooldown(input: &[u8]) -> Parsed<'_, Micros> {
    let (input, (time, ticks)) = (le_u32.map(Micros), le_u32).parse(input)?;
    if !COOLDOWN.holds(time.seconds()) {
        return Err(out_of_range("shared_cooldown", time.seconds(), COOLDOWN));
    }
    if time.ticks().0 != ticks {
        return Err(invalid("the ticks do not match the times".to_owned()));
    }
    Ok((input, time))
}

fn shared_cooldowns(mut input: &[u8]) -> Parsed<'_, [Micros; Category::COUNT]> {
    let mut all = [Micros(0); Category::COUNT];
    for (slot, category) in all.iter_mut().zip(Category::NAMES) {
        (input, *slot) = shared_cooldown(input).map_err(|error| in_context(category, error))?;
    }
    Ok((input, all))
}

fn one_move<'a>(
    input: &'a [u8],
    name: &str,
    categories: &[Timing; Category::COUNT],
    movesets: usize,
) -> Parsed<'a, Move> {
    let (input, moveset) = le_u16(input)?;
    if usize::from(moveset) >= movesets {
        return Err(invalid(format!("there is no moveset number {moveset}")));
    }
    let (input, kind) = index(input, "kind", Kind::ALL.len())?;
    let (input, category) = index(input, "category", Category::COUNT)?;
    let (input, overridden) = index(input, "overridden", 2)?;
    let (input, timing) = timing(input)?;
    let overridden = overridden == 1;
    if timing != categories[category].inject(overridden.then_some(timing.cooldown)) {
        return Err(invalid("the timing is not its category's".to_owned()));
    }

    let (mut form, mut action) = (Kind::ALL[kind].form(), Kind::ALL[kind].action());
    let (input, ()) = table(input, &mut form)?;
    let (input, ()) = table(input, action.table_mut())?;
    if let Some(fault) = check::move_faults(&form, &action, Some(timing.duration.ticks())).pop() {
        return Err(invalid(fault.message));
    }
    let (name, moveset, category) = (name.to_owned(), MovesetId(moveset), Category::ALL[category]);
    Ok((input, Move { name, moveset, category, timing, overridden, form, action }))
}

fn rules(input: &[u8]) -> Parsed<'_, Rules> {
    let mut rules = Rules::default();
    let (mut input, count) = u8(input)?;
    for _ in 0..count {
        let (rest, bytes) = length_data(u8).parse(input)?;
        let name = str::from_utf8(bytes).unwrap_or_default();
        let section = rules
            .section_mut(name)
            .ok_or_else(|| nom::Err::Failure(too_new("rules section", bytes)))?;
        input = table(rest, section).map_err(|error| in_context(name, error))?.0;
    }
    match check::rule_faults(&rules).pop() {
        Some(fault) => Err(invalid(fault.message)),
        None => Ok((input, rules)),
    }
}
