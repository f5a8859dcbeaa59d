//! A room's people: joining, leaving, dropping out and coming back, and the creator's powers.

use std::time::Duration;

use setpiece_protocol::limits::PLACE_HELD_FOR;
use setpiece_protocol::{
    Level, Member, Password, PeerId, Phase, PlayerKey, Refusal, Removal, Role, RoomSettings,
};
use setpiece_sim::{PlayerId, Team};

use crate::peer::{Account, Peers};
use crate::room::{Room, Shared};
use crate::seating::Seating;

/// A player who dropped out of the match, and can still come back.
#[derive(Debug)]
pub(crate) struct Held {
    pub account: Account,
    until: Duration,
}

impl Room {
    pub fn join(
        &mut self,
        id: PeerId,
        wanted: Option<Role>,
        peers: &mut Peers,
        shared: &Shared,
    ) -> Result<(), Refusal> {
        let Some(peer) = peers.get_mut(&id) else { return Ok(()) };
        let Some(Account { key, name, level, .. }) = peer.account().cloned() else { return Ok(()) };
        if self.idlers.is_barred(key, shared.now) {
            return Err(Refusal::Barred);
        }
        let role = self.roster.seat(wanted, level, None)?;
        peer.room = Some(self.roster.room);
        let has_playbook = peer.offer(self.needed_playbook(shared));
        let mut member = Member::new(id, key, name, level, role);
        member.has_playbook = has_playbook;
        self.roster.members.push(member);
        match &self.play {
            Some(play) => play.introduce(&mut peer.outbox),
            // A countdown starts over, so that everyone has time to see who came.
            None => self.roster.phase = Phase::Gathering,
        }
        self.on_change(shared);
        Ok(())
    }

    /// Frees a member's place, whether they are here or away.
    pub fn give_up(&mut self, key: PlayerKey, peers: &mut Peers, shared: &mut Shared) {
        self.held.retain(|held| held.account.key != key);
        let Some(at) = self.roster.members.iter().position(|it| it.key == key) else { return };
        let member = self.roster.members.remove(at);
        if let Some(play) = &mut self.play {
            play.leave(member.peer);
            member.body.into_iter().for_each(|body| play.sheet.give_up(PlayerId(body)));
        }
        if self.roster.players().next().is_none() {
            self.end_match(peers, shared);
        }
        self.on_change(shared);
    }

    /// Keeps the place of a player in a match. Anyone else's is freed, since a held place would
    /// stop the room from starting.
    pub fn hold(&mut self, account: Account, peers: &mut Peers, shared: &mut Shared) {
        let member = self.roster.members.iter_mut().find(|member| member.key == account.key);
        let (Some(play), Some(member)) = (&mut self.play, member.filter(|it| it.body.is_some()))
        else {
            return self.give_up(account.key, peers, shared);
        };
        member.away = true;
        play.leave(member.peer);
        self.held.push(Held { account, until: shared.now + PLACE_HELD_FOR });
        self.on_change(shared);
    }

    /// Frees the places that have been held for long enough.
    pub fn expire(&mut self, peers: &mut Peers, shared: &mut Shared) {
        while let Some(held) = self.held.iter().find(|held| held.until <= shared.now) {
            self.give_up(held.account.key, peers, shared);
        }
    }

    /// Gives a member's place to their new connection.
    pub fn resume(&mut self, id: PeerId, peers: &mut Peers, shared: &Shared) {
        let Some(peer) = peers.get_mut(&id) else { return };
        let Some(Account { key, name, .. }) = peer.account().cloned() else { return };
        self.held.retain(|held| held.account.key != key);
        peer.room = Some(self.roster.room);
        let has_playbook = peer.offer(self.needed_playbook(shared));
        let Some(member) = self.roster.members.iter_mut().find(|it| it.key == key) else { return };
        let old = std::mem::replace(&mut member.peer, id);
        (member.name, member.away, member.has_playbook) = (name, false, has_playbook);
        match &mut self.play {
            Some(play) => {
                play.leave(old);
                member.body.into_iter().for_each(|body| play.resume(PlayerId(body), id));
                play.introduce(&mut peer.outbox);
            }
            None => member.ready = false,
        }
        if self.roster.creator == old {
            self.roster.creator = id;
        }
        self.on_change(shared);
    }

