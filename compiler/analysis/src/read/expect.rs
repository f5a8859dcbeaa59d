//! Reads `expect.toml`: the ranges that the lab's results must stay within.

use std::collections::HashSet;

use setpiece_playbook::expect::{
    Expectation, Expectations, ExploitExpectation, Figure, Metric, MoveFigure,
};
use setpiece_playbook::settings::{Range, Unit};
use setpiece_playbook::{Category, Named, Ticks};

use crate::diagnostic::{Code, ProblemReport};
use crate::files::{self, SourceFile};
use crate::formula::{Measure, round};
use crate::scope::FormulaScope;
use crate::syntax::{LayeredTable, TomlDocument, TomlEntry};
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

/// What a range is of.
#[derive(PartialEq)]
enum RangeSubject {
    Metric(Metric),
    EveryMove(MoveFigure),
    Exploit,
}

/// A range, with any that variants lay over it.
struct StatedRange<'a> {
    subject: RangeSubject,
    /// The last line that states it.
    entry: TomlEntry<'a>,
    ends: LayeredTable<'a>,
}

struct ExpectReader<'r, 'a> {
    scope: &'r FormulaScope<'a>,
    report: &'r mut ProblemReport,
    run: LayeredTable<'a>,
    ranges: Vec<StatedRange<'a>>,
    /// How many of those are the parents'.
    inherited: usize,
    /// Whether a syntax error may have taken an end out of a range.
    lost_anything: bool,
}

/// `documents` are the farthest parent's first.
pub(crate) fn read_expectations<'a>(
    documents: &[&'a TomlDocument<'a>],
    scope: &FormulaScope<'a>,
    files: &[SourceFile<'_>],
    report: &mut ProblemReport,
) -> Expectations {
    let lost_anything = documents.iter().any(|document| document.lost_anything());
    let (run, ranges, inherited) = Default::default();
    let mut reader = ExpectReader { scope, report, run, ranges, inherited, lost_anything };
    for document in documents {
        reader.inherited = reader.ranges.len();
        document.root().iter().for_each(|section| reader.section(section));
    }

    let (mut read, mut locator) = (Expectations::default(), files::locator(files));
    std::mem::take(&mut reader.run).iter().for_each(|entry| reader.run(entry, &mut read));
    for stated in std::mem::take(&mut reader.ranges) {
        let (key, own_layer) = (stated.entry.key, files.last().map_or(0, |file| file.layer));
        let line = locator.label(key, String::new()).line;
        let file = Some(&files[key.file]).filter(|file| file.layer < own_layer);
        let inherited_from = file.map(|file| file.path.to_string());
        let (metrics, of_every_move) = match &stated.subject {
            RangeSubject::Exploit => {
                read.exploit = reader.exploit_limit(&stated).map(ExploitExpectation::new);
                if let Some(limit) = &mut read.exploit {
                    (limit.line, limit.inherited_from) = (line, inherited_from);
                }
                continue;
            }
            RangeSubject::Metric(metric) => (vec![metric.clone()], false),
            RangeSubject::EveryMove(figure) => {
                let played = scope.declared.moves.iter().filter(|each| !each.is_external());
                (
                    played.map(|each| Metric::Move(*figure, each.entry.name.to_owned())).collect(),
                    true,
                )
            }
        };
        let [min, max] = reader.ends(&stated);
        read.ranges.extend(metrics.into_iter().map(|metric| {
            let mut range = Expectation::new(metric);
            (range.min, range.max, range.line, range.of_every_move) =
                (min, max, line, of_every_move);
            range.inherited_from.clone_from(&inherited_from);
            range
        }));
    }
    // A move's own range takes the place of the one for every move.
    let own = read.ranges.iter().filter(|range| !range.of_every_move);
    let own: HashSet<_> = own.map(|range| range.metric.to_string()).collect();
    read.ranges.retain(|range| !range.of_every_move || !own.contains(&range.metric.to_string()));
    read
}

impl RangeSubject {
    fn is_share(&self) -> bool {
        match self {
            Self::Metric(metric) => metric.is_share(),
            Self::EveryMove(figure) => figure.is_share(),
            Self::Exploit => true,
        }
    }

    fn help(&self, name: &str) -> String {
        let ends = match self {
            Self::Exploit => return r#"write `win_rate = { max = "60%" }`"#.to_owned(),
            _ if self.is_share() => r#"min = "20%", max = "60%""#,
            _ => "min = 1, max = 4",
        };
        format!("write `{} = {{ {ends} }}`, with either end or both", Truncated(name))
    }
}

