//! A hub and any number of clients on simulated links, stepped a millisecond at a time.

use std::net::Ipv4Addr;
use std::ops::{Index, IndexMut};

use setpiece_bots::Bot;
use setpiece_netsim::HalfConnection;
use setpiece_playbook::Draft;

use super::*;

pub const COUNTDOWN: Ticks = Ticks(60);
/// The first room that a hub makes.
pub const ROOM: RoomId = RoomId(1);

pub const HERE: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
/// Every link in these tests has the same, since none of them has TLS.
pub const BINDING: ChannelBinding = ChannelBinding([0; 32]);

/// A perfect link.
pub const LAN: Faults = Faults::ping(0);

/// A link with jitter, loss and duplicates.
pub fn rough_link(ping: u64) -> Faults {
    Faults { jitter: 20, loss: 5.0, duplicates: 2.0, ..Faults::ping(ping) }
}

pub const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// Chooses a client's input for each tick.
pub type InputSource = Box<dyn FnMut(&View<'_>) -> Input>;

/// The same cases on every run.
pub fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(8910);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}

pub fn playbook() -> Arc<Playbook> {
    playbook_with(|_| {})
}

pub fn playbook_with(change: impl FnOnce(&mut Draft)) -> Arc<Playbook> {
    let mut draft = Draft::one_of_each_kind();
    change(&mut draft);
    Arc::new(draft.build().unwrap())
}

pub fn secret(person: u64) -> PlayerSecret {
    let mut seed = [0; 32];
    seed[..8].copy_from_slice(&person.to_le_bytes());
    PlayerSecret::from_seed(seed)
}

pub fn introduction(person: u64) -> Introduction {
    Introduction::new(format!("Player {person}").parse().unwrap(), &secret(person), BINDING)
}

pub fn bot(seed: u64) -> InputSource {
    let mut bot = None;
    Box::new(move |view| {
        bot.get_or_insert_with(|| Bot::new(view.player.unwrap(), seed)).think(view.game, view.state)
    })
}

/// A room for `players`, with matches of `seconds`.
pub fn settings(players: u8, seconds: u32) -> RoomSettings {
    let length = Ticks(seconds * 60);
    with!(RoomSettings::new(players.div_ceil(2)), min_players = players, length = length)
}

/// A client with its connection, and all that it has heard.
pub struct TestClient {
    pub peer: PeerId,
    pub key: PlayerKey,
    pub client: ClientCore,
    pub up: HalfConnection,
    pub down: HalfConnection,
    /// Everything that has reached the hub from this client, in order.
    pub delivered_up: Vec<Delivery>,
    /// Everything that has reached this client, in order.
    pub delivered_down: Vec<Delivery>,
    pub controls: InputSource,
    /// How much faster than the server's its clock runs, in thousandths.
    pub drift: i32,
    /// Whether its process is paused.
    pub frozen: bool,
    pub events: Vec<Event>,
    pub closed: Option<Close>,
}

impl TestClient {
    pub fn set_faults(&mut self, faults: Faults) {
        (self.up.faults, self.down.faults) = (faults, faults);
    }

    pub fn roster(&self) -> &Roster {
        self.client.roster().expect("in a room")
    }

    pub fn outcomes(&self) -> Vec<Outcome> {
        let outcome = |event: &Event| match event {
            Event::MatchEnded(outcome) => Some(*outcome),
            _ => None,
        };
        self.events.iter().filter_map(outcome).collect()
    }

    pub fn refusals(&self) -> Vec<Refusal> {
        let refusal =
            |event: &Event| if let Event::Refused(why) = event { Some(*why) } else { None };
        self.events.iter().filter_map(refusal).collect()
    }

    /// Puts bytes on the reliable lane that the client would never send.
    pub fn send_raw(&mut self, bytes: &[u8]) {
        self.client.outbox().unwrap().send_bytes(bytes);
    }

    /// Every client's clock has its own zero, as well as its own rate.
    pub fn local(&self, now: Duration) -> Duration {
        now * (1000 + self.drift) as u32 / 1000 + ms(self.peer.0 * 7919)
    }

    pub fn scene(&self, now: Duration) -> Scene<'_> {
        self.client.scene(self.local(now)).expect("a match is on")
    }

    pub fn update(&mut self, now: Duration) {
        let local = self.local(now);
        if self.frozen || self.closed.is_some() || local < self.client.next_tick() {
            return;
        }
        while let Some(delivery) = self.down.receive(now) {
            self.delivered_down.push(delivery.clone());
            match delivery {
                Delivery::Stream(bytes) => self.client.receive_stream(&bytes).unwrap(),
                Delivery::Datagram(bytes) => self.client.receive_datagram(local, &bytes).unwrap(),
            }
        }
        self.client.advance(local, &mut self.controls);
        self.up.send(now, self.client.outbox().unwrap());
        self.events.extend(std::iter::from_fn(|| self.client.poll_event()));
    }
}

pub struct TestNetwork {
    pub seed: u64,
    pub now: Duration,
    pub hub: Hub,
    /// Whether the server's process is paused.
    pub frozen: bool,
    pub seats: Vec<TestClient>,
    pub log: Vec<HubEvent>,
}

impl TestNetwork {
    pub fn new(seed: u64) -> Self {
        Self::recording(seed, false)
    }

    pub fn recording(seed: u64, record: bool) -> Self {
        Self::with(HubConfig { seed, record, ..HubConfig::default() })
    }

    pub fn with(config: HubConfig) -> Self {
        let (seed, config) = (config.seed, HubConfig { countdown: COUNTDOWN, ..config });
        let hub = Hub::new(playbook(), &config, Duration::ZERO);
        Self { seed, now: Duration::ZERO, hub, frozen: false, seats: Vec::new(), log: Vec::new() }
    }

