//! The six levels of power, and the commands that one player can give about another.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Line, Name, PlayerKey, Refusal, TextError};

/// How far a server trusts a player. Each level can do all that those below it can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Anyone.
    #[default]
    Player,
    /// Gets into a members-only server.
    Member,
    /// Can take an official's place in a room.
    Official,
    /// Can kick, mute and ban.
    Moderator,
    /// Can promote and demote.
    Admin,
    /// Can make admins, and is out of every other player's reach.
    Owner,
}

/// The text is not a [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the levels are player, member, official, moderator, admin and owner")]
#[non_exhaustive]
pub struct LevelError;

/// How long a ban or a mute lasts from now. It displays as "for 3 hours" or "until further notice".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Term {
    /// This long.
    For(Duration),
    /// Until it is lifted.
    Forever,
}

/// A ban that is in force.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban {
    /// What is left of it.
    pub term: Term,
    /// What the player is told.
    pub reason: String,
}

/// What a server holds for or against a key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// Their power.
    pub level: Level,
    /// What is left of a mute.
    pub mute: Option<Term>,
    /// A ban.
    pub ban: Option<Ban>,
}

/// What can be done to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Command {
    /// End their connection, and free their place. They may come back.
    Kick,
    /// Kick them, and refuse their key.
    Ban(Term),
    /// Lift a ban.
    Unban,
    /// Stop their chat.
    Mute(Term),
    /// Lift a mute.
    Unmute,
    /// Give them this level, which may be a lower one.
    Promote(Level),
}

/// A command, with who it is about and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Order {
    /// Who it is about.
    pub target: PlayerKey,
    /// What to do.
    pub command: Command,
    /// What they are told, and the audit log keeps. It may be empty.
    pub reason: Line,
}

/// Who gives an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authority {
    /// Whoever runs the server, who is above every level and so can make the first owner.
    Operator,
    /// A player.
    Player {
        /// Their key.
        key: PlayerKey,
        /// Their level now.
        level: Level,
    },
}

/// One entry of the audit log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Audit {
    /// Who gave the order.
    pub by: Authority,
    /// Their name, if they are here.
    pub by_name: Option<Name>,
    /// The order.
    pub order: Order,
    /// The target's name, if they were here.
    pub target_name: Option<Name>,
    /// Why it was not carried out, if it was not.
    pub refused: Option<Refusal>,
}

impl Audit {
    /// An operator's order, which nothing refuses.
    #[doc(hidden)]
    pub fn of_operator(order: Order) -> Self {
        Self { by: Authority::Operator, by_name: None, order, target_name: None, refused: None }
    }
}

impl Level {
    /// All six, from the lowest.
    pub const ALL: [Self; 6] =
        [Self::Player, Self::Member, Self::Official, Self::Moderator, Self::Admin, Self::Owner];

    /// Its name, in lower case.
    pub fn as_str(self) -> &'static str {
        ["player", "member", "official", "moderator", "admin", "owner"][self as usize]
    }
}

impl Term {
    /// When it ends on the hub's clock.
    #[doc(hidden)]
    pub fn end(self, now: Duration) -> Duration {
        match self {
            Self::For(length) => now.saturating_add(length),
            Self::Forever => Duration::MAX,
        }
    }

    /// What is left of a term that ends at `end`.
    #[doc(hidden)]
    pub fn left(end: Duration, now: Duration) -> Option<Self> {
        (end > now).then(|| if end == Duration::MAX { Self::Forever } else { Self::For(end - now) })
    }
}

impl Command {
    /// The word for it in the audit log.
    #[doc(hidden)]
    pub fn action(self) -> &'static str {
        match self {
            Self::Kick => "kick",
            Self::Ban(_) => "ban",
            Self::Unban => "unban",
            Self::Mute(_) => "mute",
            Self::Unmute => "unmute",
            Self::Promote(_) => "level",
        }
    }

    /// How long or to what level, in words, or nothing.
    #[doc(hidden)]
    pub fn terms(self) -> String {
        match self {
            Self::Ban(term) | Self::Mute(term) => term.to_string(),
            Self::Promote(level) => level.to_string(),
            Self::Kick | Self::Unban | Self::Unmute => String::new(),
        }
    }
}

