//! Poses and cues: who gets them, what is refused, and that they never touch the match.

use proptest::collection::vec;
use proptest::prelude::*;
use setpiece_playbook::{Named, Part};
use setpiece_protocol::guard::{Invalid, Transform};
use setpiece_protocol::limits::{MAX_POSE_JOINTS, POSE_RANGE};
use setpiece_protocol::wire::cues::{CueRequest, CueUpdate};
use setpiece_protocol::wire::{Bend, ControlMessage, JOINTS, PoseUpdate, cues, frame};
use setpiece_sim::{Heading, PlayerId, Vec3};

use super::*;

const SPECTATOR: usize = 3;
const OFFICIAL: usize = 4;
const WAVE: [f32; 2] = [2.0, -0.5];

/// Three players, of whom the second is near the first and the third is not, and two watchers.
fn players_and_watchers() -> TestNetwork {
    let mut net = TestNetwork::playing(0, settings(3, 60), &[Faults::ping(30); 3]);
    for role in [Role::Spectator, Role::Official] {
        let seat = net.join(Faults::ping(30));
        net.ask(seat, LobbyRequest::Join(ROOM, Some(role), None)).unwrap();
    }
    let bodies = [0, 1, 2].map(|seat| body(&net, seat));
    let mut scenario = Scenario::ball_at(Vec3::Z * 10.0);
    for (player, x) in bodies.into_iter().zip([0.0, POSE_RANGE - 1.0, POSE_RANGE + 5.0]) {
        scenario = scenario.with_player(player, Vec3::X * (x - 30.0), Heading::FORWARD);
    }
    net.hub.set_scenario(ROOM, &scenario);
    net.run(200);
    net
}

fn body(net: &TestNetwork, seat: usize) -> PlayerId {
    net[seat].client.view().unwrap().player.unwrap()
}

/// Who is shown the first player with every part in [`WAVE`].
fn audience(net: &TestNetwork) -> Vec<usize> {
    let waver = body(net, 0).index();
    let sees = |seat: &usize| {
        let rig = net[*seat].scene(net.now).players[waver].rig;
        Part::ALL
            .iter()
            .all(|&part| (0..2).all(|at| (rig.angles(part)[at] - WAVE[at]).abs() < 0.02))
    };
    (0..net.seats.len()).filter(sees).collect()
}

fn wave(net: &mut TestNetwork) {
    Part::ALL.iter().for_each(|&part| net[0].client.set_pose(part, WAVE));
    net.run(1000);
}

fn cues_heard(seat: &TestClient) -> Vec<(PeerId, Cue)> {
    let cue = |event: &Event| {
        if let Event::Cue { from, cue, .. } = event { Some((*from, cue.clone())) } else { None }
    };
    seat.events.iter().filter_map(cue).collect()
}

#[test]
fn a_pose_reaches_those_nearby_watchers_and_everyone_from_the_spotlight_and_moves_no_hitbox() {
    let mut net = players_and_watchers();
    let (waver, before) = (body(&net, 0), net.state().players().to_vec());
    wave(&mut net);
    assert_eq!(audience(&net), [0, 1, SPECTATOR, OFFICIAL]);
    assert_eq!(net.state().players(), before);
    assert!(net[0].client.view().unwrap().state[waver].rig.is_at_rest());

    net[SPECTATOR].client.set_spotlight(Some(waver));
    net.run(1000);
    assert!(!audience(&net).contains(&2), "only an official chooses");
    net[OFFICIAL].client.set_spotlight(Some(waver));
    net.run(1000);
    assert_eq!((audience(&net).len(), net[2].scene(net.now).spotlight), (5, Some(waver)));
    net.disconnect(OFFICIAL);
    net.run(200);
    assert_eq!(net[2].scene(net.now).spotlight, None);
}

