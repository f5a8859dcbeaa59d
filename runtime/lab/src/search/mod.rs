//! The search for the tactic that best beats a way of playing, and the trial that confirms it.

mod choices;
mod contest;
mod model;
mod run;
mod tactic;
mod trial;

pub use contest::Contest;
pub(crate) use model::Dice;
pub use run::Search;
pub use tactic::{Adjustment, Tactic, average_style};
pub use trial::TacticTrial;
