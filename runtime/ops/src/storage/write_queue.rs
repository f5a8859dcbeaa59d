//! Queues results and audit entries for the database. Each is kept on disk until the database has
//! it.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::sync::Mutex;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use setpiece_protocol::{RoomId, Tenure};
use setpiece_store::{AuditEntry, MatchResult, StandingChange, StoreError};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout};
use tracing::{error, info, warn};

use super::waiting_folder::{FileUpdate, file_name};
use super::{StorageOpenError, StorageService, backoff, lock};
use crate::to_json;

// Each kind of record is taken only while fewer than this wait, so that refusals and newcomers'
// results, which anyone can cause, leave room for regulars' results and for orders.
const MAX_WITH_REFUSALS: usize = 1_000;
const MAX_WITH_NEWCOMERS_RESULTS: usize = 10_000;
/// About a day of a full server's results.
const MAX_WITH_RESULTS: usize = 40_000;
const MAX_WITH_ORDERS: usize = 50_000;
/// How long a record that the database rejects is set aside for.
const REJECTED_FOR: Duration = Duration::from_secs(30);
/// Files that are written before any of them is reported as on disk.
const FILES_AT_ONCE: usize = 32;

/// As JSON, this is a file in the waiting folder, which later releases must read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum WaitingRecord {
    Result(MatchResult),
    Order { entry: AuditEntry, change: Option<StandingChange> },
}

/// A record as it is logged when the database will not get it.
#[derive(Serialize)]
#[serde(tag = "not_stored", content = "record", rename_all = "lowercase")]
enum UnstoredLogLine<'a> {
    Result(&'a MatchResult),
    Audit(&'a AuditEntry),
}

/// Results and orders are written side by side, so that no ban waits behind a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WriteLane {
    Results,
    Orders,
}

/// How safe a record is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RecordProgress {
    /// It would survive a crash.
    pub is_kept: bool,
    /// The database has it.
    pub is_stored: bool,
    /// The database rejected its last attempt.
    pub is_rejected: bool,
}

struct QueuedRecord {
    record: WaitingRecord,
    /// The room, while its match is being played. Until that ends, it goes to the disk and not to
    /// the database.
    playing_in: Option<RoomId>,
    /// Whether its last attempt met an outage.
    is_failing: bool,
    set_aside_until: Option<Instant>,
    progress: watch::Sender<RecordProgress>,
}

#[derive(Default)]
pub(super) struct WriteQueue {
    state: Mutex<QueueState>,
    for_lane: [Notify; 2],
    for_disk: Notify,
}

#[derive(Default)]
struct QueueState {
    /// By the number of their file, which is the order that they came in.
    entries: BTreeMap<u64, QueuedRecord>,
    playing: BTreeMap<RoomId, u64>,
    next_number: u64,
    /// Those whose file is yet to be written or deleted.
    unsynced: BTreeSet<u64>,
    is_syncing: bool,
}

impl WaitingRecord {
    fn lane(&self) -> WriteLane {
        match self {
            Self::Result(_) => WriteLane::Results,
            Self::Order { .. } => WriteLane::Orders,
        }
    }

    /// The key whose standing it changes.
    fn target(&self) -> Option<&str> {
        match self {
            Self::Order { entry, change: Some(_) } => Some(&entry.target),
            Self::Order { change: None, .. } | Self::Result(_) => None,
        }
    }

    fn for_log(&self) -> String {
        to_json(&match self {
            Self::Result(result) => UnstoredLogLine::Result(result),
            Self::Order { entry, .. } => UnstoredLogLine::Audit(entry),
        })
    }
}

impl QueueState {
    fn insert(
        &mut self,
        number: u64,
        record: WaitingRecord,
        progress: RecordProgress,
    ) -> watch::Receiver<RecordProgress> {
        let (progress, receiver) = watch::channel(progress);
        let (playing_in, is_failing, set_aside_until) = Default::default();
        self.entries.insert(
            number,
            QueuedRecord { record, playing_in, is_failing, set_aside_until, progress },
        );
        receiver
    }

    fn add(
        &mut self,
        record: WaitingRecord,
        limit: usize,
    ) -> Option<(u64, watch::Receiver<RecordProgress>)> {
        if self.entries.len() >= limit {
            error!(record = record.for_log(), "not stored, as too many records are waiting");
            return None;
        }
        let number = self.next_number;
        self.next_number += 1;
        self.unsynced.insert(number);
        Some((number, self.insert(number, record, RecordProgress::default())))
    }

    /// The first record that is due from this number on, going round, so that every one gets its
    /// turn. Orders about one key keep their order, but for any that have been set aside.
    fn next(&self, lane: WriteLane, from: u64) -> Option<(u64, WaitingRecord)> {
        let now = Instant::now();
        let is_held_up = |number: u64, target: &str| {
            let mut earlier = self.entries.range(..number).map(|(_, entry)| entry);
            earlier.any(|it| it.record.target() == Some(target) && it.set_aside_until.is_none())
        };
        let is_due = |(number, entry): &(&u64, &QueuedRecord)| {
            entry.record.lane() == lane
                && entry.playing_in.is_none()
                && entry.set_aside_until.is_none_or(|until| until <= now)
                && !entry.record.target().is_some_and(|target| is_held_up(**number, target))
        };
        let found = self.entries.range(from..).chain(self.entries.range(..from)).find(is_due);
        found.map(|(number, entry)| (*number, entry.record.clone()))
    }

