//! How established a player is, which decides whose data makes way for whose.

/// Keys cost nothing, so what new ones leave behind must never displace what regulars have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tenure {
    /// Their key is a throwaway.
    Guest,
    /// Storage has only just met their key, or has yet to say.
    Newcomer,
    /// They have a level, or storage has known them for some time.
    Regular,
}
