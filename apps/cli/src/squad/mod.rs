//! Bot clients that connect to a server, fill rooms and play one match each.

mod player;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use setpiece_client::internal::{Faults, FaultyLink};
use setpiece_client::{Client, Error as ClientError, Invite, Options, RoomSettings};
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_protocol::limits::IDLE_TIMEOUT_MS;
use setpiece_server::limits::MAX_MATCH_LENGTH;
use setpiece_sim::MAX_TEAM_SIZE;
use tokio::task::JoinSet;

pub use self::player::Report;
use crate::faults::{FaultFlags, MAX_PING};

/// Handshakes under way at once, so that a large squad does not arrive as a flood.
const DIALS_AT_ONCE: usize = 16;
/// A shorter match is better without a second kick-off.
const MIN_SECONDS_FOR_HALVES: u32 = 120;
const MAX_SECONDS: i64 = (MAX_MATCH_LENGTH.0 / TICK_RATE) as i64;

/// The match that bots are to play.
#[derive(Clone, Copy, clap::Args)]
pub struct Fixture {
    /// Players in each team
    #[arg(long, value_name = "N", default_value_t = 5)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MAX_TEAM_SIZE as i64))]
    pub team_size: u8,
    /// How long the match lasts
    #[arg(long, value_name = "N", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_SECONDS))]
    pub seconds: u32,
}

impl Fixture {
    /// Bots in a full room.
    pub fn players(self) -> usize {
        2 * usize::from(self.team_size)
    }

    fn length(self) -> Ticks {
        Ticks(self.seconds * TICK_RATE)
    }
}

/// What is to be wrong with each bot's connection.
#[derive(Clone, Copy, clap::Args)]
pub struct Connection {
    /// What is added to the round trip
    #[arg(long, value_name = "MS", default_value_t = 0, help_heading = "A bad connection")]
    #[arg(value_parser = clap::value_parser!(u64).range(..=MAX_PING))]
    ping: u64,
    #[command(flatten)]
    faults: FaultFlags,
}

impl Connection {
    /// Connects a bot, through a faulty link of its own if any fault was asked for.
    ///
    /// The link loses nothing until the match starts. Before that there are few
    /// packets, so heavy loss leaves silences that look like a server that is not there.
    async fn dial(self, invite: &Invite, options: Options, number: usize) -> Result<Dialled> {
        let faults = self.faults();
        if faults == Faults::default() {
            return Ok(Dialled { client: Client::connect(invite, options).await?, link: None });
        }
        let mut lossless = faults;
        lossless.loss = 0.0;
        let link = FaultyLink::open(invite, lossless, number as u64).await?;
        let client = Client::connect(link.invite(), options).await.map_err(|mut error| {
            // The link's own port means nothing to the user.
            if let ClientError::NoAnswer { address, .. } = &mut error {
                *address = invite.address();
            }
            error
        })?;
        Ok(Dialled { client, link: Some((link, faults)) })
    }

    fn faults(self) -> Faults {
        self.faults.with_ping(self.ping)
    }

    /// Puts a bot's silence down to the loss that was asked for, if any was.
    fn explain(self, error: Error) -> Error {
        let loss = self.faults().loss;
        if loss == 0.0 || !matches!(error.downcast_ref(), Some(ClientError::TimedOut)) {
            return error;
        }
        anyhow!(
            "a bot heard nothing for {} s while --loss was dropping {loss}% of its packets each \
             way; if the server is still running, try less loss",
            IDLE_TIMEOUT_MS / 1000
        )
    }
}

/// A bot's client, and the link that has to outlive it, with its faults during the match.
pub struct Dialled {
    pub client: Client,
    link: Option<(FaultyLink, Faults)>,
}

/// What became of a squad.
#[derive(Default)]
pub struct Results {
    pub connected: usize,
    /// One for each bot that saw its match to the end.
    pub reports: Vec<Report>,
    /// Why the others did not.
    pub failures: Vec<Error>,
}

impl Results {
    /// Fails unless every bot played to the end.
    pub fn check(&mut self) -> Result<()> {
        let (failed, all) = (self.failures.len(), self.failures.len() + self.reports.len());
        let first = self.failures.drain(..).next();
        first.map_or(Ok(()), Err).with_context(|| format!("{failed} of {all} bots did not finish"))
    }

    pub fn sum(&self, count: impl Fn(&Report) -> u64) -> u64 {
        self.reports.iter().map(count).sum()
    }

    /// Time in a match, summed over the bots.
    pub fn client_seconds(&self) -> f64 {
        self.reports.iter().fold(0.0, |sum, report| sum + report.time_in_match.as_secs_f64())
    }

    /// The mean for one bot during its match, down and up.
    pub fn kbit_per_second(&self) -> [f64; 2] {
        [0, 1].map(|way| self.per_second(self.sum(|bot| bot.bytes_in_match[way])) * 8.0 / 1000.0)
    }

