//! Ranks the moves that suit an intent, and selects one that will meet the ball if pressed now.

use std::ops::Range;

use arrayvec::ArrayVec;
use setpiece_playbook::{Kind, MoveId, TICK_RATE, Ticks};
use setpiece_sim::internal::flat;
use setpiece_sim::{Ball, Player, Vec3};

use super::catalog::MoveProfile;
use super::execution::PlannedMove;
use super::kinds::{FALLBACK_KINDS, kinds_for};
use super::scoring::ScoringContext;
use crate::Habit;
use crate::Tendency::{Impatience, TackleRange, Variety};
use crate::intent::{BallAction, Intent};
use crate::perception::{ANALYSIS_INTERVAL, PlayerView, TRY_INTERVAL};

/// Moves on a shortlist. A keeper needs a dive for each side and height.
const MAX_CANDIDATES: usize = 9;
/// The points that a kind loses for each place down an action's list.
const LESS_SUITABLE: f32 = 0.4;
/// The points that a favoured move gains.
const FAVOUR: f32 = 2.5;
/// The most ticks in a dry run.
const MAX_DRY_RUN_TICKS: u32 = 60;
/// The height that a jump adds to what a move can reach.
const JUMP_HEIGHT: f32 = 2.4;
/// A dry run that missed is taken to hold until the ball is this many studs from where it was
/// relative to the player, or for this many ticks.
const MISS_HOLDS: (f32, u32) = (2.5, 12);

/// A dry run that did not meet the ball.
#[derive(Clone, Copy, Debug)]
struct Miss {
    tick: Ticks,
    /// From the player to the ball.
    offset: Vec3,
}

impl Miss {
    fn now(view: &PlayerView<'_>) -> Self {
        Self { tick: view.state.tick(), offset: view.ball().position - view.me.body.position }
    }

    /// Whether so little has changed that another would very likely miss too.
    fn holds(self, view: &PlayerView<'_>) -> bool {
        let now = Self::now(view);
        view.analysis.played <= self.tick
            && now.tick.0.abs_diff(self.tick.0) < MISS_HOLDS.1
            && now.offset.distance_squared(self.offset) < MISS_HOLDS.0 * MISS_HOLDS.0
    }
}

/// The moves that suit a bot's intent with their scores, the best first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shortlist {
    moves: ArrayVec<(f32, PlannedMove), MAX_CANDIDATES>,
    in_hope: bool,
    is_save: bool,
    /// The share of a move's window in which it must meet the ball.
    window_share: f32,
    /// The most dry runs in one try.
    dry_runs: usize,
    /// An outfielder's last miss in a large match. It outlasts the list.
    miss: Option<Miss>,
}

impl Shortlist {
    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// Scores the moves for a new intent. Without one, the list is left empty.
    #[inline]
    pub fn rebuild(&mut self, view: &PlayerView<'_>, intent: &Option<Intent>) {
        self.moves.clear();
        if let Some(intent) = intent {
            self.fill(view, *intent);
        }
    }

    #[inline(never)]
    fn fill(&mut self, view: &PlayerView<'_>, intent: Intent) {
        debug_assert!(intent.aim.is_finite(), "{intent:?}");
        let is_challenge = matches!(intent.action, BallAction::Tackle | BallAction::SlideTackle);
        (self.in_hope, self.is_save) = (intent.in_hope, intent.action == BallAction::Save);
        self.window_share = if is_challenge { view.style[TackleRange] } else { 1.0 };
        // A second standing tackle or block seldom gets to a ball that the best one missed.
        let best_only = matches!(intent.action, BallAction::Tackle | BallAction::Block);
        self.dry_runs = match view.me.is_keeper() {
            true => MAX_CANDIDATES,
            false if best_only && view.analysis.is_large => 1,
            false => 2,
        };
        let (context, rng) = (ScoringContext::new(view, intent), view.rng());
        let is_shot = matches!(
            intent.action,
            BallAction::Shoot
                | BallAction::ShootHighBall
                | BallAction::ShootAcrobatically
                | BallAction::ShootFromRange
        );
        let mut best = ArrayVec::<(f32, &MoveProfile), MAX_CANDIDATES>::new();
        let mut consider = |id: MoveId, handicap: f32| {
            let is_cooling = view.game.cooldown(view.state, view.id, id).0 > 2 * ANALYSIS_INTERVAL;
            let Some(profile) = view.catalog.get(id).filter(|_| !is_cooling) else { return };
            let favour = if view.style.has(id, Habit::Favour) { FAVOUR } else { 0.0 };
            let score = context.score(profile) - handicap
                + favour
                + view.style[Variety] * rng.share(profile.draw);
            debug_assert!(score.is_finite(), "{score} for {intent:?}");
            if best.is_full() && best[MAX_CANDIDATES - 1].0 >= score {
                return;
            }
            best.truncate(MAX_CANDIDATES - 1);
            let mut at = best.len();
            best.push((score, profile));
            while at > 0 && best[at - 1].0 < score {
                best.swap(at - 1, at);
                at -= 1;
            }
        };
        let is_allowed = |id: MoveId| view.game.allows(view.team, id);
        let is_liked = |id: MoveId| is_allowed(id) && !view.style.has(id, Habit::Avoid);
        let mut has_a_move = false;
        for (id, rank) in ranked(view, kinds_for(intent.action)).filter(|it| is_liked(it.0)) {
            has_a_move = true;
            consider(id, rank * LESS_SUITABLE);
        }
        let is_from_range = intent.action == BallAction::ShootFromRange;
        let borrowed = is_challenge
            .then_some(Habit::Challenge)
            .or(is_from_range.then_some(Habit::ShootFromRange));
        for id in borrowed.into_iter().flat_map(|habit| view.style.moves_with(habit)) {
            has_a_move |= is_allowed(id);
            is_allowed(id).then(|| consider(id, 0.0));
        }
        if intent.has_fallback && !has_a_move {
            for (id, rank) in ranked(view, FALLBACK_KINDS).filter(|it| is_allowed(it.0)) {
                consider(id, rank * LESS_SUITABLE + if is_liked(id) { 0.0 } else { FAVOUR });
            }
        }
        for &(score, profile) in &best {
            let receiver = intent.receiver.filter(|_| profile.traits.finds_receiver);
            let mut planned = PlannedMove::new(view, profile, receiver.unwrap_or(intent.aim));
            let charge = (profile.full_charge as f32 * context.charge) as u32;
            planned.hold = if charge > 0 { profile.window.start + charge } else { 0 };
            planned.is_shot = is_shot;
            self.moves.push((score, planned));
        }
    }

