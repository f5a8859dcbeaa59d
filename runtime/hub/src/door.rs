//! Coming and going: who may connect, the proof of a key, admission, and taking a place back.

use std::net::IpAddr;
use std::time::Duration;

use setpiece_protocol::guard::Network;
use setpiece_protocol::limits::ADMISSION_TIMEOUT;
use setpiece_protocol::wire::lobby::{Hello, LobbyNews, Welcome};
use setpiece_protocol::{
    Ban, Binding, Close, CloseCode, Introduction, Level, Name, Notice, PeerId, PlayerKey, Standing,
    Tenure,
};

use crate::peer::{Account, Peer, Stage};
use crate::{Hub, HubEvent};

/// What becomes of the place of a player who goes during a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// It is given up.
    Left,
    /// It is held for their return.
    Dropped,
}

impl Hub {
    /// Takes a new connection. Whatever arrives on it is from the peer that this returns.
    pub fn connect(
        &mut self,
        now: Duration,
        address: IpAddr,
        binding: Binding,
    ) -> Result<PeerId, Close> {
        let address = address.to_canonical();
        if let Some(close) = &self.stopped {
            return Err(close.clone());
        } else if self.peers.len() >= self.config.max_peers {
            let reason = format!("the server is full, at {} connections", self.config.max_peers);
            return Err(Close::new(CloseCode::FULL, reason));
        } else if self.shared.events.is_behind() {
            let reason = "the server is too busy to let anyone in; try again in a moment";
            return Err(Close::new(CloseCode::UNAVAILABLE, reason));
        } else if self.awaits_host() {
            // Nobody else is given a number first, so the host's is always 1.
            if !address.is_loopback() || !self.peers.is_empty() {
                return Err(host_is_starting());
            }
            self.last_peer = PeerId::NOBODY;
        } else if !address.is_loopback() {
            self.check_network(Network::of(address), now)?;
        }
        self.last_peer.0 += 1;
        self.peers.insert(self.last_peer, Peer::new(now, address, binding));
        Ok(self.last_peer)
    }

    /// Forgets a connection that left on purpose, or that the hub closed.
    pub fn disconnect(&mut self, id: PeerId) {
        self.expel_as(id, Close::new(CloseCode::LEFT, ""), Exit::Left);
        self.peers.remove(&id);
    }

    /// Forgets a connection that was lost. A place in a match is held for its player's return.
    pub fn lose(&mut self, id: PeerId) {
        self.expel_as(id, Close::new(CloseCode::DROPPED, ""), Exit::Dropped);
        self.peers.remove(&id);
    }

    /// Answers [`HubEvent::AdmissionRequested`] with what storage holds on that key.
    pub fn admit(&mut self, id: PeerId, standing: Standing) {
        let Some(peer) = self.peers.get(&id).filter(|peer| peer.is_open()) else { return };
        let Stage::Waiting { who, .. } = &peer.stage else { return };
        let Introduction { name, key, guest, .. } = who.clone();
        let mut account = Account::new(key, name, guest);
        account.set_standing(&standing, self.now());
        account.confirmed = (!self.config.storage).then_some(Tenure::Regular);
        // A new name is not a clean sheet.
        account.conduct = self.account(key).map(|known| known.conduct).unwrap_or_default();
        let allowed = self.check_standing(key, &standing);
        match allowed.and_then(|()| self.check_name(key, &account.name)) {
            Ok(()) => self.greet(id, account),
            Err(close) => self.expel(id, close),
        }
    }

    /// Answers [`HubEvent::AdmissionRequested`] with a refusal.
    pub fn turn_away(&mut self, id: PeerId, close: Close) {
        if self.peers.get(&id).is_some_and(|peer| matches!(peer.stage, Stage::Waiting { .. })) {
            self.expel(id, close);
        }
    }

    /// The connection that a key is admitted on.
    pub fn peer_of(&self, key: PlayerKey) -> Option<PeerId> {
        let has_key = |peer: &Peer| peer.account().is_some_and(|account| account.key == key);
        self.peers.iter().find(|(_, peer)| has_key(peer)).map(|(&id, _)| id)
    }

    pub(crate) fn on_hello(&mut self, id: PeerId, hello: Hello) {
        let (who, until) = (hello.introduction, self.now() + ADMISSION_TIMEOUT);
        let (key, awaits_host) = (who.key, self.awaits_host());
        let is_host = self.config.host == Some(key);
        let known = self.account(key).filter(|known| {
            // A line-up cannot change its names, and any other change of name is for storage.
            (&known.name, known.guest) == (&who.name, who.guest)
                || self.rooms.values().any(|room| room.is_playing(key))
        });
        let known = known.cloned();
        let Some(peer) = self.peers.get_mut(&id) else { return };
        peer.holds = hello.playbook;

        if !who.is_proved(peer.binding) {
            let reason = "your key's signature is not for this connection; something between you \
                          and the server may be posing as it";
            self.expel(id, Close::new(CloseCode::UNPROVED, reason));
        } else if awaits_host && !is_host {
            self.expel(id, host_is_starting());
        } else if is_host && !awaits_host {
            let reason = "your key is the host's; each player needs a key of their own";
            self.expel(id, Close::new(CloseCode::REPLACED, reason));
        } else if let Some(account) = known {
            self.greet(id, account);
        } else {
            let (name, guest) = (who.name.clone(), who.guest);
            peer.stage = Stage::Waiting { who, until };
            if self.config.storage {
                self.shared.events.push(HubEvent::AdmissionRequested {
                    peer: id,
                    key,
                    name,
                    guest,
                });
            } else {
                self.admit(id, self.ledger.standing(key, self.now()));
            }
        }
    }

