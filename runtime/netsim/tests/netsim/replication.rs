//! A match over the link: inputs, the clock, prediction, snapshots and events.

use std::cell::RefCell;
use std::rc::Rc;

use setpiece_protocol::limits::{INPUT_BUDGET_BYTES, MAX_GAP_REPEAT, MAX_LEAD};
use setpiece_sim::{Event as MatchEvent, Events, Game, Heading, MoveEvent, PlayerId, Tally};

use super::*;

const FIRST: PlayerId = PlayerId(0);

pub(super) fn running(heading: Heading) -> Input {
    let mut input = Input::default();
    input.run = Some(heading);
    input
}

pub(super) fn pressing(game: &Game, name: &str) -> Input {
    let id = game.playbook().find(name).unwrap();
    let mut input = Input::default();
    (input.held, input.equip) = (Some(id), Some(game.playbook()[id].moveset));
    input
}

pub(super) fn match_events(seat: &TestClient) -> Vec<(Ticks, MatchEvent)> {
    let each = |event: &Event| match event {
        Event::Played { tick, events, .. } => events.iter().map(|&each| (*tick, each)).collect(),
        _ => Vec::new(),
    };
    seat.events.iter().flat_map(each).collect()
}

fn tally(seat: &TestClient, game: &Game) -> Tally {
    let mut tally = Tally::new(game);
    match_events(seat).iter().for_each(|&(_, event)| tally.record(&[event]));
    tally
}

fn with_bots(mut net: TestNetwork) -> TestNetwork {
    (0..).zip(&mut net.seats).for_each(|(seed, seat)| seat.controls = bot(seed));
    net
}

fn game(net: &TestNetwork) -> Game {
    let game = net[0].client.view().unwrap().game;
    Game::new(Arc::clone(game.playbook()), game.setup().clone()).unwrap()
}

/// The inputs missed in twenty seconds of play by one player, with `trouble` after the first second.
fn missed(faults: Faults, trouble: impl FnOnce(&mut TestNetwork)) -> u64 {
    let mut net = TestNetwork::playing(3, settings(1, 20), &[faults]);
    net.run(1000);
    trouble(&mut net);
    net.finish().missed
}

#[test]
fn the_server_plays_each_input_on_the_tick_that_it_was_made_for() {
    let mut net = TestNetwork::ready(5, settings(4, 15), &[0, 40, 120, 250].map(Faults::ping));
    let sent = Rc::new(RefCell::new(vec![[Input::default(); 4]; 120 * 60]));
    for (seed, seat) in (0..).zip(&mut net.seats) {
        let (sent, mut bot) = (Rc::clone(&sent), bot(seed));
        seat.controls = Box::new(move |view| {
            let input = bot(view);
            sent.borrow_mut()[view.state.tick().0 as usize][view.player.unwrap().index()] = input;
            input
        });
    }
    net.run_to_tick(14 * 60);

    // With no network at all, the same inputs give the same match.
    let game = game(&net);
    let (mut state, mut events) = (game.start(), Events::default());
    let present = [setpiece_sim::Ruling::Attendance { officials: 0, everyone: 4 }];
    for inputs in &sent.borrow()[..14 * 60] {
        game.step_ruled(&mut state, inputs, &present, &mut events);
    }
    assert_eq!(&state, net.state());
    assert!(tally(&net[0], &game).touches() > 0);
    let (counts, ticks) = (net.finish(), u64::from(net[0].outcomes()[0].ticks.0));
    assert_eq!((counts.on_time, counts.missed, counts.denied), (4 * ticks, 0, 0));
}

