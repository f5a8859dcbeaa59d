//! What stands between a peer's message and the server's state: validators for its values, and a
//! token bucket for its channel.

mod bucket;
mod meter;
mod throttle;
mod validators;

pub use self::bucket::{Rate, TokenBucket};
pub use self::meter::Meter;
pub use self::throttle::{Network, Throttle};
pub use self::validators::{Invalid, Transform, Unchecked};
pub use crate::wire::frame::Channel;
