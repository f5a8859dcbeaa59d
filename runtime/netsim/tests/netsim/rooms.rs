//! The lobby: places, readiness, the countdown and the lock.

use setpiece_protocol::LobbyRequest::*;
use setpiece_protocol::limits::{LIST_INTERVAL, MAX_OFFICIALS, MAX_ROOMS};
use setpiece_sim::Team;

use super::*;

fn player(team: Team, keeper: bool) -> Option<Role> {
    Some(Role::Player { team, keeper })
}

fn with_clients(count: usize) -> TestNetwork {
    let mut net = TestNetwork::new(0);
    (0..count).for_each(|_| _ = net.join(LAN));
    net
}

fn list(net: &mut TestNetwork, seat: usize) -> Vec<Listing> {
    net.run(LIST_INTERVAL.as_millis() as u64);
    net.ask(seat, List).unwrap();
    let newest = net[seat].events.iter().rev().find_map(|event| match event {
        Event::Rooms(rooms) => Some(rooms.clone()),
        _ => None,
    });
    newest.unwrap()
}

fn counting_down(net: &TestNetwork) -> bool {
    matches!(net[0].roster().phase, Phase::Countdown { .. })
}

#[test]
fn places_are_given_out_once_and_everyone_sees_the_same_roster() {
    let mut net = with_clients(6);
    net.ask(0, Create(settings(4, 60), player(Team::Home, true), None)).unwrap();
    assert_eq!(net.ask(1, Join(ROOM, player(Team::Home, true), None)), Err(Refusal::KeeperTaken));
    assert_eq!(net.ask(1, Join(RoomId(9), None, None)), Err(Refusal::NoSuchRoom));
    assert_eq!(net.ask(1, SetReady(true)), Err(Refusal::NotInRoom));
    net.ask(1, Join(ROOM, player(Team::Home, false), None)).unwrap();
    assert_eq!(net.ask(1, QuickJoin(2)), Err(Refusal::AlreadyInRoom));
    assert_eq!(net.ask(2, Join(ROOM, player(Team::Home, false), None)), Err(Refusal::TeamFull));
    net.ask(2, Join(ROOM, None, None)).unwrap();

    // The second request for the last place is sent before the first has been answered.
    net[3].client.request(&Join(ROOM, None, None));
    net.run(17);
    assert_eq!(net.ask(4, Join(ROOM, None, None)), Err(Refusal::RoomFull(4)));
    net.ask(4, Join(ROOM, Some(Role::Spectator), None)).unwrap();
    assert_eq!(net.ask(4, SetReady(true)), Err(Refusal::NotAPlayer));

    let roles: Vec<_> = net[0].roster().members.iter().map(|member| Some(member.role)).collect();
    let teams = [(Team::Home, true), (Team::Home, false), (Team::Away, false), (Team::Away, true)];
    assert_eq!(roles[..4], teams.map(|(team, keeper)| player(team, keeper)));
    assert!((1..5).all(|seat| net[seat].roster() == net[0].roster()));
    assert_eq!(net[5].client.roster(), None);
}

#[test]
fn settings_and_stands_have_limits() {
    let mut net = with_clients(MAX_OFFICIALS + 1);
    let fine = settings(2, 60);
    for (bad, refusal) in [
        (RoomSettings::new(0), Refusal::TeamSize),
        (RoomSettings::new(12), Refusal::TeamSize),
        (with!(fine.clone(), min_players = 3), Refusal::MinPlayers),
        (with!(fine.clone(), min_players = 0), Refusal::MinPlayers),
        (with!(fine.clone(), length = Ticks(u32::MAX)), Refusal::Length),
    ] {
        assert_eq!(net.ask(0, Create(bad, None, None)), Err(refusal));
    }
    net.ask(0, Create(fine, Some(Role::Official), None)).unwrap();
    let answers: Vec<_> = (1..=MAX_OFFICIALS)
        .map(|seat| net.ask(seat, Join(ROOM, Some(Role::Official), None)))
        .collect();
    assert_eq!(answers[MAX_OFFICIALS - 2..], [Ok(()), Err(Refusal::StandFull)]);
}

