//! The bots that play every body with no connection behind it.

use std::collections::BTreeMap;

use setpiece_bots::Bot;
use setpiece_sim::{Game, Input, PlayerId, State};

/// Their inputs are logged like anyone's, so a match re-simulates without them.
#[derive(Debug, Default)]
pub(super) struct StandIns(BTreeMap<PlayerId, Bot>);

impl StandIns {
    pub fn think(&mut self, player: PlayerId, game: &Game, state: &State) -> Input {
        let bot = self.0.entry(player).or_insert_with(|| Bot::new(player, game.setup().seed));
        bot.think(game, state)
    }

    /// Forgets a bot's plans, which will be stale if it is needed again.
    pub fn relieve(&mut self, player: PlayerId) {
        self.0.remove(&player);
    }

    /// Forgets them all, since a bot's moves are those of one playbook.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}
