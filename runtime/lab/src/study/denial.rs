//! Plays the matches of `worth`: one team is denied a subject, adapts to that, and meets the other.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece_playbook::{MoveId, Playbook};
use setpiece_sim::Team;

use super::budget::{ADAPTING, ADAPTING_TRIAL};
use super::definition::{Study, WorthSubject};
use super::exploit::{TriedTactic, clearly_wins, tactic_style};
use super::shard_index::ShardIndex;
use super::sums::{StudySums, WORTH_COLUMNS};
use crate::matches::{BatchError, MatchStats, MatchTotals, Sides, thread_pool};
use crate::search::{Contest, Search, Tactic, TacticTrial, average_style};
use crate::stats::PairedSums;
use crate::workers::Workers;

/// A team that uses a subject fewer times a match than this has nothing to adapt to.
const LEAST_USES: f64 = 0.1;

/// What a team made of being denied a subject.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Adaptation {
    /// It hardly ever used the subject, so it did not search.
    NotNeeded,
    /// Its search found nothing that clearly beat playing on as before.
    NoneFound,
    /// It plays this tactic.
    Own(Tactic),
    /// This tactic also helps a team that has the subject, so both play it. Otherwise the gain
    /// from playing better would be put down to going without.
    Shared(Tactic),
}

impl Adaptation {
    /// The tactic that the team plays, if it changed its play.
    pub fn tactic(&self) -> Option<&Tactic> {
        match self {
            Self::Own(tactic) | Self::Shared(tactic) => Some(tactic),
            Self::NotNeeded | Self::NoneFound => None,
        }
    }
}

impl Study {
    /// The most matches that a team plays in adapting to one subject.
    pub(super) fn adapting_size(&self) -> u64 {
        let matches = self.conditions.matches;
        u64::from(ADAPTING.of(matches)) + 2 * u64::from(ADAPTING_TRIAL.of(matches))
    }

    /// The seeds that `part` plays of the subject in this row, as a part of them all. A search
    /// cannot be split, so a study that searches deals out whole subjects.
    pub(crate) fn seeds_of_subject(&self, row: usize, part: ShardIndex) -> Option<ShardIndex> {
        if self.searches { part.has(row as u32).then_some(ShardIndex::WHOLE) } else { Some(part) }
    }

    pub(super) fn play_denials(
        &self,
        subjects: &[WorthSubject],
        part: ShardIndex,
        workers: Workers<'_>,
        sums: &mut StudySums,
    ) -> Result<(), BatchError> {
        let mut contest = Contest::new(self.batch(0))?;
        let playbook = Arc::clone(&contest.batch.playbook);
        let adopted = sums.search.as_ref().filter(|it| clearly_wins(&it.trial));
        if let Some(TriedTactic { tactic, .. }) = adopted {
            contest.opponents = vec![tactic_style(tactic, &playbook)];
        }
        let (side, mut sides) =
            (usize::from(adopted.is_none()), Sides::usual(&contest.batch.game(0)?));
        for (row, subject) in subjects.iter().enumerate() {
            let Some(seeds) = self.seeds_of_subject(row, part) else { continue };
            let moves = subject.moves(&playbook);
            sides.styles = [contest.opponents.clone(), contest.opponents.clone()];
            if let Some(TriedTactic { trial, .. }) = &sums.search {
                let uses: u64 = moves.iter().map(|id| trial.uses[usize::from(id.0)][side]).sum();
                let adaptation = if (uses as f64) < LEAST_USES * trial.matches() as f64 {
                    workers.skip(self.adapting_size());
                    Adaptation::NotNeeded
                } else {
                    self.adapt(&contest, &moves, workers)?
                };
                let start = average_style(&contest.opponents);
                let style = |tactic: &Tactic| vec![tactic.apply(&start, &playbook)];
                match &adaptation {
                    Adaptation::Own(tactic) => sides.styles[0] = style(tactic),
                    Adaptation::Shared(tactic) => sides.styles = [style(tactic), style(tactic)],
                    Adaptation::NotNeeded | Adaptation::NoneFound => {}
                }
                sums.adaptations[row] = Some(adaptation);
            }
            sums.usual.rows[row] = self.measure(&sides, &moves, seeds, workers)?.into();
        }
        Ok(())
    }

    /// Lets a team without `moves` search for a better way to meet the opponents of `even`.
    fn adapt(
        &self,
        even: &Contest,
        moves: &[MoveId],
        workers: Workers<'_>,
    ) -> Result<Adaptation, BatchError> {
        let (playbook, start) = (&even.batch.playbook, &average_style(&even.opponents));
        let mut deprived = even.clone();
        deprived.batch.setup.denied[Team::Home.index()] = moves.to_vec();
        let (kin, matches) = (kin(playbook, moves), ADAPTING.of(self.conditions.matches));
        let search = Search { contest: &deprived, start, suspects: Some(&kin), matches };
        let tactic = search.run(workers)?;

        let (style, matches) =
            (tactic.apply(start, playbook), ADAPTING_TRIAL.of(self.conditions.matches));
        let trial = |contest| TacticTrial::play(contest, &style, 0..matches, workers);
        // Against a team that is also without the moves, and has not adapted.
        deprived.batch.setup.denied[Team::Away.index()] = moves.to_vec();
        if !clearly_wins(&trial(&deprived)?) {
            workers.skip(matches);
            return Ok(Adaptation::NoneFound);
        }
        let helps_anyone = trial(even)?.win_rate().value > 0.5;
        Ok(if helps_anyone { Adaptation::Shared(tactic) } else { Adaptation::Own(tactic) })
    }

