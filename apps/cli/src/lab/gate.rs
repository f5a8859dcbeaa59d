//! The part of a report that holds play to `expect.toml`.

use setpiece_lab::{Check, Gate, Outcome, Standing};
use setpiece_playbook::expect::Metric;

use super::report::{Block, Row, Section, Table, Tone};
use super::words::{Scale, grouped, label, minutes, name, of_move};
use crate::output::counted;

/// Moves that are listed as breaking one range for every move.
const MAX_BREAKERS: usize = 10;

/// Ranges that are listed as dropped or widened.
const MAX_LOOSENED: usize = 20;

/// A sentence to start the headline, and the section, if the old playbook's ranges asked more.
pub fn loosened(gate: &Gate) -> Option<(String, Section)> {
    let mut lines: Vec<_> = gate.loosened.iter().take(MAX_LOOSENED).map(|it| name(it)).collect();
    if let Some(more @ 1..) = gate.loosened.len().checked_sub(MAX_LOOSENED) {
        lines.push(format!("And {more} more, which setpiece diff lists."));
    }
    let places = counted(gate.loosened.len(), "place");
    let warning = format!("expect.toml was loosened in {places}. ");
    Some((warning, Section::listing("Ranges that were dropped or widened", lines)?))
}

/// A sentence to end the headline, and the section. There are neither if nothing is expected.
pub fn section(outcome: &Outcome, gate: &Gate) -> Option<(String, Section)> {
    let (checks, run) = (outcome.checks(), outcome.study().conditions);
    let title = "Expectations";
    if let Some(size) = gate.team_size.filter(|&size| size != run.team_size) {
        let text = format!("Not checked: expect.toml is for {size} v {size}.");
        return Some((
            format!(" It was not held to expect.toml, which is for {size} v {size}."),
            Section::new(title, [Block::Text(text)]),
        ));
    }
    let count =
        |wanted: fn(Standing) -> bool| checks.iter().filter(|it| wanted(it.standing)).count();
    let verdict = match (count(Standing::fails), count(|it| it == Standing::Excused)) {
        _ if checks.is_empty() => return None,
        (0, 0) if count(|it| it == Standing::Unmeasured) > 0 => {
            " It meets every expectation that could be measured.".to_owned()
        }
        (0, 0) => " Every expectation is met.".to_owned(),
        (0, _) => " The run is too short to settle its expectations.".to_owned(),
        (broken, _) => format!(" It breaks {}.", counted(broken, "expectation")),
    };

    let together = |a: &Check<'_>, b: &Check<'_>| match (&a.metric, &b.metric) {
        (Metric::Move(x, _), Metric::Move(y, _)) => {
            x == y && a.limit.of_every_move && b.limit.of_every_move
        }
        _ => false,
    };
    let mut rows = Vec::new();
    for group in checks.chunk_by(together) {
        // Of a range for every move, it is enough to see those that break it, or else the nearest.
        let mut group: Vec<_> = group.iter().collect();
        group.sort_by(|a, b| {
            b.standing.fails().cmp(&a.standing.fails()).then(slack(a).total_cmp(&slack(b)))
        });
        let shown = group.iter().filter(|it| it.standing.fails()).count().clamp(1, MAX_BREAKERS);
        rows.extend(group[..shown].iter().map(|check| row(check)));
    }
    let head = ["In expect.toml", "Line", "Expected", "Found", "Interval"];
    let mut blocks = vec![Block::Table(Table::new(&head, rows, None))];
    if let Some(ticks) = gate.ticks.filter(|&ticks| ticks != run.ticks) {
        blocks.push(Block::Text(format!("Counts are scaled to a match of {}.", minutes(ticks))));
    }
    if run.matches < gate.enough_matches {
        let enough = grouped(gate.enough_matches.into());
        blocks.push(Block::Text(format!(
            "With fewer than {enough} matches, a range is broken only if the whole interval is outside it."
        )));
    }
    Some((verdict, Section::new(title, blocks)))
}

/// How far inside its range a result is. It is negative outside.
fn slack(check: &Check<'_>) -> f64 {
    let ([min, max], Some(found)) = (check.limit.ends(), check.found) else { return f64::MAX };
    let room = [min.map(|min| found.value - min), max.map(|max| max - found.value)];
    room.into_iter().flatten().fold(f64::MAX, f64::min)
}

fn row(check: &Check<'_>) -> Row {
    let Check { limit, metric, found, standing } = check;
    let end = |end: f64| match metric.is_share() {
        true => format!("{}%", (end * 1e6).round() / 1e4),
        false => end.to_string(),
    };
    let expected = match limit.ends().map(|it| it.map(end)) {
        [Some(min), Some(max)] => format!("{min} to {max}"),
        [Some(min), None] => format!("at least {min}"),
        [None, max] => format!("at most {}", max.unwrap_or_default()),
    };
    let what = match metric {
        Metric::Move(figure, of) if limit.of_every_move && !standing.fails() => {
            of_move(*figure, &format!("any move ({})", name(of)))
        }
        _ => label(metric),
    };
    let (remark, tone) = match standing {
        Standing::Unmeasured => ("nothing to measure", Tone::Doubtful),
        Standing::Met => ("met", Tone::Quiet),
        Standing::NarrowlyMet => ("met, but too close to be sure", Tone::Doubtful),
        Standing::Excused => ("outside, perhaps by chance", Tone::Doubtful),
        Standing::NarrowlyBroken => ("BROKEN, though more matches may clear it", Tone::Failed),
        Standing::Missing => ("BROKEN: it never happened", Tone::Failed),
        Standing::Broken => ("BROKEN", Tone::Failed),
    };
    let [value, interval] = found.map_or(["–", "–"].map(str::to_owned), |found| {
        let scale = Scale::new(metric, found.value);
        [scale.value(found.value), scale.range(found)]
    });
    let cells = vec![what, limit.line.to_string(), expected, value, interval];
    Row { cells, plot: None, remark: remark.to_owned(), tone }
}
