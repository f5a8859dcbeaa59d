//! Validates one player's claims of a touch by rewinding, and limits the help for late presses.
//!
//! A claim can only take a touch away. Touches come from the simulation's own sweep, so nothing
//! that a client says about the ball wins it.

use std::collections::VecDeque;
use std::time::Duration;

use setpiece_protocol::guard::{Rate, TokenBucket};
use setpiece_protocol::limits::{HISTORY, LATE_PRESS_PERIOD, MAX_LATE_PRESSES};
use setpiece_protocol::predict_step;
use setpiece_protocol::time::{TICK, Tick};
use setpiece_protocol::wire::{Stamp, TouchClaim};
use setpiece_sim::{Aim, Ball, Events, Game, PlayerId};

use super::history::SnapshotHistory;
use super::input_queue::InputQueue;

/// More rewinds than any move has touches. A claim past these is not looked at.
const REWINDS: Rate = Rate::new(16, Duration::from_secs(1));
/// A drift of this many times `reach` is more than latency can explain.
const FLAG_REACHES: f32 = 3.0;

/// What a rewind made of a claim.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ClaimResult {
    /// The ball was where the client says.
    Valid,
    /// What the client saw cannot be rebuilt, so the sweep alone decides. To deny the touch would
    /// punish only the honest: a cheat can leave the claim out.
    Unknown,
    /// The ball was farther than `reach` from there.
    Drifted { studs: f32, flagged: bool },
}

/// What a claim is validated against.
#[derive(Clone, Copy)]
pub(super) struct ClaimContext<'a> {
    pub game: &'a Game,
    pub history: &'a SnapshotHistory,
    pub queue: &'a InputQueue,
    pub player: PlayerId,
}

/// One is kept for each body and not each connection, so reconnecting resets no allowance.
#[derive(Clone, Debug)]
pub(super) struct ClaimValidator {
    rewinds: TokenBucket,
    /// The recent claims that were rebuilt, each with the ball that its client then reserved.
    pending: VecDeque<(Tick, Option<Ball>)>,
    /// When late presses were last helped, the oldest first.
    graces: [Option<Tick>; MAX_LATE_PRESSES],
}

impl ClaimValidator {
    pub fn new() -> Self {
        Self {
            rewinds: TokenBucket::new(REWINDS),
            pending: VecDeque::new(),
            graces: [None; MAX_LATE_PRESSES],
        }
    }

    /// Uses up one of the late presses that are helped each minute, if one is left.
    pub fn take_grace(&mut self, now: Tick) -> bool {
        let has_one = self.graces[0].is_none_or(|oldest| now - oldest >= LATE_PRESS_PERIOD);
        if has_one {
            self.graces[0] = Some(now);
            self.graces.rotate_left(1);
        }
        has_one
    }

    /// Validates the claim on the input for `at`, while `now` is being stepped.
    pub fn validate(
        &mut self,
        claim: TouchClaim,
        at: Stamp,
        now: Tick,
        context: ClaimContext<'_>,
    ) -> ClaimResult {
        let ClaimContext { game, history, queue, player } = context;
        let base = Stamp { tick: at.tick - Tick::from(claim.lead), ..at };
        // A long round trip outlasts the history, and a swap clears it.
        let Some(snapshot) = history.get(base) else { return ClaimResult::Unknown };
        self.pending.retain(|&(tick, _)| now - tick <= 2 * HISTORY);
        let is_done = self.pending.iter().any(|&(tick, _)| tick == at.tick);
        if is_done || !self.rewinds.take(1, TICK * now.unsigned_abs()) {
            return ClaimResult::Unknown;
        }

        let (mut state, mut events, mut seen) =
            (snapshot.clone(), Events::default(), Aim::default());
        game.narrow(&mut state, player);
        for tick in base.tick.max(0)..=at.tick {
            let Some(intent) = queue.get(tick) else { return ClaimResult::Unknown };
            let mut reserved = None;
            if intent.claim.is_some() && tick < at.tick && predict_step::is_reserved(tick, at.tick)
            {
                let Some(touch) = self.pending.iter().find(|touch| touch.0 == tick) else {
                    return ClaimResult::Unknown;
                };
                reserved = touch.1;
            }
            seen = Aim::at(state.ball().position);
            let input = intent.under(at.epoch);
            let touch = predict_step::step(game, &mut state, player, input, reserved, &mut events);
            if tick == at.tick {
                self.pending.push_back((tick, touch.map(|_| *state.ball())));
            }
        }

        let studs = seen.point().distance(claim.ball.point());
        let reach = game.playbook().rules().possession.reach;
        if studs <= reach {
            return ClaimResult::Valid;
        }
        ClaimResult::Drifted { studs, flagged: studs > FLAG_REACHES * reach }
    }
}
