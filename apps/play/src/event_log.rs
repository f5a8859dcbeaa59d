//! What `--log` prints, so that a script can follow a window that it cannot see.

use std::fmt::Arguments;
use std::io::Write;

use setpiece_client::{Client, Event};
use setpiece_playbook::Printable;
use setpiece_sim::{self as sim, MoveEvent, PlayerId};

/// Ticks between reports of the server's state.
const INTERVAL: u32 = 15;

#[derive(Default)]
pub struct EventLog {
    is_on: bool,
    screen: &'static str,
    reported: Option<u32>,
}

impl EventLog {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, ..Self::default() }
    }

    pub fn print(&self, line: Arguments<'_>) {
        if self.is_on {
            let _ = writeln!(std::io::stdout(), "{}", Printable(&line.to_string()));
        }
    }

    pub fn screen(&mut self, screen: &'static str) {
        if std::mem::replace(&mut self.screen, screen) != screen {
            self.print(format_args!("screen {screen}"));
        }
    }

    pub fn event(&self, event: &Event, client: &Client) {
        let name = |player: PlayerId| {
            let starter = client.confirmed().and_then(|view| view.lineup.get(player.index()));
            starter.map_or("?", |it| it.name.as_str())
        };
        match event {
            Event::Roster(roster) => {
                let ready = roster.players().filter(|it| it.ready).count();
                self.print(format_args!("players {} ready {ready}", roster.players().count()));
            }
            Event::Played { events, playbook, .. } => {
                events.iter().for_each(|event| match *event {
                    sim::Event::Move(play, what @ (MoveEvent::Started | MoveEvent::Touched)) => {
                        let word = if what == MoveEvent::Started { "move" } else { "touch" };
                        self.print(format_args!(
                            "{word} {} by {}",
                            playbook[play.id].name,
                            name(play.player)
                        ));
                    }
                    sim::Event::Goal { team, .. } => self.print(format_args!("goal {team:?}")),
                    _ => {}
                })
            }
            _ => {}
        }
    }

    /// Reports the server's newest confirmed state, never the prediction.
    pub fn state(&mut self, client: &Client) {
        let Some(view) = client.confirmed().filter(|_| self.is_on) else { return };
        let (tick, ball) = (view.state.tick().0, view.state.ball().position);
        if self.reported.replace(tick / INTERVAL) != Some(tick / INTERVAL) {
            let own = view.player.map(|me| {
                let may = view.state.phase().lets_play(me, view.game.place(me).team);
                let away = view.state[me].body.position.distance(ball);
                format!(" away {away:.0} {}", if may { "playable" } else { "barred" })
            });
            self.print(format_args!(
                "tick {tick} ball {:.0} {:.0}{}",
                ball.x,
                ball.z,
                own.unwrap_or_default()
            ));
        }
    }
}
