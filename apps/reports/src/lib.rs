//! Turns results into what the commands print and write: terminal text, Markdown, JSON and HTML.
//!
//! Each module is named for its command, and [`pages`] has all of the HTML. Everything here returns
//! a string: nothing reads a flag, writes a file or prints.
//!
//! This crate is internal to Setpiece and is not a stable interface.

pub mod bots;
pub mod demo;
pub mod duel;
mod json;
pub mod lab;
pub mod pages;
pub mod replay;
pub mod simulate;
pub mod table;
