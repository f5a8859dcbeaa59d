//! Computer players. A bot reads a state, from the match or from snapshots, and gives the input
//! that a person would.
//!
//! It knows no move by name. It picks among moves by their kind and values, and presses one only
//! when playing it forward with the match's own prediction meets the ball.
//!
//! This crate is internal to Setpiece and is not a stable interface.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod approach;
mod attempt;
mod keeper;
mod outfield;
mod positioning;
mod view;

use setpiece_playbook::Ticks;
use setpiece_sim::{Game, Input, Luck, PlayerId, State};

use attempt::{Attempt, Wish};
use positioning::Errand;
use view::View;

/// Ticks between a bot's looks at the whole pitch, which is how slow it is to react.
const REACTION: u32 = 8;

/// One computer player.
#[derive(Clone, Debug)]
pub struct Bot {
    id: PlayerId,
    seed: u64,
    plan: Option<Plan>,
    /// The move that it has pressed, and the tick on which it did.
    pressed: Option<(Attempt, Ticks)>,
}

/// What a bot settled on at its last look.
#[derive(Clone, Copy, Debug)]
struct Plan {
    made: Ticks,
    errand: Errand,
    wish: Option<Wish>,
}

impl Bot {
    /// A bot for one place in the line-up.
    pub fn new(id: PlayerId, seed: u64) -> Self {
        Self { id, seed, plan: None, pressed: None }
    }

    /// The input for the tick after `state`.
    pub fn think(&mut self, game: &Game, state: &State) -> Input {
        let Some(me) = state.players().get(self.id.index()) else { return Input::default() };
        let tick = state.tick();
        let view = View {
            game,
            state,
            id: self.id,
            place: game.place(self.id),
            me,
            seed: self.seed,
            luck: Luck::new(self.seed, tick, self.id),
        };
        // The id is checked against the state because a playbook swap renumbers the moves.
        let running = self
            .pressed
            .filter(|pressed| me.moves.current.is_some_and(|now| now.id == pressed.0.id));
        self.pressed = running;
        if let Some((attempt, since)) = running {
            return attempt.input(&view, tick.0.saturating_sub(since.0).max(1));
        }

        // A client's clock can step back, so the age of a plan may be negative.
        let fresh = self.plan.filter(|plan| tick.0.abs_diff(plan.made.0) < REACTION);
        let plan = *self.plan.insert(fresh.unwrap_or_else(|| {
            let (errand, wish) =
                if view.place.keeper { keeper::plan(&view) } else { outfield::plan(&view) };
            Plan { made: tick, errand, wish }
        }));
        // A keeper has no ticks to spare. Anyone else can wait one, which halves the work.
        let looks = view.place.keeper || tick.0.abs_diff(plan.made.0).is_multiple_of(2);
        match plan.wish.filter(|_| looks).and_then(|wish| wish.attempt(&view)) {
            Some(attempt) => {
                (self.pressed, self.plan) = (Some((attempt, tick)), None);
                attempt.input(&view, 0)
            }
            None => plan.errand.input(&view),
        }
    }
}
