//! The report on a change: what moved, what may have, and then every number.

use setpiece_lab::{
    Comparison, Evidence, MetricChange, ScenarioResult, Study, StudyExpectations, StudyResult,
};
use setpiece_playbook::expect::{Figure, KnownMetric, Metric};

use super::metric_labels::metric_label;
use super::numbers::{NumberFormat, grouped, listed, matches_played, signed};
use super::{coverage, expectations, exploit, scenarios};
use crate::lab::document::{
    CAVEAT, LabReport, PlotAxis, ReportBlock, ReportRow, ReportSection, ReportTable, RowTone,
};
use crate::lab::user_text::user_text;

/// Findings about moves that are spelt out. The rest are in the table.
const MAX_MOVE_FINDINGS: usize = 10;
const MAX_POSSIBLE_CHANGES: usize = 4;
/// A rise of more per cent than this is told by its two values alone.
const MOST_PERCENT: f64 = 1000.0;
/// The change in goals for which a report that finds none says how many matches it would take.
const SMALL_CHANGE: f64 = 0.05;
const ROWS_SO_FAR: usize = 5;
const GOALS: Metric = Metric::Match(Figure::Goals);

/// The changes that `keep` wants: those of the whole match first, and each group from the surest.
pub fn ranked(comparison: &Comparison, keep: impl Fn(&MetricChange) -> bool) -> Vec<&MetricChange> {
    let mut changes: Vec<_> = comparison.changes.iter().filter(|it| keep(it)).collect();
    changes.sort_by(|a, b| {
        b.is_of_match().cmp(&a.is_of_match()).then(b.strength().total_cmp(&a.strength()))
    });
    changes
}

/// The names of the moves that clearly changed, from the surest.
pub fn most_changed_moves(comparison: &Comparison) -> Vec<&str> {
    let mut names = Vec::new();
    for change in ranked(comparison, MetricChange::is_clear) {
        match change.metric.known() {
            KnownMetric::Move(_, name) if !names.contains(&name) => names.push(name),
            KnownMetric::Move(..) | KnownMetric::Match(_) | KnownMetric::Category(_) => {}
        }
    }
    names
}

/// The title, and the sections that need no match: the ranges that were loosened, the edits and the
/// scenarios. If there were no scenarios, nothing comes sooner than the rest.
pub fn opening(study: &Study, trials: &[ScenarioResult]) -> (String, [Option<ReportSection>; 3]) {
    let (edits, mut moved) =
        (study.edits.iter().map(|edit| user_text(edit)), scenarios::findings(trials));
    if moved.is_empty() && !trials.is_empty() {
        moved.push(scenarios::none_moved(&study.playbooks, trials));
    }
    let sections = [
        study.expectations().and_then(expectations::loosened).map(|it| it.1),
        ReportSection::listing("What was changed", edits.collect()),
        ReportSection::listing("What moved in the scenarios", moved),
    ];
    let is_in_opening = !trials.is_empty();
    let [old, new] = [0, 1].map(|at| user_text(&study.playbooks[at].label));
    let sections = sections.map(|it| Some(ReportSection { is_in_opening, ..it? }));
    (format!("{old} → {new}"), sections)
}

/// Goals, what has moved most and the ranges, while matches are still being played.
pub fn so_far(result: &StudyResult) -> ReportSection {
    let comparison = &result.comparisons()[0];
    let others = ranked(comparison, |it| it.is_of_match() && it.metric != GOALS);
    let shown = goals(comparison).into_iter().chain(others).take(ROWS_SO_FAR);
    let ranges = expectations::so_far(&result.range_checks());
    let title = format!("So far, after {} matches", grouped(result.matches().into()));
    ReportSection::new(title, [table(shown)].into_iter().chain(ranges.map(ReportBlock::Text)))
}

