//! Sets up each match of a batch, and plays them side by side.

use std::num::NonZero;
use std::sync::Arc;

use rayon::prelude::*;
use setpiece_bots::Squad;
use setpiece_playbook::{Playbook, Ticks};
use setpiece_sim::internal::PlayerRng;
use setpiece_sim::{Event, Events, Game, MoveEvent, PlayerId, Setup, SetupError, State, Tally};

use super::sides::Sides;
use super::totals::MatchTotals;

/// Matches that differ only in their seeds.
#[derive(Clone, Debug)]
pub struct Batch {
    /// What they are played from.
    pub playbook: Arc<Playbook>,
    /// Their set-up. Its seed is the batch's, from which each match's own is drawn.
    pub setup: Setup,
    /// How many.
    pub matches: u32,
}

/// Why a batch could not be played.
#[derive(Debug, thiserror::Error)]
pub enum BatchError {
    /// Its set-up is not allowed.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The system would not start its threads.
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// Its caller asked it to stop.
    #[error("it was stopped")]
    Stopped,
}

impl Batch {
    /// The match with this number.
    pub fn game(&self, number: u32) -> Result<Game, SetupError> {
        let mut setup = self.setup.clone();
        // Hashed, so that the batches of neighbouring seeds share no matches.
        setup.seed = PlayerRng::new(setup.seed, Ticks(number), PlayerId(0)).bits();
        Game::new(Arc::clone(&self.playbook), setup)
    }

    /// Plays every match on up to `threads` threads, and calls `progress` as each one ends.
    pub fn run(
        &self,
        threads: NonZero<usize>,
        progress: impl Fn() + Sync,
    ) -> Result<MatchTotals, BatchError> {
        let pool = thread_pool(threads, self.matches as usize)?;
        let sides = Sides::usual(&self.game(0)?);
        // One match to a job, so that no thread is left with a long run of them at the end.
        let played = (0..self.matches).into_par_iter().with_max_len(1).map(|number| {
            let game = self.game(number)?;
            let totals = play(&game, sides.squad(&game), |_, _| {});
            progress();
            Ok(totals)
        });
        pool.install(|| played.try_reduce(MatchTotals::default, |sum, each| Ok(sum + each)))
    }
}

/// As many of `threads` as this many jobs can keep busy.
pub(crate) fn thread_pool(
    threads: NonZero<usize>,
    jobs: usize,
) -> Result<rayon::ThreadPool, BatchError> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads.get().min(jobs).max(1)).build()?)
}

/// Plays one match to its end. `watch` sees the state and the events after each tick.
pub fn play(game: &Game, mut squad: Squad, mut watch: impl FnMut(&State, &[Event])) -> MatchTotals {
    let mut tally = Tally::new(game);
    let (mut state, mut events) = (game.start(), Events::default());
    let (mut last_touch, mut lull) = (0, 0);
    while !state.is_over() {
        let inputs = squad.think(game, &state);
        game.step(&mut state, inputs, &mut events);
        lull = lull.max(state.tick().0 - last_touch);
        if !events.is_empty() {
            tally.record(&events);
            if events.iter().any(|event| matches!(event, Event::Move(_, MoveEvent::Touched))) {
                last_touch = state.tick().0;
            }
        }
        watch(&state, &events);
    }
    MatchTotals::of_match(&state, &tally, Ticks(lull))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use setpiece_playbook::Draft;

    use super::*;

    fn batch(seed: u64, matches: u32) -> Batch {
        let mut setup = Setup::even(2);
        (setup.seed, setup.length) = (seed, Ticks(1800));
        Batch { playbook: Draft::one_of_each_kind().build().unwrap().into(), setup, matches }
    }

    fn run(batch: &Batch, threads: usize) -> MatchTotals {
        batch.run(NonZero::new(threads).unwrap(), || {}).unwrap()
    }

    #[test]
    fn the_totals_are_the_same_on_any_number_of_threads_and_follow_the_seed() {
        let alone = run(&batch(1, 9), 1);
        assert_eq!((run(&batch(1, 9), 2), run(&batch(1, 9), 50)), (alone.clone(), alone.clone()));
        assert_ne!(run(&batch(2, 9), 1).state_hash, alone.state_hash);
    }

    #[test]
    fn the_totals_are_the_sum_of_the_matches() {
        let (mut batch, ended) = (batch(3, 6), AtomicU32::new(0));
        batch.setup.length = Ticks(3 * 3600);
        let totals =
            batch.run(NonZero::<usize>::MIN, || _ = ended.fetch_add(1, Ordering::Relaxed)).unwrap();
        let (mut goals, mut wins, mut starts) = ([0; 2], [0; 2], 0);
        for number in 0..6 {
            let mut score = [0; 2];
            let game = batch.game(number).unwrap();
            play(&game, Squad::new(&game), |state, events| {
                score = state.score();
                starts += events
                    .iter()
                    .filter(|event| matches!(event, Event::Move(_, MoveEvent::Started)))
                    .count() as u64;
            });
            for side in 0..2 {
                goals[side] += u64::from(score[side]);
                wins[side] += u64::from(score[side] > score[1 - side]);
            }
        }
        assert!(goals != [0, 0] && ended.into_inner() == 6);
        assert_eq!(
            (totals.teams.map(|team| team.goals), totals.teams.map(|team| team.wins)),
            (goals, wins)
        );
        assert_eq!(
            (totals.matches, totals.moves.iter().map(|each| each.uses).sum::<u64>()),
            (6, starts)
        );
    }
}
