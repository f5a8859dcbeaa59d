//! Applies an edited sheet to `balance.toml`, changing as little as gives the sheet's values.

use setpiece_playbook::{Move, Named, Playbook, fold_case};

use super::amount::{show, value_of};
use super::balance::{BalanceFile, Edits, Slot, Written};
use super::columns::Column;
use super::goals::{Goal, goals};
use super::lines::{self, Line};
use super::problem::some_of;
use super::{Refusal, Remark, Sheet};
use crate::diagnostic::Shown;
use crate::read::Field;
use crate::{Diagnostic, Severity, Sources, compile};

/// Times that the playbook is compiled to see which formulas still hold. After that, none is kept.
const MAX_ROUNDS: usize = 8;

/// What a sheet does to a playbook.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// The path of `balance.toml` inside the playbook's folder, as it is spelt there.
    pub path: String,
    /// Its new bytes, which compile; or nothing, if the sheet changes nothing.
    pub contents: Option<Vec<u8>>,
    /// What was passed over, assumed or replaced.
    pub notes: Vec<Remark>,
}

/// Works out the edit to `balance.toml` that gives a playbook the timing in `sheet`.
pub fn import(sheet: &Sheet, sources: &Sources) -> Result<Import, Refusal> {
    let (Some(playbook), Some((path, bytes))) = (compile(sources).playbook, sources.balance())
    else {
        return Err(Remark::new("the playbook has errors").help("run `setpiece check`").into());
    };
    let timing = Field::ALL.iter().map(|&field| Column::Timing(field));
    if !timing.chain([Column::Category]).any(|column| sheet.has(column)) {
        let message = "the sheet has no `category`, `cooldown`, `duration` or `frequency` column";
        return Err(Remark::new(message).into());
    }
    let mut notes = sheet.notes.clone();
    let balance = BalanceFile::read(bytes)?;
    let lines = lines::read(sheet, &playbook, &mut notes)?;
    let goals = goals(sheet, &playbook, &lines)?;
    let editor = Editor { sheet, sources, path, balance: &balance, lines: &lines };
    let contents = match lines.iter().any(|line| line.changes().next().is_some()) {
        true => Some(editor.meet(goals, &mut notes)?).filter(|edited| edited != bytes),
        false => None,
    };
    Ok(Import { path: path.to_owned(), contents, notes })
}

struct Editor<'a> {
    sheet: &'a Sheet,
    sources: &'a Sources,
    path: &'a str,
    balance: &'a BalanceFile,
    lines: &'a [Line<'a>],
}

impl<'a> Editor<'a> {
    /// Writes goals a few at a time, since meeting one may meet those that are worked out from it.
    fn meet(&self, mut open: Vec<Goal<'a>>, notes: &mut Vec<Remark>) -> Result<Vec<u8>, Refusal> {
        let moved = self.lines.iter().filter(|line| line.changes_category());
        let moved = moved.map(|line| (line.each.name.as_str(), line.category)).collect();
        let mut edits = Edits { moved, ..Edits::default() };
        let mut written = Vec::new();
        let mut round = 0;
        let (bytes, playbook) = loop {
            round += 1;
            let attempt = self.attempt(&edits);
            let (met, unmet): (Vec<_>, Vec<_>) = open.into_iter().partition(|goal| {
                round <= MAX_ROUNDS && attempt.as_ref().is_ok_and(|(_, it)| is_met(goal, it))
            });
            let ranks = self.ranks(&unmet, round);
            let Some(&first) = ranks.iter().min() else { break attempt? };
            open = met;
            for (goal, rank) in unmet.into_iter().zip(ranks) {
                match rank == first {
                    true => written.push(goal),
                    false => open.push(goal),
                }
            }
            edits.values = written.iter().map(|goal| (goal.slot, goal.amount)).collect();
        };
        notes.extend(written.iter().filter_map(|goal| self.replaced_formula(goal)));

        // A cooldown set to its category's follows the category from now on.
        edits.values.clear();
        for goal in &written {
            let category = playbook.timing(self.lines[goal.witness].category);
            match goal.slot {
                Slot::Cooldown(name) if category.cooldown.seconds() == goal.amount.value => {
                    edits.dropped.push(name);
                }
                slot => edits.values.push((slot, goal.amount)),
            }
        }
        // That fails only if the category's own formula needs the cooldown.
        let (bytes, playbook) = self.attempt(&edits).unwrap_or((bytes, playbook));
        notes.extend(self.knock_on(&playbook));
        Ok(bytes)
    }

