//! The flags of `simulate` and `lab`, which play many matches with no network.

use std::num::NonZero;

use setpiece_playbook::expect::Expectations;
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::MAX_TEAM_SIZE;

/// As long as a room's match can be.
const MAX_MINUTES: f64 = 180.0;
const MAX_THREADS: u64 = 1024;
#[derive(clap::Args)]
pub struct PlayFlags {
    /// Players in each team [default: 5; for `lab OLD NEW` and `lab exploit`, what expect.toml says]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MAX_TEAM_SIZE as i64))]
    team_size: Option<u8>,
    /// How long each match lasts [default: 3; for `lab OLD NEW` and `lab exploit`, what expect.toml says]
    #[arg(long, value_name = "N", value_parser = length)]
    minutes: Option<Ticks>,
    #[command(flatten)]
    pub batch: BatchFlags,
}

#[derive(clap::Args)]
pub struct BatchFlags {
    /// The same seed plays the same matches
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// How many matches to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_THREADS))]
    threads: Option<u64>,
}

impl PlayFlags {
    /// The size of a team and the length of a match: as the flags say, or else as `expectations` does.
    pub fn size_and_length(&self, expectations: &Expectations) -> (u8, Ticks) {
        let (team_size, length) = setpiece_studies::size_and_length(expectations);
        (self.team_size.unwrap_or(team_size), self.minutes.unwrap_or(length))
    }
}

impl BatchFlags {
    pub fn threads(&self) -> NonZero<usize> {
        self.threads.and_then(|threads| NonZero::new(threads as usize)).unwrap_or_else(cores)
    }
}

pub fn cores() -> NonZero<usize> {
    std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}

fn length(minutes: &str) -> Result<Ticks, String> {
    let ticks = minutes
        .parse::<f64>()
        .ok()
        .filter(|&minutes| minutes <= MAX_MINUTES)
        .map(|minutes| (minutes * 60.0 * f64::from(TICK_RATE)).round() as u32);
    ticks
        .filter(|&ticks| ticks > 0)
        .map(Ticks)
        .ok_or(format!("give a number from 0.001 to {MAX_MINUTES}"))
}
