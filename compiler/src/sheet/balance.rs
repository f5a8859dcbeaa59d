//! Edits `balance.toml` in place, in the style that each value was written in.
//!
//! `toml_edit` finds the places. The text is then spliced, because printing its document again
//! would change line ends and the order of dotted keys.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use setpiece_playbook::{Category, Named};
use toml_edit::{Document, Item, Value};
use toml_writer::{ToTomlKey, ToTomlValue, TomlKeyBuilder, TomlStringBuilder};

use super::Remark;
use super::amount::{Amount, Scale};
use super::splice::Splice;
use crate::files::name_key;
use crate::read::Field;

const COOLDOWNS: &str = "cooldowns";

/// A place for a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slot<'a> {
    Timing(Category, Field),
    /// A move's entry in `[cooldowns]`, which need not be there yet.
    Cooldown(&'a str),
}

/// What a slot holds.
pub(super) enum Written {
    Nothing,
    /// A number, with its unit if it is in quotes.
    Plain(Option<Scale>),
    Formula(String),
}

#[derive(Clone, Default)]
pub(super) struct Edits<'a> {
    pub values: Vec<(Slot<'a>, &'a Amount)>,
    /// Moves that give up their own cooldown.
    pub dropped: Vec<&'a str>,
    /// Moves and their new categories.
    pub moved: Vec<(&'a str, Category)>,
}

pub(super) struct BalanceFile {
    mark: Vec<u8>,
    encoding: &'static Encoding,
    text: String,
    document: Document<String>,
    /// The keys of `[cooldowns]` as they are spelt, by [`name_key`].
    cooldowns: HashMap<String, String>,
}

impl Slot<'_> {
    pub fn field(self) -> Field {
        match self {
            Self::Timing(_, field) => field,
            Self::Cooldown(_) => Field::Cooldown,
        }
    }

    /// What a formula that refers to it starts with.
    pub fn owner(&self) -> &str {
        match self {
            Self::Timing(category, _) => category.name(),
            Self::Cooldown(name) => name,
        }
    }
}

