//! Contested balls: ping does not decide them, and nor does cheating.

use std::sync::LazyLock;

use setpiece_netsim::{Duel, DuelResults, SimulatedClient};
use setpiece_playbook::MoveId;
use setpiece_protocol::time::Tick;
use setpiece_protocol::wire::{Channel, InputBatch, TickInput, TouchClaim, frame};
use setpiece_sim::internal::MAX_LATENESS;
use setpiece_sim::{Aim, Vec3};

use super::*;

fn over_the_internet(count: u32) -> Duel {
    Duel::new([40, 120].map(|ping| Faults { jitter: 10, loss: 2.0, ..Faults::ping(ping) }), count)
}

fn tampered(
    duel: Duel,
    mut tamper: impl FnMut(&mut SimulatedClient, Duration, Ticks),
) -> DuelResults {
    let mut total = DuelResults::default();
    (0..duel.rounds())
        .for_each(|round| total += duel.play_tampered(&playbook(), round, &mut tamper).unwrap());
    assert_eq!(total.count, duel.count);
    total
}

fn honest(duel: Duel) -> DuelResults {
    tampered(duel, |_, _, _| {})
}

/// Clean links, on which a duel goes the same way every time unless B does something about it.
fn on_clean_links(head_start: u8) -> Duel {
    Duel { head_start, ..Duel::new([Faults::ping(40), Faults::ping(120)], 24) }
}

/// Has B rewrite each input in the datagram that is about to leave, given its tick and B's press.
fn forged(duel: Duel, forge: impl Fn(&mut TickInput, Tick, Tick)) -> DuelResults {
    tampered(duel, |end, _, press| {
        let outbox = end.client.outbox().unwrap();
        let Some(datagram) = outbox.take_datagram() else { return };
        let (mut rest, out) = (datagram.as_slice(), outbox.new_datagram(0));
        while let Some(each) = frame::read(&mut rest).unwrap() {
            if each.channel != Channel::Inputs {
                frame::write(out, each.channel, |out| out.extend(each.payload));
                continue;
            }
            let inputs = InputBatch::decode(each.payload).unwrap();
            let intents = inputs.newest_first().map(|(tick, mut intent)| {
                forge(&mut intent, tick, press.0 as Tick);
                intent
            });
            InputBatch::write_all(inputs.newest, intents, out);
        }
    })
}

fn moved(studs: f32) -> impl Fn(&mut TickInput, Tick, Tick) {
    move |intent, _, _| {
        intent.claim.iter_mut().for_each(|it| it.ball = Aim::at(it.ball.point() + Vec3::Z * studs));
    }
}

#[test]
fn presses_on_the_same_tick_are_level_and_a_head_start_wins_which_the_control_fails() {
    // Three standard deviations of a fair coin.
    let is_level = |result: DuelResults| result.wins.iter().all(|wins| (124..=176).contains(wins));
    let rewards_the_first = |result: DuelResults| result.wins[1] >= 95;
    let (level, ahead) = (over_the_internet(300), Duel { head_start: 2, ..over_the_internet(100) });
    let results = [level, ahead].map(honest);
    assert!(is_level(results[0]) && rewards_the_first(results[1]), "{results:?}");
    assert!(results.iter().all(|result| (result.flagged, result.denied) == (0, 0)));

    let controls = [level, ahead].map(|duel| honest(Duel { control: true, ..duel }));
    assert!(!is_level(controls[0]) && !rewards_the_first(controls[1]), "{controls:?}");
    assert!(controls[0].wins[0] > 280, "the control must lose to ping, and not to a fault");
}

#[test]
fn drift_is_allowed_up_to_reach_then_denied_and_flagged_past_three_times_that() {
    let reach = playbook().rules().possession.reach;
    for (studs, wins, flagged) in [(0.9, 24, 0), (1.1, 0, 0), (2.9, 0, 0), (3.1, 0, 24)] {
        let result = forged(on_clean_links(2), moved(studs * reach));
        assert_eq!((result.wins[1], result.flagged), (wins, flagged), "{studs} reaches");
        assert_eq!(result.denied, u64::from(24 - wins));
    }
}

#[test]
fn a_claim_that_names_no_kept_snapshot_is_left_to_the_sweep() {
    // All are older than the history, and half of them fall between two snapshots.
    for lead in [62, 63, 126, 127] {
        let old = |intent: &mut TickInput, _, _| {
            let claim = TouchClaim { lead, ball: Aim::at(Vec3::splat(50.0)) };
            intent.claim = intent.claim.and(Some(claim));
        };
        for duel in [0, 2].map(on_clean_links) {
            assert_eq!(forged(duel, old), honest(duel), "a lead of {lead}");
        }
    }
}

