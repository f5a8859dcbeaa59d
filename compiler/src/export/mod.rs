//! A resolved playbook in forms that other tools read.

mod gdscript;
mod json;
mod literal;
mod luau;

pub use gdscript::gdscript;
pub(crate) use json::ExportDocument;
pub use json::json;
pub use luau::luau;
use setpiece_analysis::round;
use setpiece_playbook::{Move, TICK_RATE};
#[doc(inline)]
pub use setpiece_sheets::csv;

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
