//! Limits on attempts that outlast a connection: connecting, and guessing passwords.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use crate::guard::{Rate, TokenBucket};
use crate::limits::MAX_THROTTLED;
use crate::{Password, PlayerKey, Refusal, RoomId};

/// Wrong passwords from one key.
const GUESSES_BY_KEY: Rate = Rate::new(5, Duration::from_secs(60));
/// Wrong passwords for one room from one address. Keys are free to make, so this is the limit that
/// binds, and it leaves room for two whole teams to mistype three times each.
const GUESSES_BY_NETWORK: Rate = Rate::new(66, Duration::from_secs(11 * 60));

/// What one subscriber has: an IPv4 address, or the first 64 bits of an IPv6 one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Network(IpAddr);

impl Network {
    pub fn of(address: IpAddr) -> Self {
        match address {
            IpAddr::V4(_) => Self(address),
            IpAddr::V6(v6) => Self(Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into()),
        }
    }
}

/// A token bucket for each of those who have made an attempt lately.
#[derive(Debug)]
pub(super) struct Throttle<K> {
    rate: Rate,
    buckets: BTreeMap<K, TokenBucket>,
}

impl<K: Ord> Throttle<K> {
    pub fn new(rate: Rate) -> Self {
        Self { rate, buckets: BTreeMap::new() }
    }

    /// Counts an attempt, unless there is none left.
    pub fn take(&mut self, who: K, now: Duration) -> bool {
        if self.buckets.len() >= MAX_THROTTLED && !self.buckets.contains_key(&who) {
            self.buckets.retain(|_, bucket| !bucket.is_full(now));
            // Refusing newcomers instead would let whoever filled the table lock everyone out.
            while self.buckets.len() >= MAX_THROTTLED * 7 / 8 {
                self.buckets.pop_first();
            }
        }
        self.buckets.entry(who).or_insert(TokenBucket::new(self.rate)).take(1, now)
    }

    fn has_one_left(&self, who: &K, now: Duration) -> bool {
        self.buckets.get(who).copied().is_none_or(|mut copy| copy.take(1, now))
    }
}

/// Checks rooms' passwords. Only wrong ones count against anybody.
#[derive(Debug)]
pub(super) struct Guesses {
    by_key: Throttle<PlayerKey>,
    by_network: Throttle<(Network, RoomId)>,
}

impl Guesses {
    pub fn new() -> Self {
        Self {
            by_key: Throttle::new(GUESSES_BY_KEY),
            by_network: Throttle::new(GUESSES_BY_NETWORK),
        }
    }

    pub fn check(
        &mut self,
        (key, address): (PlayerKey, IpAddr),
        (room, password): (RoomId, Password),
        guess: Option<Password>,
        now: Duration,
    ) -> Result<(), Refusal> {
        let (guess, source) = (guess.ok_or(Refusal::NeedsPassword)?, (Network::of(address), room));
        // The right one is refused too, or the limit would not slow a search down.
        if !self.by_key.has_one_left(&key, now) || !self.by_network.has_one_left(&source, now) {
            return Err(Refusal::TooManyGuesses);
        } else if guess == password {
            return Ok(());
        }
        self.by_key.take(key, now);
        self.by_network.take(source, now);
        Err(Refusal::WrongPassword)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_stays_bounded_and_a_newcomer_always_has_a_turn() {
        let mut throttle = Throttle::new(GUESSES_BY_KEY);
        assert!((0..3 * MAX_THROTTLED).all(|who| throttle.take(who, Duration::ZERO)));
        assert!(throttle.buckets.len() <= MAX_THROTTLED);
    }
}
