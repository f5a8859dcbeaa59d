//! A replay's events in plain words, for a summary, a timeline or a clip's title.

use std::fmt;

use crate::limits::TICKS_PER_SECOND;
use crate::{CallStatus, EventKind, Replay, ReplayEvent, ReplayHeader, Side};

/// A number of ticks that displays as minutes and seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatchTime(pub u32);

impl fmt::Display for MatchTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0 / TICKS_PER_SECOND;
        f.pad(&format!("{}:{:02}", seconds / 60, seconds % 60))
    }
}

/// One entry of a timeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimelineEntry<'a> {
    /// What it is about.
    pub event: &'a ReplayEvent,
    /// The match clock at the time.
    pub clock: MatchTime,
    /// What happened. It holds names, which may be any text.
    pub text: String,
    /// Whether it belongs in a short account of the match.
    pub major: bool,
}

impl EventKind {
    /// Whether it is rare enough to belong in a short account of a match.
    fn is_major(self) -> bool {
        match self {
            Self::Woodwork
            | Self::Goal
            | Self::Penalty
            | Self::YellowCard
            | Self::SecondYellow
            | Self::RedCard
            | Self::HalfTime
            | Self::ExtraTime
            | Self::ShootOut
            | Self::ShootOutGoal
            | Self::ShootOutMiss
            | Self::FullTime
            | Self::Left
            | Self::Returned
            | Self::NewPlaybook => true,
            Self::Move
            | Self::Shot
            | Self::ShotOnTarget
            | Self::Save
            | Self::Foul
            | Self::Offside
            | Self::ThrowIn
            | Self::Corner
            | Self::GoalKick
            | Self::Unknown => false,
        }
    }
}

impl Replay {
    /// The kicks that each team scored in a shoot-out, if there was one.
    pub fn shoot_out(&self) -> Option<[usize; 2]> {
        let goals = |side| {
            let kicks = self.events().iter().filter(|it| it.kind == EventKind::ShootOutGoal);
            kicks.filter(|it| it.side == Some(side)).count()
        };
        let was_held = self.events().iter().any(|it| it.kind == EventKind::ShootOut);
        was_held.then(|| [Side::Home, Side::Away].map(goals))
    }

    /// The match clock at what a clip is about. The clip itself runs on past that.
    pub fn subject_time(&self) -> MatchTime {
        let subject = self.timeline().filter(|it| it.text == self.header().title).last();
        subject.map_or(MatchTime(self.last_frame().clock), |it| it.clock)
    }

    /// Every event but the start of a move and those of a later release.
    pub fn timeline(&self) -> impl Iterator<Item = TimelineEntry<'_>> {
        let listed = self
            .events()
            .iter()
            .filter(|it| !matches!(it.kind, EventKind::Move | EventKind::Unknown));
        listed.map(|event| {
            let frame = &self.frames()[self.frame_at(event.tick)];
            let major = match event.verdict {
                Some(CallStatus::Reviewing | CallStatus::Upheld | CallStatus::Overturned) => true,
                None | Some(CallStatus::Dismissed) => event.kind.is_major(),
                Some(CallStatus::Referred | CallStatus::Unattended | CallStatus::Unknown) => false,
            };
            // The clock may be standing still, so it goes no farther than the next frame's.
            let next = self.frames().get(self.frame_at(event.tick) + 1).unwrap_or(frame);
            let clock = frame.clock.saturating_add(event.tick - frame.tick).min(next.clock);
            let clock = MatchTime(clock);
            TimelineEntry { event, clock, text: self.header().describe(event), major }
        })
    }
}

impl ReplayHeader {
    /// An event as one short sentence.
    pub fn describe(&self, event: &ReplayEvent) -> String {
        let look = self.look(event.player);
        let tail = |word: &str, name: Option<&String>| {
            name.map(|name| format!(" {word} {name}")).unwrap_or_default()
        };
        let player = |word| tail(word, look.map(|look| &look.name));
        let club = |word| tail(word, event.side.map(|side| &self.club(side).name));
        let with = event.with.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        let is_own = look.zip(event.side).is_some_and(|(look, side)| look.side != side);
        let what = match event.kind {
            EventKind::Move => format!("Move{}{with}", player("by")),
            EventKind::Shot => format!("Shot off target{}{with}", player("by")),
            EventKind::ShotOnTarget => format!("Shot on target{}{with}", player("by")),
            EventKind::Save => format!("Save{}", player("by")),
            EventKind::Woodwork => "Off the woodwork".to_owned(),
            EventKind::Goal if is_own => format!("Own goal{}{}", club("for"), player("by")),
            EventKind::Goal => format!("Goal{}{}{with}", club("for"), player("by")),
            EventKind::ThrowIn => format!("Throw-in{}", club("to")),
            EventKind::Corner => format!("Corner{}", club("to")),
            EventKind::GoalKick => format!("Goal kick{}", club("to")),
            EventKind::Offside => format!("Free kick{} for offside{}", club("to"), player("by")),
            EventKind::Foul => format!("Free kick{} for a foul{}", club("to"), player("by")),
            EventKind::Penalty => format!("Penalty{} for a foul{}", club("to"), player("by")),
            EventKind::YellowCard => format!("Yellow card{}", player("for")),
            EventKind::SecondYellow => format!("Second yellow and a red card{}", player("for")),
            EventKind::RedCard => format!("Red card{}", player("for")),
            EventKind::HalfTime => "Half-time".to_owned(),
            EventKind::ExtraTime => "Level: extra time".to_owned(),
            EventKind::ShootOut => "Level: a shoot-out".to_owned(),
            EventKind::ShootOutGoal => format!("Penalty scored{}{}", club("for"), player("by")),
            EventKind::ShootOutMiss => format!("Penalty missed{}{}", club("for"), player("by")),
            EventKind::FullTime => "Full time".to_owned(),
            EventKind::Left => {
                format!("{} left the match", look.map_or("A player", |look| &look.name))
            }
            EventKind::Returned => {
                format!("{} came back", look.map_or("A player", |look| &look.name))
            }
            EventKind::NewPlaybook => "The playbook changed".to_owned(),
            EventKind::Unknown => "An event from a later release".to_owned(),
        };
        let status = match event.verdict {
            None => return what,
            Some(CallStatus::Referred) => "With the officials",
            Some(CallStatus::Unattended) => "Waiting for an official",
            Some(CallStatus::Dismissed) => "Dismissed",
            Some(CallStatus::Reviewing) => "Under review",
            Some(CallStatus::Upheld) => "Upheld",
            Some(CallStatus::Overturned) => "Overturned",
            Some(CallStatus::Unknown) => "Undecided",
        };
        format!("{status}: {what}")
    }
}
