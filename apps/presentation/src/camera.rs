//! The camera's projection, and the controller that keeps the play in view.

use glam::camera::rh::proj::opengl::perspective;
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Vec2, Vec3};
use setpiece_playbook::METRES_PER_STUD;
use setpiece_replay::Ground;
use setpiece_sim::internal::flat;

use crate::settings::{CameraAngle, PlayerSettings};
use crate::{ScenePose, easing};

const NEAR: f32 = 1.0;
const FAR: f32 = 2500.0;
/// How far past a post or the bar the pointer still aims at the goal's plane.
const GOAL_MARGIN: f32 = 7.0;
/// How far a pointer in the sky aims.
const FARTHEST_AIM: f32 = 220.0;
/// How far outside the lines the camera follows a ball, and a marker can be put.
const PITCH_MARGIN: f32 = 5.0;
/// How steeply the free camera looks down at least, in radians, so that the ground can be worked on.
const FREE_TILT: f32 = 0.75;
/// How much farther back the free camera stands, as a share of the usual distance.
const FREE_EXTRA_DISTANCE: f32 = 0.9;

/// The share of the screen, out from its middle, that the player and the ball are brought back
/// within, and the share that they never leave.
const IN_VIEW: [f32; 2] = [0.75, 0.94];
/// Nearer than this, in studs, the ball camera stops turning, or it would spin around a dribble.
const BALL_NEAR: f32 = 12.0;

/// The nearest point that is on the pitch or just beside it.
pub fn near_pitch(ground: &Ground, point: Vec3) -> Vec3 {
    let corner = Vec3::new(ground.length, f32::INFINITY, ground.width) / 2.0 + PITCH_MARGIN;
    point.clamp(-corner, corner)
}

/// A point of view. Places on its screen run from 0 to 1, rightward and downward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub eye: Vec3,
    /// What is in the middle of its screen.
    pub target: Vec3,
    /// From the top of the screen to the bottom, in radians.
    pub fov: f32,
    /// The screen's width over its height.
    pub aspect: f32,
}

impl Camera {
    /// Where a locked mouse aims: above the player's head, so that they do not hide it.
    pub const CROSSHAIR: Vec2 = Vec2::new(0.5, 0.36);

    /// From the pitch to the camera's own space, which is right-handed.
    pub fn view(&self) -> Mat4 {
        look_at_mat4(self.eye, self.target, Vec3::Y)
    }

    /// From the camera's space to OpenGL's.
    pub fn projection(&self) -> Mat4 {
        perspective(self.fov, self.aspect, NEAR, FAR)
    }

    /// The direction along the ground that is up the screen.
    pub fn ahead(&self) -> Vec3 {
        flat(self.target - self.eye).normalize_or(Vec3::X)
    }

    /// Where a point is on the screen or beside it, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.projection() * (self.view() * point.extend(1.0));
        (clip.w > NEAR).then(|| Vec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5)
    }

    /// The start and the direction of the line of sight through a place on the screen.
    pub fn ray(&self, screen: Vec2) -> (Vec3, Vec3) {
        let forward = (self.target - self.eye).normalize_or(Vec3::X);
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::Z);
        let offset = (screen * 2.0 - 1.0) * (self.fov / 2.0).tan();
        let through = forward + right * offset.x * self.aspect - right.cross(forward) * offset.y;
        (self.eye, through.normalize())
    }

    /// The point on the grass at a place on the screen, unless that shows the sky.
    pub fn on_ground(&self, screen: Vec2) -> Option<Vec3> {
        let (from, along) = self.ray(screen);
        (along.y < 0.0).then(|| (from - along * (from.y / along.y)).with_y(0.0))
    }

    /// What a pointer aims at: a point in or around a goal's mouth, or else on the grass.
    pub fn aim(&self, screen: Vec2, ground: &Ground) -> Vec3 {
        let (from, along) = self.ray(screen);
        let distance = (ground.length / 2.0 * along.x.signum() - from.x) / along.x;
        let at_goal = from + along * distance;
        let is_in_mouth = distance > 0.0
            && (0.0..ground.goal_height + GOAL_MARGIN).contains(&at_goal.y)
            && at_goal.z.abs() < ground.goal_width / 2.0 + GOAL_MARGIN;
        if is_in_mouth {
            return at_goal;
        }
        let on_grass = self.on_ground(screen).map(|point| point - flat(from));
        flat(from) + on_grass.unwrap_or(flat(along) * FAR).clamp_length_max(FARTHEST_AIM)
    }
}

