//! All that a search can vary, and the style that some beliefs about those choices lead to.
//!
//! A tendency has two weights, a slope and a curvature, in steps from where the search starts. A
//! habit with a move has one.

use setpiece_bots::{Habit, Style, Tendency};
use setpiece_playbook::MoveId;
use setpiece_sim::Team;

use super::contest::Contest;
use super::model::{Dice, Features, Prior};

/// A step is this share of a tendency's range.
const STEP: f64 = 0.25;
/// The most habits that are weighed. Those that are likeliest to pay are kept.
const MAX_HABITS: usize = 320;
const INTERCEPT: Prior = Prior { mean: 0.0, deviation: 1.0 };
const SLOPE: Prior = Prior { mean: 0.0, deviation: 0.05 };
/// Training starts each round from the last one's best, where little is left to gain.
const SLOPE_IN_TRAINING: Prior = Prior { mean: 0.0, deviation: 0.025 };
const CURVATURE: Prior = Prior { mean: -0.03, deviation: 0.015 };
/// A tendency is always taken to have at least this curvature, so that it has a best value.
const LEAST_CURVATURE: f64 = 0.012;
/// The goals that a candidate is expected to lose by each tendency's being tried off its best.
/// Without that, its slope would never be learnt.
const COST_OF_TRYING: f64 = 0.025;
/// What a bold search multiplies that by, and the deviation of a slope.
const BOLD: (f64, f64) = (1.8, 2.0);
/// The deviations above zero at which a habit is kept at the end: one that there was reason to
/// expect, and any of the hundreds of others, of which some look good by chance.
const SURE: (f64, f64) = (1.5, 2.75);
/// The greatest share of candidates that have any one habit. One that all of them had could not be
/// told from the rest of the style, and a lucky start would never be found out.
const MOST_TRIED: f64 = 0.65;

/// A habit with a move.
pub(super) type MoveHabit = (MoveId, Habit);

pub(super) struct Choices<'a> {
    start: &'a Style,
    suspects: &'a [MoveId],
    slope: Prior,
    /// Whether there is much to gain, so that steeper slopes are believed and wider values tried.
    pub is_bold: bool,
    habits: Vec<(MoveHabit, Prior)>,
}

/// One thing that a search changes.
pub(super) enum Chosen {
    Tendency(Tendency, f32),
    Habit(MoveHabit),
}

/// What is believed of a habit before any match. Most do nothing or do harm, so few are tried at a
/// time, but those of a `suspect` move, or that were measured to gain ground, are tried often.
fn habit_prior(habit: Habit, is_suspect: bool) -> Prior {
    let (mean, deviation) = match (habit, is_suspect) {
        (Habit::Travel, _) => (0.1, 0.3),
        (_, true) => (-0.05, 0.15),
        (Habit::Avoid | Habit::Favour, false) => (-0.07, 0.06),
        (Habit::Spam | Habit::Challenge | Habit::ShootFromRange | Habit::Jump, false) => {
            (-0.15, 0.09)
        }
    };
    Prior { mean, deviation }
}

impl<'a> Choices<'a> {
    /// With no `suspects` at all, as in training, only tendencies are varied.
    pub fn new(contest: &Contest, start: &'a Style, suspects: Option<&'a [MoveId]>) -> Self {
        let (playbook, catalog) = (&contest.batch.playbook, &contest.sides.catalog);
        let denied = &contest.batch.setup.denied[Team::Home.index()];
        let mut habits = Vec::new();
        for (id, each) in playbook.iter().filter(|it| !denied.contains(&it.0)) {
            let Some(is_suspect) = suspects.map(|suspects| suspects.contains(&id)) else { break };
            let suited = Habit::ALL.iter().filter(|&&habit| catalog.suits(id, each, habit));
            let new = suited.filter(|&&habit| !start.habits.contains(&(id, habit)));
            habits.extend(new.map(|&habit| ((id, habit), habit_prior(habit, is_suspect))));
        }
        let promise = |prior: &Prior| prior.mean + 2.0 * prior.deviation;
        habits.sort_by(|a, b| promise(&b.1).total_cmp(&promise(&a.1)));
        habits.truncate(MAX_HABITS);
        let slope = if suspects.is_some() { SLOPE } else { SLOPE_IN_TRAINING };
        Self { start, suspects: suspects.unwrap_or_default(), slope, is_bold: false, habits }
    }

