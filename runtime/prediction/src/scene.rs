//! What a client shows its caller of a match: one tick's state, and one frame to draw.

use setpiece_protocol::Starter;
use setpiece_sim::{Ball, Game, Player, PlayerId, State};

/// A match at one moment.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// The playbook, the pitch and the set-up.
    pub game: &'a Game,
    /// Where everything is.
    pub state: &'a State,
    /// The body that this client controls. A watcher has none.
    pub player: Option<PlayerId>,
    /// Who is behind each body, in the order of the state's players.
    pub lineup: &'a [Starter],
}

/// What to draw in one frame.
///
/// This client's own player and the balls are predicted. Other players are where they were a
/// moment ago, between two snapshots. Ask [`Player::limb`] where each part of a body is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene<'a> {
    /// The newest tick, for the score, the clock, the phase and this player's cooldowns.
    pub view: View<'a>,
    /// Every body, in the order of the line-up, with cosmetic poses on those that play no move.
    pub players: Vec<Player>,
    /// Every ball, the match ball first.
    pub balls: Vec<Ball>,
    /// The scorer, the penalty taker, or an official's choice.
    pub spotlight: Option<PlayerId>,
}
