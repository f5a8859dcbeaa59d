//! Turns the player's keys, mouse and gamepad into the simulation's inputs.

mod aiming;
mod assist;
pub mod binds;
pub mod controls;
pub mod keys;
pub mod mouse_look;
pub mod move_handling;
pub mod pad;
pub mod pad_recording;
