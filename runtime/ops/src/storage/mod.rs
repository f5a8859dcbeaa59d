//! The storage service. It answers the hub's events from the database, and stores profiles, orders
//! and results there.

mod admission;
mod bans_and_levels;
mod conversion;
mod counters;
mod health;
mod lookup;
mod mailbox;
mod orders;
mod profile_session;
mod setting_bounds;
#[cfg(test)]
mod simulation;
mod waiting_folder;
mod write_queue;

use std::collections::{BTreeMap, VecDeque};
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::atomic::{AtomicI64, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use std::{fmt, io};

use setpiece_hub::{Hub, HubEvent};
use setpiece_protocol::PlayerKey;
use setpiece_server::{HubHandle, HubJob};
use setpiece_store::{LEASE_TTL, Store, StoreError};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep};
use tracing::info;

use self::bans_and_levels::BansAndLevels;
pub(crate) use self::conversion::standing;
use self::counters::StorageCounters;
use self::health::DatabaseHealth;
use self::mailbox::{Mailbox, PendingSave};
pub(crate) use self::orders::{CommandError, OperatorCommand};
use self::profile_session::ProfileSession;
use self::waiting_folder::WaitingFolder;
use self::write_queue::{WriteLane, WriteQueue};
use crate::api::answers::ChatLine;
use crate::data_folder::WAITING_FOLDER;

/// Lines of chat that the moderation page can look back on. They are never stored.
const CHAT_LINES: usize = 200;
/// Time for the last match's result to reach its players: closing a connection discards what it has
/// not delivered.
const RESULT_DELIVERY_TIME: Duration = Duration::from_secs(1);
/// How often a stopping server checks whether the hub or storage has finished.
const POLL: Duration = Duration::from_millis(50);
/// How long a query may take while a player or an operator is waiting for its answer.
const QUERY_TIMEOUT: Duration = Duration::from_secs(2);

/// What an operator chooses for a [`StorageService`].
#[derive(Clone, Debug)]
pub struct StorageConfig {
    /// The server's name, which its leases are taken under. It must outlast a restart, and differ
    /// from every other server's.
    pub name: String,
    /// The folder that keeps records until the database has them. No two servers may share one.
    pub waiting: PathBuf,
    /// Whether the hub lets in members alone. Others then get no name.
    pub members_only: bool,
    /// How long a lease keeps other servers out.
    pub lease_ttl: Duration,
    /// How long a stopping server goes on trying to write.
    pub shutdown_timeout: Duration,
}

impl StorageConfig {
    /// The defaults, for the server with this name and this data folder.
    pub fn new(name: String, data: &std::path::Path) -> Self {
        Self {
            name,
            waiting: data.join(WAITING_FOLDER),
            members_only: false,
            lease_ttl: LEASE_TTL,
            shutdown_timeout: Duration::from_secs(20),
        }
    }
}

/// Why a [`StorageService`] cannot start.
#[derive(Debug, thiserror::Error)]
pub enum StorageOpenError {
    /// The bans and levels cannot be read.
    #[error("cannot read the database")]
    Database(#[from] StoreError),
    /// The folder of waiting records cannot be made or listed.
    #[error("cannot keep waiting records in `{}`", .0.display())]
    WaitingFolder(PathBuf, #[source] io::Error),
}

/// What storage had not taken when the service stopped.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "the database did not take everything. Profiles not saved or released: {profiles}. \
     Results and audit entries not stored: {}{}",
    .records.len(),
    if *.are_kept { ", which the next start on this data folder will store" } else { "" }
)]
pub struct UnsavedError {
    profiles: usize,
    are_kept: bool,
    /// Each result and audit entry as a line of JSON, in case the data folder is lost too.
    pub records: Vec<String>,
}

/// How much storage has yet to take.
pub(crate) struct Backlog {
    pub profiles: usize,
    pub records: usize,
    /// How many of those records the database has rejected.
    pub rejected: usize,
}

/// One server's connection between its hub and its database. Clones share all their state.
#[derive(Clone)]
pub struct StorageService(Arc<ServiceState>);

