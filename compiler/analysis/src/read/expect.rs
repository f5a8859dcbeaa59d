//! Reads `expect.toml`: the ranges that the lab's results must stay within.

use std::collections::HashSet;

use setpiece_playbook::expect::{
    Expectation, Expectations, ExploitExpectation, Figure, Metric, MoveFigure,
};
use setpiece_playbook::settings::{Range, Unit};
use setpiece_playbook::{Category, Named, Ticks};

use crate::diagnostic::{Code, Locator, ProblemReport};
use crate::formula::round;
use crate::scope::FormulaScope;
use crate::syntax::{TomlDocument, TomlEntry};
use crate::text::{Truncated, one_of};

const SECTIONS: [&str; 6] = ["run", "match", "every_move", "moves", "categories", "exploit"];

/// A key of `[run]`: its name, what it means, its range and whether it is a whole number.
pub type RunKey = (&'static str, &'static str, Range, bool);

/// The keys of `[run]`.
pub const RUN_KEYS: [RunKey; 3] = [
    (
        "minutes",
        "The length of match that the lab plays, and counts are given for. Another is scaled to it.",
        Range::new(Unit::Plain, 0.1, 180.0),
        false,
    ),
    (
        "team_size",
        "The size of team that the lab plays. A run of another size is not held to the ranges.",
        Range::new(Unit::Plain, 1.0, 11.0),
        true,
    ),
    (
        "enough_matches",
        "A run of fewer matches than this fails only if its whole interval is outside a range.",
        Range::new(Unit::Plain, 0.0, 1e7),
        true,
    ),
];

/// What either end of an expected range may be.
pub fn expectation_bounds(is_share: bool) -> Range {
    Range::new(Unit::Plain, 0.0, if is_share { 1.0 } else { 1e6 })
}

struct ExpectReader<'r, 'a> {
    document: &'a TomlDocument<'a>,
    scope: &'r FormulaScope<'a>,
    locator: Locator<'r>,
    report: &'r mut ProblemReport,
    read: Expectations,
}

pub(crate) fn read_expectations<'r, 'a>(
    document: &'a TomlDocument<'a>,
    scope: &'r FormulaScope<'a>,
    locator: Locator<'r>,
    report: &'r mut ProblemReport,
) -> Expectations {
    let mut reader =
        ExpectReader { document, scope, locator, report, read: Expectations::default() };
    for section in document.root().iter() {
        if !SECTIONS.contains(&section.name) {
            reader.misplaced(section, "expect.toml", &SECTIONS);
            continue;
        }
        for entry in section.table(reader.report).unwrap_or_default().iter() {
            match section.name {
                "run" => reader.run(entry),
                "match" => reader.of_match(entry),
                "every_move" => reader.of_every_move(entry),
                "moves" => reader.of_move(entry),
                "exploit" => reader.of_exploit(entry),
                _ => reader.of_category(entry),
            }
        }
    }
    // A move's own range takes the place of the one for every move.
    let mut read = reader.read;
    let own = read.ranges.iter().filter(|range| !range.of_every_move);
    let own: HashSet<_> = own.map(|range| range.metric.to_string()).collect();
    read.ranges.retain(|range| !range.of_every_move || !own.contains(&range.metric.to_string()));
    read
}

