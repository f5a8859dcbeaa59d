//! Tests of the controls, camera, scene and settings, with no display.

mod assist;
mod camera;
mod controls;
mod lessons;
mod pad;
mod reloads;
mod scenario;
mod scene;
mod settings;
mod without_a_mouse;
