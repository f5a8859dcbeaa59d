//! The names of all the moves, gathered before any value is read so that anything may refer to them.

use std::collections::HashMap;

use setpiece_playbook::limits::{MAX_MOVES, MAX_NAME_CHARS};

use crate::diagnostic::{Code, ProblemReport, Remedy, SourcePlace};
use crate::files::name_key;
use crate::syntax::{TomlDocument, TomlEntry, duplicate_move};
use crate::text::Truncated;

/// A `[moves.Name]` table.
pub(crate) struct DeclaredMove<'a> {
    pub entry: TomlEntry<'a>,
    pub moveset: &'a str,
    pub document: &'a TomlDocument<'a>,
    /// Whether an earlier move has its name. Its keys are still checked.
    pub duplicate: bool,
}

/// Every move of the playbook, in the order of the files.
#[derive(Default)]
pub(crate) struct DeclaredMoves<'a> {
    pub moves: Vec<DeclaredMove<'a>>,
    by_name: HashMap<String, usize>,
    /// Whether an error may have hidden a move, so that an unknown name is not reported.
    pub partial: bool,
}

impl<'a> DeclaredMoves<'a> {
    /// Adds a moveset's moves, unless they take the playbook past its limit.
    pub fn add(
        &mut self,
        moveset: &'a str,
        document: &'a TomlDocument<'a>,
        report: &mut ProblemReport,
    ) -> bool {
        let (before, mut partial) = (self.moves.len(), document.partial);
        for entry in document.root().iter() {
            let moves = match entry.name {
                "moves" => entry.table(report),
                _ => {
                    not_a_move(entry, report);
                    None
                }
            };
            // A stray table may be a move, but a stray value cannot.
            partial |= moves.is_none() && (entry.name == "moves" || entry.as_table().is_some());
            for entry in moves.unwrap_or_default().iter() {
                if self.moves.len() == MAX_MOVES {
                    let message = format!("there are more moves than the limit of {MAX_MOVES}");
                    report.add(Code::LimitExceeded, entry.key, message).note("the first too many");
                    return false;
                }
                let duplicate = !self.claim(entry, report);
                self.moves.push(DeclaredMove { entry, moveset, document, duplicate });
            }
        }
        let is_blank = document.root().iter().all(|entry| entry.name == "moves");
        if self.moves.len() == before && !partial && is_blank {
            let message =
                format!("the moveset `{}` has no moves, and is left out", Truncated(moveset));
            report
                .add(Code::EmptyMoveset, document.place(), message)
                .help("add a `[moves.Name]` with its `kind`, or delete the file");
        }
        self.partial |= partial;
        true
    }

    /// Gives the next move its name, if that is free.
    fn claim(&mut self, entry: TomlEntry<'a>, report: &mut ProblemReport) -> bool {
        if entry.name.chars().nth(MAX_NAME_CHARS).is_some() {
            let message = format!("this name is over the limit of {MAX_NAME_CHARS} characters");
            report.add(Code::LimitExceeded, entry.key, message);
        }
        let next = self.moves.len();
        let owner = *self.by_name.entry(name_key(entry.name)).or_insert(next);
        if owner != next {
            duplicate_move(entry.name, entry.key, self.moves[owner].entry.key, report);
        }
        owner == next
    }

    /// The position of the move with this name, in any letter case.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&name_key(name)).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.moves.iter().map(|move_index| move_index.entry.name)
    }

    /// Reports a key that names no move, and returns the move probably meant.
    pub fn unknown_key(&self, entry: TomlEntry<'_>, report: &mut ProblemReport) -> Option<usize> {
        self.unknown(entry.name, entry.key, |meant| entry.respell_key(meant), report)
    }

    /// The same for a list's item, whose text is `name`.
    pub fn unknown_item(
        &self,
        name: &str,
        item: TomlEntry<'_>,
        report: &mut ProblemReport,
    ) -> Option<usize> {
        self.unknown(name, item.place, |meant| item.respell_text(meant), report)
    }

    fn unknown(
        &self,
        name: &str,
        place: SourcePlace,
        respell: impl FnOnce(&str) -> Remedy,
        report: &mut ProblemReport,
    ) -> Option<usize> {
        if self.partial {
            return None;
        }
        let meant = report.closest(name, self.names());
        report
            .add(Code::UnknownMove, place, format!("there is no move `{}`", Truncated(name)))
            .suggest(meant)
            // Two moves' names may differ only in their word breaks.
            .remedy(meant.map(|meant| respell(meant).uncertain()))
            .help("define it in a file in `movesets`, or remove it here");
        self.find(meant?)
    }
}

fn not_a_move(entry: TomlEntry<'_>, report: &mut ProblemReport) {
    let name = Truncated(entry.name);
    let meant = report.closest(entry.name, ["moves"]);
    let help = match entry.name {
        "categories" | "cooldowns" => "this belongs in balance.toml, beside `movesets`".to_owned(),
        _ if entry.as_table().is_some() => format!("a move's header is `[moves.{name}]`"),
        _ => "put it under a move's header, such as `[moves.Shoot]`".to_owned(),
    };
    let message = format!("a moveset holds only `moves`, not `{name}`");
    report
        .add(Code::UnknownKey, entry.key, message)
        .suggest(meant)
        .remedy(meant.map(|meant| entry.respell_key(meant)))
        .help(help);
}
