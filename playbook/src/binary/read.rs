//! Decodes a verified file's sections, and checks them as the compiler checks source.

use nom::bytes::complete::take;
use nom::multi::length_data;
use nom::number::complete::{le_u16, le_u32, u8};
use nom::{Offset, Parser};

use super::move_queue::{MoveOffsets, MoveQueue};
use super::values::{
    Parsed, in_context, index, into_load_error, invalid, name, out_of_range, table, text, too_new,
    words,
};
use super::{
    CATEGORIES, EXTERNAL_MOVES, FIELDS, FORMER_NAMES, HEADER_BYTES, LoadError, MOVES, MOVESETS,
    RULES, SHARED_COOLDOWNS, TEAM_TIMING, Tag, fields,
};
use crate::entry::ExternalMove;
use crate::limits::{
    COOLDOWN, DURATION, FREQUENCY, MAX_FORMER_NAMES, MAX_MOVES, MAX_NAME_CHARS, MAX_TEAM_CATEGORIES,
};
use crate::{
    Category, CategoryDefinition, CategoryId, Fields, Form, Hash, Hertz, Kind, Micros, Move,
    MovesetId, Named, Overrides, Playbook, Printable, Rules, Timing, check, fold_case, is_word,
};

const REQUIRED: [Tag; 4] = [CATEGORIES, MOVESETS, MOVES, RULES];
const OPTIONAL: [Tag; 5] = [SHARED_COOLDOWNS, TEAM_TIMING, EXTERNAL_MOVES, FIELDS, FORMER_NAMES];

pub(super) fn playbook(
    file: Vec<u8>,
    hash: Hash,
    earlier: Option<Playbook>,
) -> Result<Playbook, LoadError> {
    let ([categories, movesets, moves, rules], [shared, team, external, fields, former]) =
        sections(&file[HEADER_BYTES..])?;
    let mut categories = parse_fully(self::categories(categories))?;
    if let Some(body) = shared {
        parse_fully(shared_cooldowns(body, &mut categories))?;
    }
    if let Some(body) = team {
        categories.extend(parse_fully(team_categories(body))?);
    }
    let movesets = parse_fully(list(movesets, name))?;
    let mut played = PlayedMoves {
        file: &file,
        categories: &categories,
        movesets: movesets.len(),
        moves: earlier.map(|it| MoveQueue::of(it, &categories)).unwrap_or_default(),
        offsets: Vec::new(),
    };
    parse_fully(played.read_all(moves))?;
    let ((moves, has_earlier_names), move_offsets) = (played.moves.finish(), played.offsets);
    let external_moves = external.map(|body| {
        parse_fully(list(body, |input| {
            let (input, name) = name(input)?;
            external_move(input, &name, &categories).map_err(|error| in_context(&name, error))
        }))
    });
    let mut playbook = Playbook {
        external_moves: external_moves.transpose()?.unwrap_or_default(),
        rules: parse_fully(self::rules(rules))?,
        fields: Vec::new(),
        categories,
        movesets,
        moves,
        move_offsets,
        hash,
        bytes: Vec::new(),
    };
    if playbook.moves.len() + playbook.external_moves.len() > MAX_MOVES {
        return Err(LoadError::Invalid(format!("it must have from 1 to {MAX_MOVES} moves")));
    }
    if let Some(body) = fields {
        let names: Vec<_> = playbook.stored_entries().map(|each| each.name).collect();
        let values;
        (playbook.fields, values) = parse_fully(fields::read(body, &names))?;
        later_parts(&mut playbook).zip(values).for_each(|(each, values)| *each.0 = values);
    }
    if let Some(body) = former {
        let count = playbook.stored_entries().count();
        let names = parse_fully(nom::multi::count(former_names, count).parse(body))?;
        later_parts(&mut playbook).zip(names).for_each(|(each, names)| *each.1 = names);
    }
    let are_names_checked = has_earlier_names && external.is_none() && former.is_none();
    playbook.bytes = file;
    check_whole(&playbook, are_names_checked).map(|()| playbook)
}

/// What other sections give each move: its fields and its former names.
fn later_parts(playbook: &mut Playbook) -> impl Iterator<Item = (&mut Fields, &mut Vec<String>)> {
    let played = playbook.moves.iter_mut().map(|it| (&mut it.fields, &mut it.former_names));
    played
        .chain(playbook.external_moves.iter_mut().map(|it| (&mut it.fields, &mut it.former_names)))
}

