//! What a check reports about a move or the rules.

/// What sort of thing is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The active window, or a touch in it, has no ticks.
    EmptyWindow,
    /// Values that are each in range do not fit together.
    Inconsistent,
}

/// Something wrong with a move or the rules.
#[derive(Clone, Debug)]
pub struct Fault {
    /// What sort of thing is wrong.
    pub kind: FaultKind,
    /// The keys involved, the likeliest culprit first. A rule's key is `section.key`.
    pub keys: &'static [&'static str],
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: &'static str,
}

impl Fault {
    pub(crate) fn inconsistent(
        keys: &'static [&'static str],
        message: String,
        help: &'static str,
    ) -> Self {
        Self { kind: FaultKind::Inconsistent, keys, message, help }
    }

    /// A fault in the rows of `keys[0]`, unless each of their `times` is later than the last.
    pub(crate) fn unless_in_order(
        keys: &'static [&'static str],
        times: impl Iterator<Item = f32>,
    ) -> Option<Self> {
        (!times.is_sorted_by(|a, b| a < b)).then(|| {
            let message = format!("the rows of `{}` are not in order of time", keys[0]);
            Self::inconsistent(keys, message, "give each row a later `at` than the row before it")
        })
    }
}
