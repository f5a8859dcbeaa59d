//! `playbook.snap`: writes it, reads it back, and holds a playbook to it.
//!
//! A block's heading starts its line and its values are indented, so that git names the move
//! above each hunk of a diff. Nothing in the file sums up the rest, such as a hash, so an edit
//! changes only the lines of the moves that it reaches and two branches' edits can merge.

use std::collections::BTreeMap;
use std::fmt::Write;

use encoding_rs::UTF_8;
use setpiece_analysis::{Code, Diagnostic, Label, TIMING};
use setpiece_playbook::{Category, Micros, Named, Rules, fold_case};

use crate::diff::{ChangeCause, Diff, Markup, diff};
use crate::resolved::{
    Resolved, ResolvedMove, ResolvedValue, find, ranges, rule_lines, shared_cooldown, spelt,
    unspelt,
};

/// The name of the snapshot in a playbook's folder.
pub const SNAPSHOT_FILE: &str = "playbook.snap";

/// Format 1 has no `expect` block, so a playbook's ranges are not compared with it.
const FORMAT: u32 = 2;
const PREAMBLE: &str = "\
# Every move as it is played, with frame data measured in the simulation, and the ranges for play.
# `setpiece snapshot` writes this file. `setpiece check --locked` fails when it is out of date.
";
const OVERRIDE: &str = ", its own";
const MEASURED: &str = "measured.";
const REFRESH: &str = "run `setpiece snapshot` on this folder and commit the result";
/// More lines than a move or the rules can have. It bounds the cost of looking a key up.
const MAX_LINES: usize = 512;

impl Resolved {
    /// The text of `playbook.snap`. It has the ranges of `expect.toml` if this is
    /// [traced](Self::traced).
    pub fn snapshot(&self) -> String {
        let mut text = self.write(self.simulation.unwrap_or(0));
        if let Some(ranges) = self.ranges.as_ref().filter(|ranges| !ranges.is_empty()) {
            text += "\nexpect\n";
            text.extend(ranges.values().map(|line| format!("  {} = {}\n", line.key, line.text)));
        }
        text
    }

    /// All but the ranges.
    fn write(&self, simulation: u32) -> String {
        let mut text = format!("{PREAMBLE}\nformat {FORMAT}\nsimulation {simulation}\n");
        let later_rules = later_rules();
        let is_left_out = |line: &ResolvedValue| is_left_out(line, &later_rules);
        let mut block = |heading: &str, parts: &[(&str, &[ResolvedValue])]| {
            let _ = writeln!(text, "\n{heading}");
            for (prefix, lines) in parts {
                for line in lines.iter().filter(|line| !is_left_out(line)) {
                    let own = if line.overrides { OVERRIDE } else { "" };
                    let _ = writeln!(text, "  {prefix}{} = {}{own}", line.key, line.with_ticks());
                }
            }
        };
        for ResolvedMove { name, values, frames, cooldown: _ } in self.moves.values() {
            // The first value is the name, which the heading gives.
            let values = values.get(1..).unwrap_or_default();
            block(&format!("move {}", spelt(name)), &[("", values), (MEASURED, frames)]);
        }
        let taken = self.inherited();
        let unused = self.categories.iter().filter(|line| !taken.contains_key(&line.key));
        let unused: Vec<_> = unused.filter(|line| !is_left_out(line)).cloned().collect();
        if !unused.is_empty() {
            block("unused", &[("", &unused)]);
        }
        if !self.definitions.is_empty() {
            block("definitions", &[("", &self.definitions)]);
        }
        block("rules", &[("", &self.rules)]);
        text
    }

    /// Each category's value that a move takes, as the first such move has it.
    fn inherited(&self) -> BTreeMap<String, &ResolvedValue> {
        let blocks = self.moves.values().rev();
        let lines = blocks.flat_map(|block| block.values.iter().map(move |line| (block, line)));
        lines.filter_map(|(block, line)| Some((block.inherits(line)?, line))).collect()
    }

