//! Turns the player's keys and mouse buttons into the simulation's inputs.

mod assist;
pub mod binds;
pub mod controls;
pub mod keys;
pub mod move_handling;
