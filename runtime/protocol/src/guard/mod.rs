//! The checks on a peer's messages: validators for their values, and limits on their rate.

mod bucket;
mod channel_limiter;
mod throttle;
mod validators;

pub use self::bucket::{Rate, TokenBucket};
pub use self::channel_limiter::{ChannelCounts, ChannelLimiter};
pub use self::throttle::{Subnet, Throttle};
pub use self::validators::{Invalid, Transform, Unchecked};