struct ServiceState {
    config: StorageConfig,
    store: Store,
    server: HubHandle,
    /// What the hub is to do, in the order that it was decided. Each job answers one event, request
    /// or read, and those are limited.
    jobs: mpsc::UnboundedSender<HubJob>,
    job_inbox: tokio::sync::Mutex<mpsc::UnboundedReceiver<HubJob>>,
    bans_and_levels: Mutex<BansAndLevels>,
    revision: watch::Sender<i64>,
    /// Held while bans and levels are read from the database.
    reading: tokio::sync::Mutex<()>,
    /// Held while a key claims a name. The key's first byte picks the lock.
    claims: [tokio::sync::Mutex<()>; 256],
    write_queue: WriteQueue,
    waiting_folder: WaitingFolder,
    /// Audit entries made so far, and the time of the latest.
    entries: AtomicU64,
    last_entry_time: AtomicI64,
    mailbox: Mailbox,
    chat: Mutex<VecDeque<ChatLine>>,
    recent_players: Mutex<lookup::RecentPlayers>,
    /// When each player below moderator last had a refused order stored.
    refused: Mutex<BTreeMap<PlayerKey, Instant>>,
    counters: StorageCounters,
    health: Mutex<DatabaseHealth>,
    is_draining: watch::Sender<bool>,
}

impl StorageService {
    /// Frees the leases that this server held when it last ran, takes up the records that it left
    /// waiting, and reads the bans and levels.
    pub async fn open(
        config: StorageConfig,
        store: Store,
        server: HubHandle,
    ) -> Result<Self, StorageOpenError> {
        let waiting_folder = WaitingFolder::Folder(config.waiting.clone());
        Self::open_on(waiting_folder, config, store, server).await
    }

    async fn open_on(
        waiting_folder: WaitingFolder,
        config: StorageConfig,
        store: Store,
        server: HubHandle,
    ) -> Result<Self, StorageOpenError> {
        let leases = store.reclaim(&config.name).await?;
        if leases > 0 {
            info!(leases, "released the leases of this server's last run");
        }
        let (jobs, job_inbox) = mpsc::unbounded_channel();
        let storage = Self(Arc::new(ServiceState {
            config,
            store,
            server,
            jobs,
            job_inbox: job_inbox.into(),
            bans_and_levels: Mutex::default(),
            revision: watch::Sender::new(0),
            reading: <_>::default(),
            claims: std::array::from_fn(|_| <_>::default()),
            write_queue: WriteQueue::default(),
            waiting_folder,
            entries: AtomicU64::new(0),
            last_entry_time: AtomicI64::new(0),
            mailbox: Mailbox::default(),
            chat: Mutex::default(),
            recent_players: Mutex::default(),
            refused: Mutex::default(),
            counters: StorageCounters::default(),
            health: Mutex::default(),
            is_draining: watch::Sender::new(false),
        }));
        storage.recover_write_queue()?;
        storage.read_bans_and_levels(true).await?;
        Ok(storage)
    }

    /// Works until the server's events end, and then until everything is written.
    pub async fn run(self, mut events: mpsc::Receiver<HubEvent>) -> Result<(), UnsavedError> {
        let write_queue = &self.0.write_queue;
        let listen = async {
            while let Some(event) = events.recv().await {
                self.handle_event(event);
            }
            self.0.mailbox.depart_all();
            write_queue.end_match(None);
            let deadline = Instant::now() + self.0.config.shutdown_timeout;
            let is_busy = |it: Backlog| it.profiles > 0 || it.records > it.rejected;
            while (is_busy(self.backlog()) || !write_queue.is_synced()) && Instant::now() < deadline
            {
                sleep(POLL).await;
            }
        };
        tokio::select! {
            biased;
            () = listen => {}
            never = self.forward_jobs() => match never {},
            never = self.keep_on_disk() => match never {},
            never = self.write_lane(WriteLane::Orders) => match never {},
            never = self.write_lane(WriteLane::Results) => match never {},
            never = self.follow_other_servers() => match never {},
            never = self.recheck_names() => match never {},
            never = self.probe_storage() => match never {},
        }
        // Dropping the jobs makes a request that is still being answered fail at once.
        let mut jobs = self.0.job_inbox.lock().await;
        jobs.close();
        while jobs.try_recv().is_ok() {}
        let (profiles, records) = (self.0.mailbox.len(), write_queue.abandon());
        if profiles == 0 && records.is_empty() {
            return Ok(());
        }
        Err(UnsavedError {
            profiles,
            are_kept: !records.is_empty() && write_queue.is_synced(),
            records,
        })
    }

