//! Whether the ball is in play, and if not, why.

use crate::{Aim, PlayerId, Team};

/// How a stopped ball comes back into play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Restart {
    /// From the centre spot.
    KickOff,
    /// From the taker's hands, where the ball crossed the touchline.
    ThrowIn,
    /// From the corner, after a defender put the ball over the goal line.
    Corner,
    /// From in front of the goal, after an attacker put the ball over the goal line.
    GoalKick,
    /// From the place of a foul or an offside.
    FreeKick,
    /// From the penalty spot, after a foul in the offender's own area.
    Penalty,
    /// From where play was stopped for a call that did not stand.
    DropBall,
}

/// A restart that is waiting to be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SetPiece {
    /// Which restart.
    pub kind: Restart,
    /// The team that takes it.
    pub team: Team,
    /// The player who is put at the ball.
    pub taker: PlayerId,
    /// Where it is taken from.
    pub spot: Aim,
    /// Whether the ball and the taker are at the spot yet.
    pub placed: bool,
    /// Ticks until the whistle. Nobody can touch the ball before that.
    pub wait: u16,
    /// Ticks from the whistle until it is taken automatically.
    pub left: u16,
}

/// Whether the ball is in play, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Anyone can play the ball.
    Playing,
    /// Only one team can play the ball, and the other keeps its distance.
    Restart(SetPiece),
    /// A goal is being celebrated.
    Goal {
        /// The team that scored.
        team: Team,
        /// Ticks until the line-up for the kick-off.
        left: u16,
    },
    /// Play is stopped while a call waits at the officials' desk.
    Deciding {
        /// Ticks until the call stands by itself. In manual mode it never does.
        left: u16,
    },
    /// Play is stopped while a call is put to a vote.
    Review {
        /// Ticks until the vote closes.
        left: u16,
    },
    /// The match is over.
    FullTime,
    /// The clock is stopped between two periods, or between two kicks of a shoot-out.
    Break {
        /// Ticks until play goes on.
        left: u16,
    },
}

impl Phase {
    /// Whether a player of `team` can touch the match ball.
    pub fn lets_play(self, player: PlayerId, team: Team) -> bool {
        match self {
            Self::Playing => true,
            Self::Restart(piece) => {
                let anyone = !matches!(piece.kind, Restart::Penalty | Restart::ThrowIn);
                piece.wait == 0 && piece.team == team && (anyone || piece.taker == player)
            }
            Self::Goal { .. }
            | Self::Deciding { .. }
            | Self::Review { .. }
            | Self::FullTime
            | Self::Break { .. } => false,
        }
    }

    /// The restart that is waiting to be taken.
    pub fn set_piece(self) -> Option<SetPiece> {
        if let Self::Restart(piece) = self { Some(piece) } else { None }
    }
}
