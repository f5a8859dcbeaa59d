//! Finds typical plays among a study's first matches, and records a clip of each by playing
//! its match again.

use rayon::prelude::*;
use setpiece_bots::Squad;
use setpiece_playbook::TICK_RATE;
use setpiece_replay::{FrameCapture, Replay, ReplayHeader, RingBuffer};
use setpiece_sim::{Event, Game, MoveEvent, SetupError, Team};

use crate::matches::{BatchError, MatchStats, ShotMap, Sides, play, thread_pool};
use crate::search::Contest;
use crate::study::{Study, StudyResult, tactic_style};
use crate::workers::Workers;

/// How much play is searched on each playbook: as much as twenty three-minute matches.
const SEARCHED_TICKS: u32 = 60 * 60 * TICK_RATE;
const MOST_SEARCHED: u64 = 100;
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
    workers: Workers<'_>,
) -> Result<Vec<Option<Replay>>, BatchError> {
    let batch = study.batch(index);
    let matches = searched_matches(study, batch.matches.into());
    let games = (0..matches).map(|number| batch.game(number)).collect::<Result<Vec<_>, _>>()?;
    let sides = Sides::usual(&batch.game(0)?);
    let find = |wanted: &TypicalPlay, stats: &[MatchStats]| {
        let played = games.iter().zip(stats);
        match wanted {
            TypicalPlay::Goal => {
                let shots =
                    played.flat_map(|(game, it)| it.shots.iter().map(move |shot| (game, shot)));
                let mut goals: Vec<_> = shots.filter(|(_, shot)| shot.scored).collect();
                goals.sort_by_key(|(_, shot)| shot.square / ShotMap::COLUMNS);
                goals.get(goals.len() / 2).map(|&(game, shot)| (game, shot.tick))
            }
            TypicalPlay::Move(name) => {
                let at = usize::from(batch.playbook.find(name)?.0);
                played.into_iter().find_map(|(game, it)| Some((game, it.last_success[at]?)))
            }
        }
    };
    thread_pool(workers.threads, games.len())?.install(|| {
        let stats = games.par_iter().map(|it| MatchStats::of(it, &sides, workers));
        let stats = stats.collect::<Result<Vec<_>, _>>()?;
        let clips = plays.par_iter().map(|it| {
            find(it, &stats).and_then(|(game, at)| record_clip(game, sides.squad(game), at))
        });
        Ok(clips.collect())
    })
}

/// A clip of a tactic that beats usual play.
#[derive(Clone, Debug)]
pub struct TacticPlay {
    /// The clip.
    pub clip: Replay,
    /// The team that plays the tactic.
    pub team: Team,
    /// Whether that team scores in it.
    pub is_goal: bool,
}

/// A clip from the trial of the tactic that the study found, if it found one.
///
/// It is the goal by the tactic's team that has the most uses of its key moves in the lead-in.
/// If the team does not score in the trial's first matches, it is such a use.
pub fn tactic_play(
    result: &StudyResult,
    workers: Workers<'_>,
) -> Result<Option<TacticPlay>, BatchError> {
    let (study, Some(exploit)) = (result.study(), result.exploit()) else { return Ok(None) };
    let Some(winner) = exploit.winner else { return Ok(None) };
    let contest = Contest::new(study.batch(study.searched()))?;
    let playbook = &contest.batch.playbook;
    let style = tactic_style(winner.tactic, playbook);
    let key_moves: Vec<_> = winner.moves.iter().filter_map(|it| playbook.find(&it.name)).collect();
    let best_moment = |number| {
        let (game, sides, ours) = contest.trial_match(&style, number)?;
        let (mut uses, mut best) = (Vec::new(), None);
        play(&game, sides.squad(&game), |state, events| {
            let now = state.tick().0;
            for event in events {
                let is_goal = matches!(*event, Event::Goal { team, .. } if team == ours);
                let is_use = matches!(*event, Event::Move(by, MoveEvent::Started)
                    if key_moves.contains(&by.id) && game.place(by.player).team == ours);
                uses.retain(|&tick| tick + LEAD_IN > now);
                uses.extend(is_use.then_some(now));
                best = best.max((is_goal || is_use).then_some((is_goal, uses.len(), number, now)));
            }
        });
        Ok::<_, SetupError>(best)
    };
    let matches = searched_matches(study, exploit.matches[1]);
    let moments: Vec<_> = thread_pool(workers.threads, matches as usize)?
        .install(|| (0..matches).into_par_iter().map(best_moment).collect::<Result<_, _>>())?;
    let Some((is_goal, _, number, tick)) = moments.into_iter().flatten().max() else {
        return Ok(None);
    };
    let (game, sides, team) = contest.trial_match(&style, number)?;
    Ok(record_clip(&game, sides.squad(&game), tick).map(|clip| TacticPlay { clip, team, is_goal }))
}

/// How many of the matches that were `played` are looked through.
fn searched_matches(study: &Study, played: u64) -> u32 {
    SEARCHED_TICKS.div_ceil(study.conditions.ticks).min(played.min(MOST_SEARCHED) as u32)
}

fn record_clip(game: &Game, squad: Squad, moment: u32) -> Option<Replay> {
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
