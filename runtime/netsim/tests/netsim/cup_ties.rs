//! A match with breaks, extra time and a shoot-out: as clients see it, and as it is recorded.

use setpiece_replay::{EventKind, InputLog, Replay};

use super::*;

#[test]
fn a_level_match_is_decided_on_penalties_and_replays_with_its_teams_and_every_period() {
    let mut room =
        with!(settings(2, 4), team_size = 3, bots = true, extra_time = true, shoot_out = true);
    (room.teams[0].name, room.teams[0].kit) = ("Rovers".parse().unwrap(), Kit::Yellow);
    let mut net = TestNetwork::recording(3, true);
    net.fill(ROOM, room, &[rough_link(100), LAN]);
    (net[0].controls, net[1].controls) = (bot(1), bot(2));
    net.run_to_tick(1);
    for ping in [90, 110] {
        net.hub.note_ping(net[0].peer, Duration::from_millis(ping));
    }
    let mut chunks = Vec::new();
    while net.open().any(|seat| seat.outcomes().is_empty()) {
        net.run(500);
        chunks.extend(std::iter::from_fn(|| net.hub.poll_recording_chunk()));
    }
    let outcome = net[0].outcomes()[0];
    let kicks = outcome.shoot_out.unwrap();
    assert!(outcome.score == [0, 0] && !outcome.abandoned && net[1].outcomes() == [outcome]);
    assert_eq!(outcome.winner().unwrap().index(), usize::from(kicks[1] > kicks[0]));
    let statistics = net[1].client.statistics();
    assert_eq!(statistics.iter().filter_map(|it| it.ping_ms).collect::<Vec<_>>(), [100]);
    assert!(statistics.len() == 6 && statistics.iter().all(|it| it.goals + it.saves == 0));

    let file = |part: fn(&RecordingChunk) -> &Vec<u8>| {
        chunks.iter().flat_map(part).copied().collect::<Vec<_>>()
    };
    let check = InputLog::check(&file(|it| &it.inputs)).unwrap();
    assert_eq!((check.ticks, check.difference), (outcome.ticks.0, None));
    let replay = Replay::from_bytes(&file(|it| &it.replay)).unwrap();
    assert_eq!(replay.shoot_out(), Some(kicks.map(usize::from)));
    let club = &replay.header().clubs[0];
    assert_eq!((club.name.as_str(), club.shirt), ("Rovers", Kit::Yellow.shirt()));
    let mut halves: Vec<_> = replay.frames().iter().map(|it| it.half).collect();
    halves.dedup();
    assert!(
        halves[..4] == [1, 2, 3, 4] && halves[4..].windows(2).all(|it| it[0] + it[1] == 11),
        "{halves:?}"
    );
    let ends =
        [EventKind::HalfTime, EventKind::ExtraTime, EventKind::ShootOut, EventKind::FullTime];
    let lines = replay
        .timeline()
        .filter(|it| ends.contains(&it.event.kind))
        .map(|it| (it.clock.0, it.text));
    let wanted = [
        (120, "Half-time"),
        (240, "Level: extra time"),
        (280, "Half-time"),
        (320, "Level: a shoot-out"),
        (320, "Full time"),
    ];
    assert_eq!(lines.collect::<Vec<_>>(), wanted.map(|it| (it.0, it.1.to_owned())));
}

#[test]
fn statistics_are_sent_when_asked_for_and_add_up_to_the_score() {
    let mut net =
        TestNetwork::playing(1, with!(settings(1, 100), team_size = 3, bots = true), &[LAN]);
    net[0].controls = bot(1);
    net.run_until(|net| net.state().score() != [0, 0]);
    assert!(net[0].client.statistics().is_empty());
    net.ask(0, LobbyRequest::Statistics).unwrap();
    let total = |figure: fn(&PlayerStatistics) -> u16| {
        net[0].client.statistics().iter().map(figure).sum::<u16>()
    };
    assert!(total(|it| it.goals) == 1 && total(|it| it.shots) >= 1 && total(|it| it.passes) >= 1);
}

#[test]
fn teams_must_differ_and_their_names_must_fit() {
    let mut net = TestNetwork::new(0);
    let seat = net.join(LAN);
    let mut refusal = |change: fn(&mut TeamSettings)| {
        let mut room = RoomSettings::new(2);
        change(&mut room.teams[0]);
        net.ask(seat, LobbyRequest::Create(room, None, None)).err()
    };
    assert_eq!(refusal(|it| it.kit = Kit::Blue), Some(Refusal::TeamsAlike));
    assert_eq!(refusal(|it| it.name = "Away".parse().unwrap()), Some(Refusal::TeamsAlike));
    assert_eq!(refusal(|it| it.name = "é".repeat(17).parse().unwrap()), Some(Refusal::TeamName));
    assert_eq!(refusal(|it| it.name = "é".repeat(16).parse().unwrap()), None);
}
