//! What the camera keeps in view, and where the pointer aims.

use glam::{Vec2, Vec3};
use setpiece_presentation::{Camera, CameraAngle, CameraController, CameraSubject, PlayerSettings};
use setpiece_replay::ReplayHeader;

use crate::scenario::Scenario;

fn framed(camera: CameraAngle, player: Vec3, ball: Vec3, attack: f32) -> Camera {
    let settings = PlayerSettings { camera, ..PlayerSettings::default() };
    CameraController::default().follow(
        CameraSubject { player, ball, attack },
        &settings,
        16.0 / 9.0,
        0.0,
    )
}

#[test]
fn the_player_and_a_ball_nearby_are_always_in_view() {
    for angle in CameraAngle::ALL {
        for (turn, distance) in
            (0..12).flat_map(|turn| [2.0, 15.0, 30.0].map(|it| (turn as f32 * 0.52, it)))
        {
            let ball = Vec3::X.rotate_y(turn) * distance;
            let camera = framed(angle, Vec3::ZERO, ball, -1.0);
            for point in [Vec3::ZERO, Vec3::Y * 6.4, ball] {
                let at = camera.project(point).unwrap();
                assert!((at - 0.5).abs().max_element() < 0.5, "{angle:?} {ball} {point} {at}");
            }
        }
    }
}

#[test]
fn the_pointer_aims_at_what_is_under_it() {
    let ground = ReplayHeader::new(&Scenario::behind_ball(1.0).game).ground;
    for attack in [-1.0, 1.0] {
        let goal = Vec3::X * attack * ground.length / 2.0;
        let player = goal - Vec3::X * attack * 40.0;
        let camera = framed(CameraAngle::Follow, player, player, attack);
        let top_corner =
            goal + Vec3::new(0.0, ground.goal_height - 1.0, ground.goal_width / 2.0 - 1.0);
        for point in [top_corner, player + Vec3::new(9.0 * attack, 0.0, -12.0)] {
            assert!(camera.aim(camera.project(point).unwrap(), &ground).distance(point) < 0.01);
        }
        let sky = camera.aim(Vec2::new(0.1, 0.0), &ground);
        assert!(sky.y == 0.0 && (sky.x - player.x) * attack > 50.0, "{sky}");
    }
}

#[test]
fn a_ball_in_the_stands_is_not_followed_there() {
    let ground = ReplayHeader::new(&Scenario::behind_ball(1.0).game).ground;
    let subject = CameraSubject::ball(&ground, Vec3::new(-900.0, 3.0, 10.0), 1.0);
    assert_eq!(subject.player, Vec3::new(-ground.length / 2.0 - 5.0, 3.0, 10.0));
}

#[test]
fn the_editor_looks_down_on_the_pitch_and_play_gets_its_camera_back() {
    let (mut camera_controller, settings) =
        (CameraController::default(), PlayerSettings::default());
    let subject = CameraSubject { player: Vec3::ZERO, ball: Vec3::ZERO, attack: 1.0 };
    let playing = camera_controller.follow(subject, &settings, 1.6, 0.0);
    let editing = camera_controller.free_look(Vec2::ZERO, 1.0, &settings, 1.0, 1.6, 2.0);
    assert!(
        editing.on_ground(Vec2::new(0.5, 0.0)).is_some() && editing.eye.y > 2.0 * playing.eye.y
    );
    assert!(
        camera_controller.follow(subject, &settings, 1.6, 2.0).eye.distance(playing.eye) < 0.01
    );
}
