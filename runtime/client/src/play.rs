//! What a front end needs during a match: the scene to draw, the ping, statistics, poses and cues.

use std::time::Duration;

use setpiece_playbook::Part;
use setpiece_prediction::Scene;
use setpiece_protocol::{Cue, CueError, LobbyRequest, PlayerStatistics};
use setpiece_sim::PlayerId;

use crate::Client;

impl Client {
    /// What to draw now. Call it once a frame, after [`update`](Self::update), at any frame rate.
    pub fn scene(&self) -> Option<Scene<'_>> {
        self.core.scene(self.started.elapsed())
    }

    /// The round trip to the server, as QUIC measures it. It is for showing, and steers nothing.
    pub fn ping(&self) -> Duration {
        self.verified.connection.rtt()
    }

    /// Asks to stop the match, or to let it go on. Only a player who is alone in the room can stop
    /// it, and it goes on when anyone joins.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.core.request(&LobbyRequest::Pause(is_paused));
    }

    /// Whether the match is stopped for this player.
    pub fn is_paused(&self) -> bool {
        self.core.is_paused()
    }

    /// Asks for [`statistics`](Self::statistics) to be brought up to date.
    pub fn fetch_statistics(&mut self) {
        self.core.request(&LobbyRequest::Statistics);
    }

    /// Each player's figures in the order of the line-up, as they were last fetched. The final ones
    /// come unasked, before [`Event::MatchEnded`](crate::Event::MatchEnded).
    pub fn statistics(&self) -> &[PlayerStatistics] {
        self.core.statistics()
    }

    /// Bends a part of this player's body for show, in radians, until it is set again.
    ///
    /// Zeros put it back. Those nearby and watchers see it, and it never moves a hitbox.
    pub fn set_pose(&mut self, part: Part, angles: [f32; 2]) {
        self.core.set_pose(part, angles);
    }

    /// Sends an event of the game's own to the room. It comes back as an [`Event::Cue`].
    ///
    /// The server drops the cues of a muted player, and any past about 256 bytes a second.
    ///
    /// [`Event::Cue`]: crate::Event::Cue
    pub fn send_cue(&mut self, cue: &Cue) -> Result<(), CueError> {
        self.core.send_cue(cue)
    }

    /// As an official, has one player's poses go to everyone, or nobody's.
    pub fn set_spotlight(&mut self, player: Option<PlayerId>) {
        self.core.set_spotlight(player);
    }
}
