//! The club's office: it answers the hub's events from storage, and keeps what must outlive them.

mod admission;
mod conversion;
mod journal;
mod keeper;
mod orders;
mod post;

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use setpiece_net::{HubEvent, Line, Name, PlayerKey, RoomId};
use setpiece_server::Handle;
use setpiece_store::{Error, LEASE_TTL, Store};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep};
use tracing::{info, warn};

pub(crate) use self::conversion::standing;
use self::journal::{Journal, Record};
pub(crate) use self::orders::Directive;
use self::post::{Post, Save};
use crate::metrics::Counters;

/// Lines of chat that the moderation page can look back on. They are never stored.
const CHAT_LINES: usize = 200;
/// Time for the last match's result to reach its players: a close discards what is on its way.
const FAREWELL: Duration = Duration::from_secs(1);
/// How often a wait for the hub or for storage to finish looks again.
const POLL: Duration = Duration::from_millis(50);

/// What an operator chooses for an [`Office`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OfficeConfig {
    /// Owns this server's leases. It must outlast a restart, and differ from every other server's.
    pub name: String,
    /// Whether the hub lets in members alone. Others then get no name.
    pub members_only: bool,
    /// How long a lease keeps other servers out.
    pub lease_ttl: Duration,
    /// How long a stopping server goes on trying to write.
    pub closing_time: Duration,
}

impl OfficeConfig {
    /// The defaults, for the server with this name.
    pub fn new(name: String) -> Self {
        Self {
            name,
            members_only: false,
            lease_ttl: LEASE_TTL,
            closing_time: Duration::from_secs(20),
        }
    }
}

/// What storage had not taken when the office closed.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "the database stayed out of reach. Profiles not saved or released: {profiles}. \
     Results and audit entries not stored: {}", .records.len()
)]
pub struct Unsaved {
    profiles: usize,
    /// Each result and audit entry as a line of JSON, which is now its only copy.
    pub records: Vec<String>,
}

/// How much storage has yet to take.
#[derive(Default, PartialEq)]
pub(crate) struct Backlog {
    pub profiles: usize,
    pub records: usize,
}

#[derive(Clone, Serialize)]
pub(crate) struct Said {
    time: i64,
    room: RoomId,
    key: PlayerKey,
    name: Name,
    team_only: bool,
    text: Line,
}

/// One server's dealings with storage. Its clones are the same office.
#[derive(Clone)]
pub struct Office(Arc<Inner>);

struct Inner {
    config: OfficeConfig,
    store: Store,
    server: Handle,
    journal: Journal,
    post: Post,
    chat: Mutex<VecDeque<Said>>,
    /// When each player with no power last had a refused order stored.
    refused: Mutex<BTreeMap<PlayerKey, Instant>>,
    counters: Counters,
    is_storage_up: AtomicBool,
    is_draining: watch::Sender<bool>,
}

impl Office {
    /// Frees the leases that this server held when it last ran, and reads the bans and levels.
    pub async fn open(config: OfficeConfig, store: Store, server: Handle) -> Result<Self, Error> {
        let leases = store.reclaim(&config.name).await?;
        if leases > 0 {
            info!(leases, "released the leases of this server's last run");
        }
        let office = Self(Arc::new(Inner {
            config,
            store,
            server,
            journal: Journal::default(),
            post: Post::default(),
            chat: Mutex::default(),
            refused: Mutex::default(),
            counters: Counters::default(),
            is_storage_up: AtomicBool::new(true),
            is_draining: watch::Sender::new(false),
        }));
        office.read_standings().await?;
        Ok(office)
    }

    /// Works until the server's events end, and then until everything is written.
    pub async fn run(self, mut events: mpsc::Receiver<HubEvent>) -> Result<(), Unsaved> {
        let listen = async {
            while let Some(event) = events.recv().await {
                self.hear(event);
            }
            self.0.post.depart_all();
            let deadline = Instant::now() + self.0.config.closing_time;
            while self.backlog() != Backlog::default() && Instant::now() < deadline {
                sleep(POLL).await;
            }
        };
        tokio::select! {
            // The journal sets the hub's players beside its own, so it must have heard all first.
            biased;
            () = listen => {}
            never = self.keep_journal() => match never {},
        }
        if self.backlog() == Backlog::default() {
            return Ok(());
        }
        Err(Unsaved { profiles: self.0.post.len(), records: self.0.journal.abandon() })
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
            HubEvent::Knocked { peer, key, name, guest, .. } => {
                tokio::spawn(self.clone().answer_knock(peer, key, name, guest));
            }
            HubEvent::Greeted { peer, key, guest: false, .. } => {
                self.0.post.arrive(self, key, peer)
            }
            HubEvent::Departed { peer, key, .. } => self.0.post.depart(key, peer),
            HubEvent::SaveProfile { peer, key, serial, changes, .. } => {
                self.0.post.save(key, Save { peer, serial, changes });
            }
            HubEvent::Audit(audit) => self.log_order(audit),
            HubEvent::Chat { room, key, name, team_only, text, .. } => {
                let mut chat = lock(&self.0.chat);
                chat.truncate(CHAT_LINES - 1);
                chat.push_front(Said { time: now(), room, key, name, team_only, text });
            }
            HubEvent::RoomCrashed { .. } => drop(counters.room_crashes.inc()),
            HubEvent::Drift { flagged: true, .. } => drop(counters.flags.inc()),
            other => {
                if let Some(result) = conversion::result(other, self.name()) {
                    counters.matches.inc();
                    self.0.journal.add(Record::Result(result));
                }
            }
        }
    }

    /// Runs an operation, and notes whether the database answered.
    pub(crate) async fn attempt<T>(
        &self,
        operation: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let outcome = operation.await;
        let is_up = !matches!(outcome, Err(Error::Unavailable(_)));
        let was_up = self.0.is_storage_up.swap(is_up, Ordering::Relaxed);
        match &outcome {
            Err(Error::Unavailable(error)) if was_up => {
                warn!(error, "the database is out of reach; matches go on, and writes wait");
            }
            Err(Error::Unusable(error)) => warn!(error, "the database cannot use a value"),
            _ if is_up && !was_up => info!("the database is back"),
            _ => {}
        }
        if matches!(outcome, Err(Error::Unavailable(_) | Error::Unusable(_))) {
            self.counters().storage_errors.inc();
        }
        outcome
    }

    pub(crate) fn backlog(&self) -> Backlog {
        Backlog { profiles: self.0.post.len(), records: self.0.journal.len() }
    }

    /// Has a player's statistics and purchases read again, if they are here.
    pub(crate) fn refresh(&self, key: PlayerKey) {
        self.0.post.refresh(key);
    }

    /// Newest first.
    pub(crate) fn chat(&self) -> Vec<Said> {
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

    pub(crate) fn is_storage_up(&self) -> bool {
        self.0.is_storage_up.load(Ordering::Relaxed)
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
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The wait after this many failures in a row.
fn backoff(failures: u32) -> Duration {
    Duration::from_millis(250 << failures.saturating_sub(1).min(4))
}
