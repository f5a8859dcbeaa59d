//! The server's one task: it admits connections and ticks the hub.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use quinn::{Connection, Endpoint};
use setpiece_net::{CloseCode, Hub, HubEvent, PeerId, Reel, quic};
use setpiece_playbook::Playbook;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until, timeout};
use tracing::{info, warn};

use crate::gate::Gate;
use crate::handle::Job;
use crate::link::{Ended, Link};
use crate::log::log;
use crate::turnstile::Turnstile;
use crate::{Archive, Stats};

/// Ticks from one list of the connections' addresses for the turnstile to the next.
const SEATING_TICKS: u64 = 60;
/// How long a stopping server stays to repeat its goodbye to clients that missed it.
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(2);
/// Reels on their way to the archive's thread: one from every room. Any more wait in the hub.
const REELS_IN_TRANSIT: usize = setpiece_net::limits::MAX_ROOMS;
/// How long a stopping server waits for its recordings to reach the disk.
const ARCHIVE_TIMEOUT: Duration = Duration::from_secs(30);

/// What the server's owner wants now.
#[derive(Debug)]
pub(crate) struct Orders {
    pub playbook: Arc<Playbook>,
    pub stop: Option<String>,
}

/// The driver's ends of a [`Handle`](crate::Handle) and of the events, and what counts floods.
pub(crate) struct Lines {
    pub jobs: mpsc::Receiver<Job>,
    pub stats: watch::Sender<Stats>,
    pub events: Option<mpsc::Sender<HubEvent>>,
    pub turnstile: Arc<Turnstile>,
}

pub(crate) struct Driver {
    endpoint: Endpoint,
    hub: Hub,
    /// The hub's time zero.
    started: Instant,
    gate: Gate,
    links: BTreeMap<PeerId, Link>,
    archive: Option<(mpsc::Sender<Reel>, JoinHandle<()>)>,
    lines: Lines,
    next_seating: u64,
}

impl Driver {
    pub fn new(endpoint: Endpoint, hub: Hub, archive: Option<Archive>, lines: Lines) -> Self {
        let archive = archive.map(|mut archive| {
            let (reels, mut inbox) = mpsc::channel(REELS_IN_TRANSIT);
            let store = move || {
                std::iter::from_fn(|| inbox.blocking_recv()).for_each(|reel| archive.store(&reel));
            };
            (reels, tokio::task::spawn_blocking(store))
        });
        let (gate, links) = (Gate::new(), BTreeMap::new());
        Self {
            endpoint,
            hub,
            started: Instant::now(),
            gate,
            links,
            archive,
            lines,
            next_seating: 0,
        }
    }

    pub async fn run(mut self, mut orders: watch::Receiver<Orders>) {
        let reason = loop {
            // Each branch is as likely to go first, so a rush of handshakes cannot starve the
            // ticks, nor an overloaded hub keep itself from being stopped.
            tokio::select! {
                () = sleep_until(self.started + self.hub.next_tick()) => self.tick(),
                Some(incoming) = self.endpoint.accept() => {
                    self.gate.greet(incoming, self.started.elapsed());
                }
                Some(connection) = self.gate.next() => self.admit(connection),
                Some(job) = self.lines.jobs.recv() => job(&mut self.hub),
                changed = orders.changed() => {
                    let orders = orders.borrow_and_update();
                    match (&orders.stop, changed) {
                        (Some(reason), _) => break reason.clone(),
                        (None, Err(_)) => break "the server has stopped".to_owned(),
                        (None, Ok(())) => {
                            self.hub.set_playbook(Arc::clone(&orders.playbook));
                            self.lines.stats.send_modify(|it| it.playbook = orders.playbook.hash());
                        }
                    }
                }
            }
        };
        self.hub.shut_down(&reason);
        self.endpoint.close(CloseCode::SHUTDOWN.0.into(), reason.as_bytes());
        let _ = timeout(GOODBYE_TIMEOUT, self.end_events()).await;
        let _ = timeout(GOODBYE_TIMEOUT, self.endpoint.wait_idle()).await;
        if timeout(ARCHIVE_TIMEOUT, self.end_recordings()).await.is_err() {
            warn!("the disk is not keeping up; some recordings are cut short");
        }
    }

    /// The last results and departures. Whoever hears them then finds the hub gone.
    async fn end_events(&mut self) {
        self.lines.jobs.close();
        while self.lines.jobs.try_recv().is_ok() {}
        let listener = self.lines.events.take();
        while let Some(event) = self.hub.poll_event() {
            log(&event);
            if let Some(listener) = &listener {
                let _ = listener.send(event).await;
            }
        }
    }

    async fn end_recordings(&mut self) {
        let Some((reels, writer)) = self.archive.take() else { return };
        while let Some(reel) = self.hub.poll_reel()
            && reels.send(reel).await.is_ok()
        {}
        drop(reels);
        let _ = writer.await;
    }

    fn admit(&mut self, connection: Connection) {
        let address = connection.remote_address();
        let address = std::net::SocketAddr::new(address.ip().to_canonical(), address.port());
        let binding =
            quic::binding(|out, label| connection.export_keying_material(out, label, b""));
        let (link, now) = (Link::new(connection), self.started.elapsed());
        match binding.and_then(|binding| self.hub.connect(now, address.ip(), binding)) {
            Ok(peer) => {
                info!(%peer, %address, "connected");
                self.links.insert(peer, link);
            }
            Err(close) => {
                let ended = link.close(close);
                warn!(%address, "{ended}");
            }
        }
    }

    fn tick(&mut self) {
        let (due, began) = (self.hub.next_tick(), self.started.elapsed());
        let Stats { mut received, mut sent, ticks, .. } = *self.lines.stats.borrow();
        if ticks >= self.next_seating {
            self.next_seating = ticks + SEATING_TICKS;
            self.lines.turnstile.seat(self.links.values().map(Link::address).collect());
        }
        for (&peer, link) in &mut self.links {
            link.receive(peer, &mut self.hub, &mut received);
        }
        self.hub.advance(self.started.elapsed());
        self.links.retain(|&peer, link| {
            let Err(ended) = link.send(peer, &mut self.hub, &mut sent) else { return true };
            info!(%peer, "{ended}");
            match ended {
                Ended::TimedOut | Ended::Lost => self.hub.lose(peer),
                Ended::Left | Ended::Dropped(_) => self.hub.disconnect(peer),
            }
            false
        });
        // While the listener is behind, events wait in the hub.
        while self.lines.events.as_ref().is_none_or(|it| it.capacity() > 0 || it.is_closed())
            && let Some(event) = self.hub.poll_event()
        {
            log(&event);
            if let Some(listener) = &self.lines.events {
                let _ = listener.try_send(event);
            }
        }
        while let Some((reels, _)) = &self.archive
            && let Ok(place) = reels.try_reserve()
            && let Some(reel) = self.hub.poll_reel()
        {
            place.send(reel);
        }
        let done = self.started.elapsed();
        self.lines.stats.send_modify(|stats| {
            (stats.received, stats.sent) = (received, sent);
            stats.count_ticks(due, self.hub.next_tick(), done);
            (stats.busy, stats.last_tick) =
                (stats.busy + (done - began), Instant::now().into_std());
            stats.packets_dropped = self.lines.turnstile.dropped();
            (stats.inputs, stats.census) = (self.hub.input_counts(), self.hub.census());
        });
    }
}
