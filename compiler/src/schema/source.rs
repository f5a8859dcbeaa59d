//! JSON Schemas for the source files, made from the same key tables that the compiler reads with.

use schemars::generate::SchemaSettings;
use schemars::json_schema;
use serde_json::{Map, Value as Json, json};
use setpiece_analysis::{RUN_KEYS, TimingField, expectation_bounds};
use setpiece_playbook::expect::{Figure, MoveFigure};
use setpiece_playbook::limits::{MAX_MOVES, MAX_NAME_CHARS, MAX_ROWS};
use setpiece_playbook::settings::{Entries, JOINT, KeySpec, KeyTable, Range, Shape, Unit};
use setpiece_playbook::{Category, Kind, Named, Rules};

use super::Schema;
use crate::json::{number, value};

/// The schemas of `balance.toml`, a moveset, `rules.toml` and `expect.toml`.
pub fn schemas() -> Vec<Schema> {
    [
        ("balance.schema.json", "Setpiece balance.toml", balance()),
        ("moveset.schema.json", "Setpiece moveset", moveset()),
        ("rules.schema.json", "Setpiece rules.toml", rules()),
        ("expect.schema.json", "Setpiece expect.toml", expect()),
    ]
    .map(|(file_name, title, body)| Schema { file_name, text: finish(title, body) })
    .into()
}

fn finish(title: &str, mut body: Json) -> String {
    let mut settings = SchemaSettings::draft07();
    let mut schema = json_schema!({ "$schema": settings.meta_schema, "title": title });
    schema.ensure_object().extend(body.as_object_mut().map(std::mem::take).unwrap_or_default());
    // Among other things, these keep a description beside a `$ref`, where draft-07 would ignore it.
    settings.transforms.iter_mut().for_each(|transform| transform.transform(&mut schema));
    format!("{:#}\n", schema.as_value())
}

/// A table that has these keys and no others.
fn object<'a>(about: &str, keys: impl IntoIterator<Item = (&'a str, Json)>) -> Json {
    let keys: Map<_, _> = keys.into_iter().map(|(name, key)| (name.to_owned(), key)).collect();
    json!({ "description": about, "type": "object", "properties": keys, "additionalProperties": false })
}

fn requiring(mut object: Json, keys: &[&str]) -> Json {
    object["required"] = keys.into();
    object
}

fn balance() -> Json {
    let category = |&category: &Category| {
        let values =
            TimingField::ALL.iter().map(|it| (it.name(), quantity(it.about(), it.range())));
        let moves = json!({
            "description": "The names of the moves that take this category's timing.",
            "type": "array",
            "items": { "type": "string" },
        });
        let table = object(category.about(), values.chain([("moves", moves)]));
        let required = TimingField::ALL.iter().filter(|it| it.is_required());
        (category.name(), requiring(table, &required.map(|it| it.name()).collect::<Vec<_>>()))
    };
    let about = "The eight families of moves that share their timing.";
    let categories = requiring(object(about, Category::ALL.iter().map(category)), Category::NAMES);
    let cooldowns = json!({
        "description": "Moves, by name, whose cooldown is not their category's.",
        "type": "object",
        "additionalProperties": quantity(TimingField::Cooldown.about(), TimingField::Cooldown.range()),
    });
    let keys = [("categories", categories), ("cooldowns", cooldowns)];
    requiring(object("The timing of every move in a playbook.", keys), &["categories"])
}

fn moveset() -> Json {
    let mut definitions = Map::new();
    for &kind in Kind::ALL {
        let (form, action) = (kind.form(), kind.action());
        let mut keys = vec![("kind", json!({ "description": kind.about(), "const": kind.name() }))];
        keys.extend(table(&form, &mut definitions));
        keys.extend(table(action.table(), &mut definitions));
        definitions
            .insert(kind.name().to_owned(), requiring(object(kind.about(), keys), &["kind"]));
    }
    // Under `oneOf`, an editor reports one slip once for each kind that the move is not.
    let by_kind = Kind::NAMES.iter().map(|name| {
        let test = json!({ "properties": { "kind": { "const": name } }, "required": ["kind"] });
        json!({ "if": test, "then": reference(name) })
    });
    let moves = json!({
        "description": "The moves, by name. A name is unique in the playbook, whatever its letter case.",
        "type": "object",
        "maxProperties": MAX_MOVES,
        "propertyNames": { "maxLength": MAX_NAME_CHARS },
        "additionalProperties": {
            "description": "A move. Only `kind` is required, and its timing comes from balance.toml.",
            "type": "object",
            "properties": { "kind": { "description": "What sort of move it is.", "enum": Kind::NAMES } },
            "required": ["kind"],
            // Its kind decides. Left unsaid, tombi warns of every key once one is wrong.
            "additionalProperties": true,
            "allOf": by_kind.collect::<Vec<_>>(),
        },
    });
    let mut schema = object("One of a player's tools, named after its file.", [("moves", moves)]);
    schema["definitions"] = definitions.into();
    schema
}

