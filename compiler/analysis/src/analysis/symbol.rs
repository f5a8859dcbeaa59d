//! What an analysis knows of a playbook: its names, their uses, and values with their origins.

use std::fmt;
use std::sync::Arc;

use setpiece_playbook::settings::{KeySpec, Shape, Unit, Value};
use setpiece_playbook::{Category, FieldValue, Kind, Named};

use crate::formula::widen;
use crate::scope::formula_spelling;
use crate::span::Span;
use crate::timing::TimingField;

/// Something that source can name. A move goes by its name as its own header spells it, so a
/// symbol means the same in the next analysis.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// A category.
    Category(Arc<str>),
    /// One of a category's values.
    Timing(Arc<str>, TimingField),
    /// A move.
    Move(Arc<str>),
    /// A key of a move, its `category`, or one of its timing values.
    MoveKey(Arc<str>, &'static str),
    /// One of the team's fields. Its value is its default.
    Field(Arc<str>),
    /// A category's value of a field.
    CategoryField(Arc<str>, Arc<str>),
    /// A move's value of a field.
    MoveField(Arc<str>, Arc<str>),
    /// A rule, by its section and key.
    Rule(&'static str, &'static str),
}

impl Symbol {
    /// The symbol under another name, if its name is the team's to choose.
    pub fn renamed(&self, new: &str) -> Option<Self> {
        match self {
            Self::Move(_) => Some(Self::Move(new.into())),
            Self::Field(_) => Some(Self::Field(new.into())),
            Self::Category(name) => {
                Category::from_name(name).is_none().then(|| Self::Category(new.into()))
            }
            Self::Timing(..)
            | Self::MoveKey(..)
            | Self::CategoryField(..)
            | Self::MoveField(..)
            | Self::Rule(..) => None,
        }
    }
}

/// As a formula would write it.
impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Category(category) => write!(f, "{category}"),
            Self::Timing(category, field) => write!(f, "{category}.{}", field.name()),
            Self::Move(name) => f.write_str(&formula_spelling(name)),
            Self::MoveKey(name, key) => write!(f, "{}.{key}", formula_spelling(name)),
            Self::Field(field) => write!(f, "fields.{field}"),
            Self::CategoryField(category, field) => write!(f, "{category}.fields.{field}"),
            Self::MoveField(name, field) => write!(f, "{}.fields.{field}", formula_spelling(name)),
            Self::Rule(section, key) => write!(f, "{section}.{key}"),
        }
    }
}

/// A use of a name, other than its definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// What it means. In `Poke.duration`, the second word means the duration of Poke's category.
    pub symbol: Symbol,
    /// The name, with any quotes around it.
    pub span: Span,
    /// How a name is written there.
    pub notation: Notation,
}

/// The syntax that a name is written in, which decides how it is quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// A key, or part of a header.
    Key,
    /// A whole string, as in a category's `moves`.
    Text,
    /// A word of a formula.
    Formula,
}

/// A value, and where it came from.
#[derive(Clone, Debug)]
pub struct TracedValue {
    /// Nothing if the key is optional and unset, or if it or one of its inputs has an error.
    pub value: Option<TypedValue>,
    /// Where it came from.
    pub origin: ValueOrigin,
}

/// A value, once its units and formulas are worked out.
#[derive(Clone, Debug)]
pub enum TypedValue {
    /// In seconds, hertz, studs and degrees, to millionths.
    Number(f64, Unit),
    /// A move's kind.
    Kind(Kind),
    /// A move's category.
    Category(Arc<str>),
    /// The value of one of the team's fields.
    Field(FieldValue),
    /// A switch, a choice, a set, an input or rows, with the key that gives it meaning.
    Setting(&'static KeySpec, Value),
}

impl TypedValue {
    pub(super) fn of(key: &'static KeySpec, value: Value) -> Self {
        match (key.shape, value) {
            (Shape::Number(range), Value::Number(number)) => {
                Self::Number(widen(number), range.unit)
            }
            (_, value) => Self::Setting(key, value),
        }
    }
}

/// Where a value came from.
#[derive(Clone, Debug, PartialEq)]
pub enum ValueOrigin {
    /// No line sets it.
    Default,
    /// It is taken from this value: of a category, or the default of a field.
    Inherited(Symbol),
    /// A line sets it.
    Assigned(Assignment),
}

/// A `key = value` in the source. For a move's category, both spans are its item in the list.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    /// The key, or the last part of a dotted one.
    pub key: Span,
    /// The value, with its quotes or brackets.
    pub value: Span,
    /// The value's text, if it is a string. For a number, this is its quantity or formula.
    pub text: Option<String>,
    /// The values that it refers to directly, in the order written.
    pub inputs: Vec<Symbol>,
    /// The items of a list.
    pub items: Vec<Span>,
}