    /// Holds this playbook, which must be [measured](Self::measured), to the bytes of its
    /// snapshot, or to there being none. It gives no diagnostics if the snapshot is up to date.
    ///
    /// Line ends, a byte order mark, comments and empty lines make no difference. Nor does another
    /// version of the simulation, if no frame data moved.
    pub fn check_snapshot(&self, bytes: Option<&[u8]>) -> Vec<Diagnostic> {
        let in_snapshot = |code, line, message: String| {
            let at = Label::line(SNAPSHOT_FILE, line);
            vec![Diagnostic::new(code, message, at, REFRESH.into())]
        };
        let Some(bytes) = bytes else {
            return in_snapshot(Code::MissingSnapshot, 1, format!("there is no `{SNAPSHOT_FILE}`"));
        };
        let old = match read(bytes) {
            Ok(old) => old,
            Err((line, why)) => {
                return in_snapshot(
                    Code::BadSnapshot,
                    line,
                    format!("line {line} of the snapshot {why}"),
                );
            }
        };
        let changes = diff(&old, self);
        if changes.is_empty() && old.write(0) != self.write(0) {
            let message = "the snapshot has been altered since it was written".to_owned();
            return in_snapshot(Code::BadSnapshot, 1, message);
        }
        stale(&changes)
    }
}

/// The rules that older snapshots lack, with their defaults.
fn later_rules() -> Vec<ResolvedValue> {
    let defaults = Rules::default();
    let keys: Vec<_> =
        defaults.unused_later_keys().iter().map(|(a, b)| format!("{a}.{b}")).collect();
    rule_lines(&defaults).into_iter().filter(|line| keys.contains(&line.key)).collect()
}

/// Whether a line has the default of a key that older snapshots lack.
fn is_left_out(line: &ResolvedValue, later_rules: &[ResolvedValue]) -> bool {
    let is_shared = line.key.rsplit('.').next() == Some(TIMING[3]);
    (is_shared && line.text == shared_cooldown(Micros(0)).text)
        || later_rules.iter().any(|it| (&it.key, &it.text) == (&line.key, &line.text))
}

/// A diagnostic for each cause, on the line of source that it comes from where there is one.
fn stale(changes: &Diff<'_>) -> Vec<Diagnostic> {
    let diagnostic = |(cause, group)| {
        let words = changes.paragraph(cause, group, Markup::Plain);
        let origin = group.head.iter().chain(&group.changes).find_map(|it| it.new?.origin.as_ref());
        let (code, lead) = match cause {
            ChangeCause::Drifted if changes.simulations.is_some() => (Code::SimulationChanged, ""),
            _ => (Code::StaleSnapshot, "if that is meant, "),
        };
        let details = words.lines.iter().map(|line| format!("{line}\n")).collect::<String>();
        let at = origin.map_or(Label::line(SNAPSHOT_FILE, 1), |origin| origin.at.clone());
        Diagnostic::new(code, words.title, at, format!("{details}{lead}{REFRESH}"))
    };
    changes.groups.iter().map(diagnostic).collect()
}

/// Gives the snapshot's values, or the number of a line and what is wrong with it.
fn read(bytes: &[u8]) -> Result<Resolved, (usize, String)> {
    let text = UTF_8.decode(bytes).0.replace("\r\n", "\n");
    let mut reader = SnapshotReader::default();
    let mut last = 1;
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
            reader.line(line.trim_end()).map_err(|why| (number, why))?;
            last = number;
        }
    }
    let mut resolved = reader.resolved;
    if resolved.simulation.is_none() || resolved.moves.is_empty() || resolved.rules.is_empty() {
        return Err((last, "is its last, but the file is not complete".to_owned()));
    }
    let unset = shared_cooldown(Micros(0));
    for each in resolved.moves.values_mut().filter(|it| find(&it.values, &unset.key).is_none()) {
        each.values.push(unset.clone());
    }
    for line in later_rules() {
        if find(&resolved.rules, &line.key).is_none() {
            resolved.rules.push(line);
        }
    }
    let taken = resolved.inherited();
    let own = resolved.definitions.iter().filter_map(|line| line.key.strip_prefix("categories."));
    let names = Category::NAMES.iter().copied().chain(own);
    let keys = names.flat_map(|name| TIMING.map(|key| format!("{name}.{key}")));
    let categories = keys.filter_map(|key| {
        let line = taken.get(&key).copied().or_else(|| find(&resolved.categories, &key));
        let line = line.or(key.ends_with(&unset.key).then_some(&unset))?;
        Some(ResolvedValue { key, ..line.clone() })
    });
    resolved.categories = categories.collect();
    Ok(resolved)
}

#[derive(Default)]
struct SnapshotReader {
    resolved: Resolved,
    has_format: bool,
    section: Option<SnapshotSection>,
}

