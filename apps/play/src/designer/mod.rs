//! What a designer gets in the window: each save played at once, and overlays that explain a move.

mod overlays;
mod reload;

pub use overlays::Overlays;
pub use reload::Reload;
