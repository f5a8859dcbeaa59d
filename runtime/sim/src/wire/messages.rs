//! The wire form of inputs and events, and of the ids in them.

use setpiece_playbook::limits::MAX_MOVES;
use setpiece_playbook::{MoveId, MovesetId};

use super::{Coded, Coder, Wire, variant};
use crate::referee::KickPurpose;
use crate::training::{PieceId, PieceKind};
use crate::{
    Aim, Call, Card, Decision, Duty, Event, Foot, Heading, Input, MAX_PLAYERS, Mode, MoveEvent,
    Panel, Play, PlayerId, Restart, Team, Verdict,
};

const MOVE_BITS: u32 = MAX_MOVES.next_power_of_two().ilog2();
pub(super) const PLAYER_BITS: u32 = MAX_PLAYERS.next_power_of_two().ilog2();

macro_rules! ids {
    ($($ty:ty: $bits:expr),+) => {$(
        impl Wire for $ty {
            fn code(&mut self, coder: &mut impl Coder) -> Coded {
                coder.number(&mut self.0, $bits)
            }
        }
    )+};
}

ids!(MoveId: MOVE_BITS, MovesetId: MOVE_BITS, PlayerId: PLAYER_BITS, Heading: u8::BITS);
ids!(PieceId: u16::BITS);

macro_rules! choices {
    ($($ty:ident: $name:literal [$($variant:ident),+];)+) => {$(
        impl Wire for $ty {
            fn code(&mut self, coder: &mut impl Coder) -> Coded {
                // This fails to compile if a variant is left out of the list.
                match self { $($ty::$variant)|+ => {} }
                coder.choice(self, &[$($ty::$variant),+], $name)
            }
        }
    )+};
}

choices! {
    Team: "team" [Home, Away];
    Foot: "foot" [Right, Left];
    Restart: "restart" [KickOff, ThrowIn, Corner, GoalKick, FreeKick, Penalty, DropBall];
    Decision: "decision" [Goal, ThrowIn, Corner, GoalKick, Offside, Foul, Penalty, SecondTouch];
    Card: "card" [Yellow, SecondYellow, Red];
    Verdict: "verdict" [Advised, Referred, Unattended, Given, Dismissed, Reviewing, Upheld, Overturned];
    Panel: "panel" [Officials, Public];
    Mode: "mode" [Full, Semi, Manual];
    Duty: "duty" [Outfield, Keeper, SentOff];
    KickPurpose: "purpose" [Pass, Wide, OnTarget];
    PieceKind: "piece" [Launcher, Cone, Wall, Defender, Keeper, Target];
    MoveEvent: "move event" [Started, Cancelled, Braked, Touched, Beaten, Shielded];
}

impl Wire for Aim {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let Self { x, y, z } = self;
        for axis in [x, z] {
            let mut steps = (*axis).into();
            coder.signed(&mut steps, Self::BITS)?;
            *axis = steps as i16;
        }
        coder.number(y, u8::BITS)
    }
}

impl Wire for Input {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let Self { run, sprint, jump, aim, held, equip, foot, cancel, brake } = self;
        // An id too large for any playbook means nothing, and must not be cut down to one that does.
        held.take_if(|id| usize::from(id.0) >= MAX_MOVES);
        equip.take_if(|id| usize::from(id.0) >= MAX_MOVES);
        [sprint, jump, cancel, brake].into_iter().try_for_each(|flag| coder.flag(flag))?;
        coder.optional(run, Heading(0), Wire::code)?;
        coder.optional(aim, Aim::default(), Wire::code)?;
        coder.optional(held, MoveId(0), Wire::code)?;
        coder.optional(equip, MovesetId(0), Wire::code)?;
        coder.optional(foot, Foot::Right, Wire::code)
    }
}

impl Wire for Play {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let Self { player, id } = self;
        player.code(coder)?;
        id.code(coder)
    }
}

impl Wire for Event {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let (play, player, team) = Default::default();
        let blanks = [
            Self::Move(play, MoveEvent::Started),
            Self::Foul { by: play, on: player },
            Self::Deflected(player),
            Self::Woodwork,
            Self::Goal { team, by: None },
            Self::Restart(Restart::KickOff, team),
            Self::FullTime,
            Self::Shot { by: play, on_target: false },
            Self::Pass(play),
            Self::Received(player),
            Self::Save(player),
            Self::Referee(Call::default(), Verdict::Given),
            Self::HalfTime,
            Self::Booked(Call::default()),
            Self::Piece(PieceId(0), PieceKind::Launcher),
            Self::ExtraTime,
            Self::ShootOut,
            Self::ShootOutKick { by: player, scored: false },
        ];
        variant(coder, self, &blanks, "event")?;
        match self {
            Self::Move(play, what) => play.code(coder).and_then(|()| what.code(coder)),
            Self::Foul { by, on } => by.code(coder).and_then(|()| on.code(coder)),
            Self::Deflected(player) | Self::Received(player) | Self::Save(player) => {
                player.code(coder)
            }
            Self::Shot { by, on_target } => by.code(coder).and_then(|()| coder.flag(on_target)),
            Self::Pass(play) => play.code(coder),
            Self::Booked(call) => call.code(coder),
            Self::Piece(id, kind) => id.code(coder).and_then(|()| kind.code(coder)),
            Self::Referee(call, verdict) => call.code(coder).and_then(|()| verdict.code(coder)),
            Self::Goal { team, by } => {
                team.code(coder).and_then(|()| coder.optional(by, play, Wire::code))
            }
            Self::Restart(kind, team) => kind.code(coder).and_then(|()| team.code(coder)),
            Self::ShootOutKick { by, scored } => by.code(coder).and_then(|()| coder.flag(scored)),
            Self::Woodwork | Self::HalfTime | Self::ExtraTime | Self::ShootOut | Self::FullTime => {
                Ok(())
            }
        }
    }
}
