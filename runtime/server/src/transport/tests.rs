//! A transport and one bare QUIC client on loopback, on a clock that the test moves.

use std::net::SocketAddr;

use quinn_proto::{ClientConfig, Connection, ConnectionError, Dir, EndpointEvent, Event};
use rustls::RootCertStore;
use setpiece_hub::{HubConfig, HubEvent};
use setpiece_playbook::{Category, Draft, Kind, MoveDraft, Playbook};
use setpiece_protocol::{CloseCode, Introduction, LobbyRequest, PlayerSecret, RoomSettings, TICK};
use setpiece_quic as quic;

use super::*;
use crate::{Identity, Listen, endpoint};

struct TransportPair {
    transport: Transport,
    hub: Hub,
    address: SocketAddr,
    config: ClientConfig,
    socket: UdpSocket,
    endpoint: Endpoint,
    handle: ConnectionHandle,
    client: Connection,
    time: Clocks,
}

impl TransportPair {
    fn new(playbook: Playbook) -> Self {
        let (identity, now) = (Identity::generate().unwrap(), Instant::now());
        let (mut transport, address) = endpoint::bind(Listen::LOOPBACK, &identity).unwrap();
        // So that what a tick reads does not depend on how fast the machine is.
        transport.reader.budget = Duration::MAX;
        let mut roots = RootCertStore::empty();
        roots.add(identity.key.cert[0].clone()).unwrap();
        let config = quic::client(|tls| tls.with_root_certificates(roots)).unwrap();

        let socket = UdpSocket::bind((address.ip(), 0)).unwrap();
        socket.set_nonblocking(true).unwrap();
        let mut endpoint = Endpoint::new(Arc::default(), None, false, None);
        let (handle, client) = endpoint.connect(now, config.clone(), address, "setpiece").unwrap();
        let hub = Hub::new(playbook.into(), &HubConfig::default(), Duration::ZERO);
        let time = (now, Duration::ZERO);
        Self { transport, hub, address, config, socket, endpoint, handle, client, time }
    }

    fn connected(playbook: Playbook, round_trip: Duration) -> Self {
        let mut pair = Self::new(playbook);
        for _ in 0..3 {
            pair.run_client();
            pair.run_server(round_trip);
        }
        assert!(pair.transport.connections.values().any(PeerConnection::is_open));
        pair
    }

    /// Runs one of the server's ticks, `after` its last. Returns how many connections are left.
    fn run_server(&mut self, after: Duration) -> usize {
        self.time = (self.time.0 + after, self.time.1 + after);
        let Self { transport, hub, time, .. } = self;
        transport.receive(hub, *time);
        hub.advance(time.1);
        transport.send(hub, time.0);
        transport.begin_handshakes(time.0);
        assert_eq!(transport.connections.len(), transport.shared.endpoint.open_connections());
        transport.connections.len()
    }

    fn seconds_until_idle(&mut self) -> Option<u32> {
        (0..3600).find(|_| self.run_server(TICK) == 0).map(|ticks| (ticks + 30) / 60)
    }

    fn run_client(&mut self) {
        self.read_as_client();
        while let Some(event) = self.client.poll_endpoint_events() {
            if let Some(answer) = self.endpoint.handle_event(self.handle, event) {
                self.client.handle_event(answer);
            }
        }
        let mut packet = Vec::new();
        while self.client.poll_transmit(self.time.0, 1, &mut packet).is_some() {
            self.socket.send_to(&std::mem::take(&mut packet), self.address).unwrap();
        }
    }

    fn read_as_client(&mut self) {
        let (mut packet, mut reply) = ([0; 2048], Vec::new());
        while let Ok(length) = self.socket.recv(&mut packet) {
            let packet = packet[..length].into();
            match self.endpoint.handle(self.time.0, self.address, None, None, packet, &mut reply) {
                Some(DatagramEvent::ConnectionEvent(_, event)) => self.client.handle_event(event),
                Some(DatagramEvent::Response(_)) => {
                    self.socket.send_to(&std::mem::take(&mut reply), self.address).unwrap();
                }
                _ => {}
            }
        }
    }

