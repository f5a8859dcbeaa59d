//! The players and the names that they compete for, which are the same for every seed.

use std::sync::{Arc, LazyLock};

use setpiece_playbook::{Draft, Playbook};
use setpiece_protocol::{ChannelBinding, Introduction, Name, PlayerKey, PlayerSecret};

pub const BINDING: ChannelBinding = ChannelBinding([0; 32]);
/// The last of them is a guest.
pub const PLAYERS: usize = 5;
pub const NAMES: [&str; PLAYERS] = ["Ada", "Bea", "Cat", "Dot", "Eve"];

pub struct SimulatedPlayers {
    pub playbook: Arc<Playbook>,
    pub keys: [PlayerKey; PLAYERS],
    /// By player and then by name.
    pub introductions: [[Introduction; PLAYERS]; PLAYERS],
}

impl SimulatedPlayers {
    pub fn get() -> &'static Self {
        static ALL: LazyLock<SimulatedPlayers> = LazyLock::new(|| {
            let secret = |player: usize| PlayerSecret::from_seed([player as u8; 32]);
            let introduce = |player, name: Name| match player == PLAYERS - 1 {
                true => Introduction::guest(name, &secret(player), BINDING),
                false => Introduction::new(name, &secret(player), BINDING),
            };
            SimulatedPlayers {
                playbook: Arc::new(Draft::one_of_each_kind().build().unwrap()),
                keys: std::array::from_fn(|player| secret(player).key()),
                introductions: std::array::from_fn(|player| {
                    NAMES.map(|name| introduce(player, name.parse().unwrap()))
                }),
            }
        });
        &ALL
    }
}
