//! What each player did in a match, and the result that a hosted game keeps.

use serde::{Deserialize, Serialize};

use crate::{Name, TeamSettings};

/// One player's figures. They leave out a shoot-out, and what a bot did while it stood in for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PlayerStatistics {
    /// Goals that stood, leaving out own goals.
    pub goals: u16,
    /// Goals for which they were the last to play the ball before the scorer.
    pub assists: u16,
    /// Shots, on target or near it.
    pub shots: u16,
    /// Balls played away that were not shots.
    pub passes: u16,
    /// Passes that a team-mate touched next.
    pub passes_completed: u16,
    /// Tackles and slides that played a ball which an opponent had played last.
    pub tackles: u16,
    /// Shots on target that they touched next, as the keeper.
    pub saves: u16,
    /// Yellow cards, a second one included.
    pub yellow_cards: u16,
    /// 1 if they were sent off.
    pub red_cards: u16,
    /// Their mean round trip in milliseconds, as the server measured it. A bot has none.
    pub ping_ms: Option<u16>,
}

/// A line of a hosted game's `results.jsonl`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostedResult {
    /// The version of this form, which is [`VERSION`](Self::VERSION).
    pub version: u32,
    /// The match's seed in hexadecimal, which also ends the names of its recordings.
    pub id: String,
    /// When it ended, such as `2026-03-14 19:30 UTC`.
    pub ended: String,
    /// The room's name.
    pub room: Name,
    /// Home, then away.
    pub teams: [TeamSettings; 2],
    /// Their goals.
    pub score: [u16; 2],
    /// Their goals in a shoot-out, if there was one.
    pub shoot_out: Option<[u8; 2]>,
    /// Whether it stopped early.
    pub abandoned: bool,
    /// Everyone who played, bots too.
    pub players: Vec<HostedPlayer>,
}

impl HostedResult {
    /// The version that this release writes.
    pub const VERSION: u32 = 1;
    /// The file's name, in the host's home folder.
    pub const FILE: &str = "results.jsonl";
}

/// One player of a [`HostedResult`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostedPlayer {
    /// What they were called.
    pub name: Name,
    /// 0 for home and 1 for away.
    pub team: u8,
    /// What they did.
    #[serde(flatten)]
    pub statistics: PlayerStatistics,
}
