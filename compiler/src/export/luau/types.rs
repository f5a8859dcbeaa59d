//! The types of the Luau export, made from the tables of keys and from the team's fields.

use std::collections::BTreeMap;

use setpiece_playbook::settings::{KeySpec, KeyTable, Shape};
use setpiece_playbook::{FieldDefinition, Form, Kind, KnownFieldType, Named, Playbook, Printable};

use super::{key, quoted};

pub(super) fn declarations(playbook: &Playbook) -> String {
    let categories: Vec<_> = playbook.categories().iter().map(|it| it.name.as_str()).collect();
    let sections = playbook.rules().sections().into_iter();
    let rules = sections.map(|(name, _, table)| format!("\t{name}: {},\n", row(table.keys())));
    let is_kindless = playbook.entries().iter().any(|each| each.action.is_none());
    include_str!("types.luau")
        .replace("@KINDS@", &union(Kind::NAMES, "\n\t"))
        .replace("@KIND@", if is_kindless { "Kind?" } else { "Kind" })
        .replace("@RULES@\n", &rules.collect::<String>())
        .replace("@KEYS@\n", &move_keys())
        .replace("@CATEGORIES@", &union(&categories, "\n\t"))
        // Last, so that nothing in a description is replaced.
        .replace("@FIELDS@\n", &playbook.fields().iter().map(field).collect::<String>())
}

/// The keys of every move, and then those that only some kinds have.
fn move_keys() -> String {
    let form = Form::default();
    let common =
        form.keys().iter().filter(|it| !["windup", "active"].contains(&it.name)).map(|it| {
            let is_set = form.entries().iter().any(|(other, _)| other.name == it.name);
            format!("\t{}: {}{},\n", it.name, shape(it.shape), if is_set { "" } else { "?" })
        });
    let mut own = BTreeMap::<_, Vec<_>>::new();
    for key in Kind::ALL.iter().flat_map(|kind| kind.action().table().keys()) {
        let (shapes, shape) = (own.entry(key.name).or_default(), shape(key.shape));
        shapes.extend((!shapes.contains(&shape)).then_some(shape));
    }
    let own = own.iter().map(|(name, shapes)| match &shapes[..] {
        [only] if !only.contains('|') => format!("\t{name}: {only}?,\n"),
        _ => format!("\t{name}: ({})?,\n", shapes.join(" | ")),
    });
    let heading = "\t-- A move has those of these that belong to its kind.\n".to_owned();
    common.chain([heading]).chain(own).collect()
}

fn shape(shape: Shape) -> String {
    match shape {
        Shape::Number(_) => "number".to_owned(),
        Shape::Flag => "boolean".to_owned(),
        Shape::Choice(names) => union(names, " "),
        Shape::Set(names) => format!("{{ {} }}", union(names, " ")),
        Shape::Chord => "string".to_owned(),
        Shape::Angles => "{ number }?".to_owned(),
        Shape::Rows(keys) => format!("{{ {} }}", row(keys)),
    }
}

fn row(keys: &[KeySpec]) -> String {
    let keys: Vec<_> = keys.iter().map(|it| format!("{}: {}", it.name, shape(it.shape))).collect();
    format!("{{ {} }}", keys.join(", "))
}

fn field(field: &FieldDefinition) -> String {
    let item = match field.field_type.known() {
        KnownFieldType::Number | KnownFieldType::Integer => "number".to_owned(),
        KnownFieldType::Boolean => "boolean".to_owned(),
        KnownFieldType::Text | KnownFieldType::Move => "string".to_owned(),
        KnownFieldType::Choice => format!("({})", union(&field.choices, " ")),
    };
    let whole = if field.is_list { format!("{{ {item} }}") } else { item };
    let optional = if field.is_required || field.default.is_some() { "" } else { "?" };
    let unit = if field.unit.is_empty() { String::new() } else { format!(" In {}.", field.unit) };
    format!(
        "\t-- {}{unit}\n\t{}: {whole}{optional},\n",
        Printable(&field.description),
        key(&field.name)
    )
}

fn union(names: &[impl AsRef<str>], gap: &str) -> String {
    names.iter().map(|name| quoted(name.as_ref())).collect::<Vec<_>>().join(&format!("{gap}| "))
}
