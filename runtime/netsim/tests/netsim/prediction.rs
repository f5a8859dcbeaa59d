//! What a client shows: its own kick at once, others between snapshots, and corrections smoothed.

use setpiece_protocol::limits::RESERVATION;
use setpiece_sim::{Ball, Event as MatchEvent, Heading, MoveEvent, PlayerId, Vec3};

use super::replication::{match_events, pressing, running};
use super::*;

const FIRST: PlayerId = PlayerId(0);
const SECOND: PlayerId = PlayerId(1);
const PRESS: u32 = 120;

/// Two players. The first has the ball at their feet, and passes it on tick [`PRESS`].
fn about_to_pass(ping: u64) -> TestNetwork {
    let mut net = TestNetwork::playing(0, settings(2, 30), &[Faults::ping(ping); 2]);
    let scenario = Scenario::ball_at(Vec3::ZERO)
        .with_player(FIRST, Vec3::X * -2.5, Heading::FORWARD)
        .with_player(SECOND, Vec3::Z * 30.0, Heading::FORWARD);
    net.hub.set_scenario(ROOM, &scenario);
    net[0].controls = Box::new(|view| match view.state.tick().0 {
        PRESS => pressing(view.game, "pass"),
        _ => Input::default(),
    });
    net.run_to_tick(PRESS - 50);
    net
}

fn predicted_touch(net: &TestNetwork) -> Option<Ticks> {
    net[0].events.iter().find_map(|event| match event {
        Event::Touch { tick, .. } => Some(*tick),
        _ => None,
    })
}

fn predicted_ball(net: &TestNetwork) -> Ball {
    *net[0].client.view().unwrap().state.ball()
}

#[test]
fn a_kick_shows_on_its_tick_of_contact_at_any_ping_and_is_never_corrected() {
    let ticks = [0, 40, 120, 250, 500].map(|ping| {
        let mut net = about_to_pass(ping);
        let before = net[0].client.stats();
        net.run_until(|net| predicted_ball(net).velocity != Vec3::ZERO);
        let shown = net[0].client.view().unwrap().state.tick().0 - 1;
        assert_eq!(predicted_touch(&net), Some(Ticks(shown)));
        assert_eq!(net.state().ball().velocity, Vec3::ZERO, "the server has yet to hear of it");

        net.run(2000);
        let touched = |each: &(Ticks, _)| matches!(each.1, MatchEvent::Move(_, MoveEvent::Touched));
        assert_eq!(match_events(&net[0]).into_iter().find(touched).unwrap().0, Ticks(shown));
        let stats = net[0].client.stats();
        assert_eq!((stats.corrections, stats.touches_lost), (before.corrections, 0), "{ping} ms");
        shown
    });
    assert_eq!(ticks, [ticks[0]; 5]);
}

/// The server moves the ball away just before a pass that the client has already shown.
fn ball_moved_before_pass() -> (TestNetwork, u32) {
    let mut net = about_to_pass(250);
    net.run_until(|net| predicted_touch(net).is_some());
    net.hub.set_scenario(ROOM, &Scenario::ball_at(Vec3::Z * -12.0));
    let tick = predicted_touch(&net).unwrap().0;
    (net, tick)
}

#[test]
fn older_snapshots_do_not_pull_a_kick_back_and_the_verdict_corrects_it_smoothly() {
    let (mut net, touch) = ball_moved_before_pass();
    let confirmed = |net: &TestNetwork| net[0].client.confirmed().unwrap().state.clone();
    let (mut drawn, mut longest, mut contradicted) =
        (net[0].scene(net.now).balls[0].position, 0.0_f32, false);
    for _ in 0..1500 {
        net.step();
        if confirmed(&net).tick().0 <= touch {
            contradicted |= confirmed(&net).ball().position.z != 0.0;
            assert!(predicted_ball(&net).velocity.x > 1.0);
        }
        let now = net[0].scene(net.now).balls[0].position;
        longest = longest.max(std::mem::replace(&mut drawn, now).distance(now));
    }
    assert!(contradicted && predicted_ball(&net) == *net.state().ball());
    assert!(longest < 1.0 && drawn.distance(net.state().ball().position) < 0.01, "{longest}");
    assert!(
        net[0]
            .events
            .iter()
            .any(|it| matches!(it, Event::TouchLost { tick, .. } if tick.0 == touch))
    );
    // It claimed a ball that was twelve studs from the server's, and was honest.
    let counts = net.hub.input_counts();
    assert_eq!((counts.claims, counts.denied), (1, 0));
}