impl BalanceFile {
    pub fn read(bytes: &[u8]) -> Result<Self, Remark> {
        let (encoding, length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let (mark, rest) = bytes.split_at(length);
        Self::parse(mark, encoding, encoding.decode_without_bom_handling(rest).0.into_owned())
    }

    fn parse(mark: &[u8], encoding: &'static Encoding, text: String) -> Result<Self, Remark> {
        // The compiler lets a lone CR end a line. Swapping it keeps every position.
        let parts = text.split("\r\n").map(|part| part.replace('\r', "\n"));
        let document =
            Document::parse(parts.collect::<Vec<_>>().join("\r\n")).map_err(|error| {
                Remark::new(format!("balance.toml cannot be edited: {}", error.message()))
            })?;
        let entries = document.get(COOLDOWNS).and_then(Item::as_table_like);
        let keys = entries.iter().flat_map(|table| table.iter());
        let cooldowns = keys.map(|(key, _)| (name_key(key), key.to_owned())).collect();
        Ok(Self { mark: mark.to_vec(), encoding, text, document, cooldowns })
    }

    pub fn written(&self, slot: Slot<'_>) -> Written {
        let Some(item) = self.item(slot) else { return Written::Nothing };
        let Some(text) = item.as_str() else { return Written::Plain(None) };
        match Amount::read(text, slot.field(), None) {
            Ok(amount) => Written::Plain(amount.unit),
            Err(_) => Written::Formula(text.to_owned()),
        }
    }

    /// The file's bytes after `edits`.
    pub fn edited(&self, edits: &Edits<'_>) -> Result<Vec<u8>, Remark> {
        // In two passes, so that nothing is added beside something that is going.
        let text = Self::parse(&self.mark, self.encoding, self.without(edits))?.with(edits);
        let mut bytes = self.mark.clone();
        match self.encoding {
            it if it == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            it if it == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => bytes.extend(text.bytes()),
        }
        Ok(bytes)
    }

    fn category(&self, category: Category) -> Option<&Item> {
        self.document.get("categories")?.get(category.name())
    }

    fn item(&self, slot: Slot<'_>) -> Option<&Item> {
        match slot {
            Slot::Timing(category, field) => self.category(category)?.get(field.name()),
            Slot::Cooldown(name) => {
                self.document.get(COOLDOWNS)?.get(self.cooldowns.get(&name_key(name))?)
            }
        }
    }

    fn without(&self, edits: &Edits<'_>) -> String {
        let mut splice = Splice::new(&self.text);
        let moved: HashSet<_> = edits.moved.iter().map(|(name, _)| name_key(name)).collect();
        let lists = Category::ALL.iter().filter_map(|&it| self.category(it)?.get("moves"));
        for list in lists.filter_map(Item::as_array) {
            let mark = |it: &Value| Some((it.span()?, moved.contains(&name_key(it.as_str()?))));
            splice.remove_items(&list.iter().filter_map(mark).collect::<Vec<_>>());
        }
        if let Some(table) = self.document.get(COOLDOWNS) {
            let dropped: HashSet<_> = edits.dropped.iter().map(|name| name_key(name)).collect();
            let marked = statements(table, &splice).into_iter();
            let marked = marked.map(|it| (it.whole, dropped.contains(&name_key(it.name))));
            match table.is_inline_table() {
                true => splice.remove_items(&marked.collect::<Vec<_>>()),
                false => marked.filter(|it| it.1).for_each(|it| splice.remove_statement(it.0)),
            }
        }
        splice.finish()
    }

    fn with(&self, edits: &Edits<'_>) -> String {
        let mut splice = Splice::new(&self.text);
        let mut added = Vec::new();
        for &(slot, amount) in &edits.values {
            let text = self.spell(slot, amount);
            match self.item(slot).and_then(Item::span) {
                Some(span) => splice.replace(span, text),
                None => added.push(format!("{} = {text}", key(slot.owner()))),
            }
        }
        let mut arrivals = BTreeMap::<usize, Vec<_>>::new();
        for (name, category) in &edits.moved {
            arrivals.entry(category.index()).or_default().push(string(name));
        }
        for (index, names) in arrivals {
            let Some(table) = self.category(Category::ALL[index]) else { continue };
            match table.get("moves").and_then(Item::as_array).and_then(|it| Some((it, it.span()?)))
            {
                Some((list, span)) => {
                    splice.add_item(list.iter().last().and_then(Value::span), span.end, &names);
                }
                None => self.add(&mut splice, table, &[format!("moves = [{}]", names.join(", "))]),
            }
        }
        match self.document.get(COOLDOWNS) {
            _ if added.is_empty() => {}
            Some(table) => self.add(&mut splice, table, &added),
            None => {
                let end = self.text.trim_end_matches(['\r', '\n']).len();
                let lines = ["", "[cooldowns]"].into_iter().chain(added.iter().map(String::as_str));
                lines.for_each(|line| splice.add_line(end, line));
            }
        }
        splice.finish()
    }

    /// Adds `key = value` statements to a table, be it under a header, in braces or in dotted keys.
    fn add(&self, splice: &mut Splice<'_>, table: &Item, added: &[String]) {
        let span = table.span().unwrap_or_default();
        match (statements(table, splice).pop(), table.is_inline_table()) {
            (None, true) => splice.add_item(None, span.end, added),
            (None, false) => added.iter().for_each(|it| splice.add_line(span.start, it)),
            (Some(last), true) => {
                let dots = &self.text[last.whole.start..last.key];
                added.iter().for_each(|it| splice.insert(last.whole.end, format!(", {dots}{it}")));
            }
            (Some(last), false) => {
                let dots = &self.text[splice.line_start(last.key)..last.key];
                added.iter().for_each(|it| splice.add_line(last.whole.end, &format!("{dots}{it}")));
            }
        }
    }

    /// In the unit that the slot is in now, or else the cell's, or else the file's usual one.
    fn spell(&self, slot: Slot<'_>, amount: &Amount) -> String {
        let usual = || self.written(Slot::Timing(Category::Light, slot.field()));
        let units = match (self.written(slot), usual()) {
            (Written::Plain(unit), _) => [unit, amount.unit.clone()],
            (_, Written::Plain(unit)) => [amount.unit.clone(), unit],
            _ => [amount.unit.clone(), None],
        };
        if units.iter().all(Option::is_none) {
            return amount.value.to_string();
        }
        let fallback = ["ms", "Hz"].map(|unit| Scale::named(unit, slot.field()));
        let spelt = units.iter().chain(&fallback).flatten().find_map(|it| it.spell(amount.value));
        spelt.map_or_else(|| amount.value.to_string(), |text| string(&text))
    }
}

/// A `key = value` in a table.
struct Statement<'a> {
    name: &'a str,
    /// Where the last part of its key starts.
    key: usize,
    whole: Range<usize>,
}

fn statements<'a>(table: &'a Item, splice: &Splice<'_>) -> Vec<Statement<'a>> {
    let Some(entries) = table.as_table_like() else { return Vec::new() };
    let statement = |(name, item): (&'a str, &Item)| {
        let key = entries.key(name)?.span()?.start;
        let whole = splice.statement_start(key, table.is_inline_table())..item.span()?.end;
        Some(Statement { name, key, whole })
    };
    entries.iter().filter_map(statement).collect()
}

/// `name` as a TOML key.
pub(super) fn key(name: &str) -> String {
    let builder = TomlKeyBuilder::new(name);
    builder.as_unquoted().unwrap_or_else(|| builder.as_basic()).to_toml_key()
}

/// `text` as a TOML string on one line.
pub(super) fn string(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}
