//! The JSON of the scenarios.

use serde::Serialize;
use setpiece_lab::{ScenarioResult, ScenarioStudy};

use super::{OutputJson, hash};
use crate::lab::document::SCENARIO_CAVEAT;

/// From `lab scenarios`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ScenarioReport"))]
pub(super) struct ScenarioReportJson<'a> {
    /// A reminder that the results come from scripted players.
    note: &'static str,
    /// How often each scenario was played on each playbook.
    trials: u32,
    /// What the starts were drawn from.
    seed: u64,
    /// The hash of OLD.
    playbook_hash: String,
    /// The hash of NEW.
    new_playbook_hash: String,
    /// Each scenario.
    scenarios: Vec<ScenarioJson<'a>>,
}

/// One short contested situation on two playbooks.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Scenario"))]
pub(super) struct ScenarioJson<'a> {
    /// Such as `missed_tackle`.
    name: &'a str,
    /// What is counted, in words.
    outcome: &'a str,
    /// The share of trials with that outcome on OLD. It is null if OLD has no move to try it with.
    old: Option<f64>,
    /// The same on NEW.
    new: Option<f64>,
    /// `new` less `old`.
    difference: Option<f64>,
    /// The lower end of the difference's interval, which is corrected for the number of scenarios.
    low: Option<f64>,
    /// The upper end of that interval.
    high: Option<f64>,
    /// Whether that interval leaves out zero.
    significant: bool,
    /// The moves that were played in it.
    moves: &'a [String],
}

impl<'a> From<&'a ScenarioResult> for ScenarioJson<'a> {
    fn from(result: &'a ScenarioResult) -> Self {
        Self {
            name: &result.name,
            outcome: &result.outcome,
            old: result.old,
            new: result.new,
            difference: result.difference.map(|it| it.value),
            low: result.difference.map(|it| it.low),
            high: result.difference.map(|it| it.high),
            significant: result.significant,
            moves: &result.moves,
        }
    }
}

/// What `setpiece lab scenarios --json` prints.
pub fn scenario_json(study: &ScenarioStudy, results: &[ScenarioResult]) -> String {
    crate::json::pretty(&OutputJson::Scenarios(ScenarioReportJson {
        note: SCENARIO_CAVEAT,
        trials: study.trials,
        seed: study.seed,
        playbook_hash: hash(&study.playbooks[0]),
        new_playbook_hash: hash(&study.playbooks[1]),
        scenarios: results.iter().map(Into::into).collect(),
    }))
}
