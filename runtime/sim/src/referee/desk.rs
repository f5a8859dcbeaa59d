//! Takes a call through the officials' desk, as the mode says, and applies it.

use super::{Call, Decision, Mode, RefereeStep, Ruling, Verdict, pause_ticks};
use crate::{Event, Phase, Restart};

impl RefereeStep<'_> {
    /// Acts on something that people have told the referee.
    pub fn apply_ruling(&mut self, ruling: Ruling) {
        let in_hand = self.state.referee.call.filter(|each| {
            matches!(each.1, Verdict::Advised | Verdict::Referred | Verdict::Unattended)
        });
        match (ruling, in_hand) {
            _ if self.state.is_over() => {}
            (Ruling::Attendance { officials, everyone }, _) => {
                (self.state.referee.officials, self.state.referee.everyone) = (officials, everyone);
            }
            (Ruling::Confirm, Some((call, _))) => self.give(call),
            (Ruling::Dismiss, Some((call, verdict))) => {
                self.announce(call, Verdict::Dismissed);
                if verdict != Verdict::Advised {
                    self.restart_without(call);
                }
            }
            (Ruling::Whistle(call), _) if self.may_whistle(&call) => self.give(call),
            (Ruling::Review(panel), _) => self.open_review(panel),
            (Ruling::Vote { seat, official, overturn }, _) => self.vote(seat, official, overturn),
            (Ruling::Confirm | Ruling::Dismiss, None) | (Ruling::Whistle(_), _) => {}
            // These act on a player's move, so the step applies them.
            (Ruling::Deny(_) | Ruling::LatePress { .. }, _) => {}
        }
    }

    fn may_whistle(&self, call: &Call) -> bool {
        let open = matches!(self.state.phase, Phase::Playing | Phase::Deciding { .. });
        let against = |offender| self.side(call.team.other()).any(|player| player == offender);
        open && self.state.referee.shoot_out.is_none()
            && self.game.setup().mode != Mode::Full
            && call.offender.is_none_or(against)
    }

    /// Gives, advises or refers a call that the referee has made itself, as the mode says.
    pub(super) fn raise(&mut self, call: Call) {
        let (wait, attended) =
            (pause_ticks(self.rules().desk_wait), self.state.referee.officials > 0);
        match self.game.setup().mode {
            Mode::Manual if call.offender.is_some() => {
                self.state.referee.advice = wait;
                self.announce(call, Verdict::Advised);
                self.events
                    .extend((!attended).then_some(Event::Referee(call, Verdict::Unattended)));
            }
            Mode::Manual => {
                self.state.phase = Phase::Deciding { left: 0 };
                self.announce(call, if attended { Verdict::Referred } else { Verdict::Unattended });
            }
            Mode::Semi if attended && wait > 0 => {
                self.state.phase = Phase::Deciding { left: wait };
                self.announce(call, Verdict::Referred);
            }
            Mode::Semi | Mode::Full => self.give(call),
        }
    }

    /// Lets advice that nobody has taken up lapse.
    pub(super) fn age_advice(&mut self) {
        let referee = &mut self.state.referee;
        referee.advice = referee.advice.saturating_sub(1);
        referee.call.take_if(|_| referee.advice == 0);
    }

    pub(super) fn await_desk(&mut self, left: u16) {
        let Some((call, verdict)) = self.state.referee.call else { return };
        let attended = self.state.referee.officials > 0;
        if self.game.setup().mode == Mode::Manual {
            let now = if attended { Verdict::Referred } else { Verdict::Unattended };
            if now != verdict {
                self.announce(call, now);
            }
        } else if left > 1 && attended {
            self.state.phase = Phase::Deciding { left: left - 1 };
        } else {
            self.give(call);
        }
    }

    fn give(&mut self, mut call: Call) {
        self.state.referee.undo = None;
        self.book(&mut call);
        self.announce(call, Verdict::Given);
        if call.decision == Decision::Goal {
            let goals = &mut self.state.score[call.team.index()];
            *goals = goals.saturating_add(1);
            self.state.phase =
                Phase::Goal { team: call.team, left: pause_ticks(self.rules().celebration) };
            self.events.push(Event::Goal { team: call.team, by: self.state.ball().played });
        } else {
            self.restart_for(call);
        }
    }

    /// Sets up the restart that a call gives.
    pub(super) fn restart_for(&mut self, call: Call) {
        let kind = match call.decision {
            Decision::Goal => return self.kick_off(call.team.other()),
            Decision::ThrowIn => Restart::ThrowIn,
            Decision::Corner => Restart::Corner,
            Decision::GoalKick => Restart::GoalKick,
            Decision::Offside | Decision::Foul | Decision::SecondTouch => Restart::FreeKick,
            Decision::Penalty => Restart::Penalty,
        };
        self.set_up(kind, call.team, call.spot.point());
    }

    /// Sets up the restart that follows when a call does not stand. It is always the other team's.
    pub(super) fn restart_without(&mut self, call: Call) {
        let kind = match call.decision {
            Decision::Goal | Decision::Corner => Restart::GoalKick,
            Decision::GoalKick => Restart::Corner,
            Decision::ThrowIn => Restart::ThrowIn,
            Decision::Offside | Decision::Foul | Decision::Penalty | Decision::SecondTouch => {
                Restart::DropBall
            }
        };
        self.set_up(kind, call.team.other(), call.spot.point());
    }
}
