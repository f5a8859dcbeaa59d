//! Staged situations and seeded properties, played through the public match API.

mod ball;
mod bodies;
mod contact;
mod control;
mod defending;
mod determinism;
mod keeping;
mod lateness;
mod passing;
mod referee;
mod scene;
mod second_reader;
mod snapshots;
mod striking;
mod timing;
mod training;
