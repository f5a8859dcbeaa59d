//! Finds typical plays among a study's first matches, and records a clip of each by playing
//! its match again.

use std::num::NonZero;

use rayon::prelude::*;
use setpiece_bots::Squad;
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_replay::{FrameCapture, Replay, ReplayHeader, RingBuffer};
use setpiece_sim::Game;

use crate::matches::{BatchError, MatchStats, ShotMap, Sides, play, thread_pool};
use crate::study::Study;

/// How much play is searched on each playbook: as much as twenty three-minute matches.
const SEARCHED_TICKS: u32 = 60 * 60 * TICK_RATE;
const LEAD_IN: u32 = 5 * TICK_RATE;
const LEAD_OUT: u32 = 3 * TICK_RATE;

/// Something to find an example of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypicalPlay {
    /// A goal, from the median distance.
    Goal,
    /// A use of the move with this name that came off.
    Move(String),
}

/// A clip of each of `plays` on the playbook at `index`, if its first matches have one.
pub fn typical_plays(
    study: &Study,
    index: usize,
    plays: &[TypicalPlay],
    threads: NonZero<usize>,
) -> Result<Vec<Option<Replay>>, BatchError> {
    let batch = study.batch(index);
    let matches = SEARCHED_TICKS.div_ceil(study.conditions.ticks).min(batch.matches).min(100);
    let games = (0..matches).map(|number| batch.game(number)).collect::<Result<Vec<_>, _>>()?;
    let sides = Sides::usual(&batch.game(0)?);
    let find = |wanted: &TypicalPlay, stats: &[MatchStats]| {
        let played = games.iter().zip(stats);
        match wanted {
            TypicalPlay::Goal => {
                let shots =
                    played.flat_map(|(game, it)| it.shots.iter().map(move |shot| (game, shot)));
                let mut goals: Vec<_> = shots.filter(|(_, shot)| shot.scored.is_some()).collect();
                goals.sort_by_key(|(_, shot)| shot.square / ShotMap::COLUMNS);
                goals.get(goals.len() / 2).map(|&(game, shot)| (game, shot.tick))
            }
            TypicalPlay::Move(name) => {
                let at = usize::from(batch.playbook.find(name)?.0);
                played.into_iter().find_map(|(game, it)| Some((game, it.last_success[at]?)))
            }
        }
    };
    Ok(thread_pool(threads, games.len())?.install(|| {
        let stats: Vec<_> =
            games.par_iter().map(|it| MatchStats::of(it, sides.squad(it))).collect();
        let clips = plays.par_iter().map(|it| {
            find(it, &stats).and_then(|(game, at)| record_clip(game, sides.squad(game), at))
        });
        clips.collect()
    }))
}

fn record_clip(game: &Game, squad: Squad, Ticks(moment): Ticks) -> Option<Replay> {
    let (mut capture, mut ring) = (FrameCapture::default(), RingBuffer::default());
    let from = moment.saturating_sub(LEAD_IN);
    play(game, squad, |state, events| {
        if state.tick().0 <= moment + LEAD_OUT {
            let captured = capture.capture(game, state, events);
            if captured.tick >= from {
                ring.add(captured);
            }
        }
    });
    ring.cut(ReplayHeader::new(game), from)
}
