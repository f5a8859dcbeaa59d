//! A resolved playbook in forms that other tools read.

mod gdscript;
mod json;
mod literal;
mod luau;
mod values;

pub use gdscript::gdscript;
pub(crate) use json::ExportDocument;
pub use json::json;
pub use luau::luau;
#[doc(inline)]
pub use setpiece_sheets::csv;
