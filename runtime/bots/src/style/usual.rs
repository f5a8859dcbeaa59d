//! The usual styles, one to a column. `cargo run --release --example train_bots` writes this file.

use super::Tendency;

pub(super) const STYLES: usize = 1;

pub(super) const TRAINED: &[(Tendency, [f32; STYLES])] = &[];
