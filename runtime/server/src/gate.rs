//! Decides which attempts to connect get a handshake, which is the dearest thing that a stranger
//! can ask of the thread that ticks.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use setpiece_protocol::guard::{Network, Rate, Throttle, TokenBucket};

use crate::turnstile::is_this_machine;

/// Handshakes under way at once.
const MAX_HANDSHAKES: usize = 512;
/// Those from one address, so that it cannot hold every place by never finishing.
const MAX_PER_NETWORK: usize = 64;
/// Past this many, a new client must first prove its address, so forged ones cannot fill the rest.
const UNPROVEN_HANDSHAKES: usize = 32;
/// Handshakes with addresses that are not proven, from anywhere. Past these, too, they must be.
const UNPROVEN_RATE: Rate = Rate::new(32, Duration::from_secs(1));
/// Handshakes with one proven address: a whole league twice over, and then 32 a second.
const NETWORK_RATE: Rate = Rate::new(512, Duration::from_secs(16));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Accept,
    /// Have it prove its address, which costs the server no state.
    Retry,
    /// Say nothing. An honest client repeats itself, and gets in when there is room.
    Ignore,
}

/// The attempts that have been let through lately.
struct Attempts {
    unproven: TokenBucket,
    proven: Throttle<Network>,
}

impl Attempts {
    fn new() -> Self {
        Self { unproven: TokenBucket::new(UNPROVEN_RATE), proven: Throttle::new(NETWORK_RATE) }
    }

    /// `all` handshakes are under way, and `theirs` of them are with the same network.
    fn answer(
        &mut self,
        from: IpAddr,
        is_proven: bool,
        [all, theirs]: [usize; 2],
        now: Duration,
    ) -> Answer {
        if !is_proven {
            // Never counted against the address, which may be forged.
            let has_room = all < UNPROVEN_HANDSHAKES && self.unproven.take(1, now);
            return if has_room { Answer::Accept } else { Answer::Retry };
        }
        let has_room = all < MAX_HANDSHAKES
            && (is_this_machine(from)
                || theirs < MAX_PER_NETWORK && self.proven.take(Network::of(from), now));
        if has_room { Answer::Accept } else { Answer::Ignore }
    }
}

pub(crate) struct Gate {
    attempts: Attempts,
    /// Handshakes under way, with each network and in all.
    under_way: HashMap<Network, usize>,
    all: usize,
}

impl Gate {
    pub fn new() -> Self {
        Self { attempts: Attempts::new(), under_way: HashMap::new(), all: 0 }
    }

    pub fn answer(&mut self, from: IpAddr, is_proven: bool, now: Duration) -> Answer {
        let theirs = self.under_way.get(&Network::of(from)).copied().unwrap_or(0);
        let answer = self.attempts.answer(from, is_proven, [self.all, theirs], now);
        if answer == Answer::Accept {
            self.count(from);
        }
        answer
    }

    /// Says which handshakes are still under way, which frees the places of the rest.
    pub fn recount(&mut self, under_way: impl Iterator<Item = IpAddr>) {
        self.under_way.clear();
        self.all = 0;
        under_way.for_each(|from| self.count(from));
    }

    fn count(&mut self, from: IpAddr) {
        *self.under_way.entry(Network::of(from)).or_default() += 1;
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
        let mut attempts = Attempts::new();
        let mut answer = |from: [u8; 4], counts| attempts.answer(from.into(), true, counts, NOW);
        assert_eq!(answer(GREEDY, [64, 64]), Answer::Ignore);
        assert_eq!((0..9999).filter(|_| answer(GREEDY, [0, 0]) == Answer::Accept).count(), 512);
        assert_eq!(answer(POLITE, [511, 0]), Answer::Accept);
        assert_eq!(answer(POLITE, [512, 0]), Answer::Ignore);
        assert_eq!(answer([127, 0, 0, 1], [511, 511]), Answer::Accept);
    }

    #[test]
    fn a_place_is_taken_until_its_handshake_is_over() {
        let mut gate = Gate::new();
        let let_in = |gate: &mut Gate| {
            (0..99).filter(|_| gate.answer(GREEDY.into(), true, NOW) == Answer::Accept).count()
        };
        assert_eq!(let_in(&mut gate), 64);
        gate.recount([GREEDY.into(); 60].into_iter());
        assert_eq!(let_in(&mut gate), 4);
    }

    #[test]
    fn forged_attempts_get_few_handshakes_and_cost_the_address_that_they_name_nothing() {
        let mut attempts = Attempts::new();
        let mut answer = |is_proven| attempts.answer(POLITE.into(), is_proven, [0, 0], NOW);
        assert_eq!((0..9999).filter(|_| answer(false) != Answer::Retry).count(), 32);
        assert_eq!(answer(true), Answer::Accept);
    }
}