    /// Fails for a key that may not be on this server.
    pub(crate) fn check_standing(&self, key: PlayerKey, standing: &Standing) -> Result<(), Close> {
        if let Some(Ban { term, reason }) = &standing.ban {
            let colon = if reason.is_empty() { "" } else { ": " };
            let reason = format!("you are banned from this server {term}{colon}{reason}");
            Err(Close::new(CloseCode::BANNED, reason))
        } else if self.config.members_only && standing.level < Level::Member {
            let reason =
                format!("this server is for members only; give its operator your key, {key}");
            Err(Close::new(CloseCode::NOT_A_MEMBER, reason))
        } else {
            Ok(())
        }
    }

    /// Everyone who is connected, or whose place is held.
    pub(crate) fn accounts(&self) -> impl Iterator<Item = &Account> {
        let held = self.rooms.values().flat_map(|room| &room.held).map(|held| &held.account);
        self.peers.values().filter_map(Peer::account).chain(held)
    }

    pub(crate) fn account(&self, key: PlayerKey) -> Option<&Account> {
        self.accounts().find(|account| account.key == key)
    }

    pub(crate) fn account_mut(&mut self, key: PlayerKey) -> Option<&mut Account> {
        let held = self.rooms.values_mut().flat_map(|room| &mut room.held);
        let connected = self.peers.values_mut().filter_map(Peer::account_mut);
        connected.chain(held.map(|held| &mut held.account)).find(|account| account.key == key)
    }

    /// Frees a peer's place at once, and keeps the reason until the driver asks for its outbox.
    pub(crate) fn expel(&mut self, id: PeerId, close: Close) {
        let exit = if close.code == CloseCode::STALLED { Exit::Dropped } else { Exit::Left };
        self.expel_as(id, close, exit);
    }

    fn expel_as(&mut self, id: PeerId, close: Close, exit: Exit) {
        self.vacate(id, exit);
        if self.close(id, close) && self.config.host.is_some() && id == PeerId::HOST {
            self.shut_down(match exit {
                Exit::Left => "the host left the game",
                Exit::Dropped => "the host's game stopped responding",
            });
        }
    }

    /// Closes a connection and leaves its room alone. Returns whether it had been admitted.
    pub(crate) fn close(&mut self, id: PeerId, close: Close) -> bool {
        let Some(peer) = self.peers.get_mut(&id) else { return false };
        peer.closed.get_or_insert(close);
        peer.room = None;
        let Stage::Admitted(account) = std::mem::replace(&mut peer.stage, Stage::Gone) else {
            return false;
        };
        self.shared.events.push(HubEvent::Departed { peer: id, key: account.key });
        true
    }

    /// Lets a player in, and gives them the place of their last connection if it is still theirs.
    fn greet(&mut self, id: PeerId, account: Account) {
        let Account { key, level, guest, .. } = account;
        if let Some(old) = self.peer_of(key) {
            let reason = "your key has connected again, from here or from somewhere else";
            self.close(old, Close::new(CloseCode::REPLACED, reason));
        }
        let room = self.room_of(key);
        let Some(peer) = self.peers.get_mut(&id) else { return };
        let name = account.name.clone();
        peer.outbox.send(&Welcome { peer: id, name: name.clone(), level, resumed: room.is_some() });
        if self.shared.draining {
            peer.outbox.send(&LobbyNews::Notice(Notice::Draining));
        }
        peer.stage = Stage::Admitted(account);
        self.host_has_come |= self.config.host == Some(key);
        self.shared.events.push(HubEvent::Greeted { peer: id, key, name, guest });
        match room {
            Some(room) => _ = self.in_room(room, |it, peers, shared| it.resume(id, peers, shared)),
            None => self.offer_playbook(id),
        }
    }

    fn check_name(&self, key: PlayerKey, name: &Name) -> Result<(), Close> {
        let is_taken = self.name_user(name).is_some_and(|user| user.key != key);
        if is_taken { Err(Close::name_taken(name)) } else { Ok(()) }
    }

    fn check_network(&mut self, network: Network, now: Duration) -> Result<(), Close> {
        let most = self.config.max_per_address;
        let there = self.peers.values().filter(|peer| Network::of(peer.address) == network);
        let reason = if there.count() >= most {
            format!("this server takes at most {most} connections from one address")
        } else if !self.arrivals.take(network, now) {
            "too many connections have come from your address; try again in a moment".to_owned()
        } else {
            return Ok(());
        };
        Err(Close::new(CloseCode::CROWDED, reason))
    }

    fn awaits_host(&self) -> bool {
        self.config.host.is_some() && !self.host_has_come
    }
}

fn host_is_starting() -> Close {
    Close::new(CloseCode::UNAVAILABLE, "the host is still starting; try again in a moment")
}
