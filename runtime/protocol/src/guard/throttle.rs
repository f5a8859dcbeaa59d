//! Limits on attempts that outlast a connection.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use super::{Rate, TokenBucket};
use crate::limits::MAX_THROTTLED;

/// What one subscriber has: an IPv4 address, or the first 64 bits of an IPv6 one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subnet(IpAddr);

impl Subnet {
    /// The one that an address is in.
    pub fn of(address: IpAddr) -> Self {
        match address.to_canonical() {
            v4 @ IpAddr::V4(_) => Self(v4),
            IpAddr::V6(v6) => Self(Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into()),
        }
    }
}

/// A token bucket for each of those who have made an attempt lately.
#[derive(Debug)]
pub struct Throttle<K> {
    rate: Rate,
    buckets: BTreeMap<K, TokenBucket>,
}

impl<K: Ord> Throttle<K> {
    /// One that has seen nobody.
    pub fn new(rate: Rate) -> Self {
        Self { rate, buckets: BTreeMap::new() }
    }

    /// Counts an attempt, unless there is none left.
    pub fn take(&mut self, who: K, now: Duration) -> bool {
        if self.buckets.len() >= MAX_THROTTLED && !self.buckets.contains_key(&who) {
            // Refusing newcomers instead would let whoever filled the table lock everyone out. Those who
            // owe least are forgotten, so filling it clears nobody who is at their limit.
            let mut owing: Vec<_> = std::mem::take(&mut self.buckets).into_iter().collect();
            owing.sort_by_key(|(_, bucket)| Reverse(bucket.owed_at(now)));
            self.buckets = owing.into_iter().take(MAX_THROTTLED / 2).collect();
        }
        self.buckets.entry(who).or_insert(TokenBucket::new(self.rate)).take(1, now)
    }

    /// Whether an attempt would be allowed.
    pub fn has_one_left(&self, who: &K, now: Duration) -> bool {
        self.buckets.get(who).copied().is_none_or(|mut copy| copy.take(1, now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_table_gives_a_newcomer_a_turn_and_a_guesser_no_fresh_start() {
        let mut throttle = Throttle::new(Rate::new(5, Duration::from_secs(60)));
        while throttle.take(0, Duration::ZERO) {}
        assert!((1..3 * MAX_THROTTLED).all(|who| throttle.take(who, Duration::ZERO)));
        assert!(!throttle.take(0, Duration::ZERO));
        assert!(throttle.buckets.len() <= MAX_THROTTLED);
    }
}
