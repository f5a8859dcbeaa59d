//! The parsed tree as the readers see it: keys and values that know where they were written.

use std::ops::Range;

use setpiece_playbook::Named;

use super::tree::{TomlChild, TomlValue};
use crate::diagnostic::{Code, ProblemReport, Remedy, SourcePlace};
use crate::spelling::is_same_word;
use crate::text::{Truncated, one_of, toml_string};

/// A key with its value. An item of a list goes by the list's key.
#[derive(Clone, Copy)]
pub(crate) struct TomlEntry<'a> {
    pub name: &'a str,
    /// Where the key is.
    pub key: SourcePlace,
    /// Where the value is; for a table, its header.
    pub place: SourcePlace,
    pub value: &'a TomlValue,
}

/// A table's entries, in the order they were written.
#[derive(Clone, Copy, Default)]
pub(crate) struct TomlTable<'a> {
    file: usize,
    children: &'a [TomlChild],
}

impl<'a> TomlTable<'a> {
    pub(super) fn new(file: usize, children: &'a [TomlChild]) -> Self {
        Self { file, children }
    }

    pub fn iter(self) -> impl Iterator<Item = TomlEntry<'a>> + Clone {
        self.children.iter().map(move |child| self.entry(child))
    }

    pub fn count(self) -> usize {
        self.children.len()
    }

    fn entry(self, child: &'a TomlChild) -> TomlEntry<'a> {
        TomlEntry {
            name: &child.name,
            key: SourcePlace::new(self.file, child.key.range()),
            place: SourcePlace::new(self.file, child.span.range()),
            value: &child.node,
        }
    }

    pub fn get(self, name: &str) -> Option<TomlEntry<'a>> {
        self.children.iter().find(|child| child.name == name).map(|child| self.entry(child))
    }
}

