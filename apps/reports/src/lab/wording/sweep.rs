//! The report on a sweep: a curve for each chosen metric.

use setpiece_lab::{Comparison, LabelledPlaybook, MetricChange, StudyResult, is_of_whole_match};
use setpiece_playbook::counted;
use setpiece_playbook::expect::{Figure, Metric};

use super::metric_labels::metric_label;
use super::numbers::{NumberFormat, grouped, listed, matches_played};
use crate::lab::document::{
    CAVEAT, LabReport, PlotAxis, ReportBlock, ReportRow, ReportSection, ReportTable, RowTone,
    SweepCurve,
};
use crate::lab::user_text::user_text;

/// Curves that are drawn when none is asked for.
const DEFAULT_CURVES: usize = 4;

/// One value of the sweep, and one metric there.
struct SweepStep<'a> {
    value: f64,
    labelled: &'a LabelledPlaybook,
    change: &'a MetricChange,
}

/// Goals, and then what moves most: among the match's figures if any does, and among all.
fn default_curves<'a>(comparisons: impl Iterator<Item = &'a Comparison>) -> Vec<String> {
    let mut moved: Vec<_> =
        comparisons.flat_map(|it| &it.changes).filter(|it| it.is_clear()).collect();
    moved.sort_by(|a, b| b.strength().total_cmp(&a.strength()));
    let (goals, metrics) =
        (Metric::Match(Figure::Goals), moved.iter().map(|change| &change.metric));
    let of_match = metrics.clone().find(|&metric| is_of_whole_match(metric) && *metric != goals);
    let mut names = vec![goals.to_string()];
    for name in of_match.into_iter().chain(metrics).map(Metric::to_string) {
        if names.len() < DEFAULT_CURVES && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

pub fn report(result: &StudyResult, key: &str, millionths: &[i64], curves: &[String]) -> LabReport {
    let (playbooks, comparisons) = (&result.study().playbooks, result.comparisons());
    let across = result.last_against_first();
    let curves = if curves.is_empty() {
        default_curves(comparisons.iter().chain(&across))
    } else {
        curves.to_vec()
    };
    let (today, now) = (millionths[0] as f64 / 1e6, user_text(&playbooks[0].label));
    let (mut findings, mut sections, mut moved) = (Vec::new(), Vec::new(), 0);
    for metric in &curves {
        let steps = comparisons.iter().zip(playbooks[1..].iter().zip(&millionths[1..]));
        let steps = steps.filter_map(|(comparison, (labelled, &value))| {
            let change = comparison.changes.iter().find(|it| it.metric.to_string() == *metric)?;
            Some(SweepStep { value: value as f64 / 1e6, labelled, change })
        });
        let steps: Vec<_> = steps.collect();
        let Some(first) = steps.first() else {
            findings.push(format!("{} had nothing to measure.", user_text(metric)));
            continue;
        };
        let format = NumberFormat::of(first.change);
        let mut ends = across.iter().flat_map(|it| &it.changes);
        let trend = ends.find(|it| it.metric == first.change.metric && it.is_clear());
        moved += usize::from(trend.is_some() || steps.iter().any(|step| step.change.is_clear()));
        findings.push(finding(&steps, trend, format));
        sections.push(section(&steps, format, key, (today, &playbooks[0].label)));
    }
    let (key, [from, to]) =
        (user_text(key), [1, playbooks.len() - 1].map(|at| user_text(&playbooks[at].label)));
    LabReport {
        title: format!("{key} from {from} to {to}"),
        headline: match moved {
            0 if comparisons.iter().all(Comparison::hardly_differs) => {
                "The bots' matches cannot test this value: almost none played out differently."
                    .to_owned()
            }
            0 => "Play does not clearly follow this value, on these curves.".to_owned(),
            _ => {
                format!("Play clearly follows it on {moved} of {}.", counted(curves.len(), "curve"))
            }
        },
        setting: format!(
            "Each value played {}, on the same seeds. It is {now} now.",
            matches_played(result)
        ),
        sections: ReportSection::listing("In short", findings)
            .into_iter()
            .chain(sections)
            .collect(),
        method: format!(
            "Each point has a 95% interval of its own. Up and down are against {now}, and allow for \
             the {} comparisons made.",
            grouped(comparisons.iter().chain(&across).map(|it| it.tested as u64).sum())
        ),
        caveat: CAVEAT,
    }
}

/// `trend` is the last value against the first, if they clearly differ.
fn finding(steps: &[SweepStep<'_>], trend: Option<&MetricChange>, format: NumberFormat) -> String {
    let at = |sign: f64, word: &str| {
        let clear = steps
            .iter()
            .filter(|it| it.change.is_clear() && it.change.difference.value * sign > 0.0);
        let labels: Vec<_> = clear.map(|step| user_text(&step.labelled.label)).collect();
        (!labels.is_empty()).then(|| format!("{word} at {}", listed(&labels)))
    };
    let ways: Vec<_> = [at(1.0, "higher"), at(-1.0, "lower")].into_iter().flatten().collect();
    let first = steps[0].change;
    let (what, now) = (metric_label(&first.metric), format.value(first.old.value) + format.unit());
    if ways.is_empty() && trend.is_none() {
        let hidden =
            format.value(steps.iter().map(|it| it.change.detectable()).fold(0.0, f64::max));
        return format!(
            "{what}: nothing clearly differs from {now}. A change of under {hidden} could have been missed."
        );
    }
    let [from, to] = [&steps[0], &steps[steps.len() - 1]].map(|step| {
        format!("{} at {}", format.value(step.change.new.value), user_text(&step.labelled.label))
    });
    let trend = trend.map_or(String::new(), |it| {
        let way = if it.difference.value > 0.0 { "rise" } else { "fall" };
        format!(", a clear {way} of {}", format.extent(it.difference))
    });
    let against = match ways.is_empty() {
        true => format!("No one value clearly differs from {now} now."),
        false => format!("Against {now} now, clearly {}.", ways.join(", and ")),
    };
    format!("{what}: from {from} to {to}{trend}. {against}")
}

/// `today` is the playbook's own value, with its label. It gets a point if it is in the range.
fn section(
    steps: &[SweepStep<'_>],
    format: NumberFormat,
    key: &str,
    (today, now): (f64, &str),
) -> ReportSection {
    let MetricChange { old, metric, .. } = steps[0].change;
    let mut points: Vec<_> =
        steps.iter().map(|it| (it.value, it.labelled.label.clone(), it.change.new)).collect();
    if let Err(at) = points.binary_search_by(|point| point.0.total_cmp(&today))
        && (1..points.len()).contains(&at)
    {
        points.insert(at, (today, now.to_owned(), *old));
    }
    let axis = || {
        let values = points.iter().map(|point| point.2).chain([*old]);
        let ends =
            values.fold([f64::MAX, 0.0], |[low, high], it| [it.low.min(low), it.high.max(high)]);
        PlotAxis { ends, labels: ends.map(|end| format.value(end)), mark: old.value }
    };
    let rows = points.iter().map(|(value, label, found)| {
        let (remark, tone) =
            match steps.iter().find(|it| it.value == *value && it.change.is_clear()) {
                Some(step) if step.change.difference.value > 0.0 => ("up", RowTone::Clear),
                Some(_) => ("down", RowTone::Clear),
                None => (if *value == today { "now" } else { "" }, RowTone::Quiet),
            };
        let cells = vec![user_text(label), format.value(found.value), format.range(*found)];
        ReportRow { cells, plot: Some(*found), remark: remark.to_owned(), tone }
    });
    let (key, unit) = (user_text(key), if metric.is_share() { "Share" } else { "Per match" });
    let table = ReportTable::new(&[&key, unit, "95% interval"], rows.collect(), Some(axis()));
    let curve = SweepCurve { axis: axis(), points, today };
    ReportSection::new(metric_label(metric), [ReportBlock::Curve(curve), ReportBlock::Table(table)])
}
