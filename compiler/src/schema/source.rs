//! JSON Schemas for the source files, made from the same key tables that the compiler reads with.

use schemars::generate::SchemaSettings;
use schemars::json_schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Map, Value as Json, json};
use setpiece_analysis::{FileRole, RUN_KEYS, TimingField, expectation_bounds, usual_units};
use setpiece_playbook::expect::{Figure, MoveFigure};
use setpiece_playbook::limits::{MAX_MOVES, MAX_NAME_CHARS, MAX_ROWS};
use setpiece_playbook::settings::{Entries, JOINT, KeySpec, KeyTable, Range, Shape, Unit};
use setpiece_playbook::{Action, Category, FieldDefinition, Form, Kind, Named, Playbook, Rules};

use super::Schema;
use super::guide::{CATEGORY, INPUT, KEYS_NAME, MOVE, PRIVATE, TEXT_NAMES, UNITS};
use crate::json::{number, value};

/// The schemas of `balance.toml`, a moveset, `rules.toml`, `expect.toml`, `fields.toml` and
/// `variant.toml`.
pub fn schemas() -> Vec<Schema> {
    SchemaSubject { fields: &[], is_variant: false }.schemas()
}

/// The same for one playbook, with the types of its fields. A variant's files may leave out any key.
pub fn schemas_for(playbook: &Playbook, is_variant: bool) -> Vec<Schema> {
    SchemaSubject { fields: playbook.fields(), is_variant }.schemas()
}

/// What is known of the playbook that the schemas are for.
pub(super) struct SchemaSubject<'a> {
    pub fields: &'a [FieldDefinition],
    pub is_variant: bool,
}

fn finish(title: &str, mut body: Json) -> String {
    let mut settings = SchemaSettings::draft07();
    let mut schema = json_schema!({ "$schema": settings.meta_schema, "title": title });
    schema.ensure_object().extend(body.as_object_mut().map(std::mem::take).unwrap_or_default());
    let is_public = |keyword: &String, _: &mut Json| !keyword.starts_with(PRIVATE);
    let hide = |it: &mut schemars::Schema| {
        it.as_object_mut().into_iter().for_each(|it| it.retain(is_public))
    };
    RecursiveTransform(hide).transform(&mut schema);
    // Among other things, these keep a description beside a `$ref`, where draft-07 would ignore it.
    settings.transforms.iter_mut().for_each(|transform| transform.transform(&mut schema));
    format!("{:#}\n", schema.as_value())
}

/// A table that has these keys and no others.
pub(super) fn object<'a>(about: &str, keys: impl IntoIterator<Item = (&'a str, Json)>) -> Json {
    let keys: Map<_, _> = keys.into_iter().map(|(name, key)| (name.to_owned(), key)).collect();
    json!({ "description": about, "type": "object", "properties": keys, "additionalProperties": false })
}

fn requiring(mut object: Json, keys: &[&str]) -> Json {
    object["required"] = keys.into();
    object
}

