//! Staged situations and seeded properties, played through the public match API.

mod ball;
mod bodies;
mod contact;
mod control;
mod defending;
mod determinism;
mod enclosure;
mod keeping;
mod late_press;
mod passing;
mod referee;
mod scenario;
mod shared_cooldown;
mod snapshots;
mod striking;
mod timing;
mod training;
mod travel;
mod wire_document;
