//! `expect.toml` as lines, each under the key that it has there, such as `match.goals`.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value as Json;
use setpiece_analysis::{Label, round};
use setpiece_playbook::expect::{Expectations, KnownMetric};

use super::{ResolvedValue, SourceLine, spelt};

/// By key.
pub(crate) type ResolvedRanges = BTreeMap<String, ResolvedValue>;

/// A range as `diff --format json` shows it.
fn ends(min: Option<f64>, max: Option<f64>) -> Json {
    #[derive(Serialize)]
    struct RangeEnds {
        min: Option<f64>,
        max: Option<f64>,
    }
    serde_json::to_value(RangeEnds { min, max }).unwrap_or_default()
}

fn line(key: &str, min: Option<f64>, max: Option<f64>, is_share: bool) -> ResolvedValue {
    let end = |end: f64| match is_share {
        true => format!("{}%", round(end * 100.0)),
        false => end.to_string(),
    };
    let text = match (min.map(end), max.map(end)) {
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, max) => format!("at most {}", max.unwrap_or_default()),
    };
    ResolvedValue::new(key, text, ends(min, max))
}

/// The lines of `stated`, which is in the file at `path`.
pub(super) fn lines(stated: &Expectations, path: &str) -> ResolvedRanges {
    let run = [
        ("minutes", stated.length.map(|it| round(f64::from(it.0) / 3600.0))),
        ("team_size", stated.team_size.map(f64::from)),
        ("enough_matches", Some(f64::from(stated.enough_matches)).filter(|it| *it > 0.0)),
    ];
    let run = run.into_iter().filter_map(|(key, value)| {
        let line = ResolvedValue::new(&format!("run.{key}"), value?.to_string(), value.into());
        Some((line, 1, &None))
    });
    let ranges = stated.ranges.iter().map(|range| {
        let key = match range.metric.known() {
            KnownMetric::Move(figure, _) if range.of_every_move => format!("every_move.{figure}"),
            KnownMetric::Move(figure, name) => format!("moves.{}.{figure}", spelt(name)),
            KnownMetric::Category(category) => format!("categories.{category}.uses"),
            KnownMetric::Match(figure) => format!("match.{figure}"),
        };
        (
            line(&key, range.min, range.max, range.metric.is_share()),
            range.line,
            &range.inherited_from,
        )
    });
    let exploit = stated.exploit.as_ref().map(|limit| {
        let line = line("exploit.win_rate", None, Some(limit.max_win_rate), true);
        (line, limit.line, &limit.inherited_from)
    });
    let placed = run.chain(ranges).chain(exploit).map(|(mut line, number, file)| {
        line.origin = Some(SourceLine::at(Label::line(file.as_deref().unwrap_or(path), number)));
        (line.key.clone(), line)
    });
    placed.collect()
}

/// The line that a snapshot has as `key = text`.
pub(crate) fn read(key: &str, text: &str) -> Option<ResolvedValue> {
    let number = |text: &str| match text.strip_suffix('%') {
        Some(percent) => Some(round(percent.parse::<f64>().ok()? / 100.0)),
        None => text.parse().ok(),
    };
    let json: Json = match text.split(' ').collect::<Vec<_>>()[..] {
        [value] if key.starts_with("run.") => number(value)?.into(),
        [min, "to", max] => ends(Some(number(min)?), Some(number(max)?)),
        ["at", "least", min] => ends(Some(number(min)?), None),
        ["at", "most", max] => ends(None, Some(number(max)?)),
        _ => return None,
    };
    Some(ResolvedValue::new(key, text.to_owned(), json))
}
