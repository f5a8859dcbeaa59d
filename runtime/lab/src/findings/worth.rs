//! What a move or a category is worth: how a team does without it, against one that has it.

use super::SELDOM;
use crate::stats::{ALPHA, ConfidenceLevel, Estimate};
use crate::study::{Adaptation, Question, StudyResult, WorthSubject};

/// The fall in win rate from which a move dominates: a team without it wins 40% or less.
const DOMINANT: f64 = 0.1;
/// A change in win rate that is too small to care about.
pub const NEGLIGIBLE: f64 = 0.05;

/// The conclusion about one subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorthVerdict {
    /// A team clearly loses without this one move, with a win rate of 40% or less.
    Dominates,
    /// The same of a category, where it is no fault: a team is meant to need its tackles.
    Essential,
    /// A team clearly does better without it.
    Harms,
    /// A team clearly loses without it, but by less.
    Matters,
    /// Bots played it too seldom for the matches to test it.
    Unused,
    /// Going without it is within [`NEGLIGIBLE`] of making no difference.
    Unneeded,
    /// The interval is too wide to say.
    Unclear {
        /// The matches that would be likely to settle it.
        matches: u64,
    },
}

/// What one subject is worth.
#[derive(Clone, Debug)]
pub struct Worth<'a> {
    /// What was denied.
    pub subject: &'a WorthSubject,
    /// The win rate of the team without it, less a half. A draw is half a win. There is a 95% chance
    /// that all of a report's intervals hold.
    pub change: Estimate,
    /// That team's goals a match, less its opponents'.
    pub goal_difference: f64,
    /// Times a match that the team with it used it.
    pub uses: f64,
    /// The conclusion.
    pub verdict: WorthVerdict,
    /// How the team without it adapted, if it was let.
    pub adaptation: Option<&'a Adaptation>,
}

impl StudyResult {
    /// Each subject's worth, from the most to the least.
    pub fn worths(&self) -> Vec<Worth<'_>> {
        let Question::Worth(subjects) = &self.study.question else { return Vec::new() };
        let seeds = u64::from(self.study.seeds());
        let level = ConfidenceLevel::new(ALPHA / subjects.len() as f64, seeds);
        let worths =
            subjects.iter().zip(&self.sums.usual.rows).enumerate().map(|(at, (subject, row))| {
                // A seed has four points to share, and what one team loses of them the other gains.
                // So a win that turns into a loss moves the difference by four.
                let change = row[0].mean_difference_in_steps(4.0, level).times(1.0 / 8.0);
                let margin = change.margin();
                let change =
                    Estimate { low: change.low.max(-0.5), high: change.high.min(0.5), ..change };
                let uses = row[2].mean(0, level).value / 2.0;
                let is_small = change.low > -NEGLIGIBLE && change.high < NEGLIGIBLE;
                let verdict = match change.excludes_zero() {
                    true if change.value <= -DOMINANT => match subject {
                        WorthSubject::Move(_) => WorthVerdict::Dominates,
                        WorthSubject::Category(_) => WorthVerdict::Essential,
                    },
                    true if change.value > 0.0 && is_small => WorthVerdict::Unneeded,
                    true if change.value > 0.0 => WorthVerdict::Harms,
                    true => WorthVerdict::Matters,
                    false if is_small && uses < SELDOM => WorthVerdict::Unused,
                    false if is_small => WorthVerdict::Unneeded,
                    false => {
                        // It is settled once the interval excludes zero, or fits within `NEGLIGIBLE`.
                        let size = change.value.abs().max(NEGLIGIBLE - change.value.abs());
                        let needed = level.pairs_to_find(size, margin);
                        WorthVerdict::Unclear { matches: 2 * needed.max(seeds + seeds.div_ceil(2)) }
                    }
                };
                let goal_difference = row[1].mean_difference(level).value / 2.0;
                let adaptation = self.sums.adaptations.get(at).and_then(Option::as_ref);
                Worth { subject, change, goal_difference, uses, verdict, adaptation }
            });
        let mut worths: Vec<_> = worths.collect();
        worths.sort_by(|a, b| a.change.value.total_cmp(&b.change.value));
        worths
    }
}
