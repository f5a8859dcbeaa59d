//! One match between a hub and its players, run as fast as the machine can.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use setpiece_hub::{Hub, HubConfig, HubEvent};
use setpiece_playbook::{Playbook, Ticks};
use setpiece_prediction::{Client, Event, View};
use setpiece_protocol::limits::MAX_MATCH_LENGTH;
use setpiece_protocol::time::TICK;
use setpiece_protocol::{
    Binding, Close, Introduction, PeerId, PlayerSecret, Request, Role, RoomId, RoomSettings,
};
use setpiece_sim::{Input, State, Team};

use crate::link::{Dice, Faults};
use crate::pipe::{Delivery, Pipe};

const ROOM: RoomId = RoomId(1);
/// Ticks that a step of the lobby may take.
const PATIENCE: u32 = 3600;

/// Why a trial could not go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TrialError {
    /// One end gave up on the other.
    #[error("a connection was closed: {0}")]
    Closed(#[from] Close),
    /// The lobby or the match stood still.
    #[error("the links are too bad for a match to be played")]
    Stuck,
}

/// A client, and its connection.
#[derive(Debug)]
pub struct Terminal {
    pub peer: PeerId,
    pub client: Client,
    pub up: Pipe,
    pub down: Pipe,
    /// What its clock reads when the hub's reads zero.
    zero: Duration,
    pub events: Vec<Event>,
}

/// Whoever is at the controls, and whatever they do to their own datagrams.
pub trait Hands {
    fn input(&mut self, seat: usize, view: &View<'_>) -> Input;

    /// Called after a client has played its ticks, and before its outbox is sent.
    fn before_sending(&mut self, _seat: usize, _terminal: &mut Terminal, _now: Duration) {}

    /// Called as a datagram reaches a hub that is about to step `tick`.
    fn on_arrival(&mut self, _datagram: &mut Vec<u8>, _tick: Ticks) {}
}

impl<F: FnMut(usize, &View<'_>) -> Input> Hands for F {
    fn input(&mut self, seat: usize, view: &View<'_>) -> Input {
        self(seat, view)
    }
}

/// A hub with one room, and a client in it for each link.
#[derive(Debug)]
pub struct Testbed {
    pub hub: Hub,
    pub terminals: Vec<Terminal>,
}

impl Testbed {
    /// Takes everyone through the lobby to the kick-off. Even seats are at home, and the first two keep goal if `keepers`.
    pub fn kick_off(
        playbook: &Arc<Playbook>,
        links: &[Faults],
        keepers: bool,
        seed: u64,
    ) -> Result<Self, TrialError> {
        let config = HubConfig { seed, countdown: Ticks(1), ..HubConfig::default() };
        let (mut hub, mut dice) =
            (Hub::new(Arc::clone(playbook), &config, Duration::ZERO), Dice(seed));
        let mut terminals = Vec::new();
        for (seat, &faults) in links.iter().enumerate() {
            let name = format!("Player {seat}").parse().map_err(|_| TrialError::Stuck)?;
            let (secret, binding) = (PlayerSecret::from_seed([seat as u8; 32]), Binding([0; 32]));
            let [up, down] = [(); 2].map(|()| Pipe::new(faults, dice.below(u64::MAX)));
            terminals.push(Terminal {
                peer: hub.connect(Duration::ZERO, Ipv4Addr::LOCALHOST.into(), binding)?,
                client: Client::new(
                    Introduction::new(name, &secret, binding),
                    Some(Arc::clone(playbook)),
                ),
                up,
                down,
                zero: Duration::from_nanos(dice.below(TICK.as_nanos() as u64)),
                events: Vec::new(),
            });
        }

        let mut bed = Self { hub, terminals };
        let mut settings = RoomSettings::new(links.len().div_ceil(2) as u8);
        (settings.min_players, settings.length, settings.halves) =
            (links.len() as u8, MAX_MATCH_LENGTH, false);
        for seat in 0..links.len() {
            let role =
                Some(Role::Player { team: Team::BOTH[seat % 2], keeper: keepers && seat < 2 });
            let request = if seat == 0 {
                Request::Create(settings.clone(), role, None)
            } else {
                Request::Join(ROOM, role, None)
            };
            bed.wait(|bed| bed.terminals[seat].client.playbook().is_some())?;
            bed.terminals[seat].client.request(&request);
            bed.wait(|bed| bed.terminals[seat].client.roster().is_some())?;
        }
        bed.terminals.iter_mut().for_each(|each| each.client.request(&Request::SetReady(true)));
        bed.wait(|bed| bed.state().is_some_and(|state| state.tick().0 > 0))?;
        Ok(bed)
    }

