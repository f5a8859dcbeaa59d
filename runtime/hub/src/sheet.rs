//! The team sheet of a match: who played, and who scored.

use setpiece_protocol::{Name, PlayerKey, Role, Starter};
use setpiece_sim::{Decision, Event, PlayerId, Team, Verdict};

/// One player's part in a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Appearance {
    /// Who it was, unless it was a bot or a guest.
    pub key: Option<PlayerKey>,
    /// Their name.
    pub name: Name,
    /// Their side.
    pub team: Team,
    /// Whether they started in goal.
    pub keeper: bool,
    /// Goals that stood, leaving out own goals and those of a bot that stood in for them.
    pub goals: u16,
    /// Whether they gave up their place, or a bot played more than half of the match for them.
    pub left: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Sheet {
    lineup: Vec<Appearance>,
    ticks: u32,
    /// By position in the line-up, those of the ticks that a stand-in played.
    covered: Vec<u32>,
    /// Who is credited with the last goal.
    scorer: Option<usize>,
}

impl Sheet {
    pub fn new(lineup: &[Starter], key: impl Fn(&Starter) -> Option<PlayerKey>) -> Self {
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
        Self { covered: vec![0; lineup.len()], lineup, ticks: 0, scorer: None }
    }

    pub fn lineup(&self) -> Vec<Appearance> {
        let judged = |(each, covered): (&Appearance, &u32)| Appearance {
            left: each.left || *covered > self.ticks / 2,
            ..each.clone()
        };
        self.lineup.iter().zip(&self.covered).map(judged).collect()
    }

    /// Notes that a player has gone for good.
    pub fn give_up(&mut self, player: PlayerId) {
        self.lineup[player.index()].left = true;
    }

    pub fn record(&mut self, events: &[Event], is_stand_in: impl Fn(PlayerId) -> bool) {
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
