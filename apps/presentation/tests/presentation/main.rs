//! Tests of the controls, camera, scene and settings, with no display.

mod assist;
mod camera;
mod controls;
mod scenario;
mod scene;
mod settings;
