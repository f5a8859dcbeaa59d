//! What happened on a tick.

use std::ops::Deref;

use arrayvec::ArrayVec;

use crate::{MAX_PLAYERS, Play, PlayerId, Restart, Team};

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
    /// The whole ball crossed the line between the posts.
    Goal {
        /// The team that it counts for.
        team: Team,
        /// The last deliberate touch. If it was an opponent's, this is an own goal.
        by: Option<Play>,
    },
    /// The ball was placed for a team to play.
    Restart(Restart, Team),
    /// The match ended.
    #[default]
    FullTime,
}

/// The events of one tick, in order. It never allocates.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Events(ArrayVec<Event, { Events::MAX }>);

impl Events {
    /// The most events in a tick: every player can cancel, start, meet the ball and foul, and the
    /// ball can rebound on each leg of its path.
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