    /// Runs up to the hub's next tick and through it. `controls` is given a seat and what it sees.
    pub fn tick(
        &mut self,
        mut controls: impl FnMut(usize, &View<'_>) -> Input,
    ) -> Result<(), TrialError> {
        self.tick_with(&mut controls)
    }

    /// The hub, for its counts.
    pub fn hub(&self) -> &Hub {
        &self.hub
    }

    /// The oldest of the hub's events that has not been polled.
    pub fn poll_event(&mut self) -> Option<HubEvent> {
        self.hub.poll_event()
    }

    /// The clients, by seat.
    pub fn clients(&self) -> impl Iterator<Item = &Client> {
        self.terminals.iter().map(|each| &each.client)
    }

    /// The server's state, until the match is over.
    pub fn state(&self) -> Option<&State> {
        self.hub.state(ROOM)
    }

    /// The datagrams sent to all the clients so far, and their bytes.
    pub fn carried_down(&self) -> [u64; 2] {
        [0, 1].map(|at| self.terminals.iter().map(|each| each.down.carried[at]).sum())
    }

    /// Sets a situation up on the server, with no move running or cooling down.
    pub fn stage(&mut self, change: impl FnOnce(&mut State)) {
        self.hub.stage(ROOM, change);
    }

    /// Each end is driven as its real driver does it: woken when it asks, to read, step and send.
    pub fn tick_with(&mut self, hands: &mut impl Hands) -> Result<(), TrialError> {
        let (now, tick) = (self.hub.next_tick(), self.state().map_or(Ticks(0), State::tick));
        for (seat, terminal) in self.terminals.iter_mut().enumerate() {
            terminal.events.clear();
            while terminal.client.next_tick() <= now + terminal.zero {
                let local = terminal.client.next_tick().max(terminal.zero);
                let Terminal { client, down, zero, .. } = terminal;
                let then = local - *zero;
                while let Some(delivery) = down.receive(then) {
                    match delivery {
                        Delivery::Stream(bytes) => client.receive_stream(&bytes)?,
                        Delivery::Datagram(bytes) => client.receive_datagram(local, &bytes)?,
                    }
                }
                client.advance(local, |view| hands.input(seat, view));
                hands.before_sending(seat, terminal, then);
                terminal.up.send(then, terminal.client.outbox()?);
                terminal.events.extend(std::iter::from_fn(|| terminal.client.poll_event()));
            }
            while let Some(delivery) = terminal.up.receive(now) {
                match delivery {
                    Delivery::Stream(bytes) => self.hub.receive_stream(terminal.peer, &bytes),
                    Delivery::Datagram(mut bytes) => {
                        hands.on_arrival(&mut bytes, tick);
                        self.hub.receive_datagram(terminal.peer, &bytes);
                    }
                }
            }
        }
        self.hub.advance(now);
        for terminal in &mut self.terminals {
            terminal.down.send(now, self.hub.outbox(terminal.peer)?);
        }
        Ok(())
    }

    fn wait(&mut self, done: impl Fn(&Self) -> bool) -> Result<(), TrialError> {
        for _ in 0..PATIENCE {
            if done(self) {
                return Ok(());
            }
            self.tick(|_, _| Input::default())?;
        }
        Err(TrialError::Stuck)
    }
}
