//! The match clock, half-time and full time.

use super::{Decision, Mode, RefereeStep, Verdict};
use crate::{Event, Phase, Restart};

impl RefereeStep<'_> {
    #[inline]
    pub(super) fn keep_time(&mut self) {
        let (setup, referee) = (self.game.setup(), &mut self.state.referee);
        // So that every match ends, the clock runs while no official is at the desk, and its stops
        // add up to no more than the match's length.
        let may_stop = referee.stopped < setup.length.0;
        let stands_still = may_stop
            && match self.state.phase {
                Phase::Deciding { .. } => setup.mode != Mode::Manual || referee.officials > 0,
                Phase::Review { .. } => true,
                Phase::Playing | Phase::Restart(_) | Phase::Goal { .. } | Phase::FullTime => false,
            };
        referee.stopped += u32::from(stands_still);
        referee.overtime = referee.overtime.saturating_sub(1);

        let first_half = setup.halves && !referee.second_half;
        let end = if first_half { setup.length.0 / 2 } else { setup.length.0 };
        if self.state.clock().0 >= end {
            self.end_half(end, first_half, stands_still);
        }
    }

    /// Ends a half whose time is up, unless something in it is unfinished.
    #[cold]
    fn end_half(&mut self, end: u32, first_half: bool, stands_still: bool) {
        let (setup, referee) = (self.game.setup(), &self.state.referee);
        let unfinished = match self.state.phase {
            Phase::Playing => {
                let advised = referee.call.is_some_and(|(call, verdict)| {
                    verdict == Verdict::Advised && call.decision == Decision::Penalty
                });
                referee.overtime > 0
                    || referee.advantage.is_some()
                    || advised && referee.officials > 0
            }
            Phase::Restart(piece) => piece.kind == Restart::Penalty,
            Phase::Deciding { .. } if setup.mode == Mode::Manual => stands_still,
            Phase::Goal { .. }
            | Phase::Deciding { .. }
            | Phase::Review { .. }
            | Phase::FullTime => true,
        };
        if unfinished && self.state.clock().0 < end.saturating_add(MAX_OVERRUN) {
            return;
        }
        if first_half && self.state.clock() < setup.length {
            self.state.referee.second_half = true;
            self.state.referee.call = None;
            self.events.push(Event::HalfTime);
            self.kick_off(self.game.first_kick_off().other());
        } else {
            (self.state.phase, self.state.referee.ballot) = (Phase::FullTime, None);
            self.events.push(Event::FullTime);
        }
    }
}

/// The most ticks that a half runs over for penalties, celebrations and decisions, which could chain.
const MAX_OVERRUN: u32 = 5 * 60 * setpiece_playbook::TICK_RATE;
