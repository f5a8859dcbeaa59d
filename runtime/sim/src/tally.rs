//! Counts what each move did in a match, from its events.

use std::ops::Index;

use setpiece_playbook::MoveId;

use crate::{Event, Game, MoveEvent, Play, Team};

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

/// What every move did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    moves: Vec<MoveTally>,
    teams: Vec<Team>,
}

impl Tally {
    /// An empty tally for a match.
    pub fn new(game: &Game) -> Self {
        Self {
            moves: vec![MoveTally::default(); game.playbook().moves().len()],
            teams: game.setup().lineup.iter().map(|place| place.team).collect(),
        }
    }

    /// Adds some events. Those that name a move outside the playbook are passed over.
    pub fn record(&mut self, events: &[Event]) {
        for event in events {
            match *event {
                Event::Move(play, MoveEvent::Started) => self.add(play, |each| &mut each.uses),
                Event::Move(play, MoveEvent::Touched) => self.add(play, |each| &mut each.contacts),
                Event::Move(play, MoveEvent::Shielded) => self.add(play, |each| &mut each.shielded),
                Event::Foul { by, .. } => self.add(by, |each| &mut each.fouls),
                Event::Goal { team, by: Some(by) }
                    if self.teams.get(by.player.index()) == Some(&team) =>
                {
                    self.add(by, |each| &mut each.goals);
                }
                _ => {}
            }
        }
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
