//! The match clock, its periods, and the breaks between them.

use setpiece_playbook::TICK_RATE;

use super::{Decision, Mode, Referee, RefereeStep, Verdict};
use crate::{Event, Phase, Restart, Team};

/// The most ticks that a half runs over for penalties, celebrations and decisions, which could chain.
const MAX_OVERRUN: u32 = 5 * 60 * TICK_RATE;
const MAX_INTERVAL: u32 = 60 * TICK_RATE;

/// A part of a match. One with no half-time has only first halves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Period {
    /// From the kick-off.
    FirstHalf,
    /// After half-time.
    SecondHalf,
    /// The start of extra time.
    ExtraFirstHalf,
    /// After the half-time of extra time.
    ExtraSecondHalf,
    /// A shoot-out, in which this team is kicking.
    ShootOut(Team),
}

impl Period {
    /// Whether the ground is to be drawn turned about the centre spot, so that the home team is seen
    /// to attack the other end. In a shoot-out that puts every kick at one goal.
    pub fn has_changed_ends(self) -> bool {
        match self {
            Self::FirstHalf | Self::ExtraFirstHalf => false,
            Self::SecondHalf | Self::ExtraSecondHalf => true,
            Self::ShootOut(team) => team == Team::Away,
        }
    }
}

impl Referee {
    #[inline]
    pub(crate) fn period(&self) -> Period {
        match (self.shoot_out, self.extra_halves, self.second_half) {
            (Some(shoot_out), ..) => Period::ShootOut(shoot_out.team),
            (None, 0, false) => Period::FirstHalf,
            (None, 0, true) => Period::SecondHalf,
            (None, 1, _) => Period::ExtraFirstHalf,
            (None, ..) => Period::ExtraSecondHalf,
        }
    }
}

impl RefereeStep<'_> {
    #[inline]
    pub(super) fn keep_time(&mut self) {
        let (setup, referee) = (self.game.setup(), &mut self.state.referee);
        // So that every match ends, the clock runs while no official is at the desk, and its stops
        // for decisions add up to no more than the match's length.
        let may_stop = referee.stopped < setup.length.0;
        let stands_still = match self.state.phase {
            Phase::Deciding { .. } => {
                may_stop && (setup.mode != Mode::Manual || referee.officials > 0)
            }
            Phase::Review { .. } => may_stop,
            Phase::Break { left } => return self.await_period(left),
            Phase::Playing | Phase::Restart(_) | Phase::Goal { .. } | Phase::FullTime => false,
        };
        referee.stopped += u32::from(stands_still);
        referee.overtime = referee.overtime.saturating_sub(1);

        let until = |length: u32, is_last: bool| length >> u32::from(setup.halves && !is_last);
        let end = match referee.extra_halves {
            0 => until(setup.length.0, referee.second_half),
            begun => setup.length.0.saturating_add(until(setup.extra_time.0, begun > 1)),
        };
        if self.state.clock().0 >= end {
            self.end_period(end, stands_still);
        }
    }

    /// Ends a period whose time is up, unless something in it is unfinished.
    #[cold]
    fn end_period(&mut self, end: u32, stands_still: bool) {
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
            | Phase::Break { .. }
            | Phase::FullTime => true,
        };
        if unfinished && self.state.clock().0 < end.saturating_add(MAX_OVERRUN) {
            return;
        }
        let Some(next) = self.next_period() else { return self.end_match() };
        self.state.referee.call = None;
        self.events.push(match next {
            Period::FirstHalf | Period::SecondHalf | Period::ExtraSecondHalf => Event::HalfTime,
            Period::ExtraFirstHalf => Event::ExtraTime,
            Period::ShootOut(_) => Event::ShootOut,
        });
        match setup.interval.0.min(MAX_INTERVAL) {
            0 => self.begin(next),
            left => self.state.phase = Phase::Break { left: left as u16 },
        }
    }

    /// What follows the period that has just ended. A break changes nothing that decides it.
    fn next_period(&self) -> Option<Period> {
        let (setup, clock) = (self.game.setup(), self.state.clock().0);
        let (period, [home, away]) = (self.state.period(), self.state.score);
        let has_half_left = |end: u32| setup.halves && clock < end;
        let has_both_teams = Team::BOTH.iter().all(|&team| self.side(team).next().is_some());
        match period {
            Period::FirstHalf if has_half_left(setup.length.0) => Some(Period::SecondHalf),
            Period::ExtraFirstHalf
                if has_half_left(setup.length.0.saturating_add(setup.extra_time.0)) =>
            {
                Some(Period::ExtraSecondHalf)
            }
            _ if home != away => None,
            Period::FirstHalf | Period::SecondHalf if setup.extra_time.0 > 0 => {
                Some(Period::ExtraFirstHalf)
            }
            Period::FirstHalf
            | Period::SecondHalf
            | Period::ExtraFirstHalf
            | Period::ExtraSecondHalf => (setup.shoot_out && has_both_teams)
                .then(|| Period::ShootOut(self.game.first_kick_off())),
            Period::ShootOut(_) => None,
        }
    }

    #[cold]
    fn await_period(&mut self, left: u16) {
        self.state.referee.stopped = self.state.referee.stopped.saturating_add(1);
        if left > 1 {
            self.state.phase = Phase::Break { left: left - 1 };
        } else {
            match self.next_period() {
                Some(next) => self.begin(next),
                None => self.end_match(),
            }
        }
    }

    fn begin(&mut self, period: Period) {
        let (referee, toss) = (&mut self.state.referee, self.game.first_kick_off());
        match period {
            Period::FirstHalf => {}
            Period::SecondHalf => referee.second_half = true,
            Period::ExtraFirstHalf => referee.extra_halves = 1,
            Period::ExtraSecondHalf => referee.extra_halves = 2,
            Period::ShootOut(first) => return self.begin_shoot_out(first),
        }
        self.kick_off(if period.has_changed_ends() { toss.other() } else { toss });
    }

    pub(super) fn end_match(&mut self) {
        (self.state.phase, self.state.referee.ballot) = (Phase::FullTime, None);
        self.events.push(Event::FullTime);
    }
}