#[test]
fn a_reservation_with_no_verdict_ends_after_half_a_second() {
    let (mut net, touch) = ball_moved_before_pass();
    net.run_until(|net| net[0].client.confirmed().unwrap().state.ball().position.z != 0.0);
    net[0].down.faults.cut = true;
    net.run_until(|net| predicted_ball(net).velocity == Vec3::ZERO);
    assert_eq!(net[0].client.view().unwrap().state.tick().0, touch + RESERVATION as u32 + 1);
}

/// Each touch that a client reported: its tick, and whether it was predicted.
fn reported(seat: &TestClient) -> Vec<(u32, bool)> {
    let touch = |event: &Event| match *event {
        Event::Touch { tick, predicted, .. } => Some((tick.0, predicted)),
        _ => None,
    };
    seat.events.iter().filter_map(touch).collect()
}

/// The ticks of the touches that the server gave a player.
fn given(seat: &TestClient, player: PlayerId) -> Vec<u32> {
    let touch = |(tick, event): (Ticks, _)| match event {
        MatchEvent::Move(play, MoveEvent::Touched) if play.player == player => Some(tick.0),
        _ => None,
    };
    match_events(seat).into_iter().filter_map(touch).collect()
}

#[test]
fn an_own_touch_is_reported_once_whether_a_prediction_a_replay_or_the_server_shows_it_first() {
    let mut net = about_to_pass(250);
    net.run(3000);
    let [touch] = given(&net[0], FIRST)[..] else { panic!("not one touch") };
    assert_eq!((reported(&net[0]), reported(&net[1])), (vec![(touch, true)], vec![]));

    // The ball is away, and comes back. The client hears of that in time to predict the touch, or
    // in time to replay it, or only when the server has settled it.
    for (back, is_cut, first_time) in [(PRESS - 30, false, 1), (PRESS, false, 0), (PRESS, true, 0)]
    {
        let mut net = about_to_pass(250);
        net.hub.set_scenario(ROOM, &Scenario::ball_at(Vec3::Z * -12.0));
        net.run_to_tick(back);
        net.hub.set_scenario(ROOM, &Scenario::ball_at(Vec3::ZERO));
        net[0].down.faults.cut = is_cut;
        net.run_to_tick(touch + 1);
        net[0].down.faults.cut = false;
        net.run(3000);
        assert_eq!(given(&net[0], FIRST), [touch]);
        assert_eq!(reported(&net[0]), [(touch, !is_cut)], "back on tick {back}");
        assert_eq!(net[0].client.stats().touches, first_time);
    }
}

#[test]
fn a_touch_that_the_server_gives_on_another_tick_is_not_reported_again() {
    let mut net = about_to_pass(500);
    net.run_to_tick(PRESS);
    net.hub.set_scenario(ROOM, &Scenario::ball_at(Vec3::X * 0.8));
    net.run(3000);
    let (reported, given) = (reported(&net[0]), given(&net[0], FIRST));
    assert!(reported.len() == 1 && given.len() == 1, "{reported:?} {given:?}");
    assert_ne!(reported[0].0, given[0]);
}

#[test]
fn bots_on_bad_links_hear_of_every_touch_of_their_own() {
    let has_one = (1..10).any(|seed| unforeseen_touches_all_heard_of(seed) > 0);
    assert!(has_one, "the prediction missed none, so this shows nothing");
}

