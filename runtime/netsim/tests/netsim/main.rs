//! A hub and its clients, joined in memory and run in virtual time.

/// A value with some fields changed, for types that only their own crate can write out in full.
macro_rules! with {
    ($base:expr, $($field:ident = $value:expr),+ $(,)?) => {{
        let mut changed = $base;
        $(changed.$field = $value;)+
        changed
    }};
}

mod admission;
mod careless;
mod cosmetics;
mod decoders;
mod duels;
mod endings;
mod extremes;
mod handshake;
mod idlers;
mod leaving;
mod misbehaving;
mod moderation;
mod officials;
mod play;
mod profiles;
mod recording;
mod rooms;
mod showing;
mod swaps;
mod training;

use std::net::{IpAddr, Ipv4Addr};
use std::ops::{Index, IndexMut};
use std::sync::Arc;
use std::time::Duration;

use setpiece_bots::Bot;
use setpiece_hub::*;
use setpiece_netsim::link::{Dice, Faults, ms};
use setpiece_netsim::pipe::{Delivery, Pipe};
use setpiece_playbook::{Draft, Playbook, Ticks};
use setpiece_prediction::*;
use setpiece_protocol::*;
use setpiece_sim::{Input, State};

const COUNTDOWN: Ticks = Ticks(60);
/// The first room that a hub makes.
const ROOM: RoomId = RoomId(1);

const HERE: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
/// Every link in these tests has the same, since none of them has TLS.
const BINDING: Binding = Binding([0; 32]);

type Pilot = Box<dyn FnMut(&View<'_>) -> Input>;

/// The same cases on every run.
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(8910);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}

fn playbook() -> Arc<Playbook> {
    playbook_with(|_| {})
}

fn playbook_with(change: impl FnOnce(&mut Draft)) -> Arc<Playbook> {
    let mut draft = Draft::one_of_each_kind();
    change(&mut draft);
    Arc::new(draft.build().unwrap())
}

fn secret(person: u64) -> PlayerSecret {
    let mut seed = [0; 32];
    seed[..8].copy_from_slice(&person.to_le_bytes());
    PlayerSecret::from_seed(seed)
}

fn introduction(person: u64) -> Introduction {
    Introduction::new(format!("Player {person}").parse().unwrap(), &secret(person), BINDING)
}

fn bot(seed: u64) -> Pilot {
    let mut bot = None;
    Box::new(move |view| {
        bot.get_or_insert_with(|| Bot::new(view.player.unwrap(), seed)).think(view.game, view.state)
    })
}

/// A room for `players`, with matches of `seconds`.
fn settings(players: u8, seconds: u32) -> RoomSettings {
    let length = Ticks(seconds * 60);
    with!(RoomSettings::new(players.div_ceil(2)), min_players = players, length = length)
}

/// A client with its connection, and all that it has heard.
struct Seat {
    peer: PeerId,
    key: PlayerKey,
    client: Client,
    up: Pipe,
    down: Pipe,
    pilot: Pilot,
    /// How much faster than the server's its clock runs, in thousandths.
    drift: i32,
    /// Whether its process is paused.
    frozen: bool,
    events: Vec<Event>,
    closed: Option<Close>,
}

impl Seat {
    fn set_faults(&mut self, faults: Faults) {
        (self.up.faults, self.down.faults) = (faults, faults);
    }

    fn roster(&self) -> &Roster {
        self.client.roster().expect("in a room")
    }

    fn outcomes(&self) -> Vec<Outcome> {
        let outcome = |event: &Event| match event {
            Event::MatchEnded(outcome) => Some(*outcome),
            _ => None,
        };
        self.events.iter().filter_map(outcome).collect()
    }

    fn refusals(&self) -> Vec<Refusal> {
        let refusal =
            |event: &Event| if let Event::Refused(why) = event { Some(*why) } else { None };
        self.events.iter().filter_map(refusal).collect()
    }

    /// Puts bytes on the reliable lane that the client would never send.
    fn send_raw(&mut self, bytes: &[u8]) {
        self.client.outbox().unwrap().send_bytes(bytes);
    }

    /// Every client's clock has its own zero, as well as its own rate.
    fn local(&self, now: Duration) -> Duration {
        now * (1000 + self.drift) as u32 / 1000 + ms(self.peer.0 * 7919)
    }

    fn scene(&self, now: Duration) -> Scene<'_> {
        self.client.scene(self.local(now)).expect("a match is on")
    }

    fn update(&mut self, now: Duration) {
        let local = self.local(now);
        if self.frozen || self.closed.is_some() || local < self.client.next_tick() {
            return;
        }
        while let Some(delivery) = self.down.receive(now) {
            match delivery {
                Delivery::Stream(bytes) => self.client.receive_stream(&bytes).unwrap(),
                Delivery::Datagram(bytes) => self.client.receive_datagram(local, &bytes).unwrap(),
            }
        }
        self.client.advance(local, &mut self.pilot);
        self.up.send(now, self.client.outbox().unwrap());
        self.events.extend(std::iter::from_fn(|| self.client.poll_event()));
    }
}

struct Net {
    seed: u64,
    now: Duration,
    hub: Hub,
    /// Whether the server's process is paused.
    frozen: bool,
    seats: Vec<Seat>,
    log: Vec<HubEvent>,
}

impl Net {
    fn new(seed: u64) -> Self {
        Self::recording(seed, false)
    }

    fn recording(seed: u64, record: bool) -> Self {
        Self::with(HubConfig { seed, record, ..HubConfig::default() })
    }

