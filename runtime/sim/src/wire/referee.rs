//! The wire form of the phase, the referee's memory, and rulings.

use super::state::tick_count;
use super::{Coded, Coder, Wire, WireError, variant};
use crate::referee::{BookingUndo, KickPurpose};
use crate::{
    Aim, Ballot, Call, Card, MAX_PLAYERS, Panel, Phase, PlayerId, Record, Referee, Restart, Ruling,
    SetPiece, ShootOut, Team, Verdict,
};

/// Codes a number that is usually zero.
fn usually_zero(coder: &mut impl Coder, value: &mut u32, bits: u32) -> Coded {
    let mut some = Some(*value).filter(|&value| value > 0);
    coder.optional(&mut some, 0, |value, coder| coder.bits(value, bits))?;
    *value = some.unwrap_or(0);
    Ok(())
}

impl Wire for Phase {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let (team, left) = (Team::Home, 0);
        let piece = SetPiece {
            kind: Restart::KickOff,
            team,
            taker: PlayerId(0),
            spot: Aim::default(),
            placed: false,
            wait: 0,
            left,
        };
        let blanks = [
            Self::Playing,
            Self::Restart(piece),
            Self::Goal { team, left },
            Self::Deciding { left },
            Self::Review { left },
            Self::FullTime,
            Self::Break { left },
        ];
        variant(coder, self, &blanks, "phase")?;
        match self {
            Self::Restart(SetPiece { kind, team, taker, spot, placed, wait: pause, left }) => {
                coder.flag(placed)?;
                kind.code(coder)?;
                team.code(coder)?;
                taker.code(coder)?;
                spot.code(coder)?;
                [pause, left].into_iter().try_for_each(|ticks| tick_count(coder, ticks))
            }
            Self::Goal { team, left } => team.code(coder).and_then(|()| tick_count(coder, left)),
            Self::Deciding { left } | Self::Review { left } | Self::Break { left } => {
                tick_count(coder, left)
            }
            Self::Playing | Self::FullTime => Ok(()),
        }
    }
}

impl Wire for Call {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let Self { decision, team, spot, offender, card } = self;
        decision.code(coder)?;
        team.code(coder)?;
        spot.code(coder)?;
        // An id too large for any line-up must not be cut down to one that is in it.
        offender.iter_mut().for_each(|player| player.0 = player.0.min(MAX_PLAYERS as u8));
        coder.optional(offender, PlayerId(0), Wire::code)?;
        coder.optional(card, Card::Yellow, Wire::code)
    }
}

impl Wire for Record {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let Self { booked, fouls, recent } = self;
        coder.flag(booked)?;
        coder.number(fouls, 2)?;
        recent
            .iter_mut()
            .try_for_each(|then| coder.optional(then, 0, |then, coder| coder.bits(then, u32::BITS)))
    }
}

impl Wire for ShootOut {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let Self { team, taker, keepers, taken, goals } = self;
        team.code(coder)?;
        taker.code(coder)?;
        keepers.iter_mut().try_for_each(|keeper| keeper.code(coder))?;
        for (taken, goals) in taken.iter_mut().zip(goals) {
            coder.number(taken, u8::BITS)?;
            if *taken > Self::MAX_ROUNDS {
                return Err(WireError::Invalid("shoot-out"));
            }
            coder.bits(goals, Self::MAX_ROUNDS.into())?;
        }
        Ok(())
    }
}

impl Wire for Referee {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let Self {
            second_half,
            extra_halves,
            shoot_out,
            call,
            ballot,
            officials,
            everyone,
            taker,
            advantage,
            stopped,
            advice,
            overtime,
            offside,
            purpose,
            undo,
        } = self;
        coder.flag(second_half)?;
        let mut beyond_time = u16::from(*extra_halves) | u16::from(shoot_out.is_some()) << 2;
        coder.later_number(&mut beyond_time, 3)?;
        *extra_halves = beyond_time as u8 & 3;
        match beyond_time >> 2 {
            0 => *shoot_out = None,
            _ => shoot_out.get_or_insert_default().code(coder)?,
        }
        coder.optional(call, (Call::default(), Verdict::Given), |(call, verdict), coder| {
            call.code(coder).and_then(|()| verdict.code(coder))
        })?;
        coder.optional(
            ballot,
            Ballot::default(),
            |Ballot { panel, uphold, overturn, voted }, coder| {
                panel.code(coder)?;
                [uphold, overturn]
                    .into_iter()
                    .try_for_each(|count| coder.number(count, u8::BITS))?;
                voted.iter_mut().try_for_each(|word| usually_zero(coder, word, u32::BITS))
            },
        )?;
        [officials, everyone].into_iter().try_for_each(|count| coder.number(count, u8::BITS))?;
        coder.optional(taker, PlayerId(0), Wire::code)?;
        coder.optional(advantage, (Call::default(), 0), |(call, left), coder| {
            call.code(coder).and_then(|()| coder.number(left, u8::BITS))
        })?;
        usually_zero(coder, stopped, u32::BITS)?;
        [advice, overtime].into_iter().try_for_each(|ticks| tick_count(coder, ticks))?;
        usually_zero(coder, offside, MAX_PLAYERS as u32)?;
        coder.optional(purpose, (KickPurpose::Pass, PlayerId(0)), |(purpose, by), coder| {
            purpose.code(coder).and_then(|()| by.code(coder))
        })?;
        coder.optional(
            undo,
            BookingUndo::default(),
            |BookingUndo { record, duty, stand_in }, coder| {
                record.code(coder)?;
                duty.code(coder)?;
                coder.optional(stand_in, PlayerId(0), Wire::code)
            },
        )
    }
}

impl Wire for Ruling {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let blanks = [
            Self::Attendance { officials: 0, everyone: 0 },
            Self::Confirm,
            Self::Dismiss,
            Self::Whistle(Call::default()),
            Self::Review(Panel::Officials),
            Self::Vote { seat: 0, official: false, overturn: false },
            Self::Deny(PlayerId(0)),
            Self::LatePress { play: Default::default(), ticks: 0 },
        ];
        variant(coder, self, &blanks, "ruling")?;
        match self {
            Self::Attendance { officials, everyone } => [officials, everyone]
                .into_iter()
                .try_for_each(|count| coder.number(count, u8::BITS)),
            Self::Confirm | Self::Dismiss => Ok(()),
            Self::Whistle(call) => call.code(coder),
            Self::Review(panel) => panel.code(coder),
            Self::Deny(player) => player.code(coder),
            Self::LatePress { play, ticks } => {
                play.code(coder).and_then(|()| coder.number(ticks, u8::BITS))
            }
            Self::Vote { seat, official, overturn } => {
                coder.number(seat, u8::BITS)?;
                [official, overturn].into_iter().try_for_each(|flag| coder.flag(flag))
            }
        }
    }
}