enum SnapshotSection {
    /// By its folded name.
    Move(String),
    Unused,
    Definitions,
    Rules,
    Expect,
}

impl SnapshotReader {
    fn line(&mut self, text: &str) -> Result<(), String> {
        let unrecognised = || "is not one that `setpiece snapshot` writes".to_owned();
        if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| text.starts_with(mark)) {
            return Err("is the mark of a merge conflict".to_owned());
        }
        if text.contains('\0') {
            return Err("is not UTF-8 text".to_owned());
        }
        if text.chars().any(|c| c.is_control() && c != '\t') {
            return Err(unrecognised());
        }
        let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
        match word {
            "format" if !self.has_format && matches!(rest.parse(), Ok(1..=FORMAT)) => {
                self.has_format = true;
                self.resolved.ranges = (rest != "1").then(Default::default);
            }
            "format" if self.has_format => return Err(unrecognised()),
            "format" if rest.parse::<u32>().is_ok() => {
                return Err(format!("gives the format {rest}, and this Setpiece has {FORMAT}"));
            }
            _ if !self.has_format => return Err(unrecognised()),
            "simulation" => {
                self.resolved.simulation = Some(rest.parse().map_err(|_| unrecognised())?)
            }
            "move" => self.start_move(unspelt(rest).ok_or_else(unrecognised)?)?,
            "unused" => self.section = Some(SnapshotSection::Unused),
            "definitions" => self.section = Some(SnapshotSection::Definitions),
            "expect" if self.resolved.ranges.is_some() => {
                self.section = Some(SnapshotSection::Expect)
            }
            "rules" => self.section = Some(SnapshotSection::Rules),
            _ if text.starts_with([' ', '\t']) => {
                self.value(text.trim()).ok_or_else(unrecognised)??
            }
            _ => return Err(unrecognised()),
        }
        Ok(())
    }

    fn start_move(&mut self, name: String) -> Result<(), String> {
        let (key, values) = (fold_case(&name), vec![ResolvedValue::word("name", &name)]);
        self.section = Some(SnapshotSection::Move(key.clone()));
        match self.resolved.moves.insert(key, ResolvedMove { name, values, ..Default::default() }) {
            Some(first) => Err(format!("gives the move {} again", spelt(&first.name))),
            None => Ok(()),
        }
    }

    fn range(&mut self, text: &str) -> Option<Result<(), String>> {
        // The key may hold a move's name, and that anything.
        let (key, text) = text.rsplit_once(" = ")?;
        let first = self.resolved.ranges.as_mut()?.insert(key.to_owned(), ranges::read(key, text)?);
        Some(first.map_or(Ok(()), |_| Err(format!("gives `{key}` again"))))
    }

    fn value(&mut self, text: &str) -> Option<Result<(), String>> {
        let (whole, (key, text)) = (text, text.split_once(" = ")?);
        let (lines, key) = match (self.section.as_ref()?, key.strip_prefix(MEASURED)) {
            (SnapshotSection::Move(name), Some(key)) => {
                (&mut self.resolved.moves.get_mut(name)?.frames, key)
            }
            (SnapshotSection::Move(name), None) => {
                (&mut self.resolved.moves.get_mut(name)?.values, key)
            }
            (SnapshotSection::Unused, _) => (&mut self.resolved.categories, key),
            (SnapshotSection::Definitions, _) => (&mut self.resolved.definitions, key),
            (SnapshotSection::Rules, _) => (&mut self.resolved.rules, key),
            (SnapshotSection::Expect, _) => return self.range(whole),
        };
        if find(lines, key).is_some() {
            return Some(Err(format!("gives `{key}` again")));
        }
        let own = text.strip_suffix(OVERRIDE);
        let mut line = ResolvedValue::new(key, own.unwrap_or(text).to_owned(), Default::default());
        line.overrides = own.is_some();
        // A name or a field's text is in quotes, and may hold anything.
        if let Some((time, ticks)) = line.text.split_once(" ms (").filter(|_| !text.contains('"')) {
            let ticks = ticks.strip_suffix(" ticks)").or_else(|| ticks.strip_suffix(" tick)"))?;
            line.ticks = Some(ticks.parse().ok()?);
            line.text = format!("{time} ms");
        }
        (lines.len() < MAX_LINES).then(|| lines.push(line)).map(Ok)
    }
}