    /// The order to write goals in: plain numbers, formulas that wait on no other goal, formulas
    /// that may, and last of all new cooldowns.
    fn ranks(&self, unmet: &[Goal<'_>], round: usize) -> Vec<u8> {
        let owners: Vec<_> = unmet.iter().map(|goal| fold_case(goal.slot.owner())).collect();
        let rank = |(at, goal): (usize, &Goal<'_>)| match self.balance.written(goal.slot) {
            _ if round > MAX_ROUNDS => 0,
            Written::Plain(_) => 0,
            Written::Formula(text) => {
                let text = fold_case(&text);
                let is_named =
                    |(other, owner): (usize, &String)| other != at && text.contains(owner);
                1 + u8::from(owners.iter().enumerate().any(is_named))
            }
            Written::Nothing => 3,
        };
        unmet.iter().enumerate().map(rank).collect()
    }

    fn attempt(&self, edits: &Edits<'_>) -> Result<(Vec<u8>, Playbook), Refusal> {
        let bytes = self.balance.edited(edits)?;
        let mut sources = self.sources.clone();
        sources.add(self.path, bytes.clone());
        let compilation = compile(&sources);
        compilation.playbook.map(|playbook| (bytes, playbook)).ok_or_else(|| {
            let errors =
                compilation.diagnostics.iter().filter(|it| it.severity() == Severity::Error);
            Refusal::of(errors.map(|error| self.blame(error)).collect())
        })
    }

    /// Places a compiler's error at the edit to the move that it names, or else at the first edit.
    fn blame(&self, error: &Diagnostic) -> Remark {
        let Diagnostic { message, at, .. } = error;
        let mut problem = Remark::new(format!("{message} ({}:{})", at.file, at.line));
        problem.help.clone_from(&error.help);
        let edit = |line: &Line<'_>| {
            let fields = [Field::Duration, Field::Cooldown, Field::Frequency].into_iter();
            let mut edited = fields.filter(|&it| line.edit(it).is_some()).map(Column::Timing);
            Some((
                line.row?,
                edited.next().or(line.changes_category().then_some(Column::Category))?,
            ))
        };
        let mut named =
            self.lines.iter().filter(|it| message.contains(&format!("`{}`", it.each.name)));
        let first = || self.lines.iter().filter_map(edit).min_by_key(|(row, _)| *row);
        match named.find_map(edit).or_else(first) {
            Some((row, column)) => self.sheet.at(row, column, problem),
            None => problem,
        }
    }

    fn replaced_formula(&self, goal: &Goal<'_>) -> Option<Remark> {
        let Written::Formula(formula) = self.balance.written(goal.slot) else { return None };
        let (field, owner) = (goal.slot.field(), Shown(goal.slot.owner()));
        let (value, formula) = (show(field, goal.amount.value), Shown(&formula));
        let note = Remark::new(format!("{value} replaces the formula of `{owner}`, `{formula}`"));
        Some(self.sheet.at(self.lines[goal.witness].row?, Column::Timing(field), note))
    }

    /// Says so if the sheet now shows values that the playbook no longer has.
    fn knock_on(&self, playbook: &Playbook) -> Option<Remark> {
        let follows = |(line, new): &(&Line<'_>, &Move)| {
            let differs = |field| value_of(line.each.timing, field) != value_of(new.timing, field);
            Field::ALL.iter().any(|&field| line.edit(field).is_none() && differs(field))
        };
        let moves: Vec<_> = self.lines.iter().zip(playbook.moves()).filter(follows).collect();
        let names = some_of(moves.iter().map(|(_, each)| Shown(&each.name)));
        (!moves.is_empty()).then(|| {
            Remark::new(format!("cells that you left alone follow a formula or category: {names}"))
                .help("export the sheet again to see their new values")
        })
    }
}

fn is_met(goal: &Goal<'_>, playbook: &Playbook) -> bool {
    let timing = match goal.slot {
        Slot::Timing(category, _) => playbook.timing(category),
        Slot::Cooldown(_) => playbook.moves()[goal.witness].timing,
    };
    value_of(timing, goal.slot.field()) == goal.amount.value
}
