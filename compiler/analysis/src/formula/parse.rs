//! The grammar of quantities and formulas.
//!
//! ```text
//! sum       = product { ("+" | "-") product }
//! product   = factor { ("*" | "/") factor }
//! factor    = ("+" | "-") factor | "(" sum ")" | number [unit] | reference
//! unit      = word ["/" time ["^2"]]
//! reference = (name | quoted) "." name ["." name]
//! ```

use std::ops::Range;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while, take_while1};
use nom::character::complete::{char, digit1, one_of, satisfy};
use nom::combinator::{map_opt, not, opt, recognize};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use setpiece_playbook::limits::MAX_NESTING;
use setpiece_playbook::settings::Unit;

use super::units::{self, Dimension, Quantity};
use super::{FormulaReference, FormulaStep, ValueError};
use crate::diagnostic::Code;
use crate::text::{Truncated, could_be_thousands};

type Steps<'a> = Vec<(FormulaStep<'a>, Range<usize>)>;
type Parsed<'a, T> = IResult<&'a str, T, ()>;

const EXAMPLES: &str = r#"a value looks like 0.35, "350ms" or "dribble.cooldown * 2""#;

pub(super) fn formula(text: &str) -> Result<Steps<'_>, ValueError> {
    ValueError::if_too_long(text)?;
    let mut parser = FormulaParser { text, rest: text.trim_start(), end: 0, steps: Vec::new() };
    parser.sum(0)?;
    if parser.rest.starts_with(')') {
        return Err(parser.unexpected("this `)` has no `(`", "remove it"));
    }
    if !parser.rest.is_empty() {
        let help =
            "join values with `+`, `-`, `*` or `/`, and put each unit right after its number";
        return Err(parser.unexpected("the value should end before this", help));
    }
    Ok(parser.steps)
}

/// If `text` is one number with at most a unit, what follows its digits.
pub(crate) fn single_quantity(text: &str) -> Option<&str> {
    let (unit, _) = digits(text.trim().trim_start_matches('+')).ok()?;
    matches!(formula(text).ok()?[..], [(FormulaStep::Number(_), _)]).then_some(unit)
}

/// Whether the text of a valid value is more than one number and its unit.
pub fn is_formula(text: &str) -> bool {
    single_quantity(text.trim_start().trim_start_matches('-')).is_none()
}

struct FormulaParser<'a> {
    text: &'a str,
    /// What is left, from its next token.
    rest: &'a str,
    /// Where the last token ended.
    end: usize,
    steps: Steps<'a>,
}

impl<'a> FormulaParser<'a> {
    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Takes a token and the space after it, if it is next.
    fn take<T>(&mut self, mut token: impl Parser<&'a str, Output = T, Error = ()>) -> Option<T> {
        let (rest, value) = token.parse(self.rest).ok()?;
        self.end = self.text.len() - rest.len();
        self.rest = rest.trim_start();
        Some(value)
    }

    fn unexpected(&self, message: &str, help: &str) -> ValueError {
        ValueError::new(Code::BadFormula, self.offset()..self.text.trim_end().len(), message, help)
    }

    fn sum(&mut self, depth: usize) -> Result<(), ValueError> {
        let start = self.offset();
        self.product(depth)?;
        while let Some(sign) = self.take(sign) {
            self.product(depth)?;
            self.steps.push((
                if sign == '+' { FormulaStep::Add } else { FormulaStep::Subtract },
                start..self.end,
            ));
        }
        Ok(())
    }

    fn product(&mut self, depth: usize) -> Result<(), ValueError> {
        let start = self.offset();
        self.factor(depth)?;
        while let Some(operator) = self.take(satisfy(|c| matches!(c, '*' | '×' | '/' | '÷'))) {
            self.factor(depth)?;
            let step = if matches!(operator, '*' | '×') {
                FormulaStep::Multiply
            } else {
                FormulaStep::Divide
            };
            self.steps.push((step, start..self.end));
        }
        Ok(())
    }

    fn factor(&mut self, depth: usize) -> Result<(), ValueError> {
        let start = self.offset();
        if depth > MAX_NESTING {
            let message = format!("the formula is nested deeper than the limit of {MAX_NESTING}");
            return Err(ValueError::new(Code::LimitExceeded, 0..0, message, "use fewer brackets"));
        }
        let step = if let Some(sign) = self.take(sign) {
            self.factor(depth + 1)?;
            if sign == '+' {
                return Ok(());
            }
            FormulaStep::Negate
        } else if self.take(char('(')).is_some() {
            self.sum(depth + 1)?;
            return self.take(char(')')).map(drop).ok_or_else(|| {
                ValueError::new(
                    Code::BadFormula,
                    start..start + 1,
                    "this `(` has no `)`",
                    "close it",
                )
            });
        } else if let Some(digits) = self.take(digits) {
            let number = Quantity::bare(number(digits, start..self.end)?);
            FormulaStep::Number(self.unit()?.map_or(number, |unit| number.times(unit)))
        } else if let Some(reference) = self.take(reference) {
            // Rust reads `inf` and `NaN` as numbers, which lets them be refused as what they are.
            match reference.owner.parse() {
                Ok(number) if reference.field.is_empty() && !reference.quoted => {
                    FormulaStep::Number(Quantity::bare(number))
                }
                _ => FormulaStep::Reference(reference),
            }
        } else if self.rest.is_empty() {
            return Err(self.unexpected("a number is missing at the end", EXAMPLES));
        } else {
            return Err(self.unexpected("a number should start here", EXAMPLES));
        };
        self.steps.push((step, start..self.end));
        Ok(())
    }

