//! Playback against the match that was recorded: between frames, after a seek and at any speed.

use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::Part;
use setpiece_replay::{PARTS, Playback};
use setpiece_sim::{Ball, Heading, Mode, Vec3};

use crate::recorded_match::{RecordedMatch, STRIKER};

#[test]
fn the_scene_follows_the_match_on_its_frames_and_between_them() {
    let mut recorded = RecordedMatch::new(Mode::Full);
    recorded.state.place_ball(Ball::new(Vec3::new(0.0, 20.0, 25.0), Vec3::new(30.0, 10.0, 0.0)));
    let mut states = Vec::new();
    for tick in 0..59_u8 {
        // A slow turn through heading 0, where the count wraps.
        let input = &mut recorded.inputs[STRIKER.index()];
        input.run = Some(Heading(tick.wrapping_sub(30)));
        input.held = (tick >= 40).then_some(setpiece_playbook::MoveId(0));
        recorded.run(1);
        states.push(recorded.state.clone());
    }
    let mut playback = Playback::new(recorded.replay().into());
    for state in &states[20..] {
        playback.seek(state.tick().0.into());
        let (scene, player) = (playback.scene(), &state[STRIKER]);
        let posed = &scene.players[STRIKER.index()];
        assert!(scene.balls[0].distance(state.ball().position) < 0.1);
        assert!(posed.position.distance(player.body.position) < 0.15);
        assert!(state.tick().0 > 40 || posed.forward.dot(player.body.facing.forward()) > 0.999);
        for (drawn, part) in posed.parts.iter().zip(PARTS).filter(|_| state.tick().0 % 4 == 0) {
            assert!(drawn.to.distance(player.limb(part).to) < 0.1, "{part:?}");
        }
        let hips = player.limb(Part::Torso).from;
        assert!(state.tick().0 % 4 > 0 || posed.parts[4].from.distance(hips) < 0.6);
    }
}

#[test]
fn what_was_put_somewhere_is_not_seen_on_its_way() {
    let mut recorded = RecordedMatch::new(Mode::Full);
    recorded.run(8);
    let before = (recorded.state[STRIKER].body.position, recorded.state.ball().position);
    recorded.state.place_player(STRIKER, Vec3::Z * 30.0, Vec3::ZERO, Heading::FORWARD);
    recorded.state.place_ball(Ball::new(Vec3::new(20.0, 0.5, 0.0), Vec3::ZERO));
    recorded.run(8);
    let mut playback = Playback::new(recorded.replay().into());
    let mut at = |tick| {
        playback.seek(tick);
        (playback.scene().players[STRIKER.index()].position, playback.scene().balls[0])
    };
    assert!(at(11.9).0.distance(before.0) < 0.1 && at(11.9).1.distance(before.1) < 0.1);
    assert_eq!((at(12.0).0.z, at(12.0).1.x), (30.0, 20.0));
}

#[test]
fn speed_scales_time_and_each_sound_is_heard_once_going_forward() {
    let mut recorded = RecordedMatch::new(Mode::Full);
    recorded.score();
    recorded.run(60);
    let replay = Arc::new(recorded.replay());
    let (mut playback, mut heard) = (Playback::new(Arc::clone(&replay)), Vec::new());
    playback.set_speed(0.25);
    heard.extend_from_slice(playback.advance(Duration::from_secs(1)));
    assert_eq!(playback.tick(), 1.0 + 15.0);
    (0..400).for_each(|_| heard.extend_from_slice(playback.advance(Duration::from_millis(100))));
    assert!(heard.len() == 2 && heard == replay.sounds());
    assert_eq!(playback.scene().frame, replay.last_frame());

    playback.set_speed(f64::NEG_INFINITY);
    assert_eq!(playback.advance(Duration::MAX), []);
    playback.set_speed(f64::NAN);
    playback.advance(Duration::from_secs(1));
    playback.seek(f64::NAN);
    assert_eq!(playback.scene().frame, replay.first_frame());
}
