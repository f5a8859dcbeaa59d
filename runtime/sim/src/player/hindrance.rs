//! What keeps a move from starting.

use setpiece_playbook::{Condition, MoveId, Ticks};

use super::{Player, PlayerContext, conditions, is_feint};

/// Why a move cannot start now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    /// This other move is still running.
    Busy(MoveId),
    /// The match's set-up does not let the team use it.
    Denied,
    /// The player is on the ground.
    Prone,
    /// The player has been sent off.
    SentOff,
    /// Its cooldown, or its category's, has this long to run.
    Cooling(Ticks),
    /// One of its conditions is not true.
    Unmet(Condition),
}

impl Player {
    /// Whether nothing stops a move from starting, if its moveset is equipped.
    pub(crate) fn can_start(&self, context: &PlayerContext<'_>, id: MoveId) -> bool {
        self.hindrance(context, id).is_none()
    }

    #[inline(always)]
    pub(crate) fn hindrance(&self, context: &PlayerContext<'_>, id: MoveId) -> Option<Hindrance> {
        let game = context.game;
        if let Some(now) = self.moves.current
            && !(is_feint(game, id) && !is_feint(game, now.id) && now.can_cancel(game))
        {
            Some(Hindrance::Busy(now.id))
        } else if !game.allows(context.team, id) {
            Some(Hindrance::Denied)
        } else if self.moves.prone > 0 {
            Some(Hindrance::Prone)
        } else if !self.is_playing() {
            Some(Hindrance::SentOff)
        } else if let wait @ Ticks(1..) = self.moves.wait(game, id) {
            Some(Hindrance::Cooling(wait))
        } else {
            conditions::first_unmet(game.timeline(id).conditions, self, context)
                .map(Hindrance::Unmet)
        }
    }
}