impl<'a> ExpectReader<'_, 'a> {
    fn run(&mut self, entry: TomlEntry<'a>) {
        let Some(&(name, _, range, whole)) = RUN_KEYS.iter().find(|key| key.0 == entry.name) else {
            return self.misplaced(entry, "`[run]`", &RUN_KEYS.map(|key| key.0));
        };
        let Some(value) = self.number(entry, range) else { return };
        if whole && value.fract() != 0.0 {
            let message = format!("`{name}` needs a whole number, not {value}");
            self.report.add(Code::WrongType, entry.place, message).help("leave out the decimals");
            return;
        }
        match name {
            "minutes" => self.read.length = Some(Ticks::from_seconds(value as f32 * 60.0)),
            "team_size" => self.read.team_size = Some(value as u8),
            _ => self.read.enough_matches = value as u32,
        }
    }

    fn of_match(&mut self, entry: TomlEntry<'a>) {
        match Figure::from_name(entry.name) {
            Some(figure) => self.expect(entry, Metric::Match(figure)),
            None => self.misplaced(entry, "`[match]`", Figure::NAMES),
        }
    }

    fn of_every_move(&mut self, entry: TomlEntry<'a>) {
        let Some(figure) = MoveFigure::from_name(entry.name) else {
            return self.misplaced(entry, "`[every_move]`", MoveFigure::NAMES);
        };
        let Some(range) = self.range(entry, Metric::Move(figure, String::new())) else { return };
        self.read.ranges.extend(self.scope.declared.names().map(|name| {
            let mut each = range.clone();
            (each.metric, each.of_every_move) = (Metric::Move(figure, name.to_owned()), true);
            each
        }));
    }

    fn of_move(&mut self, header: TomlEntry<'a>) {
        let declared = self.scope.declared;
        let found = declared.find(header.name);
        let found = found.or_else(|| declared.unknown_key(header, self.report));
        let name = found.map(|at| declared.moves[at].entry.name);
        for entry in header.table(self.report).unwrap_or_default().iter() {
            match MoveFigure::from_name(entry.name) {
                Some(figure) => {
                    self.expect(entry, Metric::Move(figure, name.unwrap_or_default().to_owned()));
                }
                None => self.misplaced(entry, "a move", MoveFigure::NAMES),
            }
        }
    }

    fn of_category(&mut self, header: TomlEntry<'a>) {
        let Some(category) = Category::from_name(header.name) else {
            let names = || Category::NAMES.iter().copied();
            let meant = self.report.closest(header.name, names());
            let message = format!("there is no category `{}`", Truncated(header.name));
            (self.report.add(Code::UnknownCategory, header.key, message))
                .suggest(meant)
                .remedy(meant.map(|meant| header.respell_key(meant)))
                .help(format!("use {}", one_of(names())));
            return;
        };
        for entry in header.table(self.report).unwrap_or_default().iter() {
            match entry.name {
                "uses" => self.expect(entry, Metric::Category(category)),
                _ => self.misplaced(entry, "a category", &["uses"]),
            }
        }
    }

    fn of_exploit(&mut self, entry: TomlEntry<'a>) {
        const HELP: &str = r#"write `win_rate = { max = "60%" }`"#;
        if entry.name != "win_rate" {
            return self.misplaced(entry, "`[exploit]`", &["win_rate"]);
        }
        let Some(table) = entry.as_table() else {
            entry.wrong_type("a range", HELP, self.report);
            return;
        };
        for end in table.iter() {
            match end.name {
                "max" => {
                    let max = self.number(end, expectation_bounds(true));
                    self.read.exploit = max.map(|max| {
                        let mut limit = ExploitExpectation::new(max);
                        limit.line = self.locator.label(entry.key, String::new()).line;
                        limit
                    });
                }
                "min" => {
                    let message = "`win_rate` takes no `min`: a search that finds no winning \
                        tactic is a pass";
                    self.report.add(Code::UnknownKey, end.key, message.to_owned()).help(HELP);
                }
                _ => drop(end.unknown_key("`win_rate`", ["max"].into_iter(), self.report)),
            }
        }
        if table.iter().next().is_none() && !self.document.lost_anything() {
            let message = "`win_rate` has no `max`".to_owned();
            self.report.add(Code::MissingKey, entry.key, message).help(HELP);
        }
    }

    fn expect(&mut self, entry: TomlEntry<'a>, metric: Metric) {
        let range = self.range(entry, metric);
        self.read.ranges.extend(range);
    }

    fn range(&mut self, entry: TomlEntry<'a>, metric: Metric) -> Option<Expectation> {
        let (name, is_share) = (Truncated(entry.name), metric.is_share());
        let ends = if is_share { r#"min = "20%", max = "60%""# } else { "min = 1, max = 4" };
        let help = format!("write `{name} = {{ {ends} }}`, with either end or both");
        let Some(table) = entry.as_table() else {
            entry.wrong_type("a range", &help, self.report);
            return None;
        };
        let mut range = Expectation::new(metric);
        range.line = self.locator.label(entry.key, String::new()).line;
        for end in table.iter() {
            match end.name {
                "min" => range.min = self.number(end, expectation_bounds(is_share)),
                "max" => range.max = self.number(end, expectation_bounds(is_share)),
                _ => drop(end.unknown_key("a range", ["min", "max"].into_iter(), self.report)),
            }
        }
        if table.iter().next().is_none() && !self.document.lost_anything() {
            let message = format!("`{name}` has neither `min` nor `max`");
            self.report.add(Code::MissingKey, entry.key, message).help(help);
        }
        if let Some((min, max)) = range.min.zip(range.max).filter(|(min, max)| min > max) {
            let message = format!("`{name}` can never be met: `min` is {min} and `max` is {max}");
            self.report.add(Code::Inconsistent, entry.place, message).help("swap them");
        }
        Some(range)
    }

    fn number(&mut self, entry: TomlEntry<'a>, range: Range) -> Option<f64> {
        self.scope.exact(entry, range, self.report).map(round)
    }

    /// Reports a key that `owner` does not have, and says where it belongs if another table has it.
    fn misplaced(&mut self, entry: TomlEntry<'a>, owner: &str, known: &[&'static str]) {
        let home = match entry.name {
            name if Figure::NAMES.contains(&name) => "`[match]`",
            name if MoveFigure::NAMES.contains(&name) => "`[every_move]` or `[moves.Name]`",
            name if RUN_KEYS.iter().any(|key| key.0 == name) => "`[run]`",
            "win_rate" => "`[exploit]`",
            _ => {
                entry.unknown_key(owner, known.iter().copied(), self.report);
                return;
            }
        };
        let message = format!("{owner} has no key `{}`", entry.name);
        self.report.add(Code::UnknownKey, entry.key, message).help(format!("move it under {home}"));
    }
}
