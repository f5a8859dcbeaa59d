//! A real client, driven until something happens to it.

use setpiece_client::playbook::Ticks;
use setpiece_client::sim::Input;
use setpiece_client::*;

use crate::deployment::{ServerProcess, TEST_TIMEOUT};

/// Boxed, since the futures of a debug build hold many copies.
pub struct TestPlayer(pub Box<Client>);

fn secret(number: u8) -> PlayerSecret {
    PlayerSecret::from_seed([number; 32])
}

pub fn key(number: u8) -> String {
    secret(number).key().to_string()
}

pub fn setting(name: &str, value: f64) -> Vec<Change> {
    vec![Change::Setting(name.into(), Some(Setting::Number(value)))]
}

pub fn code(error: Error) -> CloseCode {
    let Error::Closed(close) = error else { panic!("{error}") };
    close.code
}

impl TestPlayer {
    /// Connects with the key of this number.
    pub async fn try_join(server: &ServerProcess, number: u8, name: &str) -> Result<Self, Error> {
        let mut options = Options::new(name.parse().unwrap());
        (options.key, options.timeout) = (Some(secret(number)), TEST_TIMEOUT);
        let invite = server.banner["Invite"].parse().unwrap();
        Box::pin(Client::connect(&invite, options)).await.map(Box::new).map(Self)
    }

    pub async fn join(server: &ServerProcess, number: u8, name: &str) -> Self {
        Self::try_join(server, number, name).await.unwrap()
    }

    async fn wait<T>(
        &mut self,
        mut done: impl FnMut(&Client, Option<Event>) -> Option<T>,
    ) -> Result<T, Error> {
        let waiting = async {
            let mut ended = Ok(());
            loop {
                let event = self.0.poll_event();
                let is_idle = event.is_none();
                if let Some(found) = done(&self.0, event) {
                    return Ok(found);
                } else if is_idle {
                    ended?;
                    ended = self.0.tick(|_| Input::default()).await;
                }
            }
        };
        tokio::time::timeout(TEST_TIMEOUT, waiting).await.expect("it never happened")
    }

    pub async fn until<T>(&mut self, mut done: impl FnMut(&Client) -> Option<T>) -> T {
        self.wait(|client, _| done(client)).await.unwrap()
    }

    pub async fn event<T>(&mut self, mut pick: impl FnMut(Event) -> Option<T>) -> T {
        self.wait(|_, event| pick(event?)).await.unwrap()
    }

    pub async fn closed(&mut self) -> Error {
        self.wait(|_, _| None::<()>).await.unwrap_err()
    }

    pub async fn profile(&mut self, wanted: Access) -> Profile {
        let has = |it: &Client| it.profile().filter(|it| it.1 == wanted).map(|it| it.0.clone());
        self.until(has).await
    }

    pub async fn answer(&mut self, wanted: u32) -> Result<(), SaveError> {
        self.event(|event| match event {
            Event::Saved { serial, result, .. } if serial == wanted => Some(result),
            _ => None,
        })
        .await
    }

    pub async fn save(&mut self, changes: Vec<Change>) -> Result<(), SaveError> {
        let serial = self.0.save_profile(changes);
        self.answer(serial).await
    }

    /// Starts a match against a bot, and returns at its first snapshot.
    pub async fn kick_off(&mut self, seconds: u32) {
        let mut room = RoomSettings::against_bots(1);
        (room.length, room.halves) = (Ticks(60 * seconds), false);
        self.0.create_room(room, None);
        self.0.set_ready(true);
        self.until(|client| client.confirmed().map(drop)).await;
    }

    pub async fn full_time(&mut self) -> Outcome {
        self.event(|event| if let Event::MatchEnded(it) = event { Some(it) } else { None }).await
    }

    pub async fn refusal(&mut self) -> Refusal {
        self.event(|event| if let Event::Refused(it) = event { Some(it) } else { None }).await
    }
}
