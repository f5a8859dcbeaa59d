//! Reports to the Agones sidecar, through its REST API.
//!
//! Players come by address, not only through an allocation, so a server marks itself allocated
//! while anyone is connected. Otherwise the fleet would take it for spare, and scale it away.
//! Others change its state too, so it reads that on each beat, and does not go by what it has sent.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use setpiece_server::HubHandle;
use tokio::task::{JoinHandle, spawn_blocking};
use tracing::{info, warn};
use ureq::http::{Method, Request};

use crate::metrics::is_ticking;
use crate::to_json;

/// The time between reports: well inside Agones' default health period of five seconds.
const HEARTBEAT: Duration = Duration::from_secs(2);
/// Heartbeats for which an empty server stays allocated, for those who are on their way or coming
/// back.
const EMPTY_BEATS: u32 = 30;
/// Beats after which the counters are sent although they are unchanged: an allocation can add to them.
const RECOUNT_BEATS: u32 = 15;
const SHUTDOWN_ATTEMPTS: u32 = 3;

/// A call to the sidecar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SidecarCall {
    Ready,
    Allocate,
    Health,
    Shutdown,
    Count(&'static str, usize),
}

/// The body of a call that takes nothing.
#[derive(Serialize)]
struct EmptyBody {}

/// The body of a call that sets a counter. The API's 64-bit integers are strings.
#[derive(Serialize)]
struct CounterUpdate {
    count: String,
}

/// What is read of the sidecar's answer to `GET /gameserver`. It may leave out any part.
#[derive(Deserialize)]
struct GameServer {
    object_meta: Option<ObjectMeta>,
    status: Option<GameServerStatus>,
}

#[derive(Deserialize)]
struct ObjectMeta {
    annotations: Option<BTreeMap<String, String>>,
}

#[derive(Deserialize)]
struct GameServerStatus {
    state: Option<String>,
}

/// The state of the server's `GameServer`.
#[derive(Clone, Debug, PartialEq, Eq)]
enum GameServerState {
    /// Any of those before it has asked to be ready.
    Starting,
    /// Ready, about to be, or reserved: it is not allocated.
    Spare,
    /// With the time of the latest allocation, since an allocated server can be allocated again.
    Allocated(Option<String>),
    /// Shut down, unhealthy or failed.
    Ending,
}

impl GameServerState {
    fn read(answer: &[u8]) -> Result<Self, String> {
        let GameServer { object_meta, status } =
            serde_json::from_slice(answer).map_err(|error| format!("/gameserver: {error}"))?;
        Ok(match status.and_then(|it| it.state).as_deref() {
            Some("PortAllocation" | "Creating" | "Starting" | "Scheduled") => Self::Starting,
            Some("RequestReady" | "Ready" | "Reserved") => Self::Spare,
            Some("Allocated") => {
                let mut annotations = object_meta.and_then(|it| it.annotations).unwrap_or_default();
                Self::Allocated(annotations.remove("agones.dev/last-allocated"))
            }
            Some("Shutdown" | "Unhealthy" | "Error") => Self::Ending,
            other => return Err(format!("/gameserver: the state {other:?} is not known")),
        })
    }
}

/// Chooses each beat's calls. A call that fails changes nothing here, so it is made again.
#[derive(Default)]
struct AgonesReporter {
    /// The state that was last read.
    state: Option<GameServerState>,
    has_asked_for_ready: bool,
    /// The counts that the sidecar has taken.
    counts: BTreeMap<&'static str, usize>,
    beats: u32,
    /// Since the server was in use, changed its state or asked to be ready.
    empty_beats: u32,
}

