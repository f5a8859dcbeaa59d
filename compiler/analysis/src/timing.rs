//! The values that a move takes from its category.

use setpiece_playbook::limits::{COOLDOWN, DURATION, FREQUENCY};
use setpiece_playbook::settings::Range;
use setpiece_playbook::{
    Category, CategoryDefinition, Micros, MoveEntry, Named, Overrides, Playbook, Timing,
};

/// The keys of a move whose values come from its category.
pub const TIMING: [&str; 4] = ["cooldown", "duration", "frequency", "shared_cooldown"];

/// One of the values that a category gives its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TimingField {
    /// The time until the move can start again.
    Cooldown,
    /// How long the move takes.
    Duration,
    /// How stiff the joint springs are.
    Frequency,
    /// The time until any move of the category can start.
    SharedCooldown,
}

impl Named for TimingField {
    const ALL: &'static [Self] =
        &[Self::Cooldown, Self::Duration, Self::Frequency, Self::SharedCooldown];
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
            Self::SharedCooldown => {
                "The time from the start of any of this category's moves until any of them can \
                 start. A move waits for the longer of this and its own cooldown. It is 0 if unset."
            }
        }
    }
}

impl TimingField {
    /// How many there are.
    pub const COUNT: usize = TIMING.len();

    /// Those that a move can have its own value of.
    pub const OWN: [Self; 3] = [Self::Cooldown, Self::Duration, Self::Frequency];

    /// The table of `balance.toml` that gives single moves their own, if there is one.
    pub fn own_table(self) -> Option<&'static str> {
        ["cooldowns", "durations", "frequencies"].get(self.index()).copied()
    }

    /// Whether it is among a move's own values.
    pub fn is_in(self, overrides: Overrides) -> bool {
        [overrides.cooldown, overrides.duration, overrides.frequency, false][self.index()]
    }

    /// Whether every category must state it. One that need not is 0 by default.
    pub fn is_required(self) -> bool {
        match self {
            Self::Cooldown | Self::Duration | Self::Frequency => true,
            Self::SharedCooldown => false,
        }
    }

    /// The values that it may have, in seconds or hertz.
    pub fn range(self) -> Range {
        [COOLDOWN, DURATION, FREQUENCY, COOLDOWN][self.index()]
    }

    /// This value of a category, in seconds or hertz.
    pub fn of_category(self, category: &CategoryDefinition) -> f64 {
        self.of(category.timing, category.shared_cooldown)
    }

    /// This value of one of `playbook`'s moves, in seconds or hertz.
    pub fn of_move(self, playbook: &Playbook, each: &MoveEntry<'_>) -> f64 {
        self.of(each.timing, playbook[each.category].shared_cooldown)
    }

    fn of(self, timing: Timing, shared_cooldown: Micros) -> f64 {
        match self {
            Self::Cooldown => timing.cooldown.seconds(),
            Self::Duration => timing.duration.seconds(),
            Self::Frequency => timing.frequency.get(),
            Self::SharedCooldown => shared_cooldown.seconds(),
        }
    }

    /// This value of a category's suggested timing.
    pub fn suggested(self, category: Category) -> f64 {
        self.of(category.suggested(), Micros(0))
    }
}
