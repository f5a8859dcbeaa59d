//! A resolved playbook in forms that other tools read.

mod json;

pub use json::json;
pub(crate) use json::{number, value};

/// The `f64` that prints as `stored` does: 32.7, and not 32.70000076.
pub(crate) fn widen(stored: f32) -> f64 {
    stored.to_string().parse().unwrap_or(f64::from(stored))
}
