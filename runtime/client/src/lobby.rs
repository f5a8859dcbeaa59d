//! What a client can ask for outside a match. Each answer comes as an [`Event`](crate::Event).

use setpiece_protocol::{
    Access, Change, Level, Line, LobbyRequest, Name, Order, Password, PeerId, PlayerKey, Profile,
    Role, RoomId, RoomSettings,
};

use crate::Client;

impl Client {
    /// Asks for [`Event::Rooms`](crate::Event::Rooms).
    pub fn list_rooms(&mut self) {
        self.core.request(&LobbyRequest::List);
    }

    /// Asks to make a room and join it. With no `role`, this client plays.
    pub fn create_room(&mut self, settings: RoomSettings, role: Option<Role>) {
        self.core.request(&LobbyRequest::Create(settings, role, None));
    }

    /// As [`create_room`](Self::create_room), for a room that needs `password` to join.
    pub fn create_private_room(
        &mut self,
        settings: RoomSettings,
        role: Option<Role>,
        password: Password,
    ) {
        self.core.request(&LobbyRequest::Create(settings, role, Some(password)));
    }

    /// Asks to join a room. With no `role`, this client plays for the smaller team.
    pub fn join(&mut self, room: RoomId, role: Option<Role>) {
        self.core.request(&LobbyRequest::Join(room, role, None));
    }

    /// As [`join`](Self::join), for a room that has a password.
    pub fn join_private(&mut self, room: RoomId, role: Option<Role>, password: Password) {
        self.core.request(&LobbyRequest::Join(room, role, Some(password)));
    }

    /// Asks to play in the fullest open room with teams of this size, or else in a new one.
    pub fn quick_join(&mut self, team_size: u8) {
        self.core.request(&LobbyRequest::QuickJoin(team_size));
    }

    /// Asks for another role in the same room. A player who gets one is no longer ready.
    pub fn set_role(&mut self, role: Role) {
        self.core.request(&LobbyRequest::SetRole(role));
    }

    /// Says whether this player is ready. It must be said again after each match.
    pub fn set_ready(&mut self, ready: bool) {
        self.core.request(&LobbyRequest::SetReady(ready));
    }

    /// Asks to leave the room, and stays connected.
    pub fn leave_room(&mut self) {
        self.core.request(&LobbyRequest::Leave);
    }

    /// As the room's creator, changes its settings. Nobody is ready afterwards.
    pub fn configure_room(&mut self, settings: RoomSettings) {
        self.core.request(&LobbyRequest::Configure(settings));
    }

    /// As the room's creator, changes or removes its password. Those who are in stay in.
    pub fn set_password(&mut self, password: Option<Password>) {
        self.core.request(&LobbyRequest::SetPassword(password));
    }

    /// As the room's creator, removes a member who is not ready, and keeps them out for a minute.
    pub fn remove_idler(&mut self, idler: PeerId) {
        self.core.request(&LobbyRequest::Remove(idler));
    }

    /// As the creator of a private room, makes a member its referee, or with `None` nobody.
    ///
    /// They may be an official in this room, and have no power outside it. Nobody is ready afterwards.
    pub fn appoint_referee(&mut self, referee: Option<PeerId>) {
        self.core.request(&LobbyRequest::Appoint(referee));
    }

    /// Sends a line of chat to the room, or only to this client's side of it.
    pub fn say(&mut self, text: Line, team_only: bool) {
        self.core.say(text, team_only);
    }

    /// Kicks, bans, mutes or promotes another player, if this one has the power.
    pub fn moderate(&mut self, order: Order) {
        self.core.moderate(&order);
    }

    /// Asks for changes to the profile, and returns the number that their
    /// [`Event::Saved`](crate::Event::Saved) will carry. Until that comes they are not safe.
    pub fn save_profile(&mut self, changes: Vec<Change>) -> u32 {
        self.core.save_profile(changes)
    }

    /// The profile as the server has committed it, once it has arrived.
    pub fn profile(&self) -> Option<(&Profile, Access)> {
        self.core.profile()
    }

    /// The player's public key, which is what an operator needs to make them a member.
    pub fn key(&self) -> PlayerKey {
        self.params.secret.key()
    }

    /// The name that was asked for, unless the player came back to a match under another.
    pub fn name(&self) -> &Name {
        self.core.name().unwrap_or(&self.params.options.name)
    }

    /// The player's power on this server.
    pub fn level(&self) -> Level {
        self.core.level()
    }

    /// Whether the server gave this connection the place that the player's last one had.
    ///
    /// If so the roster follows unasked, as does the match if one is on.
    pub fn resumed(&self) -> bool {
        self.core.resumed()
    }
}
