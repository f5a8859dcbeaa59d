//! The parts of the schemas that are about a team's fields: their declarations, and their values.

use serde_json::{Value as Json, json};
use setpiece_analysis::{FIELD_KEYS, known_unit, usual_units};
use setpiece_playbook::limits::{MAX_CHOICES, MAX_FIELDS, MAX_LIST_ITEMS, MAX_TEXT_CHARS};
use setpiece_playbook::{Better, FieldDefinition, FieldType, KnownFieldType, Named};

use super::guide::{IS_OWN, MOVE, TEXT_NAMES, UNITS};
use super::source::{SchemaSubject, object};
use crate::json::{field_value, number};

impl SchemaSubject<'_> {
    /// The schema of `fields.toml`.
    pub(super) fn declarations(&self) -> Json {
        let keys = FIELD_KEYS.map(|(name, about)| {
            let mut key = match name {
                "type" => json!({ "enum": FieldType::NAMES }),
                "better" => json!({ "enum": Better::NAMES }),
                "list" | "required" => json!({ "type": "boolean" }),
                "min" | "max" => json!({ "type": ["number", "string"] }),
                "choices" => json!({ "type": "array", "items": { "type": "string" }, "maxItems": MAX_CHOICES }),
                "default" => json!({ "type": ["number", "string", "boolean", "array"] }),
                _ => json!({ "type": "string", "maxLength": MAX_TEXT_CHARS }),
            };
            key["description"] = about.into();
            (name, key)
        });
        let field = object("A field. It needs `default` or `required` too.", keys);
        let fields = json!({
            "description": "The fields, by name: letters, digits and `_`.",
            "type": "object",
            "maxProperties": MAX_FIELDS,
            "additionalProperties": self.requiring(field, &["type", "description"]),
        });
        object("A team's own fields, which every move can have.", [("fields", fields)])
    }

    /// The schema of a move's or a category's `fields`. With no playbook, it takes any.
    pub(super) fn field_values(&self) -> Json {
        const ABOUT: &str = "A value for any of the fields.";
        match self.fields {
            [] => json!({ "description": ABOUT, "type": "object", "additionalProperties": true }),
            fields => object(ABOUT, fields.iter().map(|field| (field.name.as_str(), value(field)))),
        }
    }
}

fn value(field: &FieldDefinition) -> Json {
    let units = known_unit(&field.unit).map_or(&[][..], |(unit, _)| usual_units(unit));
    let mut item = match field.field_type.known() {
        KnownFieldType::Number => json!({ "type": ["number", "string"], UNITS: units }),
        KnownFieldType::Integer => json!({ "type": ["integer", "string"], UNITS: units }),
        KnownFieldType::Boolean => json!({ "type": "boolean" }),
        KnownFieldType::Text => json!({ "type": "string" }),
        KnownFieldType::Move => json!({ "type": "string", TEXT_NAMES: MOVE }),
        KnownFieldType::Choice => json!({ "enum": field.choices }),
    };
    for (key, end) in [("minimum", field.min), ("maximum", field.max)] {
        end.inspect(|&end| item[key] = number(end));
    }
    let mut schema = match field.is_list {
        true => json!({ "type": "array", "items": item, "maxItems": MAX_LIST_ITEMS }),
        false => item,
    };
    let unit = if field.unit.is_empty() { String::new() } else { format!(" In {}.", field.unit) };
    schema["description"] = format!("{}{unit}", field.description).into();
    schema[IS_OWN] = true.into();
    field.default.as_ref().inspect(|default| schema["default"] = field_value(default));
    schema
}
