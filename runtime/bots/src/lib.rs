//! Computer players. A bot reads a state, from the match or from snapshots, and gives the input
//! that a person would.
//!
//! It knows no move by name. It ranks moves by their kind and values, and presses one only when
//! rehearsing it with the match's own step meets the ball.
//!
//! This crate is internal to Setpiece and is not a stable interface.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod attempt;
mod defending;
mod keeper;
mod merit;
mod mind;
mod on_ball;
mod passing;
mod picture;
mod positioning;
mod repertoire;
mod set_pieces;
mod view;

use setpiece_playbook::Ticks;
use setpiece_sim::{Game, Input, PlayerId, State};

use mind::Mind;
use picture::Picture;

/// One computer player.
#[derive(Clone, Debug)]
pub struct Bot {
    picture: Picture,
    mind: Mind,
}

impl Bot {
    /// A bot for one place in the line-up.
    pub fn new(id: PlayerId, seed: u64) -> Self {
        Self { picture: Picture::default(), mind: Mind::new(id, seed) }
    }

    /// The input for the tick after `state`.
    pub fn think(&mut self, game: &Game, state: &State) -> Input {
        let mut input = self.mind.standing();
        self.picture.observe(game, state);
        self.mind.think(game, state, &self.picture, &mut input);
        input
    }
}

/// A bot for every place in a match. They play exactly as separate [`Bot`]s with the match's seed
/// would, but read the pitch once between them.
#[derive(Clone, Debug)]
pub struct Squad {
    picture: Picture,
    minds: Vec<Mind>,
    inputs: Vec<Input>,
    /// The tick that [`Self::think_for`] last read the pitch on.
    seen: Option<Ticks>,
}

impl Squad {
    /// Bots for a whole line-up.
    pub fn new(game: &Game) -> Self {
        let minds: Vec<_> =
            game.setup().players().map(|(id, _)| Mind::new(id, game.setup().seed)).collect();
        let inputs = vec![Input::default(); minds.len()];
        Self { picture: Picture::default(), inputs, minds, seen: None }
    }

    /// Everyone's input for the tick after `state`.
    pub fn think(&mut self, game: &Game, state: &State) -> &[Input] {
        self.picture.observe(game, state);
        for (mind, input) in self.minds.iter_mut().zip(&mut self.inputs) {
            mind.think(game, state, &self.picture, input);
        }
        &self.inputs
    }

    /// One player's input, for a match in which people play the rest.
    pub fn think_for(&mut self, player: PlayerId, game: &Game, state: &State) -> Input {
        if self.seen.replace(state.tick()) != Some(state.tick()) {
            self.picture.observe(game, state);
        }
        let input = &mut self.inputs[player.index()];
        self.minds[player.index()].think(game, state, &self.picture, input);
        *input
    }

    /// Puts a new bot in one place.
    pub fn replace(&mut self, player: PlayerId, game: &Game) {
        self.minds[player.index()] = Mind::new(player, game.setup().seed);
        self.inputs[player.index()] = Input::default();
    }
}