    /// Whether this key has a body in a running match.
    pub fn is_playing(&self, key: PlayerKey) -> bool {
        self.roster.members.iter().any(|member| member.key == key && member.body.is_some())
    }

    pub fn set_role(&mut self, id: PeerId, wanted: Role, shared: &Shared) -> Result<(), Refusal> {
        let (level, locked) = (self.member(id)?.level, self.play.is_some());
        let role = self.roster.seat(Some(wanted), level, Some(id))?;
        let member = self.member(id)?;
        if locked && member.role.team().is_some() {
            return Err(Refusal::Locked);
        }
        if member.role != role {
            (member.role, member.ready) = (role, false);
            self.note_wavering(id, shared.now);
            self.on_change(shared);
        }
        Ok(())
    }

    pub fn set_ready(&mut self, id: PeerId, ready: bool, shared: &Shared) -> Result<(), Refusal> {
        let locked = self.play.is_some();
        let member = self.member(id)?;
        if member.role.team().is_none() {
            return Err(Refusal::NotAPlayer);
        } else if member.ready == ready {
            return Ok(());
        } else if locked {
            return Err(Refusal::Locked);
        } else if ready && shared.draining {
            return Err(Refusal::Draining);
        } else if ready && !member.has_playbook {
            return Err(Refusal::NoPlaybook);
        }
        member.ready = ready;
        self.note_wavering(id, shared.now);
        self.on_change(shared);
        Ok(())
    }

    /// Notes a new level. An official who has lost the right goes to the stand.
    pub fn set_level(&mut self, key: PlayerKey, to: Level, peers: &mut Peers, shared: &mut Shared) {
        let Some(member) = self.roster.members.iter_mut().find(|it| it.key == key) else { return };
        member.level = to;
        let (id, is_unfit) = (member.peer, member.role == Role::Official && to < Level::Official);
        if is_unfit && self.set_role(id, Role::Spectator, shared).is_err() {
            self.send_away(id, key, Removal::Demoted, peers, shared);
        }
        self.on_change(shared);
    }

    pub fn configure(
        &mut self,
        by: PeerId,
        settings: RoomSettings,
        shared: &Shared,
    ) -> Result<(), Refusal> {
        self.check_creator(by)?;
        let settings = shared.approve(settings)?;
        let size = |team| self.roster.players().filter(|it| it.role.team() == Some(team)).count();
        if self.play.is_some() {
            return Err(Refusal::Locked);
        } else if Team::BOTH.into_iter().any(|team| size(team) > settings.team_size.into()) {
            return Err(Refusal::TeamTooLarge);
        } else if settings != self.roster.settings {
            self.roster.settings = settings;
            // What they were ready for is not what would be played.
            self.roster.members.iter_mut().for_each(|member| member.ready = false);
            self.on_change(shared);
        }
        Ok(())
    }

    pub fn set_password(
        &mut self,
        by: PeerId,
        password: Option<Password>,
        shared: &Shared,
    ) -> Result<(), Refusal> {
        self.check_creator(by)?;
        (self.password, self.roster.has_password) = (password, password.is_some());
        self.on_change(shared);
        Ok(())
    }

    pub fn send_away(
        &mut self,
        id: PeerId,
        key: PlayerKey,
        why: Removal,
        peers: &mut Peers,
        shared: &mut Shared,
    ) {
        self.give_up(key, peers, shared);
        if let Some(peer) = peers.get_mut(&id) {
            peer.remove(why, &shared.playbook);
        }
    }

    pub fn check_creator(&self, id: PeerId) -> Result<(), Refusal> {
        if self.roster.creator == id { Ok(()) } else { Err(Refusal::NotCreator) }
    }

    pub fn member(&mut self, id: PeerId) -> Result<&mut Member, Refusal> {
        self.roster.members.iter_mut().find(|member| member.peer == id).ok_or(Refusal::NotInRoom)
    }
}
