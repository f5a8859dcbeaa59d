//! The creator's changes to a room's settings, password and referee.

use setpiece_protocol::{Level, Password, PeerId, PlayerKey, Refusal, Role, RoomSettings};
use setpiece_sim::Team;

use super::{Room, seating};
use crate::room_io::RoomContext;

impl Room {
    pub fn configure(
        &mut self,
        by: PeerId,
        settings: RoomSettings,
        context: &RoomContext<'_>,
    ) -> Result<(), Refusal> {
        self.check_creator(by)?;
        let settings = context.config.approve(settings)?;
        let size = |team| self.roster.players().filter(|it| it.role.team() == Some(team)).count();
        if self.live_match.is_some() {
            return Err(Refusal::Locked);
        } else if Team::BOTH.into_iter().any(|team| size(team) > settings.team_size.into()) {
            return Err(Refusal::TeamTooLarge);
        } else if settings != self.roster.settings {
            self.roster.settings = settings;
            // Everyone must agree to the new settings.
            self.roster.members.iter_mut().for_each(|member| member.ready = false);
            self.on_roster_change(context);
        }
        Ok(())
    }

    pub fn set_password(
        &mut self,
        by: PeerId,
        password: Option<Password>,
        context: &mut RoomContext<'_>,
    ) -> Result<(), Refusal> {
        self.check_creator(by)?;
        if password.is_none() && self.roster.appointed.is_some() {
            self.appoint(by, None, context)?;
        }
        (self.password, self.roster.has_password) = (password, password.is_some());
        self.on_roster_change(context);
        Ok(())
    }

    /// Puts a member at the desk, in place of whoever was appointed before. Not during a match, or a
    /// creator could dismiss a referee for a call.
    pub fn appoint(
        &mut self,
        by: PeerId,
        referee: Option<PeerId>,
        context: &mut RoomContext<'_>,
    ) -> Result<(), Refusal> {
        self.check_creator(by)?;
        let key = |id| self.member(id).map(|it| it.key).map_err(|_| Refusal::NoSuchPlayer);
        let key = referee.map(key).transpose()?;
        if self.password.is_none() {
            return Err(Refusal::NotPrivate);
        } else if self.live_match.is_some() {
            return Err(Refusal::Locked);
        } else if key == self.roster.appointed {
            return Ok(());
        } else if referee.is_some() {
            seating::assign_role(&self.roster, Some(Role::Official), Level::Official, referee)?;
        }
        let former = std::mem::replace(&mut self.roster.appointed, key);
        for member in &mut self.roster.members {
            // Everyone must agree to the new referee.
            member.ready = false;
            if Some(member.key) == key {
                member.role = Role::Official;
            }
        }
        if let Some(former) = former {
            self.unseat_if_unfit(former, context);
        }
        self.on_roster_change(context);
        Ok(())
    }

    /// The level that decides which roles someone may take in this room.
    pub(super) fn level_here(&self, key: PlayerKey, level: Level) -> Level {
        if self.roster.appointed == Some(key) { level.max(Level::Official) } else { level }
    }

    pub(super) fn check_creator(&self, id: PeerId) -> Result<(), Refusal> {
        if self.roster.creator == id { Ok(()) } else { Err(Refusal::NotCreator) }
    }
}
