//! The JSON export, which spells every key as the source does.
//!
//! The comments on these types are the descriptions in `schemas/output/export.schema.json`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json};
use setpiece_playbook::settings::KeyTable;
use setpiece_playbook::{Category, Micros, Move, Named, Playbook, TICK_RATE, Timing};

use crate::json::{indented, number, object};

/// The whole playbook as indented JSON, with every default filled in.
///
/// Times are in seconds, frequencies in hertz, lengths in studs and angles in degrees.
pub fn json(playbook: &Playbook) -> String {
    let categories = Category::ALL
        .iter()
        .map(|&it| (it.name(), TimingJson::new(playbook.timing(it), playbook.shared_cooldown(it))));
    let sections = playbook.rules().sections().into_iter();
    let document = ExportDocument {
        hash: playbook.hash().to_string(),
        tick_rate: TICK_RATE,
        movesets: playbook.movesets(),
        categories: categories.collect(),
        moves: playbook.moves().iter().map(|each| MoveJson::new(playbook, each)).collect(),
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
    movesets: &'a [String],
    /// Each category's timing, by its name.
    #[serde(serialize_with = "as_object")]
    #[schemars(with = "BTreeMap<String, TimingJson>")]
    categories: Vec<(&'static str, TimingJson)>,
    /// The moves, sorted by name.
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
    /// The name of its kind.
    kind: &'static str,
    /// The name of its category.
    category: &'static str,
    #[serde(flatten)]
    timing: TimingJson,
    /// Whether it has a cooldown of its own in balance.toml.
    cooldown_overridden: bool,
    /// The ticks before it can touch the ball.
    windup_ticks: u32,
    /// The ticks in which it can touch the ball.
    active_ticks: u32,
    /// The rest of its duration.
    recovery_ticks: u32,
    #[serde(flatten)]
    keys: Map<String, Json>,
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
    fn new(playbook: &'a Playbook, each: &'a Move) -> Self {
        let duration = each.timing.duration.ticks();
        let window = each.form.window(duration);
        Self {
            name: &each.name,
            moveset: &playbook[each.moveset],
            kind: each.kind().name(),
            category: each.category.name(),
            timing: TimingJson::new(each.timing, playbook.shared_cooldown(each.category)),
            cooldown_overridden: each.overridden,
            windup_ticks: window.start,
            active_ticks: window.end - window.start,
            recovery_ticks: duration.0 - window.end,
            keys: every_key(&each.form).into_iter().chain(every_key(each.action.table())).collect(),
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
