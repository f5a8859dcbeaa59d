//! Matches between a challenger and its opponents, who change ends from one to the next.

use std::sync::Arc;

use setpiece_bots::Style;
use setpiece_playbook::Ticks;
use setpiece_sim::internal::PlayerRng;
use setpiece_sim::{Game, PlayerId, SetupError, Team};

use crate::matches::{Batch, Sides};

/// Where a challenger is tried, and against whom.
#[derive(Clone, Debug)]
pub struct Contest {
    /// The playbook and the set-up. The home team's denied moves are the challenger's, at either
    /// end. Its number of matches is not used.
    pub batch: Batch,
    /// The styles that the opponents draw from. It must not be empty.
    pub opponents: Vec<Style>,
    pub(super) sides: Sides,
}

/// What a match is played for. Each has seeds of its own, which no batch of the lab plays either.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Search = 1,
    Trial = 2,
}

impl Contest {
    /// A contest against usual play.
    pub fn new(batch: Batch) -> Result<Self, SetupError> {
        Ok(Self { sides: Sides::usual(&batch.game(0)?), opponents: Style::usual(), batch })
    }

    /// A match of a trial, its bots, and the challenger's team.
    pub fn trial_match(
        &self,
        style: &Style,
        number: u32,
    ) -> Result<(Game, Sides, Team), SetupError> {
        self.nth(Purpose::Trial, style, number)
    }

    pub(super) fn nth(
        &self,
        purpose: Purpose,
        style: &Style,
        number: u32,
    ) -> Result<(Game, Sides, Team), SetupError> {
        let (mut setup, team) = (self.batch.setup.clone(), Team::BOTH[number as usize % 2]);
        setup.seed = PlayerRng::new(setup.seed, Ticks(number), PlayerId(purpose as u8)).bits();
        let mut styles = [vec![style.clone()], self.opponents.clone()];
        if team == Team::Away {
            setup.denied.reverse();
            styles.reverse();
        }
        let game = Game::new(Arc::clone(&self.batch.playbook), setup)?;
        Ok((game, Sides { styles, catalog: Arc::clone(&self.sides.catalog) }, team))
    }
}
