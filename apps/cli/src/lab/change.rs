//! The report on a change: what moved, what may have, and then every number.

use setpiece_lab::{Change, Comparison, Evidence, Gate, Outcome};
use setpiece_playbook::expect::{Figure, Metric};

use super::report::{Axis, Block, Report, Row, Section, Table, Tone};
use super::words::{self, Scale, grouped, label, listed, name, signed};

/// Findings about moves that are spelt out. The rest are in the table.
const MAX_MOVE_FINDINGS: usize = 10;
const MAX_LEADS: usize = 4;
/// The change in goals for which a report that finds none says how many matches it would take.
const SMALL_CHANGE: f64 = 0.05;

fn is_of_match(change: &Change) -> bool {
    matches!(change.metric, Metric::Match(_))
}

/// The changes that `keep` wants: those of the whole match first, and each sort from the surest.
fn ranked(comparison: &Comparison, keep: impl Fn(&Change) -> bool) -> Vec<&Change> {
    let mut changes: Vec<_> = comparison.changes.iter().filter(|it| keep(it)).collect();
    changes.sort_by(|a, b| {
        is_of_match(b).cmp(&is_of_match(a)).then(b.strength().total_cmp(&a.strength()))
    });
    changes
}

/// The names of the moves that clearly changed, from the surest.
pub fn moved_most(comparison: &Comparison) -> Vec<&str> {
    let mut names = Vec::new();
    for change in ranked(comparison, Change::is_clear) {
        match &change.metric {
            Metric::Move(_, of) if !names.contains(&of.as_str()) => names.push(of.as_str()),
            _ => {}
        }
    }
    names
}

pub fn report(outcome: &Outcome, new_seed: u64, gate: &Gate) -> Report {
    let (study, comparison) = (outcome.study(), &outcome.comparisons()[0]);
    let clear = ranked(comparison, Change::is_clear);
    let (of_match, of_moves) = clear.split_at(clear.partition_point(|it| is_of_match(it)));
    let mut findings: Vec<_> =
        of_moves.iter().take(MAX_MOVE_FINDINGS).map(|it| finding(it)).collect();
    if let Some(more @ 1..) = of_moves.len().checked_sub(MAX_MOVE_FINDINGS) {
        findings.push(format!("And {more} more, in the table of every move."));
    }
    let leads = ranked(comparison, |it| matches!(it.evidence, Evidence::Lead { .. }));
    let mut doubts: Vec<_> = leads.iter().take(MAX_LEADS).map(|it| finding(it)).collect();
    doubts.extend(blind_spot(comparison));

    let edits = study.edits.iter().map(|edit| name(edit));
    let (verdict, expectations) = super::gate::section(outcome, gate).unzip();
    let rows = |of: bool| comparison.changes.iter().filter(move |it| is_of_match(it) == of);
    let every_move = rows(false).filter(|it| it.old.value > 0.0 || it.new.value > 0.0);
    let (warning, loosened) = super::gate::loosened(gate).unzip();
    let sections = [
        loosened,
        Section::listing("What was changed", edits.collect()),
        Section::listing(
            "What moved in the match",
            of_match.iter().map(|it| finding(it)).collect(),
        ),
        Section::listing("What moved among the moves", findings),
        Section::listing("What more matches would tell", doubts),
        expectations,
        Some(Section::new("The match", [table(rows(true))])),
        Some(Section { is_detail: true, ..Section::new("Every move", [table(every_move)]) }),
    ];
    let seeds = if new_seed == study.conditions.seed { "the same" } else { "different" };
    Report {
        title: format!("{} → {}", name(&study.books[0].label), name(&study.books[1].label)),
        headline: warning.unwrap_or_default()
            + &headline(comparison, of_match, of_moves)
            + &verdict.unwrap_or_default(),
        setting: format!("Each played {}, on {seeds} seeds.", words::matches(outcome)),
        sections: sections.into_iter().flatten().collect(),
        method: format!(
            "The 95% intervals of the changes are widened for the {} metrics tested, so chance \
             alone shows a change in at most about one report in twenty.",
            grouped(comparison.tested as u64)
        ),
    }
}