fn unforeseen_touches_all_heard_of(seed: u64) -> u64 {
    let mut net =
        TestNetwork::ready(seed, settings(6, 60), &[Faults { stall: 300, ..rough_link(250) }; 6]);
    (0..).zip(&mut net.seats).for_each(|(seed, seat)| seat.controls = bot(seed));
    net.run_to_tick(1);
    let players: Vec<_> = net.seats.iter().map(|it| it.client.view().unwrap().player).collect();
    net.finish();
    let mut unforeseen = 0;
    for (seat, player) in net.seats.iter().zip(players) {
        let (reported, given) = (reported(seat), given(seat, player.unwrap()));
        let is_reported = |tick: &u32| reported.iter().any(|it| it.0.abs_diff(*tick) < 30);
        assert!(given.iter().all(is_reported), "{reported:?} {given:?}");
        unforeseen += reported.len() as u64 - seat.client.stats().touches;
    }
    unforeseen
}

#[test]
fn runners_are_drawn_at_an_even_pace_through_jitter_and_loss() {
    let mut net = TestNetwork::playing(4, settings(2, 30), &[rough_link(100); 2]);
    let scenario = Scenario::ball_at(Vec3::ZERO)
        .with_player(FIRST, Vec3::new(-50.0, 0.0, -20.0), Heading::FORWARD)
        .with_player(SECOND, Vec3::new(-50.0, 0.0, 20.0), Heading::FORWARD);
    net.hub.set_scenario(ROOM, &scenario);
    net.seats.iter_mut().for_each(|seat| seat.controls = Box::new(|_| running(Heading::FORWARD)));
    net.run(1500);
    let speed = playbook().rules().body.run_speed;
    let places =
        |net: &TestNetwork| [0, 1].map(|at| net[0].scene(net.now).players[at].body.position.x);
    // Frames of 7 ms fall between ticks, so with no interpolation most would not move at all.
    for _ in 0..400 {
        let before = places(&net);
        net.run(7);
        for (now, before) in places(&net).into_iter().zip(before) {
            let pace = (now - before) / (speed * 0.007);
            assert!((0.6..1.4).contains(&pace), "{pace} at {:?}", net.now);
        }
    }
    let [own, other] = places(&net);
    assert!(
        own > net.state()[FIRST].body.position.x && other < net.state()[SECOND].body.position.x
    );
}

#[test]
fn a_lost_baseline_brings_a_full_state_and_an_acknowledged_one_a_smaller_delta() {
    let mut net = TestNetwork::playing(0, settings(10, 30), &[Faults::ping(40); 10]);
    let size = |net: &TestNetwork| {
        let datagram = |each: &Delivery| {
            if let Delivery::Datagram(bytes) = each { Some(bytes.len()) } else { None }
        };
        net[0].delivered_down.iter().rev().find_map(datagram).unwrap()
    };
    net.run(1000);
    let delta = size(&net);
    net[0].up.faults.cut = true;
    net.run(1500);
    assert!(size(&net) > 2 * delta, "{} bytes, and {delta}", size(&net));
    assert!(net[0].client.confirmed().unwrap().state.tick().0 + 6 > net.state().tick().0);
}

#[test]
fn inputs_leave_two_to_a_datagram_and_a_press_leaves_at_once() {
    let mut net = about_to_pass(40);
    let sent_by = |net: &mut TestNetwork, tick: u32| {
        net.run_until(|net| net[0].client.view().unwrap().state.tick().0 > tick);
        net[0].up.datagrams_sent().count
    };
    let counts = [PRESS - 31, PRESS - 1, PRESS, PRESS + 2].map(|tick| sent_by(&mut net, tick));
    assert_eq!([1, 2, 3].map(|at| counts[at] - counts[at - 1]), [15, 1, 2]);
}
