//! The parsed tree as the readers see it: keys and values that know where they were written.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Code, Place, Report, Shown, one_of};

/// A key with its value. An item of a list goes by the list's key.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub name: &'a str,
    /// Where the key is.
    pub key: Place,
    /// Where the value is; for a table, its header.
    pub place: Place,
    pub value: &'a DeValue<'a>,
}

/// A table's entries, in the order they were written.
#[derive(Default)]
pub(crate) struct Table<'a>(Vec<Entry<'a>>);

impl<'a> Table<'a> {
    pub(super) fn new(file: usize, table: &'a DeTable<'a>) -> Self {
        let entry = |(key, value): (&'a Spanned<_>, &'a Spanned<_>)| Entry {
            name: std::borrow::Cow::as_ref(key.get_ref()),
            key: Place::new(file, key.span()),
            place: Place::new(file, value.span()),
            value: value.get_ref(),
        };
        let mut entries: Vec<_> = table.iter().map(entry).collect();
        entries.sort_unstable_by_key(|entry| entry.key);
        Self(entries)
    }

    pub fn iter(&self) -> impl Iterator<Item = Entry<'a>> + '_ {
        self.0.iter().copied()
    }

    pub fn get(&self, name: &str) -> Option<Entry<'a>> {
        self.iter().find(|entry| entry.name == name)
    }
}

impl<'a> Entry<'a> {
    pub fn table(self, report: &mut Report) -> Option<Table<'a>> {
        let table = self.value.as_table().map(|table| Table::new(self.place.file, table));
        if table.is_none() {
            let help = match self.value {
                DeValue::Array(_) => "a header has one pair of brackets: `[ ]`, not `[[ ]]`",
                _ => "a table is keys under a `[header]`, or `{ key = value }`",
            };
            self.wrong_type("a table of keys", help, report);
        }
        table
    }

    pub fn list(self, report: &mut Report) -> Option<Vec<Entry<'a>>> {
        let item = |item: &'a Spanned<_>| Entry {
            place: Place::new(self.place.file, item.span()),
            value: item.get_ref(),
            ..self
        };
        let items = self.value.as_array().map(|items| items.iter().map(item).collect());
        if items.is_none() {
            let help = match self.value.as_str() {
                Some(text) => {
                    let items: Vec<_> = text.split(',').map(str::trim).collect();
                    let items = items.join("\", \"");
                    format!("write `{} = [\"{}\"]`", Shown(self.name), Shown(&items))
                }
                None => "put square brackets around it: `[ ]`".to_owned(),
            };
            self.wrong_type("a list", &help, report);
        }
        items
    }

    pub fn text(self, report: &mut Report) -> Option<&'a str> {
        let text = self.value.as_str();
        if text.is_none() {
            self.wrong_type("text", "give one name, in quotes", report);
        }
        text
    }

    pub fn wrong_type(self, wanted: &str, help: &str, report: &mut Report) {
        let found = match self.value {
            DeValue::String(_) => "text",
            DeValue::Integer(_) | DeValue::Float(_) => "a number",
            DeValue::Boolean(_) => "a switch",
            DeValue::Datetime(_) => "a date or a time of day",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        let message = format!("`{}` needs {wanted} here, not {found}", Shown(self.name));
        report.add(Code::WrongType, self.place, message).help(help);
    }

    /// Reports that `owner` has no key of this name, and returns the one probably meant.
    pub fn unknown_key<'k>(
        self,
        owner: &str,
        known: impl Iterator<Item = &'k str> + Clone,
        report: &mut Report,
    ) -> Option<&'k str> {
        let meant = report.closest(self.name, known.clone());
        report
            .add(Code::UnknownKey, self.key, format!("{owner} has no key `{}`", Shown(self.name)))
            .suggest(meant)
            .help(format!("use {}", one_of(known)));
        meant
    }

    /// The place of part of this text value, or of all of it where escapes hide the offsets.
    pub fn within(self, part: Range<usize>) -> Place {
        let outer = self.place.range();
        match self.value.as_str() {
            Some(text) if text.len() + 2 == outer.len() && !part.is_empty() => {
                let start = outer.start + 1;
                Place::new(self.place.file, start + part.start..start + part.end)
            }
            _ => self.place,
        }
    }
}
