//! Rooms that end early: by a panic, the operator, a drain or the host leaving.

use setpiece_protocol::LobbyRequest::*;
use setpiece_replay::InputLog;

use super::*;

const OTHER_ROOM: RoomId = RoomId(2);

impl TestClient {
    pub fn removals(&self) -> Vec<Removal> {
        let removal =
            |it: &Event| if let Event::Removed(why) = it { Some(why.clone()) } else { None };
        self.events.iter().filter_map(removal).collect()
    }
}

/// Seats 0 and 1 play in the first room, and 2 and 3 in the other.
fn two_matches() -> TestNetwork {
    let mut net = TestNetwork::recording(0, true);
    net.fill(ROOM, settings(2, 4), &[LAN; 2]);
    net.fill(OTHER_ROOM, settings(2, 4), &[LAN; 2]);
    (0..4).for_each(|seat| net[seat].controls = bot(seat as u64));
    net.run_to_tick(90);
    net
}

/// The other room's result, and the input log that leads to it.
fn other_match(net: &mut TestNetwork) -> (Outcome, Vec<u8>) {
    net.run_until(|net| !net[2].outcomes().is_empty());
    let chunks: Vec<_> = std::iter::from_fn(|| net.hub.poll_recording_chunk()).collect();
    let log = |room| -> Vec<u8> {
        chunks.iter().filter(|it| it.room == room).flat_map(|it| it.inputs.clone()).collect()
    };
    assert!(!InputLog::check(&log(ROOM)).unwrap().cut_short);
    (net[2].outcomes()[0], log(OTHER_ROOM))
}

#[test]
fn a_panic_ends_its_own_room_and_the_other_match_is_the_same_to_the_byte() {
    let undisturbed = other_match(&mut two_matches());
    let triggers: [fn(&mut TestNetwork); 4] = [
        // A player's inputs, a tick, a request, and a lost connection.
        |_| {},
        |net| net.hub.advance(net.hub.next_tick()),
        |net| {
            net.hub.receive_stream(
                net[1].peer,
                &setpiece_protocol::wire::ControlMessage::to_frame(&Leave),
            )
        },
        |net| net.hub.lose(net[1].peer),
    ];
    for (number, trigger) in triggers.into_iter().enumerate() {
        let mut net = two_matches();
        net.hub.corrupt_match(ROOM);
        trigger(&mut net);
        net.run(100);
        assert_eq!(net[0].removals(), [Removal::Crashed], "trigger {number}");
        assert!(net[0].client.roster().is_none() && net[0].client.view().is_none());
        let crashes = net.log.iter().filter(|event| {
            matches!(event, HubEvent::RoomCrashed { room: ROOM, message } if message.contains("index"))
        });
        assert_eq!((crashes.count(), net.hub.counts().rooms), (1, 1));

        let other = other_match(&mut net);
        assert!(!other.0.abandoned && (other == undisturbed || number == 1), "trigger {number}");
        assert_eq!(net.ask(0, Join(OTHER_ROOM, Some(Role::Spectator), None)), Ok(()));
        assert_eq!(net[0].roster().members.len(), 3);
    }
}

#[test]
fn the_operator_closes_a_room_with_a_reason_and_its_match_is_recorded() {
    let mut net = two_matches();
    let reason = "wrong fixture".parse().unwrap();
    assert!(net.hub.close_room(ROOM, &reason) && !net.hub.close_room(ROOM, &reason));
    net.run(100);
    assert_eq!(net[1].removals()[0].to_string(), "the room was closed: wrong fixture");
    assert!(net[1].outcomes()[0].abandoned && !other_match(&mut net).0.abandoned);
    assert_eq!(net.hub.peer_of(net[1].key), Some(net[1].peer));
}

#[test]
fn a_drain_lets_matches_end_and_starts_no_more() {
    let mut net = TestNetwork::playing(0, settings(2, 3), &[LAN; 2]);
    net.fill(OTHER_ROOM, settings(2, 3), &[LAN; 2]);
    net.run(100);
    assert!(matches!(net[2].roster().phase, Phase::Countdown { .. }));
    net.hub.drain();
    let late = net.join(LAN);
    assert_eq!(net.ask(late, Create(settings(2, 3), None, None)), Err(Refusal::Draining));
    assert_eq!(net.ask(late, QuickJoin(1)), Err(Refusal::Draining));
    assert_eq!(net.ask(late, Join(ROOM, Some(Role::Spectator), None)), Ok(()));

    net.run_until(|net| net.hub.counts().matches == 0);
    assert_eq!(net.ask(0, SetReady(true)), Err(Refusal::Draining));
    assert!(!net[0].outcomes()[0].abandoned && net[2].outcomes().is_empty());
    assert_eq!(net[2].roster().phase, Phase::Gathering);
    let is_told =
        |it: &TestClient| it.events.iter().any(|e| matches!(e, Event::Notice(Notice::Draining)));
    assert!(net.seats.iter().all(is_told));
}

#[test]
fn the_host_is_peer_1_whoever_connects_first_and_everyone_hears_why_the_game_ended() {
    let endings = [
        (Hub::disconnect as fn(&mut Hub, PeerId), "the host left the game"),
        (Hub::lose, "the host's game stopped responding"),
    ];
    for (go, reason) in endings {
        let mut net =
            TestNetwork::with(HubConfig { host: Some(secret(2).key()), ..HubConfig::default() });
        let outside = net.hub.connect(net.now, "192.0.2.1".parse().unwrap(), BINDING);
        assert_eq!(outside.unwrap_err().code, CloseCode::UNAVAILABLE);
        let hasty = net.connect(LAN, None);
        net.run(50);
        assert_eq!(net[hasty].closed.as_ref().unwrap().code, CloseCode::UNAVAILABLE);

        let host = net.connect_as(introduction(2), HERE, LAN, None);
        net.run(200);
        assert_eq!(net[host].client.peer(), Some(PeerId::HOST));
        assert_eq!(net[host].client.level(), Level::Owner);
        let second_window = net.connect_as(introduction(2), HERE, LAN, None);
        net.fill(ROOM, settings(2, 60), &[LAN; 2]);
        net.run_to_tick(10);
        assert!(net[second_window].closed.is_some() && net[host].closed.is_none());

        go(&mut net.hub, PeerId::HOST);
        net.run(50);
        let told = Some(Close::new(CloseCode::SHUTDOWN, reason));
        assert_eq!([&net[3].closed, &net[4].closed], [&told; 2]);
        assert_eq!(net.hub.connect(net.now, HERE, BINDING).err(), told);
        assert_eq!(net.hub.counts(), HubCounts::default());
    }
}
