//! A move's values once they are read, and the timing that they have been checked with.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use setpiece_playbook::{
    Action, Chord, Condition, EncodedValues, Form, Hertz, Kind, PadInput, Set, Ticks,
};

/// Empty until its move's table has been read alone, with no mistake and with no reference in a row.
pub(crate) type MoveSlot = OnceLock<MoveValues>;

/// A move's table, read over its kind's defaults.
///
/// Every run looks at each move, and waits mostly for memory. So what it needs of one that has not
/// changed is here, in a row with the file's other moves, and the rest is behind `tables`.
pub(crate) struct MoveValues {
    tables: Box<(Form, Option<Action>)>,
    pub kind: Option<Kind>,
    pub input: Option<Chord>,
    pub pad: Option<PadInput>,
    /// Its own `when`, and its kind's.
    pub conditions: Set<Condition>,
    pub is_external: bool,
    /// Each key that is a formula, with the value that it had. The rest holds only while they do.
    pub formulas: Box<[(&'static str, f64)]>,
    /// Whether the table has no formula, `fields` or `formerly`, so that no pass need search it.
    pub is_plain: bool,
    pub encoded: EncodedValues,
    pub passed: PassedTiming,
}

impl MoveValues {
    /// Those of a move that has no formula, `fields` or `formerly`.
    pub fn new(form: Form, action: Option<Action>, is_external: bool) -> Self {
        let kind = action.as_ref().map(Action::kind);
        Self {
            kind,
            input: form.input,
            pad: form.pad,
            conditions: kind.map_or(form.when, |kind| kind.needs().union(form.when)),
            is_external,
            formulas: Box::default(),
            is_plain: true,
            encoded: EncodedValues::new(&form, action.as_ref()),
            passed: PassedTiming::default(),
            tables: Box::new((form, action)),
        }
    }

    pub fn form(&self) -> &Form {
        &self.tables.0
    }

    /// Its kind's own values, if it has a kind that could be read.
    pub fn action(&self) -> Option<&Action> {
        self.tables.1.as_ref()
    }
}

/// The last duration and frequency with which the checks of a move's values found nothing.
#[derive(Default)]
pub(crate) struct PassedTiming(AtomicU64);

impl PassedTiming {
    pub fn is(&self, duration: Ticks, frequency: Hertz) -> bool {
        self.0.load(Ordering::Relaxed) == packed(duration, frequency)
    }

    pub fn set(&self, duration: Ticks, frequency: Hertz) {
        self.0.store(packed(duration, frequency), Ordering::Relaxed);
    }
}

/// A frequency is exact in millionths, which fit in 32 bits. None is zero, so no pair is the default.
fn packed(duration: Ticks, frequency: Hertz) -> u64 {
    u64::from(duration.0) << u32::BITS | (frequency.get() * 1e6 + 0.5) as u64
}
