//! Twins of the public `#[non_exhaustive]` enums, which Setpiece's other crates can match in full.
//!
//! A `match` on `value.known()` needs no catch-all arm, so it stops compiling when a variant is added.
#![allow(missing_docs, reason = "each variant is documented on the enum that it mirrors")]

use setpiece_sim::{Call, Panel, Team};

use crate::{Appeal, Command, Difficulty, Level, Phase, Role, Term};

/// Each variant is written as a pattern of the original, and then as the twin declares it.
macro_rules! twins {
    ($($original:ident as $twin:ident {$(
        $variant:ident $pattern:tt $(=> ($($field:ident: $type:ty),+))?,
    )+})+) => {$(
        #[derive(Clone, Copy, Debug)]
        pub enum $twin { $($variant $(($($type),+))?,)+ }

        impl $original {
            #[doc(hidden)]
            pub fn known(self) -> $twin {
                match self { $(Self::$variant $pattern => $twin::$variant $(($($field),+))?,)+ }
            }
        }
    )+};
}

twins! {
    Appeal as KnownAppeal {
        Confirm(call) => (call: Call),
        Dismiss(call) => (call: Call),
        Whistle(call) => (call: Call),
        Review(call, panel) => (call: Call, panel: Panel),
        Vote { call, overturn } => (call: Call, overturn: bool),
    }
    Command as KnownCommand {
        Kick {},
        Ban(term) => (term: Term),
        Unban {},
        Mute(term) => (term: Term),
        Unmute {},
        Promote(level) => (level: Level),
    }
    Difficulty as KnownDifficulty {
        Easy {},
        Normal {},
        Hard {},
    }
    Phase as KnownRoomPhase {
        Gathering {},
        Countdown { .. },
        Locked {},
    }
    Role as KnownRole {
        Player { team, .. } => (team: Team),
        Spectator {},
        Official {},
    }
}