    fn unit(&mut self) -> Result<Option<Quantity>, ValueError> {
        let start = self.offset();
        let Some(word) = self.take(unit_word) else { return Ok(None) };
        let Some(unit) = units::named(word) else {
            let (help, meant) = match units::nearest(word) {
                _ if word.eq_ignore_ascii_case("x") => ("multiply with `*`".to_owned(), Some("*")),
                _ if word.to_lowercase().starts_with("frame") => {
                    ("a frame of the simulation is a tick: write `ticks`".to_owned(), Some("ticks"))
                }
                Some(known) => (format!("did you mean `{known}`?"), Some(known)),
                None => {
                    let all = "use s, ms, ticks, Hz, studs, m, studs/s, m/s, km/h, deg or %";
                    (all.to_owned(), None)
                }
            };
            let message = format!("there is no unit `{}`", Truncated(word));
            return Err(
                ValueError::new(Code::UnknownUnit, start..self.end, message, help).respelt(meant)
            );
        };
        Ok(Some(self.take(per_time).map_or(unit, |time| unit.over(time))))
    }
}

/// Word processors turn a hyphen into a minus sign or a dash.
fn sign(input: &str) -> Parsed<'_, char> {
    satisfy(|c| matches!(c, '+' | '-' | '−' | '–')).parse(input)
}

/// Digits with any points and commas among them, which [`number`] then makes sense of.
fn digits(input: &str) -> Parsed<'_, &str> {
    let groups = many0_count((one_of(".,_"), digit1));
    let mantissa =
        alt((recognize((digit1, groups, opt(char('.')))), recognize((one_of(".,"), digit1))));
    recognize((mantissa, opt((one_of("eE"), opt(one_of("+-")), digit1)))).parse(input)
}

fn number(digits: &str, span: Range<usize>) -> Result<f64, ValueError> {
    if let Ok(number) = digits.parse() {
        return Ok(number);
    }
    let pointed = digits.replace(',', ".").replace('_', "");
    let help = match pointed.parse::<f64>() {
        Ok(number) if !could_be_thousands(digits) => return Ok(number),
        Ok(number) => format!("write `{}` or `{number}`", digits.replace(',', "")),
        Err(_) => "leave out the marks between thousands".to_owned(),
    };
    let message =
        format!("`{}` is ambiguous: a comma can mark decimals or thousands", Truncated(digits));
    match digits.contains(',') {
        true => Err(ValueError::new(Code::AmbiguousNumber, span, message, help)),
        false => Err(ValueError::new(Code::BadFormula, span, "this number has two points", help)),
    }
}

/// A word that is not the start of a reference.
fn unit_word(input: &str) -> Parsed<'_, &str> {
    let word = terminated(take_while1(char::is_alphabetic), not((char('.'), name)));
    alt((tag("%"), tag("°"), word)).parse(input)
}

/// The size of the unit spelt `spelling`, such as `ms` or `km/h`, if it measures what `unit` does.
pub(crate) fn unit_size(spelling: &str, unit: Unit) -> Option<f64> {
    let (rest, word) = unit_word(spelling).ok()?;
    let (rest, time) = opt(per_time).parse(rest.trim_start()).ok()?;
    let one = units::named(word)?;
    let one = time.map_or(one, |time| one.over(time));
    // `Hz` measures a frequency first, though a rate of turn can be given in it.
    let one = if unit == Unit::Frequency { one.as_dimension(Dimension::of(unit)) } else { one };
    (rest.is_empty() && one.dimension == Dimension::of(unit)).then_some(one.value)
}

/// The `/s` of a speed or the `/s^2` of an acceleration. Any other `/` is a division.
fn per_time(input: &str) -> Parsed<'_, Quantity> {
    let time =
        map_opt(unit_word, |word| units::named(word).filter(|unit| unit.dimension == units::TIME));
    let squared = opt(alt((tag("^2"), tag("²"), tag("2"), tag("/s"))));
    let slash = (char('/'), take_while(char::is_whitespace));
    terminated(preceded(slash, (time, squared)), not(satisfy(is_name_char)))
        .map(|(time, squared)| if squared.is_some() { time.times(time) } else { time })
        .parse(input)
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || unicode_normalization::char::is_combining_mark(c)
}

fn name(input: &str) -> Parsed<'_, &str> {
    recognize((satisfy(|c| c.is_alphabetic() || c == '_'), take_while(is_name_char))).parse(input)
}

fn reference(input: &str) -> Parsed<'_, FormulaReference<'_>> {
    let quoted = |quote| delimited(char(quote), take_till(move |c| c == quote), char(quote));
    let owner = alt((
        name.map(|owner| (owner, false)),
        alt((quoted('\''), quoted('"'))).map(|owner| (owner, true)),
    ));
    (owner, opt(preceded(char('.'), recognize((name, opt((char('.'), name)))))))
        .map(|((owner, quoted), field)| FormulaReference {
            owner,
            quoted,
            field: field.unwrap_or(""),
        })
        .parse(input)
}
