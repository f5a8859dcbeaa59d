//! The file of a hosted game's results, with a line of JSON for each match.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use setpiece_hub::HubEvent;
use setpiece_protocol::{HostedPlayer, HostedResult};
use time::UtcDateTime;
use tokio::task::JoinSet;
use tracing::warn;

/// Writes results off the thread of the ticks.
#[derive(Default)]
pub(crate) struct ResultsFile {
    path: Option<PathBuf>,
    writes: JoinSet<()>,
}

impl ResultsFile {
    pub fn new(path: Option<PathBuf>) -> Self {
        Self { path, ..Self::default() }
    }

    /// Keeps the result of a match that has ended, unless it never kicked off.
    pub fn record(&mut self, event: &HubEvent) {
        let (Some(path), HubEvent::MatchEnded { outcome, seed, title, teams, lineup, .. }) =
            (&self.path, event)
        else {
            return;
        };
        if outcome.ticks.0 == 0 {
            return;
        }
        let players = lineup.iter().map(|it| HostedPlayer {
            name: it.name.clone(),
            team: it.team as u8,
            statistics: it.statistics,
        });
        let now = UtcDateTime::now();
        let result = HostedResult {
            version: HostedResult::VERSION,
            id: format!("{seed:016x}"),
            ended: format!("{} {:02}:{:02} UTC", now.date(), now.hour(), now.minute()),
            room: title.clone(),
            teams: teams.clone(),
            score: outcome.score,
            shoot_out: outcome.shoot_out,
            abandoned: outcome.abandoned,
            players: players.collect(),
        };
        let path = path.clone();
        while self.writes.try_join_next().is_some() {}
        self.writes.spawn_blocking(move || {
            if let Err(error) = append(&path, &result) {
                warn!(file = ?path, "a result was not kept: {error}");
            }
        });
    }

    pub async fn finish(&mut self) {
        while self.writes.join_next().await.is_some() {}
    }
}

fn append(path: &Path, result: &HostedResult) -> io::Result<()> {
    let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
    // An editor or a crash may have left the last line without its end.
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        io::Seek::seek(&mut file, io::SeekFrom::End(-1))?;
        io::Read::read_exact(&mut file, &mut last)?;
    }
    let start = if last == [b'\n'] { "" } else { "\n" };
    file.write_all(format!("{start}{}\n", serde_json::to_string(result)?).as_bytes())?;
    file.sync_all()
}
