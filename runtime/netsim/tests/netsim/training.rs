//! Training rooms: edits through the guard, prediction of the pieces, slow motion and slots.

use setpiece_protocol::limits::SLOTS;
use setpiece_sim::training::PieceKind::{Cone, Defender, Keeper, Launcher, Wall};
use setpiece_sim::training::{EditError, Piece, PieceKind, PieceParameter, Routine, RoutineEdit};
use setpiece_sim::{Heading, PlayerId, Vec3};

use super::playbook_swaps::{plays_with, with_shifted_moves};
use super::profiles::writable;
use super::*;

fn piece(kind: PieceKind, x: f32, z: f32) -> Piece {
    Piece::new(kind, Vec3::new(x, 0.0, z), 0.0)
}

fn alone(ping: u64) -> TestNetwork {
    TestNetwork::playing(1, RoomSettings::training(), &[Faults::ping(ping)])
}

fn session(seat: &TestClient) -> &Training {
    seat.client.training().expect("training is on")
}

impl TestNetwork {
    fn edit(&mut self, seat: usize, edit: &RoutineEdit) -> Result<(), Refusal> {
        self[seat].client.edit(edit);
        self.ask(seat, LobbyRequest::List)
    }
}

fn circling() -> InputSource {
    Box::new(|view| {
        let mut input = Input::default();
        input.run = Some(Heading((view.state.tick().0 * 2) as u8));
        input
    })
}

#[test]
fn one_player_trains_at_once_and_leaves_no_result_or_recording() {
    let mut net =
        TestNetwork::with(HubConfig { min_players: 4, record: true, ..HubConfig::default() });
    let settings = with!(settings(4, 1), training = true, bots = true);
    net.fill(ROOM, settings, &[Faults::ping(0)]);
    net.run(100);
    assert_eq!(net.state().players().len(), 1);
    net.run_to_tick(180);
    let call = LobbyRequest::Appeal(Appeal::Whistle(Default::default()));
    assert_eq!(net.ask(0, call), Err(Refusal::NoMatch));

    net.hub.drain();
    net.run(100);
    assert_eq!((net.hub.counts().matches, net[0].outcomes().len()), (0, 1));
    assert!(!net.log.iter().any(|event| matches!(event, HubEvent::MatchEnded { .. })));
    assert!(net.hub.poll_recording_chunk().is_none());
}

#[test]
fn the_server_settles_each_edit_and_the_whole_room_sees_it() {
    let mut net = alone(40);
    let cones = RoutineEdit::Place(vec![piece(Cone, 0.0, 0.0); 2]);
    net.edit(0, &cones).unwrap();
    let places: Vec<_> = session(&net[0]).routine.pieces().iter().map(|it| it.position).collect();
    assert_eq!(places, [Vec3::ZERO, Vec3::X * 2.0]);
    let is_answer = |it: &Event| matches!(it, Event::Edited { pieces, displaced: true, .. } if pieces.len() == 2);
    assert!(net[0].events.iter().any(is_answer));

    let watcher = net.join(Faults::ping(0));
    net.ask(watcher, LobbyRequest::Join(ROOM, Some(Role::Spectator), None)).unwrap();
    assert_eq!(session(&net[watcher]), session(&net[0]));
    assert_eq!(net.edit(watcher, &cones), Err(Refusal::NotTraining));
    net.edit(0, &RoutineEdit::Undo).unwrap();
    let undone = session(&net[watcher]);
    assert_eq!((undone.routine.pieces().len(), undone.undo, undone.redo), (0, 0, 1));
    assert_eq!(net.edit(0, &RoutineEdit::Undo), Err(Refusal::Edit(EditError::NothingToUndo)));

    let mut net = TestNetwork::playing(1, settings(1, 60), &[Faults::ping(0)]);
    assert_eq!(net.edit(0, &cones), Err(Refusal::NotTraining));
}

#[test]
fn a_value_out_of_bounds_refuses_its_whole_edit() {
    let (mut net, good) = (alone(0), piece(Cone, 0.0, 0.0));
    for bad in [
        piece(Cone, f32::NAN, 0.0),
        piece(Cone, 0.0, 1e9),
        Piece::new(Wall, Vec3::Y, 0.0),
        Piece::new(Wall, Vec3::ZERO, f32::INFINITY),
        piece(Launcher, 9.0, 0.0).with(PieceParameter::Interval, 0.0),
        piece(Launcher, 9.0, 0.0).with(PieceParameter::Force, 131.0),
        piece(Cone, 9.0, 0.0).with(PieceParameter::Span, 1.0),
    ] {
        assert_eq!(
            net.edit(0, &RoutineEdit::Place(vec![good, bad])),
            Err(Refusal::BadEdit),
            "{bad:?}"
        );
    }
    let refused = [
        (vec![piece(Cone, 900.0, 0.0)], EditError::OffThePitch),
        (vec![good; 999], EditError::Full),
    ];
    for (pieces, why) in refused {
        assert_eq!(net.edit(0, &RoutineEdit::Place(pieces)), Err(Refusal::Edit(why)));
    }
    for slowdown in [0, 9] {
        net[0].client.set_slowdown(slowdown);
        assert_eq!(net.ask(0, LobbyRequest::List), Err(Refusal::BadEdit));
    }
    assert_eq!((session(&net[0]).undo, session(&net[0]).slowdown), (0, 1));
}

