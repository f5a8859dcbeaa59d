//! Pages for a browser. Each is one file, with its styles and its script inside it.

pub mod lab;
pub mod moderation;
pub mod replay;
pub mod report;
