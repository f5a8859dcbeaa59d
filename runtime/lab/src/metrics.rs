//! The metrics of a study, and how each is read from a match.

use std::collections::BTreeMap;

use setpiece_playbook::expect::{
    Figure, KnownFigure, KnownMetric, KnownMoveFigure, Metric, MoveFigure,
};
use setpiece_playbook::{Category, CategoryId, Named, Playbook, fold_case};

use crate::matches::MatchStats;
use crate::stats::MetricReading;

/// Whether a metric is about the whole match, and not a move or a category.
pub fn is_of_whole_match(metric: &Metric) -> bool {
    match metric.known() {
        KnownMetric::Match(_) => true,
        KnownMetric::Category(_) | KnownMetric::Move(..) => false,
    }
}

/// Whether a metric is tested for a change between playbooks. Any other is only for `expect.toml`.
pub fn is_compared(metric: &Metric) -> bool {
    match metric.known() {
        KnownMetric::Match(_) | KnownMetric::Category(_) => true,
        KnownMetric::Move(figure, _) => is_compared_for_each_move(figure),
    }
}

/// As [`is_compared`], for one figure of every move.
pub fn is_compared_for_each_move(figure: MoveFigure) -> bool {
    match figure.known() {
        KnownMoveFigure::Uses | KnownMoveFigure::Success | KnownMoveFigure::GoalShare => true,
        // A move's share of all uses would only repeat what its uses show.
        KnownMoveFigure::Share => false,
    }
}

/// Every metric of some playbooks: the match's, each category's, and then each move's.
#[derive(Clone, Debug)]
pub struct MetricList {
    all: Vec<Metric>,
    /// For each playbook, where it has each of the moves that any of them has.
    positions: Vec<Vec<Option<usize>>>,
    /// The same for the categories.
    categories: Vec<Vec<Option<CategoryId>>>,
}

impl MetricList {
    /// Moves are matched by name, and spelt as in the last playbook that has them.
    pub fn of<'a>(playbooks: impl IntoIterator<Item = &'a Playbook>) -> Self {
        let playbooks: Vec<_> = playbooks.into_iter().collect();
        let mut moves = BTreeMap::new();
        for (index, playbook) in playbooks.iter().enumerate() {
            for (at, each) in playbook.moves().iter().enumerate() {
                let absent = || ("", vec![None; playbooks.len()]);
                let entry = moves.entry(fold_case(&each.name)).or_insert_with(absent);
                (entry.0, entry.1[index]) = (&each.name, Some(at));
            }
        }
        let mut all: Vec<_> = Figure::ALL.iter().copied().map(Metric::Match).collect();
        all.extend(Category::ALL.iter().copied().map(Metric::Category));
        let listed =
            playbooks.iter().flat_map(|it| &it.categories()[Category::COUNT..]).map(|it| &it.name);
        let teams: BTreeMap<_, _> = listed.map(|name| (fold_case(name), name.as_str())).collect();
        all.extend(teams.values().map(|&name| Metric::TeamCategory(name.to_owned())));
        let categories = playbooks.iter().map(|playbook| {
            Category::NAMES
                .iter()
                .chain(teams.values())
                .map(|it| playbook.find_category(it))
                .collect()
        });
        let categories = categories.collect();
        for &(name, _) in moves.values() {
            all.extend(MoveFigure::ALL.iter().map(|&figure| Metric::Move(figure, name.to_owned())));
        }
        let positions =
            (0..playbooks.len()).map(|index| moves.values().map(|it| it.1[index]).collect());
        Self { all, positions: positions.collect(), categories }
    }

    /// The metrics, in the order of a study's sums.
    pub fn all(&self) -> &[Metric] {
        &self.all
    }

    /// A reading of each metric, from a match on the playbook at `index`.
    pub(crate) fn read(
        &self,
        index: usize,
        playbook: &Playbook,
        stats: &MatchStats,
    ) -> Vec<MetricReading> {
        let (both, moves) = (stats.totals.both(), &stats.totals.moves);
        let count = |count| [count, 0];
        let scored = stats.shots.iter().filter(|shot| shot.scored).count();
        let mut readings = Vec::with_capacity(self.all.len());
        readings.extend(Figure::ALL.iter().map(|figure| match figure.known() {
            KnownFigure::Goals => count(both.goals),
            KnownFigure::Shots => count(both.shots),
            KnownFigure::Conversion => [scored as u64, both.shots],
            KnownFigure::Saves => count(both.saves),
            KnownFigure::Passes => count(both.passes),
            KnownFigure::PassCompletion => [both.passes_completed, both.passes],
            KnownFigure::TacklesWon => count(stats.tackles_won),
            KnownFigure::Fouls => count(both.fouls),
            KnownFigure::Cards => count(both.yellow_cards + both.red_cards),
            KnownFigure::Corners => count(both.corners),
            KnownFigure::Offsides => count(both.offsides),
            KnownFigure::Possession => [stats.owned_ticks, stats.open_ticks],
            KnownFigure::Turnovers => count(stats.turnovers),
        }));
        let mut uses = vec![0; playbook.categories().len()];
        for (each, did) in playbook.moves().iter().zip(moves) {
            uses[each.listed_in.index()] += did.uses;
        }
        let of_category = |id: &Option<CategoryId>| count(id.map_or(0, |id| uses[id.index()]));
        readings.extend(self.categories[index].iter().map(of_category));
        let all_uses = uses.iter().sum();
        for position in &self.positions[index] {
            let (did, successes) =
                position.map(|at| (moves[at], stats.successes[at])).unwrap_or_default();
            readings.extend(MoveFigure::ALL.iter().map(|figure| match figure.known() {
                KnownMoveFigure::Uses => count(did.uses),
                KnownMoveFigure::Success => [successes, did.uses],
                KnownMoveFigure::Share => [did.uses, all_uses],
                KnownMoveFigure::GoalShare => [did.goals, both.goals],
            }));
        }
        readings
    }
}
