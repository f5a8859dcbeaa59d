//! A player for the moderation page's test: `chatter INVITE NAME keyed|guest`.
//!
//! It opens a room under its own name, says each line of its input, and leaves when that ends. It
//! prints a line for each thing that it is told. A name always has the same key.

use std::io::{Write, stdin, stdout};
use std::sync::mpsc::{self, TryRecvError};
use std::time::Duration;

use anyhow::{Result, bail};
use setpiece_client::sim::Input;
use setpiece_client::{Client, Event, Options, PlayerSecret, RoomSettings};

/// So that a failed test leaves nothing running.
const LIFETIME: Duration = Duration::from_secs(120);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let [_, invite, name, kind] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: chatter INVITE NAME keyed|guest");
    };
    let (mut options, mut room) = (Options::new(name.parse()?), RoomSettings::default());
    options.key =
        (kind == "keyed").then(|| PlayerSecret::from_seed(blake3::hash(name.as_bytes()).into()));
    room.name = name.parse()?;
    let invite = invite.parse()?;
    let visit = async {
        let mut client = Client::connect(&invite, options).await?;
        writeln!(stdout(), "in: {}", client.key())?;
        client.create_room(room, None);
        chat(&mut client).await?;
        client.close().await;
        anyhow::Ok(())
    };
    if let Err(ended) = tokio::time::timeout(LIFETIME, visit).await? {
        writeln!(stdout(), "out: {ended}")?;
    }
    Ok(())
}

async fn chat(client: &mut Client) -> Result<()> {
    let (typed, lines) = mpsc::channel();
    std::thread::spawn(move || stdin().lines().try_for_each(|line| typed.send(line)));
    loop {
        client.tick(|_| Input::default()).await?;
        while let Some(event) = client.poll_event() {
            match event {
                Event::Chat(chat) => writeln!(stdout(), "heard: {}", chat.text)?,
                Event::Notice(notice) => writeln!(stdout(), "notice: {notice}")?,
                Event::Refused(why) => writeln!(stdout(), "refused: {why}")?,
                _ => {}
            }
        }
        match lines.try_recv() {
            Ok(line) => client.say(line?.parse()?, false),
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => return Ok(()),
        }
    }
}
