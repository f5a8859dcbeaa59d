//! The hub's main loop: starting it, running its ticks, and taking what they produce.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::Playbook;
use setpiece_protocol::guard::{Rate, Throttle};
use setpiece_protocol::limits::{MAX_CATCH_UP, MAX_PEERS};
use setpiece_protocol::time::TICK;
use setpiece_protocol::wire::{ControlMessage, LobbyUpdate};
use setpiece_protocol::{Close, CloseCode, Level, Outbox, PeerId, RoomId, Standing};

use crate::event::HubEventQueue;
use crate::lobby::PasswordGuesses;
use crate::moderation::StandingsInMemory;
use crate::room::Room;
use crate::room_io::{MatchIds, RoomOutputs};
use crate::{Hub, HubConfig, HubEvent, InputCounts, RecordingChunk};

impl Hub {
    /// A hub with no peers, whose first tick is due `now`.
    pub fn new(playbook: Arc<Playbook>, config: &HubConfig, now: Duration) -> Self {
        let mut standings = StandingsInMemory::default();
        let owner = config.host.map(|host| (host, Level::Owner));
        for (key, level) in config.levels.iter().copied().chain(owner) {
            standings.set(key, &Standing { level, ..Standing::default() }, now);
        }
        // Everyone behind one address can arrive at once, and again a minute later.
        let burst = 2 * config.max_per_address.min(MAX_PEERS) as u32;
        Self {
            config: HubConfig { max_peers: config.max_peers.min(MAX_PEERS), ..config.clone() },
            playbook,
            catalog: None,
            now,
            peers: BTreeMap::new(),
            last_peer: PeerId::NOBODY,
            connection_attempts: Throttle::new(Rate::new(burst, Duration::from_secs(120))),
            host_has_come: false,
            standings,
            rooms: BTreeMap::new(),
            last_room: RoomId(0),
            password_guesses: PasswordGuesses::new(),
            match_ids: MatchIds::new(config.seed),
            room_outputs: RoomOutputs::default(),
            events: HubEventQueue::default(),
            recording_chunks: VecDeque::new(),
            input_counts: InputCounts::default(),
            draining: false,
            stopped: None,
        }
    }

    /// When [`advance`](Self::advance) next has something to do.
    pub fn next_tick(&self) -> Duration {
        self.now
    }

    /// Runs the ticks that are due. Afterwards each peer's [`outbox`](Self::outbox) is a batch.
    pub fn advance(&mut self, now: Duration) {
        for _ in 0..MAX_CATCH_UP {
            if now < self.next_tick() {
                return;
            }
            self.tick_rooms();
            self.tick_peers(now);
            self.now += TICK;
        }
        if now >= self.next_tick() {
            self.events.push(HubEvent::FellBehind(now + TICK - self.next_tick()));
            self.now = now + TICK;
        }
    }

    /// What to send to a peer, or why to close its connection and disconnect it.
    pub fn outbox(&mut self, id: PeerId) -> Result<&mut Outbox, Close> {
        let gone = || Close::new(CloseCode::LEFT, "the connection is closed");
        let peer = self.peers.get_mut(&id).ok_or_else(gone)?;
        peer.closed.clone().map_or(Ok(&mut peer.outbox), Err)
    }

    /// Notes a connection's round trip. It goes into the player's statistics, and steers nothing.
    pub fn note_ping(&mut self, id: PeerId, ping: Duration) {
        let room = self.peers.get(&id).and_then(|peer| peer.room);
        room.and_then(|room| self.with_room(room, |room, _| room.note_ping(id, ping)));
    }

    /// The oldest event that has not been polled.
    pub fn poll_event(&mut self) -> Option<HubEvent> {
        self.events.pop()
    }

    /// The oldest piece of a recording that has not been taken.
    pub fn poll_recording_chunk(&mut self) -> Option<RecordingChunk> {
        self.recording_chunks.pop_front()
    }

    fn tick_rooms(&mut self) {
        self.for_each_room(|hub, id| {
            hub.with_room(id, Room::tick);
            hub.catch_room_panic(id, |hub| hub.send_stale_rosters(id));
        });
    }

    /// Sends peers the room lists and clips that they wait for, and closes any that timed out.
    fn tick_peers(&mut self, now: Duration) {
        let mut list = None;
        let mut failed = Vec::new();
        for (&id, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.is_open()) {
            if peer.take_list_turn(now) {
                let rooms = || LobbyUpdate::Rooms(self.rooms.values().map(Room::listing).collect());
                peer.outbox.send_bytes(list.get_or_insert_with(|| rooms().to_frame()));
            }
            peer.clips.send(&mut peer.outbox);
            failed.extend(peer.check_deadlines(now).err().map(|close| (id, close)));
        }
        for (id, close) in failed {
            self.expel(id, close);
        }
    }
}