    /// Sends a hello, what `more` queues, and then `raw`.
    fn send_hello(&mut self, more: impl FnOnce(&mut setpiece_prediction::ClientCore), raw: &[u8]) {
        let tls = self.client.crypto_session();
        let binding = quic::binding(|out, label| tls.export_keying_material(out, label, b""));
        let secret = PlayerSecret::from_seed([1; 32]);
        let who = Introduction::new("Ada".parse().unwrap(), &secret, binding.unwrap());
        let mut player = setpiece_prediction::ClientCore::new(who, None);
        more(&mut player);
        let id = self.client.streams().open(Dir::Bi).unwrap();
        let mut stream = self.client.send_stream(id);
        player.outbox().unwrap().flush_stream(|bytes| stream.write(bytes).unwrap());
        assert_eq!(stream.write(raw), Ok(raw.len()));
        self.run_client();
    }

    fn events(&mut self) -> Vec<HubEvent> {
        std::iter::from_fn(|| self.hub.poll_event()).collect()
    }
}

fn small() -> Playbook {
    Draft::one_of_each_kind().build().unwrap()
}

#[test]
fn handshakes_begin_a_few_each_tick_and_abandoned_ones_leave_nothing_behind() {
    let mut pair = TransportPair::new(small());
    for _ in 0..20 {
        let TransportPair { endpoint, config, address, time, .. } = &mut pair;
        pair.client = endpoint.connect(time.0, config.clone(), *address, "setpiece").unwrap().1;
        pair.run_client();
    }
    assert_eq!([TICK; 4].map(|after| pair.run_server(after)), [8, 16, 20, 20]);
    let seconds = pair.seconds_until_idle();
    assert!(matches!(seconds, Some(10..14)), "{seconds:?}");
}

#[test]
fn a_slow_peer_cannot_make_its_closed_connection_stay() {
    let mut pair = TransportPair::connected(small(), Duration::from_secs(2));
    pair.transport.close(&Close::new(CloseCode::SHUTDOWN, ""), pair.time.0);
    assert_eq!(pair.seconds_until_idle(), Some(3));
}

#[test]
fn a_peer_that_has_forgotten_its_connection_is_let_go_at_once() {
    let mut pair = TransportPair::connected(small(), TICK);
    pair.run_client();
    pair.send_hello(|_| {}, b"");
    // As if it had restarted: its endpoint answers the welcome with a stateless reset.
    pair.endpoint.handle_event(pair.handle, EndpointEvent::drained());
    assert_eq!(pair.run_server(TICK), 1);
    pair.read_as_client();
    pair.run_server(TICK);
    assert!(pair.events().iter().any(|event| matches!(event, HubEvent::Departed { .. })));
    assert!(pair.transport.is_idle());
}

#[test]
fn all_that_comes_before_a_goodbye_is_read() {
    let mut pair = TransportPair::connected(small(), TICK);
    let chatter = |player: &mut setpiece_prediction::ClientCore| {
        player.request(&LobbyRequest::Create(RoomSettings::new(1), None, None));
        (0..8).for_each(|_| player.say("goal!".repeat(40).parse().unwrap(), false));
    };
    pair.send_hello(chatter, b"");
    pair.client.close(pair.time.0, CloseCode::LEFT.0.into(), Default::default());
    pair.run_client();
    pair.seconds_until_idle();
    let events = pair.events();
    assert_eq!(events.iter().filter(|event| matches!(event, HubEvent::Chat { .. })).count(), 8);
}

#[test]
fn a_goodbye_passes_a_download_that_has_filled_the_congestion_window() {
    let mut draft = Draft::one_of_each_kind();
    let shot = |n| MoveDraft::new(&format!("{n:x>200}"), "Many", Kind::Shot, Category::Strike);
    draft.moves.extend((0..200).map(shot));
    let mut pair = TransportPair::connected(draft.build().unwrap(), TICK);
    let fetches: Vec<_> = (0..4).flat_map(|chunk| [2, 3, 0, 1, chunk]).collect();
    pair.send_hello(|_| {}, &fetches);
    // The client acknowledges nothing from here on.
    for _ in 0..3 {
        pair.run_server(TICK);
        pair.read_as_client();
    }
    pair.transport.close(&Close::new(CloseCode::SHUTDOWN, "rain"), pair.time.0);
    pair.run_server(TICK);
    pair.read_as_client();
    assert!(pair.client.stats().udp_rx.bytes > 30_000);
    let goodbye = std::iter::from_fn(|| pair.client.poll()).find_map(|event| match event {
        Event::ConnectionLost { reason: ConnectionError::ApplicationClosed(close) } => Some(close),
        _ => None,
    });
    assert_eq!(goodbye.unwrap().reason, "rain");
}
