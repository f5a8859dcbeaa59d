//! Twins of the public `#[non_exhaustive]` enums, which Setpiece's other crates can match in full.
//!
//! A `match` on `value.known()` needs no catch-all arm, so it stops compiling when a variant is added.

use crate::{Card, Decision, Mode, MovePhase, Period, Phase, Restart, Verdict};

macro_rules! twins {
    ($($ty:ident as $known:ident [$($variant:ident),+];)+) => {$(
        #[doc = concat!("Which variant a [`", stringify!($ty), "`] is.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $known {$(
            #[doc = concat!("[`", stringify!($ty), "::", stringify!($variant), "`]")]
            $variant,
        )+}

        impl $ty {
            #[doc(hidden)]
            #[inline]
            pub fn known(self) -> $known {
                match self { $(Self::$variant { .. } => $known::$variant,)+ }
            }
        }
    )+};
}

twins! {
    Phase as KnownPhase [Playing, Restart, Goal, Deciding, Review, FullTime, Break];
    Period as KnownPeriod [FirstHalf, SecondHalf, ExtraFirstHalf, ExtraSecondHalf, ShootOut];
    Restart as KnownRestart [KickOff, ThrowIn, Corner, GoalKick, FreeKick, Penalty, DropBall];
    Decision as KnownDecision [Goal, ThrowIn, Corner, GoalKick, Offside, Foul, Penalty, SecondTouch];
    Card as KnownCard [Yellow, SecondYellow, Red];
    Verdict as KnownVerdict [Advised, Referred, Unattended, Given, Dismissed, Reviewing, Upheld, Overturned];
    MovePhase as KnownMovePhase [WindUp, Charging, Active, Recovery];
    Mode as KnownMode [Full, Semi, Manual];
}
