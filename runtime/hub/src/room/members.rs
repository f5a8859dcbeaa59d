//! A room's members: joining, leaving, dropping out and coming back, roles and readiness.

use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::Playbook;
use setpiece_protocol::limits::PLACE_HELD_FOR;
use setpiece_protocol::wire::HashBytes;
use setpiece_protocol::{
    Level, Member, Name, PeerId, Phase, PlayerKey, Refusal, Removal, Role, Tenure,
};
use setpiece_sim::Mode;

use super::{Room, seating};
use crate::account::Account;
use crate::room_io::{PeerOutput, RoomContext};

/// Someone who is joining a room, or returning to it on a new connection.
#[derive(Debug)]
pub(crate) struct Entrant {
    pub peer: PeerId,
    pub key: PlayerKey,
    name: Name,
    level: Level,
    details: MemberDetails,
}

impl Entrant {
    pub fn new(peer: PeerId, account: &Account, loaded_playbook: Option<HashBytes>) -> Self {
        let details =
            MemberDetails { guest: account.guest, tenure: account.tenure(), loaded_playbook };
        Self { peer, key: account.key, name: account.name.clone(), level: account.level, details }
    }
}

/// What a room knows of a member that the roster does not show.
#[derive(Clone, Copy, Debug)]
pub(super) struct MemberDetails {
    pub guest: bool,
    pub tenure: Tenure,
    pub loaded_playbook: Option<HashBytes>,
}

impl MemberDetails {
    pub fn has_loaded(&self, playbook: &Playbook) -> bool {
        self.loaded_playbook == Some(playbook.hash().0)
    }
}

/// A player who dropped out of the match, and can still come back.
#[derive(Debug)]
pub(super) struct HeldPlace {
    pub account: Account,
    until: Duration,
}

impl Room {
    pub fn join(
        &mut self,
        entrant: Entrant,
        wanted: Option<Role>,
        context: &mut RoomContext<'_>,
    ) -> Result<(), Refusal> {
        if self.idlers.is_barred(entrant.key, context.now) {
            return Err(Refusal::Barred);
        }
        let level = self.level_here(entrant.key, entrant.level);
        let role = seating::assign_role(&self.roster, wanted, level, None)?;
        self.set_paused(false, context);
        let has_playbook = self.register(&entrant, context);
        let Entrant { peer, key, name, level, .. } = entrant;
        let mut member = Member::new(peer, key, name, level, role);
        member.has_playbook = has_playbook;
        self.roster.members.push(member);
        match &self.live_match {
            Some(live_match) => live_match.introduce(peer, context.out),
            // A countdown starts over, so that everyone has time to see who came.
            None => self.roster.phase = Phase::Gathering,
        }
        self.on_roster_change(context);
        Ok(())
    }

    /// Whether this key could be put here unasked. A tuning room is left out since its rules change
    /// during a match, and one in manual mode since it cannot play without an official.
    pub fn suits_quick_join(&self, key: PlayerKey, team_size: u8, now: Duration) -> bool {
        let settings = &self.roster.settings;
        self.password.is_none()
            && !self.idlers.is_barred(key, now)
            && settings.team_size == team_size
            && !settings.tuning
            && settings.referee != Mode::Manual
            && seating::assign_role(&self.roster, None, Level::Player, None).is_ok()
    }

    /// Frees a member's place, whether they are here or away.
    pub fn leave(&mut self, key: PlayerKey, context: &mut RoomContext<'_>) {
        self.held.retain(|held| held.account.key != key);
        self.details.remove(&key);
        let Some(at) = self.roster.members.iter().position(|it| it.key == key) else { return };
        let member = self.roster.members.remove(at);
        if let Some(live_match) = &mut self.live_match {
            live_match.leave(member.peer);
            member.player().into_iter().for_each(|player| live_match.note_left_for_good(player));
        }
        if self.roster.players().next().is_none() {
            self.end_match(context);
        }
        self.on_roster_change(context);
    }

    /// Keeps the place of a player in a match. Anyone else's is freed, since a held place would
    /// stop the room from starting.
    pub fn hold_place(&mut self, account: Account, context: &mut RoomContext<'_>) {
        let member = self.roster.members.iter_mut().find(|member| member.key == account.key);
        let (Some(live_match), Some(member)) =
            (&mut self.live_match, member.filter(|it| it.body.is_some()))
        else {
            return self.leave(account.key, context);
        };
        member.away = true;
        live_match.leave(member.peer);
        self.held.push(HeldPlace { account, until: context.now + PLACE_HELD_FOR });
        self.on_roster_change(context);
    }

    /// Frees the places that have been held for long enough.
    pub(super) fn free_expired_places(&mut self, context: &mut RoomContext<'_>) {
        while let Some(held) = self.held.iter().find(|held| held.until <= context.now) {
            self.leave(held.account.key, context);
        }
    }

