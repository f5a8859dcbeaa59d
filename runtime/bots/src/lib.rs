//! Computer players. A bot reads a state, from the match or from snapshots, and gives the input
//! that a person would.
//!
//! It knows no move by name. It ranks moves by what they were measured to do, and presses one when
//! a dry run with the match's own step meets the ball. Its [`Style`] says what it prefers, and its
//! [`BotSkill`] how well it sees, aims and times.
//!
//! `controller` runs these steps for one bot:
//!
//! 1. `perception` analyses the pitch.
//! 2. `roles` decides on an `intent`: where to run, and what to do with the ball.
//! 3. `moves` scores the moves that would do that, selects one and executes it.
//! 4. `steering` runs to the target while no move is under way.
//!
//! This crate is internal to Setpiece and is not a stable interface.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod controller;
mod intent;
mod moves;
mod perception;
mod roles;
mod skill;
mod steering;
mod style;

use std::sync::Arc;

use setpiece_playbook::Ticks;
use setpiece_sim::lanes::set_bits;
use setpiece_sim::{Game, Input, PlayerId, State};

use crate::controller::{BotController, Schedule, SharedKnowledge};
pub use crate::moves::MoveCatalog;
pub use crate::skill::BotSkill;
pub use crate::style::{Habit, Style, Tendency, TendencyRow};

/// One computer player.
#[derive(Clone, Debug)]
pub struct Bot {
    shared: SharedKnowledge,
    controller: BotController,
    input: Input,
}

impl Bot {
    /// A bot for one place in the line-up.
    pub fn new(id: PlayerId, seed: u64) -> Self {
        let controller = BotController::new(id, seed);
        Self { shared: SharedKnowledge::new(seed), controller, input: Input::default() }
    }

    /// The same bot at another level than the normal one.
    #[must_use]
    pub fn with_skill(mut self, skill: BotSkill) -> Self {
        self.shared.skill = skill;
        self
    }

    /// The same bot in another style than one of the usual ones.
    #[must_use]
    pub fn with_style(mut self, style: Style) -> Self {
        self.shared.styles = [style.clone(), style];
        self
    }

    /// The same bot, spared from measuring the moves if this is the catalog of its playbook.
    #[must_use]
    pub fn with_catalog(mut self, catalog: Option<Arc<MoveCatalog>>) -> Self {
        self.shared.catalog = catalog;
        self
    }

    /// The input for the tick after `state`.
    pub fn think(&mut self, game: &Game, state: &State) -> Input {
        self.shared.update(game, state);
        self.controller.think(game, state, &self.shared, &mut self.input);
        self.input
    }
}

/// A bot for every place in a match. They play exactly as separate [`Bot`]s with the match's seed
/// would, but read the pitch once between them.
#[derive(Clone, Debug)]
pub struct Squad {
    shared: SharedKnowledge,
    controllers: Vec<BotController>,
    schedule: Schedule,
    inputs: Vec<Input>,
    /// The tick that [`Self::think_for`] last read the pitch on.
    seen: Option<Ticks>,
}

impl Squad {
    /// Bots for a whole line-up.
    pub fn new(game: &Game) -> Self {
        let controllers: Vec<_> = game
            .setup()
            .players()
            .map(|(id, _)| BotController::new(id, game.setup().seed))
            .collect();
        let inputs = vec![Input::default(); controllers.len()];
        let shared = SharedKnowledge::new(game.setup().seed);
        Self { shared, controllers, schedule: Schedule::default(), inputs, seen: None }
    }

    /// The same bots at another level than the normal one.
    #[must_use]
    pub fn with_skill(mut self, skill: BotSkill) -> Self {
        self.shared.skill = skill;
        self
    }

    /// The same bots in other styles than the usual ones: the home team's, then the away team's.
    #[must_use]
    pub fn with_styles(mut self, styles: [Style; 2]) -> Self {
        self.shared.styles = styles;
        self
    }

    /// The same bots, spared from measuring the moves if this is the catalog of their playbook.
    #[must_use]
    pub fn with_catalog(mut self, catalog: impl Into<Option<Arc<MoveCatalog>>>) -> Self {
        self.shared.catalog = catalog.into();
        self
    }

    /// Everyone's input for the tick after `state`.
    pub fn think(&mut self, game: &Game, state: &State) -> &[Input] {
        self.shared.update(game, state);
        let everyone = (1 << self.controllers.len()) - 1;
        for at in set_bits(self.schedule.due(state.tick(), &self.shared) & everyone) {
            let controller = &mut self.controllers[at];
            controller.next_input(game, state, &self.shared, &mut self.inputs[at]);
            self.schedule.note(controller);
        }
        &self.inputs
    }

    /// One player's input, for a match in which people play the rest.
    pub fn think_for(&mut self, player: PlayerId, game: &Game, state: &State) -> Input {
        if self.seen.replace(state.tick()) != Some(state.tick()) {
            self.shared.update(game, state);
        }
        let input = &mut self.inputs[player.index()];
        self.controllers[player.index()].think(game, state, &self.shared, input);
        self.schedule.note(&self.controllers[player.index()]);
        *input
    }

    /// Puts a new bot in one place.
    pub fn replace(&mut self, player: PlayerId, game: &Game) {
        self.controllers[player.index()] = BotController::new(player, game.setup().seed);
        self.schedule.note(&self.controllers[player.index()]);
        self.inputs[player.index()] = Input::default();
    }
}
