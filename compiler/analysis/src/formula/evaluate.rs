//! Works a formula out, and holds the result to its key's unit and range.

use std::f64::consts::TAU;
use std::ops::Range as Span;

use setpiece_playbook::limits::{DURATION, MAX_FIELD_NUMBER};
use setpiece_playbook::settings::Unit;

use super::units::{Dimension, Quantity};
use super::{Formula, FormulaStep, Measure, ValueError};
use crate::diagnostic::{Code, ProblemReport};
use crate::text::Truncated;

/// To millionths, the precision of every value in a playbook.
pub fn round(value: f64) -> f64 {
    // A large whole number, such as an asset's id, would lose its last digit on the way.
    let rounded = if value.fract() == 0.0 { value } else { (value * 1e6).round() / 1e6 };
    // Adding zero turns -0 into 0.
    if rounded.is_finite() { rounded + 0.0 } else { value }
}

/// The `f64` that prints as `stored` does: 32.7, and not 32.70000076.
pub fn widen(stored: f32) -> f64 {
    stored.to_string().parse().unwrap_or(f64::from(stored))
}

impl Formula<'_> {
    /// The value before rounding, given the value of each of [`Self::references`].
    pub fn evaluate(
        &self,
        inputs: &[Quantity],
        measure: Measure<'_>,
        report: &mut ProblemReport,
    ) -> Option<f64> {
        let value = self.run(inputs).transpose()?.and_then(|result| self.fit(result, measure));
        value.map_err(|mistake| mistake.report(self.entry, report)).ok()
    }

    /// Gives nothing only if the steps or the inputs do not match, which parsing rules out.
    fn run(&self, inputs: &[Quantity]) -> Result<Option<Quantity>, ValueError> {
        let mut inputs = inputs.iter().copied();
        let mut stack = Vec::<Quantity>::new();
        for (step, span) in &self.steps {
            let result = match *step {
                FormulaStep::Number(number) => Some(number),
                FormulaStep::Reference(_) => inputs.next(),
                FormulaStep::Negate => stack.pop().map(|top| Quantity { value: -top.value, ..top }),
                operator => match (stack.pop(), stack.pop()) {
                    (Some(right), Some(left)) => Some(apply(operator, left, right, span)?),
                    _ => None,
                },
            };
            if let Some(Quantity { value, .. }) = result.filter(|it| !it.value.is_finite()) {
                let what = if value.is_nan() { "not a number (NaN)" } else { "infinite" };
                let message = format!("`{}` is {what}", Truncated(self.entry.name));
                return Err(ValueError::new(
                    Code::NotFinite,
                    span.clone(),
                    message,
                    "give it a number",
                ));
            }
            stack.extend(result);
        }
        Ok(stack.pop())
    }

    fn fit(&self, result: Quantity, measure: Measure<'_>) -> Result<f64, ValueError> {
        let (name, range) = (Truncated(self.entry.name), measure.range);
        let wanted = Dimension::of(range.unit);
        let result = result.as_dimension(wanted);
        if !result.bare && result.dimension != wanted {
            let message = format!(
                "`{name}` needs {}, but this is {}",
                wanted.noun(),
                result.dimension.noun()
            );
            return Err(ValueError::new(Code::WrongUnit, 0..0, message, wanted.example()));
        }
        let exact = if result.bare { result.value } else { result.value / measure.size };
        let value = round(exact);
        if measure.is_whole && value.fract() != 0.0 {
            let message = format!("`{name}` needs a whole number, not {value}");
            return Err(ValueError::new(Code::WrongType, 0..0, message, "leave out the decimals"));
        }
        if range.holds(value) {
            return Ok(exact);
        }
        let [min, max] = [range.min, range.max].map(|end| measure.show(end));
        let limits = match [range.min, range.max].map(|end| end.abs() == MAX_FIELD_NUMBER) {
            [false, true] => format!("{min} or more"),
            [true, false] => format!("{max} or less"),
            _ if range.unit == Unit::Time && range.min == DURATION.min => {
                format!("one tick to {max}")
            }
            _ => format!("{} to {max}", Unit::Plain.show(range.min)),
        };
        let message = format!("`{name}` is {}, outside its range of {limits}", measure.show(value));
        let is_bare = result.bare && measure.size == 1.0;
        let meant = |scale: f64| is_bare && value > range.max && range.holds(value * scale);
        let help = match range.unit {
            Unit::Time if meant(1e-3) => {
                format!("a bare number is in seconds; for milliseconds write \"{value}ms\"")
            }
            Unit::Plain if meant(1e-2) && value >= 5.0 && range.max <= 10.0 => {
                format!("for a percentage write \"{value}%\"")
            }
            Unit::Frequency if meant(1.0 / TAU) => format!(
                "lower it to {max} or less; if it is in radians a second, write \"{value} rad/s\""
            ),
            _ if value < range.min => format!("raise it to {min} or more"),
            _ => format!("lower it to {max} or less"),
        };
        Err(ValueError::new(Code::OutOfRange, 0..0, message, help))
    }
}

fn apply(
    operator: FormulaStep<'_>,
    left: Quantity,
    right: Quantity,
    span: &Span<usize>,
) -> Result<Quantity, ValueError> {
    let alike = right.as_dimension(left.dimension);
    let value = match operator {
        FormulaStep::Multiply => return Ok(left.times(right)),
        FormulaStep::Divide if right.value == 0.0 => {
            let (message, help) = ("this divides by zero", "change what follows the `/`");
            return Err(ValueError::new(Code::NotFinite, span.clone(), message, help));
        }
        FormulaStep::Divide => return Ok(left.over(right)),
        FormulaStep::Subtract => left.value - alike.value,
        _ => left.value + alike.value,
    };
    if left.dimension == alike.dimension {
        return Ok(Quantity { value, bare: left.bare && right.bare, ..left });
    }
    let (a, b) = (left.dimension.noun(), right.dimension.noun());
    let message = format!("{a} and {b} cannot be added or subtracted");
    let plain = Dimension::of(Unit::Plain);
    let measured = if left.dimension == plain { right.dimension } else { left.dimension };
    let help = match right.dimension == plain && !right.bare {
        true => "to change a value by a share, multiply it: `* 110%`".to_owned(),
        false => format!("give both sides a unit; {}", measured.example()),
    };
    Err(ValueError::new(Code::WrongUnit, span.clone(), message, help))
}