    /// Gives a member's place to their new connection.
    pub fn resume(&mut self, entrant: Entrant, context: &mut RoomContext<'_>) {
        let has_playbook = self.register(&entrant, context);
        let Entrant { peer: id, key, name, .. } = entrant;
        self.held.retain(|held| held.account.key != key);
        let Some(member) = self.roster.members.iter_mut().find(|it| it.key == key) else { return };
        let old = std::mem::replace(&mut member.peer, id);
        (member.name, member.away, member.has_playbook) = (name, false, has_playbook);
        match &mut self.live_match {
            Some(live_match) => {
                // The new connection has not been told of any pause.
                live_match.is_paused = false;
                live_match.leave(old);
                member.player().into_iter().for_each(|player| live_match.resume(player, id));
                live_match.introduce(id, context.out);
            }
            None => member.ready = false,
        }
        if self.roster.creator == old {
            self.roster.creator = id;
        }
        self.on_roster_change(context);
    }

    pub fn held_accounts(&self) -> impl Iterator<Item = &Account> {
        self.held.iter().map(|held| &held.account)
    }

    pub fn held_accounts_mut(&mut self) -> impl Iterator<Item = &mut Account> {
        self.held.iter_mut().map(|held| &mut held.account)
    }

    /// Whether this key has a body in a running match.
    pub fn is_playing(&self, key: PlayerKey) -> bool {
        self.roster.members.iter().any(|member| member.key == key && member.body.is_some())
    }

    pub fn set_role(
        &mut self,
        id: PeerId,
        wanted: Role,
        context: &RoomContext<'_>,
    ) -> Result<(), Refusal> {
        let &mut Member { key, level, .. } = self.member(id)?;
        let (level, locked) = (self.level_here(key, level), self.live_match.is_some());
        let role = seating::assign_role(&self.roster, Some(wanted), level, Some(id))?;
        let member = self.member(id)?;
        if locked && member.role.team().is_some() {
            return Err(Refusal::Locked);
        }
        if member.role != role {
            (member.role, member.ready) = (role, false);
            self.note_stopped_countdown(id, context.now);
            self.on_roster_change(context);
        }
        Ok(())
    }

    pub fn set_ready(
        &mut self,
        id: PeerId,
        ready: bool,
        context: &RoomContext<'_>,
    ) -> Result<(), Refusal> {
        let locked = self.live_match.is_some();
        let member = self.member(id)?;
        if member.role.team().is_none() {
            return Err(Refusal::NotAPlayer);
        } else if member.ready == ready {
            return Ok(());
        } else if locked {
            return Err(Refusal::Locked);
        } else if ready && context.draining {
            return Err(Refusal::Draining);
        } else if ready && !member.has_playbook {
            return Err(Refusal::NoPlaybook);
        }
        member.ready = ready;
        self.note_stopped_countdown(id, context.now);
        self.on_roster_change(context);
        Ok(())
    }

    pub fn set_level(&mut self, key: PlayerKey, to: Level, context: &mut RoomContext<'_>) {
        let Some(member) = self.roster.members.iter_mut().find(|it| it.key == key) else { return };
        member.level = to;
        self.unseat_if_unfit(key, context);
        self.on_roster_change(context);
    }

    /// Makes a spectator of an official who has lost the right.
    pub(super) fn unseat_if_unfit(&mut self, key: PlayerKey, context: &mut RoomContext<'_>) {
        let Some(member) = self.roster.members.iter().find(|it| it.key == key) else { return };
        let (id, level) = (member.peer, self.level_here(key, member.level));
        let is_unfit = member.role == Role::Official && level < Level::Official;
        if is_unfit && self.set_role(id, Role::Spectator, context).is_err() {
            self.remove_member(id, key, Removal::Demoted, context);
        }
    }

    /// Notes a member's new tenure, which counts from the next match.
    pub fn set_tenure(&mut self, key: PlayerKey, tenure: Tenure) {
        if let Some(details) = self.details.get_mut(&key) {
            details.tenure = tenure;
        }
    }

    pub(super) fn remove_member(
        &mut self,
        id: PeerId,
        key: PlayerKey,
        why: Removal,
        context: &mut RoomContext<'_>,
    ) {
        self.leave(key, context);
        context.out.push(id, PeerOutput::Removed(why));
    }

    pub(super) fn member(&mut self, id: PeerId) -> Result<&mut Member, Refusal> {
        self.roster.members.iter_mut().find(|member| member.peer == id).ok_or(Refusal::NotInRoom)
    }

    /// Keeps an entrant's details, and offers them the room's playbook. Returns whether they have
    /// loaded it already.
    fn register(&mut self, entrant: &Entrant, context: &mut RoomContext<'_>) -> bool {
        let needed = self.needed_playbook(context);
        self.details.insert(entrant.key, entrant.details);
        context.out.push(entrant.peer, PeerOutput::Joined(self.roster.room));
        context.out.push(entrant.peer, PeerOutput::NeedsPlaybook(Arc::clone(&needed)));
        entrant.details.has_loaded(&needed)
    }
}
