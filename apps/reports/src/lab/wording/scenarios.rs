//! The report on the scenarios, and that part of the report on a change.

use setpiece_lab::{LabelledPlaybook, ScenarioResult, ScenarioStudy};
use setpiece_playbook::counted;

use super::numbers::{grouped, percent, signed, span};
use crate::lab::document::{
    LabReport, PlotAxis, ReportBlock, ReportRow, ReportSection, ReportTable, RowTone,
    SCENARIO_CAVEAT,
};
use crate::lab::user_text::user_text;

/// Scenarios that are spelt out. The rest are in the table.
const MAX_FINDINGS: usize = 6;

/// A line for each scenario that clearly moved, from the most, or that only one playbook can play.
pub fn findings(results: &[ScenarioResult]) -> Vec<String> {
    let size = |it: &ScenarioResult| it.difference.map_or(1.0, |by| by.value.abs());
    let mut moved: Vec<_> = results.iter().filter(|it| has_moved(it)).collect();
    moved.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let line = |ScenarioResult { outcome, old, new, .. }: &ScenarioResult| match (*old, *new) {
        (Some(old), Some(new)) => {
            let way = if new > old { "up" } else { "down" };
            format!("{outcome}: {way} from {} to {}.", percent(old), percent(new))
        }
        (_, None) => format!("{outcome}: the new playbook has no move to try it with."),
        (None, _) => format!("{outcome}: only the new playbook has a move to try it with."),
    };
    let mut lines: Vec<_> = moved.iter().take(MAX_FINDINGS).map(|it| line(it)).collect();
    if let Some(more @ 1..) = moved.len().checked_sub(MAX_FINDINGS) {
        lines.push(format!("And {more} more, in the table of every scenario."));
    }
    lines
}

fn has_moved(result: &ScenarioResult) -> bool {
    result.significant || result.old.is_some() != result.new.is_some()
}

/// A sentence for a headline, if any moved.
pub fn headline(results: &[ScenarioResult]) -> Option<String> {
    let moved = results.iter().filter(|it| has_moved(it)).count();
    (moved > 0).then(|| format!("{moved} of {} moved.", counted(results.len(), "scenario")))
}

/// What to say if none moved.
pub fn none_moved(playbooks: &[LabelledPlaybook], results: &[ScenarioResult]) -> String {
    let widest = results.iter().filter_map(|it| it.difference).map(|it| it.high.max(-it.low));
    if playbooks[0].playbook.hash() == playbooks[1].playbook.hash() {
        "No scenario moved: the two playbooks are the same.".to_owned()
    } else if results.iter().all(|it| it.old == it.new) {
        "The scenarios do not test this change: each came off just as often.".to_owned()
    } else {
        let points = (100.0 * widest.fold(0.0, f64::max)).ceil();
        format!(
            "No scenario clearly moved, though one may have by up to {}.",
            counted(points as usize, "point")
        )
    }
}

pub fn table(results: &[ScenarioResult]) -> ReportSection {
    let row = |result: &ScenarioResult| {
        let [old, new] = [result.old, result.new]
            .map(|it| it.map_or("–".to_owned(), |share| format!("{:.1}%", share * 100.0)));
        let [by, interval] = match result.difference.map(|it| it.times(100.0)) {
            Some(points) => [signed(points.value, 1) + " pts", span(points, 1)],
            None => ["–", "–"].map(str::to_owned),
        };
        let (remark, tone) = match result.difference {
            Some(by) if result.significant && by.value > 0.0 => ("up", RowTone::Clear),
            Some(_) if result.significant => ("down", RowTone::Clear),
            Some(_) => ("", RowTone::Quiet),
            None => ("no move for it", RowTone::Doubtful),
        };
        let cells = vec![result.name.replace('_', " "), old, new, by, interval];
        ReportRow { cells, plot: result.difference, remark: remark.to_owned(), tone }
    };
    let rows: Vec<_> = results.iter().map(row).collect();
    let (axis, head) =
        (PlotAxis::around_zero(&rows, ""), ["Scenario", "Old", "New", "Change", "95% interval"]);
    ReportSection::new(
        "Every scenario",
        [ReportBlock::Table(ReportTable::new(&head, rows, Some(axis)))],
    )
}

/// That report's headline, and a line for each scenario that moved.
pub fn scenario_summary(
    study: &ScenarioStudy,
    results: &[ScenarioResult],
) -> (String, Vec<String>) {
    (headline(results).unwrap_or_else(|| none_moved(&study.playbooks, results)), findings(results))
}

/// The report of `lab scenarios`.
pub fn scenario_report(study: &ScenarioStudy, results: &[ScenarioResult]) -> LabReport {
    let [old, new] = &study.playbooks;
    let (headline, findings) = scenario_summary(study, results);
    let edits = study.edits.iter().map(|edit| user_text(edit));
    let sections = [
        ReportSection::listing("What was changed", edits.collect()),
        ReportSection::listing("What moved", findings),
        Some(table(results)),
    ];
    LabReport {
        title: format!("{} → {}", user_text(&old.label), user_text(&new.label)),
        headline,
        setting: format!(
            "Each scenario was played {} times on each, from the same starts.",
            grouped(study.trials.into())
        ),
        sections: sections.into_iter().flatten().collect(),
        method: format!(
            "A figure is the share of trials that came off. The 95% intervals are widened for the {}.",
            counted(results.len(), "scenario")
        ),
        caveat: SCENARIO_CAVEAT,
    }
}
