//! A resolved playbook in forms that other tools read.

mod csv;
mod gdscript;
mod json;
mod literal;
mod luau;

use setpiece_playbook::{Move, TICK_RATE};

use crate::formula::round;

pub use csv::csv;
pub use gdscript::gdscript;
pub use json::json;
pub(crate) use json::{number, value};
pub(crate) use literal::is_invisible;
pub use luau::luau;

/// A move's wind-up, active window and recovery, in seconds. They add up to its duration, and each
/// starts on the tick that it does in a match.
fn phases(each: &Move) -> [f64; 3] {
    let duration = each.timing.duration;
    let window = each.form.window(duration.ticks());
    let [start, end] = [window.start, window.end].map(|tick| match tick == duration.ticks().0 {
        true => duration.seconds(),
        false => round(f64::from(tick) / f64::from(TICK_RATE)),
    });
    [start, round(end - start), round(duration.seconds() - end)]
}

/// The `f64` that prints as `stored` does: 32.7, and not 32.70000076.
pub(crate) fn widen(stored: f32) -> f64 {
    stored.to_string().parse().unwrap_or(f64::from(stored))
}