impl<'a> ExpectReader<'_, 'a> {
    fn section(&mut self, section: TomlEntry<'a>) {
        if !SECTIONS.contains(&section.name) {
            return self.misplaced(section, "expect.toml", &SECTIONS);
        }
        let table = section.table(self.report).unwrap_or_default();
        if section.name == "run" {
            return self.run.push(table);
        }
        for entry in table.iter() {
            match section.name {
                "match" => match Figure::from_name(entry.name) {
                    Some(figure) => self.state(entry, RangeSubject::Metric(Metric::Match(figure))),
                    None => self.misplaced(entry, "`[match]`", Figure::NAMES),
                },
                "every_move" => match MoveFigure::from_name(entry.name) {
                    Some(figure) => self.state(entry, RangeSubject::EveryMove(figure)),
                    None => self.misplaced(entry, "`[every_move]`", MoveFigure::NAMES),
                },
                "moves" => self.of_move(entry),
                "exploit" if entry.name == "win_rate" => self.state(entry, RangeSubject::Exploit),
                "exploit" => self.misplaced(entry, "`[exploit]`", &["win_rate"]),
                _ => self.of_category(entry),
            }
        }
    }

    fn run(&mut self, entry: TomlEntry<'a>, read: &mut Expectations) {
        let Some(&(name, _, range, whole)) = RUN_KEYS.iter().find(|key| key.0 == entry.name) else {
            return self.misplaced(entry, "`[run]`", &RUN_KEYS.map(|key| key.0));
        };
        let mut measure = Measure::from(range);
        measure.is_whole = whole;
        let Some(value) = self.scope.exact(entry, measure, self.report).map(round) else { return };
        match name {
            "minutes" => read.length = Some(Ticks::from_seconds(value as f32 * 60.0)),
            "team_size" => read.team_size = Some(value as u8),
            _ => read.enough_matches = value as u32,
        }
    }

    fn of_move(&mut self, header: TomlEntry<'a>) {
        let declared = self.scope.declared;
        if declared.is_removed_after(header.name, header.key) {
            return;
        }
        let found = declared.named_by_key(header, self.report).map_or_else(|it| it.meant, Some);
        let found = found.map(|at| &declared.moves[at]);
        if let Some(external) =
            found.and_then(|it| it.table.get("external").filter(|_| it.is_external()))
        {
            // A variant that makes a move external takes its parent's ranges away with it.
            if !declared.is_later(external.key, header.key) {
                let name = Truncated(header.name);
                (self.report)
                    .add(Code::Inconsistent, header.key, format!("the lab never plays `{name}`"))
                    .also(external.key, "it is external")
                    .help("remove its ranges");
            }
            return;
        }
        let name = found.map_or("", |each| each.entry.name);
        for entry in header.table(self.report).unwrap_or_default().iter() {
            match MoveFigure::from_name(entry.name) {
                Some(it) => {
                    self.state(entry, RangeSubject::Metric(Metric::Move(it, name.to_owned())))
                }
                None => self.misplaced(entry, "a move", MoveFigure::NAMES),
            }
        }
    }

    fn of_category(&mut self, header: TomlEntry<'a>) {
        let categories = &self.scope.balance.categories;
        if categories.find(header.name).is_none() {
            let meant = self.report.closest(header.name, categories.names());
            let message = format!("there is no category `{}`", Truncated(header.name));
            (self.report.add(Code::UnknownCategory, header.key, message))
                .suggest(meant)
                .remedy(meant.map(|meant| header.respell_key(meant)))
                .help(format!("use {}", one_of(categories.names())));
            return;
        }
        let of_team = || Metric::TeamCategory(header.name.to_owned());
        let metric = Category::from_name(header.name).map_or_else(of_team, Metric::Category);
        for entry in header.table(self.report).unwrap_or_default().iter() {
            match entry.name {
                "uses" => self.state(entry, RangeSubject::Metric(metric.clone())),
                _ => self.misplaced(entry, "a category", &["uses"]),
            }
        }
    }

    fn state(&mut self, entry: TomlEntry<'a>, subject: RangeSubject) {
        let Some(table) = entry.as_table() else {
            return entry.wrong_type("a range", &subject.help(entry.name), self.report);
        };
        let stated = match self.ranges[..self.inherited].iter().position(|it| it.subject == subject)
        {
            Some(at) => &mut self.ranges[at],
            None => {
                self.ranges.push_mut(StatedRange { subject, entry, ends: LayeredTable::default() })
            }
        };
        stated.entry = entry;
        stated.ends.push(table);
    }

    fn exploit_limit(&mut self, stated: &StatedRange<'a>) -> Option<f64> {
        let help = stated.subject.help(stated.entry.name);
        for end in stated.ends.iter() {
            match end.name {
                "max" => {}
                "min" => {
                    let message = "`win_rate` takes no `min`: a search that finds no winning \
                        tactic is a pass";
                    self.report.add(Code::UnknownKey, end.key, message).help(&help);
                }
                _ => drop(end.unknown_key("`win_rate`", ["max"].into_iter(), self.report)),
            }
        }
        if stated.ends.iter().next().is_none() && !self.lost_anything {
            self.report
                .add(Code::MissingKey, stated.entry.key, "`win_rate` has no `max`")
                .help(help);
        }
        self.end(stated, "max")
    }

    fn ends(&mut self, stated: &StatedRange<'a>) -> [Option<f64>; 2] {
        let (entry, name, known) = (stated.entry, Truncated(stated.entry.name), ["min", "max"]);
        for end in stated.ends.iter().filter(|end| !known.contains(&end.name)) {
            end.unknown_key("a range", known.into_iter(), self.report);
        }
        if stated.ends.iter().next().is_none() && !self.lost_anything {
            let message = format!("`{name}` has neither `min` nor `max`");
            self.report
                .add(Code::MissingKey, entry.key, message)
                .help(stated.subject.help(entry.name));
        }
        let [min, max] = known.map(|end| self.end(stated, end));
        if let Some((min, max)) = min.zip(max).filter(|(min, max)| min > max) {
            let message = format!("`{name}` can never be met: `min` is {min} and `max` is {max}");
            let problem = self.report.add(Code::Inconsistent, entry.place, message);
            match stated.ends.iter().find(|end| end.key.file != entry.key.file) {
                Some(end) => problem.also(end.key, "this end is inherited").help("give both ends"),
                None => problem.help("swap them"),
            };
        }
        [min, max]
    }

    fn end(&mut self, stated: &StatedRange<'a>, name: &str) -> Option<f64> {
        let bounds = expectation_bounds(stated.subject.is_share());
        self.scope.exact(stated.ends.get(name)?, bounds.into(), self.report).map(round)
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
