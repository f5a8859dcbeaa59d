//! The part of a report that checks play against `expect.toml`.

use setpiece_lab::{RangeCheck, RangeStatus, StudyExpectations, StudyResult};
use setpiece_playbook::counted;
use setpiece_playbook::expect::Metric;

use super::metric_labels::{metric_label, move_figure_label};
use super::numbers::{NumberFormat, grouped, minutes};
use crate::lab::document::{ReportBlock, ReportRow, ReportSection, ReportTable, RowTone};
use crate::lab::user_text::user_text;

/// Moves that are listed as breaking one range for every move.
const MAX_BREAKING_MOVES: usize = 10;

/// Ranges that are listed as dropped or widened.
const MAX_LOOSENED: usize = 20;

/// A sentence to start the headline, and the section, if the old playbook's ranges asked more.
pub fn loosened(expected_ranges: &StudyExpectations) -> Option<(String, ReportSection)> {
    let mut lines: Vec<_> =
        expected_ranges.loosened.iter().take(MAX_LOOSENED).map(|it| user_text(it)).collect();
    if let Some(more @ 1..) = expected_ranges.loosened.len().checked_sub(MAX_LOOSENED) {
        lines.push(format!("And {more} more, which setpiece diff lists."));
    }
    let places = counted(expected_ranges.loosened.len(), "place");
    let warning = format!("expect.toml was loosened in {places}. ");
    Some((warning, ReportSection::listing("Ranges that were dropped or widened", lines)?))
}

/// A sentence to end the headline, and the section. There are neither if nothing is expected.
pub fn section(
    result: &StudyResult,
    expected_ranges: &StudyExpectations,
) -> Option<(String, ReportSection)> {
    let (range_checks, run) = (result.range_checks(), result.study().conditions);
    let title = "Expectations";
    if let Some(size) = expected_ranges.team_size.filter(|&size| size != run.team_size) {
        let text = format!("Not checked: expect.toml is for {size} v {size}.");
        return Some((
            format!(" It was not held to expect.toml, which is for {size} v {size}."),
            ReportSection::new(title, [ReportBlock::Text(text)]),
        ));
    }
    let count = |wanted: fn(RangeStatus) -> bool| {
        range_checks.iter().filter(|it| wanted(it.status)).count()
    };
    let verdict = match (count(RangeStatus::fails), count(|it| it == RangeStatus::Inconclusive)) {
        _ if range_checks.is_empty() => return None,
        (0, 0) if count(|it| it == RangeStatus::Unmeasured) > 0 => {
            " It meets every expectation that could be measured.".to_owned()
        }
        (0, 0) => " Every expectation is met.".to_owned(),
        (0, _) => " The run is too short to settle its expectations.".to_owned(),
        (broken, _) => format!(" It breaks {}.", counted(broken, "expectation")),
    };

    let together = |a: &RangeCheck<'_>, b: &RangeCheck<'_>| match (&a.metric, &b.metric) {
        (Metric::Move(x, _), Metric::Move(y, _)) => {
            x == y && a.range.of_every_move && b.range.of_every_move
        }
        _ => false,
    };
    let mut rows = Vec::new();
    for group in range_checks.chunk_by(together) {
        // Of a range for every move, it is enough to see those that break it, or else the nearest.
        let mut group: Vec<_> = group.iter().collect();
        group.sort_by(|a, b| {
            b.status.fails().cmp(&a.status.fails()).then(slack(a).total_cmp(&slack(b)))
        });
        let shown =
            group.iter().filter(|it| it.status.fails()).count().clamp(1, MAX_BREAKING_MOVES);
        rows.extend(group[..shown].iter().map(|check| row(check)));
    }
    let head = ["In expect.toml", "Line", "Expected", "Found", "Interval"];
    let mut blocks = vec![ReportBlock::Table(ReportTable::new(&head, rows, None))];
    if let Some(ticks) = expected_ranges.ticks.filter(|&ticks| ticks != run.ticks) {
        blocks.push(ReportBlock::Text(format!(
            "Counts are scaled to a match of {}.",
            minutes(ticks)
        )));
    }
    if run.matches < expected_ranges.enough_matches {
        let enough = grouped(expected_ranges.enough_matches.into());
        blocks.push(ReportBlock::Text(format!(
            "With fewer than {enough} matches, a range is broken only if the whole interval is outside it."
        )));
    }
    Some((verdict, ReportSection::new(title, blocks)))
}

/// How far inside its range a result is. It is negative outside.
fn slack(check: &RangeCheck<'_>) -> f64 {
    let ([min, max], Some(found)) = (check.range.ends(), check.found) else { return f64::MAX };
    let room = [min.map(|min| found.value - min), max.map(|max| max - found.value)];
    room.into_iter().flatten().fold(f64::MAX, f64::min)
}

fn row(check: &RangeCheck<'_>) -> ReportRow {
    let RangeCheck { range, metric, found, status } = check;
    let end = |end: f64| match metric.is_share() {
        true => format!("{}%", (end * 1e6).round() / 1e4),
        false => end.to_string(),
    };
    let expected = match range.ends().map(|it| it.map(end)) {
        [Some(min), Some(max)] => format!("{min} to {max}"),
        [Some(min), None] => format!("at least {min}"),
        [None, max] => format!("at most {}", max.unwrap_or_default()),
    };
    let what = match metric {
        Metric::Move(figure, of) if range.of_every_move && !status.fails() => {
            move_figure_label(*figure, &format!("any move ({})", user_text(of)))
        }
        _ => metric_label(metric),
    };
    let (remark, tone) = match status {
        RangeStatus::Unmeasured => ("nothing to measure", RowTone::Doubtful),
        RangeStatus::Met => ("met", RowTone::Quiet),
        RangeStatus::NarrowlyMet => ("met, but too close to be sure", RowTone::Doubtful),
        RangeStatus::Inconclusive => ("outside, perhaps by chance", RowTone::Doubtful),
        RangeStatus::NarrowlyBroken => {
            ("BROKEN, though more matches may clear it", RowTone::Failed)
        }
        RangeStatus::Missing => ("BROKEN: it never happened", RowTone::Failed),
        RangeStatus::Broken => ("BROKEN", RowTone::Failed),
    };
    let [value, interval] = found.map_or(["–", "–"].map(str::to_owned), |found| {
        let format = NumberFormat::new(metric, found.value);
        [format.value(found.value), format.range(found)]
    });
    let cells = vec![what, range.line.to_string(), expected, value, interval];
    ReportRow { cells, plot: None, remark: remark.to_owned(), tone }
}
