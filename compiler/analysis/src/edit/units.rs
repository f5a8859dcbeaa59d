//! Finds the unit that a number was written in, so that a new number can be written in the same.

use setpiece_playbook::settings::Unit;

use crate::formula::{round, single_quantity, unit_size};

/// How a key's number is written.
#[derive(Clone, Debug, PartialEq)]
pub enum Written {
    /// The key is not there.
    Absent,
    /// One number, with its unit if it has one.
    Number(Option<WrittenUnit>),
    /// Any other text, which writing a number would lose.
    Formula(String),
}

impl Written {
    /// How a string has a number that measures `unit`.
    pub fn of_text(text: &str, unit: Unit) -> Self {
        match single_quantity(text) {
            Some(spelling) => Self::Number(WrittenUnit::named(spelling, unit)),
            None => Self::Formula(text.to_owned()),
        }
    }
}

/// A unit, as it was spelt.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenUnit {
    /// With any space that came before it.
    pub spelling: String,
    /// In seconds, hertz, studs and degrees.
    pub size: f64,
}

impl WrittenUnit {
    /// The unit with this spelling, if it measures what `unit` does.
    pub fn named(spelling: &str, unit: Unit) -> Option<Self> {
        Some(Self { spelling: spelling.to_owned(), size: unit_size(spelling.trim(), unit)? })
    }

    /// `value` in this unit, if it takes few enough decimals to read well and come back the same.
    pub fn spell(&self, value: f64) -> Option<String> {
        let is_ticks = self.spelling.to_lowercase().contains("tick");
        let number = if is_ticks { (value / self.size).round() } else { round(value / self.size) };
        (round(number * self.size) == value).then(|| format!("{number}{}", self.spelling))
    }
}
