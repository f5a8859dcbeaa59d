//! What the page is sent to draw. `types.js` beside the page has the same shapes.

mod controls;
mod overview;
mod played;
mod problems;

pub use controls::move_controls;
pub use overview::{Overview, Timings};
pub use played::{PlayedMove, Wanted};
pub use problems::{Problem, problems};