pub fn report(result: &StudyResult, new_seed: u64, expected: &StudyExpectations) -> LabReport {
    let (study, comparison) = (result.study(), &result.comparisons()[0]);
    let clear = ranked(comparison, MetricChange::is_clear);
    let (of_match, of_moves) = clear.split_at(clear.partition_point(|it| it.is_of_match()));
    let mut findings: Vec<_> =
        of_moves.iter().take(MAX_MOVE_FINDINGS).map(|it| finding(it)).collect();
    if let Some(more @ 1..) = of_moves.len().checked_sub(MAX_MOVE_FINDINGS) {
        findings.push(format!("And {more} more, in the table of every move."));
    }
    let possible = ranked(comparison, |it| matches!(it.evidence, Evidence::Possible { .. }));
    let mut unsettled: Vec<_> =
        possible.iter().take(MAX_POSSIBLE_CHANGES).map(|it| finding(it)).collect();
    unsettled.extend(undetectable_change(comparison));

    let (search, trials, tested) =
        (result.exploit(), result.scenarios(), result.coverage(comparison));
    let is_main = search.as_ref().is_some_and(exploit::is_main_finding);
    let tactic = search.as_ref().and_then(exploit::headline);
    let searched = search.iter().flat_map(|it| exploit::sections(result, it)).map(Some);
    let (leading, trailing): (Vec<_>, Vec<_>) = searched.partition(|_| is_main);

    let (title, [loosened, edits, in_scenarios]) = opening(study, &trials);
    let (verdict, ranges) = expectations::section(result, search.as_ref()).unzip();
    let rows = |of: bool| comparison.changes.iter().filter(move |it| it.is_of_match() == of);
    let every_move = rows(false).filter(|it| it.old.value > 0.0 || it.new.value > 0.0);
    let warning = expectations::loosened(expected).map(|it| it.0);
    let first = [loosened, edits];
    let findings = [
        ReportSection::listing(
            "What the matches could not test",
            coverage::gaps(&tested, comparison),
        ),
        ReportSection::listing(
            "What moved in the match",
            of_match.iter().map(|it| finding(it)).collect(),
        ),
        ReportSection::listing("What moved among the moves", findings),
        in_scenarios,
        ReportSection::listing("What more matches would tell", unsettled)
            .filter(|_| !tested.is_untested),
    ];
    let tables = [
        ranges,
        Some(ReportSection::new("The match", [table(rows(true))])),
        Some(ReportSection {
            is_detail: true,
            ..ReportSection::new("Every move", [table(every_move)])
        }),
        (!trials.is_empty())
            .then(|| ReportSection { is_detail: true, ..scenarios::table(&trials) }),
    ];
    let sections = first.into_iter().chain(leading).chain(findings).chain(trailing).chain(tables);
    let play = match tested.is_untested {
        true if is_main => "Usual play does not test this change.".to_owned(),
        true => "The bots' matches cannot test this change.".to_owned(),
        false => headline(comparison, of_match, of_moves),
    };
    let mut sentences = [Some(play), scenarios::headline(&trials), tactic];
    sentences.rotate_right(usize::from(is_main));
    let unsearched = if search.is_some() { "" } else { " There was no search for an exploit." };
    let seeds = if new_seed == study.conditions.seed { "the same" } else { "different" };
    LabReport {
        title,
        headline: warning.unwrap_or_default()
            + &sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
            + &verdict.unwrap_or_default(),
        setting: format!(
            "Each played {}, on {seeds} seeds.{}{unsearched}",
            matches_played(result),
            stopped(result)
        ),
        sections: sections.flatten().collect(),
        method: format!(
            "The 95% intervals of the changes are widened for the {} metrics tested, so chance \
             alone shows a change in at most about one report in twenty.",
            grouped(comparison.tested as u64)
        ),
        caveat: CAVEAT,
    }
}

/// A sentence to follow another, if usual play stopped early.
fn stopped(result: &StudyResult) -> String {
    match result.is_early() {
        true => format!(
            " It stopped there as the verdict was sure; --matches {} measures more finely.",
            result.study().conditions.matches
        ),
        false => String::new(),
    }
}

fn headline(
    comparison: &Comparison,
    of_match: &[&MetricChange],
    of_moves: &[&MetricChange],
) -> String {
    let phrase = |change: &&MetricChange| {
        let way = if change.difference.value > 0.0 { "up" } else { "down" };
        format!("{} {way}{}", metric_label(&change.metric).to_lowercase(), size(change))
    };
    // Goals come first even if other changes are surer, since designers care most about them.
    let mut first = of_match.to_vec();
    first.sort_by_key(|change| change.metric != GOALS);
    let mut phrases: Vec<_> = first.iter().take(3).map(phrase).collect();
    if let Some(more @ 1..) = first.len().checked_sub(3) {
        phrases.push(format!("{more} more"));
    }
    match (comparison.identical, of_match, of_moves) {
        (true, ..) => {
            "No change: the two playbooks are the same, and so are their matches.".to_owned()
        }
        (_, [], []) => format!("Nothing clearly moved in usual play{}.", blind_to(comparison)),
        (_, [], _) => format!(
            "Some moves play differently. The match as a whole did not clearly move{}.",
            blind_to(comparison)
        ),
        _ => format!("Play changed: {}.", listed(&phrases)),
    }
}

