//! What a finished study shows.

mod comparison;
mod coverage;
mod exploit;
mod range_checks;
mod typical_plays;
mod worth;

pub use comparison::{Comparison, Evidence, MetricChange};
pub use coverage::{Coverage, SELDOM};
pub use exploit::{Exploit, ExploitOrigin, KeyMove, OnOldPlaybook, WinningTactic};
pub use range_checks::{RangeCheck, RangeStatus};
pub use typical_plays::{TacticPlay, TypicalPlay, tactic_play, typical_plays};
pub use worth::{NEGLIGIBLE, Worth, WorthVerdict};
