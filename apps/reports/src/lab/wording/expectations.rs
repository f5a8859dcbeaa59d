//! The part of a report that checks play against `expect.toml`.

use setpiece_lab::{
    Estimate, Exploit, ExploitLimit, Question, RangeCheck, RangeStatus, Study, StudyExpectations,
    StudyResult,
};
use setpiece_playbook::counted;
use setpiece_playbook::expect::Metric;

use super::exploit::breach;
use super::metric_labels::{metric_label, move_figure_label};
use super::numbers::{NumberFormat, grouped, listed_up_to, minutes};
use crate::lab::document::{ReportBlock, ReportRow, ReportSection, ReportTable, RowTone};
use crate::lab::user_text::{plain, user_text};

/// Moves that are listed as breaking one range for every move.
const MAX_BREAKING_MOVES: usize = 10;

/// Ranges that are listed as dropped or widened.
const MAX_LOOSENED: usize = 20;
const MAX_NAMED_SO_FAR: usize = 3;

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

/// Why the run fails, if it does.
pub fn failure(result: &StudyResult) -> Option<String> {
    let broken = result.range_checks().iter().filter(|check| check.status.fails()).count();
    let ranges = (broken > 0).then(|| format!("play is outside {}", counted(broken, "range")));
    let reasons = [result.exploit().as_ref().and_then(breach), ranges].into_iter().flatten();
    let reasons: Vec<_> = reasons.map(|it| plain(&it) + " of `expect.toml`").collect();
    (!reasons.is_empty()).then(|| reasons.join(", and "))
}

/// A share as `expect.toml` would have it.
pub fn exact_percent(share: f64) -> String {
    format!("{}%", (share * 1e6).round() / 1e4)
}

/// A sentence to end the headline, and the section. There are neither if nothing is expected.
pub fn section(
    result: &StudyResult,
    exploit: Option<&Exploit<'_>>,
) -> Option<(String, ReportSection)> {
    let (study, range_checks) = (result.study(), result.range_checks());
    let (expected_ranges, run) = (study.expectations()?, study.conditions);
    let is_search = matches!(study.question, Question::Exploit { .. });
    if is_search && expected_ranges.exploit.is_none() {
        return None;
    }
    let title = "Expectations";
    if let Some(size) = expected_ranges.team_size.filter(|&size| size != run.team_size) {
        let text = format!("Not checked: expect.toml is for {size} v {size}.");
        return Some((
            format!(" It was not held to expect.toml, which is for {size} v {size}."),
            ReportSection::new(title, [ReportBlock::Text(text)]),
        ));
    }
    let statuses = range_checks.iter().map(|it| it.status);
    let statuses: Vec<_> =
        statuses.chain(exploit.and_then(|it| Some(it.check.as_ref()?.1))).collect();
    let count = |wanted: fn(RangeStatus) -> bool| statuses.iter().filter(|&&it| wanted(it)).count();
    let is_unchecked = expected_ranges.exploit.is_some() && exploit.is_none();
    let mut verdict = match (count(RangeStatus::fails), count(|it| it == RangeStatus::Inconclusive))
    {
        _ if statuses.is_empty() && is_unchecked => String::new(),
        _ if statuses.is_empty() => return None,
        (0, 0) if is_search => " It is within the limit in expect.toml.".to_owned(),
        (0, 0) if count(|it| it == RangeStatus::Unmeasured) > 0 => {
            " It meets every expectation that could be measured.".to_owned()
        }
        (0, 0) if is_unchecked => " Every range is met.".to_owned(),
        (0, 0) => " Every expectation is met.".to_owned(),
        (0, _) => " The run is too short to settle its expectations.".to_owned(),
        _ if is_search => " That breaks the limit in expect.toml.".to_owned(),
        (broken, _) => format!(" It breaks {}.", counted(broken, "expectation")),
    };
    if is_unchecked {
        verdict += " The limit on exploits was not checked.";
    }

    let together = |a: &RangeCheck<'_>, b: &RangeCheck<'_>| match (&a.metric, &b.metric) {
        (Metric::Move(x, _), Metric::Move(y, _)) => {
            x == y && a.range.of_every_move && b.range.of_every_move
        }
        _ => false,
    };
    let mut rows =
        Vec::from_iter(expected_ranges.exploit.as_ref().map(|it| exploit_row(it, exploit)));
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
    blocks.extend(scaling(study).filter(|_| !is_search));
    if run.matches < expected_ranges.enough_matches {
        let enough = grouped(expected_ranges.enough_matches.into());
        blocks.push(ReportBlock::Text(format!(
            "With fewer than {enough} matches, a range is broken only if the whole interval is outside it."
        )));
    }
    Some((verdict, ReportSection::new(title, blocks)))
}

/// A note under counts that are not for the length of match that was played.
pub fn scaling(study: &Study) -> Option<ReportBlock> {
    let ticks = study.expectations()?.ticks.filter(|&ticks| ticks != study.conditions.ticks)?;
    Some(ReportBlock::Text(format!("Counts are scaled to a match of {}.", minutes(ticks))))
}

