//! What happened on a tick.

use std::ops::Deref;

use arrayvec::ArrayVec;

use crate::training::{PieceId, PieceKind};
use crate::{Call, MAX_PLAYERS, Play, PlayerId, Restart, Team, Verdict};

/// Something that happened to a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveEvent {
    /// It started.
    Started,
    /// It was cancelled in its wind-up, and its cooldown was returned.
    Cancelled,
    /// It was a dive, and was braked in mid-flight.
    Braked,
    /// It played the ball.
    Touched,
    /// It would have played the ball on this tick, but another move got there first.
    Beaten,
    /// It reached the ball, but the owner's body was in the way.
    Shielded,
}

/// Something that happened in a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Something happened to a player's move.
    Move(Play, MoveEvent),
    /// A slide met an opponent before the ball.
    Foul {
        /// The slide.
        by: Play,
        /// The player brought down.
        on: PlayerId,
    },
    /// The ball came off a body that was not playing it.
    Deflected(PlayerId),
    /// The ball came off a post or the bar.
    Woodwork,
    /// A goal was given. A review can still overturn it.
    Goal {
        /// The team that it counts for.
        team: Team,
        /// The last deliberate touch. If it was an opponent's, this is an own goal.
        by: Option<Play>,
    },
    /// A ball was played away, and is heading for the goal or close to it.
    Shot {
        /// The move that played it.
        by: Play,
        /// Whether it would go in if nobody touched it.
        on_target: bool,
    },
    /// A ball was played away, and is not a shot.
    Pass(Play),
    /// A team-mate was the next to touch a pass.
    Received(PlayerId),
    /// The keeper was the next to touch a shot on target.
    Save(PlayerId),
    /// A call was made, or moved on a step.
    Referee(Call, Verdict),
    /// A foul went into its offender's record with no restart of its own, because a goal followed or
    /// a graver foul came with it.
    Booked(Call),
    /// The first half ended, of the match or of extra time.
    HalfTime,
    /// The match is level at the end of its length, and extra time follows.
    ExtraTime,
    /// The match is level at its end, and a shoot-out follows.
    ShootOut,
    /// A kick of the shoot-out is over.
    ShootOutKick {
        /// Who took it.
        by: PlayerId,
        /// Whether it went in.
        scored: bool,
    },
    /// A team was given a restart.
    Restart(Restart, Team),
    /// In training, a launcher fired, or a ball came off another piece.
    #[doc(hidden)]
    Piece(PieceId, PieceKind),
    /// The match ended.
    #[default]
    FullTime,
}

impl Event {
    /// Whether every player and move that this names is in a game.
    #[doc(hidden)]
    pub fn fits(&self, game: &crate::Game) -> bool {
        let is_player = |player: PlayerId| player.index() < game.setup().lineup.len();
        let is_play = |play: Play| is_player(play.player) && game.playbook().get(play.id).is_some();
        match *self {
            Self::Move(play, _) | Self::Shot { by: play, .. } | Self::Pass(play) => is_play(play),
            Self::Foul { by, on } => is_play(by) && is_player(on),
            Self::Deflected(player)
            | Self::Received(player)
            | Self::Save(player)
            | Self::ShootOutKick { by: player, .. } => is_player(player),
            Self::Goal { by, .. } => by.is_none_or(is_play),
            Self::Referee(call, _) | Self::Booked(call) => call.offender.is_none_or(is_player),
            Self::Piece(..) => game.routine().is_some(),
            Self::Woodwork
            | Self::HalfTime
            | Self::ExtraTime
            | Self::ShootOut
            | Self::Restart(..)
            | Self::FullTime => true,
        }
    }
}

/// The events of one tick, in order. It never allocates.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Events(ArrayVec<Event, { Events::MAX }>);

impl Events {
    /// The most events in a tick: every player can cancel, start, meet the ball and foul, and the
    /// ball can rebound on each leg of its path.
    #[doc(hidden)]
    pub const MAX: usize = MAX_PLAYERS * 4 + 40;

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Only a dozen balls all rebounding at once could fill the list. State never depends on it.
    pub(crate) fn push(&mut self, event: Event) {
        let _ = self.0.try_push(event);
    }

    pub(crate) fn extend(&mut self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.push(event));
    }
}

impl Deref for Events {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}
