//! Puts a diff into words, as plain text or Markdown, or into JSON.

use std::fmt;

use serde_json::{Value as Json, json};
use setpiece_playbook::counted;

use super::{Cause, Change, Diff, Group};
use crate::resolved::{Block, Line, spelt};

pub(super) const NOTHING: &str = "No change in meaning.\n";

/// How a designer's own text is set among ours.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Markup {
    Plain,
    Markdown,
}

impl Markup {
    /// In Markdown only a code span keeps text from becoming a link, a mention or an emoji.
    fn quote(self, text: &str) -> String {
        if self == Self::Plain {
            return text.to_owned();
        }
        let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
        format!("{fence}{pad}{text}{pad}{fence}")
    }

    fn name(self, block: Option<&Block>) -> String {
        self.quote(&block.map_or(String::new(), |block| spelt(&block.name)))
    }

    fn names<'a>(self, blocks: impl Iterator<Item = Option<&'a Block>>) -> String {
        /// So that one line cannot fill a comment on GitHub.
        const MAX_MARKDOWN_BYTES: usize = 3000;
        let (mut names, mut bytes) = (blocks.map(|block| self.name(block)).peekable(), 0);
        let mut fits = |name: &String| {
            bytes += name.len() + 2;
            self == Self::Plain || bytes <= MAX_MARKDOWN_BYTES
        };
        let shown: Vec<_> = std::iter::from_fn(|| names.next_if(&mut fits)).collect();
        match names.count() {
            0 => shown.join(", "),
            more => format!("{} and {more} more", shown.join(", ")),
        }
    }

    fn value(self, line: &Line) -> String {
        let is_ours = line.text.chars().all(|c| c.is_alphanumeric() || " ./-".contains(c));
        if is_ours && line.key != "name" && line.key != "moveset" {
            return line.text.clone();
        }
        self.quote(&line.text)
    }

    /// `match.goals: 1.5 to 3.5 → 1.5 to 9`.
    fn range(self, &Change { key, old, new, .. }: &Change<'_>) -> String {
        let key = self.quote(key);
        match (old.map(|line| &line.text), new.map(|line| &line.text)) {
            (Some(old), Some(new)) if old != new => format!("{key}: {old} → {new}"),
            (Some(old), None) => format!("{key} is dropped: it was {old}"),
            (Some(_), Some(same)) => format!("{key} stays {same}"),
            (None, new) => format!("{key} is new: {}", new.map_or("", String::as_str)),
        }
    }

    /// `cooldown 400 → 350 ms (24 → 21 ticks)`.
    fn change(self, change: &Change<'_>) -> String {
        let key = change.key;
        let (old, new) = match (change.old, change.new) {
            (Some(old), Some(new)) if old.text != new.text => (old, new),
            (Some(_), Some(same)) => return format!("{key} stays {}", self.value(same)),
            (None, Some(new)) => return format!("{key} is new: {}", self.value(new)),
            (Some(old), None) => return format!("{key} is gone: it was {}", self.value(old)),
            (None, None) => return key.to_owned(),
        };
        let ticks = match (change.same_ticks(), old.ticks, new.ticks) {
            (Some(same), ..) => {
                format!(" (rounds to the same {})", counted(same as usize, "tick"))
            }
            (None, Some(old), Some(new)) => format!(" ({old} → {})", counted(new as usize, "tick")),
            _ => String::new(),
        };
        let origin = new.origin.as_ref().filter(|origin| !origin.inputs.is_empty());
        let formula = origin.and_then(|origin| origin.written.as_ref());
        let formula = formula.map_or(String::new(), |it| format!(", from {}", self.quote(it)));
        format!("{key} {}{ticks}{formula}", arrow(&self.value(old), &self.value(new)))
    }
}

/// `400 → 350 ms`, with the words around a number said once.
fn arrow(old: &str, new: &str) -> String {
    let parts = |text: &'_ str| {
        let (lead, rest) = text.strip_prefix("after ").map_or(("", text), |rest| ("after ", rest));
        let (number, unit) = rest.split_once(' ')?;
        number.parse::<f64>().ok().map(|_| (lead, number.to_owned(), unit.to_owned()))
    };
    match (parts(old), parts(new)) {
        (Some((lead, from, was)), Some((_, to, unit)))
            if was.trim_end_matches('s') == unit.trim_end_matches('s') =>
        {
            format!("{lead}{from} → {to} {unit}")
        }
        _ => format!("{old} → {new}"),
    }
}

/// A group in words.
pub(crate) struct Paragraph {
    pub title: String,
    pub lines: Vec<String>,
}

