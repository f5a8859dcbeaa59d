//! One match between a hub and its players, run as fast as the machine can.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use setpiece_hub::{Hub, HubConfig, HubEvent, Scenario};
use setpiece_playbook::{Playbook, Ticks};
use setpiece_prediction::{ClientCore, View};
use setpiece_protocol::limits::MAX_MATCH_LENGTH;
use setpiece_protocol::time::TICK;
use setpiece_protocol::{
    ChannelBinding, Close, Introduction, LobbyRequest, PeerId, PlayerSecret, Role, RoomId,
    RoomSettings,
};
use setpiece_sim::{Input, State, Team};

use crate::half_connection::{Delivery, HalfConnection};
use crate::link::Faults;
use crate::rng::SplitMix64;

const ROOM: RoomId = RoomId(1);
/// Ticks that a step of the lobby may take.
const LOBBY_TIMEOUT_TICKS: u32 = 3600;

/// Why a simulated match could not go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TestbedError {
    /// One end gave up on the other.
    #[error("a connection was closed: {0}")]
    Closed(#[from] Close),
    /// The lobby or the match stood still.
    #[error("the links are too bad for a match to be played")]
    Stuck,
}

/// A client, and its connection.
#[derive(Debug)]
pub struct SimulatedClient {
    /// The client.
    pub client: ClientCore,
    /// From the client to the hub.
    pub up: HalfConnection,
    /// From the hub to the client.
    pub down: HalfConnection,
    peer: PeerId,
    /// What its clock reads when the hub's reads zero.
    zero: Duration,
}

/// Gives every client its inputs, and may change their datagrams at either end.
pub(crate) trait Controller {
    fn input(&mut self, seat: usize, view: &View<'_>) -> Input;

    /// Called after a client has played its ticks, and before its outbox is sent.
    fn before_sending(&mut self, _seat: usize, _end: &mut SimulatedClient, _now: Duration) {}

    /// Called as a datagram reaches a hub that is about to step `tick`.
    fn on_arrival(&mut self, _datagram: &mut Vec<u8>, _tick: Ticks) {}
}

impl<F: FnMut(usize, &View<'_>) -> Input> Controller for F {
    fn input(&mut self, seat: usize, view: &View<'_>) -> Input {
        self(seat, view)
    }
}

/// A hub with one room, and a client in it for each link.
#[derive(Debug)]
pub struct Testbed {
    hub: Hub,
    ends: Vec<SimulatedClient>,
}

impl Testbed {
    /// Takes everyone through the lobby to the kick-off. Even seats are at home, and the first two
    /// keep goal if `keepers`.
    pub fn kick_off(
        playbook: &Arc<Playbook>,
        links: &[Faults],
        keepers: bool,
        seed: u64,
    ) -> Result<Self, TestbedError> {
        let config = HubConfig { seed, countdown: Ticks(1), ..HubConfig::default() };
        let (mut hub, mut rng) =
            (Hub::new(Arc::clone(playbook), &config, Duration::ZERO), SplitMix64(seed));
        let mut ends = Vec::new();
        for (seat, &faults) in links.iter().enumerate() {
            let name = format!("Player {seat}").parse().map_err(|_| TestbedError::Stuck)?;
            let (secret, binding) =
                (PlayerSecret::from_seed([seat as u8; 32]), ChannelBinding([0; 32]));
            let [up, down] = [(); 2].map(|()| HalfConnection::new(faults, rng.below(u64::MAX)));
            ends.push(SimulatedClient {
                peer: hub.connect(Duration::ZERO, Ipv4Addr::LOCALHOST.into(), binding)?,
                client: ClientCore::new(
                    Introduction::new(name, &secret, binding),
                    Some(Arc::clone(playbook)),
                ),
                up,
                down,
                zero: Duration::from_nanos(rng.below(TICK.as_nanos() as u64)),
            });
        }

        let mut testbed = Self { hub, ends };
        let mut settings = RoomSettings::new(links.len().div_ceil(2) as u8);
        (settings.min_players, settings.length, settings.halves) =
            (links.len() as u8, MAX_MATCH_LENGTH, false);
        for seat in 0..links.len() {
            let role =
                Some(Role::Player { team: Team::BOTH[seat % 2], keeper: keepers && seat < 2 });
            let request = if seat == 0 {
                LobbyRequest::Create(settings.clone(), role, None)
            } else {
                LobbyRequest::Join(ROOM, role, None)
            };
            testbed.wait(|testbed| testbed.ends[seat].client.playbook().is_some())?;
            testbed.ends[seat].client.request(&request);
            testbed.wait(|testbed| testbed.ends[seat].client.roster().is_some())?;
        }
        testbed.ends.iter_mut().for_each(|each| each.client.request(&LobbyRequest::SetReady(true)));
        testbed.wait(|testbed| testbed.state().is_some_and(|state| state.tick().0 > 0))?;
        Ok(testbed)
    }

