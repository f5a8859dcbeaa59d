//! The match clock, half-time and full time.

use super::{Mode, Whistle};
use crate::{Event, Phase, Restart, Team};

impl Whistle<'_> {
    pub(super) fn keep_time(&mut self) {
        let (setup, referee) = (self.game.setup(), &mut self.state.referee);
        // The clock does not wait for an empty desk, nor for longer in all than the match is, so
        // every match ends.
        let patient = referee.stopped < setup.length.0;
        let stands_still = patient
            && match self.state.phase {
                Phase::Deciding { .. } => setup.mode != Mode::Manual || referee.officials > 0,
                phase => matches!(phase, Phase::Review { .. }),
            };
        referee.stopped += u32::from(stands_still);
        referee.overtime = referee.overtime.saturating_sub(1);

        let first_half = setup.halves && !referee.second_half;
        let unfinished = match self.state.phase {
            Phase::Playing => referee.overtime > 0,
            Phase::Restart(piece) => piece.kind == Restart::Penalty,
            Phase::Goal { .. } => true,
            _ => stands_still,
        };
        let end = if first_half { setup.length.0 / 2 } else { setup.length.0 };
        if self.state.clock().0 < end
            || unfinished && self.state.clock().0 < end.saturating_add(MAX_OVERRUN)
        {
            return;
        }
        if first_half && self.state.clock() < setup.length {
            self.state.referee.second_half = true;
            self.state.referee.call = None;
            self.events.push(Event::HalfTime);
            self.kick_off(self.game.first_kick_off().other());
        } else {
            self.full_time();
        }
    }

    /// Ends the match if a team that started with players has had them all sent off.
    pub(super) fn is_abandoned(&mut self) -> bool {
        let started = |team| self.game.setup().lineup.iter().any(|place| place.team == team);
        let wiped_out =
            Team::BOTH.into_iter().any(|team| started(team) && self.side(team).next().is_none());
        if wiped_out {
            self.full_time();
        }
        wiped_out
    }

    fn full_time(&mut self) {
        if self.state.phase != Phase::FullTime {
            (self.state.phase, self.state.referee.ballot) = (Phase::FullTime, None);
            self.events.push(Event::FullTime);
        }
    }
}

/// The most ticks that a half runs over for penalties and celebrations, which could chain.
const MAX_OVERRUN: u32 = 5 * 60 * setpiece_playbook::TICK_RATE;
