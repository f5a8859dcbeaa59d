//! A match between bots with no server, to play behind the menus.

use std::sync::Arc;

use setpiece_bots::Squad;
use setpiece_playbook::{Playbook, TICK_RATE};
use setpiece_replay::ReplayHeader;
use setpiece_sim::{Events, Game, Setup, SetupError, State};

use crate::scene::builder::ScenePose;

/// The most ticks that one frame plays, so that a stall is not followed by fast motion.
const MAX_CATCH_UP: f32 = 8.0;

/// A match that starts again when it ends.
#[derive(Debug)]
pub struct BackdropMatch {
    game: Game,
    state: State,
    bots: Squad,
    header: ReplayHeader,
    /// Ticks that are due, and the part of one.
    ticks_due: f32,
}

impl BackdropMatch {
    /// Five a side, at the kick-off.
    pub fn new(playbook: Arc<Playbook>) -> Result<Self, SetupError> {
        let game = Game::new(playbook, Setup::even(5))?;
        Ok(Self {
            state: game.start(),
            bots: Squad::new(&game),
            header: ReplayHeader::new(&game),
            ticks_due: 0.0,
            game,
        })
    }

    /// The ground and the kits.
    pub fn header(&self) -> &ReplayHeader {
        &self.header
    }

    /// Plays on for this long.
    pub fn advance(&mut self, seconds: f32) -> ScenePose {
        self.ticks_due = (self.ticks_due + seconds * TICK_RATE as f32).min(MAX_CATCH_UP);
        while self.ticks_due >= 1.0 {
            self.ticks_due -= 1.0;
            if self.state.is_over() {
                (self.bots, self.state) = (Squad::new(&self.game), self.game.start());
            }
            let inputs = self.bots.think(&self.game, &self.state);
            self.game.step(&mut self.state, inputs, &mut Events::default());
        }
        // Extrapolated through the part of a tick, or it would judder on a faster screen.
        let (mut players, mut ball) = (self.state.players().to_vec(), *self.state.ball());
        let ahead = self.ticks_due / TICK_RATE as f32;
        players.iter_mut().for_each(|it| it.body.position += it.body.velocity * ahead);
        ball.position += ball.velocity * ahead;
        ScenePose::live(&players, &[ball], self.state.period())
    }
}