    /// A room full of players who are ready, one for each link.
    pub fn ready(seed: u64, settings: RoomSettings, links: &[Faults]) -> Self {
        let mut net = Self::new(seed);
        net.fill(ROOM, settings, links);
        net
    }

    /// As [`Self::ready`], and run on to the kick-off.
    pub fn playing(seed: u64, settings: RoomSettings, links: &[Faults]) -> Self {
        let mut net = Self::ready(seed, settings, links);
        net.run_to_tick(1);
        net
    }

    pub fn fill(&mut self, room: RoomId, settings: RoomSettings, links: &[Faults]) {
        let mut request = LobbyRequest::Create(settings, None, None);
        let seats: Vec<_> = links.iter().map(|&faults| self.join(faults)).collect();
        for &seat in &seats {
            self.ask(seat, request).unwrap();
            request = LobbyRequest::Join(room, None, None);
        }
        seats.iter().for_each(|&seat| self[seat].client.request(&LobbyRequest::SetReady(true)));
    }

    /// Opens a connection for a new person who may be an official, and returns its seat.
    pub fn connect(&mut self, faults: Faults, playbook: Option<Arc<Playbook>>) -> usize {
        let who = introduction(self.seats.len() as u64 + 1);
        self.hub.set_standing(who.key, Standing { level: Level::Official, ..Standing::default() });
        self.connect_as(who, HERE, faults, playbook)
    }

    pub fn connect_as(
        &mut self,
        who: Introduction,
        from: IpAddr,
        faults: Faults,
        playbook: Option<Arc<Playbook>>,
    ) -> usize {
        let peer = self.hub.connect(self.now, from, BINDING).unwrap();
        let seed = self.seed << 16 | peer.0 << 1;
        self.seats.push(TestClient {
            peer,
            key: who.key,
            client: ClientCore::new(who, playbook),
            up: HalfConnection::new(faults, seed),
            down: HalfConnection::new(faults, seed + 1),
            delivered_up: Vec::new(),
            delivered_down: Vec::new(),
            controls: Box::new(|_| Input::default()),
            drift: 0,
            frozen: false,
            events: Vec::new(),
            closed: None,
        });
        self.seats.len() - 1
    }

    /// Connects, and waits for the playbook.
    pub fn join(&mut self, faults: Faults) -> usize {
        let seat = self.connect(faults, None);
        self.run_until(|net| net[seat].client.playbook().is_some());
        seat
    }

    /// Makes a request, and waits long enough for any refusal.
    pub fn ask(&mut self, seat: usize, request: LobbyRequest) -> Result<(), Refusal> {
        let heard = self[seat].refusals().len();
        self[seat].client.request(&request);
        let Faults { ping, jitter, .. } = self[seat].up.faults;
        self.run(60 + 3 * (ping + jitter));
        self[seat].refusals().get(heard).map_or(Ok(()), |&refusal| Err(refusal))
    }

    pub fn disconnect(&mut self, seat: usize) {
        self[seat].closed = Some(Close::new(CloseCode::LEFT, ""));
        self.hub.disconnect(self[seat].peer);
    }

    /// Connects one particular person, and waits until they are in or turned away.
    pub fn arrive(&mut self, person: u64) -> usize {
        self.arrive_as(introduction(person), HERE)
    }

    pub fn arrive_as(&mut self, who: Introduction, from: IpAddr) -> usize {
        let seat = self.connect_as(who, from, LAN, Some(playbook()));
        self.run(60);
        seat
    }

    /// Ends a connection as a time-out does.
    pub fn lose(&mut self, seat: usize) {
        self[seat].closed = Some(Close::new(CloseCode::DROPPED, ""));
        self.hub.lose(self[seat].peer);
    }

    pub fn state(&self) -> &State {
        self.hub.state(ROOM).expect("a match is on")
    }

    /// Plays until everyone still connected has a result, and returns how the inputs kept up.
    pub fn finish(&mut self) -> InputCounts {
        self.run_until(|net| net.open().all(|seat| !seat.outcomes().is_empty()));
        let counts = self.log.iter().rev().find_map(|event| match event {
            HubEvent::MatchEnded { inputs, .. } => Some(*inputs),
            _ => None,
        });
        counts.unwrap()
    }

    pub fn open(&self) -> impl Iterator<Item = &TestClient> {
        self.seats.iter().filter(|seat| seat.closed.is_none())
    }

    pub fn run(&mut self, millis: u64) {
        (0..millis).for_each(|_| self.step());
    }

    pub fn run_to_tick(&mut self, tick: u32) {
        self.run_until(|net| net.hub.state(ROOM).is_some_and(|state| state.tick().0 >= tick));
    }

    #[track_caller]
    pub fn run_until(&mut self, mut done: impl FnMut(&Self) -> bool) {
        let deadline = self.now + Duration::from_secs(120);
        while !done(self) {
            assert!(self.now < deadline, "it never happened, with seed {}", self.seed);
            self.step();
        }
    }

    /// One millisecond, with each end driven as its real driver does it.
    pub fn step(&mut self) {
        self.now += ms(1);
        let Self { now, hub, seats, .. } = self;
        seats.iter_mut().for_each(|seat| seat.update(*now));
        if self.frozen || *now < hub.next_tick() {
            return;
        }
        for seat in seats.iter_mut() {
            while let Some(delivery) = seat.up.receive(*now) {
                seat.delivered_up.push(delivery.clone());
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

impl Index<usize> for TestNetwork {
    type Output = TestClient;

    fn index(&self, seat: usize) -> &TestClient {
        &self.seats[seat]
    }
}

impl IndexMut<usize> for TestNetwork {
    fn index_mut(&mut self, seat: usize) -> &mut TestClient {
        &mut self.seats[seat]
    }
}
