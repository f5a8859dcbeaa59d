//! Plays a search: rounds of candidates, each drawn from what the rounds before it showed.

use rayon::prelude::*;
use setpiece_bots::Style;
use setpiece_playbook::MoveId;
use setpiece_sim::Events;

use super::choices::Choices;
use super::contest::{Contest, Purpose};
use super::model::{Dice, LinearModel};
use super::tactic::Tactic;
use crate::matches::{BatchError, thread_pool};
use crate::workers::Workers;

/// The most rounds, and the fewest matches in one. They do not depend on the threads.
const ROUNDS: u32 = 30;
const LEAST_IN_A_ROUND: u32 = 16;
/// The most candidates that are held at a time.
const MOST_IN_A_ROUND: u32 = 4096;
/// How much of what the earlier rounds showed is forgotten, spread over the whole search.
const FORGOTTEN: f64 = 0.7;
/// The same once the search is bold. The style is then moving fast, and older matches mislead.
const FORGOTTEN_WHEN_BOLD: f64 = 3.0 * FORGOTTEN;
/// The search turns bold when its candidates lead by this many goals a match. Trying things costs
/// them goals, so a lead shows that the start was far from the best.
const LEAD: f64 = 0.05;
/// The weight of the latest round in the mean that is held against that.
const LATEST_ROUND: f64 = 0.3;
/// A margin of more goals than this says little more about who would win.
const ROUT: f64 = 4.0;
/// The draws from the posterior that guide a round, and that decide the result.
const DRAWS: (u32, u32) = (40, 300);

/// A search for the tactic that does best in a contest.
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    /// Where, and against whom.
    pub contest: &'a Contest,
    /// The style that the tactic is a change to.
    pub start: &'a Style,
    /// The moves whose habits are tried first. `None` is for training, which tries no habits.
    pub suspects: Option<&'a [MoveId]>,
    /// How many matches it plays.
    pub matches: u32,
}

impl Search<'_> {
    /// Plays it.
    pub fn run(&self, workers: Workers<'_>) -> Result<Tactic, BatchError> {
        let mut choices = Choices::new(self.contest, self.start, self.suspects);
        let mut model = LinearModel::new(choices.priors());
        let mut dice = Dice::new(self.contest.batch.setup.seed);
        let size = self.matches.div_ceil(ROUNDS).clamp(LEAST_IN_A_ROUND, MOST_IN_A_ROUND);
        let pool = thread_pool(workers.threads, size as usize)?;
        let (mut lead, mut forgotten) = (0.0, FORGOTTEN);
        for first in (0..self.matches).step_by(size as usize) {
            let [means, _] = model.posterior(&mut dice, DRAWS.0);
            let candidates: Vec<_> = (first..self.matches.min(first + size))
                .map(|number| {
                    let drawn = model.draw(&mut dice);
                    (number, choices.candidate(&means, drawn, &mut dice))
                })
                .collect();
            let margins = candidates
                .par_iter()
                .with_max_len(1)
                .map(|(number, (style, _))| self.margin(style, *number, workers));
            let margins: Vec<_> = pool.install(|| margins.collect::<Result<_, _>>())?;
            lead += LATEST_ROUND * (margins.iter().sum::<f64>() / margins.len() as f64 - lead);
            if lead > LEAD {
                (choices.is_bold, forgotten) = (true, FORGOTTEN_WHEN_BOLD);
                model.set_priors(choices.priors());
            }
            model.forget(1.0 - (forgotten * f64::from(size) / f64::from(self.matches)).min(0.5));
            for ((_, (_, features)), margin) in candidates.iter().zip(margins) {
                model.record(features, margin, &means);
            }
        }
        let best = choices.best(&model.posterior(&mut dice, DRAWS.1));
        Ok(Tactic::new(best, self.start, &self.contest.batch.playbook))
    }

    /// The challenger's goals in one match, less its opponents'.
    fn margin(&self, style: &Style, number: u32, workers: Workers<'_>) -> Result<f64, BatchError> {
        let (game, sides, team) = self.contest.nth(Purpose::Search, style, number)?;
        workers.play(("margin", team), &game, &sides, |mut squad| {
            let (mut state, mut events) = (game.start(), Events::default());
            let mut margin = 0f64;
            while !state.is_over() && margin.abs() < ROUT {
                let inputs = squad.think(&game, &state);
                game.step(&mut state, inputs, &mut events);
                let score = state.score().map(f64::from);
                margin = score[team.index()] - score[team.other().index()];
            }
            margin
        })
    }
}
