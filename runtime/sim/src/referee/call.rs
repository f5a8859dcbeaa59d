//! What the referee decides, and what people can tell the referee.

use crate::{Aim, Play, PlayerId, Team};

/// How much the referee decides alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Every call is applied at once.
    #[default]
    Full,
    /// Every call waits at the officials' desk, and stands if they do not answer in time.
    Semi,
    /// No call stands until an official says so. Fouls and offsides are only advised.
    Manual,
}

/// What a call is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decision {
    /// A goal.
    #[default]
    Goal,
    /// A throw-in.
    ThrowIn,
    /// A corner.
    Corner,
    /// A goal kick.
    GoalKick,
    /// A free kick for offside.
    Offside,
    /// A free kick for a foul.
    Foul,
    /// A penalty for a foul.
    Penalty,
    /// A free kick against a restart's taker, for playing the ball twice in a row.
    SecondTouch,
}

/// A card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Card {
    /// A caution.
    Yellow,
    /// A second caution, which is a red card.
    SecondYellow,
    /// A straight red card.
    Red,
}

impl Card {
    /// Whether the player must leave the pitch.
    pub fn sends_off(self) -> bool {
        self != Self::Yellow
    }
}

/// One of the referee's decisions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// What it is for.
    pub decision: Decision,
    /// The team that it is given to.
    pub team: Team,
    /// Where it happened.
    pub spot: Aim,
    /// The player that it is against.
    pub offender: Option<PlayerId>,
    /// The card that a foul earns.
    pub card: Option<Card>,
}

impl Call {
    /// A call for a team, with no offender.
    pub fn new(decision: Decision, team: Team, spot: Aim) -> Self {
        Self { decision, team, spot, offender: None, card: None }
    }

    /// Whether this is a goal, a penalty, an offside or a red card.
    pub fn is_reviewable(&self) -> bool {
        matches!(self.decision, Decision::Goal | Decision::Penalty | Decision::Offside)
            || self.card.is_some_and(Card::sends_off)
    }
}

/// Where a call has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is suggested to the officials, and play goes on.
    Advised,
    /// It is at the officials' desk, and play has stopped.
    Referred,
    /// It needs an official, and there is none.
    Unattended,
    /// It has been applied.
    Given,
    /// An official refused it.
    Dismissed,
    /// It is being voted on.
    Reviewing,
    /// A review kept it.
    Upheld,
    /// A review undid it.
    Overturned,
}

/// Who decides a review.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Panel {
    /// The officials alone.
    #[default]
    Officials,
    /// Everyone present.
    Public,
}

/// Something that people or the server tell the referee. It is an input to a tick, like a player's.
///
/// One that does not fit the moment is ignored. Who may send which is for the server to say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ruling {
    /// Who is present from now on.
    Attendance {
        /// How many officials are at the desk.
        officials: u8,
        /// How many people can take part in a public vote, officials included.
        everyone: u8,
    },
    /// Applies the call that is advised or at the desk.
    #[default]
    Confirm,
    /// Refuses the call that is advised or at the desk.
    Dismiss,
    /// Applies an official's own call, in place of any that is waiting. Not in full mode.
    Whistle(Call),
    /// Puts the last call to a vote, if it is reviewable and play has not restarted.
    Review(Panel),
    /// A vote in the review. Only the first from each seat counts.
    Vote {
        /// A number below 128 that is this voter's for the whole review.
        seat: u8,
        /// Whether the voter is an official.
        official: bool,
        /// Whether they would undo the call.
        overturn: bool,
    },
    /// This player's move loses the touch that it has, before it can meet the ball on this tick.
    #[doc(hidden)]
    Deny(PlayerId),
    /// A press from a few ticks ago starts now, with its wind-up shortened by as much.
    ///
    /// The move loses to any other that meets the ball in the same tick. Keepers get no such help.
    #[doc(hidden)]
    LatePress {
        /// Who pressed what.
        play: Play,
        /// How long ago, up to [`MAX_LATENESS`](crate::internal::MAX_LATENESS).
        ticks: u8,
    },
}
