//! Decides which attempts to connect get a handshake, which is the most work that an unknown sender
//! can cause on the tick thread.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use setpiece_protocol::guard::{Rate, Subnet, Throttle, TokenBucket};

use super::packet_limiter::is_this_machine;

/// Handshakes under way at once.
const MAX_HANDSHAKES: usize = 512;
/// Those from one address, so that it cannot hold every place by never finishing.
const MAX_PER_NETWORK: usize = 64;
/// Past this many, a new client must first prove its address, so forged ones cannot fill the rest.
const UNPROVEN_HANDSHAKES: usize = 32;
/// Handshakes with addresses that are not proven, from anywhere. Past this rate too, a client must
/// first prove its address.
const UNPROVEN_RATE: Rate = Rate::new(32, Duration::from_secs(1));
/// Handshakes with one proven address: a whole league twice over, and then 32 a second.
const NETWORK_RATE: Rate = Rate::new(512, Duration::from_secs(16));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HandshakeDecision {
    Accept,
    /// Have the client prove its address, which costs the server no state.
    Retry,
    /// Say nothing. An honest client repeats itself, and gets in when there is room.
    Ignore,
}

/// The attempts that have been let through lately.
struct AttemptRates {
    unproven: TokenBucket,
    proven: Throttle<Subnet>,
}

impl AttemptRates {
    fn new() -> Self {
        Self { unproven: TokenBucket::new(UNPROVEN_RATE), proven: Throttle::new(NETWORK_RATE) }
    }

    /// `all` handshakes are under way, and `theirs` of them are with the same network.
    fn decide(
        &mut self,
        from: IpAddr,
        is_proven: bool,
        [all, theirs]: [usize; 2],
        now: Duration,
    ) -> HandshakeDecision {
        if !is_proven {
            // Never counted against the address, which may be forged.
            let has_room = all < UNPROVEN_HANDSHAKES && self.unproven.take(1, now);
            return if has_room { HandshakeDecision::Accept } else { HandshakeDecision::Retry };
        }
        let has_room = all < MAX_HANDSHAKES
            && (is_this_machine(from)
                || theirs < MAX_PER_NETWORK && self.proven.take(Subnet::of(from), now));
        if has_room { HandshakeDecision::Accept } else { HandshakeDecision::Ignore }
    }
}

pub(crate) struct HandshakeLimiter {
    attempts: AttemptRates,
    /// Handshakes under way, with each network and in all.
    under_way: HashMap<Subnet, usize>,
    all: usize,
}

impl HandshakeLimiter {
    pub fn new() -> Self {
        Self { attempts: AttemptRates::new(), under_way: HashMap::new(), all: 0 }
    }

    pub fn decide(&mut self, from: IpAddr, is_proven: bool, now: Duration) -> HandshakeDecision {
        let theirs = self.under_way.get(&Subnet::of(from)).copied().unwrap_or(0);
        let decision = self.attempts.decide(from, is_proven, [self.all, theirs], now);
        if decision == HandshakeDecision::Accept {
            self.count(from);
        }
        decision
    }

    /// Says which handshakes are still under way, which frees the places of the rest.
    pub fn recount(&mut self, under_way: impl Iterator<Item = IpAddr>) {
        self.under_way.clear();
        self.all = 0;
        under_way.for_each(|from| self.count(from));
    }

    fn count(&mut self, from: IpAddr) {
        *self.under_way.entry(Subnet::of(from)).or_default() += 1;
        self.all += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Duration = Duration::ZERO;
    const GREEDY: [u8; 4] = [192, 0, 2, 1];
    const POLITE: [u8; 4] = [192, 0, 2, 2];

    #[test]
    fn one_address_takes_only_its_share_of_places_and_of_handshakes() {
        let mut attempts = AttemptRates::new();
        let mut decide = |from: [u8; 4], counts| attempts.decide(from.into(), true, counts, NOW);
        assert_eq!(decide(GREEDY, [64, 64]), HandshakeDecision::Ignore);
        assert_eq!(
            (0..9999).filter(|_| decide(GREEDY, [0, 0]) == HandshakeDecision::Accept).count(),
            512
        );
        assert_eq!(decide(POLITE, [511, 0]), HandshakeDecision::Accept);
        assert_eq!(decide(POLITE, [512, 0]), HandshakeDecision::Ignore);
        assert_eq!(decide([127, 0, 0, 1], [511, 511]), HandshakeDecision::Accept);
    }

    #[test]
    fn a_place_is_taken_until_its_handshake_is_over() {
        let mut limiter = HandshakeLimiter::new();
        let let_in = |limiter: &mut HandshakeLimiter| {
            (0..99)
                .filter(|_| limiter.decide(GREEDY.into(), true, NOW) == HandshakeDecision::Accept)
                .count()
        };
        assert_eq!(let_in(&mut limiter), 64);
        limiter.recount([GREEDY.into(); 60].into_iter());
        assert_eq!(let_in(&mut limiter), 4);
    }

    #[test]
    fn forged_attempts_get_few_handshakes_and_cost_the_address_that_they_name_nothing() {
        let mut attempts = AttemptRates::new();
        let mut decide = |is_proven| attempts.decide(POLITE.into(), is_proven, [0, 0], NOW);
        assert_eq!((0..9999).filter(|_| decide(false) != HandshakeDecision::Retry).count(), 32);
        assert_eq!(decide(true), HandshakeDecision::Accept);
    }
}