/// What the camera is to keep in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraSubject {
    /// The player, or for a spectator the ball.
    pub player: Vec3,
    /// The ball.
    pub ball: Vec3,
    /// The sign of X at the goal that is attacked.
    pub attack: f32,
    /// Whether the teams have changed ends, which puts the stand's camera on the pitch's other side.
    pub has_changed_ends: bool,
}

impl CameraSubject {
    /// The ball alone, which is not followed off the pitch.
    pub fn ball(ground: &Ground, poses: &ScenePose, attack: f32) -> Self {
        let ball = near_pitch(ground, poses.ball());
        Self { player: ball, ball, attack, has_changed_ends: poses.has_changed_ends }
    }
}

/// Moves the camera smoothly. The running keys are relative to it, so only the player turns it,
/// unless they have chosen the ball camera.
#[derive(Clone, Copy, Debug, Default)]
pub struct CameraController {
    /// What the player has added to the angle's own turn and tilt, in radians.
    turn: Vec2,
    /// The point looked at and the distance from it, once there has been a frame.
    framing: Option<(Vec3, f32)>,
    /// From 0, following, to 1, the editor's free camera.
    free_blend: f32,
    /// The way that the ball camera faces, before the player's own turn.
    to_ball: Option<Vec3>,
    /// The subject's `attack` and `has_changed_ends` on the last frame.
    ends: (f32, bool),
}

impl CameraController {
    /// Turns the camera to the right by `by.x` radians, and raises it by `by.y`.
    pub fn turn(&mut self, by: Vec2) {
        self.turn += by;
        self.turn.y = self.turn.y.clamp(-0.35, 0.9);
    }

    /// The camera `seconds` after the last call.
    pub fn follow(
        &mut self,
        subject: CameraSubject,
        settings: &PlayerSettings,
        aspect: f32,
        seconds: f32,
    ) -> Camera {
        let ends = (subject.attack, subject.has_changed_ends);
        if self.framing.is_some() && self.ends != ends {
            // A cut, since everyone has been put somewhere else.
            *self = Self { turn: self.turn.with_x(0.0), ..Self::default() };
        }
        self.ends = ends;
        let (player, gap) = (flat(subject.player), flat(subject.ball - subject.player));
        let angle = settings.angle();
        if angle == CameraAngle::Ball {
            self.face_ball(gap, subject.attack, seconds);
        }
        let (ahead, _) = self.bearing(angle, subject.attack);
        let chosen = settings.camera_distance as f32 / METRES_PER_STUD as f32;
        let wanted = match angle {
            // The crosshair must not drift, so the ball is left to the player.
            _ if settings.mouse_lock => {
                (player + ahead * chosen * 0.3 + Vec3::Y * 3.0, chosen * 1.3)
            }
            CameraAngle::Follow | CameraAngle::Ball => {
                // It backs away from a ball that is behind or wide.
                let behind = (-gap.dot(ahead)).max(0.0);
                let wide = gap.reject_from_normalized(ahead);
                let focus = player + ahead * (chosen * 0.3 - behind * 0.5) + wide * 0.35;
                (focus + Vec3::Y * 3.0, chosen * 1.3 + behind * 0.5 + wide.length() * 0.2)
            }
            CameraAngle::Broadcast | CameraAngle::Overhead => {
                let gap = gap.clamp_length_max(70.0);
                (player + gap * 0.5, chosen * 2.2 + gap.length() * 0.5)
            }
        };
        let (focus, distance) = self.framing.unwrap_or(wanted);
        let [quick, slow] = [7.0, 2.5].map(|rate| easing(rate, seconds));
        self.free_blend -= self.free_blend * quick;
        let focus = focus.lerp(wanted.0, if settings.mouse_lock { 1.0 } else { quick });
        self.framing = Some((focus, distance));
        let camera = self.camera(settings, subject.attack, aspect);
        let [roomy, least] = IN_VIEW.map(|share| match settings.mouse_lock {
            true => 0.0,
            false => distance_to_show(&camera, [player, player + gap], share),
        });
        let distance = distance + (wanted.1.max(roomy) - distance) * slow;
        self.framing = Some((focus, distance.max(least)));
        self.camera(settings, subject.attack, aspect)
    }