    fn waiting(&self) -> impl Iterator<Item = &QueuedRecord> {
        self.entries.values().filter(|entry| entry.playing_in.is_none())
    }
}

impl WriteQueue {
    /// Queues an entry of the audit log, unless too many records are waiting.
    pub fn add_order(
        &self,
        entry: AuditEntry,
        change: Option<StandingChange>,
    ) -> Option<watch::Receiver<RecordProgress>> {
        let limit = if entry.allowed { MAX_WITH_ORDERS } else { MAX_WITH_REFUSALS };
        let (_, progress) = lock(&self.state).add(WaitingRecord::Order { entry, change }, limit)?;
        self.wake(WriteLane::Orders);
        Some(progress)
    }

    /// Keeps on disk what is to be stored if the match in this room gets no further.
    pub fn set_result(&self, room: RoomId, result: MatchResult, tenure: Tenure) {
        let limit = match tenure {
            Tenure::Guest => return,
            Tenure::Newcomer => MAX_WITH_NEWCOMERS_RESULTS,
            Tenure::Regular => MAX_WITH_RESULTS,
        };
        let (mut state, record) = (lock(&self.state), WaitingRecord::Result(result));
        let known = state.playing.get(&room).copied();
        let Some(number) = known.or_else(|| Some(state.add(record.clone(), limit)?.0)) else {
            return;
        };
        state.playing.insert(room, number);
        state.unsynced.insert(number);
        if let Some(entry) = state.entries.get_mut(&number) {
            (entry.record, entry.playing_in) = (record, Some(room));
        }
        self.for_disk.notify_one();
    }

    /// Sends the latest result of the match in this room, or in every room, to the database.
    pub fn end_match(&self, room: Option<RoomId>) {
        let QueueState { entries, playing, .. } = &mut *lock(&self.state);
        for (_, number) in playing.extract_if(.., |each, _| room.is_none_or(|room| room == *each)) {
            entries.entry(number).and_modify(|entry| entry.playing_in = None);
        }
        self.wake(WriteLane::Results);
    }

    /// Records that are not stored, and those of them that the database has rejected.
    pub fn counts(&self) -> (usize, usize) {
        let state = lock(&self.state);
        let rejected = state.waiting().filter(|entry| entry.set_aside_until.is_some());
        (state.waiting().count(), rejected.count())
    }

    pub fn is_failing(&self) -> bool {
        lock(&self.state).entries.values().any(|entry| entry.is_failing)
    }

    /// Whether the disk has exactly the records that wait.
    pub fn is_synced(&self) -> bool {
        let state = lock(&self.state);
        state.unsynced.is_empty() && !state.is_syncing
    }

    /// What is still waiting, as JSON.
    pub fn abandon(&self) -> Vec<String> {
        lock(&self.state).waiting().map(|entry| entry.record.for_log()).collect()
    }

    fn wake(&self, lane: WriteLane) {
        self.for_lane[lane as usize].notify_one();
        self.for_disk.notify_one();
    }

    fn finish_attempt(&self, number: u64, outcome: &Result<(), StoreError>) {
        let mut state = lock(&self.state);
        let Some(entry) = state.entries.get_mut(&number) else { return };
        entry.is_failing = matches!(outcome, Err(StoreError::Unavailable(_)));
        match outcome {
            Ok(()) => {
                entry.progress.send_replace(RecordProgress {
                    is_kept: true,
                    is_stored: true,
                    is_rejected: false,
                });
                state.entries.remove(&number);
                state.unsynced.insert(number);
                self.for_disk.notify_one();
            }
            Err(StoreError::Unavailable(_)) => {}
            Err(why) => {
                if entry.set_aside_until.replace(Instant::now() + REJECTED_FOR).is_none() {
                    let (record, error) = (entry.record.for_log(), why.to_string());
                    error!(
                        record,
                        error, "the database rejects a record, which is kept and tried again"
                    );
                }
                entry.progress.send_modify(|it| it.is_rejected = true);
            }
        }
    }

    /// Takes the next files to write or delete. It starts at `from` and wraps around, so that a
    /// file which cannot be written holds up no other.
    fn begin_sync(&self, from: u64) -> Vec<FileUpdate> {
        let mut state = lock(&self.state);
        let due = state.unsynced.range(from..).chain(state.unsynced.range(..from));
        let text = |number| state.entries.get(number).map(|it| to_json(&it.record));
        let updates: Vec<_> = due.take(FILES_AT_ONCE).map(|it| (*it, text(it))).collect();
        updates.iter().for_each(|(number, _)| _ = state.unsynced.remove(number));
        state.is_syncing = !updates.is_empty();
        updates
    }

