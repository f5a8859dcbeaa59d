//! The trait that each layer implements.

use std::sync::Arc;

use setpiece_client::{Client, Event, Home};
use setpiece_playbook::Playbook;
use setpiece_presentation::{Camera, Shapes};
use setpiece_replay::ReplaySound;
use setpiece_sim::Player;

use crate::frame_context::FrameContext;

/// What a layer may read and change on one frame.
pub struct LayerContext<'a> {
    pub frame: FrameContext<'a>,
    pub client: Option<&'a mut Client>,
    /// Whether the running match is on screen, with no menu or clip over it.
    pub is_live: bool,
    /// Whether it is a lesson, which shows no keys but its own.
    pub is_lesson: bool,
    /// Whether a clip is on screen instead.
    pub is_clip: bool,
    /// Whether the window is on someone else's server.
    pub is_guest: bool,
    /// The match's bodies, as they are drawn.
    pub players: &'a [Player],
    pub camera: Camera,
    pub shapes: &'a mut Shapes,
    /// From 0 to 1.
    pub volume: f32,
    /// The playbook of the games that this window hosts. A new one goes to the running game too.
    pub playbook: &'a mut Arc<Playbook>,
    pub home: &'a Home,
}

pub trait Layer {
    /// Called for every frame of every screen.
    fn update(&mut self, context: &mut LayerContext<'_>);

    /// Called for each of the client's events, before the frame.
    fn event(&mut self, _event: &Event, _client: &Client) {}

    /// Called for each sound that a replay plays.
    fn clip_sound(&mut self, _sound: &ReplaySound) {}

    /// Whether it has the keys and the pointer. The player then stands still, and the camera is free.
    fn is_editing(&self) -> bool {
        false
    }
}