    /// Has the hub do `job` after all that was queued before it. The answer need not be waited for.
    fn ask_hub_in_order<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Hub) -> T + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (reply, answer) = oneshot::channel();
        let _ = self.0.jobs.send(Box::new(move |hub| drop(reply.send(job(hub)))));
        answer
    }

    async fn forward_jobs(&self) -> Infallible {
        let mut jobs = self.0.job_inbox.lock().await;
        while let Some(job) = jobs.recv().await {
            self.server().tell(job).await;
        }
        std::future::pending().await
    }

    /// Stops new rooms and matches, and returns once the running ones have ended.
    pub async fn drain(&self) {
        self.ask_to_drain();
        self.server().ask(|hub| hub.drain()).await;
        let mut delivery_time = Duration::ZERO;
        while self.server().ask(|hub| hub.counts().matches).await.is_some_and(|count| count > 0) {
            delivery_time = RESULT_DELIVERY_TIME;
            sleep(POLL).await;
        }
        sleep(delivery_time).await;
    }

    /// Waits until an operator asks, over HTTP, for the server to [`drain`](Self::drain).
    pub async fn drain_wanted(&self) {
        let _ = self.0.is_draining.subscribe().wait_for(|is_draining| *is_draining).await;
    }

    pub(crate) fn ask_to_drain(&self) {
        self.0.is_draining.send_replace(true);
    }

    /// This never waits, so that the hub's events are taken as fast as they come.
    fn handle_event(&self, event: HubEvent) {
        let counters = self.counters();
        let has_ended = matches!(event, HubEvent::MatchEnded { .. });
        match event {
            HubEvent::AdmissionRequested { peer, key, name, guest, .. } => {
                tokio::spawn(self.clone().decide_admission(peer, key, name, guest));
            }
            HubEvent::Admitted { peer, key, name, guest } => {
                lock(&self.0.recent_players).add(key, name);
                if !guest && let Some(wake) = self.0.mailbox.arrive(key, peer) {
                    tokio::spawn(ProfileSession::new(self.clone(), key).run(wake));
                }
            }
            HubEvent::Departed { peer, key, .. } => self.0.mailbox.depart(key, peer),
            HubEvent::SaveProfile { peer, key, serial, changes, .. } => {
                self.0.mailbox.save(key, PendingSave { peer, serial, changes });
            }
            HubEvent::OrderRequested { peer, request } => self.decide_order(peer, request),
            HubEvent::Audit(audit) => self.note_refusal(&audit),
            HubEvent::Chat { room, key, name, team_only, text, .. } => {
                let mut chat = lock(&self.0.chat);
                chat.truncate(CHAT_LINES - 1);
                chat.push_front(ChatLine {
                    time: now(),
                    room: room.0,
                    key: key.to_string(),
                    name: name.to_string(),
                    team_only,
                    text: text.to_string(),
                });
            }
            HubEvent::RoomCrashed { room, .. } => {
                counters.room_crashes.inc();
                self.0.write_queue.end_match(Some(room));
            }
            HubEvent::Drift { flagged: true, .. } => drop(counters.flags.inc()),
            HubEvent::MatchUnderway {
                room,
                outcome,
                seed,
                title,
                teams,
                playbook,
                lineup,
                tenure,
            }
            | HubEvent::MatchEnded {
                room,
                outcome,
                seed,
                title,
                teams,
                playbook,
                lineup,
                tenure,
                ..
            } => {
                let result = conversion::result(
                    self.name(),
                    outcome,
                    seed,
                    &title,
                    &teams,
                    playbook,
                    lineup,
                );
                self.0.write_queue.set_result(room, result, tenure);
                if has_ended {
                    counters.matches.inc();
                    self.0.write_queue.end_match(Some(room));
                }
            }
            HubEvent::Drift { flagged: false, .. }
            | HubEvent::MatchStarted { .. }
            | HubEvent::Swapped { .. }
            | HubEvent::FellBehind(_) => {}
        }
    }

    pub(crate) fn backlog(&self) -> Backlog {
        let (records, rejected) = self.0.write_queue.counts();
        Backlog { profiles: self.0.mailbox.len(), records, rejected }
    }

    /// Has a player's statistics and purchases read again, if they are here.
    pub(crate) fn refresh(&self, key: PlayerKey) {
        self.0.mailbox.refresh(key);
    }

    /// The latest chat, newest first.
    pub(crate) fn chat(&self) -> Vec<ChatLine> {
        lock(&self.0.chat).iter().cloned().collect()
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.config.name
    }

    pub(crate) fn store(&self) -> &Store {
        &self.0.store
    }

    pub(crate) fn server(&self) -> &HubHandle {
        &self.0.server
    }

    pub(crate) fn counters(&self) -> &StorageCounters {
        &self.0.counters
    }

    pub(crate) fn is_draining(&self) -> bool {
        *self.0.is_draining.borrow()
    }
}

impl fmt::Debug for StorageService {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StorageService").field(&self.0.config).finish()
    }
}

/// Milliseconds since 1970.
pub(crate) fn now() -> i64 {
    #[cfg(test)]
    if let Some(now) = simulation::now() {
        return now;
    }
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The wait after this many failures in a row.
fn backoff(failures: u32) -> Duration {
    Duration::from_millis(250 << failures.saturating_sub(1).min(4))
}
