//! Works a formula out, and holds the result to its key's unit and range.

use std::ops::Range as Span;

use setpiece_playbook::limits::DURATION;
use setpiece_playbook::settings::{Range, Unit};

use super::units::{Dimension, Quantity};
use super::{Formula, FormulaStep, ValueError};
use crate::diagnostic::{Code, ProblemReport};
use crate::text::Truncated;

/// To millionths, the precision of every value in a playbook.
pub fn round(value: f64) -> f64 {
    let rounded = (value * 1e6).round() / 1e6;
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
        range: Range,
        report: &mut ProblemReport,
    ) -> Option<f64> {
        let value = self.run(inputs).transpose()?.and_then(|result| self.fit(result, range));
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

    fn fit(&self, result: Quantity, range: Range) -> Result<f64, ValueError> {
        let (name, wanted) = (Truncated(self.entry.name), Dimension::of(range.unit));
        if !result.bare && result.dimension != wanted {
            let message = format!(
                "`{name}` needs {}, but this is {}",
                wanted.noun(),
                result.dimension.noun()
            );
            return Err(ValueError::new(Code::WrongUnit, 0..0, message, wanted.example()));
        }
        let value = round(result.value);
        if range.holds(value) {
            return Ok(result.value);
        }
        let limits = match range.unit == Unit::Time && range.min == DURATION.min {
            true => format!("one tick to {}", range.unit.show(range.max)),
            false => range.to_string(),
        };
        let message =
            format!("`{name}` is {}, outside its range of {limits}", range.unit.show(value));
        let meant = |scale: f64| result.bare && value > range.max && range.holds(value * scale);
        let help = match range.unit {
            Unit::Time if meant(1e-3) => {
                format!("a bare number is in seconds; for milliseconds write \"{value}ms\"")
            }
            Unit::Plain if meant(1e-2) && value >= 5.0 => {
                format!("for a percentage write \"{value}%\"")
            }
            _ if value < range.min => format!("raise it to {} or more", range.unit.show(range.min)),
            _ => format!("lower it to {} or less", range.unit.show(range.max)),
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
    let value = match operator {
        FormulaStep::Multiply => return Ok(left.times(right)),
        FormulaStep::Divide if right.value == 0.0 => {
            let (message, help) = ("this divides by zero", "change what follows the `/`");
            return Err(ValueError::new(Code::NotFinite, span.clone(), message, help));
        }
        FormulaStep::Divide => return Ok(left.over(right)),
        FormulaStep::Subtract => left.value - right.value,
        _ => left.value + right.value,
    };
    if left.dimension == right.dimension {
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
