//! A player who is alone can stop their match.

use super::*;

fn alone() -> TestNetwork {
    let mut net = TestNetwork::playing(0, with!(settings(1, 20), bots = true), &[Faults::ping(80)]);
    net[0].controls = bot(1);
    net.run(1000);
    net
}

#[test]
fn both_ends_stand_still_and_no_input_is_late_afterwards() {
    let mut net = alone();
    net.ask(0, LobbyRequest::Pause(true)).unwrap();
    let ticks =
        |net: &TestNetwork| [net.state().tick(), net[0].client.view().unwrap().state.tick()];
    let (stopped, missed) = (ticks(&net), net.hub.input_counts().missed);
    net.run(20_000);
    assert!(net[0].client.is_paused() && ticks(&net) == stopped);
    net.ask(0, LobbyRequest::Pause(false)).unwrap();
    assert_eq!(net.finish().missed, missed);
    assert!(!net[0].outcomes()[0].abandoned);
}

#[test]
fn it_goes_on_when_someone_joins_and_cannot_be_stopped_while_they_are_there() {
    let mut net = alone();
    net.ask(0, LobbyRequest::Pause(true)).unwrap();
    let (stopped, watcher) = (net.state().tick(), net.join(LAN));
    net.ask(watcher, LobbyRequest::Join(ROOM, Some(Role::Spectator), None)).unwrap();
    for seat in [0, watcher] {
        assert_eq!(net.ask(seat, LobbyRequest::Pause(true)), Err(Refusal::NotAlone));
    }
    assert!(!net[0].client.is_paused() && net.state().tick().0 > stopped.0 + 10);
}

#[test]
fn it_holds_up_neither_a_drain_nor_a_player_who_comes_back() {
    for is_drain in [true, false] {
        let mut net = alone();
        net.ask(0, LobbyRequest::Pause(true)).unwrap();
        let stopped = net.state().tick();
        if is_drain {
            net.hub.drain();
        } else {
            net.lose(0);
            net.arrive(1);
        }
        net.run(500);
        assert!(net.state().tick().0 > stopped.0 + 10);
    }
}
