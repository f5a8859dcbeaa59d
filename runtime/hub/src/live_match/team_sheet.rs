//! The team sheet of a match: who played, and who scored.

use setpiece_protocol::{PlayerKey, Role, Starter, Tenure};
use setpiece_sim::{Decision, Event, PlayerId, Verdict};

use crate::Appearance;

#[derive(Debug)]
pub(crate) struct TeamSheet {
    lineup: Vec<Appearance>,
    tenure: Tenure,
    ticks: u32,
    /// By position in the line-up, those of the ticks that a stand-in played.
    covered: Vec<u32>,
    /// Who is credited with the last goal.
    scorer: Option<usize>,
}

impl TeamSheet {
    pub fn new(
        lineup: &[Starter],
        key: impl Fn(&Starter) -> Option<PlayerKey>,
        tenure: Tenure,
    ) -> Self {
        let appearance = |starter: &Starter| {
            let Role::Player { team, keeper } = starter.role else { return None };
            Some(Appearance {
                key: key(starter),
                name: starter.name.clone(),
                team,
                keeper,
                goals: 0,
                left: false,
            })
        };
        let lineup: Vec<_> = lineup.iter().filter_map(appearance).collect();
        Self { covered: vec![0; lineup.len()], lineup, tenure, ticks: 0, scorer: None }
    }

    /// The tenure of the most established player at the start.
    pub fn tenure(&self) -> Tenure {
        self.tenure
    }

    pub fn lineup(&self) -> Vec<Appearance> {
        let judged = |(each, covered): (&Appearance, &u32)| Appearance {
            left: each.left || *covered > self.ticks / 2,
            ..each.clone()
        };
        self.lineup.iter().zip(&self.covered).map(judged).collect()
    }

    /// Notes that a player has gone for good.
    pub(super) fn note_left(&mut self, player: PlayerId) {
        self.lineup[player.index()].left = true;
    }

    pub(super) fn record(&mut self, events: &[Event], is_stand_in: impl Fn(PlayerId) -> bool) {
        self.ticks += 1;
        for (player, covered) in (0..).map(PlayerId).zip(&mut self.covered) {
            *covered += u32::from(is_stand_in(player));
        }
        for event in events {
            let change = match *event {
                Event::Goal { team, by } => {
                    let by = by.map(|by| by.player).filter(|&player| !is_stand_in(player));
                    self.scorer =
                        by.map(PlayerId::index).filter(|&at| self.lineup[at].team == team);
                    1
                }
                Event::Referee(call, Verdict::Overturned) if call.decision == Decision::Goal => -1,
                _ => continue,
            };
            if let Some(at) = self.scorer {
                self.lineup[at].goals = self.lineup[at].goals.saturating_add_signed(change);
            }
        }
    }
}
