//! What runs beside a dedicated server's ticks: its data folder, storage, HTTP and Agones.
//!
//! This crate is internal, and its API may change in any release.
//!
//! It hears of the hub through the server's events, and answers through its handle. A tick waits
//! for neither, so nothing here can hold a match up.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod agones;
pub mod api;
pub mod data_folder;
mod http;
mod metrics;
mod secret;
mod storage;

pub use self::agones::Agones;
pub use self::http::{HttpApi, ReloadReply};
pub use self::secret::{HttpToken, HttpTokenError};
pub use self::storage::{StorageConfig, StorageOpenError, StorageService, UnsavedError};

/// One of this crate's own types as a line of JSON.
#[allow(clippy::expect_used, reason = "only a map whose keys are not text fails, and none has one")]
fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("our own types can be written as JSON")
}
