//! An admitted player: their identity, their standing and their record of conduct.

use std::time::Duration;

use setpiece_protocol::{Level, Name, PlayerKey, Refusal, Standing, Tenure, Term};

/// An admitted player. It follows them from one connection to the next while their place is held.
#[derive(Clone, Debug)]
pub(crate) struct Account {
    pub key: PlayerKey,
    pub name: Name,
    /// The name in the form in which look-alikes compare equal.
    pub folded_name: String,
    pub guest: bool,
    pub level: Level,
    pub conduct: Conduct,
    /// The tenure that storage gave when it confirmed their name, or `None` until it has.
    pub confirmed: Option<Tenure>,
    muted_until: Duration,
}

/// What the moderation panel shows against a player.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Conduct {
    pub refusals: u64,
    pub last_refusal: Option<Refusal>,
    pub drift_warnings: u64,
    pub flags: u64,
}

impl Account {
    pub fn new(key: PlayerKey, name: Name, guest: bool) -> Self {
        let (level, conduct, muted_until) = Default::default();
        Self {
            key,
            folded_name: name.folded(),
            name,
            guest,
            level,
            conduct,
            confirmed: None,
            muted_until,
        }
    }

    pub fn tenure(&self) -> Tenure {
        match self.guest {
            true => Tenure::Guest,
            false if self.level > Level::Player => Tenure::Regular,
            false => self.confirmed.unwrap_or(Tenure::Newcomer),
        }
    }

    pub fn standing(&self, now: Duration) -> Standing {
        Standing { level: self.level, mute: self.mute(now), ban: None }
    }

    pub fn mute(&self, now: Duration) -> Option<Term> {
        Term::left(self.muted_until, now)
    }

    pub fn set_standing(&mut self, standing: &Standing, now: Duration) {
        self.level = standing.level;
        self.muted_until = standing.mute.map_or(now, |term| term.end(now));
    }
}
