//! The match between bots that plays behind the menus.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use setpiece_playbook::Playbook;
use setpiece_stage::{Angle, Exhibition, Operator, Settings, Shapes, Stage, Subject};

use crate::render::Picture;

pub struct Backdrop {
    exhibition: Exhibition,
    stage: Stage,
    operator: Operator,
}

impl Backdrop {
    pub fn new(playbook: Arc<Playbook>) -> Option<Self> {
        let exhibition = Exhibition::new(playbook).ok()?;
        Some(Self { exhibition, stage: Stage::default(), operator: Operator::default() })
    }

    pub fn advance(&mut self, seconds: f32, aspect: f32) -> Picture {
        let (moment, mut shapes) = (self.exhibition.advance(seconds), Shapes::default());
        let header = self.exhibition.header();
        let subject = Subject::ball(&header.ground, moment.ball(), 1.0);
        self.operator.turn(Vec2::new(0.02 * seconds, -1.0));
        let settings =
            Settings { camera: Angle::Broadcast, camera_distance: 8.0, ..Settings::default() };
        let mut camera = self.operator.follow(subject, &settings, aspect, seconds * 0.25);
        // Above the players' heads, and with the ball to the right of the menu.
        camera.eye.y += 9.0;
        camera.target -= camera.ahead().cross(Vec3::Y) * 14.0;
        self.stage.set(&mut shapes, header, &moment, camera.eye, seconds);
        Picture { camera, ground: header.ground, shapes }
    }
}
