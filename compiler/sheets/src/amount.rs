//! A timing value as a cell spells it: a number, perhaps with a unit.

use setpiece_analysis::{TimingField, Truncated, WrittenUnit, could_be_thousands, round};
use setpiece_playbook::Named;

use crate::remark::Remark;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Amount {
    /// In seconds or hertz, to a playbook's precision.
    pub value: f64,
    /// As it was written.
    pub number: f64,
    /// The unit after the number, if there is one.
    pub unit: Option<WrittenUnit>,
    /// The digits after the point.
    pub decimals: String,
}

impl Amount {
    /// Reads `text`, where a bare number is in `bare`, or else in seconds or hertz.
    pub fn read(
        text: &str,
        field: TimingField,
        bare: Option<&WrittenUnit>,
    ) -> Result<Self, Remark> {
        // An input method may have typed it in full-width digits.
        let text: String = text.chars().map(narrow).collect();
        let text = text.trim().trim_start_matches('\'');
        let end = text.rfind(|c: char| c.is_ascii_digit()).map_or(0, |at| at + 1);
        let (digits, word) = text.split_at(end);
        let digits = &without_grouping_space(digits);
        let pointed = digits.replace(',', ".").replace('−', "-");
        let unit = WrittenUnit::named(word.trim_matches('.'), field.range().unit);
        let understood = unit.is_some() || word.is_empty() || word == ".";
        let Some(number) = pointed.parse::<f64>().ok().filter(|_| understood) else {
            let example =
                if field == TimingField::Frequency { "6 or 6Hz" } else { "0.35 or 350ms" };
            let message = format!("`{}` is not a {}", Truncated(text), field.name());
            return Err(Remark::new(message).help(format!("write a number, such as {example}")));
        };
        let size = unit.as_ref().or(bare).map_or(1.0, |scale| scale.size);
        // A thousand seconds or hertz is out of range, so there a comma can only mark decimals.
        let is_grouped = could_be_thousands(&digits.replace('.', ","))
            && (digits.contains(',') || digits.ends_with('0'));
        if is_grouped && size < 1.0 {
            let message =
                format!("`{digits}` is ambiguous: the mark can be for decimals or thousands");
            let whole = digits.replace([',', '.'], "");
            return Err(Remark::new(message).help(format!("write {whole} or {number}")));
        }
        let decimals = pointed.split_once('.').map_or("", |(_, decimals)| decimals).to_owned();
        Ok(Self { value: round(number * size), number, unit, decimals })
    }

    /// Refuses a value that a playbook cannot hold.
    pub fn within_range(self, field: TimingField) -> Result<Self, Remark> {
        let range = field.range();
        match range.holds(self.value) {
            true => Ok(self),
            false => {
                let value = show(field, self.value);
                let problem = Remark::new(format!("{value} is outside the range of {range}"));
                let may_be_angular = field == TimingField::Frequency && self.value > range.max;
                let help = "if it is in radians a second, head the column `frequency (rad/s)`";
                Err(if may_be_angular { problem.help(help) } else { problem })
            }
        }
    }
}

/// The ASCII character that a full-width one stands for, or else `c`.
pub(crate) fn narrow(c: char) -> char {
    let ascii = u32::from(c).checked_sub(0xFEE0).filter(|code| (0x21..0x7F).contains(code));
    ascii.and_then(char::from_u32).unwrap_or(c)
}

/// `1250` for `1 250`, as much of Europe writes it.
fn without_grouping_space(digits: &str) -> String {
    match digits.split_once(char::is_whitespace) {
        Some((head, rest)) if could_be_thousands(&format!("{head},{rest}")) => {
            [head, rest].concat()
        }
        _ => digits.to_owned(),
    }
}

/// `0.35 s` or `6 Hz`.
pub(crate) fn show(field: TimingField, value: f64) -> String {
    field.range().unit.show(value)
}
