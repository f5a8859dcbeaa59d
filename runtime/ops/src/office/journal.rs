//! Results and audit entries on their way to storage, in order, and the standings that follow.

use std::collections::{BTreeMap, VecDeque};
use std::convert::Infallible;
use std::sync::Mutex;
use std::time::Duration;

use serde_json::json;
use setpiece_net::{Name, PeerView};
use setpiece_store::{AuditEntry, Change, Error, MatchResult, Player};
use tokio::sync::{Notify, oneshot};
use tokio::time::{Instant, sleep, timeout_at};
use tracing::error;

use super::{Office, backoff, lock, now, standing};

/// Records that wait out an outage: a day of a full server's results. More go to the log alone.
const MAX_RECORDS: usize = 40_000;
/// Past this many, refused orders are not queued, so that no player can crowd the rest out.
const MAX_WITH_REFUSALS: usize = 1_000;
/// How often a server looks for bans and levels that another has changed.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(super) enum Record {
    Result(MatchResult),
    Order(AuditEntry, Option<Change>),
}

impl Record {
    fn to_json(&self) -> String {
        match self {
            Self::Result(result) => json!({ "not_stored": "result", "record": result }).to_string(),
            Self::Order(entry, _) => json!({ "not_stored": "audit", "record": entry }).to_string(),
        }
    }

    fn change(&self) -> Option<(&str, &Change)> {
        let Self::Order(entry, Some(change)) = self else { return None };
        Some((&entry.target, change))
    }
}

#[derive(Default)]
pub(super) struct Journal {
    state: Mutex<State>,
    added: Notify,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<(Record, oneshot::Sender<()>)>,
    /// Everyone with a level, a ban or a mute, as stored.
    standings: BTreeMap<String, Player>,
    revision: Option<i64>,
}

impl State {
    fn changes_to<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Change> {
        let changes = self.waiting.iter().filter_map(|(record, _)| record.change());
        changes.filter(move |(target, _)| *target == key).map(|(_, change)| change)
    }
}

impl Journal {
    /// Queues a record. The receiver hears when it is committed, and is closed if it never will be.
    pub fn add(&self, record: Record) -> oneshot::Receiver<()> {
        let (committed, receiver) = oneshot::channel();
        let is_refusal = matches!(&record, Record::Order(entry, _) if !entry.allowed);
        let mut state = lock(&self.state);
        if state.waiting.len() < if is_refusal { MAX_WITH_REFUSALS } else { MAX_RECORDS } {
            state.waiting.push_back((record, committed));
            self.added.notify_one();
        } else {
            error!(record = record.to_json(), "not stored, as too many records are waiting");
        }
        receiver
    }

    pub fn len(&self) -> usize {
        lock(&self.state).waiting.len()
    }

    /// What is still waiting, as JSON.
    pub fn abandon(&self) -> Vec<String> {
        lock(&self.state).waiting.iter().map(|(record, _)| record.to_json()).collect()
    }

    /// The changes to one key that are not committed yet, oldest first.
    pub fn changes_to(&self, key: &str) -> Vec<Change> {
        lock(&self.state).changes_to(key).cloned().collect()
    }

    /// A key's standing as far as it is known without asking the database.
    pub fn player(&self, key: &str) -> Player {
        let state = lock(&self.state);
        let mut player = state.standings.get(key).cloned().unwrap_or_else(|| Player::stranger(key));
        state.changes_to(key).for_each(|change| player.apply(change));
        player
    }

    pub fn player_named(&self, name: &Name) -> Option<Player> {
        let folded = name.folded();
        let holds = |it: &&Player| it.name.parse().is_ok_and(|it: Name| it.folded() == folded);
        lock(&self.state).standings.values().find(holds).cloned()
    }

    fn oldest(&self) -> Option<Record> {
        lock(&self.state).waiting.front().map(|(record, _)| record.clone())
    }

    fn finish_oldest(&self, is_committed: bool) {
        let mut state = lock(&self.state);
        let Some((record, committed)) = state.waiting.pop_front() else { return };
        if !is_committed {
            return error!(record = record.to_json(), "not stored, as the database refuses it");
        }
        if let Some((key, change)) = record.change() {
            state
                .standings
                .entry(key.into())
                .or_insert_with(|| Player::stranger(key))
                .apply(change);
        }
        let _ = committed.send(());
    }
}

impl Office {
    /// Writing and reading take turns here, so a read never replaces a later write.
    pub(super) async fn keep_journal(&self) -> Infallible {
        let (journal, mut failures) = (&self.0.journal, 0);
        let mut next_sync = Instant::now() + SYNC_INTERVAL;
        loop {
            if Instant::now() >= next_sync {
                self.follow_other_servers().await;
                next_sync = Instant::now() + SYNC_INTERVAL;
            }
            let Some(record) = journal.oldest() else {
                let _ = timeout_at(next_sync, journal.added.notified()).await;
                continue;
            };
            match self.write(&record).await {
                Err(Error::Unavailable(_)) => {
                    failures += 1;
                    sleep(backoff(failures)).await;
                }
                outcome => {
                    failures = 0;
                    journal.finish_oldest(outcome.is_ok());
                }
            }
        }
    }

    async fn write(&self, record: &Record) -> Result<(), Error> {
        match record {
            Record::Order(entry, change) => {
                self.attempt(self.store().audit(entry, change.as_ref())).await
            }
            Record::Result(result) => {
                self.attempt(self.store().record(result)).await?;
                let keys = result.players.iter().filter_map(|player| player.key.parse().ok());
                keys.for_each(|key| self.refresh(key));
                Ok(())
            }
        }
    }

    pub(super) async fn read_standings(&self) -> Result<(), Error> {
        let revision = Some(self.store().standings_revision().await?);
        if lock(&self.0.journal.state).revision != revision {
            let players = self.store().standings(now()).await?.into_iter();
            let standings = players.map(|player| (player.key.clone(), player)).collect();
            let mut state = lock(&self.0.journal.state);
            (state.standings, state.revision) = (standings, revision);
        }
        Ok(())
    }

    /// Brings everyone who is connected into line with storage, whatever put them out of it.
    async fn follow_other_servers(&self) {
        // Before the read, so that it is no older than what any of them was admitted on.
        let peers = self.server().ask(|hub| hub.peers()).await.unwrap_or_default();
        if self.attempt(self.read_standings()).await.is_err() {
            return;
        }
        for PeerView { key, level, muted, .. } in peers {
            let due = standing(&self.0.journal.player(&key.to_string()));
            if (due.level, due.mute.is_some()) != (level, muted) || due.ban.is_some() {
                self.server().ask(move |hub| hub.set_standing(key, due)).await;
            }
        }
    }
}