fn headline(comparison: &Comparison, of_match: &[&Change], of_moves: &[&Change]) -> String {
    let phrase = |change: &&Change| {
        let way = if change.difference.value > 0.0 { "up" } else { "down" };
        format!("{} {way}{}", label(&change.metric).to_lowercase(), size(change))
    };
    // Goals are what a designer asks about first, however sure the rest is.
    let mut first = of_match.to_vec();
    first.sort_by_key(|change| change.metric != Metric::Match(Figure::Goals));
    let mut phrases: Vec<_> = first.iter().take(3).map(phrase).collect();
    if let Some(more @ 1..) = first.len().checked_sub(3) {
        phrases.push(format!("{more} more"));
    }
    match (comparison.identical, of_match, of_moves) {
        (true, ..) => {
            "No change: the two playbooks are the same, and so are their matches.".to_owned()
        }
        (_, [], []) => "No clear change in play.".to_owned(),
        (_, [], _) => {
            "Some moves play differently, but the match did not clearly change.".to_owned()
        }
        _ => format!("Play changed: {}.", listed(&phrases)),
    }
}

/// ` 12%` or ` 3.1 points`, or nothing for a count that was nothing.
fn size(change: &Change) -> String {
    let (by, old) = (change.difference.value.abs() * 100.0, change.old.value);
    match change.metric.is_share() {
        true => format!(" {by:.1} points"),
        false if old > 0.0 => format!(" {:.*}%", usize::from(by / old < 9.5), by / old),
        false => String::new(),
    }
}

fn finding(change: &Change) -> String {
    let (scale, what) = (Scale::of(change), label(&change.metric));
    let [old, new] = [change.old, change.new].map(|it| scale.value(it.value));
    let (size, values) = (size(change), format!("from {old} to {new}{}", scale.unit()));
    let rose = change.difference.value > 0.0;
    if let Evidence::Lead { matches } = change.evidence {
        let (verb, matches) = (if rose { "risen" } else { "fallen" }, grouped(matches));
        return format!(
            "{what} may have {verb}{size}, {values}. About {matches} matches would tell."
        );
    }
    let verb = if rose { "rose" } else { "fell" };
    format!("{what} {verb}{size}, {values} (by {}).", scale.extent(change.difference))
}

/// How large a change in goals could be hiding, if none was found.
fn blind_spot(comparison: &Comparison) -> Option<String> {
    let goals = comparison.changes.iter().find(|it| it.metric == Metric::Match(Figure::Goals))?;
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

fn table<'a>(changes: impl Iterator<Item = &'a Change>) -> Block {
    let row = |change: &Change| {
        let (scale, difference, old) = (Scale::of(change), change.difference, change.old.value);
        let relative = match old > 0.0 {
            true => signed(difference.value * 100.0 / old, 0) + "%",
            false => "–".to_owned(),
        };
        let (remark, tone) = match change.evidence {
            Evidence::Clear if difference.value > 0.0 => ("up", Tone::Clear),
            Evidence::Clear => ("down", Tone::Clear),
            Evidence::Lead { .. } => ("maybe", Tone::Doubtful),
            Evidence::None => ("", Tone::Quiet),
        };
        let (before, after) = (scale.value(old), scale.value(change.new.value));
        let [by, interval] = scale.difference(difference);
        Row {
            cells: vec![label(&change.metric), before, after, by, interval, relative],
            plot: (old > 0.0).then(|| difference.times(1.0 / old)),
            remark: remark.to_owned(),
            tone,
        }
    };
    let rows: Vec<_> = changes.map(row).collect();
    let axis = Axis::around_zero(&rows, "%");
    Block::Table(Table::new(
        &["Per match", "Old", "New", "Change", "95% interval", "Relative"],
        rows,
        Some(axis),
    ))
}
