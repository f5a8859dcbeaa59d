//! A player for the moderation page's test: `chatter INVITE NAME LINE`.
//!
//! It opens a room under its own name, says the line, and prints why its connection ended.

use std::io::Write;
use std::time::Duration;

use setpiece_client::sim::Input;
use setpiece_client::{Client, Options, PlayerSecret, RoomSettings};

/// So that a failed test leaves nothing running.
const LIFETIME: Duration = Duration::from_secs(120);

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let [_, invite, name, line] = &std::env::args().collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: chatter INVITE NAME LINE");
    };
    let (mut options, mut room) = (Options::new(name.parse()?), RoomSettings::default());
    options.key = Some(PlayerSecret::from_seed(blake3::hash(name.as_bytes()).into()));
    room.name = name.parse()?;
    let mut client = Client::connect(&invite.parse()?, options).await?;
    client.create_room(room, None);
    client.say(line.parse()?, false);
    let stay = async {
        loop {
            if let Err(ended) = client.tick(|_| Input::default()).await {
                return ended;
            }
        }
    };
    Ok(writeln!(std::io::stdout(), "{}", tokio::time::timeout(LIFETIME, stay).await?)?)
}
