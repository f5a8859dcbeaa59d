//! The round values between two ends, which are all that the tuner proposes.

use setpiece_compiler::analysis::{WrittenUnit, round};
use setpiece_playbook::TICK_RATE;
use setpiece_playbook::settings::Unit;

/// A range is cut into this many equal steps, and each gives its roundest number.
const CELLS: u32 = 32;
/// Sizes are relative down to this share of the largest value, so that zero has a place too.
const SMALL: f64 = 1.0 / 16.0;
/// The shortest time that is both whole ticks and round.
const ROUND_TIME: f64 = 3.0 / TICK_RATE as f64;
/// With fewer round times than this in a range, it is stepped through in ticks.
const FEW: usize = 4;
const SLACK: f64 = 1e-5;

/// The unit of a bare number.
pub(crate) const BARE: WrittenUnit = WrittenUnit { spelling: String::new(), size: 1.0 };

/// Measures values so that equal steps are about equal relative changes.
pub(crate) struct Scale {
    low: f64,
    high: f64,
}

impl Scale {
    pub fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    fn offset(&self) -> f64 {
        (self.high * SMALL - self.low).max(0.0)
    }

    pub fn place(&self, value: f64) -> f64 {
        match self.low < 0.0 {
            true => value / (self.high - self.low),
            false => libm::log(value + self.offset()),
        }
    }

    fn value(&self, place: f64) -> f64 {
        match self.low < 0.0 {
            true => place * (self.high - self.low),
            false => libm::exp(place) - self.offset(),
        }
    }
}

/// Round values from `low` to `high`, each with its text in the unit that is `written`.
/// A time is a whole number of ticks.
pub(crate) fn round_values(
    [low, high]: [f64; 2],
    unit: Unit,
    written: &WrittenUnit,
) -> Vec<(f64, String)> {
    let in_unit = |written: &WrittenUnit, counted_in: f64, least_step: f64| {
        let scale = Scale::new(low, high);
        let (first, step) =
            (scale.place(low), (scale.place(high) - scale.place(low)) / f64::from(CELLS));
        let cells = (0..=CELLS).filter_map(|cell| {
            let at = |cell: f64| scale.value(first + step * cell).clamp(low, high) / counted_in;
            let number =
                roundest([-0.5, 0.0, 0.5].map(|off| at(f64::from(cell) + off)), least_step)?;
            Some((round(number * counted_in), spelt(number * counted_in, written)))
        });
        let mut values: Vec<_> = cells.collect();
        values.dedup();
        values
    };
    let ticks = WrittenUnit { spelling: " ticks".to_owned(), size: 1.0 / f64::from(TICK_RATE) };
    match unit {
        Unit::Time if written.size == ticks.size => in_unit(written, ticks.size, 1.0),
        Unit::Time => Some(in_unit(written, 1.0, ROUND_TIME))
            .filter(|it| it.len() >= FEW)
            .unwrap_or_else(|| in_unit(&ticks, ticks.size, 1.0)),
        Unit::Plain
        | Unit::Frequency
        | Unit::Length
        | Unit::Speed
        | Unit::Acceleration
        | Unit::Angle
        | Unit::TurnRate => in_unit(written, written.size, 1e-4),
    }
}

/// A value in a unit, to five significant figures.
pub(crate) fn spelt(value: f64, unit: &WrittenUnit) -> String {
    let number: f64 = format!("{:.4e}", value / unit.size).parse().unwrap_or(value);
    format!("{number}{}", unit.spelling)
}

/// The multiple of the largest step of 1 or 5 times a power of ten that is from `low` to `high`.
fn roundest([low, middle, high]: [f64; 3], least_step: f64) -> Option<f64> {
    let steps = (-4..6).rev().flat_map(|power| [5.0, 1.0].map(|it| it * libm::exp10(power.into())));
    // An end has been rounded in studs, so in its own unit it may be a little off.
    let slack = SLACK * low.abs().max(high.abs());
    let holds = |number: &f64| (low - slack..=high + slack).contains(number);
    steps.take_while(|&step| step > least_step * 0.99).find_map(|step| {
        // Adding zero turns a negative zero into one that is written with no sign.
        [f64::round, f64::floor, f64::ceil]
            .map(|to| to(middle / step) * step + 0.0)
            .into_iter()
            .find(holds)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(ends: [f64; 2], unit: Unit, spelling: &str) -> String {
        let values = round_values(ends, unit, &WrittenUnit::named(spelling, unit).unwrap_or(BARE));
        assert!(values.is_sorted_by(|a, b| a.0 < b.0));
        values.into_iter().map(|it| it.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn times_are_round_and_on_whole_ticks_in_the_unit_that_was_written() {
        assert_eq!(texts([0.19, 0.46], Unit::Time, "ms"), "200ms 250ms 300ms 350ms 400ms 450ms");
        assert_eq!(texts([0.0, 0.2], Unit::Time, ""), "0 0.05 0.1 0.15 0.2");
        assert_eq!(texts([0.2, 0.25], Unit::Time, "s"), "12 ticks 13 ticks 14 ticks 15 ticks");
        assert_eq!(texts([0.2, 0.25], Unit::Time, "ticks"), "12ticks 13ticks 14ticks 15ticks");
        let wide = texts([0.1, 10.0], Unit::Time, "s");
        assert!(wide.starts_with("0.1s 0.15s 0.2s 0.3s ") && wide.ends_with(" 8s 9s 10s"));
    }

    #[test]
    fn other_numbers_are_round_in_their_own_unit_and_may_pass_zero() {
        assert!(texts([1.0, 4.0], Unit::Length, "").starts_with("1 1.05 1.1 "));
        assert!(texts([20.0, 90.0], Unit::Speed, " m/s").contains(" 10 m/s 10.5 m/s 11 m/s "));
        let radii = texts([0.357143, 1.071429], Unit::Length, "cm");
        assert!(radii.starts_with("10cm 10.5cm ") && radii.ends_with(" 29cm 30cm"), "{radii}");
        assert!(texts([-40.0, 40.0], Unit::Angle, "deg").contains(" -3deg 0deg 3deg 5deg "));
    }
}