    fn with(config: HubConfig) -> Self {
        let (seed, config) = (config.seed, HubConfig { countdown: COUNTDOWN, ..config });
        let hub = Hub::new(playbook(), &config, Duration::ZERO);
        Self { seed, now: Duration::ZERO, hub, frozen: false, seats: Vec::new(), log: Vec::new() }
    }

    /// A room full of players who are ready, one for each link.
    fn ready(seed: u64, settings: RoomSettings, links: &[Faults]) -> Self {
        let mut net = Self::new(seed);
        net.fill(ROOM, settings, links);
        net
    }

    /// As [`Self::ready`], and run on to the kick-off.
    fn playing(seed: u64, settings: RoomSettings, links: &[Faults]) -> Self {
        let mut net = Self::ready(seed, settings, links);
        net.run_to_tick(1);
        net
    }

    fn fill(&mut self, room: RoomId, settings: RoomSettings, links: &[Faults]) {
        let mut request = Request::Create(settings, None, None);
        let seats: Vec<_> = links.iter().map(|&faults| self.join(faults)).collect();
        for &seat in &seats {
            self.ask(seat, request).unwrap();
            request = Request::Join(room, None, None);
        }
        seats.iter().for_each(|&seat| self[seat].client.request(&Request::SetReady(true)));
    }

    /// Opens a connection for a new person who may be an official, and returns its seat.
    fn connect(&mut self, faults: Faults, playbook: Option<Arc<Playbook>>) -> usize {
        let who = introduction(self.seats.len() as u64 + 1);
        self.hub.set_standing(who.key, Standing { level: Level::Official, ..Standing::default() });
        self.connect_as(who, HERE, faults, playbook)
    }

    fn connect_as(
        &mut self,
        who: Introduction,
        from: IpAddr,
        faults: Faults,
        playbook: Option<Arc<Playbook>>,
    ) -> usize {
        let peer = self.hub.connect(self.now, from, BINDING).unwrap();
        let seed = self.seed << 16 | peer.0 << 1;
        self.seats.push(Seat {
            peer,
            key: who.key,
            client: Client::new(who, playbook),
            up: Pipe::new(faults, seed),
            down: Pipe::new(faults, seed + 1),
            pilot: Box::new(|_| Input::default()),
            drift: 0,
            frozen: false,
            events: Vec::new(),
            closed: None,
        });
        self.seats.len() - 1
    }

    /// Connects, and waits for the playbook.
    fn join(&mut self, faults: Faults) -> usize {
        let seat = self.connect(faults, None);
        self.run_until(|net| net[seat].client.playbook().is_some());
        seat
    }

    /// Makes a request, and waits long enough for any refusal.
    fn ask(&mut self, seat: usize, request: Request) -> Result<(), Refusal> {
        let heard = self[seat].refusals().len();
        self[seat].client.request(&request);
        let Faults { ping, jitter, .. } = self[seat].up.faults;
        self.run(60 + 3 * (ping + jitter));
        self[seat].refusals().get(heard).map_or(Ok(()), |&refusal| Err(refusal))
    }

    fn disconnect(&mut self, seat: usize) {
        self[seat].closed = Some(Close::new(CloseCode::LEFT, ""));
        self.hub.disconnect(self[seat].peer);
    }

    fn state(&self) -> &State {
        self.hub.state(ROOM).expect("a match is on")
    }

    /// Plays until everyone still connected has a result, and returns how the inputs kept up.
    fn finish(&mut self) -> InputCounts {
        self.run_until(|net| net.open().all(|seat| !seat.outcomes().is_empty()));
        let counts = self.log.iter().rev().find_map(|event| match event {
            HubEvent::MatchEnded { inputs, .. } => Some(*inputs),
            _ => None,
        });
        counts.unwrap()
    }

    fn open(&self) -> impl Iterator<Item = &Seat> {
        self.seats.iter().filter(|seat| seat.closed.is_none())
    }

    fn run(&mut self, millis: u64) {
        (0..millis).for_each(|_| self.step());
    }

    fn run_to_tick(&mut self, tick: u32) {
        self.run_until(|net| net.hub.state(ROOM).is_some_and(|state| state.tick().0 >= tick));
    }

    #[track_caller]
    fn run_until(&mut self, mut done: impl FnMut(&Self) -> bool) {
        let deadline = self.now + Duration::from_secs(120);
        while !done(self) {
            assert!(self.now < deadline, "it never happened, with seed {}", self.seed);
            self.step();
        }
    }

    /// One millisecond, with each end driven as its real driver does it.
    fn step(&mut self) {
        self.now += ms(1);
        let Self { now, hub, seats, .. } = self;
        seats.iter_mut().for_each(|seat| seat.update(*now));
        if self.frozen || *now < hub.next_tick() {
            return;
        }
        for seat in seats.iter_mut() {
            while let Some(delivery) = seat.up.receive(*now) {
                match delivery {
                    Delivery::Stream(bytes) => hub.receive_stream(seat.peer, &bytes),
                    Delivery::Datagram(bytes) => hub.receive_datagram(seat.peer, &bytes),
                }
            }
        }
        hub.advance(*now);
        for seat in seats.iter_mut().filter(|seat| seat.closed.is_none()) {
            match hub.outbox(seat.peer) {
                Ok(outbox) => seat.down.send(*now, outbox),
                Err(close) => {
                    seat.closed = Some(close);
                    hub.disconnect(seat.peer);
                }
            }
        }
        self.log.extend(std::iter::from_fn(|| hub.poll_event()));
    }
}

impl Index<usize> for Net {
    type Output = Seat;

    fn index(&self, seat: usize) -> &Seat {
        &self.seats[seat]
    }
}

impl IndexMut<usize> for Net {
    fn index_mut(&mut self, seat: usize) -> &mut Seat {
        &mut self.seats[seat]
    }
}
