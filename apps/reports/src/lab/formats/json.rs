//! A study's result as JSON. `schemas/output/lab.schema.json` is made from these types, and their
//! comments are its descriptions.

use serde::Serialize;
use setpiece_lab::{
    Comparison, Evidence, LabelledPlaybook, MetricChange, Question, RangeCheck, StudyResult, Worth,
    WorthSubject, WorthVerdict,
};
use setpiece_playbook::Ticks;

use crate::lab::document::CAVEAT;
use crate::lab::wording::verdict_name;

/// What `setpiece lab --json` prints. Shares run from 0 to 1. A later release may add fields.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(title = "setpiece lab --json"))]
struct LabJson<'a> {
    /// A reminder that the results come from bots.
    note: &'static str,
    /// The matches that each playbook, value, move or category played.
    matches: u32,
    /// Players in each team.
    team_size: u8,
    /// How long each match lasted.
    minutes: f64,
    /// What each match's own seed was drawn from.
    seed: u64,
    /// The hash of the playbook. For `lab OLD NEW`, that of OLD.
    playbook_hash: String,
    #[serde(flatten)]
    answer: AnswerJson<'a>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
enum AnswerJson<'a> {
    /// From `lab OLD NEW`.
    Change {
        /// The seed of NEW's matches.
        new_seed: u64,
        /// The hash of NEW.
        new_playbook_hash: String,
        /// Whether NEW met its expect.toml. It is null if that is for another size of team.
        passed: Option<bool>,
        /// A line for each of OLD's ranges that NEW dropped or widened.
        loosened: &'a [String],
        /// NEW against OLD.
        metrics: Vec<MetricJson>,
        /// Each range of expect.toml, and what was found.
        expectations: Vec<ExpectationJson<'a>>,
    },
    /// From `lab sweep`.
    Sweep {
        /// The name of the value that was swept.
        key: &'a str,
        /// The playbook's own value.
        value: f64,
        /// Each value that was played, from the least.
        points: Vec<SweepPointJson>,
        /// The last value against the first.
        across: Vec<MetricJson>,
    },
    /// From `lab worth`.
    Worth {
        /// Each move or category that was denied, from the most valuable.
        worth: Vec<WorthJson<'a>>,
    },
}

/// One metric on two playbooks.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Metric"))]
struct MetricJson {
    /// Such as `goals` or `uses.Rainbow`.
    name: String,
    /// Its value on the first playbook.
    old: f64,
    /// Its value on the second.
    new: f64,
    /// `new` less `old`.
    difference: f64,
    /// The lower end of the difference's interval, which is corrected for the number of metrics.
    low: f64,
    /// The upper end of that interval.
    high: f64,
    /// Whether that interval leaves out zero.
    significant: bool,
    /// If it may have changed, the matches that would tell.
    matches_needed: Option<u64>,
    /// The lower end of the 95% interval of `new` alone.
    new_low: f64,
    /// The upper end of that interval.
    new_high: f64,
}

/// One range of expect.toml.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Expectation"))]
struct ExpectationJson<'a> {
    /// The metric.
    name: &'a str,
    /// The line of expect.toml that states the range.
    line: usize,
    /// The least that the metric may be.
    min: Option<f64>,
    /// The most that it may be.
    max: Option<f64>,
    /// What was found. It is null, as are `low` and `high`, if there was nothing to measure.
    value: Option<f64>,
    /// The lower end of its interval.
    low: Option<f64>,
    /// The upper end.
    high: Option<f64>,
    /// False if it fails the run.
    passed: bool,
}

/// One value of a sweep.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "SweepPoint"))]
struct SweepPointJson {
    /// The value.
    value: f64,
    /// The hash of the playbook that has it.
    playbook_hash: String,
    /// That playbook against the one that was swept.
    metrics: Vec<MetricJson>,
}

/// How a team does without one move or category.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Worth"))]
struct WorthJson<'a> {
    /// The move or the category.
    name: &'a str,
    /// `move` or `category`.
    kind: &'static str,
    /// Times a match that the other team used it.
    uses: f64,
    /// The win rate of the team without it. A draw is half a win.
    win_rate: f64,
    /// `win_rate` less 0.5.
    difference: f64,
    /// The lower end of the difference's interval, which is corrected for the number denied.
    low: f64,
    /// The upper end of that interval.
    high: f64,
    /// Whether that interval leaves out zero.
    significant: bool,
    /// That team's goals a match, less its opponents'.
    goal_difference: f64,
    /// `dominates`, `essential`, `matters`, `harms`, `unneeded`, `unused` or `unclear`.
    verdict: &'static str,
    /// If the verdict is `unclear`, the matches that would tell.
    matches_needed: Option<u64>,
}

