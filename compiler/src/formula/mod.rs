//! Numbers as designers write them: bare, with a unit, or as a formula over other values.

mod evaluate;
mod parse;
mod units;

use std::ops::Range;

pub(crate) use evaluate::round;
pub(crate) use parse::could_be_thousands;
use setpiece_playbook::limits::MAX_FORMULA_CHARS;
pub(crate) use units::{Quantity, unit_size};

use crate::diagnostic::{Code, Place, Report};
use crate::syntax::{Entry, Node};

/// A value that has been parsed but not worked out.
pub(crate) struct Formula<'a> {
    entry: Entry<'a>,
    /// In postfix order, so that working it out needs no recursion.
    steps: Vec<(Step<'a>, Range<usize>)>,
}

#[derive(Clone, Copy, Debug)]
enum Step<'a> {
    Number(Quantity),
    Reference(Reference<'a>),
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// `owner.field`, such as `dribble.cooldown` or `'Power Shot'.duration`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reference<'a> {
    pub owner: &'a str,
    pub quoted: bool,
    /// Empty if the formula gives only a name.
    pub field: &'a str,
}

/// What is wrong with part of a formula or a chord.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub code: Code,
    pub span: Range<usize>,
    pub message: String,
    pub help: String,
}

impl Mistake {
    pub fn new(
        code: Code,
        span: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { code, span, message: message.into(), help: help.into() }
    }

    pub fn report(self, entry: Entry<'_>, report: &mut Report) {
        report.add(self.code, entry.within(self.span), self.message).help(self.help);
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
    pub fn read(entry: Entry<'a>, report: &mut Report) -> Option<Self> {
        let steps = match entry.value {
            Node::Text(text) => parse::formula(text),
            Node::Number(number) => Ok(vec![(Step::Number(Quantity::bare(*number)), 0..0)]),
            _ => {
                let help = "write a number, or a quantity or a formula in quotes";
                entry.wrong_type("a number", help, report);
                return None;
            }
        };
        let steps = steps.map_err(|mistake| mistake.report(entry, report)).ok()?;
        Some(Self { entry, steps })
    }

    /// Each reference, with its place, in the order that [`Self::evaluate`] wants their values.
    pub fn references(&self) -> impl Iterator<Item = (Reference<'a>, Place)> {
        self.steps.iter().filter_map(|(step, span)| match step {
            Step::Reference(reference) => Some((*reference, self.entry.within(span.clone()))),
            _ => None,
        })
    }
}