impl SchemaSubject<'_> {
    fn schemas(&self) -> Vec<Schema> {
        [
            ("balance.schema.json", "Setpiece balance.toml", FileRole::Balance),
            ("moveset.schema.json", "Setpiece moveset", FileRole::Moveset(String::new())),
            ("rules.schema.json", "Setpiece rules.toml", FileRole::Rules),
            ("expect.schema.json", "Setpiece expect.toml", FileRole::Expect),
            ("fields.schema.json", "Setpiece fields.toml", FileRole::Fields),
            ("variant.schema.json", "Setpiece variant.toml", FileRole::Variant),
        ]
        .map(|(file_name, title, role)| Schema { file_name, text: finish(title, self.tree(&role)) })
        .into()
    }

    /// One file's schema, with the keywords that are for the guide alone.
    pub fn tree(&self, role: &FileRole) -> Json {
        match role {
            FileRole::Balance => self.balance(),
            FileRole::Moveset(_) => self.moveset(),
            FileRole::Rules => rules(),
            FileRole::Expect => expect(),
            FileRole::Fields => self.declarations(),
            FileRole::Variant => variant(),
            FileRole::Stray(_) => Json::Null,
        }
    }

    /// The same table, with keys that it must have unless a parent can supply them.
    pub fn requiring(&self, object: Json, keys: &[&str]) -> Json {
        if self.is_variant { object } else { requiring(object, keys) }
    }

    fn balance(&self) -> Json {
        let keys = || {
            let values =
                TimingField::ALL.iter().map(|it| (it.name(), quantity(it.about(), it.range())));
            let moves = move_names("The names of the moves that take this category's timing.");
            values.chain([("moves", moves), ("fields", fields_reference())])
        };
        let required = TimingField::ALL.iter().filter(|it| it.is_required());
        let required: Vec<_> = required.map(|it| it.name()).collect();
        let eight = Category::ALL.iter();
        let eight =
            eight.map(|it| (it.name(), self.requiring(object(it.about(), keys()), &required)));
        let about =
            "The eight families of moves that share their timing, and any of the team's own.";
        let mut categories = self.requiring(object(about, eight), Category::NAMES);
        let extends = json!({
            "description": "The one of the eight that it takes whatever it leaves out from.",
            "enum": Category::NAMES,
        });
        let own = object(
            "A category of the team's own.",
            [("extends", extends)].into_iter().chain(keys()),
        );
        categories["additionalProperties"] = self.requiring(own, &["extends"]);
        categories[KEYS_NAME] = CATEGORY.into();

        let overrides = TimingField::OWN.into_iter().filter_map(|field| {
            let table = json!({
                "description": format!("Moves, by name, whose {} is not their category's.", field.name()),
                "type": "object",
                "additionalProperties": quantity(field.about(), field.range()),
                KEYS_NAME: MOVE,
            });
            Some((field.own_table()?, table))
        });
        let tables = [("categories", categories)].into_iter().chain(overrides);
        let mut schema = object("The timing of every move in a playbook.", tables);
        schema["definitions"] = json!({ "fields": self.field_values() });
        self.requiring(schema, &["categories"])
    }

    fn moveset(&self) -> Json {
        let mut definitions = Map::from_iter([("fields".to_owned(), self.field_values())]);
        let mut common = |form: &Form, action: Option<&Action>| {
            let about = "Whether only the team's own game plays it. Such a move needs no `kind`.";
            let mut keys = vec![
                ("external", json!({ "description": about, "type": "boolean", "default": false })),
                ("formerly", names("The names that it has had. `setpiece rename` adds to this.")),
                ("fields", fields_reference()),
            ];
            keys.extend(table(form, &mut definitions));
            keys.extend(action.into_iter().flat_map(|it| table(it.table(), &mut definitions)));
            keys
        };
        let mut without_kind =
            object("A move that states no kind.", common(&Form::without_kind(), None));
        let kinds = Kind::ALL.iter().map(|&kind| {
            let mut keys =
                vec![("kind", json!({ "description": kind.about(), "const": kind.name() }))];
            keys.extend(common(&kind.form(), Some(&kind.action())));
            (kind.name().to_owned(), requiring(object(kind.about(), keys), &["kind"]))
        });
        let kinds: Vec<_> = kinds.collect();
        // In a variant the kind may be the parent's, so any kind's key may be right.
        without_kind["additionalProperties"] = self.is_variant.into();
        definitions.extend(kinds.into_iter().chain([("without_kind".to_owned(), without_kind)]));

        // Under `oneOf`, an editor reports one slip once for each kind that the move is not.
        let by_kind = Kind::NAMES.iter().map(|name| {
            let test = json!({ "properties": { "kind": { "const": name } }, "required": ["kind"] });
            json!({ "if": test, "then": reference(name) })
        });
        let is_external =
            json!({ "properties": { "external": { "const": true } }, "required": ["external"] });
        let kindless = match self.is_variant {
            true => reference("without_kind"),
            false => {
                json!({ "if": is_external, "then": reference("without_kind"), "else": { "required": ["kind"] } })
            }
        };
        let kindless = json!({ "if": { "required": ["kind"] }, "else": kindless });
        let moves = json!({
            "description": "The moves, by name. A name is unique in the playbook, whatever its letter case.",
            "type": "object",
            "maxProperties": MAX_MOVES,
            KEYS_NAME: self.is_variant.then_some(MOVE),
            "propertyNames": { "maxLength": MAX_NAME_CHARS },
            "additionalProperties": {
                "description": "A move. Only `kind` is required, and its timing comes from balance.toml.",
                "type": "object",
                "properties": { "kind": { "description": "What sort of move it is.", "enum": Kind::NAMES } },
                // Its kind decides. Left unsaid, tombi warns of every key once one is wrong.
                "additionalProperties": true,
                "allOf": by_kind.chain([kindless]).collect::<Vec<_>>(),
            },
        });
        let mut schema =
            object("One of a player's tools, named after its file.", [("moves", moves)]);
        schema["definitions"] = definitions.into();
        schema
    }
}

fn names(about: &str) -> Json {
    json!({ "description": about, "type": "array", "items": { "type": "string" } })
}

fn move_names(about: &str) -> Json {
    let mut list = names(about);
    list["items"][TEXT_NAMES] = MOVE.into();
    list
}

fn variant() -> Json {
    let about = "The parent's folder from this one, such as \"../club\".";
    let keys = [
        ("extends", json!({ "description": about, "type": "string", "minLength": 1 })),
        ("remove", move_names("The names of the parent's moves that the variant lacks.")),
    ];
    requiring(object("A playbook that holds only what differs from another.", keys), &["extends"])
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
        KEYS_NAME: MOVE,
    });
    let uses = |about| {
        object(about, [("uses", range("Times a match that any of its moves is started.", false))])
    };
    let eight = Category::ALL.iter().map(|it| (it.name(), uses(it.about())));
    let mut categories = object("Ranges for a category's moves together.", eight);
    categories["additionalProperties"] = uses("A category of the team's own.");
    categories[KEYS_NAME] = CATEGORY.into();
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
        ("categories", categories),
        ("exploit", exploit),
    ];
    object("The ranges that the results of `setpiece lab` must stay within.", sections)
}

fn fields_reference() -> Json {
    let mut key = reference("fields");
    key["description"] = "Values of the team's own fields, which fields.toml declares.".into();
    key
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
        Shape::Chord => {
            json!({ "description": about, "type": "string", "minLength": 1, TEXT_NAMES: INPUT })
        }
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
        UNITS: usual_units(range.unit),
    })
}
