//! Numbers as designers write them: bare, with a unit, or as a formula over other values.

mod evaluate;
mod measure;
mod parse;
mod units;

use std::ops::Range;

pub use evaluate::{round, widen};
pub(crate) use measure::Measure;
pub use measure::known_unit;
pub use parse::is_formula;
pub(crate) use parse::{single_quantity, unit_size};
use setpiece_playbook::limits::MAX_FORMULA_CHARS;
use units::Quantity;
pub use units::usual_units;

use crate::diagnostic::{Code, ProblemReport};
use crate::syntax::{TomlEntry, TomlValue};

/// A value that has been parsed but not worked out.
pub(crate) struct Formula<'a> {
    entry: TomlEntry<'a>,
    /// In postfix order, so that working it out needs no recursion.
    steps: Vec<(FormulaStep<'a>, Range<usize>)>,
}

#[derive(Clone, Copy, Debug)]
enum FormulaStep<'a> {
    Number(Quantity),
    Reference(FormulaReference<'a>),
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// `owner.field`, such as `dribble.cooldown` or `'Power Shot'.fields.stamina`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FormulaReference<'a> {
    pub owner: &'a str,
    pub quoted: bool,
    /// Empty if the formula gives only a name.
    pub field: &'a str,
}

impl FormulaReference<'_> {
    /// The bytes of the owner, with any quotes, and of the field, given those of the whole.
    pub fn parts(self, whole: &Range<usize>) -> [Range<usize>; 2] {
        let owner = self.owner.len() + if self.quoted { 2 } else { 0 };
        [whole.start..whole.start + owner, whole.end - self.field.len()..whole.end]
    }
}

/// What is wrong with part of a formula or a chord.
#[derive(Debug)]
pub(crate) struct ValueError {
    pub code: Code,
    pub span: Range<usize>,
    pub message: String,
    pub help: String,
    /// What the text in `span` was probably meant to be.
    meant: Option<&'static str>,
}

impl ValueError {
    pub fn new(
        code: Code,
        span: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { code, span, message: message.into(), help: help.into(), meant: None }
    }

    pub fn respelt(self, meant: Option<&'static str>) -> Self {
        Self { meant, ..self }
    }

    pub fn report(self, entry: TomlEntry<'_>, report: &mut ProblemReport) {
        let remedy = self.meant.map(|meant| entry.respell_part(self.span.clone(), meant));
        report.add(self.code, entry.within(self.span), self.message).help(self.help).remedy(remedy);
    }

    /// Refuses text that is too long to be a formula or a chord.
    pub fn if_too_long(text: &str) -> Result<(), Self> {
        if text.chars().nth(MAX_FORMULA_CHARS).is_none() {
            return Ok(());
        }
        let message = format!("this is longer than the limit of {MAX_FORMULA_CHARS} characters");
        Err(Self::new(Code::LimitExceeded, 0..0, message, "shorten it"))
    }
}

impl<'a> Formula<'a> {
    pub fn read(entry: TomlEntry<'a>, report: &mut ProblemReport) -> Option<Self> {
        let steps = match entry.value {
            TomlValue::Text(text) => parse::formula(text),
            TomlValue::Number(number) => {
                Ok(vec![(FormulaStep::Number(Quantity::bare(*number)), 0..0)])
            }
            _ => {
                let help = "write a number, or a quantity or a formula in quotes";
                entry.wrong_type("a number", help, report);
                return None;
            }
        };
        let steps = steps.map_err(|mistake| mistake.report(entry, report)).ok()?;
        Some(Self { entry, steps })
    }

    /// Each reference, with its bytes in the formula, in the order that [`Self::evaluate`] wants their values.
    pub fn references(&self) -> impl Iterator<Item = (FormulaReference<'a>, Range<usize>)> {
        self.steps.iter().filter_map(|(step, span)| match step {
            FormulaStep::Reference(reference) => Some((*reference, span.clone())),
            _ => None,
        })
    }
}
