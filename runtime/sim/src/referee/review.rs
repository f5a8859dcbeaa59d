//! Puts a call to the officials, or to everyone, and undoes it if they say so.

use super::{Decision, Panel, RefereeStep, Verdict, pause_ticks};
use crate::Phase;

/// Seats in a vote: enough for every player, spectator and official of a room.
pub const MAX_SEATS: u8 = 128;

/// A vote that is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ballot {
    /// Who votes.
    pub panel: Panel,
    /// Votes to keep the call.
    pub uphold: u8,
    /// Votes to undo it.
    pub overturn: u8,
    /// A bit for each seat that has voted.
    pub(crate) voted: [u32; MAX_SEATS as usize / 32],
}

impl RefereeStep<'_> {
    fn voter_count(&self, panel: Panel) -> u8 {
        match panel {
            Panel::Officials => self.state.referee.officials,
            Panel::Public => self.state.referee.everyone,
        }
    }

    pub(super) fn open_review(&mut self, panel: Panel) {
        // The call is forgotten when play restarts, and is no longer just given after one review.
        let Some((call, Verdict::Given)) = self.state.referee.call else { return };
        if call.is_reviewable() && self.voter_count(panel) > 0 {
            self.state.referee.ballot = Some(Ballot { panel, ..Ballot::default() });
            self.state.phase = Phase::Review { left: pause_ticks(self.rules().review_time) };
            self.announce(call, Verdict::Reviewing);
        }
    }

    pub(super) fn vote(&mut self, seat: u8, official: bool, overturn: bool) {
        let Some(ballot) = &mut self.state.referee.ballot else { return };
        let (word, bit) = (ballot.voted.get_mut(usize::from(seat / 32)), 1 << (seat % 32));
        if let Some(word) =
            word.filter(|word| **word & bit == 0 && (official || ballot.panel == Panel::Public))
        {
            *word |= bit;
            let count = if overturn { &mut ballot.overturn } else { &mut ballot.uphold };
            *count = count.saturating_add(1);
        }
    }

    pub(super) fn await_votes(&mut self, left: u16) {
        let Some(((call, _), ballot)) = self.state.referee.call.zip(self.state.referee.ballot)
        else {
            return;
        };
        if left > 1
            && ballot.uphold.saturating_add(ballot.overturn) < self.voter_count(ballot.panel)
        {
            self.state.phase = Phase::Review { left: left - 1 };
            return;
        }
        self.state.referee.ballot = None;
        if ballot.overturn <= ballot.uphold {
            self.announce(call, Verdict::Upheld);
            return self.restart_for(call);
        }
        self.announce(call, Verdict::Overturned);
        let goals = &mut self.state.score[call.team.index()];
        *goals = goals.saturating_sub((call.decision == Decision::Goal).into());
        self.undo_booking(&call);
        self.restart_without(call);
    }
}