#[test]
fn a_full_bucket_pays_for_sixty_moves_or_three_saves() {
    let mut net = alone(0);
    net.edit(0, &RoutineEdit::Place(vec![piece(Cone, 0.0, 0.0)])).unwrap();
    net.run(6000);
    let mut cone = session(&net[0]).routine.pieces()[0];
    for _ in 0..100 {
        cone.position.x += 1.0;
        net[0].client.edit(&RoutineEdit::Change(vec![cone]));
    }
    assert_eq!(net.ask(0, LobbyRequest::List), Err(Refusal::TooFast));
    assert_eq!(session(&net[0]).routine.pieces()[0].position.x, 60.0);

    let (mut net, routine) = (writable(), Routine::default());
    let answers = Slot::all().take(4).map(|slot| net.save(vec![slot.change(Some(&routine))]));
    assert!(answers.eq([None, None, None, Some(Err(SaveError::Busy))]));
}

#[test]
fn a_profile_takes_only_routines_and_only_in_its_six_slots() {
    assert_eq!((Slot::all().count(), SLOTS), (6, 6));
    assert_eq!([0, 6, 7].map(|number| Slot::new(number).is_some()), [false, true, false]);
    let (mut net, routine) = (writable(), Routine::default().to_bytes());
    for (name, bytes) in [("7", &routine[..]), ("01", &routine), ("6", b"a picture")] {
        let answer = net.save(vec![Change::Slot(name.into(), Some(bytes.to_vec()))]);
        assert_eq!(answer, Some(Err(SaveError::OutOfBounds(name.into()))));
    }
    assert_eq!(net.save(vec![Change::Slot("6".into(), Some(routine))]), None);
}

#[test]
fn the_pieces_and_twelve_launched_balls_are_predicted_exactly_at_every_pace() {
    let mut net = alone(120);
    let launcher = piece(Launcher, -40.0, 0.0)
        .with(PieceParameter::Interval, 0.25)
        .with(PieceParameter::Force, 40.0);
    let keeper = Piece::new(Keeper, Vec3::new(-10.0, 0.0, 3.0), 180.0);
    net.edit(0, &RoutineEdit::Place(vec![launcher, keeper, piece(Defender, 34.0, 3.0)])).unwrap();
    net[0].controls = circling();

    for slowdown in [1, 4, 8, 1] {
        net[0].client.set_slowdown(slowdown);
        net.run(3000);
        let (start, missed) = (net.state().tick().0, net.hub.input_counts().missed);
        let mut foreseen = std::collections::BTreeMap::new();
        for _ in 0..4000 {
            net.step();
            let (predicted, truth) = (net[0].client.view().unwrap().state, net.state());
            foreseen.entry(predicted.tick()).or_insert_with(|| predicted.clone());
            assert!(predicted.tick() > truth.tick());
            if let Some(predicted) = foreseen.get(&truth.tick()) {
                assert_eq!(predicted.balls(), truth.balls(), "at 1/{slowdown}");
                assert_eq!(predicted[PlayerId(0)], truth[PlayerId(0)]);
            }
        }
        assert!((net.state().tick().0 - start).abs_diff(240 / u32::from(slowdown)) <= 1);
        assert_eq!(net.hub.input_counts().missed, missed);
        assert_eq!(net.state().balls().len(), 1 + 12);
    }
}

#[test]
fn slow_motion_is_drawn_smoothly_and_no_ball_is_drawn_sliding_to_anothers_place() {
    let mut net = alone(0);
    let launcher = piece(Launcher, -40.0, 20.0)
        .with(PieceParameter::Interval, 0.25)
        .with(PieceParameter::Force, 30.0);
    net.edit(0, &RoutineEdit::Place(vec![launcher])).unwrap();
    net.run(4000);
    net[0].client.set_slowdown(8);
    net.run(1000);
    let drawn = |net: &TestNetwork| net[0].client.scene(net.now + ms(7919)).unwrap().balls;
    for _ in 0..300 {
        let before = drawn(&net);
        net.run(17);
        // The newest may only just have been launched.
        for ball in drawn(&net)[1..12].iter().filter(|ball| ball.velocity.length() > 5.0) {
            let moved = before.iter().map(|was| was.position.distance(ball.position));
            let share = moved.fold(f32::MAX, f32::min) / (ball.velocity.length() / 60.0);
            assert!(share < 0.5, "a frame showed {share} of a tick's travel");
        }
    }
}

#[test]
fn a_new_playbook_comes_at_once_and_the_routine_stays() {
    let (mut net, new) = (alone(0), with_shifted_moves());
    net.edit(0, &RoutineEdit::Place(vec![piece(Wall, 0.0, 0.0)])).unwrap();
    net[0].client.set_slowdown(8);
    net.run(200);
    net.hub.set_playbook(Arc::clone(&new));
    net.run(300);
    net.edit(
        0,
        &RoutineEdit::Place(vec![piece(Launcher, 9.0, 0.0).with(PieceParameter::Interval, 0.25)]),
    )
    .unwrap();
    net.run(1200);
    assert!(plays_with(&net[0], &new));
    let view = net[0].client.view().unwrap();
    assert_eq!(view.game.routine().map(|routine| routine.pieces().len()), Some(2));
    let balls = net.state().balls().len();
    net.run(2000);
    assert_eq!(net.state().balls().len(), balls + 1);
}

#[test]
fn a_player_who_leaves_and_comes_back_to_watch_has_no_body_and_no_say() {
    let mut net = TestNetwork::new(0);
    net.fill(ROOM, RoomSettings::training(), &[Faults::ping(0); 2]);
    net.run_to_tick(1);
    net.ask(1, LobbyRequest::Leave).unwrap();
    net.ask(1, LobbyRequest::Join(ROOM, Some(Role::Spectator), None)).unwrap();
    net.run(100);
    assert_eq!(net[1].client.view().unwrap().player, None);
    assert_eq!(
        net.edit(1, &RoutineEdit::Place(vec![piece(Cone, 0.0, 0.0)])),
        Err(Refusal::NotTraining)
    );
}