impl Standing {
    /// This standing once `order` is carried out.
    pub fn after(mut self, order: &Order) -> Self {
        match order.command {
            Command::Kick => {}
            Command::Ban(term) => self.ban = Some(Ban { term, reason: order.reason.to_string() }),
            Command::Unban => self.ban = None,
            Command::Mute(term) => self.mute = Some(term),
            Command::Unmute => self.mute = None,
            Command::Promote(level) => self.level = level,
        }
        self
    }

    /// The ban or the mute in force, if `command` would end it sooner.
    #[doc(hidden)]
    pub fn outlasting(&self, command: Command) -> Option<Command> {
        let outlasts = |held: &Term, new: Term| held.end(Duration::ZERO) > new.end(Duration::ZERO);
        match command {
            Command::Ban(new) => {
                let held = self.ban.as_ref().map(|ban| ban.term);
                held.filter(|held| outlasts(held, new)).map(Command::Ban)
            }
            Command::Mute(new) => self.mute.filter(|held| outlasts(held, new)).map(Command::Mute),
            Command::Kick | Command::Unban | Command::Unmute | Command::Promote(_) => None,
        }
    }
}

impl Order {
    /// An order, if `reason` is a [`Line`].
    pub fn new(target: PlayerKey, command: Command, reason: &str) -> Result<Self, TextError> {
        Ok(Self { target, command, reason: reason.parse()? })
    }
}

impl Authority {
    /// Whether this authority can give a command about someone at the `target` level.
    pub fn may(self, command: Command, target: Level) -> Result<(), Refusal> {
        let Self::Player { level, .. } = self else { return Ok(()) };
        let needed =
            if matches!(command, Command::Promote(_)) { Level::Admin } else { Level::Moderator };
        match command {
            _ if level < needed => Err(Refusal::NeedsLevel(needed)),
            _ if target >= level => Err(Refusal::Outranked),
            Command::Promote(granted) if granted >= level => Err(Refusal::GrantTooHigh),
            _ => Ok(()),
        }
    }
}

impl FromStr for Level {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Self, LevelError> {
        let is_named = |level: &Self| level.as_str().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(is_named).ok_or(LevelError)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Display for Term {
    /// Rounds up, so that nobody who waits that long comes back too early.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::For(length) = self else { return f.write_str("until further notice") };
        let (unit, seconds) = match length.as_secs() {
            ..120 => ("second", 1),
            120..7200 => ("minute", 60),
            7200..172_800 => ("hour", 3600),
            _ => ("day", 86_400),
        };
        let count = length.as_millis().div_ceil(1000 * seconds);
        write!(f, "for {count} {unit}{}", if count == 1 { "" } else { "s" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn who_can_do_what_to_whom() {
        let by = |level| Authority::Player { key: [0; 32].into(), level };
        let reach = |level, command| {
            Level::ALL.iter().filter(|&&target| by(level).may(command, target).is_ok()).count()
        };
        let ban = Command::Ban(Term::Forever);
        for command in [Command::Kick, ban, Command::Mute(Term::Forever), Command::Unban] {
            assert_eq!(Level::ALL.map(|level| reach(level, command)), [0, 0, 0, 3, 4, 5]);
        }
        let promote = |to| Level::ALL.map(|level| reach(level, Command::Promote(to)));
        assert_eq!(promote(Level::Moderator), [0, 0, 0, 0, 4, 5]);
        assert_eq!(promote(Level::Admin), [0, 0, 0, 0, 0, 5]);
        assert_eq!(promote(Level::Owner), [0; 6]);
        assert_eq!(Authority::Operator.may(Command::Promote(Level::Owner), Level::Owner), Ok(()));
    }

    #[test]
    fn levels_and_terms_read_as_people_write_them() {
        assert_eq!(Level::ALL.map(|level| level.to_string().parse::<Level>().unwrap()), Level::ALL);
        let said = [1, 119, 601, 86_400, 7 * 86_400].map(|s| Term::For(Duration::from_secs(s)));
        assert_eq!(
            said.map(|term| term.to_string()),
            ["for 1 second", "for 119 seconds", "for 11 minutes", "for 24 hours", "for 7 days"]
        );
    }
}
