//! The match between bots that plays behind the menus.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use setpiece_playbook::Playbook;
use setpiece_presentation::{
    BackdropMatch, CameraAngle, CameraController, CameraSubject, PlayerSettings, SceneBuilder,
    Shapes,
};

use crate::render::RenderScene;

pub struct Backdrop {
    backdrop_match: BackdropMatch,
    scene_builder: SceneBuilder,
    camera_controller: CameraController,
}

impl Backdrop {
    pub fn new(playbook: Arc<Playbook>) -> Option<Self> {
        let backdrop_match = BackdropMatch::new(playbook).ok()?;
        Some(Self {
            backdrop_match,
            scene_builder: SceneBuilder::default(),
            camera_controller: CameraController::default(),
        })
    }

    pub fn advance(&mut self, seconds: f32, aspect: f32) -> RenderScene {
        let (mut poses, mut shapes) = (self.backdrop_match.advance(seconds), Shapes::default());
        // The menu is not to jump at half-time.
        poses.has_changed_ends = false;
        let header = self.backdrop_match.header();
        let subject = CameraSubject::ball(&header.ground, &poses, 1.0);
        self.camera_controller.turn(Vec2::new(0.02 * seconds, -1.0));
        let settings = PlayerSettings {
            camera: CameraAngle::Broadcast,
            camera_distance: 8.0,
            ..PlayerSettings::default()
        };
        let mut camera = self.camera_controller.follow(subject, &settings, aspect, seconds * 0.25);
        // Above the players' heads, and with the ball to the right of the menu.
        camera.eye.y += 9.0;
        camera.target -= camera.ahead().cross(Vec3::Y) * 14.0;
        self.scene_builder.build(&mut shapes, header, &poses, camera.eye, seconds);
        RenderScene { camera, ground: header.ground, shapes, has_changed_ends: false }
    }
}