/// If `are_names_checked`, the moves' names are known to be sorted and different.
fn check_whole(playbook: &Playbook, are_names_checked: bool) -> Result<(), LoadError> {
    let Playbook { categories, movesets, moves, external_moves, fields, .. } = playbook;
    check_sorted("moveset", movesets.iter())?;
    check_unique("moveset", movesets.iter().map(String::as_str))?;
    let mut used = vec![false; movesets.len()];
    moves.iter().for_each(|each| used[usize::from(each.moveset.0)] = true);
    if let Some(at) = used.iter().position(|used| !used) {
        let name = Printable(&movesets[at]);
        return Err(LoadError::Invalid(format!("the moveset `{name}` has no moves")));
    }
    if !are_names_checked {
        check_sorted("move", moves.iter().map(|each| &each.name))?;
        check_sorted("move", external_moves.iter().map(|each| &each.name))?;
        let played = moves.iter().map(|each| (&each.name, &each.former_names));
        let all = played.chain(external_moves.iter().map(|each| (&each.name, &each.former_names)));
        let names = all.clone().map(|each| each.0).chain(all.flat_map(|each| each.1));
        check_unique("move", names.map(String::as_str))?;
    }
    check_sorted("category name", categories[Category::COUNT..].iter().map(|each| &each.name))?;
    check_unique("category", categories.iter().map(|each| each.name.as_str()))?;
    check_sorted("field", fields.iter().map(|each| &each.name))?;
    check_unique("field", fields.iter().map(|each| each.name.as_str()))?;

    let bindings = moves.iter().map(|each| (each.moveset, each.form.input, each.conditions()));
    let buttons =
        moves.iter().map(|it| (it.moveset, it.form.pad.map(Named::index), it.conditions()));
    let conflicts = [check::input_conflicts(bindings), check::input_conflicts(buttons)];
    if let Some(&(a, b)) = conflicts.iter().flatten().next() {
        let [a, b] = [a, b].map(|at| Printable(&moves[at].name));
        return Err(LoadError::Invalid(format!("`{a}` and `{b}` are on the same input")));
    }
    Ok(())
}

/// The bodies of the [`REQUIRED`] sections, and of the [`OPTIONAL`] ones.
type SectionBodies<'a> = ([&'a [u8]; REQUIRED.len()], [Option<&'a [u8]>; OPTIONAL.len()]);

/// An unknown section is skipped if its tag starts in lower case.
fn sections(mut input: &[u8]) -> Result<SectionBodies<'_>, LoadError> {
    let (mut required, mut optional) = ([None; REQUIRED.len()], [None; OPTIONAL.len()]);
    while !input.is_empty() {
        let (rest, (tag, body)) =
            (take(4usize), length_data(le_u32)).parse(input).map_err(into_load_error)?;
        input = rest;
        let slots = required.iter_mut().chain(&mut optional);
        match REQUIRED.iter().chain(&OPTIONAL).zip(slots).find(|(known, _)| *known == tag) {
            Some((_, Some(_))) => {
                let tag = tag.escape_ascii();
                return Err(LoadError::Invalid(format!("it has two `{tag}` sections")));
            }
            Some((_, slot)) => *slot = Some(body),
            None if tag[0].is_ascii_lowercase() => {}
            None => return Err(too_new("required section", tag)),
        }
    }
    match required.iter().position(Option::is_none) {
        Some(at) => {
            Err(LoadError::Invalid(format!("it has no `{}` section", REQUIRED[at].escape_ascii())))
        }
        None => Ok((required.map(Option::unwrap_or_default), optional)),
    }
}

fn parse_fully<T>(parsed: Parsed<'_, T>) -> Result<T, LoadError> {
    match parsed.map_err(into_load_error)? {
        ([], value) => Ok(value),
        _ => Err(LoadError::Invalid("a section has bytes left over".to_owned())),
    }
}

/// How many moves or movesets follow. No moveset is empty, so both have the same limit.
fn count(input: &[u8]) -> Parsed<'_, usize> {
    let (input, count) = le_u16(input)?;
    if !(1..=MAX_MOVES).contains(&count.into()) {
        return Err(invalid(format!("it must have from 1 to {MAX_MOVES} moves")));
    }
    Ok((input, count.into()))
}

