//! JSON Schemas for what `export`, `check` and `diff` print, made from the types that print it.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use super::Schema;
use crate::check_json::CheckDocument;
use crate::diff::DiffDocument;
use crate::export::ExportDocument;
use crate::json::indented;

/// The schemas in `schemas/output`. None forbids unknown fields, since later releases add some.
pub fn output_schemas() -> Vec<Schema> {
    vec![
        schema_of::<ExportDocument<'_>>("export.schema.json"),
        schema_of::<CheckDocument<'_>>("check.schema.json"),
        schema_of::<DiffDocument<'_>>("diff.schema.json"),
    ]
}

fn schema_of<T: JsonSchema>(file_name: &'static str) -> Schema {
    let generator = SchemaSettings::draft07().for_serialize().into_generator();
    Schema { file_name, text: indented(&generator.into_root_schema_for::<T>()) }
}
