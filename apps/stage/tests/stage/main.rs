//! The window's rules, with no window.

mod assist;
mod camera;
mod controls;
mod hands;
mod scene;
mod settings;
