//! What the matches so far say about each choice: a Bayesian linear model of the goal difference.
//!
//! Every match tries many choices at once and informs all of them, which is what lets a few
//! thousand noisy matches weigh a few hundred choices.

use setpiece_playbook::Ticks;
use setpiece_sim::PlayerId;
use setpiece_sim::internal::PlayerRng;

use crate::dot_product::dot;

/// The degrees of freedom of each prior. It has Student's heavy tails, since most choices hardly
/// matter and a few decide matches: a weight that looks large is held back less.
const FREEDOM: f64 = 2.0;

/// What is believed of one weight before any match, in goals.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prior {
    pub mean: f64,
    pub deviation: f64,
}

/// The features of one candidate that are not zero, each with its weight's position.
pub(super) type Features = Vec<(usize, f64)>;

/// A seeded stream of random numbers.
pub(crate) struct Dice(PlayerRng, u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(PlayerRng::new(seed, Ticks(u32::MAX), PlayerId(u8::MAX)), 0)
    }

    /// From -1 up to 1.
    pub fn signed(&mut self) -> f64 {
        self.1 += 1;
        self.0.signed(self.1).into()
    }

    /// Bell-shaped, with a standard deviation of 1. It is a sum, since a logarithm may differ
    /// between machines.
    pub fn bell(&mut self) -> f64 {
        (0..6).map(|_| self.signed()).sum::<f64>() / std::f64::consts::SQRT_2
    }
}

pub(super) struct LinearModel {
    priors: Vec<Prior>,
    /// The sums of the products of each two features, by rows, and of each with the result.
    gram: Vec<f64>,
    moments: Vec<f64>,
    /// The sum of the squares of the surprises, and how many there were.
    surprises: (f64, f64),
    /// The latest draw from the posterior.
    weights: Vec<f64>,
}

impl LinearModel {
    pub fn new(priors: Vec<Prior>) -> Self {
        let (count, weights) = (priors.len(), priors.iter().map(|it| it.mean).collect());
        // Until there are results, they are taken to vary as a goal difference usually does.
        let surprises = (20.0, 10.0);
        Self {
            gram: vec![0.0; count * count],
            moments: vec![0.0; count],
            priors,
            surprises,
            weights,
        }
    }

    /// Changes what is believed of the same weights, and keeps the matches so far.
    pub fn set_priors(&mut self, priors: Vec<Prior>) {
        debug_assert_eq!(priors.len(), self.priors.len());
        self.priors = priors;
    }

    /// Adds one match. `expected` is the model's best guess from before it.
    pub fn record(&mut self, features: &Features, result: f64, expected: &[f64]) {
        let count = self.priors.len();
        for &(row, x) in features {
            self.moments[row] += x * result;
            features.iter().for_each(|&(column, y)| self.gram[row * count + column] += x * y);
        }
        let surprise = result - features.iter().map(|&(at, x)| x * expected[at]).sum::<f64>();
        self.surprises = (self.surprises.0 + surprise * surprise, self.surprises.1 + 1.0);
    }

    /// Makes the matches so far count for this share of what they did. Choices interact, so what
    /// was learnt of one holds less once the others have moved on.
    pub fn forget(&mut self, kept: f64) {
        self.gram.iter_mut().chain(&mut self.moments).for_each(|sum| *sum *= kept);
        self.surprises = (self.surprises.0 * kept * kept, self.surprises.1 * kept * kept);
    }

    /// Weights that the matches so far make plausible, by a few sweeps of Gibbs sampling.
    pub fn draw(&mut self, dice: &mut Dice) -> &[f64] {
        const SWEEPS: usize = 2;
        let (count, noise) = (self.priors.len(), (self.surprises.0 / self.surprises.1).max(0.05));
        for at in (0..SWEEPS).flat_map(|_| 0..count) {
            let (row, prior) = (&self.gram[at * count..][..count], self.priors[at]);
            let off = std::mem::take(&mut self.weights[at]) - prior.mean;
            let explained = dot(row, &self.weights);
            let spread = FREEDOM * prior.deviation * prior.deviation + off * off;
            let prior_precision = (FREEDOM + 1.0) / spread;
            let precision = prior_precision + row[at] / noise;
            let pull = prior.mean * prior_precision + (self.moments[at] - explained) / noise;
            self.weights[at] = pull / precision + dice.bell() / precision.sqrt();
        }
        &self.weights
    }

    /// The mean and the standard deviation of each weight, over this many draws.
    pub fn posterior(&mut self, dice: &mut Dice, draws: u32) -> [Vec<f64>; 2] {
        let [mut means, mut squares] = [(); 2].map(|()| vec![0.0; self.priors.len()]);
        for _ in 0..draws {
            for (at, weight) in self.draw(dice).iter().enumerate() {
                means[at] += weight / f64::from(draws);
                squares[at] += weight * weight / f64::from(draws);
            }
        }
        let spreads =
            means.iter().zip(squares).map(|(mean, sum)| (sum - mean * mean).max(0.0).sqrt());
        let spreads = spreads.collect();
        [means, spreads]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_results_give_back_the_weights_that_made_them_and_how_sure_they_are() {
        let truth = [0.3, -0.5, 0.0, 1.0];
        let mut model = LinearModel::new(vec![Prior { mean: 0.0, deviation: 1.0 }; truth.len()]);
        let mut dice = Dice::new(1);
        for _ in 0..3000 {
            let features: Features = (0..truth.len()).map(|at| (at, dice.signed())).collect();
            let result = features.iter().map(|&(at, x)| x * truth[at]).sum::<f64>() + dice.bell();
            model.record(&features, result, &truth);
        }
        let [means, spreads] = model.posterior(&mut dice, 400);
        // Least squares has a standard error of 1 / sqrt(3000 / 3) here.
        for at in 0..truth.len() {
            assert!((means[at] - truth[at]).abs() < 0.1, "{means:?}");
            assert!((spreads[at] - 0.0316).abs() < 0.005, "{spreads:?}");
        }
    }
}