impl AgonesReporter {
    /// `state` is `None` if it could not be read.
    fn beat(
        &mut self,
        state: Option<GameServerState>,
        is_ticking: bool,
        rooms: usize,
        players: usize,
    ) -> Vec<SidecarCall> {
        let (is_in_use, has_changed) =
            (players + rooms > 0, state.is_some() && state != self.state);
        self.beats = self.beats.wrapping_add(1);
        self.empty_beats =
            if is_in_use || has_changed { 0 } else { self.empty_beats.saturating_add(1) };
        if has_changed || self.beats.is_multiple_of(RECOUNT_BEATS) {
            self.counts.clear();
        }
        let has_waited = self.empty_beats > EMPTY_BEATS;
        let change = match &state {
            // The sidecar shows a change late, and to ask twice could undo an allocation meanwhile.
            Some(GameServerState::Starting) if !self.has_asked_for_ready || has_waited => {
                Some(SidecarCall::Ready)
            }
            Some(GameServerState::Allocated(_)) if has_waited => Some(SidecarCall::Ready),
            // Allocating is safe even when the state is unknown. Asking to be ready is not, as it
            // could undo an allocation.
            Some(GameServerState::Spare) | None if is_in_use => Some(SidecarCall::Allocate),
            Some(
                GameServerState::Starting
                | GameServerState::Spare
                | GameServerState::Allocated(_)
                | GameServerState::Ending,
            )
            | None => None,
        };
        self.state = state.or(self.state.take());
        let counts = [("rooms", rooms), ("players", players)].into_iter();
        let counts = counts.filter(|(name, count)| self.counts.get(name) != Some(count));
        // The change comes first, while the state that it rests on is fresh.
        let calls = change.into_iter().chain(is_ticking.then_some(SidecarCall::Health));
        calls.chain(counts.map(|(name, count)| SidecarCall::Count(name, count))).collect()
    }

    fn note_success(&mut self, call: SidecarCall) {
        match call {
            SidecarCall::Count(name, count) => drop(self.counts.insert(name, count)),
            SidecarCall::Ready => (self.has_asked_for_ready, self.empty_beats) = (true, 0),
            SidecarCall::Allocate | SidecarCall::Health | SidecarCall::Shutdown => {}
        }
    }
}

#[derive(Clone)]
struct Sidecar {
    agent: ureq::Agent,
    port: u16,
}

impl Sidecar {
    async fn call(&self, call: SidecarCall) -> Result<(), String> {
        let post = |path: &str| (Method::POST, path.to_owned(), to_json(&EmptyBody {}));
        let (method, path, body) = match call {
            SidecarCall::Ready => post("ready"),
            SidecarCall::Allocate => post("allocate"),
            SidecarCall::Health => post("health"),
            SidecarCall::Shutdown => post("shutdown"),
            SidecarCall::Count(name, count) => (
                Method::PATCH,
                format!("v1beta1/counters/{name}"),
                to_json(&CounterUpdate { count: count.to_string() }),
            ),
        };
        self.send(method, &path, body).await.map(drop)
    }

    async fn state(&self) -> Result<GameServerState, String> {
        GameServerState::read(&self.send(Method::GET, "gameserver", ()).await?)
    }

    async fn send(
        &self,
        method: Method,
        path: &str,
        body: impl ureq::AsSendBody + Send + 'static,
    ) -> Result<Vec<u8>, String> {
        let request = Request::builder()
            .method(method)
            .uri(format!("http://localhost:{}/{path}", self.port))
            .header("content-type", "application/json")
            .body(body);
        let agent = self.agent.clone();
        let sent = spawn_blocking(move || agent.run(request?)?.body_mut().read_to_vec()).await;
        let sent = sent.map_err(|error| error.to_string())?;
        sent.map_err(|error| format!("/{path}: {error}"))
    }
}

/// A server's reports to its sidecar.
pub struct Agones {
    sidecar: Sidecar,
    beats: JoinHandle<()>,
}

impl Agones {
    /// Starts reporting to the sidecar on this port of this machine, which may not be up yet.
    pub fn start(port: u16, server: HubHandle) -> Self {
        let config = ureq::Agent::config_builder().proxy(None).timeout_global(Some(HEARTBEAT));
        let sidecar = Sidecar { agent: config.max_redirects(0).build().new_agent(), port };
        Self { beats: tokio::spawn(report(sidecar.clone(), server)), sidecar }
    }

    /// Says that the server is done. Agones then deletes its pod.
    pub async fn shut_down(self) {
        self.beats.abort();
        for _ in 0..SHUTDOWN_ATTEMPTS {
            match self.sidecar.call(SidecarCall::Shutdown).await {
                Ok(()) => return,
                Err(error) => warn!(error, "Agones has not heard of the shutdown"),
            }
        }
    }
}