fn list<'a, T>(input: &'a [u8], item: impl Fn(&'a [u8]) -> Parsed<'a, T>) -> Parsed<'a, Vec<T>> {
    let (input, count) = count(input)?;
    nom::multi::count(item, count).parse(input)
}

fn check_sorted<'a>(what: &str, names: impl Iterator<Item = &'a String>) -> Result<(), LoadError> {
    match names.is_sorted() {
        true => Ok(()),
        false => Err(LoadError::Invalid(format!("the {what}s are not sorted by name"))),
    }
}

fn check_unique<'a>(
    what: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), LoadError> {
    // Names with different fingerprints are different, which spares folding and sorting them.
    let mut fingerprints: Vec<_> = names.clone().map(fingerprint).collect();
    fingerprints.sort_unstable();
    if fingerprints.is_sorted_by(|a, b| a < b) {
        return Ok(());
    }
    let mut folded: Vec<_> = names.map(fold_case).collect();
    folded.sort_unstable();
    match folded.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(LoadError::Invalid(format!(
            "the {what} `{}` is defined twice",
            Printable(&pair[0])
        ))),
        None => Ok(()),
    }
}

/// The FNV-1a hash of a name without its letter case.
fn fingerprint(name: &str) -> u64 {
    let step = |hash: u64, byte: u8| {
        (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x100_0000_01b3)
    };
    let hash = |text: &str| text.bytes().fold(0xcbf2_9ce4_8422_2325, step);
    if name.is_ascii() { hash(name) } else { hash(&fold_case(name)) }
}

fn timing(input: &[u8]) -> Parsed<'_, Timing> {
    let (input, [cooldown, cooldown_ticks, duration, duration_ticks, frequency]) = words(input)?;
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

fn categories(mut input: &[u8]) -> Parsed<'_, Vec<CategoryDefinition>> {
    let mut all = Vec::with_capacity(Category::COUNT);
    for &category in Category::ALL {
        let found;
        (input, found) = timing(input).map_err(|error| in_context(category.name(), error))?;
        all.push(CategoryDefinition::new(category.name(), category, found));
    }
    Ok((input, all))
}

fn team_categories(input: &[u8]) -> Parsed<'_, Vec<CategoryDefinition>> {
    let (input, count) = u8(input)?;
    if usize::from(count) > MAX_TEAM_CATEGORIES {
        let limit = MAX_TEAM_CATEGORIES;
        return Err(invalid(format!("the team has more categories than the limit of {limit}")));
    }
    let one = |input| {
        let (input, name) = name(input)?;
        if !is_word(&name) {
            return Err(invalid(format!("`{}` cannot name a category", Printable(&name))));
        }
        let base = |input| index(input, "extends", Category::COUNT);
        let (input, (base, timing, shared_cooldown)) = (base, timing, shared_cooldown)
            .parse(input)
            .map_err(|error| in_context(&name, error))?;
        Ok((input, CategoryDefinition { name, base: Category::ALL[base], timing, shared_cooldown }))
    };
    nom::multi::count(one, count.into()).parse(input)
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

fn shared_cooldowns<'a>(mut input: &'a [u8], all: &mut [CategoryDefinition]) -> Parsed<'a, ()> {
    for each in all {
        (input, each.shared_cooldown) =
            shared_cooldown(input).map_err(|error| in_context(&each.name, error))?;
    }
    Ok((input, ()))
}

/// A move's category, which of its values are its own, and those values with the category's.
fn injected<'a>(
    input: &'a [u8],
    categories: &[CategoryDefinition],
) -> Parsed<'a, (CategoryId, Overrides, Timing)> {
    let (input, category) = index(input, "category", categories.len())?;
    let (input, bits) = index(input, "overridden", Overrides::COMBINATIONS)?;
    let (input, timing) = timing(input)?;
    let (own, shared) = (Overrides::from_bits(bits as u8), categories[category].timing);
    let follows = (own.cooldown || timing.cooldown == shared.cooldown)
        && (own.duration || timing.duration == shared.duration)
        && (own.frequency || timing.frequency == shared.frequency);
    match follows {
        true => Ok((input, (CategoryId(category as u8), own, timing))),
        false => Err(invalid("the timing is not its category's".to_owned())),
    }
}