    fn face_ball(&mut self, gap: Vec3, attack: f32, seconds: f32) {
        let way = self.to_ball.get_or_insert(Vec3::X * attack);
        if gap.length() > BALL_NEAR {
            let share = easing(4.0, seconds);
            *way = way.rotate_y(way.cross(gap).y.atan2(way.dot(gap)) * share).normalize();
            self.turn.x -= self.turn.x * share;
        }
    }

    /// The camera when it is free: `pan` is rightward and forward, and `zoom` multiplies its distance.
    pub fn free_look(
        &mut self,
        pan: Vec2,
        zoom: f32,
        settings: &PlayerSettings,
        attack: f32,
        aspect: f32,
        seconds: f32,
    ) -> Camera {
        self.free_blend += (1.0 - self.free_blend) * easing(7.0, seconds);
        self.ends = (attack, false);
        let (ahead, _) = self.bearing(settings.angle(), attack);
        let (focus, distance) = self.framing.unwrap_or((Vec3::ZERO, 60.0));
        let focus =
            focus + (ahead.cross(Vec3::Y) * pan.x + ahead * pan.y) * distance * 1.5 * seconds;
        self.framing = Some((focus.clamp_length_max(500.0), (distance * zoom).clamp(12.0, 300.0)));
        self.camera(settings, attack, aspect)
    }

    /// The way that it faces along the ground, and how steeply it looks down.
    fn bearing(&self, angle: CameraAngle, attack: f32) -> (Vec3, f32) {
        let (ahead, tilt): (_, f32) = match angle {
            CameraAngle::Follow => (Vec3::X * attack, 0.42),
            CameraAngle::Ball => (self.to_ball.unwrap_or(Vec3::X * attack), 0.42),
            CameraAngle::Broadcast => (if self.ends.1 { Vec3::Z } else { Vec3::NEG_Z }, 0.47),
            CameraAngle::Overhead => (Vec3::X * attack, 1.2),
        };
        let tilt = tilt + (FREE_TILT - tilt).max(0.0) * self.free_blend;
        (ahead.rotate_y(-self.turn.x), (tilt + self.turn.y).min(1.5))
    }

    fn camera(&self, settings: &PlayerSettings, attack: f32, aspect: f32) -> Camera {
        let (ahead, tilt) = self.bearing(settings.angle(), attack);
        let (target, distance) = self.framing.unwrap_or_default();
        let distance = distance * (1.0 + FREE_EXTRA_DISTANCE * self.free_blend);
        // The setting is the width of a 4:3 screen, as in most games, so a wider one shows more.
        let fov = 2.0 * ((settings.field_of_view as f32 / 2.0).to_radians().tan() * 0.75).atan();
        Camera {
            eye: target + (Vec3::Y * tilt.sin() - ahead * tilt.cos()) * distance,
            target,
            fov,
            aspect,
        }
    }
}

/// How far back from its target a camera must be for points to be inside the sides and the bottom
/// of this share of its screen.
fn distance_to_show(camera: &Camera, points: [Vec3; 2], share: f32) -> f32 {
    let forward = (camera.target - camera.eye).normalize_or(Vec3::X);
    let right = forward.cross(Vec3::Y).normalize_or(Vec3::Z);
    let (down, slope) = (forward.cross(right), (camera.fov / 2.0).tan() * share);
    let needed = points.map(|point| {
        let offset = point - camera.target;
        offset.dot(down).max(offset.dot(right).abs() / camera.aspect) / slope - offset.dot(forward)
    });
    needed[0].max(needed[1])
}