impl<'a> TomlEntry<'a> {
    pub fn as_table(self) -> Option<TomlTable<'a>> {
        let TomlValue::Table(children) = self.value else { return None };
        Some(TomlTable::new(self.place.file, children))
    }

    pub fn as_text(self) -> Option<&'a str> {
        if let TomlValue::Text(text) = self.value { Some(text) } else { None }
    }

    pub fn table(self, report: &mut ProblemReport) -> Option<TomlTable<'a>> {
        let table = self.as_table();
        if table.is_none() {
            let help = match self.value {
                TomlValue::List(_) => "a header has one pair of brackets: `[ ]`, not `[[ ]]`",
                _ => "a table is keys under a `[header]`, or `{ key = value }`",
            };
            self.wrong_type("a table of keys", help, report);
        }
        table
    }

    /// A list's items. Any other value has none.
    pub fn items(self) -> impl Iterator<Item = TomlEntry<'a>> {
        let items = if let TomlValue::List(items) = self.value { &**items } else { &[] };
        TomlTable::new(self.place.file, items).iter()
    }

    pub fn list(
        self,
        report: &mut ProblemReport,
    ) -> Option<impl Iterator<Item = TomlEntry<'a>> + Clone + use<'a>> {
        let item = move |item: TomlEntry<'a>| TomlEntry { name: self.name, key: self.key, ..item };
        let items = match self.value {
            TomlValue::List(items) => Some(TomlTable::new(self.place.file, items).iter().map(item)),
            _ => None,
        };
        if items.is_none() {
            let help = match self.as_text() {
                Some(text) => {
                    let items: Vec<_> = text.split(',').map(str::trim).collect();
                    let items = items.join("\", \"");
                    format!("write `{} = [\"{}\"]`", Truncated(self.name), Truncated(&items))
                }
                None => "put square brackets around it: `[ ]`".to_owned(),
            };
            self.wrong_type("a list", &help, report);
        }
        items
    }

    pub fn text(self, report: &mut ProblemReport) -> Option<&'a str> {
        let text = self.as_text();
        if text.is_none() {
            self.wrong_type("text", "give one name, in quotes", report);
        }
        text
    }

    /// As [`Self::text`], for any text of at most `limit` characters.
    pub fn text_within(self, limit: usize, report: &mut ProblemReport) -> Option<&'a str> {
        let Some(text) = self.as_text() else {
            self.wrong_type("text", "put it in quotes", report);
            return None;
        };
        if text.chars().nth(limit).is_some() {
            let message = format!("this text is over the limit of {limit} characters");
            report.add(Code::LimitExceeded, self.place, message).help("shorten it");
            return None;
        }
        Some(text)
    }

    pub fn switch(self, report: &mut ProblemReport) -> Option<bool> {
        let &TomlValue::Switch(switch) = self.value else {
            self.wrong_type("a switch", "write `true` or `false`, without quotes", report);
            return None;
        };
        Some(switch)
    }

    /// The position of this text value among `names`.
    pub fn position_in(self, names: &[&str], report: &mut ProblemReport) -> Option<usize> {
        self.position_or(names, Code::UnknownChoice, report, |text| {
            let message = format!("`{}` has no choice `{text}`", Truncated(self.name));
            (message, format!("use {}", one_of(names.iter().copied())))
        })
    }

    /// The same. Text that is none of them gets `code`, and the message and help that `words` gives.
    pub fn position_or(
        self,
        names: &[&str],
        code: Code,
        report: &mut ProblemReport,
        words: impl FnOnce(Truncated<'_>) -> (String, String),
    ) -> Option<usize> {
        let text = self.text(report)?;
        let found = names.iter().position(|name| *name == text);
        if found.is_none() {
            let meant = report.closest(text, names.iter().copied());
            let (message, help) = words(Truncated(text));
            report
                .add(code, self.place, message)
                .suggest(meant)
                .remedy(meant.map(|meant| self.respell_text(meant)))
                .help(help);
        }
        found
    }

    pub fn choice<T: Named>(self, report: &mut ProblemReport) -> Option<T> {
        self.position_in(T::NAMES, report).map(|at| T::ALL[at])
    }

    pub fn wrong_type(self, wanted: &str, help: &str, report: &mut ProblemReport) {
        let found = match self.value {
            TomlValue::Text(_) => "text",
            TomlValue::Number(_) => "a number",
            TomlValue::Switch(_) => "a switch",
            TomlValue::Date => "a date or a time of day",
            TomlValue::List(_) => "a list",
            TomlValue::Table(_) => "a table",
        };
        let message = format!("`{}` needs {wanted} here, not {found}", Truncated(self.name));
        report.add(Code::WrongType, self.place, message).help(help);
    }

    /// Reports that `owner` has no key of this name, and returns the one probably meant.
    pub fn unknown_key<'k>(
        self,
        owner: &str,
        known: impl Iterator<Item = &'k str> + Clone,
        report: &mut ProblemReport,
    ) -> Option<&'k str> {
        let meant = report.closest(self.name, known.clone());
        report
            .add(
                Code::UnknownKey,
                self.key,
                format!("{owner} has no key `{}`", Truncated(self.name)),
            )
            .suggest(meant)
            .remedy(meant.map(|meant| self.respell_key(meant)))
            .help(format!("use {}", one_of(known)));
        meant
    }

    /// The remedy of spelling this key `meant`.
    pub fn respell_key(self, meant: &str) -> Remedy {
        let is_certain = is_same_word(self.name, meant);
        Remedy::RespellKey { key: self.key, meant: meant.to_owned(), is_certain }
    }

    /// The remedy of making this text value `meant`.
    pub fn respell_text(self, meant: &str) -> Remedy {
        self.respell_part(0..self.as_text().map_or(0, str::len), meant)
    }

    /// The remedy of putting `meant` in place of the bytes `part` of this text value.
    pub fn respell_part(self, part: Range<usize>, meant: &str) -> Remedy {
        let old = self.as_text().unwrap_or_default();
        let is_certain = is_same_word(&old[part.clone()], meant);
        let needs_escapes = meant.contains(|c: char| c.is_control() || "\"'\\".contains(c));
        let (place, text) = match self.within(part.clone()) {
            place if place != self.place && !needs_escapes => (place, meant.to_owned()),
            _ => (self.place, toml_string(&[&old[..part.start], meant, &old[part.end..]].concat())),
        };
        Remedy::RespellText { place, text, meant: meant.to_owned(), is_certain }
    }

    /// The place of part of this text value, or of all of it where escapes hide the offsets.
    pub fn within(self, part: Range<usize>) -> SourcePlace {
        let outer = self.place.range();
        match self.as_text() {
            Some(text) if text.len() + 2 == outer.len() && !part.is_empty() => {
                let start = outer.start + 1;
                SourcePlace::new(self.place.file, start + part.start..start + part.end)
            }
            _ => self.place,
        }
    }
}
