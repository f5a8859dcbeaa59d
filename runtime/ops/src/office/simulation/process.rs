//! One server process: the real hub and office, with real clients joined to it in memory.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use setpiece_hub::{Hub, HubConfig, HubEvent};
use setpiece_playbook::Ticks;
use setpiece_prediction::{Client, Event};
use setpiece_protocol::PeerId;
use setpiece_server::{Handle, Jobs};
use setpiece_store::SimulatedDatabase;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use super::MachineLink;
use super::cast::{BINDING, Cast};
use crate::office::spool::Spool;
use crate::{Office, OfficeConfig};

pub struct Connection {
    pub peer: PeerId,
    pub client: Client,
    /// The setting that each save which has not been answered adds, by its serial.
    pub saves: BTreeMap<u32, String>,
}

/// Dropping it is a kill: nothing is flushed, and nobody is told.
pub struct Process {
    pub hub: Hub,
    /// By player.
    pub connections: BTreeMap<usize, Connection>,
    /// The office, and the requests that it is answering.
    pub tasks: JoinSet<()>,
    office: Arc<OnceLock<Office>>,
    jobs: Jobs,
    events: mpsc::Sender<HubEvent>,
    started: Instant,
}

impl Process {
    /// A supervisor starts it again until its database lets it.
    pub fn start(server: usize, link: MachineLink, database: &SimulatedDatabase) -> Self {
        let playbook = Arc::clone(&Cast::get().playbook);
        let mut config = HubConfig::default();
        (config.storage, config.countdown) = (true, Ticks(1));
        config.seed = (server as u64) << 32 | link.process << 16;
        let hub = Hub::new(Arc::clone(&playbook), &config, Duration::ZERO);
        let (handle, jobs) = Handle::detached(&hub, playbook.hash());
        let (events, inbox) = mpsc::channel(setpiece_protocol::limits::MAX_QUEUED_EVENTS);

        let mut config = OfficeConfig::new(format!("server {server}"), Path::new(""));
        config.lease_ttl = Duration::from_secs(9);
        let (store, spool) = (database.connect(Arc::new(link.clone())), Spool::Simulated(link));
        let (office, mut tasks) = (Arc::new(OnceLock::new()), JoinSet::new());
        let opened = Arc::clone(&office);
        tasks.spawn(async move {
            let office = loop {
                let open =
                    Office::open_on(spool.clone(), config.clone(), store.clone(), handle.clone());
                match open.await {
                    Ok(office) => break office,
                    Err(_) => sleep(Duration::from_secs(1)).await,
                }
            };
            let _ = opened.get_or_init(|| office).clone().run(inbox).await;
        });
        let (connections, started) = (BTreeMap::new(), Instant::now());
        Self { hub, connections, tasks, office, jobs, events, started }
    }

    /// `None` while it is starting.
    pub fn office(&self) -> Option<Office> {
        self.office.get().cloned()
    }

    pub fn connect(&mut self, player: usize, name: usize) {
        let cast = Cast::get();
        let peer = self.hub.connect(self.started.elapsed(), Ipv4Addr::LOCALHOST.into(), BINDING);
        let introduction = cast.introductions[player][name].clone();
        let client = Client::new(introduction, Some(Arc::clone(&cast.playbook)));
        self.connections
            .insert(player, Connection { peer: peer.unwrap(), client, saves: BTreeMap::new() });
    }

    /// Catches up with the clock. Returns the hub's events, and each player's.
    pub fn step(&mut self) -> (Vec<HubEvent>, Vec<(usize, Event)>) {
        let Self { hub, connections, .. } = self;
        self.jobs.run(hub);
        for Connection { peer, client, .. } in connections.values_mut() {
            client.outbox().unwrap().flush_stream(|bytes| {
                hub.receive_stream(*peer, bytes);
                bytes.len()
            });
        }
        hub.advance(self.started.elapsed());
        let mut heard = Vec::new();
        connections.retain(|player, Connection { peer, client, .. }| {
            let Ok(outbox) = hub.outbox(*peer) else {
                hub.disconnect(*peer);
                return false;
            };
            outbox.flush_stream(|bytes| {
                client.receive_stream(bytes).unwrap();
                bytes.len()
            });
            while outbox.take_datagram().is_some() {}
            heard.extend(std::iter::from_fn(|| client.poll_event()).map(|it| (*player, it)));
            true
        });
        let events: Vec<_> = std::iter::from_fn(|| hub.poll_event()).collect();
        events.iter().for_each(|event| self.events.try_send(event.clone()).unwrap());
        while let Some(ended) = self.tasks.try_join_next() {
            ended.unwrap();
        }
        (events, heard)
    }
}
