//! The result of `lab tune` as JSON.

use serde::Serialize;
use setpiece_lab::{Contribution, Measure, Requirement, TuningResult};

use super::exploit::ExploitJson;
use super::{AnswerJson, ExpectationJson, MetricJson, expectation, hash, lab_json, metrics};

/// From `lab tune`. `matches` and `seed` are those of the confirmation.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Tuning"))]
pub struct TuningJson<'a> {
    /// Whether the values met expect.toml on fresh seeds. If not, they are the nearest that were found.
    passed: bool,
    /// Each value that changes.
    values: Vec<ValueJson<'a>>,
    /// The key of each value that was free to move.
    varied: Vec<&'a str>,
    /// If it did not pass, the metrics whose ranges no values meet together. `win_rate` stands for the
    /// limit on an exploit. It is empty if the matches do not rule every value out.
    conflict: Vec<String>,
    /// What each edit does to each metric that is outside its range today, or without that edit.
    contributions: Vec<ContributionJson<'a>>,
    /// The matches that the values were chosen on.
    search_matches: u64,
    /// The hash of the playbook with those values.
    new_playbook_hash: String,
    /// That playbook against today's.
    metrics: Vec<MetricJson>,
    /// Each range of expect.toml, and what that playbook showed.
    expectations: Vec<ExpectationJson<'a>>,
    /// The search on that playbook. It is null if that was left out, or a range was broken.
    exploit: Option<Box<ExploitJson<'a>>>,
}

/// One value that changes.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "TunedValue"))]
struct ValueJson<'a> {
    /// Such as `dribble.cooldown`.
    key: &'a str,
    /// What it is, in seconds, hertz, studs and degrees.
    old: f64,
    /// What it becomes.
    new: f64,
    /// `new` as it is written in the file.
    text: &'a str,
}

/// What one edit does to one metric, beside the other edits.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Contribution"))]
struct ContributionJson<'a> {
    /// The value that is edited.
    key: &'a str,
    /// The metric, or `win_rate`.
    name: String,
    /// Its value with every other edit.
    without: f64,
    /// Its value with all of them.
    with: f64,
    /// The lower end of the 95% interval of `with` less `without`.
    low: f64,
    /// The upper end of that interval.
    high: f64,
}

fn name(requirement: &Requirement) -> String {
    match &requirement.measure {
        Measure::Metric(metric) => metric.to_string(),
        Measure::WinRate(_) => "win_rate".to_owned(),
    }
}

/// What `setpiece lab tune --json` prints.
pub fn tuning_json(result: &TuningResult) -> String {
    let confirmation = &result.confirmation;
    let (study, exploit, checks) =
        (confirmation.study(), confirmation.exploit(), confirmation.range_checks());
    let values = result.edits().map(|(axis, new)| ValueJson {
        key: &axis.key,
        old: axis.values[axis.today].number,
        new: new.number,
        text: &new.text,
    });
    let contribution = |it: &Contribution| ContributionJson {
        key: &result.axes[it.axis].key,
        name: name(&it.requirement),
        without: it.without,
        with: it.with,
        low: it.difference.low,
        high: it.difference.high,
    };
    let answer = TuningJson {
        passed: result.passed,
        values: values.collect(),
        varied: result.varied.iter().map(|&at| result.axes[at].key.as_str()).collect(),
        conflict: result.conflict.iter().map(name).collect(),
        contributions: result.contributions.iter().map(contribution).collect(),
        search_matches: result.search_matches,
        new_playbook_hash: hash(&study.playbooks[1]),
        metrics: metrics(&confirmation.comparisons()[0]),
        expectations: checks.iter().map(expectation).collect(),
        exploit: exploit
            .as_ref()
            .map(|it| Box::new(ExploitJson::new(it, &study.playbook_edits().rules))),
    };
    lab_json(confirmation, AnswerJson::Tuning(answer))
}
