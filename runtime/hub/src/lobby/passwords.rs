//! Checks rooms' passwords, and limits wrong guesses.

use std::net::IpAddr;
use std::time::Duration;

use setpiece_protocol::guard::{Rate, Subnet, Throttle};
use setpiece_protocol::{Password, PlayerKey, Refusal, RoomId};

/// Wrong passwords from one key.
const GUESSES_BY_KEY: Rate = Rate::new(5, Duration::from_secs(60));
/// Wrong passwords for one room from one address. Keys are free to make, so this is the limit that
/// binds, and it leaves room for two whole teams to mistype three times each.
const GUESSES_BY_NETWORK: Rate = Rate::new(66, Duration::from_secs(11 * 60));

/// Only wrong passwords count against anybody.
#[derive(Debug)]
pub(crate) struct PasswordGuesses {
    by_key: Throttle<PlayerKey>,
    by_network: Throttle<(Subnet, RoomId)>,
}

impl PasswordGuesses {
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
        let (guess, source) = (guess.ok_or(Refusal::NeedsPassword)?, (Subnet::of(address), room));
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
