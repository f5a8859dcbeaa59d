//! The bots that play every body with nobody at its controls.

use std::sync::Arc;

use setpiece_bots::{BotSkill, MoveCatalog, Squad};
use setpiece_protocol::known::KnownDifficulty;
use setpiece_protocol::limits::BOT_TAKES_OVER_AFTER;
use setpiece_protocol::{Difficulty, PeerId, Starter};
use setpiece_sim::{Game, Input, PlayerId, State};

/// Their inputs are logged like anyone's, so a match re-simulates without them.
#[derive(Debug)]
pub(super) struct StandIns {
    squad: Option<Squad>,
    skill: BotSkill,
    catalog: Option<Arc<MoveCatalog>>,
    /// For each body that kicked off with a person, the ticks since their last input.
    silent_ticks: Vec<Option<u32>>,
}

impl StandIns {
    pub fn new(
        lineup: &[Starter],
        difficulty: Difficulty,
        catalog: Option<Arc<MoveCatalog>>,
    ) -> Self {
        let skill = match difficulty.known() {
            KnownDifficulty::Easy => BotSkill::EASY,
            KnownDifficulty::Normal => BotSkill::NORMAL,
            KnownDifficulty::Hard => BotSkill::HARD,
        };
        let silence = |starter: &Starter| (starter.peer != PeerId::NOBODY).then_some(0);
        Self { squad: None, skill, catalog, silent_ticks: lineup.iter().map(silence).collect() }
    }

    /// A bot's input for this tick, if the body needs one. `is_on_time` says whether its player's
    /// own input came in time, and is `None` while they have no connection.
    pub fn think(
        &mut self,
        player: PlayerId,
        is_on_time: Option<bool>,
        game: &Game,
        state: &State,
    ) -> Option<Input> {
        let was_covering = self.is_covering(player);
        if let Some(silence) = &mut self.silent_ticks[player.index()] {
            *silence = match is_on_time {
                Some(true) => 0,
                Some(false) => BOT_TAKES_OVER_AFTER.min(*silence + 1),
                None => BOT_TAKES_OVER_AFTER,
            };
            if *silence < BOT_TAKES_OVER_AFTER {
                if let Some(squad) = self.squad.as_mut().filter(|_| was_covering) {
                    // Its plans will be stale if it is needed again.
                    squad.replace(player, game);
                }
                return None;
            }
        }
        let squad = self.squad.get_or_insert_with(|| {
            Squad::new(game).with_skill(self.skill).with_catalog(self.catalog.clone())
        });
        Some(squad.think_for(player, game, state))
    }

    /// Whether a bot played the last tick in a person's place.
    pub fn is_covering(&self, player: PlayerId) -> bool {
        self.silent_ticks[player.index()] == Some(BOT_TAKES_OVER_AFTER)
    }

    /// Forgets every plan, since a bot's moves are those of one playbook.
    pub fn on_swap(&mut self, catalog: Option<Arc<MoveCatalog>>) {
        (self.squad, self.catalog) = (None, catalog);
    }
}