#[test]
fn the_longest_list_of_rooms_arrives_and_no_more_can_be_made() {
    let mut net = TestNetwork::new(0);
    let longest = with!(settings(2, 60), name = "🥅".repeat(32).parse().unwrap());
    for _ in 0..MAX_ROOMS {
        let seat = net.connect(LAN, None);
        net[seat].client.request(&Create(longest.clone(), None, None));
    }
    let last = net.join(LAN);
    assert_eq!(net.ask(last, QuickJoin(3)), Err(Refusal::TooManyRooms));
    assert_eq!(list(&mut net, last).len(), MAX_ROOMS);
}

#[test]
fn quick_join_fills_one_room_before_it_opens_another_and_empty_rooms_go() {
    let mut net = with_clients(5);
    net.ask(4, Create(with!(settings(2, 60), tuning = true), None, None)).unwrap();
    for (seat, team_size) in [1, 2, 1, 1].into_iter().enumerate() {
        net.ask(seat, QuickJoin(team_size)).unwrap();
    }
    let counts =
        |rooms: Vec<Listing>| rooms.iter().map(|r| (r.room.0, r.players)).collect::<Vec<_>>();
    assert_eq!(counts(list(&mut net, 0)), [(1, 1), (2, 2), (3, 1), (4, 1)]);

    net.ask(1, Leave).unwrap();
    net.disconnect(3);
    assert_eq!(net[1].client.roster(), None);
    assert_eq!(counts(list(&mut net, 0)), [(1, 1), (2, 2)]);
}

#[test]
fn unreadying_or_a_newcomer_cancels_the_countdown_and_a_departure_can_start_it() {
    let mut net = TestNetwork::ready(0, RoomSettings::new(2), &[LAN; 2]);
    net.run(100);
    assert!(counting_down(&net));
    net.ask(1, SetReady(false)).unwrap();
    net.run(2000);
    assert_eq!(net[0].roster().phase, Phase::Gathering);

    net.ask(1, SetReady(true)).unwrap();
    assert!(counting_down(&net));
    let idler = net.join(LAN);
    net.ask(idler, Join(ROOM, None, None)).unwrap();
    net.run(2000);
    assert_eq!(net[0].roster().phase, Phase::Gathering);

    net.disconnect(idler);
    net.run(100);
    assert!(counting_down(&net));
    // Below the minimum again.
    net.disconnect(1);
    net.run(2000);
    assert_eq!(net[0].roster().phase, Phase::Gathering);
}

#[test]
fn a_watcher_joining_or_ready_toggled_within_one_tick_starts_the_countdown_over() {
    let watch = vec![Join(ROOM, Some(Role::Spectator), None)];
    for (seat, requests) in [(1, vec![SetReady(false), SetReady(true)]), (2, watch)] {
        let mut net = TestNetwork::ready(0, settings(2, 60), &[LAN; 2]);
        net.connect(LAN, None);
        net.run(800);
        requests.iter().for_each(|request| net[seat].client.request(request));
        net.run(800);
        assert!(counting_down(&net));
        net.run(400);
        assert_eq!(net[0].roster().phase, Phase::Locked);
    }
}

#[test]
fn a_locked_room_turns_players_away_and_lets_watchers_in() {
    let mut net = TestNetwork::playing(0, RoomSettings::new(2), &[LAN; 2]);
    let late = net.join(LAN);
    assert_eq!(net.ask(late, Join(ROOM, None, None)), Err(Refusal::Locked));
    assert_eq!(net.ask(0, SetRole(Role::Spectator)), Err(Refusal::Locked));
    net.ask(late, Join(ROOM, Some(Role::Spectator), None)).unwrap();
    assert_eq!(net.ask(late, SetRole(player(Team::Away, false).unwrap())), Err(Refusal::Locked));

    let view = net[late].client.view().unwrap();
    assert_eq!((view.player, view.lineup.len()), (None, 2));
    assert!(net.state().tick().0 - view.state.tick().0 <= 4);
}