#[test]
fn a_scorer_has_the_spotlight() {
    let mut net = players_and_watchers();
    let (scorer, view) = (body(&net, 0), net[0].client.view().unwrap());
    let (team, pitch) = (view.game.place(scorer).team, *view.game.pitch());
    let (goal, forward) = (pitch.goal_of(team.other()).with_y(0.0), Vec3::X * team.attack());
    let scenario = Scenario::ball_at(goal - forward * 8.0);
    let scenario = scenario.with_player(scorer, goal - forward * 10.5, Heading::of(forward));
    net.hub.set_scenario(ROOM, &scenario);
    net[0].controls = Box::new(|view| replication::pressing(view.game, "pass"));
    net.run_until(|net| net.state().score() != [0, 0]);
    net.run(200);
    assert!(net.seats.iter().all(|seat| seat.scene(net.now).spotlight == Some(scorer)));
}

#[test]
fn a_held_pose_outlives_loss_and_a_stale_one_is_swept_back_to_rest() {
    let mut net = players_and_watchers();
    net[0].up.faults.loss = 10.0;
    wave(&mut net);
    net.run(4000);
    assert!(audience(&net).contains(&1));
    net[0].up.faults.cut = true;
    net.run(1800);
    let waver = body(&net, 0).index();
    let rig = net[1].scene(net.now).players[waver].rig;
    assert!(Part::ALL.iter().all(|&part| rig.angles(part) == [0.0; 2]));
}

#[test]
fn a_cue_goes_to_the_room_or_to_one_team_from_whoever_sent_it() {
    let mut net = players_and_watchers();
    let target = Value::Entity(Entity::Player(body(&net, 1)));
    let effect = Cue::new("flare", Value::List(vec![Value::Colour([255, 80, 0]), target]));
    let marker = with!(Cue::new("run here", Value::Vector(Vec3::X)), team_only = true);
    [&effect, &marker].into_iter().for_each(|cue| net[0].client.send_cue(cue).unwrap());
    net.run(200);
    let team = |seat: &TestClient| {
        seat.roster().members.iter().find(|it| it.peer == seat.peer).unwrap().role.team()
    };
    for seat in &net.seats {
        let heard =
            if team(seat) == team(&net[0]) { vec![&effect, &marker] } else { vec![&effect] };
        assert!(
            cues_heard(seat)
                .iter()
                .map(|each| (each.0, &each.1))
                .eq(heard.into_iter().map(|cue| (net[0].peer, cue)))
        );
    }
}

#[test]
fn a_bad_value_is_refused_at_both_ends_and_a_flood_is_cut_to_its_allowance() {
    let mut net = players_and_watchers();
    for (value, why) in [
        (Value::Number(f64::NAN), Invalid::NotFinite),
        (Value::List(vec![Value::Vector(Vec3::splat(1e9))]), Invalid::OutOfBounds),
        (
            Value::Transform(Transform { position: Vec3::X, rotation: [0.0; 4] }),
            Invalid::NotARotation,
        ),
        (Value::Text("\x1b[2J".into()), Invalid::Control),
        (Value::Entity(Entity::Player(PlayerId(3))), Invalid::Absent),
        (Value::Entity(Entity::Ball(1)), Invalid::Absent),
    ] {
        let cue = Cue::new("bad", value);
        assert_eq!(net[0].client.send_cue(&cue), Err(CueError::Invalid(why)));
        net[0].send_raw(&CueRequest::Send(&cues::encode(&cue).unwrap()).to_frame());
    }
    net.run(1000);
    assert!(cues_heard(&net[1]).is_empty() && net[0].closed.is_none());

    (0..500).for_each(|_| net[0].client.send_cue(&Cue::new("spam", Value::Bool(true))).unwrap());
    net.run(500);
    assert_eq!(cues_heard(&net[1]).len(), 64);
    assert_eq!(net.hub.input_counts().missed, 0);
}

#[test]
fn a_muted_players_cues_are_dropped() {
    let mut net = players_and_watchers();
    let key = net[0].key;
    net.hub.set_standing(key, Standing { mute: Some(Term::Forever), ..Standing::default() });
    net[0].client.send_cue(&Cue::new("say", Value::Text("hello".into()))).unwrap();
    net.run(200);
    assert!(cues_heard(&net[1]).is_empty() && net[0].closed.is_none());
}