#[test]
fn a_round_trip_that_outlasts_the_history_loses_no_duel_which_the_control_fails() {
    let links = [100, 800].map(|ping| Faults { jitter: 100, ..Faults::ping(ping) });
    // With B's head start, each ball that A wins was taken from B, so few duels are needed.
    let ahead = Duel { head_start: 2, ..Duel::new(links, 100) };
    let result = honest(ahead);
    assert!(result.wins[1] >= 98 && (result.denied, result.flagged) == (0, 0), "{result:?}");
    let control = honest(Duel { control: true, ..ahead });
    assert!(control.wins[0] > control.wins[1], "{control:?}");
}

/// Makes B's press reach the server a tick after A's, as a slower player's would.
fn slower(intent: &mut TickInput, tick: Tick, press: Tick) {
    static ID: LazyLock<MoveId> = LazyLock::new(|| Duel::contested_move(&playbook()).unwrap());
    intent.claim = None;
    intent.input.held = (tick == press + 1).then_some(*ID);
}

#[test]
fn claims_of_touches_that_never_were_win_nothing() {
    assert_eq!(forged(on_clean_links(0), slower).wins, [24, 0]);
    let result = forged(on_clean_links(0), |intent, tick, press| {
        slower(intent, tick, press);
        // On every tick, the ball is at its feet or far away, as of any of the last snapshots.
        let ball = Aim::at(Vec3::Z * (tick % 2 * 40) as f32);
        intent.claim = Some(TouchClaim { lead: (12 + tick.rem_euclid(2)) as u8, ball });
    });
    assert!(result.wins == [24, 0] && result.flagged > 0, "{result:?}");
}

#[test]
fn a_press_for_an_old_tick_or_on_top_of_another_input_wins_nothing() {
    let (book, duel) = (playbook(), on_clean_links(0));
    let id = Duel::contested_move(&book).unwrap();
    let mut input = Input::default();
    (input.held, input.equip) = (Some(id), Some(book[id].moveset));
    // Once it has seen the contest coming, B says that it pressed earlier, many times over.
    let result = tampered(duel, |end, now, press| {
        let tick = end.client.view().map_or(0, |view| view.state.tick().0);
        for ago in (1..6).filter(|_| (press.0..press.0.saturating_add(8)).contains(&tick)) {
            let intent = TickInput { epoch: setpiece_protocol::time::Epoch(1), input, claim: None };
            let mut datagram = Vec::new();
            InputBatch::write_all(press.0 as Tick - 3 * ago, [intent].into_iter(), &mut datagram);
            end.up.link.send(now, &end.up.faults, &datagram);
        }
    });
    assert_eq!(result, honest(duel));
}

#[test]
fn pressing_through_a_cooldown_starts_no_move_sooner() {
    let mut net = TestNetwork::playing(0, settings(1, 10), &[Faults::ping(60)]);
    net[0].controls = Box::new(|view| match view.state.tick().0 % 2 {
        0 => replication::pressing(view.game, "shot"),
        _ => Input::default(),
    });
    // Stutters ask for the wind-up to be shortened as well.
    for _ in 0..8 {
        let until = net.now + ms(130);
        net[0].up.link.hold(until);
        net.run(700);
    }
    let started = |(tick, event): (Ticks, _)| {
        matches!(event, setpiece_sim::Event::Move(_, setpiece_sim::MoveEvent::Started))
            .then_some(tick.0)
    };
    let starts: Vec<_> =
        replication::match_events(&net[0]).into_iter().filter_map(started).collect();
    let book = playbook();
    let cooldown = book[book.find("shot").unwrap()].timing.cooldown.ticks().0;
    assert!(starts.len() > 4 && net.hub.input_counts().graced > 0);
    // A late press starts its cooldown from when it was made, which is no gain over any two starts.
    for (later, &tick) in starts.iter().enumerate() {
        for (earlier, &then) in starts[..later].iter().enumerate() {
            assert!(
                tick + MAX_LATENESS.0 >= then + (later - earlier) as u32 * cooldown,
                "{starts:?}"
            );
        }
    }
}

