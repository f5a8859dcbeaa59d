//! Puts a diff into words, as plain text or Markdown.

use std::fmt;

use setpiece_playbook::counted;

use super::{ChangeCause, ChangeGroup, Diff, ValueChange};
use crate::resolved::{ResolvedMove, ResolvedValue, spelt};

pub(super) const NOTHING: &str = "No change in meaning.\n";

/// How a designer's own text is set among ours.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Markup {
    Plain,
    Markdown,
}

impl Markup {
    pub(super) fn quote(self, text: &str) -> String {
        if self == Self::Plain { text.to_owned() } else { setpiece_analysis::code_span(text) }
    }

    pub(super) fn name(self, resolved_move: Option<&ResolvedMove>) -> String {
        self.quote(&resolved_move.map_or(String::new(), |resolved_move| spelt(&resolved_move.name)))
    }

    fn names<'a>(self, resolved_moves: impl Iterator<Item = Option<&'a ResolvedMove>>) -> String {
        /// So that one line cannot fill a comment on GitHub.
        const MAX_MARKDOWN_BYTES: usize = 3000;
        let (mut names, mut bytes) =
            (resolved_moves.map(|resolved_move| self.name(resolved_move)).peekable(), 0);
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

    fn value(self, line: &ResolvedValue) -> String {
        let is_ours = line.text.chars().all(|c| c.is_alphanumeric() || " ./-".contains(c));
        if is_ours && line.key != "name" && line.key != "moveset" {
            return line.text.clone();
        }
        self.quote(&line.text)
    }

    /// `match.goals: 1.5 to 3.5 → 1.5 to 9`.
    fn range(self, &ValueChange { key, old, new, .. }: &ValueChange<'_>) -> String {
        let key = self.quote(key);
        match (old.map(|line| &line.text), new.map(|line| &line.text)) {
            (Some(old), Some(new)) if old != new => format!("{key}: {old} → {new}"),
            (Some(old), None) => format!("{key} is dropped: it was {old}"),
            (Some(_), Some(same)) => format!("{key} stays {same}"),
            (None, new) => format!("{key} is new: {}", new.map_or("", String::as_str)),
        }
    }

    /// `cooldown 400 → 350 ms (24 → 21 ticks)`.
    fn change(self, change: &ValueChange<'_>) -> String {
        // A team's own word can have the `_` that Markdown reads as emphasis at its ends.
        let is_marked = change.key.split('.').any(|it| it.starts_with('_') || it.ends_with('_'));
        let key = if is_marked { self.quote(change.key) } else { change.key.to_owned() };
        let (old, new) = match (change.old, change.new) {
            (Some(old), Some(new)) if old.text != new.text => (old, new),
            (Some(_), Some(same)) => return format!("{key} stays {}", self.value(same)),
            (None, Some(new)) => return format!("{key} is new: {}", self.value(new)),
            (Some(old), None) => return format!("{key} is gone: it was {}", self.value(old)),
            (None, None) => return key,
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
        let changes =
            self.groups.get(&ChangeCause::Loosened).into_iter().flat_map(|it| &it.changes);
        changes.map(|change| Markup::Plain.range(change)).collect()
    }

    /// A paragraph for each cause, and then any about cooldowns that cannot bite.
    pub(super) fn paragraphs(&self, markup: Markup) -> Vec<Paragraph> {
        let causes = self.groups.iter().map(|(cause, group)| self.paragraph(cause, group, markup));
        causes.chain(self.idle_paragraph(markup)).collect()
    }

    pub(crate) fn paragraph(
        &self,
        cause: &ChangeCause,
        group: &ChangeGroup<'_>,
        markup: Markup,
    ) -> Paragraph {
        let ChangeGroup { head, changes, .. } = group;
        let name = markup.name(head.or(changes.first().copied()).and_then(|change| change.of));
        let head = head.map_or(String::new(), |head| markup.change(&head));
        let mut lines: Vec<_> = changes.iter().map(|change| markup.change(change)).collect();
        let title = match cause {
            ChangeCause::Category(_) => return category(&head, group, markup),
            ChangeCause::Measured | ChangeCause::Drifted => {
                return self.frames(cause, changes, markup);
            }
            ChangeCause::Recategorised(_) => format!("{name}: {head}"),
            ChangeCause::Renamed => {
                let line = |it: &ValueChange<'_>| {
                    Some(format!("{} → {}", markup.value(it.old?), markup.name(it.of)))
                };
                lines = changes.iter().filter_map(line).collect();
                format!("{} renamed", counted(lines.len(), "move"))
            }
            ChangeCause::Definitions => format!("{} changed", counted(lines.len(), "definition")),
            ChangeCause::Field(..) if lines.len() > 1 => {
                // The moves may each have come by the value in another way.
                let plain = changes[0].new.map(|it| ResolvedValue { origin: None, ..it.clone() });
                let change = markup.change(&ValueChange { new: plain.as_ref(), ..changes[0] });
                lines = vec![markup.names(changes.iter().map(|change| change.of))];
                format!("{change}: {}", counted(changes.len(), "move"))
            }
            ChangeCause::Field(..) => format!("{name}: {}", lines.remove(0)),
            ChangeCause::Override(..) => {
                let own = |line: Option<&ResolvedValue>| line.is_some_and(|line| line.overrides);
                let what = match changes.first().map(|it| (own(it.old), own(it.new))) {
                    Some((false, _)) => "gains an override",
                    Some((_, false)) => "loses its override",
                    _ => "changes its override",
                };
                format!("{name} {what}: {}", std::mem::take(&mut lines).concat())
            }
            ChangeCause::Edited(_) if lines.len() == 1 => format!("{name}: {}", lines.remove(0)),
            ChangeCause::Edited(_) => format!("{name}: {}", counted(lines.len(), "value")),
            ChangeCause::Added | ChangeCause::Removed => {
                lines = changes.iter().filter_map(|it| Some(introduce(it.of?, markup))).collect();
                let verb = if *cause == ChangeCause::Added { "added" } else { "removed" };
                format!("{} {verb}", counted(lines.len(), "move"))
            }
            ChangeCause::Loosened | ChangeCause::Tightened => {
                lines = changes.iter().map(|change| markup.range(change)).collect();
                let how = if *cause == ChangeCause::Loosened { "looser" } else { "stricter" };
                format!("expect.toml is {how} in {}", counted(lines.len(), "place"))
            }
            ChangeCause::Rules => format!("{} changed", counted(lines.len(), "rule")),
        };
        Paragraph { title, lines }
    }

    fn frames(
        &self,
        cause: &ChangeCause,
        changes: &[ValueChange<'_>],
        markup: Markup,
    ) -> Paragraph {
        let moves = changes.chunk_by(|a, b| a.of.map(|it| &it.name) == b.of.map(|it| &it.name));
        let line = |changes: &[ValueChange<'_>]| {
            let each: Vec<_> = changes.iter().map(|change| markup.change(change)).collect();
            format!("{}: {}", markup.name(changes[0].of), each.join(", "))
        };
        let lines: Vec<_> = moves.map(line).collect();
        let version =
            |[old, new]: [u32; 2]| format!("the simulation went from version {old} to {new}");
        let why = match (cause, self.simulations.map(version)) {
            (ChangeCause::Drifted, Some(version)) => {
                format!("because {version}, not because of an edit")
            }
            (ChangeCause::Drifted, None) => "with no change in the values".to_owned(),
            (_, Some(version)) => format!("as a result, or because {version}"),
            (_, None) => "as a result".to_owned(),
        };
        Paragraph {
            title: format!("Frame data of {} moved {why}", counted(lines.len(), "move")),
            lines,
        }
    }
}

fn category(
    head: &str,
    ChangeGroup { changes, kept, .. }: &ChangeGroup<'_>,
    markup: Markup,
) -> Paragraph {
    let mut title = format!("{head}: {}", counted(changes.len(), "move"));
    if !kept.is_empty() {
        let verb = if kept.len() == 1 { "keeps its override" } else { "keep their overrides" };
        title += &format!("; {} {verb}", markup.names(kept.iter().copied().map(Some)));
    }
    let (own, plain): (Vec<&ValueChange<'_>>, _) =
        changes.iter().partition(|change| change.new.is_some_and(|line| line.overrides));
    let mut lines = Vec::new();
    if !plain.is_empty() {
        lines.push(markup.names(plain.iter().map(|change| change.of)));
    }
    let follower = |it: &ValueChange<'_>| format!("{}: {}", markup.name(it.of), markup.change(it));
    lines.extend(own.into_iter().map(follower));
    Paragraph { title, lines }
}

fn introduce(resolved_move: &ResolvedMove, markup: Markup) -> String {
    let [category, cooldown] = ["category", "cooldown"].map(|key| resolved_move.text(key));
    let kind = resolved_move.sort();
    let (name, moveset) =
        (markup.name(Some(resolved_move)), markup.quote(resolved_move.text("moveset")));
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
        for Paragraph { title, lines } in self.paragraphs(Markup::Plain) {
            writeln!(f, "{}{style}{title}{style:#}", std::mem::replace(&mut gap, "\n"))?;
            lines.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        Ok(())
    }
}