#[test]
fn each_kind_of_value_has_its_documented_bytes() {
    let ball = Value::Entity(Entity::Ball(0));
    let values = vec![
        Value::Number(1.0),
        Value::Colour([1, 2, 3]),
        ball.clone(),
        ball,
        Value::Vector(Vec3::Z),
    ];
    let expected = [
        &[1, b'x', 0, 1, 1, 0, 7, 35][..],
        &[1, 8, 0, 0, 0, 0, 0, 0, 0xf0, 0x3f],
        &[4, 3, 1, 2, 3, 5, 1, 0, 5, 1, 0],
        &[2, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x80, 0x3f],
    ];
    assert_eq!(cues::encode(&Cue::new("x", Value::List(values))).unwrap(), expected.concat());
}

fn values() -> impl Strategy<Value = Value> {
    let vector = || proptest::array::uniform3(-1000.0..1000.0_f32).prop_map(Vec3::from_array);
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::Bool),
        (-1e300..1e300).prop_map(Value::Number),
        vector().prop_map(Value::Vector),
        vector().prop_map(|position| Value::Transform(Transform {
            position,
            rotation: [0.0, 0.6, 0.0, 0.8]
        })),
        any::<[u8; 3]>().prop_map(Value::Colour),
        (0..22_u8).prop_map(|id| Value::Entity(Entity::Player(PlayerId(id)))),
        (0..13_u8).prop_map(|id| Value::Entity(Entity::Ball(id))),
        "[a-zé⚽ ]{0,8}".prop_map(Value::Text),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| vec(inner, 0..4).prop_map(Value::List))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn cues_read_back_no_prefix_reads_and_damage_never_panics(
        value in values(),
        team_only in any::<bool>(),
        (at, byte) in any::<(proptest::sample::Index, u8)>(),
    ) {
        let cue = with!(Cue::new("cue", value), team_only = team_only);
        let mut bytes = cues::encode(&cue)?;
        prop_assert_eq!(cues::decode(&bytes)?.cue(None)?, cue);
        prop_assert!((0..bytes.len()).all(|cut| cues::decode(&bytes[..cut]).is_err()));
        *at.get_mut(&mut bytes) = byte;
        if let Ok(Ok(cue)) = cues::decode(&bytes).map(|cue| cue.cue(None)) {
            prop_assert_eq!(cues::decode(&cues::encode(&cue)?)?.cue(None)?, cue);
        }
    }

    #[test]
    fn poses_read_back_eight_joints_at_a_time(
        player in proptest::option::of(0..22_u8),
        angles in vec(proptest::option::of(any::<f32>()), JOINTS),
        first in 0..JOINTS,
    ) {
        let sent: [_; JOINTS] = std::array::from_fn(|at| angles[at].map(Bend::of));
        let (mut waiting, mut read) = (sent, [None; JOINTS]);
        while let Some(pose) = PoseUpdate::take(player.map(PlayerId), &mut waiting, first) {
            let mut bytes = Vec::new();
            pose.clone().write(&mut bytes);
            prop_assert!(pose.joints.len() <= MAX_POSE_JOINTS && bytes.len() <= 16);
            prop_assert_eq!(&PoseUpdate::decode(frame::read(&mut bytes.as_slice())?.unwrap().payload)?, &pose);
            pose.joints.iter().for_each(|&(at, bend)| read[usize::from(at)] = Some(bend));
        }
        prop_assert_eq!(read, sent);
    }

    #[test]
    fn arbitrary_bytes_are_refused_or_within_limits(
        samples in vec(vec(prop_oneof![3 => 0..8_u8, 1 => any::<u8>()], 0..16), 50),
    ) {
        for bytes in &samples {
            if let Ok(pose) = PoseUpdate::decode(bytes) {
                prop_assert!(pose.joints.iter().all(|joint| usize::from(joint.0) < JOINTS));
            }
            let _ = (cues::decode(bytes), CueRequest::decode(bytes), CueUpdate::decode(bytes));
        }
    }
}
