//! The server's side of the protocol: every connection and every room, on one clock.
#![allow(missing_docs)]
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod bulkhead;
mod chat;
mod clips;
mod desk;
mod door;
mod event;
mod guesses;
mod idlers;
mod inputs;
mod journal;
mod members;
mod moderation;
mod names;
mod netcode;
mod panel;
mod peer;
mod play;
mod profiles;
mod relay;
mod requests;
mod room;
mod seating;
mod sheet;
mod stand_ins;
mod studio;
mod training;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::{Playbook, TICK_RATE, Ticks};
use setpiece_protocol::guard::{Network, Rate, Throttle};
use setpiece_protocol::limits::{MAX_CATCH_UP, MAX_PEERS, MAX_PER_ADDRESS};
use setpiece_protocol::time::{Epoch, TICK};
use setpiece_protocol::wire::control::Control;
use setpiece_protocol::wire::lobby::LobbyNews;
use setpiece_protocol::{Close, CloseCode, Level, Outbox, PeerId, PlayerKey, RoomId, Standing};

pub use self::event::HubEvent;
use self::guesses::Guesses;
pub use self::inputs::InputCounts;
use self::moderation::Ledger;
pub use self::names::NameUser;
pub use self::panel::{Census, ChannelReport, PeerView, RoomView};
use self::peer::Peers;
use self::room::{Room, Shared};
pub use self::sheet::Appearance;
pub use self::studio::RecordingChunk;

/// What an operator chooses for a whole hub.
#[derive(Clone, Debug)]
pub struct HubConfig {
    /// The seed of the first match. Each later one takes the next number.
    pub seed: u64,
    /// From everyone being ready to the room's lock.
    pub countdown: Ticks,
    /// Connections to accept, up to [`MAX_PEERS`].
    pub max_peers: usize,
    /// Whether to record matches, for [`Hub::poll_reel`].
    pub record: bool,
    /// Whether the driver answers [`HubEvent::AdmissionRequested`] and [`HubEvent::OrderRequested`], and keeps
    /// profiles. If not, the hub decides by itself, and remembers levels, mutes and bans for as
    /// long as it runs.
    pub storage: bool,
    /// The levels that a hub without storage starts with.
    pub levels: Vec<(PlayerKey, Level)>,
    /// Whether to admit only those of [`Level::Member`] and above.
    pub members_only: bool,
    /// Connections to accept from one IPv4 address or IPv6 /64. Loopback has no limit.
    pub max_per_address: usize,
    /// No room starts with fewer players than this, unless it is full.
    pub min_players: u8,
    /// The player whose process this is. They come first, as peer 1, and without storage they are
    /// the owner. The hub shuts down when they go.
    pub host: Option<PlayerKey>,
}

impl Default for HubConfig {
    fn default() -> Self {
        Self {
            seed: 0,
            countdown: Ticks(3 * TICK_RATE),
            max_peers: MAX_PEERS,
            record: false,
            storage: false,
            levels: Vec::new(),
            members_only: false,
            max_per_address: MAX_PER_ADDRESS,
            min_players: 1,
            host: None,
        }
    }
}

/// The server: takes what peers sent and the time, and fills their outboxes.
#[derive(Debug)]
pub struct Hub {
    peers: Peers,
    rooms: BTreeMap<RoomId, Room>,
    shared: Shared,
    config: HubConfig,
    ledger: Ledger,
    arrivals: Throttle<Network>,
    guesses: Guesses,
    host_has_come: bool,
    /// Why nobody can connect any more.
    stopped: Option<Close>,
    last_peer: PeerId,
    last_room: RoomId,
    next_tick: Duration,
}

impl Hub {
    /// A hub with no peers, whose first tick is due `now`.
    pub fn new(playbook: Arc<Playbook>, config: &HubConfig, now: Duration) -> Self {
        let shared = Shared {
            playbook,
            countdown: config.countdown,
            seed: config.seed,
            epoch: Epoch::default(),
            events: journal::Journal::default(),
            inputs: InputCounts::default(),
            record: config.record,
            storage: config.storage,
            reels: VecDeque::new(),
            now,
            min_players: config.min_players,
            draining: false,
        };
        let mut ledger = Ledger::default();
        let owner = config.host.map(|host| (host, Level::Owner));
        for (key, level) in config.levels.iter().copied().chain(owner) {
            ledger.set(key, &Standing { level, ..Standing::default() }, now);
        }
        // Everyone behind one address can arrive at once, and again a minute later.
        let burst = 2 * config.max_per_address.min(MAX_PEERS) as u32;
        Self {
            peers: Peers::new(),
            rooms: BTreeMap::new(),
            shared,
            config: HubConfig { max_peers: config.max_peers.min(MAX_PEERS), ..config.clone() },
            ledger,
            arrivals: Throttle::new(Rate::new(burst, Duration::from_secs(120))),
            guesses: Guesses::new(),
            host_has_come: false,
            stopped: None,
            last_peer: PeerId(0),
            last_room: RoomId(0),
            next_tick: now,
        }
    }

