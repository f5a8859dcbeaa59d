//! Kicks, bans, mutes and promotions.
//!
//! Standings have one owner. Without storage that is the hub, in [`StandingsInMemory`]. With it,
//! the hub changes no standing by itself: it passes orders on, and holds only what storage says of
//! the players who are connected or whose places are held.

mod orders;
mod standings;

pub(crate) use self::standings::StandingsInMemory;
