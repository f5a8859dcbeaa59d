//! The levels, mutes and bans that a hub without storage remembers for as long as it runs.

use std::collections::BTreeMap;
use std::time::Duration;

use setpiece_protocol::limits::MAX_STANDINGS;
use setpiece_protocol::{Ban, Level, PlayerKey, Refusal, Standing, Term};

#[derive(Debug, Default)]
pub(crate) struct StandingsInMemory(BTreeMap<PlayerKey, TimedStanding>);

/// A standing whose terms end at times on the hub's clock.
#[derive(Debug, Default)]
struct TimedStanding {
    level: Level,
    muted_until: Duration,
    banned_until: Duration,
    ban_reason: String,
}

impl StandingsInMemory {
    pub fn standing(&self, key: PlayerKey, now: Duration) -> Standing {
        self.0.get(&key).map(|record| record.standing(now)).unwrap_or_default()
    }

    pub fn set(&mut self, key: PlayerKey, standing: &Standing, now: Duration) {
        if *standing == Standing::default() {
            self.0.remove(&key);
            return;
        }
        let Standing { level, mute, ban } = standing;
        let record = TimedStanding {
            level: *level,
            muted_until: mute.map_or(now, |term| term.end(now)),
            banned_until: ban.as_ref().map_or(now, |ban| ban.term.end(now)),
            ban_reason: ban.as_ref().map(|ban| ban.reason.clone()).unwrap_or_default(),
        };
        self.0.insert(key, record);
    }

    /// Drops the records that have run out, and fails if there is still no space for this key.
    pub fn reserve(&mut self, key: PlayerKey, now: Duration) -> Result<(), Refusal> {
        self.0.retain(|_, record| record.standing(now) != Standing::default());
        let fits = self.0.len() < MAX_STANDINGS || self.0.contains_key(&key);
        if fits { Ok(()) } else { Err(Refusal::TooManyRecords) }
    }
}

impl TimedStanding {
    fn standing(&self, now: Duration) -> Standing {
        let ban = |term| Ban { term, reason: self.ban_reason.clone() };
        let mute = Term::left(self.muted_until, now);
        Standing { level: self.level, mute, ban: Term::left(self.banned_until, now).map(ban) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pardon_leaves_no_record() {
        let (mut standings, key) = (StandingsInMemory::default(), PlayerKey::from([1; 32]));
        standings.set(
            key,
            &Standing { mute: Some(Term::Forever), ..Standing::default() },
            Duration::ZERO,
        );
        for key in [key, [2; 32].into()] {
            standings.set(key, &Standing::default(), Duration::ZERO);
        }
        assert!(standings.0.is_empty());
    }
}
