//! Plays a clip with a camera of its own, in a corner of the match or at full size.

use std::sync::Arc;
use std::time::Duration;

use setpiece_presentation::{
    CameraAngle, CameraController, CameraSubject, PlayerSettings, SceneBuilder, ScenePose, Shapes,
};
use setpiece_replay::limits::TICKS_PER_SECOND;
use setpiece_replay::{Playback, Replay, ReplaySound};

use crate::render::RenderScene;

pub struct ClipPlayer {
    pub replay: Arc<Replay>,
    pub playback: Playback,
    pub speed: f64,
    pub is_paused: bool,
    pub angle: CameraAngle,
    pub camera_controller: CameraController,
    scene_builder: SceneBuilder,
}

impl ClipPlayer {
    pub fn new(replay: Arc<Replay>) -> Self {
        let (playback, camera_controller, scene_builder) = (
            Playback::new(Arc::clone(&replay)),
            CameraController::default(),
            SceneBuilder::default(),
        );
        Self {
            replay,
            playback,
            speed: 1.0,
            is_paused: false,
            angle: CameraAngle::Broadcast,
            camera_controller,
            scene_builder,
        }
    }

    /// Goes to this many seconds before the end.
    pub fn rewind(&mut self, seconds: u32) {
        self.playback.seek(f64::from(
            self.replay.last_frame().tick.saturating_sub(seconds * TICKS_PER_SECOND),
        ));
    }

    pub fn is_over(&self) -> bool {
        self.playback.tick() >= f64::from(self.replay.last_frame().tick)
    }

    /// Plays on, and returns what is seen and heard.
    pub fn advance(
        &mut self,
        seconds: f32,
        settings: &PlayerSettings,
        aspect: f32,
    ) -> (RenderScene, Vec<ReplaySound>) {
        let speed = if self.is_paused { 0.0 } else { self.speed };
        self.playback.set_speed(speed);
        let sounds = self.playback.advance(Duration::from_secs_f32(seconds)).to_vec();
        let (poses, header) = (ScenePose::recorded(&self.playback.scene()), self.replay.header());
        let end = self.replay.last_frame().balls.first().map_or(1.0, |ball| ball.position().x);
        let subject = CameraSubject::ball(&header.ground, &poses, end.signum());
        let settings = PlayerSettings {
            camera: self.angle,
            mouse_lock: false,
            camera_distance: settings.camera_distance * 0.8,
            ..settings.clone()
        };
        let (camera, mut shapes) =
            (self.camera_controller.follow(subject, &settings, aspect, seconds), Shapes::default());
        self.scene_builder.build(&mut shapes, header, &poses, camera.eye, seconds * speed as f32);
        let has_changed_ends = poses.has_changed_ends;
        (RenderScene { camera, ground: header.ground, shapes, has_changed_ends }, sounds)
    }
}
