//! What a result and a recording say when players, or the server, go during a match.

use setpiece_replay::{EventKind, Replay};

use super::*;

#[test]
fn a_player_has_left_if_they_gave_up_or_missed_most_of_it_and_a_return_is_recorded() {
    let mut net = TestNetwork::recording(0, true);
    let [quitter, absent, returner] = [1, 2, 3];
    net.fill(ROOM, with!(settings(4, 6), halves = false), &[LAN; 4]);
    net.run_to_tick(10);
    net.lose(absent);
    net.lose(returner);
    net.run(300);
    net.arrive(returner as u64 + 1);
    net.run_to_tick(300);
    net.disconnect(quitter);
    while net.hub.counts().matches > 0 {
        net.run(100);
    }

    let lineup = net.log.iter().find_map(|event| match event {
        HubEvent::MatchEnded { lineup, .. } => Some(lineup),
        _ => None,
    });
    let has_left =
        |seat: usize| lineup.unwrap().iter().find(|it| it.key == Some(net[seat].key)).unwrap().left;
    assert_eq!([0, quitter, absent, returner].map(has_left), [false, true, true, false]);

    let file: Vec<_> =
        std::iter::from_fn(|| net.hub.poll_recording_chunk()).flat_map(|it| it.replay).collect();
    let replay = Replay::from_bytes(&file).unwrap();
    let moves = replay
        .timeline()
        .filter(|it| matches!(it.event.kind, EventKind::Left | EventKind::Returned));
    assert_eq!(
        moves.map(|line| line.text).collect::<Vec<_>>(),
        [
            "Player 3 left the match",
            "Player 4 left the match",
            "Player 4 came back",
            "Player 2 left the match"
        ]
    );
}

#[test]
fn storage_hears_of_a_running_match_at_its_start_and_of_each_goal() {
    let mut net = TestNetwork::with_storage();
    let seat = net.arrive_at(1, Level::Member);
    let room = with!(RoomSettings::against_bots(3), length = Ticks(600 * 60));
    net.ask(seat, LobbyRequest::Create(room, None, None)).unwrap();
    net.ask(seat, LobbyRequest::SetReady(true)).unwrap();
    net.run_to_tick(1);
    let score = |net: &TestNetwork| net.hub.rooms()[0].score.expect("a goal before the end");
    let reported = |net: &TestNetwork| {
        net.log.iter().rev().find_map(|event| match event {
            HubEvent::MatchUnderway { outcome, tenure, .. } => {
                Some((outcome.score, outcome.abandoned, *tenure))
            }
            _ => None,
        })
    };
    assert_eq!(reported(&net), Some(([0, 0], true, Tenure::Regular)));
    while score(&net) == [0, 0] {
        net.run(20);
    }
    assert_eq!(reported(&net), Some((score(&net), true, Tenure::Regular)));
}

#[test]
fn a_name_that_is_confirmed_after_joining_a_room_sets_the_tenure_of_its_match() {
    for (is_confirmed, expected) in [(false, Tenure::Newcomer), (true, Tenure::Regular)] {
        let mut net = TestNetwork::with_storage();
        let seat = net.arrive_at(1, Level::Player);
        net.ask(seat, LobbyRequest::Create(RoomSettings::against_bots(1), None, None)).unwrap();
        if is_confirmed {
            let Introduction { key, name, .. } = introduction(1);
            net.hub.confirm_name(key, &name, Tenure::Regular);
        }
        net.ask(seat, LobbyRequest::SetReady(true)).unwrap();
        net.run_to_tick(1);
        let tenure = net.log.iter().find_map(|event| match event {
            HubEvent::MatchUnderway { tenure, .. } => Some(*tenure),
            _ => None,
        });
        assert_eq!(tenure, Some(expected));
    }
}