#[test]
fn a_flag_reaches_the_panel_and_the_input_log_plays_denials_and_late_presses_again() {
    let mut net = TestNetwork::recording(0, true);
    net.fill(ROOM, settings(1, 8), &[Faults::ping(60)]);
    net[0].controls = Box::new(|view| match view.state.tick().0 % 40 {
        0 => replication::pressing(view.game, "shot"),
        _ => Input::default(),
    });
    net.run_until(|net| net[0].client.view().is_some_and(|view| view.state.tick() == Ticks(80)));
    let until = net.now + ms(130);
    net[0].up.link.hold(until);

    // This gets in ahead of the client's own word for tick 165, in the middle of a shot.
    net.run_to_tick(150);
    let claim = Some(TouchClaim { lead: 15, ball: Aim::at(Vec3::Z * 50.0) });
    let intent =
        TickInput { epoch: setpiece_protocol::time::Epoch(1), input: Input::default(), claim };
    let (peer, mut datagram) = (net[0].peer, Vec::new());
    InputBatch::write_all(165, [intent].into_iter(), &mut datagram);
    net.hub.receive_datagram(peer, &datagram);

    let counts = net.finish();
    assert_eq!((counts.graced, counts.denied), (1, 1));
    let row = net.hub.peers().remove(0);
    assert_eq!((row.drift_warnings, row.flags), (1, 1));
    let renamed = Introduction::new("Innocent".parse().unwrap(), &secret(1), BINDING);
    net.arrive_as(renamed, HERE);
    let row = net.hub.peers().remove(0);
    assert_eq!((row.name.as_str(), row.flags), ("Innocent", 1));
    let check = setpiece_replay::InputLog::check(&net.files()[1]).unwrap();
    assert_eq!((check.difference, check.ticks), (None, net[0].outcomes()[0].ticks.0));
}

#[test]
fn honest_bots_on_the_worst_links_never_drift_even_across_a_swap() {
    let links = [Faults { stall: 150, ..rough_link(250) }; 4];
    let mut net = TestNetwork::ready(2, with!(settings(4, 40), tuning = true), &links);
    (0..).zip(&mut net.seats).for_each(|(seed, seat)| seat.controls = bot(seed));
    net.run_to_tick(1200);
    net.hub.set_playbook(playbook_with(|draft| _ = draft.moves.pop()));
    let counts = net.finish();
    assert!(counts.claims > 15 && counts.denied == 0, "{counts:?}");
    assert!(net.log.iter().any(|event| matches!(event, HubEvent::Swapped { .. })));
    assert!(!net.log.iter().any(|event| matches!(event, HubEvent::Drift { .. })));
}

#[test]
fn honest_bots_are_never_denied_at_the_longest_pings() {
    let links = [(800, 100, 0), (800, 500, 0), (700, 200, 1000), (400, 100, 3000)]
        .map(|(ping, jitter, stall)| Faults { jitter, stall, ..Faults::ping(ping) });
    let mut net = TestNetwork::ready(3, settings(4, 60), &links);
    (0..).zip(&mut net.seats).for_each(|(seed, seat)| seat.controls = bot(seed));
    let counts = net.finish();
    let touches: u64 = net.seats.iter().map(|seat| seat.client.stats().touches).sum();
    assert!(counts.claims > 0 && touches > counts.claims + 10, "{touches} touches, {counts:?}");
    assert_eq!(counts.denied, 0);
    assert!(!net.log.iter().any(|event| matches!(event, HubEvent::Drift { .. })));
}

/// Has B hold everything back from just before its press, for `millis`.
fn held_back(duel: Duel, millis: u64) -> DuelResults {
    let mut has_pressed = false;
    tampered(duel, |end, now, press| {
        let tick = end.client.view().map_or(0, |view| view.state.tick().0);
        if !std::mem::replace(&mut has_pressed, tick > press.0) && has_pressed {
            end.up.link.hold(now + ms(millis));
        }
    })
}

#[test]
fn a_stutter_is_forgiven_three_times_a_minute_and_never_wins_a_tie() {
    // Two balls are one in each match, so no earlier stutter has widened the margin.
    let ahead = held_back(Duel { count: 2, ..on_clean_links(2) }, 135);
    assert_eq!((ahead.wins, ahead.late_presses), ([0, 2], 2));

    for millis in [100, 130, 160, 200, 240] {
        let first = held_back(Duel { count: 2, ..on_clean_links(0) }, millis);
        assert_eq!(first.wins, [2, 0], "held for {millis} ms");
    }
    // Each of these is late even with the widest margin, and the two matches last under a minute.
    let level = held_back(on_clean_links(0), 215);
    assert_eq!((level.wins, level.late_presses, level.flagged), ([24, 0], 6, 0));
}

#[test]
fn an_inflated_ping_changes_nothing() {
    let honest = honest(on_clean_links(0));
    let inflated = tampered(on_clean_links(0), |end, _, _| end.down.faults.ping = 240);
    assert_eq!(inflated, honest);
    assert!(honest.wins[0] > 0 && honest.wins[1] > 0);
}