async fn report(sidecar: Sidecar, server: HubHandle) {
    let (mut reporter, mut last_failure) = (AgonesReporter::default(), None);
    loop {
        let state = sidecar.state().await;
        let (stats, mut failure) = (server.stats(), state.clone().err());
        let (rooms, players) = (stats.census.rooms, stats.census.players);
        for call in reporter.beat(state.ok(), is_ticking(&stats), rooms, players) {
            match sidecar.call(call).await {
                Ok(()) => reporter.note_success(call),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        match &failure {
            _ if failure == last_failure => {}
            Some(error) => warn!(error, "Agones did not take a report; trying again"),
            None => info!("Agones is taking reports"),
        }
        last_failure = failure;
        tokio::time::sleep(HEARTBEAT).await;
    }
}

#[cfg(test)]
mod tests {
    use super::SidecarCall::*;
    use super::*;

    fn allocated(time: &str) -> Option<GameServerState> {
        Some(GameServerState::Allocated(Some(time.to_owned())))
    }

    /// The changes that are asked for in so many beats, each with its beat.
    fn changes(
        it: &mut AgonesReporter,
        state: Option<GameServerState>,
        players: usize,
        beats: u32,
    ) -> Vec<(u32, SidecarCall)> {
        let mut changes = Vec::new();
        for beat in 0..beats {
            for call in it.beat(state.clone(), true, 0, players) {
                it.note_success(call);
                changes.extend(matches!(call, Ready | Allocate).then_some((beat, call)));
            }
        }
        changes
    }

    #[test]
    fn a_server_is_allocated_while_it_is_in_use_and_ready_a_minute_after() {
        let it = &mut AgonesReporter::default();
        let opening = [Ready, Health, Count("rooms", 0), Count("players", 0)];
        assert_eq!(it.beat(Some(GameServerState::Starting), true, 0, 0), opening);
        assert_eq!(
            changes(it, Some(GameServerState::Starting), 0, 9),
            [(0, Ready)],
            "the first was lost"
        );
        assert_eq!(changes(it, Some(GameServerState::Spare), 0, 99), []);
        assert_eq!(changes(it, Some(GameServerState::Spare), 3, 2), [(0, Allocate), (1, Allocate)]);
        assert_eq!(changes(it, Some(GameServerState::Allocated(None)), 3, 99), []);
        assert_eq!(changes(it, Some(GameServerState::Allocated(None)), 0, 40), [(30, Ready)]);
    }

    #[test]
    fn an_allocation_that_nobody_joins_is_released_a_minute_after_the_latest() {
        let it = &mut AgonesReporter::default();
        assert_eq!(changes(it, Some(GameServerState::Spare), 0, 99), []);
        assert_eq!(changes(it, allocated("noon"), 0, 25), []);
        assert_eq!(changes(it, allocated("later"), 0, 40), [(31, Ready)]);
    }

    #[test]
    fn a_server_that_is_unsure_of_its_state_or_is_ending_never_says_that_it_is_ready() {
        let it = &mut AgonesReporter::default();
        assert_eq!(changes(it, allocated("before a restart"), 0, 9), []);
        assert_eq!(changes(it, None, 0, 99), []);
        assert_eq!(changes(it, None, 1, 1), [(0, Allocate)]);
        assert_eq!(changes(it, Some(GameServerState::Ending), 1, 9), []);
        assert_eq!(changes(it, Some(GameServerState::Ending), 0, 99), []);
    }

    #[test]
    fn the_state_is_read_from_the_sidecars_answer() {
        let answer = serde_json::json!({
            "object_meta": { "annotations": { "agones.dev/last-allocated": "noon" } },
            "status": { "state": "Allocated" },
        });
        assert_eq!(GameServerState::read(answer.to_string().as_bytes()).ok(), allocated("noon"));
        assert!(GameServerState::read(b"{}").is_err());
    }

    #[test]
    fn a_server_whose_ticks_have_stopped_is_not_healthy() {
        assert!(!AgonesReporter::default().beat(None, false, 0, 0).contains(&Health));
    }
}