impl Diff<'_> {
    /// A line for each range in `expect.toml` that was dropped or widened, and for each change to
    /// the run that the ranges are for which can make them easier to meet.
    pub fn loosened(&self) -> Vec<String> {
        let changes = self.groups.get(&Cause::Loosened).into_iter().flat_map(|it| &it.changes);
        changes.map(|change| Markup::Plain.range(change)).collect()
    }

    /// The changes as JSON: `changes` for values, and `frame_data` for what they did to play.
    pub fn json(&self) -> String {
        let (mut changes, mut frames) = (Vec::new(), Vec::new());
        for (cause, group) in &self.groups {
            let (cause, list) = match cause {
                Cause::Category(_) => (group.head.map_or("", |head| head.key), &mut changes),
                Cause::Recategorised(_) => ("recategorised", &mut changes),
                Cause::Override(_) => ("override", &mut changes),
                Cause::Edited(_) => ("edited", &mut changes),
                Cause::Added => ("added", &mut changes),
                Cause::Removed => ("removed", &mut changes),
                Cause::Rules => ("rule", &mut changes),
                Cause::Loosened => ("loosened", &mut changes),
                Cause::Tightened => ("tightened", &mut changes),
                Cause::Measured => ("values", &mut frames),
                Cause::Drifted => ("simulation", &mut frames),
            };
            // A category's own change is told by its moves', unless it has none.
            let head = group.head.filter(|head| head.of.is_some() || group.changes.is_empty());
            list.extend(head.iter().chain(&group.changes).map(|change| {
                let value = |line: Option<&Line>| line.map_or(Json::Null, |line| line.json.clone());
                json!({
                    "move": change.of.map(|block| &block.name),
                    "field": change.key,
                    "old": value(change.old),
                    "new": value(change.new),
                    "cause": cause,
                    "same_ticks": change.same_ticks().is_some(),
                })
            }));
        }
        format!("{:#}\n", json!({ "changes": changes, "frame_data": frames }))
    }

    pub(crate) fn paragraph(&self, cause: &Cause, group: &Group<'_>, markup: Markup) -> Paragraph {
        let Group { head, changes, .. } = group;
        let name = markup.name(head.or(changes.first().copied()).and_then(|change| change.of));
        let head = head.map_or(String::new(), |head| markup.change(&head));
        let mut lines: Vec<_> = changes.iter().map(|change| markup.change(change)).collect();
        let title = match cause {
            Cause::Category(_) => return category(&head, group, markup),
            Cause::Measured | Cause::Drifted => return self.frames(cause, changes, markup),
            Cause::Recategorised(_) => format!("{name}: {head}"),
            Cause::Override(_) => {
                let own = |line: Option<&Line>| line.is_some_and(|line| line.overrides);
                let what = match changes.first().map(|it| (own(it.old), own(it.new))) {
                    Some((false, _)) => "gains an override",
                    Some((_, false)) => "loses its override",
                    _ => "changes its override",
                };
                format!("{name} {what}: {}", std::mem::take(&mut lines).concat())
            }
            Cause::Edited(_) if lines.len() == 1 => format!("{name}: {}", lines.remove(0)),
            Cause::Edited(_) => format!("{name}: {}", counted(lines.len(), "value")),
            Cause::Added | Cause::Removed => {
                lines = changes.iter().filter_map(|it| Some(introduce(it.of?, markup))).collect();
                let verb = if *cause == Cause::Added { "added" } else { "removed" };
                format!("{} {verb}", counted(lines.len(), "move"))
            }
            Cause::Loosened | Cause::Tightened => {
                lines = changes.iter().map(|change| markup.range(change)).collect();
                let how = if *cause == Cause::Loosened { "looser" } else { "stricter" };
                format!("expect.toml is {how} in {}", counted(lines.len(), "place"))
            }
            Cause::Rules => format!("{} changed", counted(lines.len(), "rule")),
        };
        Paragraph { title, lines }
    }

    fn frames(&self, cause: &Cause, changes: &[Change<'_>], markup: Markup) -> Paragraph {
        let moves = changes.chunk_by(|a, b| a.of.map(|it| &it.name) == b.of.map(|it| &it.name));
        let line = |changes: &[Change<'_>]| {
            let each: Vec<_> = changes.iter().map(|change| markup.change(change)).collect();
            format!("{}: {}", markup.name(changes[0].of), each.join(", "))
        };
        let lines: Vec<_> = moves.map(line).collect();
        let version =
            |[old, new]: [u32; 2]| format!("the simulation went from version {old} to {new}");
        let why = match (cause, self.simulations.map(version)) {
            (Cause::Drifted, Some(version)) => format!("because {version}, not because of an edit"),
            (Cause::Drifted, None) => "with no change in the values".to_owned(),
            (_, Some(version)) => format!("as a result, or because {version}"),
            (_, None) => "as a result".to_owned(),
        };
        Paragraph {
            title: format!("Frame data of {} moved {why}", counted(lines.len(), "move")),
            lines,
        }
    }
}

fn category(head: &str, Group { changes, kept, .. }: &Group<'_>, markup: Markup) -> Paragraph {
    let mut title = format!("{head}: {}", counted(changes.len(), "move"));
    if !kept.is_empty() {
        let verb = if kept.len() == 1 { "keeps its override" } else { "keep their overrides" };
        title += &format!("; {} {verb}", markup.names(kept.iter().copied().map(Some)));
    }
    let (own, plain): (Vec<&Change<'_>>, _) =
        changes.iter().partition(|change| change.new.is_some_and(|line| line.overrides));
    let mut lines = Vec::new();
    if !plain.is_empty() {
        lines.push(markup.names(plain.iter().map(|change| change.of)));
    }
    let follower = |it: &Change<'_>| format!("{}: {}", markup.name(it.of), markup.change(it));
    lines.extend(own.into_iter().map(follower));
    Paragraph { title, lines }
}

fn introduce(block: &Block, markup: Markup) -> String {
    let [kind, category, cooldown] = ["kind", "category", "cooldown"].map(|key| block.text(key));
    let (name, moveset) = (markup.name(Some(block)), markup.quote(block.text("moveset")));
    format!("{name}: {kind} in {moveset}, category {category}, cooldown {cooldown}")
}

impl fmt::Display for Diff<'_> {
    /// The alternate form, `{:#}`, has each cause in bold for a terminal.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str(NOTHING);
        }
        let style =
            if f.alternate() { anstyle::Style::new().bold() } else { anstyle::Style::new() };
        let mut gap = "";
        for (cause, group) in &self.groups {
            let Paragraph { title, lines } = self.paragraph(cause, group, Markup::Plain);
            writeln!(f, "{}{style}{title}{style:#}", std::mem::replace(&mut gap, "\n"))?;
            lines.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        Ok(())
    }
}
