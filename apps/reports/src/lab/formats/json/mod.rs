//! A study's result as JSON. `schemas/output/lab.schema.json` is made from these types, and their
//! comments are its descriptions.

mod exploit;
mod scenarios;
mod tuning;

use serde::Serialize;
use setpiece_lab::{
    Comparison, Evidence, Exploit, LabelledPlaybook, MetricChange, Question, RangeCheck,
    ScenarioResult, StudyResult, Worth, WorthSubject, WorthVerdict,
};
use setpiece_playbook::Ticks;

use self::exploit::{AdaptationJson, ExploitJson};
pub use self::scenarios::scenario_json;
use self::scenarios::{ScenarioJson, ScenarioReportJson};
use self::tuning::TuningJson;
pub use self::tuning::tuning_json;
use crate::lab::document::CAVEAT;
use crate::lab::user_text::plain;
use crate::lab::wording::coverage::gaps;
use crate::lab::wording::{failure, verdict_name};

/// What `setpiece lab --json` prints. Shares run from 0 to 1. A later release may add fields.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(title = "setpiece lab --json"))]
#[serde(untagged)]
enum OutputJson<'a> {
    Matches(Box<LabJson<'a>>),
    Scenarios(ScenarioReportJson<'a>),
}

/// From a run that plays matches.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "MatchReport"))]
struct LabJson<'a> {
    /// A reminder that the results come from bots.
    note: &'static str,
    /// The matches that each playbook, value, move or category played. For `lab exploit`, the effort.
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
        /// Whether usual play stopped before its most matches, as its verdict was sure.
        stopped_early: bool,
        /// A line for each of OLD's ranges that NEW dropped or widened.
        loosened: &'a [String],
        /// NEW against OLD.
        metrics: Vec<MetricJson>,
        /// Each range of expect.toml, and what was found.
        expectations: Vec<ExpectationJson<'a>>,
        /// The search on NEW. It is null if that was left out, and then `passed` does not cover the
        /// limit on an exploit.
        exploit: Option<Box<ExploitJson<'a>>>,
        /// Each scenario.
        scenarios: Vec<ScenarioJson<'a>>,
        /// How much of the change the matches put to the test.
        coverage: CoverageJson,
    },
    /// From `lab exploit`.
    Exploit(Box<ExploitJson<'a>>),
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
    /// From `lab tune`.
    Tuning(TuningJson<'a>),
    /// From `lab worth`.
    Worth {
        /// Each move or category that was denied, from the most valuable.
        worth: Vec<WorthJson<'a>>,
        /// The first search. If it `found` a tactic, both teams play that in place of usual play. It
        /// is null if the teams did not adapt.
        first_search: Option<Box<ExploitJson<'a>>>,
    },
}

/// How much of a change the matches put to the test.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Coverage"))]
struct CoverageJson {
    /// True if the playbooks differ, and the matches can say next to nothing about how.
    untested: bool,
    /// The seeds on which any metric differed. It is null if the playbooks played different seeds.
    differing_matches: Option<u32>,
    /// Each move that may play differently.
    edited_moves: Vec<EditedMoveJson>,
    /// A sentence for each part of the change that the matches could not test.
    gaps: Vec<String>,
}

/// A move that was edited, added or removed.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "EditedMove"))]
struct EditedMoveJson {
    /// Its name.
    name: String,
    /// Its uses a match on OLD.
    old_uses: f64,
    /// And on NEW.
    new_uses: f64,
    /// False if bots played it too seldom to judge the edit.
    tested: bool,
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
    /// The smallest difference that the run was likely to find.
    detectable: f64,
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
    /// That file's path from the playbook's folder if a variant inherits the range, or else null.
    inherited_from: Option<&'a str>,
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
    /// The seeds on which any metric differed from those of the one that was swept.
    differing_matches: Option<u32>,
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
    /// What the team made of going without. It is null if the teams did not adapt.
    adaptation: Option<AdaptationJson<'a>>,
}

/// What `setpiece lab --json` prints.
pub fn json(result: &StudyResult) -> String {
    let (exploit, scenarios) = (result.exploit(), result.scenarios());
    lab_json(result, answer(result, exploit.as_ref(), &scenarios))
}

fn lab_json(result: &StudyResult, answer: AnswerJson<'_>) -> String {
    let study = result.study();
    crate::json::pretty(&OutputJson::Matches(Box::new(LabJson {
        note: CAVEAT,
        matches: result.matches(),
        team_size: study.conditions.team_size,
        minutes: f64::from(Ticks(study.conditions.ticks).seconds() / 60.0),
        seed: study.conditions.seed,
        playbook_hash: hash(&study.playbooks[0]),
        answer,
    })))
}

fn answer<'a>(
    result: &'a StudyResult,
    exploit: Option<&'a Exploit<'a>>,
    scenarios: &'a [ScenarioResult],
) -> AnswerJson<'a> {
    let (study, comparisons) = (result.study(), result.comparisons());
    let exploit = exploit.map(|it| Box::new(ExploitJson::new(it, &study.playbook_edits().rules)));
    match &study.question {
        Question::Change { new_seed, expectations, .. } => {
            let (applies, all) =
                (expectations.is_for(study.conditions.team_size), result.range_checks());
            AnswerJson::Change {
                new_seed: *new_seed,
                new_playbook_hash: hash(&study.playbooks[1]),
                passed: applies.then(|| failure(result).is_none()),
                stopped_early: result.is_early(),
                loosened: &expectations.loosened,
                metrics: metrics(&comparisons[0]),
                expectations: all.iter().map(expectation).collect(),
                exploit,
                scenarios: scenarios.iter().map(Into::into).collect(),
                coverage: coverage(result, &comparisons[0]),
            }
        }
        Question::Exploit { .. } => {
            AnswerJson::Exploit(exploit.expect("such a study always searches"))
        }
        Question::Sweep { key, millionths, .. } => {
            let value = |at: usize| millionths[at] as f64 / 1e6;
            let points = (1..study.playbooks.len()).map(|at| SweepPointJson {
                value: value(at),
                playbook_hash: hash(&study.playbooks[at]),
                differing_matches: comparisons[at - 1].differing,
                metrics: metrics(&comparisons[at - 1]),
            });
            let across = result.last_against_first().iter().flat_map(metrics).collect();
            AnswerJson::Sweep { key, value: value(0), points: points.collect(), across }
        }
        Question::Worth(_) => AnswerJson::Worth {
            worth: result.worths().iter().map(worth).collect(),
            first_search: exploit,
        },
    }
}

fn coverage(result: &StudyResult, comparison: &Comparison) -> CoverageJson {
    let coverage = result.coverage(comparison);
    let edited = coverage.edited_moves.iter().map(|(name, [old_uses, new_uses])| EditedMoveJson {
        name: name.clone(),
        old_uses: *old_uses,
        new_uses: *new_uses,
        tested: !coverage.seldom_played.contains(name),
    });
    CoverageJson {
        untested: coverage.is_untested,
        differing_matches: comparison.differing,
        edited_moves: edited.collect(),
        gaps: gaps(&coverage, comparison).iter().map(|it| plain(it)).collect(),
    }
}

fn hash(labelled: &LabelledPlaybook) -> String {
    labelled.hash()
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
        detectable: change.detectable(),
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
        inherited_from: check.range.inherited_from.as_deref(),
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
        adaptation: worth.adaptation.map(Into::into),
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

    use super::OutputJson;

    #[test]
    fn the_published_schema_is_current() {
        let generator = SchemaSettings::draft07().for_serialize().into_generator();
        let schema = crate::json::pretty(&generator.into_root_schema_for::<OutputJson<'_>>());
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
