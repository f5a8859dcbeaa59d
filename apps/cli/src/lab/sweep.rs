//! The report on a sweep: a curve for each chosen metric.

use setpiece_lab::{Book, Change, Comparison, Outcome};

use super::report::{Axis, Block, Curve, Report, Row, Section, Table, Tone};
use super::words::{self, Scale, grouped, label, listed, name};
use crate::output::counted;

/// Curves that are drawn when none is asked for.
const DEFAULT_CURVES: usize = 4;

/// One value of the sweep, and one metric there.
struct Stop<'a> {
    value: f64,
    book: &'a Book,
    change: &'a Change,
}

/// Goals, and then what moves most: among the match's figures if any does, and among all.
fn chosen<'a>(comparisons: impl Iterator<Item = &'a Comparison>) -> Vec<String> {
    let mut moved: Vec<_> =
        comparisons.flat_map(|it| &it.changes).filter(|it| it.is_clear()).collect();
    moved.sort_by(|a, b| b.strength().total_cmp(&a.strength()));
    let names = moved.iter().map(|change| change.metric.to_string());
    let of_match = names.clone().find(|name| !name.contains('.') && name != "goals");
    let mut chosen = vec!["goals".to_owned()];
    for name in of_match.into_iter().chain(names) {
        if chosen.len() < DEFAULT_CURVES && !chosen.contains(&name) {
            chosen.push(name);
        }
    }
    chosen
}

pub fn report(outcome: &Outcome, key: &str, millionths: &[i64], curves: &[String]) -> Report {
    let (books, comparisons) = (&outcome.study().books, outcome.comparisons());
    let across = outcome.across();
    let curves =
        if curves.is_empty() { chosen(comparisons.iter().chain(&across)) } else { curves.to_vec() };
    let (today, now) = (millionths[0] as f64 / 1e6, name(&books[0].label));
    let (mut findings, mut sections, mut moved) = (Vec::new(), Vec::new(), 0);
    for metric in &curves {
        let stops = comparisons.iter().zip(books[1..].iter().zip(&millionths[1..]));
        let stops = stops.filter_map(|(comparison, (book, &value))| {
            let change = comparison.changes.iter().find(|it| it.metric.to_string() == *metric)?;
            Some(Stop { value: value as f64 / 1e6, book, change })
        });
        let stops: Vec<_> = stops.collect();
        let Some(first) = stops.first() else {
            findings.push(format!("{} had nothing to measure.", name(metric)));
            continue;
        };
        let scale = Scale::of(first.change);
        let mut ends = across.iter().flat_map(|it| &it.changes);
        let trend = ends.find(|it| it.metric == first.change.metric && it.is_clear());
        moved += usize::from(trend.is_some() || stops.iter().any(|stop| stop.change.is_clear()));
        findings.push(finding(&stops, trend, scale));
        sections.push(section(&stops, scale, key, (today, &books[0].label)));
    }
    let (key, [from, to]) = (name(key), [1, books.len() - 1].map(|at| name(&books[at].label)));
    Report {
        title: format!("{key} from {from} to {to}"),
        headline: match moved {
            0 => "Play does not clearly follow this value, on these curves.".to_owned(),
            _ => {
                format!("Play clearly follows it on {moved} of {}.", counted(curves.len(), "curve"))
            }
        },
        setting: format!(
            "Each value played {}, on the same seeds. It is {now} now.",
            words::matches(outcome)
        ),
        sections: Section::listing("In short", findings).into_iter().chain(sections).collect(),
        method: format!(
            "Each point has a 95% interval of its own. Up and down are against {now}, and allow for \
             the {} comparisons made.",
            grouped(comparisons.iter().chain(&across).map(|it| it.tested as u64).sum())
        ),
    }
}

/// `trend` is the last value against the first, if they clearly differ.
fn finding(stops: &[Stop<'_>], trend: Option<&Change>, scale: Scale) -> String {
    let at = |sign: f64, word: &str| {
        let clear = stops
            .iter()
            .filter(|it| it.change.is_clear() && it.change.difference.value * sign > 0.0);
        let labels: Vec<_> = clear.map(|stop| name(&stop.book.label)).collect();
        (!labels.is_empty()).then(|| format!("{word} at {}", listed(&labels)))
    };
    let ways: Vec<_> = [at(1.0, "higher"), at(-1.0, "lower")].into_iter().flatten().collect();
    let first = stops[0].change;
    let (what, now) = (label(&first.metric), scale.value(first.old.value) + scale.unit());
    if ways.is_empty() && trend.is_none() {
        let hidden = scale.value(stops.iter().map(|it| it.change.detectable()).fold(0.0, f64::max));
        return format!(
            "{what}: no clear change from {now}. A change of under {hidden} could have been missed."
        );
    }
    let [from, to] = [&stops[0], &stops[stops.len() - 1]].map(|stop| {
        format!("{} at {}", scale.value(stop.change.new.value), name(&stop.book.label))
    });
    let trend = trend.map_or(String::new(), |it| {
        let way = if it.difference.value > 0.0 { "rise" } else { "fall" };
        format!(", a clear {way} of {}", scale.extent(it.difference))
    });
    let against = match ways.is_empty() {
        true => format!("No one value clearly differs from {now} now."),
        false => format!("Against {now} now, clearly {}.", ways.join(", and ")),
    };
    format!("{what}: from {from} to {to}{trend}. {against}")
}

/// `today` is the playbook's own value, with its label. It gets a point if it is in the range.
fn section(stops: &[Stop<'_>], scale: Scale, key: &str, (today, now): (f64, &str)) -> Section {
    let Change { old, metric, .. } = stops[0].change;
    let mut points: Vec<_> =
        stops.iter().map(|it| (it.value, it.book.label.clone(), it.change.new)).collect();
    if let Err(at) = points.binary_search_by(|point| point.0.total_cmp(&today))
        && (1..points.len()).contains(&at)
    {
        points.insert(at, (today, now.to_owned(), *old));
    }
    let axis = || {
        let values = points.iter().map(|point| point.2).chain([*old]);
        let ends =
            values.fold([f64::MAX, 0.0], |[low, high], it| [it.low.min(low), it.high.max(high)]);
        Axis { ends, labels: ends.map(|end| scale.value(end)), mark: old.value }
    };
    let rows = points.iter().map(|(value, label, found)| {
        let (remark, tone) =
            match stops.iter().find(|it| it.value == *value && it.change.is_clear()) {
                Some(stop) if stop.change.difference.value > 0.0 => ("up", Tone::Clear),
                Some(_) => ("down", Tone::Clear),
                None => (if *value == today { "now" } else { "" }, Tone::Quiet),
            };
        let cells = vec![name(label), scale.value(found.value), scale.range(*found)];
        Row { cells, plot: Some(*found), remark: remark.to_owned(), tone }
    });
    let (key, unit) = (name(key), if metric.is_share() { "Share" } else { "Per match" });
    let table = Table::new(&[&key, unit, "95% interval"], rows.collect(), Some(axis()));
    let curve = Curve { axis: axis(), points, today };
    Section::new(label(metric), [Block::Curve(curve), Block::Table(table)])
}
