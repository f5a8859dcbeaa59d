//! A set position from which a match plays on.

use setpiece_sim::{Ball, Heading, PlayerId, State, Vec3};

/// Where some of the players stand, and where the ball is.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// Each is put at rest at this position, facing this way. The others stay where they are.
    pub players: Vec<(PlayerId, Vec3, Heading)>,
    /// The match ball.
    pub ball: Ball,
}

impl Scenario {
    /// A ball at rest at `position`, with no player moved.
    pub fn ball_at(position: Vec3) -> Self {
        Self { players: Vec::new(), ball: Ball::new(position, Vec3::ZERO) }
    }

    /// Adds a player.
    #[must_use]
    pub fn with_player(mut self, player: PlayerId, position: Vec3, facing: Heading) -> Self {
        self.players.push((player, position, facing));
        self
    }

    /// Places the players and the ball in `state`.
    pub fn apply(&self, state: &mut State) {
        for &(player, position, facing) in &self.players {
            state.place_player(player, position, Vec3::ZERO, facing);
        }
        state.place_ball(self.ball);
    }
}