    /// Plays each of `seeds` from both ends. The first styles of `sides` are the deprived team's.
    fn measure(
        &self,
        sides: &Sides,
        moves: &[MoveId],
        seeds: ShardIndex,
        workers: Workers<'_>,
    ) -> Result<[PairedSums; WORTH_COLUMNS], BatchError> {
        let ends = Team::BOTH.map(|team| {
            let (mut batch, mut sides) = (self.batch(0), sides.clone());
            batch.setup.denied[team.index()] = moves.to_vec();
            sides.styles.rotate_left(team.index());
            (batch, sides)
        });
        let count = seeds.seed_count(self.seeds());
        let rows = (0..count).into_par_iter().with_max_len(1).map(|at| {
            let [home, away] = ends.each_ref().map(|(batch, sides)| {
                let game = batch.game(seeds.nth_seed(at))?;
                MatchStats::of(&game, sides, workers).map(|stats| stats.totals)
            });
            Ok(sums_of_seed(moves, [home?, away?]))
        });
        thread_pool(workers.threads, count as usize)?.install(|| {
            rows.try_reduce(Default::default, |mut sum: [PairedSums; WORTH_COLUMNS], more| {
                sum.iter_mut().zip(&more).for_each(|(sum, more)| sum.add(more));
                Ok(sum)
            })
        })
    }
}

/// The other moves that are for the same thing as any of `moves`, and so may stand in for them.
fn kin(playbook: &Playbook, moves: &[MoveId]) -> Vec<MoveId> {
    let role = |id: MoveId| playbook[id].kind().role();
    let others = playbook.iter().map(|it| it.0).filter(|id| !moves.contains(id));
    others.filter(|&id| moves.iter().any(|&denied| role(denied) == role(id))).collect()
}

/// One seed's two matches: with `moves` denied to the home team, and then to the away team.
fn sums_of_seed(moves: &[MoveId], ends: [MatchTotals; 2]) -> [PairedSums; WORTH_COLUMNS] {
    // Each is for the team that has the moves, and then the team that does not.
    let (mut points, mut goals, mut uses) = ([0; 2], [0; 2], [0; 2]);
    for (denied, totals) in ends.iter().enumerate() {
        let teams = [totals.teams[1 - denied], totals.teams[denied]];
        for side in 0..2 {
            points[side] += 1 + teams[side].wins - teams[1 - side].wins;
            goals[side] += teams[side].goals;
        }
        uses[0] += moves.iter().map(|id| totals.moves[usize::from(id.0)].uses).sum::<u64>();
    }
    [points, goals, uses].map(|[with, without]| {
        let mut sums = PairedSums::default();
        sums.record([with, 0], [without, 0]);
        sums
    })
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;

    use setpiece_playbook::{Category, Draft, Kind, Micros, MoveDraft};

    use super::*;
    use crate::search::Adjustment;
    use crate::study::{LabelledPlaybook, MatchConditions, Question};

    fn travel(with: &str) -> Adjustment {
        Adjustment::Habit { habit: "travel".to_owned(), with: with.to_owned() }
    }

    /// Denies the move `A`, where each of `dashes` is a way to run far faster and the first
    /// search found `adopted`. Gives what the team made of that, and its share of the points.
    fn without_a(dashes: &[&str], adopted: Option<Adjustment>) -> (Adaptation, f64) {
        let mut draft = Draft::one_of_each_kind();
        (draft.rules.body.run_speed, draft.rules.body.sprint_speed) = (9.0, 11.0);
        for name in ["A", "B"] {
            let mut feint = MoveDraft::new(name, "light", Kind::Feint, Category::Light);
            (feint.form.windup, feint.cooldown) = (0.0, Some(Micros(0)));
            (feint.form.mobility, feint.form.lunge) =
                if dashes.contains(&name) { (2.0, 30.0) } else { (0.5, 0.0) };
            draft.moves.push(feint);
        }
        let (subjects, playbook) =
            ([WorthSubject::Move("A".to_owned())], draft.build().unwrap().into());
        let study = Study {
            question: Question::Worth(subjects.to_vec()),
            playbooks: vec![LabelledPlaybook::new(String::new(), playbook)],
            conditions: MatchConditions { matches: 120, team_size: 1, ticks: 7200, seed: 1 },
            edits: Vec::new(),
            searches: true,
            stops_early: false,
        };
        let (results, uses) = ([if adopted.is_some() { 50 } else { 0 }, 2, 0], vec![[99; 2]; 99]);
        let trial = TacticTrial { results, uses, ..TacticTrial::default() };
        let search =
            Some(TriedTactic { tactic: Tactic(Vec::from_iter(adopted.zip(Some(1)))), trial });
        let mut sums = StudySums { search, ..StudySums::empty(&study) };
        let workers = NonZero::new(2).unwrap().into();
        study.play_denials(&subjects, ShardIndex::WHOLE, workers, &mut sums).unwrap();
        (sums.adaptations.remove(0).unwrap(), sums.usual.rows[0][0].total(1)[0] as f64 / 240.0)
    }

    #[test]
    fn a_team_finds_the_move_that_stands_in_and_loses_if_there_is_none() {
        let (adaptation, points) = without_a(&["A", "B"], Some(travel("A")));
        assert!(adaptation.tactic().unwrap().0.iter().any(|it| it.0 == travel("B")));
        let (_, with_none) = without_a(&["A"], Some(travel("A")));
        assert!(with_none < 0.3 && points > 0.38, "{with_none} {points}");
    }

    #[test]
    fn a_gain_that_any_team_could_make_is_not_put_down_to_going_without() {
        let (adaptation, points) = without_a(&["B"], None);
        assert!(matches!(adaptation, Adaptation::Shared(_)), "{adaptation:?}");
        assert!((0.38..0.62).contains(&points), "{points}");
    }
}
