//! The flags for the match that `demo` and `bots` have bots play over the network.

use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_server::limits::MAX_MATCH_LENGTH;
use setpiece_sim::MAX_TEAM_SIZE;

const MAX_SECONDS: i64 = (MAX_MATCH_LENGTH.0 / TICK_RATE) as i64;

/// The match that bots are to play.
#[derive(Clone, Copy, clap::Args)]
pub struct BotMatchFlags {
    /// Players in each team
    #[arg(long, value_name = "N", default_value_t = 5)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MAX_TEAM_SIZE as i64))]
    pub team_size: u8,
    /// How long the match lasts
    #[arg(long, value_name = "N", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_SECONDS))]
    pub seconds: u32,
}

impl BotMatchFlags {
    /// Bots in a full room.
    pub fn players(self) -> usize {
        2 * usize::from(self.team_size)
    }

    pub fn length(self) -> Ticks {
        Ticks(self.seconds * TICK_RATE)
    }
}
