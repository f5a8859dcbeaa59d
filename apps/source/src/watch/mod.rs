//! Follows a playbook's folder or its binary, and passes on only finished saves.

mod activity;
mod binary;
mod folder;
mod unfinished;

pub use binary::Binary;
pub use folder::Folder;
