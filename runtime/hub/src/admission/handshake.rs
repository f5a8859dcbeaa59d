//! From a hello to a welcome: the proof of a key, storage's answer, and resuming a held place.

use setpiece_protocol::limits::ADMISSION_TIMEOUT;
use setpiece_protocol::wire::{Hello, LobbyUpdate, Welcome};
use setpiece_protocol::{
    Ban, Close, CloseCode, Introduction, Level, Name, Notice, PeerId, PlayerKey, Standing, Tenure,
};

use super::connections::host_is_starting;
use crate::account::Account;
use crate::peer::PeerState;
use crate::room::Entrant;
use crate::{Hub, HubEvent};

impl Hub {
    pub(crate) fn on_hello(&mut self, id: PeerId, hello: Hello) {
        let (who, until) = (hello.introduction, self.now + ADMISSION_TIMEOUT);
        let (key, awaits_host) = (who.key, self.awaits_host());
        let is_host = self.config.host == Some(key);
        let known = self.account(key).filter(|known| {
            // A player in a match keeps their name. Any other change of name needs a new admission.
            (&known.name, known.guest) == (&who.name, who.guest)
                || self.rooms.values().any(|room| room.is_playing(key))
        });
        let known = known.cloned();
        let Some(peer) = self.peers.get_mut(&id) else { return };
        peer.playbook.loaded = hello.playbook;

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
            self.welcome(id, account);
        } else {
            let (name, guest) = (who.name.clone(), who.guest);
            peer.state = PeerState::AwaitingAdmission { who, until };
            if self.config.storage {
                self.events.push(HubEvent::AdmissionRequested { peer: id, key, name, guest });
            } else {
                self.admit(id, self.standings.standing(key, self.now));
            }
        }
    }

    /// Answers [`HubEvent::AdmissionRequested`] with what storage holds on that key.
    pub fn admit(&mut self, id: PeerId, standing: Standing) {
        let Some(peer) = self.peers.get(&id).filter(|peer| peer.is_open()) else { return };
        let PeerState::AwaitingAdmission { who, .. } = &peer.state else { return };
        let Introduction { name, key, guest, .. } = who.clone();
        let mut account = Account::new(key, name, guest);
        account.set_standing(&standing, self.now);
        account.confirmed = (!self.config.storage).then_some(Tenure::Regular);
        // Warnings follow the key across a change of name.
        account.conduct = self.account(key).map(|known| known.conduct).unwrap_or_default();
        let allowed = self.check_standing(key, &standing);
        match allowed.and_then(|()| self.check_name(key, &account.name)) {
            Ok(()) => self.welcome(id, account),
            Err(close) => self.expel(id, close),
        }
    }

    /// Answers [`HubEvent::AdmissionRequested`] with a refusal.
    pub fn refuse_admission(&mut self, id: PeerId, close: Close) {
        if self
            .peers
            .get(&id)
            .is_some_and(|peer| matches!(peer.state, PeerState::AwaitingAdmission { .. }))
        {
            self.expel(id, close);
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

    /// Lets a player in, and gives them the place of their last connection if it is still theirs.
    fn welcome(&mut self, id: PeerId, account: Account) {
        let Account { key, level, guest, .. } = account;
        if let Some(old) = self.peer_of(key) {
            let reason = "your key has connected again, from here or from somewhere else";
            self.close(old, Close::new(CloseCode::REPLACED, reason));
        }
        let room = self.room_of(key);
        let Some(peer) = self.peers.get_mut(&id) else { return };
        let name = account.name.clone();
        peer.outbox.send(&Welcome { peer: id, name: name.clone(), level, resumed: room.is_some() });
        if self.draining {
            peer.outbox.send(&LobbyUpdate::Notice(Notice::Draining));
        }
        let entrant = Entrant::new(id, &account, peer.playbook.loaded);
        peer.state = PeerState::Admitted(account);
        self.host_has_come |= self.config.host == Some(key);
        self.events.push(HubEvent::Admitted { peer: id, key, name, guest });
        match room {
            Some(room) => _ = self.with_room(room, |room, context| room.resume(entrant, context)),
            None => peer.offer_playbook(&self.playbook),
        }
    }

    fn check_name(&self, key: PlayerKey, name: &Name) -> Result<(), Close> {
        let is_taken = self.name_user(name).is_some_and(|user| user.key != key);
        if is_taken { Err(Close::name_taken(name)) } else { Ok(()) }
    }
}
