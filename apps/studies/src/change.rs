//! The studies of `lab OLD NEW` and `lab scenarios`: what a change does to play.

use setpiece_compiler::{Diff, diff};
use setpiece_lab::{
    DEFAULT_MATCHES, DEFAULT_SCENARIO_TRIALS, LabelledPlaybook, MatchConditions, Question,
    ScenarioStudy, Study, StudyExpectations,
};
use setpiece_playbook::expect::Expectations;

use crate::input::StudyInput;

/// Lines of the diff that a report repeats.
const MAX_EDITS: usize = 8;

/// Compares `new` with `old`. `conditions` is given the expectations that `new` must meet.
pub fn change(
    old: &StudyInput<'_>,
    new: &StudyInput<'_>,
    new_seed: Option<u64>,
    searches: bool,
    conditions: impl FnOnce(&Expectations) -> MatchConditions,
) -> Study {
    // A binary has no `expect.toml`, which does not mean that it dropped the old ranges.
    let expected = if new.sources.is_some() { new.expectations } else { old.expectations };
    let changes = diff(&old.values, &new.values);
    let conditions = conditions(expected);
    let new_seed = new_seed.unwrap_or(conditions.seed);
    let expectations = StudyExpectations { loosened: changes.loosened(), ..expected.into() };
    let scenario_trials = scenario_trials(conditions.matches);
    let question = Question::Change { new_seed, expectations, scenario_trials };
    let (playbooks, edits) = (pair(old, new).into(), edit_lines(changes));
    Study { question, playbooks, conditions, edits, searches, stops_early: false }
}

/// Compares `new` with `old` by the scenarios alone.
pub fn scenarios(
    old: &StudyInput<'_>,
    new: &StudyInput<'_>,
    trials: u32,
    seed: u64,
) -> ScenarioStudy {
    let edits = edit_lines(diff(&old.values, &new.values));
    ScenarioStudy { playbooks: pair(old, new), trials, seed, edits }
}

fn pair(old: &StudyInput<'_>, new: &StudyInput<'_>) -> [LabelledPlaybook; 2] {
    [old.labelled().renamed_as_in(new.playbook), new.labelled()]
}

/// A run of fewer matches than usual has fewer trials in proportion.
fn scenario_trials(matches: u32) -> u32 {
    (DEFAULT_SCENARIO_TRIALS * matches.min(DEFAULT_MATCHES) / DEFAULT_MATCHES).max(2)
}

/// Shortens the text of a diff to a line for each edit.
pub(crate) fn edit_lines(changes: Diff<'_>) -> Vec<String> {
    let text =
        if changes.is_empty() { String::new() } else { changes.without_stand_ins().to_string() };
    // Each paragraph is one cause. Its first line is used if it states the edit, and otherwise the
    // lines under it are.
    let mut edits = Vec::new();
    for paragraph in text.split_terminator("\n\n") {
        let mut lines = paragraph.lines().map(str::trim);
        let head = lines.next().unwrap_or_default();
        let owner = head.rsplit_once(": ").map_or(head, |(owner, _)| owner);
        match head.contains('→') || lines.clone().next().is_none() {
            true => edits.push(head.to_owned()),
            // The report lists these separately.
            false if head.starts_with("expect.toml is looser") => {}
            false if head.starts_with("expect.toml") => {
                edits.extend(lines.map(|line| format!("expect.toml: {line}")));
            }
            false if head.ends_with(" cannot bite") => {
                edits.extend(lines.map(|line| format!("{head}, since {line}")));
            }
            false if head.ends_with(" renamed") => {
                edits.extend(lines.map(|line| format!("renamed: {line}")));
            }
            false if head.ends_with(" changed") => edits.extend(lines.map(str::to_owned)),
            false => edits.extend(lines.map(|line| format!("{owner}: {line}"))),
        }
    }
    if edits.len() > MAX_EDITS {
        let more = edits.drain(MAX_EDITS - 1..).count();
        edits.push(format!("and {more} more, which setpiece diff lists"));
    }
    edits
}
