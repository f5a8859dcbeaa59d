//! What is known of a module's values once its top level has been followed.

use std::collections::HashMap;
use std::rc::Rc;

use setpiece_analysis::Truncated;
use setpiece_sheets::Remark;

use crate::effects::Effects;

/// A position among a module's tables, which are in the order that they were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TableId(pub usize);

#[derive(Clone, Default)]
pub(crate) enum Value {
    #[default]
    Nil,
    Boolean(bool),
    Number(f64),
    Text(Rc<str>),
    Table(TableId),
    /// What calling it could change.
    Function(Rc<Effects>),
    /// A name that the module does not define, with any keys after it, such as `math.floor`.
    Global(Rc<str>),
    Unknown(Doubt),
}

/// Why a value or a table cannot be known, and the line to blame.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Doubt {
    pub line: u32,
    pub why: Rc<str>,
}

impl Doubt {
    pub fn new(line: u32, why: impl AsRef<str>) -> Self {
        Self { line, why: why.as_ref().into() }
    }

    /// About the table or the variable `name`, which the code at `line` could reach.
    pub fn may_change(line: u32, name: &str) -> Self {
        let name = Truncated(name);
        Self::new(
            line,
            format!("this may change `{name}`, in a way that only running it would show"),
        )
    }

    pub fn refusal(&self) -> Remark {
        let help = "the module is never run; in a copy of it, write the values out or remove this";
        Remark::new(&self.why).help(help).in_line(self.line)
    }
}

/// A value, with where it was given.
#[derive(Clone, Default)]
pub(crate) struct Slot {
    pub value: Value,
    pub line: u32,
    /// Its expression, if it is a number that was worked out.
    pub formula: Option<Rc<str>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Name(Rc<str>),
    Index(i64),
}

#[derive(Clone, Default)]
pub(crate) struct Table {
    /// The variable or key that it was first given to.
    pub name: Option<Rc<str>>,
    pub line: u32,
    /// Why it may hold something else.
    pub doubt: Option<Doubt>,
    entries: Vec<(Key, Slot)>,
    positions: HashMap<Key, usize>,
}

impl Table {
    pub fn new(line: u32) -> Self {
        Self { line, ..Self::default() }
    }

    pub fn get(&self, key: &Key) -> Option<&Slot> {
        self.positions
            .get(key)
            .map(|&at| &self.entries[at].1)
            .filter(|it| !matches!(it.value, Value::Nil))
    }

    pub fn set(&mut self, key: Key, slot: Slot) {
        match *self.positions.entry(key.clone()).or_insert(self.entries.len()) {
            at if at < self.entries.len() => self.entries[at].1 = slot,
            _ => self.entries.push((key, slot)),
        }
    }

    /// The entries that are not nil, in the order that they were first set.
    pub fn entries(&self) -> impl Iterator<Item = (&Key, &Slot)> + Clone {
        self.entries
            .iter()
            .filter(|it| !matches!(it.1.value, Value::Nil))
            .map(|(key, slot)| (key, slot))
    }

    /// The same without functions, which are the game's code and no data.
    pub fn data(&self) -> impl Iterator<Item = (&Key, &Slot)> + Clone {
        self.entries().filter(|it| !matches!(it.1.value, Value::Function(_)))
    }

    /// Those of [`Self::data`] whose keys are names.
    pub fn named(&self) -> impl Iterator<Item = (&str, &Slot)> + Clone {
        self.data().filter_map(|(key, slot)| match key {
            Key::Name(name) => Some((&**name, slot)),
            Key::Index(_) => None,
        })
    }

    pub fn tables(&self) -> impl Iterator<Item = TableId> + Clone {
        self.entries().filter_map(|(_, slot)| slot.table())
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }
}

impl Slot {
    pub fn table(&self) -> Option<TableId> {
        if let Value::Table(id) = self.value { Some(id) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// Why its value is not known, if it is not.
    pub fn doubt(&self) -> Option<Doubt> {
        match &self.value {
            Value::Unknown(doubt) => Some(doubt.clone()),
            Value::Global(name) => {
                Some(Doubt::new(self.line, format!("`{name}` is not defined in this file")))
            }
            _ => None,
        }
    }
}

/// A module as it stands when its top level ends.
#[derive(Default)]
pub(crate) struct Module {
    pub tables: Vec<Table>,
    /// Each variable, and then what it returns, which has no name.
    pub variables: Vec<(Rc<str>, Slot)>,
    /// The lines on which it calls `require`.
    pub requires: Vec<u32>,
}

impl std::ops::Index<TableId> for Module {
    type Output = Table;

    fn index(&self, id: TableId) -> &Table {
        &self.tables[id.0]
    }
}

impl Module {
    /// The tables that its variables lead to, in the order that they were made.
    pub fn reachable(&self) -> Vec<TableId> {
        let mut is_reached = vec![false; self.tables.len()];
        let mut open: Vec<_> = self.variables.iter().filter_map(|it| it.1.table()).collect();
        while let Some(id) = open.pop() {
            if !std::mem::replace(&mut is_reached[id.0], true) {
                open.extend(self[id].tables());
            }
        }
        (0..self.tables.len()).filter(|&at| is_reached[at]).map(TableId).collect()
    }
}
