//! A new playbook on a running server.

use setpiece_playbook::{Category, Kind, MoveDraft};
use setpiece_protocol::limits::{MAX_SWAP_WAIT, SWAP_NOTICE};
use setpiece_sim::{Event as MatchEvent, MoveEvent};

use super::handshake::large_playbook;
use super::replication::pressing;
use super::*;

fn tuning(players: u8, seconds: u32) -> RoomSettings {
    with!(settings(players, seconds), tuning = true)
}

/// The new move sorts first, so every index changes its meaning.
pub(super) fn with_shifted_moves() -> Arc<Playbook> {
    playbook_with(|draft| draft.moves.push(MoveDraft::new("A", "A", Kind::Shot, Category::Strike)))
}

fn swaps(net: &TestNetwork) -> Vec<Ticks> {
    let tick = |event: &HubEvent| match event {
        HubEvent::Swapped { tick, .. } => Some(*tick),
        _ => None,
    };
    net.log.iter().filter_map(tick).collect()
}

pub(super) fn plays_with(seat: &TestClient, playbook: &Playbook) -> bool {
    seat.client.confirmed().is_some_and(|view| view.game.playbook().hash() == playbook.hash())
}

/// Taps the feint, by name, in whichever playbook is in play.
fn feinting() -> InputSource {
    Box::new(|view| match view.state.tick().0 % 4 {
        0 => Input::default(),
        _ => pressing(view.game, "feint"),
    })
}

fn started_moves(seat: &TestClient) -> Vec<(Ticks, String)> {
    let mut started = Vec::new();
    for event in &seat.events {
        let Event::Played { tick, events, playbook, .. } = event else { continue };
        for event in events {
            if let MatchEvent::Move(play, MoveEvent::Started) = event {
                started.push((*tick, playbook[play.id].name.clone()));
            }
        }
    }
    started
}

#[test]
fn a_tuning_room_swaps_at_once_and_another_room_when_its_match_is_over() {
    let mut net = TestNetwork::ready(0, tuning(1, 30), &[Faults::ping(100)]);
    net.fill(RoomId(2), settings(1, 5), &[Faults::ping(100)]);
    net[0].controls = feinting();
    net.run_to_tick(120);
    net.hub.set_playbook(with_shifted_moves());
    net.run(1500);
    assert!(plays_with(&net[0], &with_shifted_moves()) && plays_with(&net[1], &playbook()));

    net.run_until(|net| !net[1].outcomes().is_empty());
    net.run(500);
    assert_eq!(net[1].client.playbook().unwrap().hash(), with_shifted_moves().hash());

    // The client crossed the swap on the server's tick, and pressed the same move on both sides.
    let (swapped, started) = (swaps(&net), started_moves(&net[0]));
    assert_eq!((swapped.len(), net[0].client.stats().corrections), (1, 0));
    assert!(started.iter().all(|(_, name)| name == "feint"), "{started:?}");
    assert!(started[0].0 < swapped[0] && swapped[0] < started.last().unwrap().0);
}

#[test]
fn a_player_who_is_slow_to_fetch_delays_a_swap_only_so_long_and_presses_no_wrong_move() {
    let mut net = TestNetwork::playing(0, tuning(2, 30), &[Faults::ping(20); 2]);
    net[1].controls = feinting();
    net.run_to_tick(60);
    // Its inputs go on arriving, while the playbook and the news of the swap do not.
    net[1].down.stream_stalled = true;
    net.hub.set_playbook(with_shifted_moves());
    net.run(7000);
    assert_eq!(swaps(&net), [Ticks((60 + MAX_SWAP_WAIT + SWAP_NOTICE) as u32)]);
    assert!(plays_with(&net[0], &with_shifted_moves()) && plays_with(&net[1], &playbook()));

    net[1].down.stream_stalled = false;
    net.run(3000);
    assert!(plays_with(&net[1], &with_shifted_moves()));
    let started = started_moves(&net[0]);
    assert!(started.iter().all(|(_, name)| name == "feint"), "{started:?}");
    assert!(started.last().unwrap().0 > swaps(&net)[0]);
}

#[test]
fn a_flurry_of_playbooks_leaves_players_and_watchers_on_the_last() {
    let books = [with_shifted_moves(), large_playbook(), playbook(), with_shifted_moves()];
    for (seed, pause) in [(0, 30), (1, 350), (2, 700), (3, 1500)] {
        let mut net = TestNetwork::playing(seed, tuning(2, 60), &[rough_link(80); 2]);
        (net[0].controls, net[1].controls) = (bot(0), bot(1));
        for book in &books {
            net.hub.set_playbook(Arc::clone(book));
            net.run(pause);
            let watcher = net.connect(rough_link(80), None);
            net[watcher].client.request(&LobbyRequest::Join(ROOM, Some(Role::Spectator), None));
        }
        net.run(8000);
        for seat in &net.seats {
            assert!(
                seat.closed.is_none() && plays_with(seat, &with_shifted_moves()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_countdown_waits_for_everyone_to_fetch_a_new_playbook() {
    let mut net = TestNetwork::ready(0, settings(2, 30), &[Faults::ping(20); 2]);
    net.run(500);
    net[1].frozen = true;
    net.hub.set_playbook(with_shifted_moves());
    net.run(3000);
    assert_eq!(net[0].roster().phase, Phase::Gathering);
    net[1].frozen = false;
    net.run_to_tick(1);
    assert!(net.seats.iter().all(|seat| plays_with(seat, &with_shifted_moves())));
}
