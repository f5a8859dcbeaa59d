//! Applies an edited sheet to a playbook's own files, changing as little as gives the sheet's values.

mod balance_file;
mod fields;
mod merge;
mod targets;

use setpiece_analysis::{
    Diagnostic, FileRole, Severity, Sources, TimingField, Truncated, Written, compile,
};
use setpiece_playbook::{MoveEntry, Named, Playbook, fold_case};

use self::balance_file::{BalanceEdits, BalanceFile, TimingSlot, refused};
use self::merge::MoveRequest;
use self::targets::{TimingTarget, targets};
use crate::amount::show;
use crate::columns::SheetColumn;
use crate::remark::{Refusal, Remark, some_of};
use crate::table::Sheet;

/// Times that the playbook is compiled to see which formulas still hold. After that, none is kept.
const MAX_ROUNDS: usize = 8;

/// What a sheet does to a playbook.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// The path of `balance.toml` inside the playbook's folder, as it is spelt there.
    pub path: String,
    /// Its new bytes, or nothing if the sheet leaves it as it is.
    pub contents: Option<Vec<u8>>,
    /// The path and new bytes of every file that changes: that one, and each moveset in which a
    /// field is edited. Together they compile. A variant's are its own, and may be new.
    pub files: Vec<(String, Vec<u8>)>,
    /// What was passed over, assumed or replaced.
    pub notes: Vec<Remark>,
}

/// Works out the edit that gives a playbook the timing and the fields in `sheet`.
pub fn import(sheet: &Sheet, sources: &Sources) -> Result<Import, Refusal> {
    let Some(playbook) = compile(sources).playbook else {
        return Err(Remark::new("the playbook has errors").help("run `setpiece check`").into());
    };
    let mut notes = sheet.notes.clone();
    let field_columns = fields::columns(sheet, &playbook, &mut notes)?;
    let timing = TimingField::ALL.iter().map(|&field| SheetColumn::Timing(field));
    if field_columns.is_empty() && !timing.chain([SheetColumn::Category]).any(|it| sheet.has(it)) {
        let message = "the sheet has no `category`, `cooldown`, `duration` or `frequency` column";
        return Err(Remark::new(message).into());
    }
    let balance = BalanceFile::open(sources, &playbook)?;
    let requests = merge::read(sheet, &playbook, &field_columns, &mut notes)?;
    let targets = targets(sheet, &playbook, &requests)?;

    // The fields go first, as timing may be worked out from them.
    let mut edited = sources.clone();
    let change = fields::change(sources, requests.iter().map(|it| (&it.each, &it.fields[..])));
    change.and_then(|change| edited.apply(&change)).map_err(refused)?;
    if requests.iter().any(|it| it.changes().next().is_some() || !it.fields.is_empty()) {
        let importer = Importer {
            sheet,
            sources: &edited,
            playbook: &playbook,
            balance: &balance,
            requests: &requests,
        };
        edited = importer.reach_targets(targets, &mut notes)?;
    }
    let files = edited.changed_since(sources).into_iter();
    let files: Vec<_> = files.map(|(path, bytes)| (path.to_owned(), bytes.to_vec())).collect();
    let path = sources.own_path(&FileRole::Balance);
    let contents = files.iter().find(|file| file.0 == path).map(|file| file.1.clone());
    Ok(Import { path, contents, files, notes })
}

struct Importer<'a> {
    sheet: &'a Sheet,
    sources: &'a Sources,
    /// As it was before any edit.
    playbook: &'a Playbook,
    balance: &'a BalanceFile<'a>,
    requests: &'a [MoveRequest<'a>],
}

impl<'a> Importer<'a> {
    /// Writes targets a few at a time, since meeting one may meet those that are worked out from it.
    fn reach_targets(
        &self,
        mut open: Vec<TimingTarget<'a>>,
        notes: &mut Vec<Remark>,
    ) -> Result<Sources, Refusal> {
        let moved = self.requests.iter().filter(|request| request.changes_category());
        let moved = moved
            .map(|request| (request.each.name, self.playbook[request.category].name.as_str()))
            .collect();
        let mut edits = BalanceEdits { moved, ..BalanceEdits::default() };
        let mut written = Vec::new();
        let mut round = 0;
        let (sources, playbook) = loop {
            round += 1;
            let attempt = self.attempt(&edits);
            let built = attempt.as_ref().ok().filter(|_| round <= MAX_ROUNDS);
            let built = built.map(|(_, playbook)| (playbook, playbook.entries()));
            let (met, unmet): (Vec<_>, Vec<_>) = open.into_iter().partition(|target| {
                built
                    .as_ref()
                    .is_some_and(|(it, moves)| is_met(target, it, &moves[target.example_move]))
            });
            let ranks = self.ranks(&unmet, round);
            let Some(&first) = ranks.iter().min() else { break attempt? };
            open = met;
            for (target, rank) in unmet.into_iter().zip(ranks) {
                match rank == first {
                    true => written.push(target),
                    false => open.push(target),
                }
            }
            edits.values = written.iter().map(|target| (target.slot, target.amount)).collect();
        };
        notes.extend(written.iter().filter_map(|target| self.replaced_formula(target)));

        // A value set to its category's follows the category from now on.
        edits.values.clear();
        for target in &written {
            let category = &playbook[self.requests[target.example_move].category];
            match target.slot {
                TimingSlot::Own(name, field)
                    if field.of_category(category) == target.amount.value
                        && !self.balance.is_inherited(target.slot) =>
                {
                    edits.dropped.push((name, field));
                }
                slot => edits.values.push((slot, target.amount)),
            }
        }
        // That fails only if the category's own formula needs the move's value.
        let (sources, playbook) = self.attempt(&edits).unwrap_or((sources, playbook));
        notes.extend(self.side_effects(&playbook));
        Ok(sources)
    }

