//! A peer that breaks the protocol is dropped, and nobody else is affected.

use setpiece_playbook::MoveId;
use setpiece_protocol::limits::{MAX_DATAGRAM_BYTES, MAX_TICK};
use setpiece_protocol::time::Epoch;
use setpiece_protocol::wire::{
    ControlMessage, Era, Hello, InputBatch, MatchUpdate, PlaybookRequest, Stamp, TickInput,
    write_events,
};
use setpiece_sim::{Heading, MoveEvent, Play, PlayerId};

use super::handshake::large_playbook;
use super::replication::running;
use super::*;

fn inputs(epoch: u32, newest: i32, input: Input) -> Vec<u8> {
    let mut datagram = Vec::new();
    let intents = std::iter::repeat_n(TickInput { epoch: Epoch(epoch), input, claim: None }, 100);
    InputBatch::write_all(newest, intents, &mut datagram);
    datagram
}

/// Has the second of two players commit an offence, and returns why it was dropped.
fn dropped_for(offence: impl FnOnce(&mut TestNetwork, PeerId)) -> Close {
    let mut net = TestNetwork::playing(0, settings(2, 2), &[Faults::ping(30); 2]);
    let peer = net[1].peer;
    offence(&mut net, peer);
    net.run(200);
    assert_eq!(net[0].roster().members.len(), 1);
    assert_eq!(net.finish().missed, 0);
    assert!(!net[0].outcomes()[0].abandoned);
    net[1].closed.clone().unwrap()
}

#[test]
fn a_bad_message_on_the_stream_costs_only_its_sender() {
    let hello = Hello { introduction: introduction(9), playbook: None }.to_frame();
    for (bytes, complaint) in [
        (&[99, 0][..], "no channel 99"),
        (&[1, 0x81, 0x80, 0x04], "limit of 65536 bytes"),
        (&[1, 1, 99], "cannot be read"),
        (&[1, 2, 0, 0], "after its end"),
        (&[3, 1, 0], "cannot send that"),
        (&hello, "cannot send that"),
        (&PlaybookRequest::Have([7; 32]).to_frame(), "answered once"),
        (&PlaybookRequest::Fetch { serial: 1, chunk: 0 }.to_frame(), "once, in order"),
        (&PlaybookRequest::Fetch { serial: 1, chunk: 1 }.to_frame(), "no such chunk"),
    ] {
        let close = dropped_for(|net, _| net[1].send_raw(bytes));
        assert_eq!(close.code, CloseCode::MALFORMED);
        assert!(close.reason.contains(complaint), "{close}");
    }
}

#[test]
fn a_bad_datagram_costs_only_its_sender() {
    for (bytes, complaint) in [
        (&[5, 9, 1][..], "in the middle"),
        (&[1, 1, 0], "in a datagram"),
        (&[0; MAX_DATAGRAM_BYTES + 1], "limit of 1162 bytes"),
        (&inputs(1, MAX_TICK + 1, Input::default()), "impossible tick"),
    ] {
        let close = dropped_for(|net, peer| net.hub.receive_datagram(peer, bytes));
        assert!(close.reason.contains(complaint), "{close}");
    }
}

#[test]
fn inputs_move_only_their_senders_body_in_their_own_match_and_cannot_be_taken_back() {
    // In training no bot stands in for the player who falls silent.
    let mut net = TestNetwork::playing(0, RoomSettings::training(), &[Faults::ping(0); 2]);
    let watcher = net.join(Faults::ping(0));
    net.ask(watcher, LobbyRequest::Join(ROOM, Some(Role::Spectator), None)).unwrap();
    net[0].frozen = true;
    let (player, watcher, run) = (net[0].peer, net[watcher].peer, running(Heading::BACKWARD));
    let mut moved = |datagrams: &[(PeerId, u32, Input)]| {
        let before = net.state().clone();
        for &(peer, epoch, input) in datagrams {
            net.hub.receive_datagram(peer, &inputs(epoch, before.tick().0 as i32 + 20, input));
        }
        net.run(1000);
        [0, 1].map(|at| net.state()[PlayerId(at)].body != before[PlayerId(at)].body)
    };
    assert_eq!(moved(&[(watcher, 1, run)]), [false, false]);
    assert_eq!(moved(&[(player, 2, run)]), [false, false]);
    assert_eq!(moved(&[(player, 1, Input::default()), (player, 1, run)]), [false, false]);
    assert_eq!(moved(&[(player, 1, run)]), [true, false]);
}