#[test]
fn eleven_a_side_on_rough_links_all_hear_the_same_match_and_can_play_another() {
    let links: Vec<_> = (0..22).map(|seat| rough_link(20 + 10 * seat)).collect();
    let mut net = with_bots(TestNetwork::ready(7, settings(22, 12), &links));
    net.run_to_tick(1);
    let game = game(&net);
    let counts = net.finish();
    assert!(counts.missed * 100 < counts.on_time, "{counts:?}");
    assert!(tally(&net[0], &game).touches() > 0);

    net.run(1000);
    for seat in &net.seats {
        assert_eq!(match_events(seat), match_events(&net[0]));
        assert_eq!(seat.outcomes(), net[0].outcomes());
        // The rest is the acknowledgement of a snapshot.
        assert!(
            seat.up.datagrams_sent().largest <= INPUT_BUDGET_BYTES + 5,
            "{}",
            seat.up.datagrams_sent().largest
        );
        assert_eq!(seat.roster().phase, Phase::Gathering);
        assert!(seat.roster().players().all(|player| !player.ready));
        assert!(seat.client.view().is_none());
    }
    assert!(net[0].outcomes()[0].ticks >= Ticks(12 * 60));

    net.seats.iter_mut().for_each(|seat| seat.client.request(&LobbyRequest::SetReady(true)));
    net.run_to_tick(60);
    assert!(net.seats.iter().all(|seat| seat.client.view().unwrap().state.tick() > Ticks(60)));
}

#[test]
fn a_player_left_alone_is_never_corrected_at_any_ping() {
    for ping in [0, 40, 120, 250] {
        let mut net = with_bots(TestNetwork::ready(ping, settings(1, 30), &[Faults::ping(ping)]));
        net.run_to_tick(1);
        let game = game(&net);
        net.finish();
        let stats = net[0].client.stats();
        assert!(tally(&net[0], &game).touches() > 0 && stats.snapshots > 900, "{stats:?}");
        assert_eq!(stats.corrections, 0, "at {ping} ms");
    }
}

#[test]
fn an_opponents_touch_is_a_correction() {
    let mut net = TestNetwork::ready(1, settings(2, 15), &[Faults::ping(80); 2]);
    net[1].controls = bot(1);
    net.finish();
    assert!(net[0].client.stats().corrections > 0);
}

#[test]
fn the_lead_is_the_round_trip_and_a_few_ticks() {
    for ping in [0, 50, 150, 400] {
        let mut net = TestNetwork::playing(0, settings(1, 10), &[Faults::ping(ping)]);
        net.run(3000);
        let (lead, round_trip) = (net[0].client.stats().lead.0, ping as u32 * 60 / 1000);
        assert!((round_trip + 1..=round_trip + 5).contains(&lead), "{lead} ticks at {ping} ms");
    }
}

#[test]
fn the_clock_follows_a_machine_that_runs_fast_or_slow() {
    for drift in [-10, 10] {
        let mut net = TestNetwork::new(0);
        let seat = net.connect(Faults::ping(50), Some(playbook()));
        net[seat].drift = drift;
        net.ask(seat, LobbyRequest::Create(settings(1, 60), None, None)).unwrap();
        net.ask(seat, LobbyRequest::SetReady(true)).unwrap();
        // Unsteered, it would be 36 ticks out by the end.
        assert_eq!(net.finish().missed, 0);
        assert!(net[seat].client.stats().lead <= Ticks(9));
    }
}

#[test]
fn the_lead_grows_when_the_route_gets_longer_and_shrinks_back_after() {
    let lost = missed(Faults::ping(20), |net| {
        let before = net[0].client.stats().lead.0;
        net[0].set_faults(Faults::ping(220));
        net.run(2000);
        assert!(net[0].client.stats().lead.0 >= before + 11);
        net[0].set_faults(Faults::ping(20));
        net.run(16_000);
        assert!(net[0].client.stats().lead.0 <= before + 1);
    });
    assert!((1..40).contains(&lost), "{lost}");
}

