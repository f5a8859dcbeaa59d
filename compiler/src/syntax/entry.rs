//! The parsed tree as the readers see it: keys and values that know where they were written.

use std::ops::Range;

use super::tree::{Child, Node};
use crate::diagnostic::{Code, Place, Report, Shown, one_of};

/// A key with its value. An item of a list goes by the list's key.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub name: &'a str,
    /// Where the key is.
    pub key: Place,
    /// Where the value is; for a table, its header.
    pub place: Place,
    pub value: &'a Node<'a>,
}

/// A table's entries, in the order they were written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Table<'a> {
    file: usize,
    children: &'a [Child<'a>],
}

impl<'a> Table<'a> {
    pub(super) fn new(file: usize, children: &'a [Child<'a>]) -> Self {
        Self { file, children }
    }

    pub fn iter(self) -> impl Iterator<Item = Entry<'a>> + Clone {
        self.children.iter().map(move |child| Entry {
            name: &child.name,
            key: Place::new(self.file, child.key.range()),
            place: Place::new(self.file, child.span.range()),
            value: &child.node,
        })
    }

    pub fn get(self, name: &str) -> Option<Entry<'a>> {
        self.iter().find(|entry| entry.name == name)
    }
}

impl<'a> Entry<'a> {
    pub fn as_table(self) -> Option<Table<'a>> {
        let Node::Table(children) = self.value else { return None };
        Some(Table::new(self.place.file, children))
    }

    fn as_text(self) -> Option<&'a str> {
        if let Node::Text(text) = self.value { Some(text) } else { None }
    }

    pub fn table(self, report: &mut Report) -> Option<Table<'a>> {
        let table = self.as_table();
        if table.is_none() {
            let help = match self.value {
                Node::List(_) => "a header has one pair of brackets: `[ ]`, not `[[ ]]`",
                _ => "a table is keys under a `[header]`, or `{ key = value }`",
            };
            self.wrong_type("a table of keys", help, report);
        }
        table
    }

    pub fn list(
        self,
        report: &mut Report,
    ) -> Option<impl Iterator<Item = Entry<'a>> + Clone + use<'a>> {
        let item = move |item: Entry<'a>| Entry { name: self.name, key: self.key, ..item };
        let items = match self.value {
            Node::List(items) => Some(Table::new(self.place.file, items).iter().map(item)),
            _ => None,
        };
        if items.is_none() {
            let help = match self.as_text() {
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
        let text = self.as_text();
        if text.is_none() {
            self.wrong_type("text", "give one name, in quotes", report);
        }
        text
    }

    pub fn wrong_type(self, wanted: &str, help: &str, report: &mut Report) {
        let found = match self.value {
            Node::Text(_) => "text",
            Node::Number(_) => "a number",
            Node::Switch(_) => "a switch",
            Node::Date => "a date or a time of day",
            Node::List(_) => "a list",
            Node::Table(_) => "a table",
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
        match self.as_text() {
            Some(text) if text.len() + 2 == outer.len() && !part.is_empty() => {
                let start = outer.start + 1;
                Place::new(self.place.file, start + part.start..start + part.end)
            }
            _ => self.place,
        }
    }
}
