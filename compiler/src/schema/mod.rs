//! JSON Schemas, for the source files and for what commands print.

mod fields;
mod guide;
mod output;
mod source;

pub use guide::{GuideEntry, KeyGuide, NameSort};
pub use output::output_schemas;
pub use source::{schemas, schemas_for};

/// The JSON Schema (draft-07) of one kind of source file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Schema {
    /// The name to save it under, such as `balance.schema.json`.
    pub file_name: &'static str,
    /// The schema, as indented JSON.
    pub text: String,
}
