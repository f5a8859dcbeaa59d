//! A diff as JSON.
//!
//! The comments on these types are the descriptions in `schemas/output/diff.schema.json`.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value as Json;

use super::{ChangeCause, Diff};
use crate::idle_cooldown::IdleCooldown;
use crate::json::indented;

/// What changed in meaning between two playbooks.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "setpiece diff --format json")]
pub(crate) struct DiffDocument<'a> {
    /// The values that changed.
    changes: Vec<ChangeJson<'a>>,
    /// The frame data that changed.
    frame_data: Vec<ChangeJson<'a>>,
    /// The changed moves whose cooldown cannot bite.
    idle_cooldowns: Vec<IdleCooldownJson<'a>>,
}

/// A cooldown that never keeps a player from what its move does.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "IdleCooldown")]
struct IdleCooldownJson<'a> {
    /// The move's name.
    #[serde(rename = "move")]
    move_name: &'a str,
    /// `within_move`, `within_shared_cooldown` or `stand_in`.
    reason: &'static str,
    /// The move that does the same job sooner, or null.
    stand_in: Option<&'a str>,
}

/// One value that changed.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Change")]
struct ChangeJson<'a> {
    /// The move's name. It is null for a rule, a range, a definition, and a category's value that no move takes.
    #[serde(rename = "move")]
    move_name: Option<&'a str>,
    /// The value's key, such as `cooldown`, `pose[2]` or `ball.drag`.
    field: &'a str,
    /// The value before, as the export has it, or null.
    old: Option<&'a Json>,
    /// The value after, as the export has it, or null.
    new: Option<&'a Json>,
    /// Why it changed: a category's key such as `dribble.cooldown`, or a word such as `edited`.
    cause: &'a str,
    /// Whether the value changed but is still played as the same number of ticks.
    same_ticks: bool,
}

impl Diff<'_> {
    /// The changes as JSON: `changes` for values, and `frame_data` for what they did to play.
    pub fn json(&self) -> String {
        let (mut changes, mut frame_data) = (Vec::new(), Vec::new());
        for (cause, group) in &self.groups {
            let (cause, list) = match cause {
                ChangeCause::Category(_) => (group.head.map_or("", |head| head.key), &mut changes),
                ChangeCause::Recategorised(_) => ("recategorised", &mut changes),
                ChangeCause::Override(..) => ("override", &mut changes),
                ChangeCause::Renamed => ("renamed", &mut changes),
                ChangeCause::Definitions => ("definition", &mut changes),
                ChangeCause::Field(..) => ("field", &mut changes),
                ChangeCause::Edited(_) => ("edited", &mut changes),
                ChangeCause::Added => ("added", &mut changes),
                ChangeCause::Removed => ("removed", &mut changes),
                ChangeCause::Rules => ("rule", &mut changes),
                ChangeCause::Loosened => ("loosened", &mut changes),
                ChangeCause::Tightened => ("tightened", &mut changes),
                ChangeCause::Measured => ("values", &mut frame_data),
                ChangeCause::Drifted => ("simulation", &mut frame_data),
            };
            // A category's own change is listed only if it has no moves to list instead.
            let head = group.head.filter(|head| head.of.is_some() || group.changes.is_empty());
            list.extend(head.iter().chain(&group.changes).map(|change| ChangeJson {
                move_name: change.of.map(|each| each.name.as_str()),
                field: change.key,
                old: change.old.map(|value| &value.json),
                new: change.new.map(|value| &value.json),
                cause,
                same_ticks: change.same_ticks().is_some(),
            }));
        }
        let idle = self.idle_cooldowns.iter().map(|&(each, idle)| IdleCooldownJson {
            move_name: &each.name,
            reason: idle.code(),
            stand_in: if let IdleCooldown::StandIn(other) = idle {
                Some(&other.name)
            } else {
                None
            },
        });
        indented(&DiffDocument { changes, frame_data, idle_cooldowns: idle.collect() })
    }
}
