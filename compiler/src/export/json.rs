//! The JSON export, which spells every key as the source does.
//!
//! The comments on these types are the descriptions in `schemas/output/export.schema.json`.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json};
use setpiece_playbook::settings::KeyTable;
use setpiece_playbook::{FieldDefinition, Micros, MoveEntry, Named, Playbook, TICK_RATE, Timing};

use crate::json::{field_value, indented, number, object};

/// The whole playbook as indented JSON, with every default filled in.
///
/// Times are in seconds, frequencies in hertz, lengths in studs and angles in degrees.
pub fn json(playbook: &Playbook) -> String {
    let categories = playbook.categories().iter().map(|it| {
        let timing = TimingJson::new(it.timing, it.shared_cooldown);
        (it.name.as_str(), CategoryJson { base_category: it.base.name(), timing })
    });
    let moves = playbook.entries();
    let sections = playbook.rules().sections().into_iter();
    let document = ExportDocument {
        hash: playbook.hash().to_string(),
        tick_rate: TICK_RATE,
        movesets: moves.iter().map(|each| each.moveset).collect(),
        categories: categories.collect(),
        fields: playbook.fields().iter().map(|it| (it.name.as_str(), FieldJson::new(it))).collect(),
        moves: moves.iter().map(|each| MoveJson::new(playbook, each)).collect(),
        rules: sections.map(|(name, _, section)| (name, every_key(section))).collect(),
    };
    // JSON lets DEL through as it is, but what keeps colour out of a pipe would drop it from a name.
    indented(&document).replace('\u{7f}', "\\u007f")
}

/// A playbook with every default filled in, in seconds, hertz, studs and degrees.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "setpiece export --to json")]
pub(crate) struct ExportDocument<'a> {
    /// The binary playbook's hash, in hexadecimal.
    hash: String,
    /// Ticks in a second.
    tick_rate: u32,
    /// The movesets' names, sorted.
    #[schemars(with = "Vec<String>")]
    movesets: BTreeSet<&'a str>,
    /// Each category's timing, by its name.
    #[serde(serialize_with = "as_object")]
    #[schemars(with = "BTreeMap<String, CategoryJson>")]
    categories: Vec<(&'a str, CategoryJson)>,
    /// The team's own fields, by name.
    fields: BTreeMap<&'a str, FieldJson<'a>>,
    /// The moves, external ones too, sorted by name.
    moves: Vec<MoveJson<'a>>,
    /// By section, every key of rules.toml.
    #[serde(serialize_with = "as_object")]
    #[schemars(with = "BTreeMap<String, Map<String, Json>>")]
    rules: Vec<(&'static str, Map<String, Json>)>,
}

/// A move. It also has every key of its kind, spelt as in the source, and null if it is unset.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Move")]
struct MoveJson<'a> {
    /// Its name.
    name: &'a str,
    /// The name of its moveset.
    moveset: &'a str,
    /// The name of its kind. Only an external move can have null.
    kind: Option<&'static str>,
    /// The name of its category, which may be the team's own.
    category: &'a str,
    /// The one of the eight that its category is, or extends.
    base_category: &'static str,
    /// Whether only the team's own game plays it.
    external: bool,
    /// The names that it has had, sorted.
    formerly: &'a [String],
    #[serde(flatten)]
    timing: TimingJson,
    /// Whether it has a cooldown of its own in balance.toml.
    cooldown_overridden: bool,
    /// The same for its duration.
    duration_overridden: bool,
    /// The same for its frequency.
    frequency_overridden: bool,
    /// The ticks before it can touch the ball.
    windup_ticks: u32,
    /// The ticks in which it can touch the ball.
    active_ticks: u32,
    /// The rest of its duration.
    recovery_ticks: u32,
    #[serde(flatten)]
    keys: Map<String, Json>,
    /// Its value of each of the team's fields, or null for one that it has none of.
    fields: Map<String, Json>,
}

/// One of the eight categories, or of the team's own.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Category")]
struct CategoryJson {
    /// The one of the eight that it is, or extends.
    base_category: &'static str,
    #[serde(flatten)]
    timing: TimingJson,
}

