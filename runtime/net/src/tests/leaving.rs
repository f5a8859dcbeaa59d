//! What a result and a recording say of players who go during a match.

use setpiece_replay::{Kind, Replay};

use super::careless::lan;
use super::*;

#[test]
fn a_player_has_left_if_they_gave_up_or_missed_most_of_it_and_a_return_is_recorded() {
    let mut net = Net::recording(0, true);
    let [quitter, absent, returner] = [1, 2, 3];
    net.fill(ROOM, RoomSettings { halves: false, ..settings(4, 6) }, &[lan(); 4]);
    net.run_to_tick(10);
    net.lose(absent);
    net.lose(returner);
    net.run(300);
    net.arrive(returner as u64 + 1);
    net.run_to_tick(300);
    net.disconnect(quitter);
    while net.hub.census().matches > 0 {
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
        std::iter::from_fn(|| net.hub.poll_reel()).flat_map(|it| it.replay).collect();
    let replay = Replay::from_bytes(&file).unwrap();
    let moves = replay.timeline().filter(|it| matches!(it.event.kind, Kind::Left | Kind::Returned));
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
