//! Reports to the Agones sidecar, through its REST API.
//!
//! Players come by address, not only through an allocation, so a server marks itself allocated
//! while anyone is connected. Otherwise the fleet would take it for spare, and scale it away.

use std::collections::BTreeMap;
use std::time::Duration;

use setpiece_server::Handle;
use tokio::task::{JoinHandle, spawn_blocking};
use tracing::{info, warn};
use ureq::http::{Method, Request};

use crate::metrics::is_ticking;

/// The time between reports: well inside Agones' default health period of five seconds.
const BEAT: Duration = Duration::from_secs(2);
/// Beats for which a server that has emptied stays allocated, for those who are coming back.
const EMPTY_BEATS: u32 = 30;
/// Beats after which the counters are sent although they are unchanged: an allocation can add to them.
const RECOUNT_BEATS: u32 = 15;
const SHUTDOWN_ATTEMPTS: u32 = 3;

/// A call to the sidecar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Call {
    Ready,
    Allocate,
    Health,
    Shutdown,
    Count(&'static str, usize),
}

/// What the sidecar has been told. A call that fails changes nothing here, so it is made again.
#[derive(Default)]
struct Told {
    state: Option<Call>,
    counts: BTreeMap<&'static str, usize>,
    beats: u32,
    empty_beats: u32,
}

impl Told {
    fn beat(&mut self, is_ticking: bool, rooms: usize, players: usize) -> Vec<Call> {
        self.beats = self.beats.wrapping_add(1);
        self.empty_beats = if players + rooms > 0 { 0 } else { self.empty_beats.saturating_add(1) };
        if self.beats.is_multiple_of(RECOUNT_BEATS) {
            self.counts.clear();
        }
        let state = match self.state {
            None => Some(Call::Ready),
            Some(Call::Ready) if self.empty_beats == 0 => Some(Call::Allocate),
            Some(Call::Allocate) if self.empty_beats > EMPTY_BEATS => Some(Call::Ready),
            Some(_) => None,
        };
        let counts = [("rooms", rooms), ("players", players)].into_iter();
        let counts = counts.filter(|(name, count)| self.counts.get(name) != Some(count));
        let calls = is_ticking.then_some(Call::Health).into_iter().chain(state);
        calls.chain(counts.map(|(name, count)| Call::Count(name, count))).collect()
    }

    fn heard(&mut self, call: Call) {
        match call {
            Call::Count(name, count) => drop(self.counts.insert(name, count)),
            Call::Health => {}
            state => self.state = Some(state),
        }
    }
}

#[derive(Clone)]
struct Sidecar {
    agent: ureq::Agent,
    port: u16,
}

impl Sidecar {
    async fn call(&self, call: Call) -> Result<(), String> {
        let post = |path: &str| (Method::POST, path.to_owned(), "{}".to_owned());
        let (method, path, body) = match call {
            Call::Ready => post("ready"),
            Call::Allocate => post("allocate"),
            Call::Health => post("health"),
            Call::Shutdown => post("shutdown"),
            // The API's 64-bit integers are strings.
            Call::Count(name, count) => (
                Method::PATCH,
                format!("v1beta1/counters/{name}"),
                format!(r#"{{"count":"{count}"}}"#),
            ),
        };
        let request = Request::builder()
            .method(method)
            .uri(format!("http://localhost:{}/{path}", self.port))
            .header("content-type", "application/json")
            .body(body);
        let agent = self.agent.clone();
        let sent = spawn_blocking(move || agent.run(request?)?.body_mut().read_to_vec()).await;
        let sent = sent.map_err(|error| error.to_string())?;
        sent.map(drop).map_err(|error| format!("/{path}: {error}"))
    }
}

/// A server's reports to its sidecar.
pub struct Agones {
    sidecar: Sidecar,
    beats: JoinHandle<()>,
}

impl Agones {
    /// Starts reporting to the sidecar on this port of this machine, which may not be up yet.
    pub fn start(port: u16, server: Handle) -> Self {
        let config = ureq::Agent::config_builder().proxy(None).timeout_global(Some(BEAT));
        let sidecar = Sidecar { agent: config.max_redirects(0).build().new_agent(), port };
        Self { beats: tokio::spawn(report(sidecar.clone(), server)), sidecar }
    }

    /// Says that the server is done. Agones then deletes its pod.
    pub async fn shut_down(self) {
        self.beats.abort();
        for _ in 0..SHUTDOWN_ATTEMPTS {
            match self.sidecar.call(Call::Shutdown).await {
                Ok(()) => return,
                Err(error) => warn!(error, "Agones has not heard of the shutdown"),
            }
        }
    }
}

async fn report(sidecar: Sidecar, server: Handle) {
    let (mut told, mut last_failure) = (Told::default(), None);
    loop {
        let (stats, mut failure) = (server.stats(), None);
        for call in told.beat(is_ticking(&stats), stats.census.rooms, stats.census.players) {
            match sidecar.call(call).await {
                Ok(()) => told.heard(call),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        match &failure {
            _ if failure == last_failure => {}
            Some(error) => warn!(error, "Agones did not take a report; trying again"),
            None => info!("Agones is taking reports"),
        }
        last_failure = failure;
        tokio::time::sleep(BEAT).await;
    }
}

#[cfg(test)]
mod tests {
    use super::Call::*;
    use super::*;

    fn heard(told: &mut Told, players: usize) -> Vec<Call> {
        let calls = told.beat(true, 0, players);
        calls.iter().for_each(|call| told.heard(*call));
        calls
    }

    #[test]
    fn a_server_is_allocated_while_it_is_in_use_and_ready_a_minute_after() {
        let told = &mut Told::default();
        let opening = [Health, Ready, Count("rooms", 0), Count("players", 0)];
        assert_eq!(told.beat(true, 0, 0), opening);
        assert_eq!(heard(told, 0), opening, "the sidecar was not up for the first");
        // An allocation from outside must not be undone while its players are on their way.
        assert!((0..99).all(|_| !heard(told, 0).contains(&Ready)));
        assert_eq!(heard(told, 3), [Health, Allocate, Count("players", 3)]);
        assert_eq!((0..99).position(|_| heard(told, 0).contains(&Ready)), Some(30));
    }

    #[test]
    fn a_server_whose_ticks_have_stopped_is_not_healthy() {
        assert!(!Told::default().beat(false, 0, 0).contains(&Health));
    }
}
