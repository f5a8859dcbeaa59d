//! Groups of flags that several commands share.

pub mod bot_match;
pub mod faults;
pub mod matches;