    /// The order to write targets in: plain numbers, formulas that wait on no other target, formulas
    /// that may, and last of all new values of single moves.
    fn ranks(&self, unmet: &[TimingTarget<'_>], round: usize) -> Vec<u8> {
        let owners: Vec<_> = unmet.iter().map(|target| fold_case(target.slot.owner())).collect();
        let rank =
            |(at, target): (usize, &TimingTarget<'_>)| match self.balance.written(target.slot) {
                _ if round > MAX_ROUNDS => 0,
                Written::Number(_) => 0,
                Written::Formula(text) => {
                    let text = fold_case(&text);
                    let is_named =
                        |(other, owner): (usize, &String)| other != at && text.contains(owner);
                    1 + u8::from(owners.iter().enumerate().any(is_named))
                }
                Written::Absent if matches!(target.slot, TimingSlot::Shared(..)) => 2,
                Written::Absent => 3,
            };
        unmet.iter().enumerate().map(rank).collect()
    }

    fn attempt(&self, edits: &BalanceEdits<'_>) -> Result<(Sources, Playbook), Refusal> {
        let sources = self.balance.edited(self.sources, edits)?;
        let compilation = compile(&sources);
        compilation.playbook.map(|playbook| (sources, playbook)).ok_or_else(|| {
            let errors =
                compilation.diagnostics.iter().filter(|it| it.severity() == Severity::Error);
            Refusal::of(errors.map(|error| self.at_cell(error)).collect())
        })
    }

    /// Places a compiler's error at the edit to the move that it names, or else at the first edit.
    fn at_cell(&self, error: &Diagnostic) -> Remark {
        let Diagnostic { message, at, .. } = error;
        let mut problem = Remark::new(format!("{message} ({}:{})", at.file, at.line));
        problem.help.clone_from(&error.help);
        let edit = |request: &MoveRequest<'_>| {
            let fields = [
                TimingField::Duration,
                TimingField::Cooldown,
                TimingField::Frequency,
                TimingField::SharedCooldown,
            ]
            .into_iter();
            let mut edited =
                fields.filter(|&it| request.edit(it).is_some()).map(SheetColumn::Timing);
            Some((
                request.row?,
                edited.next().or(request.changes_category().then_some(SheetColumn::Category))?,
            ))
        };
        let mut named =
            self.requests.iter().filter(|it| message.contains(&format!("`{}`", it.each.name)));
        let first = || self.requests.iter().filter_map(edit).min_by_key(|(row, _)| *row);
        match named.find_map(edit).or_else(first) {
            Some((row, column)) => self.sheet.at(row, column, problem),
            None => problem,
        }
    }

    fn replaced_formula(&self, target: &TimingTarget<'_>) -> Option<Remark> {
        let Written::Formula(formula) = self.balance.written(target.slot) else { return None };
        let (field, owner) = (target.slot.field(), Truncated(target.slot.owner()));
        let (value, formula) = (show(field, target.amount.value), Truncated(&formula));
        let note = Remark::new(format!("{value} replaces the formula of `{owner}`, `{formula}`"));
        Some(self.sheet.at(
            self.requests[target.example_move].row?,
            SheetColumn::Timing(field),
            note,
        ))
    }

    /// Says so if the sheet now shows values that the playbook no longer has.
    fn side_effects(&self, playbook: &Playbook) -> Option<Remark> {
        let follows = |(request, new): &(&MoveRequest<'_>, MoveEntry<'_>)| {
            let differs =
                |field: TimingField| request.now[field.index()] != field.of_move(playbook, new);
            TimingField::ALL.iter().any(|&field| request.edit(field).is_none() && differs(field))
        };
        let moves: Vec<_> = self.requests.iter().zip(playbook.entries()).filter(follows).collect();
        let names = some_of(moves.iter().map(|(_, each)| Truncated(each.name)));
        (!moves.is_empty()).then(|| {
            Remark::new(format!("cells that you left alone follow a formula or category: {names}"))
                .help("export the sheet again to see their new values")
        })
    }
}

/// `example` is the target's move in `playbook`.
fn is_met(target: &TimingTarget<'_>, playbook: &Playbook, example: &MoveEntry<'_>) -> bool {
    let value = match target.slot {
        TimingSlot::Shared(_, field) => field.of_category(&playbook[example.category]),
        TimingSlot::Own(_, field) => field.of_move(playbook, example),
    };
    value == target.amount.value
}