    fn finish_sync(&self, outcomes: impl Iterator<Item = (u64, bool)>) {
        let mut state = lock(&self.state);
        for (number, is_done) in outcomes {
            if !is_done {
                state.unsynced.insert(number);
            } else if let Some(entry) = state.entries.get(&number) {
                entry.progress.send_modify(|it| it.is_kept = true);
            }
        }
        state.is_syncing = false;
    }
}

impl StorageService {
    /// Queues the records that the last run left on disk, and puts its orders back in force.
    pub(super) fn recover_write_queue(&self) -> Result<(), StorageOpenError> {
        let folder = || self.0.config.waiting.clone();
        let mut files = self
            .0
            .waiting_folder
            .read()
            .map_err(|error| StorageOpenError::WaitingFolder(folder(), error))?;
        files.sort_by_key(|(number, _)| *number);
        for (number, bytes) in files {
            lock(&self.0.write_queue.state).next_number = number.saturating_add(1);
            let record = match bytes.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)) {
                Ok(record) => record,
                Err(error) => {
                    let file = folder().join(file_name(number));
                    error!(?file, %error, "a waiting record cannot be read, and is left as it is");
                    continue;
                }
            };
            if let WaitingRecord::Order { entry, change: Some(change) } = &record {
                self.bans_and_levels().add(entry, change);
            }
            let progress = RecordProgress { is_kept: true, ..RecordProgress::default() };
            lock(&self.0.write_queue.state).insert(number, record, progress);
        }
        if let (records @ 1.., _) = self.0.write_queue.counts() {
            info!(records, "storing the records that this server's last run left waiting");
        }
        Ok(())
    }

    pub(super) async fn keep_on_disk(&self) -> Infallible {
        let (write_queue, mut failures, mut from) = (&self.0.write_queue, 0, 0);
        loop {
            let updates = write_queue.begin_sync(from);
            let numbers: Vec<_> = updates.iter().map(|(number, _)| *number).collect();
            let Some(last) = numbers.last() else {
                write_queue.for_disk.notified().await;
                continue;
            };
            from = last.saturating_add(1);
            let outcomes =
                self.0.waiting_folder.update(updates).await.unwrap_or_else(|all| vec![Err(all)]);
            let is_done = |at| matches!(outcomes.get(at), Some(Ok(())));
            write_queue
                .finish_sync(numbers.into_iter().enumerate().map(|(at, it)| (it, is_done(at))));
            let Some(error) = outcomes.into_iter().find_map(Result::err) else {
                failures = 0;
                continue;
            };
            if failures == 0 {
                let folder = &self.0.config.waiting;
                warn!(?folder, %error, "waiting records cannot be kept on disk, so a crash would lose them");
            }
            failures += 1;
            sleep(backoff(failures)).await;
        }
    }

    pub(super) async fn write_lane(&self, lane: WriteLane) -> Infallible {
        let (write_queue, mut failures, mut from) = (&self.0.write_queue, 0, 0);
        loop {
            let Some((number, record)) = lock(&write_queue.state).next(lane, from) else {
                let _ =
                    timeout(REJECTED_FOR / 8, write_queue.for_lane[lane as usize].notified()).await;
                continue;
            };
            from = number.saturating_add(1);
            let outcome = self.write(&record).await;
            write_queue.finish_attempt(number, &outcome);
            failures =
                if matches!(outcome, Err(StoreError::Unavailable(_))) { failures + 1 } else { 0 };
            if outcome.is_ok() {
                self.note_write();
            } else if failures > 0 {
                sleep(backoff(failures)).await;
            }
        }
    }

    async fn write(&self, record: &WaitingRecord) -> Result<(), StoreError> {
        let store = self.store();
        match record {
            WaitingRecord::Order { entry, change } => {
                if let Some(revision) =
                    self.attempt_write(store.audit(entry, change.as_ref())).await?
                {
                    self.publish_revision(revision);
                }
                self.bans_and_levels().settle(entry);
                Ok(())
            }
            WaitingRecord::Result(result) => {
                if !self.attempt_write(store.record(result)).await? {
                    warn!(record = record.for_log(), "not stored: its new keys are at their limit");
                }
                let keys = result.players.iter().filter_map(|player| player.key.parse().ok());
                keys.for_each(|key| self.refresh(key));
                Ok(())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_is_written_with_its_change_and_logged_without_it() {
        let entry = AuditEntry { id: "1".into(), ..AuditEntry::default() };
        let json = to_json(&entry);
        let record = WaitingRecord::Order { entry, change: Some(StandingChange::Level(2)) };
        assert_eq!(
            to_json(&record),
            format!(r#"{{"order":{{"entry":{json},"change":{{"level":2}}}}}}"#)
        );
        assert_eq!(record.for_log(), format!(r#"{{"not_stored":"audit","record":{json}}}"#));
    }
}
