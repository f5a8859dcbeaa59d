//! The server's side of the protocol: every connection and every room, on one clock.

mod clips;
mod desk;
mod inputs;
mod peer;
mod play;
mod requests;
mod room;
mod seating;
mod studio;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::{Hash, Playbook, TICK_RATE, Ticks};

pub use self::inputs::InputCounts;
use self::peer::{Peer, Peers};
use self::room::{Room, Shared};
pub use self::studio::Reel;
use crate::close::Violation;
use crate::limits::{MAX_CATCH_UP, MAX_PEERS};
use crate::outbox::EventQueue;
use crate::time::{Epoch, TICK};
use crate::wire::control::{Control, LobbyNews};
use crate::wire::frame::{self, Channel};
use crate::wire::inputs::Inputs;
use crate::{Close, CloseCode, Name, Outbox, Outcome, PeerId, RoomId};

/// What an operator chooses for a whole hub.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HubConfig {
    /// The seed of the first match. Each later one takes the next number.
    pub seed: u64,
    /// From everyone being ready to the room's lock.
    pub countdown: Ticks,
    /// Connections to accept, up to [`MAX_PEERS`].
    pub max_peers: usize,
    /// Whether to record matches, for [`Hub::poll_reel`].
    pub record: bool,
}

impl Default for HubConfig {
    fn default() -> Self {
        Self { seed: 0, countdown: Ticks(3 * TICK_RATE), max_peers: MAX_PEERS, record: false }
    }
}

/// Something for the operator's log.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum HubEvent {
    /// A connection introduced itself.
    Greeted {
        /// The connection.
        peer: PeerId,
        /// What it calls itself.
        name: Name,
    },
    /// A room locked.
    MatchStarted {
        /// The room.
        room: RoomId,
        /// How many play.
        players: usize,
        /// What they play with.
        playbook: Hash,
    },
    /// A tuning room changed playbooks.
    Swapped {
        /// The room.
        room: RoomId,
        /// The first tick on the new playbook.
        tick: Ticks,
        /// The new playbook.
        playbook: Hash,
    },
    /// A match is over.
    MatchEnded {
        /// The room.
        room: RoomId,
        /// The result.
        outcome: Outcome,
        /// How well the players' inputs kept up.
        inputs: InputCounts,
    },
    /// The hub was called so late that it gave up this much time instead of catching up.
    FellBehind(Duration),
}

/// The server: takes what peers sent and the time, and fills their outboxes.
#[derive(Debug)]
pub struct Hub {
    peers: Peers,
    rooms: BTreeMap<RoomId, Room>,
    shared: Shared,
    max_peers: usize,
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
            events: EventQueue::new(),
            record: config.record,
            reels: VecDeque::new(),
        };
        Self {
            peers: Peers::new(),
            rooms: BTreeMap::new(),
            shared,
            max_peers: config.max_peers.min(MAX_PEERS),
            last_peer: PeerId(0),
            last_room: RoomId(0),
            next_tick: now,
        }
    }

    /// Admits a new connection. Whatever arrives on it is from the peer that this returns.
    pub fn connect(&mut self, now: Duration) -> Result<PeerId, Close> {
        if self.peers.len() >= self.max_peers {
            let reason = format!("the server is full, at {} connections", self.max_peers);
            return Err(Close::new(CloseCode::FULL, reason));
        }
        self.last_peer.0 += 1;
        self.peers.insert(self.last_peer, Peer::new(now));
        Ok(self.last_peer)
    }

    /// Forgets a connection. If it was playing, its body stays on the pitch and stands.
    pub fn disconnect(&mut self, id: PeerId) {
        self.vacate(id);
        self.peers.remove(&id);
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

    /// Takes one of a peer's datagrams.
    pub fn receive_datagram(&mut self, id: PeerId, datagram: &[u8]) {
        let Some(peer) = self.peers.get(&id) else { return };
        let mut play = peer.room.and_then(|room| self.rooms.get_mut(&room)?.play.as_mut());
        let handled = frame::each_in_datagram(datagram, |frame| {
            if frame.channel != Channel::Inputs {
                return Err(Violation::Unexpected("a client's datagrams hold only inputs"));
            }
            let inputs = Inputs::decode(frame.payload)?;
            // Inputs with no match to go to are stragglers from one that is over.
            if let Some(play) = &mut play {
                play.receive(id, &inputs);
            }
            Ok(())
        });
        if let Err(violation) = handled {
            self.expel(id, violation.into());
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
        }
        if now >= self.next_tick {
            self.shared.events.push(HubEvent::FellBehind(now + TICK - self.next_tick));
            self.next_tick = now + TICK;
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
    pub fn poll_reel(&mut self) -> Option<Reel> {
        self.shared.reels.pop_front()
    }

    /// Makes this the playbook of every new match, and of the running ones in tuning rooms.
    pub fn set_playbook(&mut self, playbook: Arc<Playbook>) {
        self.shared.playbook = playbook;
        for peer in self.peers.values_mut().filter(|peer| peer.room.is_none()) {
            peer.offer(&self.shared.playbook);
        }
        for room in self.rooms.values_mut() {
            room.offer_playbook(&mut self.peers, &self.shared);
        }
    }

    fn tick(&mut self, now: Duration) {
        for room in self.rooms.values_mut() {
            room.tick(&mut self.peers, &mut self.shared);
        }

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

    /// Frees a peer's place at once, and keeps the reason until the driver asks for its outbox.
    fn expel(&mut self, id: PeerId, close: Close) {
        self.vacate(id);
        if let Some(peer) = self.peers.get_mut(&id) {
            peer.closed.get_or_insert(close);
        }
    }

    /// Takes a peer out of its room, and removes the room if that empties it.
    fn vacate(&mut self, id: PeerId) {
        let Some(peer) = self.peers.get_mut(&id) else { return };
        let Some(room_id) = peer.room.take() else { return };
        peer.clips = clips::ClipQueue::default();
        if let Some(room) = self.rooms.get_mut(&room_id) {
            room.leave(id, &mut self.peers, &mut self.shared);
            if room.roster.members.is_empty() {
                self.rooms.remove(&room_id);
            }
        }
    }

    /// The reels that wait, for tests to fill as a stalled disk would.
    #[cfg(test)]
    pub(crate) fn reels(&mut self) -> &mut VecDeque<Reel> {
        &mut self.shared.reels
    }

    /// The authoritative state of a room's match, for tests to hold clients against.
    #[cfg(test)]
    pub(crate) fn state(&self, room: RoomId) -> Option<&setpiece_sim::State> {
        Some(self.rooms.get(&room)?.play.as_ref()?.state())
    }
}
