//! The names of all the moves, gathered before any value is read so that anything may refer to them.

use std::collections::HashMap;

use setpiece_playbook::limits::{MAX_MOVES, MAX_NAME_CHARS};

use crate::diagnostic::{Code, Place, Report, Shown};
use crate::files::name_key;
use crate::syntax::{Document, Entry};

/// A `[moves.Name]` table.
pub(crate) struct Member<'a> {
    pub entry: Entry<'a>,
    pub moveset: &'a str,
    pub document: &'a Document<'a>,
    /// Whether an earlier move has its name. Its keys are still checked.
    pub duplicate: bool,
}

#[derive(Default)]
pub(crate) struct Roster<'a> {
    pub members: Vec<Member<'a>>,
    by_name: HashMap<String, usize>,
    /// Whether an error may have hidden a move, so that an unknown name proves nothing.
    pub partial: bool,
}

impl<'a> Roster<'a> {
    /// Adds a moveset's moves, unless they take the playbook past its limit.
    pub fn add(
        &mut self,
        moveset: &'a str,
        document: &'a Document<'a>,
        report: &mut Report,
    ) -> bool {
        let (before, mut partial) = (self.members.len(), document.partial);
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
                if self.members.len() == MAX_MOVES {
                    let message = format!("there are more moves than the limit of {MAX_MOVES}");
                    report.add(Code::LimitExceeded, entry.key, message).note("the first too many");
                    return false;
                }
                let duplicate = !self.claim(entry, report);
                self.members.push(Member { entry, moveset, document, duplicate });
            }
        }
        let is_blank = document.root().iter().all(|entry| entry.name == "moves");
        if self.members.len() == before && !partial && is_blank {
            let message = format!("the moveset `{}` has no moves, and is left out", Shown(moveset));
            report
                .add(Code::EmptyMoveset, document.place(), message)
                .help("add a `[moves.Name]` with its `kind`, or delete the file");
        }
        self.partial |= partial;
        true
    }

    /// Gives the next move its name, if that is free.
    fn claim(&mut self, entry: Entry<'a>, report: &mut Report) -> bool {
        if entry.name.chars().nth(MAX_NAME_CHARS).is_some() {
            let message = format!("this name is over the limit of {MAX_NAME_CHARS} characters");
            report.add(Code::LimitExceeded, entry.key, message);
        }
        let next = self.members.len();
        let owner = *self.by_name.entry(name_key(entry.name)).or_insert(next);
        if owner != next {
            duplicate_move(entry.name, entry.key, self.members[owner].entry.key, report);
        }
        owner == next
    }

    /// The position of the move with this name, in any letter case.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&name_key(name)).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.members.iter().map(|member| member.entry.name)
    }

    /// Reports a name that no move has, and returns the move probably meant.
    pub fn unknown(&self, name: &str, place: Place, report: &mut Report) -> Option<usize> {
        if self.partial {
            return None;
        }
        let meant = report.closest(name, self.names());
        report
            .add(Code::UnknownMove, place, format!("there is no move `{}`", Shown(name)))
            .suggest(meant)
            .help("define it in a file in `movesets`, or remove it here");
        self.find(meant?)
    }
}

pub(crate) fn duplicate_move(name: &str, again: Place, first: Place, report: &mut Report) {
    report
        .add(Code::DuplicateMove, again, format!("the move `{}` is defined twice", Shown(name)))
        .note("defined again here")
        .also(first, "first defined here")
        .help("rename one; a name is unique in the whole playbook, whatever its letter case");
}

fn not_a_move(entry: Entry<'_>, report: &mut Report) {
    let name = Shown(entry.name);
    let meant = report.closest(entry.name, ["moves"]);
    let help = match entry.name {
        "categories" | "cooldowns" => "this belongs in balance.toml, beside `movesets`".to_owned(),
        _ if entry.as_table().is_some() => format!("a move's header is `[moves.{name}]`"),
        _ => "put it under a move's header, such as `[moves.Shoot]`".to_owned(),
    };
    let message = format!("a moveset holds only `moves`, not `{name}`");
    report.add(Code::UnknownKey, entry.key, message).suggest(meant).help(help);
}
