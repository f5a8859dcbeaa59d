//! Bots that connect to a server as any client would, fill rooms and play one match each.
//!
//! This crate is internal to Setpiece and is not a stable interface.

mod connection;
mod error;
mod results;
mod room;

use std::sync::Arc;

use setpiece_bots::{Bot, BotSkill, MoveCatalog, Style};
use setpiece_client::internal::Faults;
use setpiece_client::{Fingerprint, Invite, RoomSettings};
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::State;
use tokio::task::JoinSet;

use crate::connection::BotConnection;
pub use crate::error::{BotError, UnfinishedBots};
pub use crate::results::{BotMatch, BotResults};
use crate::room::{NewBot, StateCallback};

/// Handshakes under way at once, so that many bots do not look like a flood to the server.
const HANDSHAKES_AT_ONCE: usize = 16;
/// A shorter match is played with no half-time.
const MIN_LENGTH_FOR_HALVES: Ticks = Ticks(120 * TICK_RATE);

/// Bots that are connected to one server, and have not played yet.
pub struct BotClients {
    /// It pins the certificate that the first bot saw.
    invite: Invite,
    faults: Faults,
    connections: Vec<BotConnection>,
    failures: Vec<BotError>,
    shoots_on_sight: bool,
}

impl BotClients {
    /// Connects the first bot, which checks or learns the certificate and fetches the playbook.
    /// Each bot's connection gets these `faults`.
    pub async fn connect_first(invite: &Invite, faults: Faults) -> Result<Self, BotError> {
        let first = BotConnection::open(invite, faults, 1, None).await?;
        let mut invite = invite.clone();
        invite.fingerprint = Some(first.client.fingerprint());
        Ok(Self {
            invite,
            faults,
            connections: vec![first],
            failures: Vec::new(),
            shoots_on_sight: false,
        })
    }

    /// Has experts shoot on sight, so that even a short match has something to watch.
    pub fn shoot_on_sight(&mut self) {
        self.shoots_on_sight = true;
    }

    /// The fingerprint of the server's certificate.
    pub fn fingerprint(&self) -> Fingerprint {
        self.connections[0].client.fingerprint()
    }

    /// Connects more bots, up to `count` with the first. Those that fail are in the results.
    pub async fn connect_rest(&mut self, count: usize) {
        let (faults, playbook) =
            (self.faults, self.connections[0].client.playbook().map(Arc::clone));
        let (mut numbers, mut handshakes) = (2..=count, JoinSet::new());
        loop {
            // Once one has failed, the server is full or gone, and the rest would only wait to fail.
            while handshakes.len() < HANDSHAKES_AT_ONCE
                && self.failures.is_empty()
                && let Some(number) = numbers.next()
            {
                let (invite, playbook) = (self.invite.clone(), playbook.clone());
                handshakes.spawn(async move {
                    BotConnection::open(&invite, faults, number, playbook).await
                });
            }
            match handshakes.join_next().await.map(|joined| joined?) {
                Some(Ok(connection)) => self.connections.push(connection),
                Some(Err(error)) => self.failures.push(error),
                None => break,
            }
        }
        self.failures.extend(numbers.map(BotError::NotTried));
    }

    /// Plays one match in each room. Any bots that do not fill a room share a last one.
    ///
    /// The matches run at the same time. On each tick, `on_state` gets the first room's latest state.
    pub async fn play(
        self,
        team_size: u8,
        length: Ticks,
        on_state: impl FnMut(&State) + Send + 'static,
    ) -> BotResults {
        let Self { mut connections, faults, failures, shoots_on_sight, .. } = self;
        let catalog = connections[0].client.playbook().and_then(MoveCatalog::of);
        let new_bot: NewBot = Arc::new(move |player, seed| {
            let bot = Bot::new(player, seed).with_catalog(catalog.clone());
            match shoots_on_sight {
                true => bot.with_skill(BotSkill::HARD).with_style(Style::shooting_on_sight()),
                false => bot,
            }
        });
        let mut results =
            BotResults { connected: connections.len(), finished: Vec::new(), failures };
        let (mut rooms, mut on_state) = (JoinSet::new(), Some(Box::new(on_state) as StateCallback));
        while !connections.is_empty() {
            let size = connections.len().min(2 * usize::from(team_size));
            let mut settings = RoomSettings::new(team_size);
            (settings.min_players, settings.length) = (size as u8, length);
            settings.halves = length >= MIN_LENGTH_FOR_HALVES;
            rooms.spawn(room::play_room(
                connections.drain(..size).collect(),
                settings,
                Arc::clone(&new_bot),
                on_state.take(),
            ));
        }
        for result in rooms.join_all().await.into_iter().flatten() {
            match result {
                Ok(played) => results.finished.push(played),
                Err(error) => results.failures.push(error.blaming_loss(faults.loss)),
            }
        }
        results
    }
}
