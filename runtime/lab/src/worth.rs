//! What a move or a category is worth: how a team does without it, against one that has it.

use serde::{Deserialize, Serialize};
use setpiece_playbook::{MoveId, Named, Playbook};

use crate::record::Record;
use crate::stats::{ALPHA, Estimate, Level, Paired};
use crate::{Outcome, Question};

/// The fall in win rate from which a move dominates: a team without it wins 40% or less.
pub const DOMINANT: f64 = 0.1;
/// A change in win rate that is too small to care about.
pub const NEGLIGIBLE: f64 = 0.05;

/// The sums of one subject: points, goals and uses.
pub(crate) const WIDTH: usize = 3;

/// What is denied to a team.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// The move with this name.
    Move(String),
    /// Every move of the category with this name.
    Category(String),
}

impl Subject {
    /// The moves that it stands for.
    pub fn moves(&self, playbook: &Playbook) -> Vec<MoveId> {
        let moves = playbook.iter().filter(|(_, each)| match self {
            Self::Move(name) => each.name == *name,
            Self::Category(name) => each.category.name() == name,
        });
        moves.map(|(id, _)| id).collect()
    }
}

/// What a subject's worth comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// A team clearly loses without this one move, and by [`DOMINANT`] or more.
    Dominates,
    /// The same of a category, where it is no fault: a team is meant to need its tackles.
    Essential,
    /// A team clearly does better without it.
    Harms,
    /// A team clearly loses without it, but by less.
    Matters,
    /// Bots never played it.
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
    pub subject: &'a Subject,
    /// The win rate of the team without it, less a half. A draw is half a win. There is a 95% chance
    /// that all of a report's intervals hold.
    pub change: Estimate,
    /// That team's goals a match, less its opponents'.
    pub goal_difference: f64,
    /// Times a match that the team with it used it.
    pub uses: f64,
    /// What that comes to.
    pub verdict: Verdict,
}

/// Adds one seed's two matches: with `moves` denied to the home team, and then to the away team.
pub(crate) fn record(row: &mut [Paired], moves: &[MoveId], ends: [Record; 2]) {
    // Each is for the team that has the moves, and then the team that does not.
    let (mut points, mut goals, mut uses) = ([0; 2], [0; 2], [0; 2]);
    for (denied, Record { totals, .. }) in ends.iter().enumerate() {
        let teams = [totals.teams[1 - denied], totals.teams[denied]];
        for side in 0..2 {
            points[side] += 1 + teams[side].wins - teams[1 - side].wins;
            goals[side] += teams[side].goals;
        }
        uses[0] += moves.iter().map(|id| totals.moves[usize::from(id.0)].uses).sum::<u64>();
    }
    for (sums, [with, without]) in row.iter_mut().zip([points, goals, uses]) {
        sums.record([with, 0], [without, 0]);
    }
}

impl Outcome {
    /// Each subject's worth, from the most to the least.
    pub fn worths(&self) -> Vec<Worth<'_>> {
        let Question::Worth(subjects) = &self.study.question else { return Vec::new() };
        let seeds = u64::from(self.study.seeds());
        let level = Level::new(ALPHA / subjects.len() as f64, seeds);
        let worths = subjects.iter().zip(&self.sums.rows).map(|(subject, row)| {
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
                    Subject::Move(_) => Verdict::Dominates,
                    Subject::Category(_) => Verdict::Essential,
                },
                true if change.value > 0.0 && is_small => Verdict::Unneeded,
                true if change.value > 0.0 => Verdict::Harms,
                true => Verdict::Matters,
                false if is_small && uses == 0.0 => Verdict::Unused,
                false if is_small => Verdict::Unneeded,
                false => {
                    // Either the interval leaves zero behind, or it fits inside what is negligible.
                    let size = change.value.abs().max(NEGLIGIBLE - change.value.abs());
                    let needed = level.pairs_to_find(size, margin);
                    Verdict::Unclear { matches: 2 * needed.max(seeds + seeds.div_ceil(2)) }
                }
            };
            let goal_difference = row[1].mean_difference(level).value / 2.0;
            Worth { subject, change, goal_difference, uses, verdict }
        });
        let mut worths: Vec<_> = worths.collect();
        worths.sort_by(|a, b| a.change.value.total_cmp(&b.change.value));
        worths
    }

    /// The matches that each playbook or subject played.
    pub fn matches(&self) -> u32 {
        let ends = if matches!(self.study.question, Question::Worth(_)) { 2 } else { 1 };
        self.study.seeds() * ends
    }
}
