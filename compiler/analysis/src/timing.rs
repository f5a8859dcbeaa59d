//! The three values that a move takes from its category.

use setpiece_playbook::limits::{COOLDOWN, DURATION, FREQUENCY};
use setpiece_playbook::settings::Range;
use setpiece_playbook::{Category, Named, Timing};

/// The keys of a move whose values come from its category.
pub const TIMING: [&str; 3] = ["cooldown", "duration", "frequency"];

/// One of the three values that a category gives its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TimingField {
    /// The time until the move can start again.
    Cooldown,
    /// How long the move takes.
    Duration,
    /// How stiff the joint springs are.
    Frequency,
}

impl Named for TimingField {
    const ALL: &'static [Self] = &[Self::Cooldown, Self::Duration, Self::Frequency];
    const NAMES: &'static [&'static str] = &TIMING;

    fn index(self) -> usize {
        self as usize
    }

    fn about(self) -> &'static str {
        match self {
            Self::Cooldown => "The time from a move's start until the same move can start again.",
            Self::Duration => {
                "How long a move takes. Its wind-up, active window and pose stretch to fit."
            }
            Self::Frequency => {
                "How stiff the joint springs are. A higher one gets a limb to its pose sooner."
            }
        }
    }
}

impl TimingField {
    /// The values that it may have, in seconds or hertz.
    pub fn range(self) -> Range {
        [COOLDOWN, DURATION, FREQUENCY][self.index()]
    }

    /// This value of `timing`, in seconds or hertz.
    pub fn of(self, timing: Timing) -> f64 {
        match self {
            Self::Cooldown => timing.cooldown.seconds(),
            Self::Duration => timing.duration.seconds(),
            Self::Frequency => timing.frequency.get(),
        }
    }

    /// This value of a category's suggested timing.
    pub fn suggested(self, category: Category) -> f64 {
        self.of(category.suggested())
    }
}
