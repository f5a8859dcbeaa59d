//! A playbook as plain tables, for the exports that are code in an engine's own language.

use serde_json::Value as Json;
use setpiece_analysis::round;
use setpiece_playbook::settings::KeyTable;
use setpiece_playbook::{
    CategoryDefinition, FieldType, FieldValue, MoveEntry, Named, Playbook, TICK_RATE, Timing,
};

use crate::json::object;

/// A value that can be written out in any language.
pub(super) enum Literal {
    Float(f64),
    Integer(i64),
    Boolean(bool),
    Text(String),
    List(Vec<Self>),
    Table(Table),
}

pub(super) type Table = Vec<(String, Literal)>;

/// How a language spells the values that are worked out, given in snake case. A playbook's own
/// keys are always spelt as in its source.
pub(super) type Spelling = fn(&str) -> String;

impl Literal {
    fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    /// A key's value, in which every number is a float.
    fn of_key(json: Json) -> Self {
        match json {
            Json::Number(number) => Self::Float(number.as_f64().unwrap_or_default()),
            Json::Bool(switch) => Self::Boolean(switch),
            Json::String(text) => Self::Text(text),
            Json::Array(items) => Self::List(items.into_iter().map(Self::of_key).collect()),
            Json::Object(row) => {
                Self::Table(row.into_iter().map(|(k, it)| (k, Self::of_key(it))).collect())
            }
            Json::Null => Self::List(Vec::new()),
        }
    }

    fn of_field(value: &FieldValue, field_type: FieldType) -> Self {
        match value {
            FieldValue::Number(number) if field_type == FieldType::Integer => {
                Self::Integer(*number as i64)
            }
            FieldValue::Number(number) => Self::Float(*number),
            FieldValue::Boolean(switch) => Self::Boolean(*switch),
            FieldValue::Text(text) => Self::text(text),
            FieldValue::List(items) => {
                Self::List(items.iter().map(|it| Self::of_field(it, field_type)).collect())
            }
        }
    }
}

pub(super) fn category(category: &CategoryDefinition, spell: Spelling) -> Table {
    let mut table = vec![(spell("base_category"), Literal::text(category.base.name()))];
    table.extend(timing(category.timing, category, spell));
    table
}

/// A move's values, in groups that each read well on one line. A key that is unset is left out.
pub(super) fn of_move(playbook: &Playbook, each: &MoveEntry<'_>, spell: Spelling) -> Vec<Table> {
    let category = &playbook[each.category];
    let names = [
        ("name", Some(each.name)),
        ("moveset", Some(each.moveset)),
        ("kind", each.kind().map(Named::name)),
        ("category", Some(&category.name)),
        ("base_category", Some(category.base.name())),
    ];
    let mut names: Table = names
        .into_iter()
        .filter_map(|(key, name)| Some((spell(key), Literal::text(name?))))
        .collect();
    let formerly = each.former_names.iter().map(|name| Literal::text(name)).collect();
    names.push(("external".to_owned(), Literal::Boolean(each.is_external())));
    names.push(("formerly".to_owned(), Literal::List(formerly)));

    let phases = ["windup", "active", "recovery"]
        .map(str::to_owned)
        .into_iter()
        .zip(phases(each).map(Literal::Float));
    let mut keys = self::keys(each.form);
    // These two names have always meant seconds here.
    for (key, _) in keys.iter_mut().filter(|(key, _)| key == "windup" || key == "active") {
        *key = spell(&format!("{key}_share"));
    }
    let own = each.action.map(|action| self::keys(action.table())).unwrap_or_default();
    let fields = playbook.fields().iter().filter_map(|field| {
        Some((
            field.name.clone(),
            Literal::of_field(each.fields.get(&field.name)?, field.field_type),
        ))
    });
    let fields = vec![("fields".to_owned(), Literal::Table(fields.collect()))];
    vec![names, timing(each.timing, category, spell), phases.collect(), keys, own, fields]
}

/// The keys that have a value.
pub(super) fn keys(table: &dyn KeyTable) -> Table {
    object(&table.entries()).into_iter().map(|(key, json)| (key, Literal::of_key(json))).collect()
}

fn timing(timing: Timing, category: &CategoryDefinition, spell: Spelling) -> Table {
    let values = [
        ("cooldown", timing.cooldown.seconds()),
        ("duration", timing.duration.seconds()),
        ("frequency", timing.frequency.get()),
        ("angular_frequency", timing.frequency.angular()),
        ("shared_cooldown", category.shared_cooldown.seconds()),
    ];
    values.map(|(key, number)| (spell(key), Literal::Float(number))).into()
}

/// A move's wind-up, active window and recovery, in seconds. They add up to its duration, and each
/// starts on the tick that it does in a match.
fn phases(each: &MoveEntry<'_>) -> [f64; 3] {
    let duration = each.timing.duration;
    let window = each.form.window(duration.ticks());
    let [start, end] = [window.start, window.end].map(|tick| match tick == duration.ticks().0 {
        true => duration.seconds(),
        false => round(f64::from(tick) / f64::from(TICK_RATE)),
    });
    [start, round(end - start), round(duration.seconds() - end)]
}
