//! What a number is to be worked out as: its unit, and the values that it may take.

use setpiece_playbook::settings::{Range, Unit};

use super::parse::unit_size;
use super::units::Quantity;

/// A key's range, or a field's with the unit that the team keeps it in.
#[derive(Clone, Copy)]
pub(crate) struct Measure<'a> {
    /// Its ends are in the unit below.
    pub range: Range,
    /// The size of that unit, in seconds, hertz, studs and degrees.
    pub size: f64,
    symbol: &'a str,
    pub is_whole: bool,
}

impl From<Range> for Measure<'_> {
    fn from(range: Range) -> Self {
        Self { range, size: 1.0, symbol: range.unit.symbol(), is_whole: false }
    }
}

impl<'a> Measure<'a> {
    /// A `symbol` that formulas do not know is only a label on a plain number.
    pub fn of_field(symbol: &'a str, [min, max]: [f64; 2], is_whole: bool) -> Self {
        let (unit, size) = known_unit(symbol).unwrap_or((Unit::Plain, 1.0));
        Self { range: Range::new(unit, min, max), size, symbol, is_whole }
    }

    /// `value` of this unit, as an input to another formula.
    pub fn quantity(self, value: f64) -> Quantity {
        Quantity::new(value * self.size, self.range.unit)
    }

    pub(super) fn show(self, value: f64) -> String {
        format!("{} {}", Unit::Plain.show(value), self.symbol).trim_end().to_owned()
    }
}

/// What the unit with this spelling measures, and its size, if formulas know it.
pub fn known_unit(spelling: &str) -> Option<(Unit, f64)> {
    use Unit::*;
    let all = [Plain, Time, TurnRate, Frequency, Length, Speed, Acceleration, Angle];
    all.into_iter().find_map(|unit| Some((unit, unit_size(spelling, unit)?)))
}
