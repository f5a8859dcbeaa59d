//! A token bucket, which allows a burst and then a steady rate.

use std::time::Duration;

/// Tokens are counted in billionths, so that a nanosecond's refill is never rounded away.
const PARTS: u128 = 1_000_000_000;

/// What a bucket holds, and how quickly it fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    burst: u32,
    period: Duration,
}

impl Rate {
    /// A bucket of `burst` tokens, which takes `period` to fill from empty.
    pub const fn new(burst: u32, period: Duration) -> Self {
        assert!(!period.is_zero());
        Self { burst, period }
    }
}

/// A bucket that starts full.
#[derive(Clone, Copy, Debug)]
pub struct TokenBucket {
    rate: Rate,
    /// What had been taken and not refilled as of `at`, in parts of a token.
    owed: u64,
    at: Duration,
}

impl TokenBucket {
    /// A full bucket.
    pub const fn new(rate: Rate) -> Self {
        Self { rate, owed: 0, at: Duration::ZERO }
    }

    /// Takes `cost` tokens if they are there, and otherwise none.
    #[must_use]
    pub fn take(&mut self, cost: u32, now: Duration) -> bool {
        let owed = self.owed_at(now) + u128::from(cost) * PARTS;
        let fits = owed <= u128::from(self.rate.burst) * PARTS;
        if fits {
            (self.owed, self.at) = (owed as u64, self.at.max(now));
        }
        fits
    }

    /// How far it is from full, in parts of a token.
    pub fn owed_at(&self, now: Duration) -> u128 {
        let Rate { burst, period } = self.rate;
        let waited = now.saturating_sub(self.at).min(period).as_nanos();
        let refill = (waited * u128::from(burst) * PARTS).div_ceil(period.as_nanos());
        u128::from(self.owed).saturating_sub(refill)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_burst_is_followed_by_the_rate_however_often_it_is_asked() {
        for step in [1, 7, 100].map(Duration::from_millis) {
            let mut bucket = TokenBucket::new(Rate::new(10, 4 * SECOND));
            let times = (0..).map(|at| step * at).take_while(|&now| now <= 60 * SECOND + step);
            assert_eq!(times.filter(|&now| bucket.take(1, now)).count(), 10 + 150, "{step:?}");
        }
    }

    #[test]
    fn a_refusal_costs_nothing_and_rest_saves_up_only_one_burst() {
        let mut bucket = TokenBucket::new(Rate::new(5, SECOND));
        let later = 3600 * SECOND;
        assert!(bucket.take(3, later) && !bucket.take(3, later) && bucket.take(2, later));
        assert!(!bucket.take(1, Duration::ZERO), "a clock that goes back refills nothing");
        assert!(bucket.owed_at(later + SECOND / 2) > 0 && bucket.owed_at(later + SECOND) == 0);
        assert!(!bucket.take(6, 2 * later) && !bucket.take(u32::MAX, 2 * later));
    }
}
