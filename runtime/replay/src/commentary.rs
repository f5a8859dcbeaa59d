//! A replay's events in plain words, for a summary, a timeline or a clip's title.

use std::fmt;

use crate::limits::TICKS_PER_SECOND;
use crate::{Event, Header, Kind, Replay, Verdict};

/// A number of ticks that displays as minutes and seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time(pub u32);

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0 / TICKS_PER_SECOND;
        f.pad(&format!("{}:{:02}", seconds / 60, seconds % 60))
    }
}

/// One entry of a timeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line<'a> {
    /// What it is about.
    pub event: &'a Event,
    /// The match clock at the time.
    pub clock: Time,
    /// What happened. It holds names, which may be any text.
    pub text: String,
    /// Whether it belongs in a short account of the match.
    pub major: bool,
}

impl Replay {
    /// Every event worth telling, which leaves out the start of each move.
    pub fn timeline(&self) -> impl Iterator<Item = Line<'_>> {
        let told = self.events().iter().filter(|it| !matches!(it.kind, Kind::Move | Kind::Unknown));
        told.map(|event| {
            let frame = &self.frames()[self.frame_at(event.tick)];
            let is_routine =
                matches!(
                    event.kind,
                    Kind::Shot | Kind::ShotOnTarget | Kind::Save | Kind::Foul | Kind::Offside
                ) || matches!(event.kind, Kind::ThrowIn | Kind::Corner | Kind::GoalKick);
            let major = match event.verdict {
                Some(Verdict::Reviewing | Verdict::Upheld | Verdict::Overturned) => true,
                None | Some(Verdict::Dismissed) => !is_routine,
                Some(_) => false,
            };
            let clock = Time(frame.clock.saturating_add(event.tick - frame.tick));
            Line { event, clock, text: self.header().describe(event), major }
        })
    }
}

impl Header {
    /// An event as one short sentence.
    pub fn describe(&self, event: &Event) -> String {
        let look = self.look(event.player);
        let tail = |word: &str, name: Option<&String>| {
            name.map(|name| format!(" {word} {name}")).unwrap_or_default()
        };
        let player = |word| tail(word, look.map(|look| &look.name));
        let club = |word| tail(word, event.side.map(|side| &self.club(side).name));
        let with = event.with.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        let is_own = look.zip(event.side).is_some_and(|(look, side)| look.side != side);
        let what = match event.kind {
            Kind::Move => format!("Move{}{with}", player("by")),
            Kind::Shot => format!("Shot off target{}{with}", player("by")),
            Kind::ShotOnTarget => format!("Shot on target{}{with}", player("by")),
            Kind::Save => format!("Save{}", player("by")),
            Kind::Woodwork => "Off the woodwork".to_owned(),
            Kind::Goal if is_own => format!("Own goal{}{}", club("for"), player("by")),
            Kind::Goal => format!("Goal{}{}{with}", club("for"), player("by")),
            Kind::ThrowIn => format!("Throw-in{}", club("to")),
            Kind::Corner => format!("Corner{}", club("to")),
            Kind::GoalKick => format!("Goal kick{}", club("to")),
            Kind::Offside => format!("Free kick{} for offside{}", club("to"), player("by")),
            Kind::Foul => format!("Free kick{} for a foul{}", club("to"), player("by")),
            Kind::Penalty => format!("Penalty{} for a foul{}", club("to"), player("by")),
            Kind::YellowCard => format!("Yellow card{}", player("for")),
            Kind::SecondYellow => format!("Second yellow and a red card{}", player("for")),
            Kind::RedCard => format!("Red card{}", player("for")),
            Kind::HalfTime => "Half-time".to_owned(),
            Kind::FullTime => "Full time".to_owned(),
            Kind::Left => format!("{} left the match", look.map_or("A player", |look| &look.name)),
            Kind::Returned => format!("{} came back", look.map_or("A player", |look| &look.name)),
            Kind::NewPlaybook => "The playbook changed".to_owned(),
            Kind::Unknown => "An event from a later release".to_owned(),
        };
        let stage = match event.verdict {
            None => return what,
            Some(Verdict::Referred) => "With the officials",
            Some(Verdict::Unattended) => "Waiting for an official",
            Some(Verdict::Dismissed) => "Dismissed",
            Some(Verdict::Reviewing) => "Under review",
            Some(Verdict::Upheld) => "Upheld",
            Some(Verdict::Overturned) => "Overturned",
            Some(Verdict::Unknown) => "Undecided",
        };
        format!("{stage}: {what}")
    }
}
