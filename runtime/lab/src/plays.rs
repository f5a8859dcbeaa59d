//! Finds typical plays among a study's first matches, and films them by playing those again.

use std::num::NonZero;

use rayon::prelude::*;
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_replay::{FrameCapture, Header, Replay, Ring};
use setpiece_sim::Game;

use crate::batch::pool;
use crate::record::Record;
use crate::{BatchError, ShotMap, Study, play};

/// The play that is searched on each playbook: that of twenty three-minute matches.
const SEARCHED_TICKS: u32 = 60 * 60 * TICK_RATE;
const LEAD_IN: u32 = 5 * TICK_RATE;
const AFTERMATH: u32 = 3 * TICK_RATE;

/// Something to find an example of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// A goal, from the median distance.
    Goal,
    /// A use of the move with this name that came off.
    Move(String),
}

/// A clip of each occasion on the playbook at `side`, if its first matches have one.
pub fn typical_plays(
    study: &Study,
    side: usize,
    occasions: &[Occasion],
    threads: NonZero<usize>,
) -> Result<Vec<Option<Replay>>, BatchError> {
    let batch = study.batch(side);
    let matches = SEARCHED_TICKS.div_ceil(study.conditions.ticks).min(batch.matches).min(100);
    let games = (0..matches).map(|number| batch.game(number)).collect::<Result<Vec<_>, _>>()?;
    let find = |occasion: &Occasion, records: &[Record]| {
        let played = games.iter().zip(records);
        match occasion {
            Occasion::Goal => {
                let shots =
                    played.flat_map(|(game, it)| it.shots.iter().map(move |shot| (game, shot)));
                let mut goals: Vec<_> = shots.filter(|(_, shot)| shot.scored.is_some()).collect();
                goals.sort_by_key(|(_, shot)| shot.square / ShotMap::COLUMNS);
                goals.get(goals.len() / 2).map(|&(game, shot)| (game, shot.tick))
            }
            Occasion::Move(name) => {
                let at = usize::from(batch.playbook.find(name)?.0);
                played.into_iter().find_map(|(game, it)| Some((game, it.last_success[at]?)))
            }
        }
    };
    Ok(pool(threads, games.len())?.install(|| {
        let records: Vec<_> = games.par_iter().map(Record::of).collect();
        let clips =
            occasions.par_iter().map(|it| find(it, &records).and_then(|(game, at)| film(game, at)));
        clips.collect()
    }))
}

fn film(game: &Game, Ticks(moment): Ticks) -> Option<Replay> {
    let (mut camera, mut ring) = (FrameCapture::default(), Ring::default());
    let from = moment.saturating_sub(LEAD_IN);
    play(game, |state, events| {
        if state.tick().0 <= moment + AFTERMATH {
            let take = camera.shoot(game, state, events);
            if take.tick >= from {
                ring.add(take);
            }
        }
    });
    ring.cut(Header::new(game), from)
}