fn goals(comparison: &Comparison) -> Option<&MetricChange> {
    comparison.changes.iter().find(|it| it.metric == GOALS)
}

/// The end of a sentence that reports no finding: how large a change the run would have seen.
fn blind_to(comparison: &Comparison) -> String {
    match goals(comparison).map(|it| it.detectable() / it.old.value) {
        Some(share) if share < 1.0 => {
            format!(", though a change in goals of under {:.0}% could be missed", share * 100.0)
        }
        _ => ", but the run is too short to tell".to_owned(),
    }
}

/// ` 12%` or ` 3.1 points`, or an empty string for a count that was zero or next to it.
fn size(change: &MetricChange) -> String {
    let (by, old) = (change.difference.value.abs() * 100.0, change.old.value);
    match change.metric.is_share() {
        true => format!(" {by:.1} points"),
        false if by < MOST_PERCENT * old => {
            format!(" {:.*}%", usize::from(by / old < 9.5), by / old)
        }
        false => String::new(),
    }
}

pub fn finding(change: &MetricChange) -> String {
    let (format, what) = (NumberFormat::of(change), metric_label(&change.metric));
    let [old, new] = [change.old, change.new].map(|it| format.value(it.value));
    let (size, values) = (size(change), format!("from {old} to {new}{}", format.unit()));
    let rose = change.difference.value > 0.0;
    if let Evidence::Possible { matches } = change.evidence {
        let (verb, matches) = (if rose { "risen" } else { "fallen" }, grouped(matches));
        return format!(
            "{what} may have {verb}{size}, {values}. About {matches} matches would tell."
        );
    }
    let verb = if rose { "rose" } else { "fell" };
    format!("{what} {verb}{size}, {values} (by {}).", format.extent(change.difference))
}

/// How large a change in goals could have been missed, if none was found.
pub fn undetectable_change(comparison: &Comparison) -> Option<String> {
    let goals = goals(comparison)?;
    let (old, hidden) = (goals.old.value, goals.detectable());
    if comparison.identical || goals.evidence != Evidence::None || hidden < SMALL_CHANGE * old {
        return None;
    }
    Some(match hidden < old {
        true => format!(
            "A change in goals of under {:.0}% could have been missed. About {} matches would show one of {:.0}%.",
            100.0 * hidden / old,
            grouped(goals.matches_to_find(SMALL_CHANGE * old)),
            100.0 * SMALL_CHANGE,
        ),
        false => {
            "There were too few goals to tell anything about them. Play more matches.".to_owned()
        }
    })
}

fn table<'a>(changes: impl Iterator<Item = &'a MetricChange>) -> ReportBlock {
    let row = |change: &MetricChange| {
        let (format, difference, old) =
            (NumberFormat::of(change), change.difference, change.old.value);
        let relative = match old > 0.0 {
            true => signed(difference.value * 100.0 / old, 0) + "%",
            false => "–".to_owned(),
        };
        let (remark, tone) = match change.evidence {
            Evidence::Clear if difference.value > 0.0 => ("up", RowTone::Clear),
            Evidence::Clear => ("down", RowTone::Clear),
            Evidence::Possible { .. } => ("maybe", RowTone::Doubtful),
            Evidence::None => ("", RowTone::Quiet),
        };
        let (before, after) = (format.value(old), format.value(change.new.value));
        let [by, interval] = format.difference(difference);
        ReportRow {
            cells: vec![metric_label(&change.metric), before, after, by, interval, relative],
            plot: (old > 0.0).then(|| difference.times(1.0 / old)),
            remark: remark.to_owned(),
            tone,
        }
    };
    let rows: Vec<_> = changes.map(row).collect();
    let axis = PlotAxis::around_zero(&rows, "%");
    ReportBlock::Table(ReportTable::new(
        &["Per match", "Old", "New", "Change", "95% interval", "Relative"],
        rows,
        Some(axis),
    ))
}
