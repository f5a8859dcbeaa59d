//! The club's office: it answers the hub's events from storage, and keeps what must outlive them.

mod admission;
mod conversion;
mod counters;
mod health;
mod journal;
mod keeper;
mod lookup;
mod orders;
mod post;
#[cfg(test)]
mod simulation;
mod spool;
mod standings;

use std::collections::{BTreeMap, VecDeque};
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::atomic::{AtomicI64, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use std::{fmt, io};

use setpiece_hub::{Hub, HubEvent};
use setpiece_protocol::PlayerKey;
use setpiece_server::Handle;
use setpiece_store::{Error, LEASE_TTL, Store};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep};
use tracing::info;

pub(crate) use self::conversion::standing;
use self::counters::Counters;
use self::health::Health;
use self::journal::{Journal, Lane};
use self::keeper::Keeper;
pub(crate) use self::orders::{Directive, Undone};
use self::post::{Post, Save};
use self::spool::Spool;
use self::standings::Standings;
use crate::api::answers::ChatLine;
use crate::data_folder::WAITING_FOLDER;

/// Lines of chat that the moderation page can look back on. They are never stored.
const CHAT_LINES: usize = 200;
/// Time for the last match's result to reach its players: a close discards what is on its way.
const FAREWELL: Duration = Duration::from_secs(1);
/// How often a wait for the hub or for storage to finish looks again.
const POLL: Duration = Duration::from_millis(50);
/// How long one question waits for the database while somebody waits for its answer.
const PATIENCE: Duration = Duration::from_secs(2);

type Job = Box<dyn FnOnce(&mut Hub) + Send>;

/// What an operator chooses for an [`Office`].
#[derive(Clone, Debug)]
pub struct OfficeConfig {
    /// Owns this server's leases. It must outlast a restart, and differ from every other server's.
    pub name: String,
    /// The folder that keeps records until the database has them. No two servers may share one.
    pub waiting: PathBuf,
    /// Whether the hub lets in members alone. Others then get no name.
    pub members_only: bool,
    /// How long a lease keeps other servers out.
    pub lease_ttl: Duration,
    /// How long a stopping server goes on trying to write.
    pub closing_time: Duration,
}

impl OfficeConfig {
    /// The defaults, for the server with this name and this data folder.
    pub fn new(name: String, data: &std::path::Path) -> Self {
        Self {
            name,
            waiting: data.join(WAITING_FOLDER),
            members_only: false,
            lease_ttl: LEASE_TTL,
            closing_time: Duration::from_secs(20),
        }
    }
}

/// Why an [`Office`] cannot start.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// The bans and levels cannot be read.
    #[error("cannot read the database")]
    Database(#[from] Error),
    /// The folder of waiting records cannot be made or listed.
    #[error("cannot keep waiting records in `{}`", .0.display())]
    Spool(PathBuf, #[source] io::Error),
}

/// What storage had not taken when the office closed.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "the database did not take everything. Profiles not saved or released: {profiles}. \
     Results and audit entries not stored: {}{}",
    .records.len(),
    if *.are_kept { ", which the next start on this data folder will store" } else { "" }
)]
pub struct Unsaved {
    profiles: usize,
    are_kept: bool,
    /// Each result and audit entry as a line of JSON, in case the data folder is lost too.
    pub records: Vec<String>,
}

/// How much storage has yet to take.
pub(crate) struct Backlog {
    pub profiles: usize,
    pub records: usize,
    /// Those of the records that the database has answered, and will not have.
    pub rejected: usize,
}

/// One server's dealings with storage. Its clones are the same office.
#[derive(Clone)]
pub struct Office(Arc<Inner>);

struct Inner {
    config: OfficeConfig,
    store: Store,
    server: Handle,
    /// What the hub is to do, in the order that it was decided. Each job answers one event, request
    /// or read, and those are limited.
    jobs: mpsc::UnboundedSender<Job>,
    job_inbox: tokio::sync::Mutex<mpsc::UnboundedReceiver<Job>>,
    standings: Mutex<Standings>,
    revision: watch::Sender<i64>,
    /// Held while the standings are read.
    reading: tokio::sync::Mutex<()>,
    /// By a key's first byte, held while it claims a name.
    claims: [tokio::sync::Mutex<()>; 256],
    journal: Journal,
    spool: Spool,
    /// Audit entries made so far, and the time of the latest.
    entries: AtomicU64,
    last_entry_time: AtomicI64,
    post: Post,
    chat: Mutex<VecDeque<ChatLine>>,
    visitors: Mutex<lookup::Visitors>,
    /// When each player with no power last had a refused order stored.
    refused: Mutex<BTreeMap<PlayerKey, Instant>>,
    counters: Counters,
    health: Mutex<Health>,
    is_draining: watch::Sender<bool>,
}

impl Office {
    /// Frees the leases that this server held when it last ran, takes up the records that it left
    /// waiting, and reads the bans and levels.
    pub async fn open(
        config: OfficeConfig,
        store: Store,
        server: Handle,
    ) -> Result<Self, OpenError> {
        let spool = Spool::Folder(config.waiting.clone());
        Self::open_on(spool, config, store, server).await
    }

    async fn open_on(
        spool: Spool,
        config: OfficeConfig,
        store: Store,
        server: Handle,
    ) -> Result<Self, OpenError> {
        let leases = store.reclaim(&config.name).await?;
        if leases > 0 {
            info!(leases, "released the leases of this server's last run");
        }
        let (jobs, job_inbox) = mpsc::unbounded_channel();
        let office = Self(Arc::new(Inner {
            config,
            store,
            server,
            jobs,
            job_inbox: job_inbox.into(),
            standings: Mutex::default(),
            revision: watch::Sender::new(0),
            reading: <_>::default(),
            claims: std::array::from_fn(|_| <_>::default()),
            journal: Journal::default(),
            spool,
            entries: AtomicU64::new(0),
            last_entry_time: AtomicI64::new(0),
            post: Post::default(),
            chat: Mutex::default(),
            visitors: Mutex::default(),
            refused: Mutex::default(),
            counters: Counters::default(),
            health: Mutex::default(),
            is_draining: watch::Sender::new(false),
        }));
        office.recover_journal()?;
        office.read_standings(true).await?;
        Ok(office)
    }

