//! What a finished study shows.

mod comparison;
mod range_checks;
mod typical_plays;
mod worth;

pub use comparison::{Comparison, Evidence, MetricChange};
pub use range_checks::{RangeCheck, RangeStatus};
pub use typical_plays::{TypicalPlay, typical_plays};
pub use worth::{NEGLIGIBLE, Worth, WorthVerdict};