    /// One line on what the network carried.
    pub fn traffic(&self) -> String {
        let (snapshots, [down, up]) = (self.snapshot_rate(), self.kbit_per_second());
        format!("{snapshots:.0} snapshots a second, {down:.0} kbit/s down and {up:.0} up")
    }

    /// One line on how often what the bots were shown turned out to be wrong.
    pub fn prediction(&self) -> String {
        let (touches, lost) =
            (self.sum(|bot| bot.stats.touches), self.sum(|bot| bot.stats.touches_lost));
        format!("Touches shown at once: {touches}. Taken back by the server: {lost}.")
    }

    pub fn snapshot_rate(&self) -> f64 {
        self.per_second(self.sum(|bot| bot.stats.snapshots))
    }

    fn per_second(&self, total: u64) -> f64 {
        if self.reports.is_empty() { 0.0 } else { total as f64 / self.client_seconds() }
    }
}

/// Connects the first bot, which checks or learns the certificate and fetches the playbook.
pub async fn scout(invite: &Invite, connection: Connection) -> Result<Dialled> {
    connection.dial(invite, options(1)?, 1).await
}

/// Connects the rest of `count` bots, and plays. Any that do not fill a room share a last one.
pub async fn play(
    scout: Dialled,
    invite: &Invite,
    count: usize,
    fixture: Fixture,
    connection: Connection,
) -> Results {
    let mut results = Results::default();
    let mut clients = connect(scout, invite, count, connection, &mut results.failures).await;
    results.connected = clients.len();

    let bar = progress_bar(fixture);
    let mut rooms = JoinSet::new();
    while !clients.is_empty() {
        let room: Vec<_> = clients.drain(..fixture.players().min(clients.len())).collect();
        let mut settings = RoomSettings::new(fixture.team_size);
        (settings.min_players, settings.length) = (room.len() as u8, fixture.length());
        settings.halves = fixture.seconds >= MIN_SECONDS_FOR_HALVES;
        // The matches run side by side, so the first stands for them all.
        let bar = if rooms.is_empty() { bar.clone() } else { ProgressBar::hidden() };
        rooms.spawn(player::play_room(room, settings, bar));
    }
    for ending in rooms.join_all().await.into_iter().flatten() {
        match ending {
            Ok(report) => results.reports.push(report),
            Err(error) => results.failures.push(connection.explain(error)),
        }
    }
    bar.finish_and_clear();
    results
}

async fn connect(
    scout: Dialled,
    invite: &Invite,
    count: usize,
    connection: Connection,
    failures: &mut Vec<Error>,
) -> Vec<Dialled> {
    let mut invite = invite.clone();
    invite.fingerprint = Some(scout.client.fingerprint());
    let playbook = scout.client.playbook().map(Arc::clone);
    let mut clients = vec![scout];
    let (mut numbers, mut dials) = (2..=count, JoinSet::new());
    loop {
        // Once one has failed, the server is full or gone, and the rest would only wait to fail.
        while dials.len() < DIALS_AT_ONCE
            && failures.is_empty()
            && let Some(number) = numbers.next()
        {
            let (invite, playbook) = (invite.clone(), playbook.clone());
            dials.spawn(async move {
                let mut options = options(number)?;
                options.playbook = playbook;
                connection.dial(&invite, options, number).await
            });
        }
        match dials.join_next().await.map(|dial| dial?) {
            Some(Ok(client)) => clients.push(client),
            Some(Err(error)) => failures.push(error),
            None => break,
        }
    }
    failures.extend(numbers.map(|number| anyhow!("bot {number} did not try to connect")));
    clients
}

fn options(number: usize) -> Result<Options> {
    // Names are unique on a server, which other squads may be using.
    static SQUAD: std::sync::LazyLock<u32> =
        std::sync::LazyLock::new(|| RandomState::new().hash_one(()) as u32 >> 8);
    Ok(Options::new(format!("Bot {number} ({:06x})", *SQUAD).parse()?))
}

/// Drawn on standard error, and only if that is a terminal.
fn progress_bar(fixture: Fixture) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40.green/dim} {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(fixture.length().0.into()).with_style(style);
    bar.set_message("waiting for the kick-off");
    bar
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        connection: Connection,
    }

    #[test]
    fn silence_is_put_down_to_the_loss_that_was_asked_for_and_only_otherwise_to_a_firewall() {
        let said = |flag, error: ClientError| {
            Flags::parse_from(["demo", flag]).connection.explain(error.into()).to_string()
        };
        let lossy = said("--loss=50", ClientError::TimedOut);
        assert!(
            lossy.contains("--loss was dropping 50%") && !lossy.contains("firewall"),
            "{lossy}"
        );
        assert!(said("--ping=100", ClientError::TimedOut).contains("firewall"));
        assert!(said("--loss=50", ClientError::NoRandomness).contains("random numbers"));
    }
}