/// Reads the section of the moves that Setpiece plays.
struct PlayedMoves<'a> {
    file: &'a [u8],
    categories: &'a [CategoryDefinition],
    movesets: usize,
    moves: MoveQueue,
    offsets: Vec<MoveOffsets>,
}

impl PlayedMoves<'_> {
    fn read_all<'a>(&mut self, input: &'a [u8]) -> Parsed<'a, ()> {
        let (mut input, count) = count(input)?;
        self.moves.reserve(count);
        self.offsets.reserve_exact(count);
        for _ in 0..count {
            let start = self.file.offset(input);
            let (values, end) = match self.moves.keep(input, self.movesets) {
                Some(old) => {
                    let moved = |offset: u32| start + (offset - old.start) as usize;
                    (moved(old.values), moved(old.end))
                }
                None => {
                    let (rest, name) = text(input, MAX_NAME_CHARS)?;
                    let (rest, values) =
                        self.read(rest, name).map_err(|error| in_context(name, error))?;
                    (values, self.file.offset(rest))
                }
            };
            input = &input[end - start..];
            self.offsets.push(MoveOffsets {
                start: start as u32,
                values: values as u32,
                end: end as u32,
            });
        }
        Ok((input, ()))
    }

    /// Reads what follows a move's name, and gives the offset of its values.
    fn read<'a>(&mut self, input: &'a [u8], name: &str) -> Parsed<'a, usize> {
        let (input, moveset) = le_u16(input)?;
        if usize::from(moveset) >= self.movesets {
            return Err(invalid(format!("there is no moveset number {moveset}")));
        }
        let (input, kind) = index(input, "kind", Kind::ALL.len())?;
        let (values, (listed_in, overrides, timing)) = injected(input, self.categories)?;
        let (kind, duration) = (Kind::ALL[kind], timing.duration.ticks());
        let (rest, name, form, action, is_checked) = match self.moves.take(name, kind, values) {
            Some((Move { name, form, action, timing, .. }, length)) => {
                (&values[length..], name, form, action, timing.duration.ticks() == duration)
            }
            None => {
                let (mut form, mut action) = (kind.form(), kind.action());
                let (rest, ()) = table(values, &mut form)?;
                let (rest, ()) = table(rest, action.table_mut())?;
                (rest, name.to_owned(), form, action, false)
            }
        };
        if !is_checked && let Some(fault) = check::move_faults(&form, &action, Some(duration)).pop()
        {
            return Err(invalid(fault.message));
        }
        self.moves.push(Move {
            name,
            moveset: MovesetId(moveset),
            category: self.categories[listed_in.index()].base,
            listed_in,
            timing,
            overridden: overrides.cooldown,
            overrides,
            form,
            action,
            fields: Fields::default(),
            former_names: Vec::new(),
        });
        Ok((rest, self.file.offset(values)))
    }
}

fn external_move<'a>(
    input: &'a [u8],
    named: &str,
    categories: &[CategoryDefinition],
) -> Parsed<'a, ExternalMove> {
    let (input, moveset) = name(input)?;
    let (input, kind) = index(input, "kind", Kind::ALL.len() + 1)?;
    let (input, (category, overrides, timing)) = injected(input, categories)?;
    let kind = kind.checked_sub(1).map(|at| Kind::ALL[at]);
    let (mut form, mut action) =
        (kind.map_or_else(Form::without_kind, Kind::form), kind.map(Kind::action));
    let (mut input, ()) = table(input, &mut form)?;
    if let Some(action) = &mut action {
        input = table(input, action.table_mut())?.0;
    }
    if let Some(fault) = check::external_faults(&form, action.as_ref()).pop() {
        return Err(invalid(fault.message));
    }
    let (name, fields, former_names) = (named.to_owned(), Fields::default(), Vec::new());
    let each = ExternalMove {
        name,
        moveset,
        category,
        timing,
        overrides,
        form,
        action,
        fields,
        former_names,
    };
    Ok((input, each))
}

fn former_names(input: &[u8]) -> Parsed<'_, Vec<String>> {
    let (input, count) = u8(input)?;
    if usize::from(count) > MAX_FORMER_NAMES {
        return Err(invalid(format!("a move has more former names than {MAX_FORMER_NAMES}")));
    }
    let (input, names) = nom::multi::count(name, count.into()).parse(input)?;
    check_sorted("former name", names.iter()).map_err(nom::Err::Failure)?;
    Ok((input, names))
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