/// What `setpiece lab --json` prints.
pub fn json(result: &StudyResult) -> String {
    let study = result.study();
    crate::json::pretty(&LabJson {
        note: CAVEAT,
        matches: result.matches(),
        team_size: study.conditions.team_size,
        minutes: f64::from(Ticks(study.conditions.ticks).seconds() / 60.0),
        seed: study.conditions.seed,
        playbook_hash: hash(&study.playbooks[0]),
        answer: answer(result),
    })
}

fn answer(result: &StudyResult) -> AnswerJson<'_> {
    let (study, comparisons) = (result.study(), result.comparisons());
    match &study.question {
        Question::Change { new_seed, expectations } => {
            let (applies, all) =
                (expectations.is_for(study.conditions.team_size), result.range_checks());
            AnswerJson::Change {
                new_seed: *new_seed,
                new_playbook_hash: hash(&study.playbooks[1]),
                passed: applies.then(|| !all.iter().any(|check| check.status.fails())),
                loosened: &expectations.loosened,
                metrics: metrics(&comparisons[0]),
                expectations: all.iter().map(expectation).collect(),
            }
        }
        Question::Sweep { key, millionths, .. } => {
            let value = |at: usize| millionths[at] as f64 / 1e6;
            let points = (1..study.playbooks.len()).map(|at| SweepPointJson {
                value: value(at),
                playbook_hash: hash(&study.playbooks[at]),
                metrics: metrics(&comparisons[at - 1]),
            });
            let across = result.last_against_first().iter().flat_map(metrics).collect();
            AnswerJson::Sweep { key, value: value(0), points: points.collect(), across }
        }
        Question::Worth(_) => {
            AnswerJson::Worth { worth: result.worths().iter().map(worth).collect() }
        }
    }
}

fn hash(labelled: &LabelledPlaybook) -> String {
    labelled.playbook.hash().to_string()
}

fn metrics(comparison: &Comparison) -> Vec<MetricJson> {
    let metric = |change: &MetricChange| MetricJson {
        name: change.metric.to_string(),
        old: change.old.value,
        new: change.new.value,
        difference: change.difference.value,
        low: change.difference.low,
        high: change.difference.high,
        significant: change.is_clear(),
        matches_needed: if let Evidence::Possible { matches } = change.evidence {
            Some(matches)
        } else {
            None
        },
        new_low: change.new.low,
        new_high: change.new.high,
    };
    comparison.changes.iter().map(metric).collect()
}

fn expectation<'a>(check: &RangeCheck<'a>) -> ExpectationJson<'a> {
    let [min, max] = check.range.ends();
    ExpectationJson {
        name: &check.range.metric,
        line: check.range.line,
        min,
        max,
        value: check.found.map(|it| it.value),
        low: check.found.map(|it| it.low),
        high: check.found.map(|it| it.high),
        passed: !check.status.fails(),
    }
}

fn worth<'a>(worth: &Worth<'a>) -> WorthJson<'a> {
    let (kind, name) = match worth.subject {
        WorthSubject::Move(name) => ("move", name),
        WorthSubject::Category(name) => ("category", name),
    };
    WorthJson {
        name,
        kind,
        uses: worth.uses,
        win_rate: 0.5 + worth.change.value,
        difference: worth.change.value,
        low: worth.change.low,
        high: worth.change.high,
        significant: worth.change.excludes_zero(),
        goal_difference: worth.goal_difference,
        verdict: verdict_name(worth.verdict),
        matches_needed: if let WorthVerdict::Unclear { matches } = worth.verdict {
            Some(matches)
        } else {
            None
        },
    }
}

#[cfg(test)]
mod tests {
    use std::{env, fs};

    use schemars::generate::SchemaSettings;

    use super::LabJson;

    #[test]
    fn the_published_schema_is_current() {
        let generator = SchemaSettings::draft07().for_serialize().into_generator();
        let schema = crate::json::pretty(&generator.into_root_schema_for::<LabJson<'_>>());
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../schemas/output/lab.schema.json");
        if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            fs::write(path, &schema).unwrap();
        }
        assert!(
            fs::read_to_string(path).unwrap() == schema,
            "lab.schema.json is out of date; run `INSTA_UPDATE=always cargo test -p setpiece-reports`"
        );
    }
}
