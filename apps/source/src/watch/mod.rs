//! Follows a playbook's folder or its binary, and passes on only finished saves.

mod binary;
mod events;
mod folder;
mod latest;
mod unfinished;

pub use binary::BinaryWatcher;
pub use folder::FolderWatcher;
pub use latest::LatestFiles;