    /// Takes the next bytes of a peer's reliable lane.
    pub fn receive_stream(&mut self, id: PeerId, bytes: &[u8]) {
        let Some(peer) = self.peers.get_mut(&id).filter(|peer| peer.is_open()) else { return };
        let mut inbox = std::mem::take(&mut peer.inbox);
        let handled = peer
            .after_preamble(bytes)
            .and_then(|bytes| inbox.each(bytes, |frame| self.handle(id, frame)));
        match (handled, self.peers.get_mut(&id)) {
            (Ok(()), Some(peer)) => peer.inbox = inbox,
            (Ok(()), None) => {}
            (Err(violation), _) => self.expel(id, violation.into()),
        }
    }

    /// When [`advance`](Self::advance) next has something to do.
    pub fn next_tick(&self) -> Duration {
        self.next_tick
    }

    /// Runs the ticks that are due. Afterwards each peer's [`outbox`](Self::outbox) is a batch.
    pub fn advance(&mut self, now: Duration) {
        for _ in 0..MAX_CATCH_UP {
            if now < self.next_tick {
                return;
            }
            self.tick(now);
            self.next_tick += TICK;
            self.shared.now = self.next_tick;
        }
        if now >= self.next_tick {
            self.shared.events.push(HubEvent::FellBehind(now + TICK - self.next_tick));
            self.next_tick = now + TICK;
            self.shared.now = self.next_tick;
        }
    }

    /// What to send to a peer, or why to close its connection and disconnect it.
    pub fn outbox(&mut self, id: PeerId) -> Result<&mut Outbox, Close> {
        let gone = || Close::new(CloseCode::LEFT, "the connection is closed");
        let peer = self.peers.get_mut(&id).ok_or_else(gone)?;
        peer.closed.clone().map_or(Ok(&mut peer.outbox), Err)
    }

    /// The oldest event that has not been polled.
    pub fn poll_event(&mut self) -> Option<HubEvent> {
        self.shared.events.pop()
    }

    /// The oldest piece of a recording that has not been taken.
    pub fn poll_reel(&mut self) -> Option<RecordingChunk> {
        self.shared.reels.pop_front()
    }

    /// Makes this the playbook of every new match, and of the running ones in tuning rooms.
    pub fn set_playbook(&mut self, playbook: Arc<Playbook>) {
        self.shared.playbook = playbook;
        for peer in self.peers.values_mut().filter(|peer| peer.room.is_none()) {
            peer.offer(&self.shared.playbook);
        }
        self.in_each_room(|room, peers, shared| room.offer_playbook(peers, shared));
    }

    /// The time to within a tick, for what arrives between calls to [`advance`](Self::advance).
    fn now(&self) -> Duration {
        self.shared.now
    }

    fn tick(&mut self, now: Duration) {
        self.in_each_room(Room::tick);

        let mut list = None;
        let mut failed = Vec::new();
        for (&id, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.is_open()) {
            if peer.take_list_turn(now) {
                let rooms = || LobbyNews::Rooms(self.rooms.values().map(Room::listing).collect());
                peer.outbox.send_bytes(list.get_or_insert_with(|| rooms().to_frame()));
            }
            peer.clips.send(&mut peer.outbox);
            failed.extend(peer.check(now).err().map(|close| (id, close)));
        }
        for (id, close) in failed {
            self.expel(id, close);
        }
    }

    /// The reels that wait, for tests to fill as a stalled disk would.
    #[cfg(feature = "fault-injection")]
    pub fn reels(&mut self) -> &mut VecDeque<RecordingChunk> {
        &mut self.shared.reels
    }

    /// Changes every roster as a bug might, with no word to its members.
    #[cfg(feature = "fault-injection")]
    pub fn sabotage_rosters(&mut self) {
        self.rooms.values_mut().for_each(|room| room.roster.has_password ^= true);
    }

    /// Breaks a room's match as a bug might, so that it panics when it is next used.
    #[cfg(feature = "fault-injection")]
    pub fn sabotage(&mut self, room: RoomId) {
        self.rooms
            .get_mut(&room)
            .into_iter()
            .flat_map(|room| &mut room.play)
            .for_each(play::Play::sabotage);
    }
}
