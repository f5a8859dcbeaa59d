//! The metrics of a study, and how each is read from a match.

use std::collections::BTreeMap;

use setpiece_playbook::expect::{Figure, Metric, MoveFigure};
use setpiece_playbook::{Category, Named, Playbook, fold_case};

use crate::Book;
use crate::record::Record;
use crate::stats::Reading;

/// Every metric of some playbooks: the match's, each category's, and then each move's.
#[derive(Clone, Debug)]
pub struct Metrics {
    all: Vec<Metric>,
    /// For each playbook, where it has each of the moves that any of them has.
    positions: Vec<Vec<Option<usize>>>,
}

impl Metrics {
    /// Moves are matched by name, and spelt as in the last playbook that has them.
    pub fn of(books: &[Book]) -> Self {
        let mut moves = BTreeMap::new();
        for (side, book) in books.iter().enumerate() {
            for (at, each) in book.playbook.moves().iter().enumerate() {
                let blank = || ("", vec![None; books.len()]);
                let entry = moves.entry(fold_case(&each.name)).or_insert_with(blank);
                (entry.0, entry.1[side]) = (&each.name, Some(at));
            }
        }
        let mut all: Vec<_> = Figure::ALL.iter().copied().map(Metric::Match).collect();
        all.extend(Category::ALL.iter().copied().map(Metric::Category));
        for &(name, _) in moves.values() {
            all.extend(MoveFigure::ALL.iter().map(|&figure| Metric::Move(figure, name.to_owned())));
        }
        let positions = (0..books.len()).map(|side| moves.values().map(|it| it.1[side]).collect());
        Self { all, positions: positions.collect() }
    }

    /// The metrics, in the order of a study's sums.
    pub fn all(&self) -> &[Metric] {
        &self.all
    }

    /// A reading of each metric, from a match on the playbook at `side`.
    pub(crate) fn read(&self, side: usize, playbook: &Playbook, record: &Record) -> Vec<Reading> {
        let (both, moves) = (record.totals.both(), &record.totals.moves);
        let count = |count| [count, 0];
        let scored = record.shots.iter().filter(|shot| shot.scored.is_some()).count();
        let mut readings = Vec::with_capacity(self.all.len());
        readings.extend(Figure::ALL.iter().map(|figure| match figure {
            Figure::Goals => count(both.goals),
            Figure::Shots => count(both.shots),
            Figure::Conversion => [scored as u64, both.shots],
            Figure::Saves => count(both.saves),
            Figure::Passes => count(both.passes),
            Figure::PassCompletion => [both.passes_completed, both.passes],
            Figure::TacklesWon => count(record.tackles_won),
            Figure::Fouls => count(both.fouls),
            Figure::Cards => count(both.yellow_cards + both.red_cards),
            Figure::Corners => count(both.corners),
            Figure::Offsides => count(both.offsides),
            Figure::Possession => [record.owned, record.open],
            Figure::Turnovers => count(record.turnovers),
            other => unreachable!("`{other}` is not measured"),
        }));
        let mut uses = [0; Category::COUNT];
        for (each, did) in playbook.moves().iter().zip(moves) {
            uses[each.category.index()] += did.uses;
        }
        readings.extend(uses.map(count));
        let all_uses = uses.iter().sum();
        for position in &self.positions[side] {
            let (did, successes) =
                position.map(|at| (moves[at], record.successes[at])).unwrap_or_default();
            readings.extend(MoveFigure::ALL.iter().map(|figure| match figure {
                MoveFigure::Uses => count(did.uses),
                MoveFigure::Success => [successes, did.uses],
                MoveFigure::Share => [did.uses, all_uses],
                MoveFigure::GoalShare => [did.goals, both.goals],
                other => unreachable!("`{other}` is not measured"),
            }));
        }
        readings
    }
}