    /// Runs up to the hub's next tick and through it. `controls` is given a seat and what it sees.
    pub fn tick(
        &mut self,
        mut controls: impl FnMut(usize, &View<'_>) -> Input,
    ) -> Result<(), TestbedError> {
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
    pub fn clients(&self) -> impl Iterator<Item = &ClientCore> {
        self.ends.iter().map(|each| &each.client)
    }

    /// The server's state, until the match is over.
    pub fn state(&self) -> Option<&State> {
        self.hub.state(ROOM)
    }

    /// The datagrams sent to all the clients so far, and their bytes.
    pub fn datagrams_sent_down(&self) -> [u64; 2] {
        let sent = self.ends.iter().map(|each| each.down.datagrams_sent());
        sent.fold([0, 0], |[count, bytes], each| [count + each.count, bytes + each.bytes])
    }

    /// Sets a position up on the server, with no move running or cooling down.
    pub(crate) fn set_scenario(&mut self, scenario: &Scenario) {
        self.hub.set_scenario(ROOM, scenario);
    }

    /// Each end is driven as its real driver does it: woken when it asks, to read, step and send.
    pub(crate) fn tick_with(
        &mut self,
        controller: &mut impl Controller,
    ) -> Result<(), TestbedError> {
        let (now, tick) = (self.hub.next_tick(), self.state().map_or(Ticks(0), State::tick));
        for (seat, end) in self.ends.iter_mut().enumerate() {
            while end.client.next_tick() <= now + end.zero {
                let local = end.client.next_tick().max(end.zero);
                let SimulatedClient { client, down, zero, .. } = end;
                let then = local - *zero;
                while let Some(delivery) = down.receive(then) {
                    match delivery {
                        Delivery::Stream(bytes) => client.receive_stream(&bytes)?,
                        Delivery::Datagram(bytes) => client.receive_datagram(local, &bytes)?,
                    }
                }
                client.advance(local, |view| controller.input(seat, view));
                controller.before_sending(seat, end, then);
                end.up.send(then, end.client.outbox()?);
                while end.client.poll_event().is_some() {}
            }
            while let Some(delivery) = end.up.receive(now) {
                match delivery {
                    Delivery::Stream(bytes) => self.hub.receive_stream(end.peer, &bytes),
                    Delivery::Datagram(mut bytes) => {
                        controller.on_arrival(&mut bytes, tick);
                        self.hub.receive_datagram(end.peer, &bytes);
                    }
                }
            }
        }
        self.hub.advance(now);
        for end in &mut self.ends {
            end.down.send(now, self.hub.outbox(end.peer)?);
        }
        Ok(())
    }

    fn wait(&mut self, done: impl Fn(&Self) -> bool) -> Result<(), TestbedError> {
        for _ in 0..LOBBY_TIMEOUT_TICKS {
            if done(self) {
                return Ok(());
            }
            self.tick(|_, _| Input::default())?;
        }
        Err(TestbedError::Stuck)
    }
}
