//! A team's own categories and fields, and each move's values of those fields, as lines.

use serde_json::Value as Json;
use setpiece_playbook::{Category, FieldDefinition, FieldType, FieldValue, MoveEntry, Playbook};

use super::ResolvedValue;
use super::text::quoted;
use crate::json::field_value;

/// What the team has added, with keys such as `categories.defend` and `fields.stamina`.
pub(super) fn definitions(playbook: &Playbook) -> Vec<ResolvedValue> {
    let line = |key: String, text: String| ResolvedValue::new(&key, text.clone(), Json::from(text));
    let categories = playbook.categories()[Category::COUNT..].iter();
    let categories = categories
        .map(|it| line(format!("categories.{}", it.name), format!("extends {}", it.base)));
    let fields = playbook.fields().iter().map(|it| {
        line(
            format!("fields.{}", it.name),
            format!("{}; {}", describe(it), quoted(&it.description)),
        )
    });
    categories.chain(fields).collect()
}

/// All of a field's declaration but its description, as `number in N, from 0, default 10 N`.
pub(super) fn describe(field: &FieldDefinition) -> String {
    let list = if field.is_list { "list of " } else { "" };
    let unit = if field.unit.is_empty() { String::new() } else { format!(" in {}", field.unit) };
    let mut parts = vec![format!("{list}{}{unit}", field.field_type)];
    parts.extend(field.min.map(|min| format!("at least {min}")));
    parts.extend(field.max.map(|max| format!("at most {max}")));
    let choices: Vec<_> = field.choices.iter().map(|choice| quoted(choice)).collect();
    parts.extend((!choices.is_empty()).then(|| format!("one of [{}]", choices.join(", "))));
    parts.extend(field.better.map(|better| format!("{better} is better")));
    parts.push(match &field.default {
        Some(default) => format!("default {}", show(field, default)),
        None => if field.is_required { "required" } else { "optional" }.to_owned(),
    });
    parts.join(", ")
}

/// A line for each field that the move has a value of.
pub(super) fn of_move(playbook: &Playbook, each: &MoveEntry<'_>) -> Vec<ResolvedValue> {
    let line = |field| Some(line(field, each.fields.get(&field.name)?));
    playbook.fields().iter().filter_map(line).collect()
}

pub(super) fn line(field: &FieldDefinition, value: &FieldValue) -> ResolvedValue {
    let line = ResolvedValue::new(
        &format!("fields.{}", field.name),
        show(field, value),
        field_value(value),
    );
    // Text and long whole numbers are the names and ids of assets.
    let is_id =
        field.better.is_none() && value.as_number().is_some_and(|number| number.abs() >= 1e6);
    let is_for_players = !is_id && field.field_type != FieldType::Text;
    ResolvedValue { better: field.better, is_for_players, ..line }
}

/// A value on one line, with its unit.
pub(super) fn show(field: &FieldDefinition, value: &FieldValue) -> String {
    match value {
        FieldValue::Number(number) => format!("{number} {}", field.unit).trim_end().to_owned(),
        FieldValue::Boolean(switch) => switch.to_string(),
        FieldValue::Text(text) => quoted(text),
        FieldValue::List(items) => {
            format!("[{}]", items.iter().map(|it| show(field, it)).collect::<Vec<_>>().join(", "))
        }
    }
}
