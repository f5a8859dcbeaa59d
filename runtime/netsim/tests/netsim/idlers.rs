//! Those who keep a room from starting, its creator among them.

use setpiece_protocol::LobbyRequest::*;
use setpiece_protocol::limits::{CREATOR_IDLE_AFTER, IDLE_AFTER_UNREADY};

use super::*;

const NEARLY_IDLE: u64 = CREATOR_IDLE_AFTER.as_millis() as u64 - 1000;

/// A creator who is not ready, and one other player who is.
fn kept_waiting(settings: RoomSettings, creator: Level) -> TestNetwork {
    let levels = vec![(secret(1).key(), creator)];
    let mut net = TestNetwork::with(HubConfig { levels, ..HubConfig::default() });
    let [creator, keen] = [1, 2].map(|person| net.arrive(person));
    for (seat, request) in [
        (creator, Create(settings, None, None)),
        (keen, Join(ROOM, None, None)),
        (keen, SetReady(true)),
    ] {
        net.ask(seat, request).unwrap();
    }
    net
}

#[test]
fn the_creator_removes_an_idler_who_cannot_come_straight_back() {
    let mut net = TestNetwork::ready(0, RoomSettings::new(2), &[LAN; 2]);
    let (idler, official) = (net.arrive(7), net.join(LAN));
    net.ask(idler, Join(ROOM, None, None)).unwrap();
    net.ask(official, Join(ROOM, Some(Role::Official), None)).unwrap();
    let remove = |seat: usize| Remove(net[seat].peer);
    for (by, request, answer) in [
        (1, remove(idler), Err(Refusal::NotCreator)),
        (0, remove(1), Err(Refusal::NotIdle)),
        (0, remove(official), Err(Refusal::Outranked)),
        (0, Remove(PeerId(99)), Err(Refusal::NoSuchPlayer)),
        (0, remove(idler), Ok(())),
        (idler, Join(ROOM, None, None), Err(Refusal::Barred)),
        (idler, QuickJoin(2), Ok(())),
    ] {
        assert_eq!(net.ask(by, request), answer);
    }
    assert!(net[idler].removals() == [Removal::Idle] && net[idler].roster().room != ROOM);
    net.run_to_tick(1);
    net.check_and_empty();
}

#[test]
fn a_creator_who_is_silent_for_a_minute_loses_the_room_to_one_who_is_ready() {
    let mut net = kept_waiting(RoomSettings::new(1), Level::Player);
    let creator = net[0].peer;
    net.run(NEARLY_IDLE);
    net[0].client.say("one moment".parse().unwrap(), false);
    net.run(NEARLY_IDLE);
    assert_eq!(net.ask(1, Remove(creator)), Err(Refusal::NotCreator));
    net.ask(0, List).unwrap();
    net.run(1000);
    assert_eq!(net.ask(1, Remove(creator)), Ok(()));
    assert_eq!(net[0].removals(), [Removal::Idle]);
    net.check_and_empty();
}

#[test]
fn an_official_or_a_creator_who_is_short_of_players_keeps_the_room() {
    for (players, level) in [(2, Level::Official), (4, Level::Player)] {
        let mut net = kept_waiting(settings(players, 60), level);
        net.run(NEARLY_IDLE + 2000);
        assert_eq!(net[1].roster().creator, net[0].peer);
    }
}

#[test]
fn one_who_stops_a_countdown_can_be_removed_though_they_are_ready_again_at_once() {
    for (wait, answer) in [(Duration::ZERO, Ok(())), (IDLE_AFTER_UNREADY, Err(Refusal::NotIdle))] {
        let mut net = kept_waiting(RoomSettings::new(1), Level::Player);
        net.ask(0, SetReady(true)).unwrap();
        net[1].client.request(&SetReady(false));
        net.ask(1, SetReady(true)).unwrap();
        net.ask(0, SetReady(false)).unwrap();
        net.run(wait.as_millis() as u64);
        assert_eq!(net.ask(0, Remove(net[1].peer)), answer);
    }
}
