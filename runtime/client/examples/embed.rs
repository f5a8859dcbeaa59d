//! A whole front end with a line of text for a screen: it joins a server and chases the ball.
//!
//! Start `setpiece serve`, then `cargo run -p setpiece-client --example embed -- INVITE`.

use std::io::{Write, stdout};
use std::time::Duration;

use setpiece_client::playbook::{Kind, Ticks};
use setpiece_client::sim::{Aim, Heading, Input};
use setpiece_client::{Client, Event, Options, RoomSettings, View};

const FRAME: Duration = Duration::from_millis(8);

/// Runs at the ball, and shoots at the goal when it is near. It is asked once for each tick.
fn controls(view: &View<'_>) -> Input {
    let (mut input, playbook) = (Input::default(), view.game.playbook());
    let Some(me) = view.player else { return input };
    let (player, goal) = (&view.state[me], view.game.place(me).team.other());
    let to_ball = view.state.ball().position - player.body.position;
    input.run = Some(Heading::of(to_ball));
    let shot = playbook.iter().find(|(_, each)| each.kind() == Kind::Shot);
    if let Some((id, shot)) =
        shot.filter(|_| to_ball.length() < 5.0 && player.moves.current.is_none())
    {
        (input.equip, input.held) = (Some(shot.moveset), Some(id));
        input.aim = Some(Aim::at(view.game.pitch().goal_of(goal)));
    }
    input
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let invite = std::env::args().nth(1).ok_or("give the server's invite or address")?.parse()?;
    let mut client = Client::connect(&invite, Options::new("Example".parse()?)).await?;
    let mut alone = RoomSettings::new(1);
    (alone.min_players, alone.length, alone.halves) = (1, Ticks(900), false);
    client.create_room(alone, None);
    client.set_ready(true);

    loop {
        client.update(controls)?;
        while let Some(event) = client.poll_event() {
            match event {
                Event::Refused(why) => return Err(why.into()),
                Event::Touch { tick, .. } => writeln!(stdout(), "\nkicked on tick {}", tick.0)?,
                Event::MatchEnded(outcome) => {
                    writeln!(stdout(), "\nfull time: {:?}", outcome.score)?;
                    client.close().await;
                    return Ok(());
                }
                _ => {}
            }
        }
        if let Some(scene) = client.scene() {
            let (me, ball) = (scene.players[0].body.position, scene.balls[0].position);
            write!(stdout(), "\rme {me:6.1}  ball {ball:6.1}  ping {:.1?}  ", client.ping())?;
            stdout().flush()?;
        }
        tokio::time::sleep(FRAME).await;
    }
}
