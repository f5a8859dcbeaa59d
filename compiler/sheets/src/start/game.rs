//! A team's game as its own sheet or table states it, before anything is guessed.

use setpiece_analysis::TimingField;
use setpiece_playbook::{Category, FieldValue, Kind, check, fold_case};

/// By field, the timing that is stated.
pub type ListedTiming = [Option<ListedTime>; TimingField::COUNT];

/// All that was read.
#[derive(Debug, Default)]
pub struct ListedGame {
    /// What it was read from, as a noun: `sheet` or `module`.
    pub source: &'static str,
    /// The moves, in the order that they were listed.
    pub moves: Vec<ListedMove>,
    /// The classes that have values of their own. A move's class need not be among them.
    pub classes: Vec<ListedClass>,
    /// The team's own fields.
    pub fields: Vec<ListedField>,
}

/// One move.
#[derive(Debug, Default)]
pub struct ListedMove {
    /// Its row or line.
    pub place: u32,
    /// Its name.
    pub name: String,
    /// Its moveset's name.
    pub moveset: Option<String>,
    /// Its kind.
    pub kind: Option<Kind>,
    /// Whether it is said to be external.
    pub is_external: bool,
    /// Its class, as the team spells it.
    pub class: Option<String>,
    /// The category that its class is said to extend.
    pub base: Option<Category>,
    /// Its input, which may not be a valid one.
    pub input: Option<String>,
    /// Its timing.
    pub timing: ListedTiming,
    /// Its values, each with its field's position.
    pub fields: Vec<(usize, FieldValue)>,
}

/// A class of moves, which becomes a category.
#[derive(Debug, Default)]
pub struct ListedClass {
    /// Its row or line.
    pub place: u32,
    /// As the team spells it.
    pub name: String,
    /// Its timing.
    pub timing: ListedTiming,
    /// Its values, each with its field's position.
    pub fields: Vec<(usize, FieldValue)>,
}

/// A timing value.
#[derive(Clone, Debug, Default)]
pub struct ListedTime {
    /// In seconds or hertz.
    pub value: f64,
    /// The same in radians a second, if that is how it was given.
    pub radians: Option<f64>,
    /// Whether it came with no unit.
    pub is_bare: bool,
    /// What to say of it in a comment.
    pub comment: Option<String>,
}

/// A field, whose type its values decide.
#[derive(Debug, Default)]
pub struct ListedField {
    /// Where it first appears.
    pub place: u32,
    /// A name that a field can have, and that no other has.
    pub name: String,
    /// Its unit, or empty.
    pub unit: String,
    /// Where it came from, as a sentence.
    pub description: String,
}

impl ListedGame {
    /// Adds a field under `name`, or under one like it that is allowed and free. Gives its position.
    pub fn add_field(&mut self, name: &str, place: u32, description: String) -> usize {
        let word = crate::to_word(name);
        let is_free = |name: &String| {
            check::is_field_name(name)
                && self.fields.iter().all(|it| fold_case(&it.name) != fold_case(name))
        };
        let mut names =
            std::iter::once(word.clone()).chain((2..).map(|count| format!("{word}_{count}")));
        let name = names.find(is_free).unwrap_or_default();
        self.fields.push(ListedField { place, name, unit: String::new(), description });
        self.fields.len() - 1
    }
}
