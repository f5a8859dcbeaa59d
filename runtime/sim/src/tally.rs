//! Counts what each move and each team did in a match, from its events.

use std::ops::Index;

use setpiece_playbook::MoveId;

use crate::{Call, Card, Decision, Event, Game, MoveEvent, Play, PlayerId, Team, Verdict};

/// What one move did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveTally {
    /// Times that it started.
    pub uses: u32,
    /// Times that it played the ball. A skill can do so more than once a use.
    pub contacts: u32,
    /// Times that shielding denied it.
    pub shielded: u32,
    /// Fouls that it committed.
    pub fouls: u32,
    /// Goals that it scored, leaving out own goals.
    pub goals: u32,
}

/// What one team did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TeamTally {
    /// Shots, on target or near it.
    pub shots: u32,
    /// Shots that were going in.
    pub shots_on_target: u32,
    /// Balls played away that were not shots.
    pub passes: u32,
    /// Passes that a team-mate touched next.
    pub passes_completed: u32,
    /// Shots on target that its keeper touched next.
    pub saves: u32,
    /// Corners that it was given.
    pub corners: u32,
    /// Penalties that it was given.
    pub penalties: u32,
    /// Fouls given against it.
    pub fouls: u32,
    /// Offsides given against it.
    pub offsides: u32,
    /// Yellow cards, second ones included.
    pub yellow_cards: u32,
    /// Players sent off.
    pub red_cards: u32,
}

/// What every move and both teams did. A call that is overturned is taken back out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    moves: Vec<MoveTally>,
    teams: [TeamTally; 2],
    sides: Vec<Team>,
    /// The move that is credited with the last goal.
    scorer: Option<Play>,
}

impl Tally {
    /// An empty tally for a match.
    pub fn new(game: &Game) -> Self {
        Self {
            moves: vec![MoveTally::default(); game.playbook().moves().len()],
            teams: Default::default(),
            sides: game.setup().lineup.iter().map(|place| place.team).collect(),
            scorer: None,
        }
    }

    /// Adds some events. Those that name a move or a player outside the match are ignored.
    pub fn record(&mut self, events: &[Event]) {
        for event in events {
            match *event {
                Event::Move(play, MoveEvent::Started) => self.add(play, |each| &mut each.uses),
                Event::Move(play, MoveEvent::Touched) => self.add(play, |each| &mut each.contacts),
                Event::Move(play, MoveEvent::Shielded) => self.add(play, |each| &mut each.shielded),
                Event::Foul { by, .. } => self.add(by, |each| &mut each.fouls),
                Event::Goal { team, by } => {
                    self.scorer = by.filter(|by| self.sides.get(by.player.index()) == Some(&team));
                    self.scorer.into_iter().for_each(|by| self.add(by, |each| &mut each.goals));
                }
                Event::Shot { by, on_target } => self.credit(by.player, |team| {
                    team.shots += 1;
                    team.shots_on_target += u32::from(on_target);
                }),
                Event::Pass(by) => self.credit(by.player, |team| team.passes += 1),
                Event::Received(by) => self.credit(by, |team| team.passes_completed += 1),
                Event::Save(by) => self.credit(by, |team| team.saves += 1),
                Event::Referee(call, Verdict::Given) => self.count_call(call, 1),
                Event::Booked(call) => {
                    self.count_call(Call { decision: Decision::Foul, ..call }, 1)
                }
                Event::Referee(call, Verdict::Overturned) => self.count_call(call, -1),
                _ => {}
            }
        }
    }

    fn credit(&mut self, player: PlayerId, change: impl FnOnce(&mut TeamTally)) {
        if let Some(team) = self.sides.get(player.index()) {
            change(&mut self.teams[team.index()]);
        }
    }

    fn count_call(&mut self, call: Call, by: i32) {
        let Ok([given, against]) =
            self.teams.get_disjoint_mut([call.team.index(), call.team.other().index()])
        else {
            return;
        };
        let overturned = self
            .scorer
            .filter(|_| by < 0)
            .and_then(|play| self.moves.get_mut(usize::from(play.id.0)));
        let counts = [
            (Some(&mut given.corners), call.decision == Decision::Corner),
            (Some(&mut given.penalties), call.decision == Decision::Penalty),
            (Some(&mut against.fouls), matches!(call.decision, Decision::Foul | Decision::Penalty)),
            (Some(&mut against.offsides), call.decision == Decision::Offside),
            (
                Some(&mut against.yellow_cards),
                matches!(call.card, Some(Card::Yellow | Card::SecondYellow)),
            ),
            (Some(&mut against.red_cards), call.card.is_some_and(Card::sends_off)),
            (overturned.map(|each| &mut each.goals), call.decision == Decision::Goal),
        ];
        for count in counts.into_iter().filter(|each| each.1).filter_map(|each| each.0) {
            *count = count.saturating_add_signed(by);
        }
    }

    /// What a team did.
    pub fn team(&self, team: Team) -> &TeamTally {
        &self.teams[team.index()]
    }

    fn add(&mut self, play: Play, count: fn(&mut MoveTally) -> &mut u32) {
        if let Some(each) = self.moves.get_mut(usize::from(play.id.0)) {
            *count(each) += 1;
        }
    }

    /// Each move's counts, in the playbook's order.
    pub fn moves(&self) -> &[MoveTally] {
        &self.moves
    }

    /// How many times any move played the ball.
    pub fn touches(&self) -> u32 {
        self.moves.iter().map(|each| each.contacts).sum()
    }
}

impl Index<MoveId> for Tally {
    type Output = MoveTally;

    fn index(&self, id: MoveId) -> &MoveTally {
        &self.moves[usize::from(id.0)]
    }
}
