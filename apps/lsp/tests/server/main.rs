//! The server, driven by an editor in the same process, on files in a temporary folder.

mod completion;
mod diagnostics;
mod editor;
mod edits;
mod questions;
mod typing;
