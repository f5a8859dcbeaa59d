//! What runs beside a dedicated server's ticks: storage, HTTP and Agones.
//!
//! This crate is internal, and its API may change in any release.
