//! Decides when a foul stops play: not while it would wipe out a shot that is going in.

use super::{Call, Card, Decision, KickPurpose, Mode, RefereeStep};
use crate::{Event, PlayerId};

/// The most ticks that a call waits for a shot, which is as far ahead as one is projected.
const MAX_ADVANTAGE: u8 = super::shots_and_passes::HORIZON as u8;

impl RefereeStep<'_> {
    /// The foul to call on this tick, given the new ones and whether a goal or an out has been seen.
    ///
    /// Only one foul can have the restart. Any other, and one that a goal has made up for, is booked.
    pub(super) fn foul_to_call(
        &mut self,
        fouls: &[(PlayerId, PlayerId)],
        stoppage: Option<Call>,
    ) -> Option<Call> {
        let severity = |call: &Call| {
            (
                call.decision == Decision::Penalty,
                call.card.is_some_and(Card::sends_off),
                call.card.is_some(),
            )
        };
        let mut waiting = self.state.referee.advantage.take();
        for &(by, on) in fouls {
            let new = self.judge_foul(by, on);
            let lesser = match waiting {
                Some((old, _)) if severity(&old) >= severity(&new) => Some(new),
                _ => waiting.replace((new, MAX_ADVANTAGE)).map(|old| old.0),
            };
            lesser.into_iter().for_each(|call| self.book_only(call));
        }
        let (call, left) = waiting?;
        if stoppage.is_some_and(|goal| (goal.decision, goal.team) == (Decision::Goal, call.team)) {
            self.book_only(call);
            return None;
        }
        let going_in = self.state.referee.purpose.is_some_and(|(purpose, by)| {
            purpose == KickPurpose::OnTarget && self.team(by) == call.team
        });
        if going_in && stoppage.is_none() && left > 0 {
            self.state.referee.advantage = Some((call, left - 1));
            return None;
        }
        Some(call)
    }

    fn book_only(&mut self, mut call: Call) {
        if self.game.setup().mode != Mode::Manual {
            self.book(&mut call);
            self.events.push(Event::Booked(call));
        }
    }
}