    /// Works until the server's events end, and then until everything is written.
    pub async fn run(self, mut events: mpsc::Receiver<HubEvent>) -> Result<(), Unsaved> {
        let journal = &self.0.journal;
        let listen = async {
            while let Some(event) = events.recv().await {
                self.hear(event);
            }
            self.0.post.depart_all();
            journal.end_match(None);
            let deadline = Instant::now() + self.0.config.closing_time;
            let is_busy = |it: Backlog| it.profiles > 0 || it.records > it.rejected;
            while (is_busy(self.backlog()) || !journal.is_synced()) && Instant::now() < deadline {
                sleep(POLL).await;
            }
        };
        tokio::select! {
            biased;
            () = listen => {}
            never = self.pass_jobs_on() => match never {},
            never = self.keep_on_disk() => match never {},
            never = self.write_lane(Lane::Orders) => match never {},
            never = self.write_lane(Lane::Results) => match never {},
            never = self.follow_other_servers() => match never {},
            never = self.recheck_names() => match never {},
            never = self.probe_storage() => match never {},
        }
        // So that a request which is still being answered finds the hub gone.
        let mut jobs = self.0.job_inbox.lock().await;
        jobs.close();
        while jobs.try_recv().is_ok() {}
        let (profiles, records) = (self.0.post.len(), journal.abandon());
        if profiles == 0 && records.is_empty() {
            return Ok(());
        }
        Err(Unsaved { profiles, are_kept: !records.is_empty() && journal.is_synced(), records })
    }

    /// Has the hub do `job` after all that was queued before it. The answer need not be waited for.
    fn in_order<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Hub) -> T + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (reply, answer) = oneshot::channel();
        let _ = self.0.jobs.send(Box::new(move |hub| drop(reply.send(job(hub)))));
        answer
    }

    async fn pass_jobs_on(&self) -> Infallible {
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
        let mut farewell = Duration::ZERO;
        while self.server().ask(|hub| hub.census().matches).await.is_some_and(|count| count > 0) {
            farewell = FAREWELL;
            sleep(POLL).await;
        }
        sleep(farewell).await;
    }

    /// Waits until an operator asks, over HTTP, for the server to [`drain`](Self::drain).
    pub async fn drain_wanted(&self) {
        let _ = self.0.is_draining.subscribe().wait_for(|is_draining| *is_draining).await;
    }

    pub(crate) fn ask_to_drain(&self) {
        self.0.is_draining.send_replace(true);
    }

    /// Never waits, so that the hub's events are taken as fast as they come.
    fn hear(&self, event: HubEvent) {
        let counters = self.counters();
        match event {
            HubEvent::AdmissionRequested { peer, key, name, guest, .. } => {
                tokio::spawn(self.clone().answer_knock(peer, key, name, guest));
            }
            HubEvent::Greeted { peer, key, name, guest } => {
                lock(&self.0.visitors).add(key, name);
                if !guest && let Some(bell) = self.0.post.arrive(key, peer) {
                    tokio::spawn(Keeper::new(self.clone(), key).run(bell));
                }
            }
            HubEvent::Departed { peer, key, .. } => self.0.post.depart(key, peer),
            HubEvent::SaveProfile { peer, key, serial, changes, .. } => {
                self.0.post.save(key, Save { peer, serial, changes });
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
                self.0.journal.end_match(Some(room));
            }
            HubEvent::Drift { flagged: true, .. } => drop(counters.flags.inc()),
            HubEvent::MatchUnderway { room, outcome, seed, title, playbook, lineup, tenure } => {
                let result =
                    conversion::result(self.name(), outcome, seed, &title, playbook, lineup);
                self.0.journal.set_result(room, result, tenure);
            }
            HubEvent::MatchEnded {
                room, outcome, seed, title, playbook, lineup, tenure, ..
            } => {
                let result =
                    conversion::result(self.name(), outcome, seed, &title, playbook, lineup);
                self.0.journal.set_result(room, result, tenure);
                counters.matches.inc();
                self.0.journal.end_match(Some(room));
            }
            HubEvent::Drift { flagged: false, .. }
            | HubEvent::MatchStarted { .. }
            | HubEvent::Swapped { .. }
            | HubEvent::FellBehind(_) => {}
        }
    }

    pub(crate) fn backlog(&self) -> Backlog {
        let (records, rejected) = self.0.journal.counts();
        Backlog { profiles: self.0.post.len(), records, rejected }
    }

    /// Has a player's statistics and purchases read again, if they are here.
    pub(crate) fn refresh(&self, key: PlayerKey) {
        self.0.post.refresh(key);
    }

    /// Newest first.
    pub(crate) fn chat(&self) -> Vec<ChatLine> {
        lock(&self.0.chat).iter().cloned().collect()
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.config.name
    }

    pub(crate) fn store(&self) -> &Store {
        &self.0.store
    }

    pub(crate) fn server(&self) -> &Handle {
        &self.0.server
    }

    pub(crate) fn counters(&self) -> &Counters {
        &self.0.counters
    }

    pub(crate) fn is_draining(&self) -> bool {
        *self.0.is_draining.borrow()
    }
}

impl fmt::Debug for Office {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Office").field(&self.0.config).finish()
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
