//! The goals of a match, for the card at full time.

use setpiece_playbook::Ticks;
use setpiece_replay::ReplayHeader;
use setpiece_sim::{Decision, Event, Game, Team, Verdict};

use crate::match_text;

/// Goals that are listed. A longer match keeps its latest.
const MAX_GOALS: usize = 256;

/// One goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScoredGoal {
    /// Whom it counts for.
    pub team: Team,
    /// The match clock.
    pub clock: Ticks,
    /// Who scored, and with which move.
    pub scorer: String,
}

/// The goals that were seen and that stand, in order.
#[derive(Clone, Debug, Default)]
pub struct Scoresheet(Vec<ScoredGoal>);

impl Scoresheet {
    /// Adds a goal, or removes one that is overturned. Other events are ignored.
    pub fn record(&mut self, header: &ReplayHeader, game: &Game, clock: Ticks, event: &Event) {
        match *event {
            Event::Goal { team, by } => {
                if self.0.len() == MAX_GOALS {
                    self.0.remove(0);
                }
                let mut scorer = match_text::scorer(header, game, team, by);
                if match_text::is_own_goal(game, team, by) {
                    scorer.push_str("  (own goal)");
                }
                self.0.push(ScoredGoal { team, clock, scorer });
            }
            Event::Referee(call, Verdict::Overturned) if call.decision == Decision::Goal => {
                self.0.pop();
            }
            _ => {}
        }
    }

    /// One team's goals.
    pub fn of(&self, team: Team) -> impl Iterator<Item = &ScoredGoal> {
        self.0.iter().filter(move |goal| goal.team == team)
    }
}
