//! The bots that play every body with no connection behind it.

use setpiece_bots::Squad;
use setpiece_sim::{Game, Input, PlayerId, State};

/// Their inputs are logged like anyone's, so a match re-simulates without them.
#[derive(Debug, Default)]
pub(super) struct StandIns(Option<Squad>);

impl StandIns {
    pub fn think(&mut self, player: PlayerId, game: &Game, state: &State) -> Input {
        self.0.get_or_insert_with(|| Squad::new(game)).think_for(player, game, state)
    }

    /// Forgets one bot's plans, which will be stale if it is needed again.
    pub fn relieve(&mut self, player: PlayerId, game: &Game) {
        if let Some(squad) = &mut self.0 {
            squad.replace(player, game);
        }
    }

    /// Forgets them all, since a bot's moves are those of one playbook.
    pub fn clear(&mut self) {
        self.0 = None;
    }
}
