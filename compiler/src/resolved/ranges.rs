//! `expect.toml` as lines, each under the key that it has there, such as `match.goals`.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use setpiece_playbook::expect::{Expectations, Metric};

use super::{Line, Origin, spelt};
use crate::diagnostic::Label;
use crate::formula::round;

/// By key.
pub(crate) type Ranges = BTreeMap<String, Line>;

/// The lines of `stated`, which is in the file at `path`.
pub(super) fn lines(stated: &Expectations, path: &str) -> Ranges {
    let run = [
        ("minutes", stated.length.map(|it| round(f64::from(it.0) / 3600.0))),
        ("team_size", stated.team_size.map(f64::from)),
        ("enough_matches", Some(f64::from(stated.enough_matches)).filter(|it| *it > 0.0)),
    ];
    let run = run.into_iter().filter_map(|(key, value)| {
        Some((Line::new(&format!("run.{key}"), value?.to_string(), value.into()), 1))
    });
    let ranges = stated.ranges.iter().map(|range| {
        let key = match &range.metric {
            Metric::Move(figure, _) if range.of_every_move => format!("every_move.{figure}"),
            Metric::Move(figure, name) => format!("moves.{}.{figure}", spelt(name)),
            Metric::Category(category) => format!("categories.{category}.uses"),
            figure => format!("match.{figure}"),
        };
        let end = |end: f64| match range.metric.is_share() {
            true => format!("{}%", round(end * 100.0)),
            false => end.to_string(),
        };
        let text = match (range.min.map(end), range.max.map(end)) {
            (Some(min), Some(max)) => format!("{min} to {max}"),
            (Some(min), None) => format!("at least {min}"),
            (None, max) => format!("at most {}", max.unwrap_or_default()),
        };
        (Line::new(&key, text, json!({ "min": range.min, "max": range.max })), range.line)
    });
    let placed = run.chain(ranges).map(|(mut line, number)| {
        let at = Label::line(path, number);
        line.origin = Some(Box::new(Origin { at, written: None, inputs: Vec::new() }));
        (line.key.clone(), line)
    });
    placed.collect()
}

/// The line that a snapshot has as `key = text`.
pub(crate) fn read(key: &str, text: &str) -> Option<Line> {
    let number = |text: &str| match text.strip_suffix('%') {
        Some(percent) => Some(round(percent.parse::<f64>().ok()? / 100.0)),
        None => text.parse().ok(),
    };
    let json: Json = match text.split(' ').collect::<Vec<_>>()[..] {
        [value] if key.starts_with("run.") => number(value)?.into(),
        [min, "to", max] => json!({ "min": number(min)?, "max": number(max)? }),
        ["at", "least", min] => json!({ "min": number(min)?, "max": null }),
        ["at", "most", max] => json!({ "min": null, "max": number(max)? }),
        _ => return None,
    };
    Some(Line::new(key, text.to_owned(), json))
}
