//! Ranks the moves that suit an intent, and selects one that will meet the ball if pressed now.

use std::ops::Range;

use arrayvec::ArrayVec;
use setpiece_playbook::{Kind, TICK_RATE};
use setpiece_sim::internal::flat;
use setpiece_sim::{Ball, Player};

use super::catalog::{MoveCatalog, MoveProfile};
use super::execution::PlannedMove;
use super::kinds::{FALLBACK_KINDS, effect_score, kinds_for};
use super::scoring::ScoringContext;
use crate::intent::Intent;
use crate::perception::{ANALYSIS_INTERVAL, PlayerView};

/// Moves on a shortlist. A keeper needs a dive for each side and height.
const MAX_CANDIDATES: usize = 8;
/// How much score a bot will give up to play a move that is ready, in place of one that is not.
const MAX_SCORE_SACRIFICE: f32 = 1.2;
/// The longest that it charges a shot, in ticks.
const MAX_CHARGE: f32 = 20.0;
/// The most ticks in a dry run.
const MAX_DRY_RUN_TICKS: u32 = 60;

#[derive(Clone, Debug)]
struct ScoredMove {
    planned: PlannedMove,
    score: f32,
    profile: MoveProfile,
}

/// The moves that suit a bot's intent, the best first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shortlist(ArrayVec<ScoredMove, MAX_CANDIDATES>);

impl Shortlist {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Scores the moves for a new intent. Without one, the list is left empty.
    pub fn rebuild(
        &mut self,
        view: &PlayerView<'_>,
        catalog: &MoveCatalog,
        intent: Option<Intent>,
    ) {
        self.0.clear();
        let Some(intent) = intent else { return };
        let (context, rng) = (ScoringContext::new(view, intent), view.rng());
        for (rank, &kind) in kinds_to_try(view, catalog, intent).iter().enumerate() {
            for profile in catalog.of_kind(kind) {
                let is_cooling = view.me.moves.cooldown(profile.id).0 > 2 * ANALYSIS_INTERVAL;
                if is_cooling || !view.game.allows(view.team, profile.id) {
                    continue;
                }
                let each = &view.game.playbook()[profile.id];
                let score = context.score(each, effect_score(&context, each), profile.window.start)
                    - rank as f32 * 0.4
                    + rng.share(profile.id.0.into());
                debug_assert!(
                    score.is_finite() && intent.aim.is_finite(),
                    "{score} for {intent:?}"
                );
                let at = self.0.partition_point(|other| other.score >= score);
                if at < MAX_CANDIDATES {
                    let charge = (rng.share(u64::MAX) * MAX_CHARGE) as u32;
                    let hold = if profile.is_held { profile.window.start + charge } else { 0 };
                    self.0.truncate(MAX_CANDIDATES - 1);
                    self.0.insert(
                        at,
                        ScoredMove {
                            planned: PlannedMove {
                                id: profile.id,
                                aim: intent.aim,
                                foot: view.foot,
                                hold,
                            },
                            score,
                            profile: MoveProfile {
                                skips_dry_run: profile.skips_dry_run || intent.in_advance,
                                ..profile.clone()
                            },
                        },
                    );
                }
            }
        }
    }

    /// The best move that can start now and would meet the ball.
    pub fn ready(&self, view: &PlayerView<'_>) -> Option<PlannedMove> {
        // A keeper has little time, so tries every move on every second tick. An outfielder tries
        // the best two on every third.
        let is_keeper = view.me.is_keeper();
        if self.is_empty()
            || view.me.moves.current.is_some()
            || !view.state.tick().0.is_multiple_of(if is_keeper { 2 } else { 3 })
        {
            return None;
        }
        let (mut min_score, mut dry_runs) = (f32::MIN, if is_keeper { MAX_CANDIDATES } else { 2 });
        for ScoredMove { planned, score, profile } in &self.0 {
            let charge = planned.hold.saturating_sub(profile.window.start);
            let ticks = charge + profile.window.start..charge + profile.window.end;
            if *score < min_score || dry_runs == 0 {
                break;
            }
            let near = if profile.skips_dry_run {
                ContactChance::Now
            } else {
                contact_chance(view, profile, &ticks)
            };
            if near == ContactChance::Never || !view.game.can_start(view.state, view.id, planned.id)
            {
                continue;
            }
            if !is_keeper {
                min_score = min_score.max(score - MAX_SCORE_SACRIFICE);
            }
            if near == ContactChance::Now {
                dry_runs -= 1;
                let input =
                    |tick, me: &Player, ball: &Ball| planned.input(view.game, me, ball, tick);
                if profile.skips_dry_run
                    || view.game.dry_run_move(
                        view.state,
                        view.id,
                        ticks.end.min(MAX_DRY_RUN_TICKS),
                        input,
                    )
                {
                    return Some(*planned);
                }
            }
        }
        None
    }
}

/// The kinds for an intent's action, or the fallback if it allows that and the team has none.
fn kinds_to_try(view: &PlayerView<'_>, catalog: &MoveCatalog, intent: Intent) -> &'static [Kind] {
    let kinds = kinds_for(intent.action);
    let mut moves = kinds.iter().flat_map(|&kind| catalog.of_kind(kind));
    if intent.has_fallback && !moves.any(|profile| view.game.allows(view.team, profile.id)) {
        FALLBACK_KINDS
    } else {
        kinds
    }
}

/// When a move could meet the ball.
#[derive(PartialEq, Eq)]
enum ContactChance {
    /// The ball will be at the wrong height, or on the wrong side.
    Never,
    Later,
    Now,
}

/// A rough test of whether a move could meet the ball, which saves most dry runs.
fn contact_chance(
    view: &PlayerView<'_>,
    profile: &MoveProfile,
    ticks: &Range<u32>,
) -> ContactChance {
    let (rules, ball, body) = (view.game.playbook().rules(), view.ball(), &view.me.body);
    let (offset, closing) =
        (flat(ball.position - body.position), flat(ball.velocity - body.velocity));
    let [first, last] = [ticks.start + 1, ticks.end].map(|tick| tick as f32 / TICK_RATE as f32);
    let time = (-offset.dot(closing) / closing.length_squared().max(1.0)).min(last).max(first);
    // The height after a bounce is estimated from a share of the downward speed.
    let height = (ball.position.y + (ball.velocity.y - rules.ball.gravity * time / 2.0) * time)
        .max(-ball.velocity.y * time * 0.3);
    let reach = rules.possession.reach * 0.75
        + profile.body_speed * last * 0.6
        + rules.body.acceleration * last * last / 10.0;
    let wrong_way = (offset + closing * time).z * view.team.attack() * profile.side < -1.0;
    if wrong_way || !profile.heights.contains(&(height - body.position.y)) {
        ContactChance::Never
    } else if (offset + closing * time).length_squared() < reach * reach {
        ContactChance::Now
    } else {
        ContactChance::Later
    }
}
