//! What the camera keeps in view, and where the pointer aims.

use glam::{Vec2, Vec3};
use setpiece_presentation::{
    Camera, CameraAngle, CameraController, CameraSubject, MouseLook, PlayerSettings, ScenePose,
};
use setpiece_replay::ReplayHeader;
use setpiece_sim::{Ball, Period};

use crate::scenario::Scenario;

fn framed(camera: CameraAngle, player: Vec3, ball: Vec3, attack: f32) -> Camera {
    let settings = PlayerSettings { camera, ..PlayerSettings::default() };
    CameraController::default().follow(
        CameraSubject { player, ball, attack, has_changed_ends: false },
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
    let ball = Ball::new(Vec3::new(-900.0, 3.0, 10.0), Vec3::ZERO);
    let subject =
        CameraSubject::ball(&ground, &ScenePose::live(&[], &[ball], Period::FirstHalf), 1.0);
    assert_eq!(subject.player, Vec3::new(-ground.length / 2.0 - 5.0, 3.0, 10.0));
}

#[test]
fn the_editor_looks_down_on_the_pitch_and_play_gets_its_camera_back() {
    let (mut camera_controller, settings) =
        (CameraController::default(), PlayerSettings::default());
    let subject = CameraSubject {
        player: Vec3::ZERO,
        ball: Vec3::ZERO,
        attack: 1.0,
        has_changed_ends: false,
    };
    let playing = camera_controller.follow(subject, &settings, 1.6, 0.0);
    let editing = camera_controller.free_look(Vec2::ZERO, 1.0, &settings, 1.0, 1.6, 2.0);
    assert!(
        editing.on_ground(Vec2::new(0.5, 0.0)).is_some() && editing.eye.y > 2.0 * playing.eye.y
    );
    assert!(
        camera_controller.follow(subject, &settings, 1.6, 2.0).eye.distance(playing.eye) < 0.01
    );
}

fn is_in_view(camera: &Camera, point: Vec3) -> bool {
    camera.project(point).is_some_and(|at| (at - 0.5).abs().max_element() < 0.5)
}

#[test]
fn a_ball_that_is_played_past_a_defender_never_leaves_the_screen() {
    for (angle, across) in
        CameraAngle::ALL.into_iter().flat_map(|it| [(it, 0.0), (it, 0.6), (it, -1.0)])
    {
        let (mut controller, settings) = (
            CameraController::default(),
            PlayerSettings { camera: angle, ..PlayerSettings::default() },
        );
        // At 130 studs a second, from beside the player to the far end of the largest pitch.
        for frame in 0..150 {
            let ball = Vec3::new(-1.0, 0.0, across).normalize() * frame as f32 * 130.0 / 60.0;
            let subject =
                CameraSubject { player: Vec3::ZERO, ball, attack: 1.0, has_changed_ends: false };
            let camera = controller.follow(subject, &settings, 16.0 / 9.0, 1.0 / 60.0);
            if angle == CameraAngle::Follow || angle == CameraAngle::Ball || frame < 60 {
                assert!(
                    is_in_view(&camera, ball) && is_in_view(&camera, Vec3::ZERO),
                    "{angle:?} {ball}"
                );
            }
        }
    }
}

#[test]
fn the_ball_camera_turns_to_a_far_ball_and_holds_still_for_one_at_the_feet() {
    let settings = PlayerSettings { camera: CameraAngle::Ball, ..PlayerSettings::default() };
    let mut controller = CameraController::default();
    let mut ahead = |ball| {
        let subject =
            CameraSubject { player: Vec3::ZERO, ball, attack: 1.0, has_changed_ends: false };
        (0..180)
            .map(|_| controller.follow(subject, &settings, 1.6, 1.0 / 60.0))
            .last()
            .unwrap()
            .ahead()
    };
    assert!(ahead(Vec3::Z * 40.0).distance(Vec3::Z) < 0.01);
    assert!(ahead(Vec3::NEG_X * 3.0).distance(Vec3::Z) < 0.01);
    assert!(ahead(Vec3::NEG_X * 30.0).distance(Vec3::NEG_X) < 0.01);
}

#[test]
fn a_locked_mouse_turns_the_view_and_the_ball_does_not_move_its_crosshair() {
    let settings = PlayerSettings {
        mouse_lock: true,
        camera: CameraAngle::Broadcast,
        ..PlayerSettings::default()
    };
    let (mut controller, mut look) = (CameraController::default(), MouseLook::default());
    let mut aim = |motion, ball| {
        controller.turn(look.turn(motion, true, &settings));
        let subject =
            CameraSubject { player: Vec3::ZERO, ball, attack: 1.0, has_changed_ends: false };
        controller.follow(subject, &settings, 1.6, 0.1).on_ground(Camera::CROSSHAIR).unwrap()
    };
    let first = aim(Vec2::ZERO, Vec3::ZERO);
    assert!(first.x > 20.0 && first.z.abs() < 0.01, "{first}");
    assert_eq!(aim(Vec2::ZERO, Vec3::new(-50.0, 0.0, 40.0)), first);
    let (right, far) = (aim(Vec2::X * 100.0, Vec3::ZERO), aim(Vec2::NEG_Y * 30.0, Vec3::ZERO));
    assert!(right.z > 8.0 && far.length() > 1.5 * right.length(), "{right} {far}");
}

#[test]
fn a_right_drag_turns_and_plays_nothing_and_a_right_click_still_plays() {
    let (mut look, settings) = (MouseLook::default(), PlayerSettings::default());
    assert_eq!(look.turn(Vec2::X * 50.0, false, &settings), Vec2::ZERO);
    for (points, at_release) in [(50.0, &[false][..]), (2.0, &[true, false])] {
        assert!(look.right_button(true, true).is_empty());
        assert!(look.turn(Vec2::X * points, false, &settings).x > 0.0);
        assert_eq!(look.right_button(false, true), at_release);
    }
    assert_eq!(look.right_button(true, false), [true]);
    assert_eq!(look.turn(Vec2::X * 50.0, false, &settings), Vec2::ZERO);
}

#[test]
fn from_the_stand_the_home_team_is_seen_to_attack_the_other_way_after_half_time() {
    let ground = ReplayHeader::new(&Scenario::behind_ball(1.0).game).ground;
    let settings = PlayerSettings { camera: CameraAngle::Broadcast, ..PlayerSettings::default() };
    let mut controller = CameraController::default();
    let periods =
        [Period::FirstHalf, Period::SecondHalf, Period::ExtraFirstHalf, Period::ExtraSecondHalf];
    let attacks_right = periods.map(|period| {
        let subject =
            CameraSubject::ball(&ground, &ScenePose::live(&[], &[Ball::default()], period), 1.0);
        controller.follow(subject, &settings, 1.6, 0.02).project(Vec3::X * 10.0).unwrap().x > 0.5
    });
    assert_eq!(attacks_right, [true, false, true, false]);
}