#[test]
fn a_peer_that_asks_for_more_than_it_reads_is_dropped() {
    let mut net = TestNetwork::new(0);
    net.hub.set_playbook(large_playbook());
    let greedy = net.connect(Faults::ping(20), Some(large_playbook()));
    let polite = net.connect(Faults::ping(20), None);
    net[greedy].down.stream_stalled = true;
    for chunk in 0..32 {
        net[greedy].send_raw(&PlaybookRequest::Fetch { serial: 1, chunk }.to_frame());
    }
    net.run_until(|net| net[polite].client.playbook().is_some());
    assert_eq!(net[greedy].closed.as_ref().unwrap().code, CloseCode::STALLED);
}

#[test]
fn asking_for_the_list_on_every_tick_gets_it_twice_a_second() {
    let mut net = TestNetwork::new(0);
    let seat = net.join(Faults::ping(0));
    for _ in 0..100 {
        net[seat].client.request(&LobbyRequest::List);
        net.run(17);
    }
    assert_eq!(net[seat].events.iter().filter(|e| matches!(e, Event::Rooms(_))).count(), 4);
}

#[test]
fn a_client_refuses_a_swap_that_gives_its_epoch_another_playbook() {
    let mut net = TestNetwork::playing(0, settings(1, 30), &[Faults::ping(0)]);
    let mut swap = |epoch| {
        let era = Era { epoch: Epoch(epoch), playbook: [7; 32], from: 1000 };
        net[0].client.receive_stream(&MatchUpdate::Swap(era).to_frame())
    };
    // By now the first epoch is off the schedule, but the client's state is still in it.
    assert_eq!((swap(2), swap(3)), (Ok(()), Ok(())));
    assert_eq!(swap(1).unwrap_err().code, CloseCode::MALFORMED);
}

#[test]
fn a_client_refuses_an_event_about_a_player_or_a_move_that_is_not_in_the_match() {
    for (player, id, accepted) in [(0, 17, true), (1, 0, false), (0, 18, false)] {
        let mut net = TestNetwork::playing(0, settings(1, 30), &[Faults::ping(0)]);
        let play = Play { player: PlayerId(player), id: MoveId(id) };
        let (event, mut frame) = (setpiece_sim::Event::Move(play, MoveEvent::Started), Vec::new());
        write_events(Stamp { epoch: Epoch(1), tick: 1 }, &[event], &mut frame);
        assert_eq!(net[0].client.receive_stream(&frame).is_ok(), accepted);
    }
}

#[test]
fn churning_the_roster_cannot_push_a_slow_reader_off_the_server() {
    let mut net = TestNetwork::new(0);
    let room = with!(RoomSettings::new(2), name = "🥅".repeat(32).parse().unwrap());
    let (slow, restless) = (net.join(Faults::ping(0)), net.join(Faults::ping(0)));
    net.ask(slow, LobbyRequest::Create(room, None, None)).unwrap();
    net.ask(restless, LobbyRequest::Join(ROOM, None, None)).unwrap();
    for person in 100..130 {
        let who =
            Introduction::new(format!("{person:🥅>32}").parse().unwrap(), &secret(person), BINDING);
        let watcher =
            net.connect_as(who, HERE, Faults::ping(0), net[slow].client.playbook().cloned());
        net.ask(watcher, LobbyRequest::Join(ROOM, Some(Role::Spectator), None)).unwrap();
        net.seats.pop();
    }
    net[slow].down.stream_stalled = true;
    // Half a mebibyte of rosters: more than the link and the backlog hold together.
    for round in 0..121 {
        net[restless].client.request(&LobbyRequest::SetReady(round % 2 == 0));
        net.run(200);
    }
    net[slow].down.stream_stalled = false;
    net.run(500);
    assert_eq!(net[slow].closed, None);
    assert_eq!(net[slow].roster(), net[restless].roster());
}

#[test]
fn a_roster_that_never_stops_changing_is_sent_five_times_a_second_and_the_last_arrives() {
    let mut net = TestNetwork::ready(0, settings(4, 60), &[Faults::ping(0); 2]);
    for round in 0..1000 {
        if round == 600 {
            net[0].events.clear();
        }
        net[1].client.request(&LobbyRequest::SetReady(round % 2 == 0));
        net.run(50);
    }
    let rosters = net[0].events.iter().filter(|event| matches!(event, Event::Roster(_))).count();
    assert!((99..=101).contains(&rosters), "{rosters}");
    net.run(250);
    net.check_and_empty();
}
