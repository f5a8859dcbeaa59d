//! A team's own fields: values that its game needs of each move, and that Setpiece only carries.

use std::sync::Arc;

use crate::limits::MAX_FIELD_NUMBER;

names! {
    /// What sort of value a field holds.
    pub enum FieldType, known as KnownFieldType {
        /// Any number, to millionths.
        Number = "number",
        /// A whole number.
        Integer = "integer",
        /// True or false.
        Boolean = "boolean",
        /// Any text.
        Text = "text",
        /// One of the field's `choices`.
        Choice = "choice",
        /// The name of a move.
        Move = "move",
    }
}

names! {
    /// Which way a number must go to make its move stronger.
    pub enum Better {
        /// More is better for the player.
        Higher = "higher",
        /// Less is better for the player.
        Lower = "lower",
    }
}

impl FieldType {
    /// Whether it has a unit and bounds, and takes formulas.
    pub fn is_numeric(self) -> bool {
        match self {
            Self::Number | Self::Integer => true,
            Self::Boolean | Self::Text | Self::Choice | Self::Move => false,
        }
    }
}

/// One of a team's fields, as `fields.toml` declares it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldDefinition {
    /// Its name: letters, digits and `_`.
    pub name: String,
    /// What it is for.
    pub description: String,
    /// The type of its value, or of each item if it is a list.
    pub field_type: FieldType,
    /// Whether its value is a list.
    pub is_list: bool,
    /// The unit that its numbers are in, or empty.
    pub unit: String,
    /// The least that its numbers may be.
    pub min: Option<f64>,
    /// The most that its numbers may be.
    pub max: Option<f64>,
    /// What a choice may be.
    pub choices: Vec<String>,
    /// Which way makes a move stronger, for patch notes.
    pub better: Option<Better>,
    /// The value of a move that is given no other.
    pub default: Option<FieldValue>,
    /// Whether every move must be given a value. With neither this nor a default, some have none.
    pub is_required: bool,
}

impl FieldDefinition {
    /// A field that a move may leave unset.
    pub fn new(name: &str, field_type: FieldType) -> Self {
        Self {
            name: name.to_owned(),
            description: String::new(),
            field_type,
            is_list: false,
            unit: String::new(),
            min: None,
            max: None,
            choices: Vec::new(),
            better: None,
            default: None,
            is_required: false,
        }
    }

    /// The least and the most that its numbers may be, with the limit in place of a missing end.
    pub fn bounds(&self) -> [f64; 2] {
        [self.min.unwrap_or(-MAX_FIELD_NUMBER), self.max.unwrap_or(MAX_FIELD_NUMBER)]
    }
}

/// The value of a field. It is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldValue {
    /// A number or an integer, in the field's unit.
    Number(f64),
    /// True or false.
    Boolean(bool),
    /// Text, a choice or a move's name.
    Text(Arc<str>),
    /// The items of a list.
    List(Arc<[Self]>),
}

/// As a person reads it: text without quotes, and a list with commas between its items.
impl std::fmt::Display for FieldValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Boolean(switch) => switch.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(items) => {
                items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ").fmt(f)
            }
        }
    }
}

impl FieldValue {
    /// The number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The switch, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Boolean(switch) = self { Some(*switch) } else { None }
    }

    /// The text, the choice or the move's name, if it is one of those.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items, if it is a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }
}

/// One move's values of the team's fields.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields(Vec<(Arc<str>, FieldValue)>);

impl Fields {
    /// The value of the field with this name, unless the move has none.
    pub fn get(&self, name: &str) -> Option<&FieldValue> {
        self.position(name).ok().map(|at| &self.0[at].1)
    }

    /// Gives a field a value.
    pub fn set(&mut self, name: impl Into<Arc<str>>, value: FieldValue) {
        let name = name.into();
        match self.position(&name) {
            Ok(at) => self.0[at].1 = value,
            Err(at) => self.0.insert(at, (name, value)),
        }
    }

    /// Each field that has a value, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &FieldValue)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(other, _)| (**other).cmp(name))
    }
}
