//! The program behind `setpiece studio`: it edits a playbook's files, compiles and simulates them,
//! and tells the page what to draw. The page itself is in `setpiece-reports`.
//!
//! The files are the only truth. Each request reads them again, and each edit is written at once.
//!
//! This crate is internal to Setpiece and is not a stable interface.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod access;
mod edit;
mod effect;
mod history;
mod lab_run;
mod routes;
mod session;
mod studio;
mod version;
mod view;

#[cfg(test)]
mod tests;

pub use routes::StudioServer;
pub use studio::LabMeans;
