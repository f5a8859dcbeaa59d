//! The creator's changes to a room's settings and password.

use setpiece_protocol::{Password, PeerId, Refusal, RoomSettings};
use setpiece_sim::Team;

use super::Room;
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
        context: &RoomContext<'_>,
    ) -> Result<(), Refusal> {
        self.check_creator(by)?;
        (self.password, self.roster.has_password) = (password, password.is_some());
        self.on_roster_change(context);
        Ok(())
    }

    pub(super) fn check_creator(&self, id: PeerId) -> Result<(), Refusal> {
        if self.roster.creator == id { Ok(()) } else { Err(Refusal::NotCreator) }
    }
}
