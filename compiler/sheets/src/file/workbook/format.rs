//! What a cell's style makes of its value: 350 under `0" ms"` is 350 ms.

use calamine::Style;
use ssfmt::ast::FormatPart;
use ssfmt::{FormatOptions, NumberFormat, Section};

use crate::file::grid::{GridCell, trimmed};

/// Excel takes no longer code.
const MAX_CODE_CHARS: usize = 255;

pub(crate) enum CellFormat {
    General,
    /// With what its trailing commas divide a number by.
    Coded(NumberFormat, f64),
    /// What a cell in it holds, which cannot be read as it stands, and what to do about that.
    Unusable(&'static str, &'static str),
}

const REFORMAT: &str = "give the cell a plain number format";
const HIDES: CellFormat = CellFormat::Unusable("a value that its format hides", REFORMAT);
const UNKNOWN: CellFormat =
    CellFormat::Unusable("a value in a format that is not understood", REFORMAT);

impl CellFormat {
    pub fn of(style: Option<&Style>) -> Self {
        if style.and_then(|it| it.font.as_ref()).is_some_and(|font| font.strikethrough) {
            let help = "delete what is not meant, or take the line off it";
            return Self::Unusable("a value that is struck through", help);
        }
        match style.and_then(|it| it.number_format.as_ref()) {
            Some(format) => Self::coded(&format.format_code),
            None => Self::General,
        }
    }

    fn coded(code: &str) -> Self {
        if code.is_empty() || code == "@" || code.eq_ignore_ascii_case("general") {
            return Self::General;
        }
        if code.starts_with(';') {
            return HIDES;
        }
        let parsed = (code.chars().count() <= MAX_CODE_CHARS).then(|| NumberFormat::parse(code));
        let Some(Ok(format)) = parsed else { return UNKNOWN };
        let mut commas = format.sections().iter().filter_map(trailing_commas);
        let first = commas.next().unwrap_or(0);
        if commas.any(|other| other != first) {
            return UNKNOWN;
        }
        Self::Coded(format, 1e3_f64.powi(first as i32))
    }

    pub fn text(&self, text: &str) -> Option<GridCell> {
        let text = trimmed(text).replace("\r\n", "\n");
        if text.is_empty() {
            return None;
        }
        let section = match self {
            Self::General => None,
            Self::Coded(format, _) => format.sections().iter().find(|it| it.has_text_placeholder()),
            &Self::Unusable(what, help) => {
                return Some(GridCell::Unusable { what: what.into(), help });
            }
        };
        let Some(section) = section else { return Some(GridCell::Text(text)) };
        let pieces = section.parts.iter().filter_map(|part| match part {
            FormatPart::TextPlaceholder => Some(text.as_str()),
            FormatPart::Literal(words) | FormatPart::EscapedLiteral(words) => Some(words),
            _ => None,
        });
        Some(GridCell::Text(trimmed(&pieces.collect::<String>()).to_owned()))
    }

    pub fn number(&self, number: f64) -> GridCell {
        // `=0.1 * 3.5` is stored with noise in its last digits.
        let written = |number: f64| ((number * 1e9).round() / 1e9).to_string();
        let (format, divisor) = match self {
            Self::General => return GridCell::Text(written(number)),
            Self::Coded(format, divisor) => (format, divisor),
            &Self::Unusable(what, help) => return GridCell::Unusable { what: what.into(), help },
        };
        let Ok(shown) = format.try_format(number, &FormatOptions::default()) else {
            return UNKNOWN.number(number);
        };
        let shown = trimmed(&shown).to_owned();
        if shown.is_empty() {
            return HIDES.number(number);
        }
        let is_digit = |c: char| c.is_ascii_digit();
        let after = shown.rsplit(is_digit).next().unwrap_or_default();
        let is_plain = shown.starts_with(|c| is_digit(c) || c == '.' || c == '-');
        let exact = match shown.contains(is_digit) {
            true if is_plain && !after.contains('%') => written(number / divisor) + after,
            // Accountants' formats show nothing as a dash.
            false if number == 0.0 => written(number),
            true | false => shown.clone(),
        };
        GridCell::Number { shown, exact }
    }
}

/// How many commas follow a section's last digit, if it shows a number.
fn trailing_commas(section: &Section) -> Option<usize> {
    let last = section.parts.iter().rposition(|part| matches!(part, FormatPart::Digit(_)))?;
    let is_comma = |part: &&FormatPart| **part == FormatPart::ThousandsSeparator;
    Some(section.parts[last..].iter().filter(is_comma).count())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config {
            cases: 4000,
            rng_seed: RngSeed::Fixed(5),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn no_format_loses_a_number(
            code in r#"([0#?.,;%/@_*\\" é9]|E\+|0{20}|\[<1\]|\[Red\]|\[\$é-9\]|General|" ms"){1,9}"#,
            number in prop::sample::select(vec![0.0, 0.35, -2.5, 350.0, 1e19, 1e300, 1e-300]),
        ) {
            let cell = CellFormat::coded(&code).number(number);
            prop_assert!(cell.legible().is_none_or(|text| !text.is_empty()));
        }
    }
}