fn rules() -> Json {
    let defaults = Rules::default();
    let mut definitions = Map::new();
    let sections = (defaults.sections().into_iter())
        .map(|(name, about, section)| (name, object(about, table(section, &mut definitions))));
    let mut schema =
        object("The laws of the game and its physics. Every key has a default.", sections);
    if !definitions.is_empty() {
        schema["definitions"] = definitions.into();
    }
    schema
}

fn expect() -> Json {
    let range = |about: &str, is_share| {
        let ends = [("min", "The least that it may be."), ("max", "The most that it may be.")];
        let ends = ends.map(|(name, about)| (name, quantity(about, expectation_bounds(is_share))));
        let mut range = object(about, ends);
        range["minProperties"] = 1.into();
        range
    };
    let run = RUN_KEYS.map(|(name, about, range, whole)| {
        let mut key = quantity(about, range);
        key["type"][0] = if whole { "integer" } else { "number" }.into();
        (name, key)
    });
    let figures = Figure::ALL.iter().map(|it| (it.name(), range(it.about(), it.is_share())));
    let of_move = |about| {
        let figures = MoveFigure::ALL.iter();
        object(about, figures.map(|it| (it.name(), range(it.about(), it.is_share()))))
    };
    let moves = json!({
        "description": "Single moves, by name.",
        "type": "object",
        "additionalProperties": of_move("A move's own ranges, in place of those for every move."),
    });
    let categories = Category::ALL.iter().map(|it| {
        let uses = range("Times a match that any of its moves is started.", false);
        (it.name(), object(it.about(), [("uses", uses)]))
    });
    let max = quantity("The most that it may be.", expectation_bounds(true));
    let about = "The share of its matches that the best tactic wins. A draw is half a win.";
    let win_rate = requiring(object(about, [("max", max)]), &["max"]);
    let about = "The limit on the search for a tactic that beats usual play.";
    let exploit = object(about, [("win_rate", win_rate)]);
    let sections = [
        ("run", object("The matches that the ranges are meant for.", run)),
        ("match", object("Ranges for a whole match, with both teams together.", figures)),
        ("every_move", of_move("Ranges that each move must keep to.")),
        ("moves", moves),
        ("categories", object("Ranges for a category's moves together.", categories)),
        ("exploit", exploit),
    ];
    object("The ranges that the results of `setpiece lab` must stay within.", sections)
}

fn reference(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn table(table: &dyn KeyTable, definitions: &mut Map<String, Json>) -> Vec<(&'static str, Json)> {
    keys(table.keys(), &table.entries(), definitions)
}

fn keys(
    keys: &'static [KeySpec],
    defaults: &Entries,
    definitions: &mut Map<String, Json>,
) -> Vec<(&'static str, Json)> {
    let describe = |key: &'static KeySpec| {
        let mut schema = shape(key, definitions);
        if let Some((_, default)) = defaults.iter().find(|(other, _)| other.name == key.name) {
            schema["default"] = value(key, default);
        }
        (key.name, schema)
    };
    keys.iter().map(describe).collect()
}

fn shape(key: &KeySpec, definitions: &mut Map<String, Json>) -> Json {
    let about = key.about();
    let list = |items| json!({ "description": about, "type": "array", "items": items });
    match key.shape {
        Shape::Number(range) => quantity(about, range),
        Shape::Flag => json!({ "description": about, "type": "boolean" }),
        Shape::Choice(names) => json!({ "description": about, "enum": names }),
        Shape::Set(names) => list(json!({ "enum": names })),
        Shape::Chord => json!({ "description": about, "type": "string", "minLength": 1 }),
        Shape::Angles => {
            let mut pair = list(quantity("An angle.", JOINT));
            (pair["minItems"], pair["maxItems"]) = (2.into(), 2.into());
            pair
        }
        Shape::Rows(row) => {
            let name = format!("{}_row", key.name);
            let row =
                object(&format!("One row of `{}`.", key.name), keys(row, &Vec::new(), definitions));
            let mut rows = list(reference(&name));
            rows["maxItems"] = MAX_ROWS.into();
            definitions.insert(name, row);
            rows
        }
    }
}

/// A number, or text that only the compiler can work out.
fn quantity(about: &str, range: Range) -> Json {
    let text = if range.unit == Unit::Plain { "a percentage" } else { "a quantity with its unit" };
    json!({
        "description": format!("{about} From {range}; or, in quotes, {text} or a formula."),
        "type": ["number", "string"],
        "minimum": number(range.min),
        "maximum": number(range.max),
    })
}
