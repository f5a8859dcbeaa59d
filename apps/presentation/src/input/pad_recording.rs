//! A gamepad's events as text, to play in place of a pad.

use std::collections::VecDeque;
use std::str::FromStr;

use super::pad::{PadAxis, PadButton, PadEvent};

const AXES: [(PadAxis, &str); 6] = [
    (PadAxis::LeftX, "LeftX"),
    (PadAxis::LeftY, "LeftY"),
    (PadAxis::RightX, "RightX"),
    (PadAxis::RightY, "RightY"),
    (PadAxis::LeftTrigger, "LeftZ"),
    (PadAxis::RightTrigger, "RightZ"),
];

/// Events in order, a line each: the seconds from the start, and then `A down`, `LB up`,
/// `LeftY 0.8`, `RightZ 1` for a trigger, or `lost`. A line that starts with `#` is a comment.
#[derive(Clone, Debug, Default)]
pub struct PadRecording(VecDeque<(f32, PadEvent)>);

impl PadRecording {
    /// Takes the events that are due by this many seconds from the start.
    pub fn take_until(&mut self, seconds: f32) -> impl Iterator<Item = PadEvent> {
        std::iter::from_fn(move || self.0.pop_front_if(|it| it.0 <= seconds).map(|it| it.1))
    }
}

impl FromStr for PadRecording {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lines = text.lines().map(str::trim).zip(1..);
        let lines = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        let read = |(line, number)| {
            read_line(line)
                .ok_or_else(|| format!("line {number} is not an event such as `1.5 A down`"))
        };
        lines.map(read).collect::<Result<_, _>>().map(Self)
    }
}

fn read_line(line: &str) -> Option<(f32, PadEvent)> {
    let words: Vec<_> = line.split_whitespace().collect();
    let event = match words[1..] {
        ["lost"] => PadEvent::Lost,
        [name, state @ ("down" | "up")] => {
            PadEvent::Button(PadButton::ALL.iter().find(|it| it.1 == name)?.0, state == "down")
        }
        [name, value] => {
            PadEvent::Axis(AXES.iter().find(|it| it.1 == name)?.0, value.parse().ok()?)
        }
        _ => return None,
    };
    Some((words[0].parse().ok()?, event))
}