    /// The intercept, then each tendency's two, then each habit's.
    pub fn priors(&self) -> Vec<Prior> {
        let deviation = self.slope.deviation * if self.is_bold { BOLD.1 } else { 1.0 };
        let slope = Prior { deviation, ..self.slope };
        let tendencies = Tendency::ALL.iter().flat_map(|_| [slope, CURVATURE]);
        [INTERCEPT].into_iter().chain(tendencies).chain(self.habits.iter().map(|it| it.1)).collect()
    }

    fn tendencies(&self) -> impl Iterator<Item = (usize, Tendency)> {
        (1..).step_by(2).zip(Tendency::ALL.iter().copied())
    }

    fn habits(&self) -> impl Iterator<Item = (usize, MoveHabit)> {
        (1 + 2 * Tendency::COUNT..).zip(self.habits.iter().map(|it| it.0))
    }

    /// The value that is some steps from the start, within its range, and the steps that that is.
    fn stepped(&self, tendency: Tendency, steps: f64) -> (f32, f64) {
        let (row, start) = (tendency.row(), self.start[tendency]);
        let step = f64::from(row.high - row.low) * STEP;
        let value = ((f64::from(start) + steps * step) as f32).clamp(row.low, row.high);
        (value, f64::from(value - start) / step)
    }

    /// The steps at which the tendency whose weights start `at` does best, and its curvature.
    fn peak(&self, tendency: Tendency, at: usize, weights: &[f64]) -> (f64, f64) {
        let curvature = (-weights[at + 1]).max(LEAST_CURVATURE);
        (self.stepped(tendency, weights[at] / (2.0 * curvature)).1, curvature)
    }

    /// A style to try, by Thompson sampling: it has the habits that pay if `drawn` is right. Its
    /// tendencies are scattered around the best by the `means`.
    pub fn candidate(&self, means: &[f64], drawn: &[f64], dice: &mut Dice) -> (Style, Features) {
        let (mut style, mut features) = (self.start.clone(), vec![(0, 1.0)]);
        for (at, tendency) in self.tendencies() {
            let (peak, curvature) = self.peak(tendency, at, means);
            let cost = COST_OF_TRYING * if self.is_bold { BOLD.0 } else { 1.0 };
            let scatter = (cost / curvature).sqrt() * dice.signed();
            let steps;
            (style[tendency], steps) = self.stepped(tendency, peak + scatter);
            features.extend([(at, steps), (at + 1, steps * steps)]);
        }
        for (at, habit) in self.habits().filter(|&(at, _)| drawn[at] > 0.0) {
            if dice.signed().abs() > MOST_TRIED {
                continue;
            }
            style.habits.push(habit);
            features.push((at, 1.0));
        }
        (style, features)
    }

    /// The changes that the posterior favours, each with its gain in goals a match.
    pub fn best(&self, [means, spreads]: &[Vec<f64>; 2]) -> Vec<(Chosen, f64)> {
        let tendencies = self.tendencies().map(|(at, tendency)| {
            let (steps, curvature) = self.peak(tendency, at, means);
            let gain = (means[at] - curvature * steps) * steps;
            (Chosen::Tendency(tendency, self.stepped(tendency, steps).0), gain)
        });
        let is_sure = |&(at, (id, habit)): &(usize, MoveHabit)| {
            let is_expected = habit == Habit::Travel || self.suspects.contains(&id);
            means[at] > spreads[at] * if is_expected { SURE.0 } else { SURE.1 }
        };
        let sure: Vec<_> = self.habits().filter(is_sure).collect();
        // "Never plays it" cannot be told beside another habit with the same move.
        let is_used = |id| sure.iter().any(|&(_, it)| it.0 == id && it.1 != Habit::Avoid);
        let habits = sure.iter().copied().filter(|&(_, it)| it.1 != Habit::Avoid || !is_used(it.0));
        tendencies.chain(habits.map(|(at, habit)| (Chosen::Habit(habit), means[at]))).collect()
    }
}
