//! Decides which attempts to connect get a handshake, which is the dearest thing that a stranger
//! can ask of the thread that ticks.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use quinn::{Connection, Incoming};
use setpiece_net::guard::{Network, Rate, Throttle, TokenBucket};
use tokio::task::{Id, JoinSet};
use tokio::time::timeout;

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
/// How long a handshake may take, however lively it looks.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Answer {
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
    handshakes: JoinSet<Option<Connection>>,
    under_way: HashMap<Id, Network>,
}

impl Gate {
    pub fn new() -> Self {
        Self { attempts: Attempts::new(), handshakes: JoinSet::new(), under_way: HashMap::new() }
    }

    pub fn greet(&mut self, incoming: Incoming, now: Duration) {
        let from = incoming.remote_address().ip();
        let network = Network::of(from);
        let theirs = self.under_way.values().filter(|&&other| other == network).count();
        let counts = [self.under_way.len(), theirs];
        match self.attempts.answer(from, incoming.remote_address_validated(), counts, now) {
            Answer::Accept => {
                let handshake = async { timeout(HANDSHAKE_TIMEOUT, incoming).await.ok()?.ok() };
                self.under_way.insert(self.handshakes.spawn(handshake).id(), network);
            }
            // This fails only for an address that has been proven already.
            Answer::Retry => _ = incoming.retry(),
            Answer::Ignore => incoming.ignore(),
        }
    }

    /// The next connection whose handshake succeeds, unless none is under way. It is safe to cancel.
    pub async fn next(&mut self) -> Option<Connection> {
        loop {
            let ended = self.handshakes.join_next_with_id().await?;
            let (id, connection) = ended.unwrap_or_else(|error| (error.id(), None));
            self.under_way.remove(&id);
            if connection.is_some() {
                return connection;
            }
        }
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
    fn forged_attempts_get_few_handshakes_and_cost_the_address_that_they_name_nothing() {
        let mut attempts = Attempts::new();
        let mut answer = |is_proven| attempts.answer(POLITE.into(), is_proven, [0, 0], NOW);
        assert_eq!((0..9999).filter(|_| answer(false) != Answer::Retry).count(), 32);
        assert_eq!(answer(true), Answer::Accept);
    }
}
