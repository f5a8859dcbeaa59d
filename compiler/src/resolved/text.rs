//! How each sort of value is spelt. Snapshots hold this text, so a change here changes theirs.

use std::fmt::Write;

use serde_json::Value as Json;
use setpiece_analysis::{TIMING, widen};
use setpiece_playbook::settings::{KeySpec, KeyTable, Shape, Unit, Value};
use setpiece_playbook::{FrameData, Micros, Ticks, Timing, counted};

use super::ResolvedValue;
use crate::json::{number, value};

/// A name as it is if it is one word, or else in quotes with JSON's escapes, so that any name is
/// one harmless line with a clear end.
pub(crate) fn spelt(name: &str) -> String {
    if !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return name.to_owned();
    }
    quoted(name)
}

/// Any text in quotes, as [`spelt`] has it.
pub(crate) fn quoted(name: &str) -> String {
    let mut text = String::new();
    for c in Json::from(name).to_string().chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            let _ = write!(text, "\\u{:04x}", u32::from(c));
        } else {
            text.push(c);
        }
    }
    text
}

/// The name that [`spelt`] gave this text for.
pub(crate) fn unspelt(text: &str) -> Option<String> {
    if text.starts_with('"') { serde_json::from_str(text).ok() } else { Some(text.to_owned()) }
}

pub(super) fn timing(
    Timing { cooldown, duration, frequency }: Timing,
    shared: Micros,
) -> [ResolvedValue; 4] {
    let hertz = frequency.get();
    let frequency = ResolvedValue::new(TIMING[2], Unit::Frequency.show(hertz), number(hertz));
    [time(TIMING[0], cooldown), time(TIMING[1], duration), frequency, shared_cooldown(shared)]
}

pub(crate) fn shared_cooldown(shared: Micros) -> ResolvedValue {
    time(TIMING[3], shared)
}

pub(super) fn time(key: &str, time: Micros) -> ResolvedValue {
    let line =
        ResolvedValue::new(key, format!("{} ms", f64::from(time.0) / 1e3), number(time.seconds()));
    ResolvedValue { ticks: Some(time.ticks().0), ..line }
}

/// A line for each key, and for each row of a key that has rows.
pub(super) fn table(table: &dyn KeyTable) -> Vec<ResolvedValue> {
    let (entries, mut lines) = (table.entries(), Vec::new());
    for key in table.keys() {
        let Some((_, stored)) = entries.iter().find(|entry| entry.0.name == key.name) else {
            // A number or a choice that is unset follows a rule, and older snapshots have no line for it.
            if !matches!(key.shape, Shape::Number(_) | Shape::Choice(_)) {
                lines.push(ResolvedValue::new(key.name, "none".to_owned(), Json::Null));
            }
            continue;
        };
        match (key.shape, stored, value(key, stored)) {
            (Shape::Number(range), &Value::Number(seconds), _) if range.unit == Unit::Time => {
                lines.push(time(key.name, Micros::from_seconds(widen(seconds))));
            }
            (_, _, Json::Array(rows)) if matches!(key.shape, Shape::Rows(_)) => {
                lines.extend(
                    rows.into_iter().enumerate().map(|(at, row)| {
                        ResolvedValue::new(&row_key(key.name, at), plain(&row), row)
                    }),
                );
            }
            (_, _, json) => lines.push(ResolvedValue::new(key.name, with_unit(key, &json), json)),
        }
    }
    lines
}

/// The key of one of a list's rows, which a designer counts from 1.
pub(super) fn row_key(list: &str, at: usize) -> String {
    format!("{list}[{}]", at + 1)
}

fn with_unit(key: &KeySpec, json: &Json) -> String {
    match (key.shape, json.as_f64()) {
        (Shape::Number(range), Some(number)) => range.unit.show(number),
        _ => plain(json),
    }
}

pub(super) fn plain(json: &Json) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match json {
        Json::String(text) => text.clone(),
        Json::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Json::Array(items) => format!("[{}]", joined(items.iter().map(plain).collect())),
        Json::Object(row) => {
            joined(row.iter().map(|(key, value)| format!("{key} {}", plain(value))).collect())
        }
        other => other.to_string(),
    }
}

pub(super) fn frames(data: &FrameData) -> Vec<ResolvedValue> {
    let ticks = |key, Ticks(n)| ResolvedValue::new(key, counted(n as usize, "tick"), n.into());
    let tenths = |key, unit: Unit, amount: f32| {
        let amount = FrameData::rounded(amount);
        ResolvedValue::new(key, unit.show(amount), number(amount))
    };
    let mut lines = vec![ResolvedValue::new("drill", data.drill.to_owned(), data.drill.into())];
    if !data.starts {
        return lines;
    }
    let if_any = |key, count: Ticks| (count.0 > 0).then(|| ticks(key, count));
    lines.push(ticks("windup", data.windup));
    lines.extend(if_any("charge", data.charge));
    lines.extend([ticks("active", data.active), ticks("recovery", data.recovery)]);
    lines.extend(if_any("prone", data.prone));
    lines.extend((data.reach > 0.0).then(|| tenths("reach", Unit::Length, data.reach)));
    let Some(contact) = &data.contact else {
        lines.push(ResolvedValue::new("first_contact", "never".to_owned(), Json::Null));
        return lines;
    };
    let (first, touches) = (contact.first.0, contact.touches);
    let after = format!("after {}", counted(first as usize, "tick"));
    lines.push(ResolvedValue::new("first_contact", after, first.into()));
    lines.extend(
        (touches > 1).then(|| ResolvedValue::new("touches", touches.to_string(), touches.into())),
    );
    if contact.held {
        lines.push(ResolvedValue::word("ball", "held"));
    } else {
        lines.extend([
            tenths("exit_speed", Unit::Speed, contact.exit_speed),
            tenths("range", Unit::Length, contact.range),
            tenths("apex", Unit::Length, contact.apex),
        ]);
    }
    lines
}