/// A field, with every key of its table in fields.toml. One that is unset is null.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Field")]
struct FieldJson<'a> {
    /// `number`, `integer`, `boolean`, `text`, `choice` or `move`.
    r#type: &'static str,
    /// Whether it holds a list of such values.
    list: bool,
    /// What it is for.
    description: &'a str,
    /// The unit that its numbers are in.
    unit: Option<&'a str>,
    /// The least that its numbers may be.
    min: Option<f64>,
    /// The most that its numbers may be.
    max: Option<f64>,
    /// What a choice may be.
    choices: Option<&'a [String]>,
    /// `higher` or `lower`: which way makes a move stronger.
    better: Option<&'static str>,
    /// The value of a move that is given no other.
    default: Option<Json>,
    /// Whether every move must be given a value.
    required: bool,
}

impl<'a> FieldJson<'a> {
    fn new(field: &'a FieldDefinition) -> Self {
        Self {
            r#type: field.field_type.name(),
            list: field.is_list,
            description: &field.description,
            unit: Some(field.unit.as_str()).filter(|unit| !unit.is_empty()),
            min: field.min,
            max: field.max,
            choices: Some(&field.choices[..]).filter(|choices| !choices.is_empty()),
            better: field.better.map(Named::name),
            default: field.default.as_ref().map(field_value),
            required: field.is_required,
        }
    }
}

/// The timing of a category or a move.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Timing")]
struct TimingJson {
    /// The seconds from a move's start until it can start again.
    #[schemars(with = "f64")]
    cooldown: Json,
    /// The seconds that a move takes.
    #[schemars(with = "f64")]
    duration: Json,
    /// The frequency of the joint springs, in hertz.
    #[schemars(with = "f64")]
    frequency: Json,
    /// The cooldown as it is played.
    cooldown_ticks: u32,
    /// The duration as it is played.
    duration_ticks: u32,
    /// The seconds from the start of any move of the category until any of them can start.
    #[schemars(with = "f64")]
    shared_cooldown: Json,
    /// The shared cooldown as it is played.
    shared_cooldown_ticks: u32,
}

impl<'a> MoveJson<'a> {
    fn new(playbook: &'a Playbook, each: &MoveEntry<'a>) -> Self {
        let (duration, category) = (each.timing.duration.ticks(), &playbook[each.category]);
        let window = each.form.window(duration);
        let own = each.action.map(|action| every_key(action.table())).unwrap_or_default();
        let fields = playbook.fields().iter().map(|field| {
            (field.name.clone(), each.fields.get(&field.name).map(field_value).into())
        });
        Self {
            name: each.name,
            moveset: each.moveset,
            kind: each.kind().map(Named::name),
            category: &category.name,
            base_category: category.base.name(),
            external: each.is_external(),
            formerly: each.former_names,
            timing: TimingJson::new(each.timing, category.shared_cooldown),
            cooldown_overridden: each.overrides.cooldown,
            duration_overridden: each.overrides.duration,
            frequency_overridden: each.overrides.frequency,
            windup_ticks: window.start,
            active_ticks: window.end - window.start,
            recovery_ticks: duration.0 - window.end,
            keys: every_key(each.form).into_iter().chain(own).collect(),
            fields: fields.collect(),
        }
    }
}

impl TimingJson {
    fn new(Timing { cooldown, duration, frequency }: Timing, shared: Micros) -> Self {
        Self {
            cooldown: number(cooldown.seconds()),
            duration: number(duration.seconds()),
            frequency: number(frequency.get()),
            cooldown_ticks: cooldown.ticks().0,
            duration_ticks: duration.ticks().0,
            shared_cooldown: number(shared.seconds()),
            shared_cooldown_ticks: shared.ticks().0,
        }
    }
}

/// Every key, with `null` for one that has no value.
fn every_key(table: &dyn KeyTable) -> Map<String, Json> {
    let unset = table.keys().iter().map(|key| (key.name.to_owned(), Json::Null));
    unset.chain(object(&table.entries())).collect()
}

/// Writes pairs as an object, in their own order.
fn as_object<S: Serializer>(
    pairs: &[(&str, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}