    /// The best move that can start now and would meet the ball.
    #[inline]
    pub fn ready(&mut self, view: &PlayerView<'_>) -> Option<PlannedMove> {
        // A keeper has little time, so tries every move on every second tick. An outfielder tries
        // the best two on every third.
        let is_keeper = view.me.is_keeper();
        if self.is_empty()
            || view.me.moves.current.is_some()
            || !view.state.tick().0.is_multiple_of(if is_keeper { 2 } else { TRY_INTERVAL })
            || !view.has_reacted()
            || !self.in_hope && self.miss.is_some_and(|miss| miss.holds(view))
        {
            return None;
        }
        self.try_in_turn(view)
    }

    #[inline(never)]
    fn try_in_turn(&mut self, view: &PlayerView<'_>) -> Option<PlannedMove> {
        let is_keeper = view.me.is_keeper();
        let (mut min_score, mut dry_runs) = (f32::MIN, self.dry_runs);
        let mut hope = None;
        for &(score, mut planned) in &self.moves {
            if score < min_score || dry_runs == 0 {
                break;
            }
            let Some(profile) = view.catalog.get(planned.id) else { continue };
            let charge = planned.hold.saturating_sub(profile.window.start);
            let first = charge + profile.window.start;
            let ticks =
                first..first + (profile.window.len() as f32 * self.window_share).ceil() as u32;
            let chance = contact_chance(view, profile, &ticks);
            planned.jumps |=
                chance == ContactChance::ByJumping && view.style.has(planned.id, Habit::Jump);
            let can_start = || {
                view.game.can_start(view.state, view.id, planned.id)
                    || profile.needs_a_jump
                        && view.game.cooldown(view.state, view.id, planned.id).0 == 0
            };
            let is_out_of_reach = chance == ContactChance::Never
                || chance == ContactChance::ByJumping && !planned.jumps;
            if is_out_of_reach || !can_start() {
                continue;
            }
            if profile.reach == 0.0 || self.in_hope && !self.is_save {
                return Some(planned);
            }
            if !is_keeper {
                min_score = min_score.max(score - view.style[Impatience]);
            }
            hope = hope.or((self.in_hope && profile.traits.side != 0.0).then_some(planned));
            if chance != ContactChance::Later {
                dry_runs -= 1;
                let ticks = (ticks.end + u32::from(planned.jumps)).min(MAX_DRY_RUN_TICKS);
                let input =
                    |tick, me: &Player, ball: &Ball| planned.input(view.game, me, ball, tick);
                if view.game.dry_run_move(view.state, view.id, ticks, input) {
                    return Some(planned);
                }
                self.miss = (view.analysis.is_large && !is_keeper).then(|| Miss::now(view));
            }
        }
        hope
    }
}

/// The moves of some kinds, each with its kind's place in the list.
fn ranked<'a>(
    view: &'a PlayerView<'_>,
    kinds: &'a [Kind],
) -> impl Iterator<Item = (MoveId, f32)> + 'a {
    let of_kind =
        |(rank, &kind)| view.catalog.of_kind(kind).iter().map(move |&id| (id, rank as f32));
    kinds.iter().enumerate().flat_map(of_kind)
}

/// When a move could meet the ball.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ContactChance {
    /// The ball will be at the wrong height, or on the wrong side.
    Never,
    Later,
    /// Now, but only from the air.
    ByJumping,
    Now,
}

/// A rough test of whether a move could meet the ball, which saves most dry runs.
fn contact_chance(
    view: &PlayerView<'_>,
    profile: &MoveProfile,
    ticks: &Range<u32>,
) -> ContactChance {
    if profile.reach == 0.0 {
        return ContactChance::Now;
    }
    let (rules, ball, body) = (view.game.playbook().rules(), view.ball(), &view.me.body);
    let (offset, closing) =
        (flat(ball.position - body.position), flat(ball.velocity - body.velocity));
    let [first, last] = [ticks.start + 1, ticks.end].map(|tick| tick as f32 / TICK_RATE as f32);
    let time = (-offset.dot(closing) / closing.length_squared().max(1.0)).min(last).max(first);
    // The height after a bounce is estimated from a share of the downward speed.
    let height = (ball.position.y + (ball.velocity.y - rules.ball.gravity * time / 2.0) * time)
        .max(-ball.velocity.y * time * 0.3)
        - body.position.y;
    let reach = profile.reach * 0.85 + rules.body.acceleration * last * last / 10.0;
    let nearest = offset + closing * time;
    let is_near = nearest.length_squared() < reach * reach;
    if nearest.z * view.team.attack() * profile.traits.side < -1.0 {
        ContactChance::Never
    } else if profile.heights.contains(&height) {
        if is_near { ContactChance::Now } else { ContactChance::Later }
    } else if is_near && profile.heights.contains(&(height - JUMP_HEIGHT)) {
        ContactChance::ByJumping
    } else {
        ContactChance::Never
    }
}
