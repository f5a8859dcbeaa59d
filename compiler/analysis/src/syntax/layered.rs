//! One table as several playbooks write it: a parent, and then each variant down to the last.

use super::{TomlEntry, TomlTable};

/// The tables of one name, of which the last to have a key gives its value.
#[derive(Clone, Default)]
pub(crate) struct LayeredTable<'a> {
    /// Apart, so that a playbook with no parent allocates nothing.
    first: Option<TomlTable<'a>>,
    later: Vec<TomlTable<'a>>,
}

impl<'a> LayeredTable<'a> {
    pub fn push(&mut self, table: TomlTable<'a>) {
        match self.first {
            None => self.first = Some(table),
            Some(_) => self.later.push(table),
        }
    }

    pub fn get(&self, name: &str) -> Option<TomlEntry<'a>> {
        self.layers().rev().find_map(|table| table.get(name))
    }

    /// The entries that no later table replaces.
    pub fn iter(&self) -> impl Iterator<Item = TomlEntry<'a>> + '_ {
        self.layers().enumerate().flat_map(move |(at, table)| {
            let later = &self.later[at..];
            table.iter().filter(move |entry| later.iter().all(|it| it.get(entry.name).is_none()))
        })
    }

    /// The tables under the key `name`, layered in the same way.
    pub fn nested(&self, name: &str) -> Self {
        let mut nested = Self::default();
        self.layers().filter_map(|it| it.get(name)?.as_table()).for_each(|it| nested.push(it));
        nested
    }

    fn layers(&self) -> impl DoubleEndedIterator<Item = TomlTable<'a>> + '_ {
        self.first.into_iter().chain(self.later.iter().copied())
    }
}
