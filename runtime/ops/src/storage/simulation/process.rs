//! One server process: the real hub and storage service, with real clients joined to it in memory.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use setpiece_hub::{Hub, HubConfig, HubEvent};
use setpiece_playbook::Ticks;
use setpiece_prediction::{ClientCore, Event};
use setpiece_protocol::PeerId;
use setpiece_server::{HubHandle, HubJobInbox};
use setpiece_store::SimulatedDatabase;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use super::MachineLink;
use super::players::{BINDING, SimulatedPlayers};
use crate::storage::waiting_folder::WaitingFolder;
use crate::{StorageConfig, StorageService};

pub struct SimulatedPlayer {
    pub peer: PeerId,
    pub client: ClientCore,
    /// The setting that each save which has not been answered adds, by its serial.
    pub saves: BTreeMap<u32, String>,
}

/// Dropping it is a kill: nothing is flushed, and nobody is told.
pub struct SimulatedProcess {
    pub hub: Hub,
    /// By player.
    pub connections: BTreeMap<usize, SimulatedPlayer>,
    /// The storage service, and the requests that it is answering.
    pub tasks: JoinSet<()>,
    storage: Arc<OnceLock<StorageService>>,
    jobs: HubJobInbox,
    events: mpsc::Sender<HubEvent>,
    started: Instant,
}

impl SimulatedProcess {
    /// Starts the server. As a supervisor would, it tries again until the database can be opened.
    pub fn start(server: usize, link: MachineLink, database: &SimulatedDatabase) -> Self {
        let playbook = Arc::clone(&SimulatedPlayers::get().playbook);
        let mut config = HubConfig::default();
        (config.storage, config.countdown) = (true, Ticks(1));
        config.seed = (server as u64) << 32 | link.process << 16;
        let hub = Hub::new(Arc::clone(&playbook), &config, Duration::ZERO);
        let (handle, jobs) = HubHandle::detached(&hub, playbook.hash());
        let (events, inbox) = mpsc::channel(setpiece_protocol::limits::MAX_QUEUED_EVENTS);

        let mut config = StorageConfig::new(format!("server {server}"), Path::new(""));
        config.lease_ttl = Duration::from_secs(9);
        let (store, waiting_folder) =
            (database.connect(Arc::new(link.clone())), WaitingFolder::Simulated(link));
        let (storage, mut tasks) = (Arc::new(OnceLock::new()), JoinSet::new());
        let opened = Arc::clone(&storage);
        tasks.spawn(async move {
            let storage = loop {
                let open = StorageService::open_on(
                    waiting_folder.clone(),
                    config.clone(),
                    store.clone(),
                    handle.clone(),
                );
                match open.await {
                    Ok(storage) => break storage,
                    Err(_) => sleep(Duration::from_secs(1)).await,
                }
            };
            let _ = opened.get_or_init(|| storage).clone().run(inbox).await;
        });
        let (connections, started) = (BTreeMap::new(), Instant::now());
        Self { hub, connections, tasks, storage, jobs, events, started }
    }

    /// `None` while it is starting.
    pub fn storage(&self) -> Option<StorageService> {
        self.storage.get().cloned()
    }

    pub fn connect(&mut self, player: usize, name: usize) {
        let players = SimulatedPlayers::get();
        let peer = self.hub.connect(self.started.elapsed(), Ipv4Addr::LOCALHOST.into(), BINDING);
        let introduction = players.introductions[player][name].clone();
        let client = ClientCore::new(introduction, Some(Arc::clone(&players.playbook)));
        self.connections.insert(
            player,
            SimulatedPlayer { peer: peer.unwrap(), client, saves: BTreeMap::new() },
        );
    }

    /// Catches up with the clock. Returns the hub's events, and each player's.
    pub fn step(&mut self) -> (Vec<HubEvent>, Vec<(usize, Event)>) {
        let Self { hub, connections, .. } = self;
        self.jobs.run(hub);
        for SimulatedPlayer { peer, client, .. } in connections.values_mut() {
            client.outbox().unwrap().flush_stream(|bytes| {
                hub.receive_stream(*peer, bytes);
                bytes.len()
            });
        }
        hub.advance(self.started.elapsed());
        let mut heard = Vec::new();
        connections.retain(|player, SimulatedPlayer { peer, client, .. }| {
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
