//! What happened and what was heard, under names that the replay file fixes for good.

use serde::{Deserialize, Serialize};

use crate::Side;

/// What kind of thing happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// A player started a move.
    Move,
    /// A shot that was going wide.
    Shot,
    /// A shot that was going in.
    ShotOnTarget,
    /// A keeper stopped a shot.
    Save,
    /// The ball hit a post or the bar.
    Woodwork,
    /// A goal. If its player is on the other side, it is an own goal.
    Goal,
    /// A throw-in.
    ThrowIn,
    /// A corner.
    Corner,
    /// A goal kick.
    GoalKick,
    /// An offside.
    Offside,
    /// A foul outside the penalty area.
    Foul,
    /// A foul inside it.
    Penalty,
    /// A caution.
    YellowCard,
    /// A second caution.
    SecondYellow,
    /// A straight red card.
    RedCard,
    /// The first half ended.
    HalfTime,
    /// The match ended.
    FullTime,
    /// A player left the match.
    Left,
    /// The match changed to another playbook.
    NewPlaybook,
    /// A player who had left came back.
    Returned,
    /// The match was level, and went to extra time.
    ExtraTime,
    /// The match was level, and went to a shoot-out.
    ShootOut,
    /// A kick of the shoot-out went in.
    ShootOutGoal,
    /// A kick of the shoot-out did not.
    ShootOutMiss,
    /// Something that only a later release knows.
    #[serde(other)]
    Unknown,
}

/// Where a call has got to, when it has not simply been given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallStatus {
    /// It was put to the officials.
    Referred,
    /// It needed an official, and there was none.
    Unattended,
    /// An official refused it.
    Dismissed,
    /// It was put to a vote.
    Reviewing,
    /// The vote kept it.
    Upheld,
    /// The vote undid it.
    Overturned,
    /// Something that only a later release knows.
    #[serde(other)]
    Unknown,
}

/// Something that happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReplayEvent {
    /// When.
    pub tick: u32,
    /// What.
    pub kind: EventKind,
    /// The team that a goal or a call is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// Who did it, as a position in the cast.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<u8>,
    /// The name of the move that they did it with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<String>,
    /// For a call that was not simply given, where it got to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<CallStatus>,
}

impl ReplayEvent {
    /// An event with nothing but its time and kind.
    pub fn new(tick: u32, kind: EventKind) -> Self {
        Self { tick, kind, side: None, player: None, with: None, verdict: None }
    }

    /// Whether this is a goal being given. A review can still take it away.
    pub fn is_goal(&self) -> bool {
        self.kind == EventKind::Goal && self.verdict.is_none()
    }
}

/// Something that was heard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReplaySound {
    /// When.
    pub tick: u32,
    /// A move's `sound`, or `whistle`, `final_whistle`, `post` or `cheer`.
    pub name: String,
    /// Where, in whole studs along X and Z.
    pub at: [i16; 2],
}
