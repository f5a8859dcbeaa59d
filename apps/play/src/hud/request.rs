//! What the player can ask for through the HUD.

use setpiece_client::{Appeal, Line};
use setpiece_sim::PlayerId;

pub enum HudRequest {
    Appeal(Appeal),
    /// Puts the spotlight on a player, or clears it.
    Spotlight(Option<PlayerId>),
    Say {
        line: Line,
        team_only: bool,
    },
}
