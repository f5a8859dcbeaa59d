//! How long a server has known a player, which decides whose data is dropped first at a limit.

/// How established a player is. Anyone can make keys for free, so data from new keys must never
/// displace a regular's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tenure {
    /// Their key is a throwaway.
    Guest,
    /// Storage has only just met their key, or has yet to say.
    Newcomer,
    /// They have a level, or storage has known them for some time.
    Regular,
}