#[test]
fn snapshots_that_come_late_or_twice_never_turn_the_match_back() {
    let shuffling = Faults { jitter: 150, duplicates: 20.0, ..Faults::ping(40) };
    let mut net = TestNetwork::playing(0, settings(1, 10), &[shuffling]);
    let mut newest = Ticks(0);
    while newest < Ticks(300) {
        net.run(1);
        let tick = net[0].client.confirmed().unwrap().state.tick();
        assert!(tick >= newest);
        newest = tick;
    }
}

#[test]
fn repeats_cover_lost_datagrams() {
    // Of 1,200, sending each once would lose about 120.
    assert!(missed(Faults { loss: 10.0, ..Faults::ping(60) }, |_| {}) <= 12);
}

#[test]
fn play_recovers_within_a_second_of_an_outage_or_a_pause_at_either_end() {
    let troubles: [fn(&mut TestNetwork, bool); 3] = [
        |net, on| net[0].set_faults(Faults { cut: on, ..Faults::ping(60) }),
        |net, on| net[0].frozen = on,
        |net, on| net.frozen = on,
    ];
    for (case, trouble) in troubles.into_iter().enumerate() {
        let mut net = with_bots(TestNetwork::ready(0, settings(1, 12), &[Faults::ping(60)]));
        net.run_to_tick(60);
        trouble(&mut net, true);
        net.run(3000);
        assert!(net[0].client.stats().lead.0 <= MAX_LEAD as u32);
        trouble(&mut net, false);
        net.run(1000);
        let healed = net[0].client.stats();
        net.run(3000);
        let later = net[0].client.stats();
        // A touch that was predicted from before the server's pause is too old, and is denied.
        let denied = if case == 2 { net.hub.input_counts().denied } else { 0 };
        assert!(later.corrections <= healed.corrections + denied, "case {case}");
        assert!(later.lead <= Ticks(9) && later.snapshots >= healed.snapshots + 89, "case {case}");
    }
}

#[test]
fn a_gap_repeats_movement_briefly_and_never_a_press() {
    // In training no bot stands in, so all that happens is the gap's doing.
    let mut net = TestNetwork::playing(0, RoomSettings::training(), &[Faults::ping(0)]);
    net[0].controls = Box::new(|view| {
        let mut input = pressing(view.game, "feint");
        input.run = Some(Heading::BACKWARD);
        input
    });
    net.run(1000);
    net[0].up.faults.cut = true;
    let speed = |net: &TestNetwork| net.state()[FIRST].body.velocity.length();
    let (cruising, cut_at) = (speed(&net), net.state().tick().0);
    assert!(cruising > 10.0);

    net.run_to_tick(cut_at + MAX_GAP_REPEAT);
    assert_eq!(speed(&net), cruising);
    net.run(5000);
    assert_eq!(speed(&net), 0.0);
    let started =
        |(_, event): &(Ticks, _)| matches!(event, MatchEvent::Move(_, MoveEvent::Started));
    assert_eq!(match_events(&net[0]).into_iter().filter(started).count(), 1);
}

#[test]
fn a_leavers_body_plays_on_and_the_last_to_leave_ends_the_match() {
    let mut net = TestNetwork::playing(0, settings(2, 60), &[Faults::ping(20); 2]);
    let watcher = net.join(Faults::ping(20));
    net.ask(watcher, LobbyRequest::Join(ROOM, Some(Role::Spectator), None)).unwrap();
    net[0].controls = Box::new(|_| running(Heading::BACKWARD));
    net.run(500);
    assert!(net.state()[FIRST].body.velocity.length() > 1.0);

    net.disconnect(0);
    net.run(1500);
    let view = net[watcher].client.view().unwrap();
    assert!(view.state[FIRST].body.velocity.length() > 1.0);
    assert_eq!(view.lineup[0].name.as_str(), "Player 1");

    net.ask(1, LobbyRequest::Leave).unwrap();
    assert!(net[1].client.view().is_none());
    assert!(net[watcher].outcomes()[0].abandoned);
    assert_eq!(net[watcher].roster().phase, Phase::Gathering);
}