/// How the ranges stand while matches are still being played, if there are any.
pub fn so_far(checks: &[RangeCheck<'_>]) -> Option<String> {
    let labels = |wanted: fn(RangeStatus) -> bool| {
        let found = checks.iter().filter(|it| wanted(it.status));
        let labels: Vec<_> = found.map(|it| metric_label(&it.metric)).collect();
        (!labels.is_empty()).then(|| listed_up_to(labels, MAX_NAMED_SO_FAR))
    };
    let broken = labels(RangeStatus::fails).map(|it| format!("Outside expect.toml: {it}."));
    let unsure = labels(|it| !it.fails() && !it.is_sure()).map(|it| format!("Not yet sure: {it}."));
    let sentences: Vec<_> = broken.into_iter().chain(unsure).collect();
    let met = || (!checks.is_empty()).then(|| "Every range is met.".to_owned());
    if sentences.is_empty() { met() } else { Some(sentences.join(" ")) }
}

/// A range's line, with its file if that is a parent's.
pub fn line(line: usize, inherited_from: Option<&str>) -> String {
    inherited_from.map_or(line.to_string(), |file| format!("{line} of {}", user_text(file)))
}

/// How far inside its range a result is. It is negative outside.
fn slack(check: &RangeCheck<'_>) -> f64 {
    let ([min, max], Some(found)) = (check.range.ends(), check.found) else { return f64::MAX };
    let room = [min.map(|min| found.value - min), max.map(|max| max - found.value)];
    room.into_iter().flatten().fold(f64::MAX, f64::min)
}

/// `1.4 to 2.5`, or `at most 40%`.
pub fn expected(ends: [Option<f64>; 2], is_share: bool) -> String {
    let end = |end: f64| if is_share { exact_percent(end) } else { end.to_string() };
    match ends.map(|it| it.map(end)) {
        [Some(min), Some(max)] => format!("{min} to {max}"),
        [Some(min), None] => format!("at least {min}"),
        [None, max] => format!("at most {}", max.unwrap_or_default()),
    }
}

fn row(check: &RangeCheck<'_>) -> ReportRow {
    let RangeCheck { range, metric, found, status } = check;
    let expected = expected(range.ends(), metric.is_share());
    let what = match metric {
        Metric::Move(figure, of) if range.of_every_move && !status.fails() => {
            move_figure_label(*figure, &format!("any move ({})", user_text(of)))
        }
        _ => metric_label(metric),
    };
    let (remark, tone) = remark(*status);
    let [value, interval] = found.map_or(["–", "–"].map(str::to_owned), |found| {
        let format = NumberFormat::new(metric, found.value);
        [format.value(found.value), format.range(found)]
    });
    let cells =
        vec![what, line(range.line, range.inherited_from.as_deref()), expected, value, interval];
    ReportRow { cells, plot: None, remark: remark.to_owned(), tone }
}

/// Without an `exploit`, the search was left out.
fn exploit_row(limit: &ExploitLimit, exploit: Option<&Exploit<'_>>) -> ReportRow {
    let share = |share: f64| format!("{:.1}%", share * 100.0);
    let [value, interval] = match exploit.map(|it| it.win_rate) {
        Some(Estimate { value, low, high }) => {
            [share(value), format!("{} to {}", share(low), share(high))]
        }
        None => ["–", "–"].map(str::to_owned),
    };
    let (held_to, status) =
        exploit.and_then(|it| it.check.as_ref()).map(|it| (&it.0, it.1)).unzip();
    let (remark, tone) = status.map_or(("not checked", RowTone::Doubtful), remark);
    let held_to = held_to.unwrap_or(limit);
    let scaled = if held_to == limit { "" } else { ", at this length" };
    let (what, expected) = (
        format!("Win rate of the best tactic{scaled}"),
        format!("at most {}", exact_percent(held_to.max())),
    );
    let cells =
        vec![what, line(limit.line, limit.inherited_from.as_deref()), expected, value, interval];
    ReportRow { cells, plot: None, remark: remark.to_owned(), tone }
}

fn remark(status: RangeStatus) -> (&'static str, RowTone) {
    match status {
        RangeStatus::Unmeasured => ("nothing to measure", RowTone::Doubtful),
        RangeStatus::Met => ("met", RowTone::Quiet),
        RangeStatus::NarrowlyMet => ("met, but too close to be sure", RowTone::Doubtful),
        RangeStatus::Inconclusive => ("outside, perhaps by chance", RowTone::Doubtful),
        RangeStatus::NarrowlyBroken => {
            ("BROKEN, though more matches may clear it", RowTone::Failed)
        }
        RangeStatus::Missing => ("BROKEN: it never happened", RowTone::Failed),
        RangeStatus::Broken => ("BROKEN", RowTone::Failed),
    }
}
