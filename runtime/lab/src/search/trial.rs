//! Tries one style on seeds that no search has seen, so that its win rate owes nothing to luck in
//! the search.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece_bots::{Habit, Squad, Style};
use setpiece_playbook::Playbook;
use setpiece_sim::{Event, Game, MoveEvent, Team};

use super::contest::Contest;
use super::tactic::{Adjustment, Tactic};
use crate::matches::{BatchError, play, thread_pool};
use crate::stats::{ALPHA, ConfidenceLevel, Estimate, PairedSums};
use crate::workers::Workers;

/// A move is named for its goals if it makes up this share of the challenger's margin.
const SHARE_OF_THE_MARGIN: f64 = 0.3;
/// And if it scores this many times its usual share of them.
const LOPSIDED: u64 = 2;
const MOST_NAMED: usize = 5;

/// How a challenger did. Each pair is the challenger's number, then its opponents'.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TacticTrial {
    /// Its wins, draws and losses.
    pub results: [u32; 3],
    /// Goals, in all matches.
    pub goals: [u64; 2],
    /// For each move of the playbook, the times that it was started.
    pub uses: Vec<[u64; 2]>,
    /// For each move, the goals that it scored.
    pub scored: Vec<[u64; 2]>,
}

impl TacticTrial {
    /// Plays the trial's matches that have these numbers.
    pub fn play(
        contest: &Contest,
        style: &Style,
        numbers: Range<u32>,
        workers: Workers<'_>,
    ) -> Result<Self, BatchError> {
        let pool = thread_pool(workers.threads, numbers.len())?;
        let played = numbers.into_par_iter().with_max_len(1).map(|number| {
            let (game, sides, team) = contest.trial_match(style, number)?;
            let observe = |squad| Self::of_match(&game, squad, team);
            workers.play(("trial", team), &game, &sides, observe)
        });
        pool.install(|| played.try_reduce(Self::default, |sum, each| Ok(sum.plus(&each))))
    }

    fn of_match(game: &Game, squad: Squad, team: Team) -> Self {
        let [mut uses, mut scored] = [(); 2].map(|()| vec![[0; 2]; game.playbook().moves().len()]);
        let totals = play(game, squad, |_, events| {
            for event in events {
                let (counts, by) = match *event {
                    Event::Move(by, MoveEvent::Started) => (&mut uses, by),
                    Event::Goal { team, by: Some(by) } if game.place(by.player).team == team => {
                        (&mut scored, by)
                    }
                    _ => continue,
                };
                counts[usize::from(by.id.0)][usize::from(game.place(by.player).team != team)] += 1;
            }
        });
        let goals = [team, team.other()].map(|side| totals.teams[side.index()].goals);
        let results = [goals[0] > goals[1], goals[0] == goals[1], goals[0] < goals[1]];
        Self { results: results.map(u32::from), goals, uses, scored }
    }

    fn plus(mut self, other: &Self) -> Self {
        self.results.iter_mut().zip(other.results).for_each(|(sum, more)| *sum += more);
        self.goals.iter_mut().zip(other.goals).for_each(|(sum, more)| *sum += more);
        for (sums, more) in [(&mut self.uses, &other.uses), (&mut self.scored, &other.scored)] {
            sums.resize(sums.len().max(more.len()), [0; 2]);
            let pairs = sums.as_flattened_mut().iter_mut().zip(more.as_flattened());
            pairs.for_each(|(sum, more)| *sum += more);
        }
        self
    }

    /// How many matches were played.
    pub fn matches(&self) -> u64 {
        self.results.iter().copied().map(u64::from).sum()
    }

    /// The challenger's points, out of two a match, as the first side of some sums.
    pub(crate) fn points(&self) -> PairedSums {
        let mut sums = PairedSums::default();
        for (points, count) in [2, 1, 0].into_iter().zip(self.results) {
            (0..count).for_each(|_| sums.record([points, 2], [0, 0]));
        }
        sums
    }

    /// The challenger's share of the matches, with a draw as half a win, and its 95% interval.
    pub fn win_rate(&self) -> Estimate {
        let level = (self.matches() > 1).then(|| ConfidenceLevel::new(ALPHA, self.matches()));
        let unknown = Estimate { value: 0.5, low: 0.0, high: 1.0 };
        level.and_then(|level| self.points().share(0, level)).unwrap_or(unknown)
    }

    /// The moves that a tactic rests on: those of its main habits, then those that scored its
    /// margin of goals. A habit explains those goals, so beside one a scorer must be a suspect.
    pub fn key_moves(
        &self,
        tactic: &Tactic,
        playbook: &Playbook,
        is_suspect: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let of_habits = tactic.main_changes().filter_map(|change| match change {
            Adjustment::Habit { habit, with } if habit != Habit::Avoid.name() => Some(with),
            Adjustment::Habit { .. } | Adjustment::Tendency { .. } => None,
        });
        let of_habits: Vec<_> = of_habits.collect();
        let margin = |[ours, theirs]: [u64; 2]| ours as f64 - theirs as f64;
        let least = (margin(self.goals) * SHARE_OF_THE_MARGIN).max(1.0);
        let is_clear = |goals: [u64; 2]| goals[0] >= LOPSIDED * goals[1];
        let scorers = playbook.moves().iter().zip(self.scored.iter().copied());
        // A team that is on top scores more with every shot, which says nothing of the shot.
        let ratio = self.goals[0].max(1) / self.goals[1].max(1);
        let scorers = scorers.filter(|it| is_clear([it.1[0], it.1[1] * ratio.max(1)]));
        let scorers = scorers.map(|(each, goals)| (each, margin(goals)));
        let mut scorers: Vec<_> = scorers.filter(|it| it.1 >= least).collect();
        scorers.retain(|it| of_habits.is_empty() || is_suspect(&it.0.name));
        scorers.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut names = Vec::new();
        for name in of_habits.into_iter().chain(scorers.iter().map(|it| &it.0.name)) {
            if names.len() < MOST_NAMED && !names.contains(name) {
                names.push(name.clone());
            }
        }
        names
    }
}
