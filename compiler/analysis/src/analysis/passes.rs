//! The passes in order: decode, parse, gather names, work out values, check, and build.

use std::cell::OnceCell;

use setpiece_playbook::expect::Expectations;
use setpiece_playbook::{Category, Draft, MoveDraft, Named, Playbook};

use super::index::SourceIndex;
use crate::checks;
use crate::declarations::{Balance, DeclaredMoves, StatedRules};
use crate::diagnostic::{Code, Diagnostic, ProblemReport, Severity, SourcePlace};
use crate::files::{self, FileRole, SourceFile, Sources};
use crate::read::{StatedMove, read_expectations, read_move, read_rules};
use crate::scope::{FormulaScope, Variable};
use crate::syntax::{SyntaxErrorCount, TomlDocument, within_bounds};
use crate::timing::TimingField;

/// What came of compiling.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// The playbook, unless there is an error.
    pub playbook: Option<Playbook>,
    /// What `expect.toml` asks of the lab's results. It is empty if there is an error.
    pub expectations: Expectations,
    /// Every problem: errors and then warnings, each in the order of the source.
    pub diagnostics: Vec<Diagnostic>,
}

impl Compilation {
    /// How many diagnostics have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|each| each.severity() == severity).count()
    }
}

/// Checks a playbook's source and injects its timing.
pub fn compile(sources: &Sources) -> Compilation {
    let mut report = ProblemReport::default();
    let files = files::open(sources, &mut report);
    let (playbook, expectations) = run(&files, &mut report, None);
    let diagnostics = report.finish(files::locator(&files), |_| Vec::new());
    Compilation { playbook, expectations, diagnostics }
}

/// Runs every pass. With an `index`, it also records each name and value there.
pub(super) fn run(
    files: &[SourceFile<'_>],
    report: &mut ProblemReport,
    index: Option<&mut SourceIndex>,
) -> (Option<Playbook>, Expectations) {
    // The trees are freed before the binary is built, which keeps the peak of memory down.
    let draft = draft(files, report, index).filter(|_| !report.has_errors());
    match draft.map(|(draft, expectations)| (draft.build(), expectations)) {
        Some((Ok(playbook), expectations)) => return (Some(playbook), expectations),
        Some((Err(error), _)) => {
            report.add(Code::Inconsistent, SourcePlace::whole(0), error.to_string());
        }
        None => {}
    }
    (None, Expectations::default())
}

fn draft(
    files: &[SourceFile<'_>],
    report: &mut ProblemReport,
    index: Option<&mut SourceIndex>,
) -> Option<(Draft, Expectations)> {
    if !within_bounds(files, report) {
        return None;
    }
    // Each file is parsed as its turn comes, so that a playbook past its limit is refused early.
    let repaired_texts: Vec<_> = files.iter().map(|_| OnceCell::new()).collect();
    let documents: Vec<_> = files.iter().map(|_| OnceCell::new()).collect();
    let (mut declared, mut balance, mut rules, mut expect) =
        (DeclaredMoves::default(), None, None, None);
    let mut error_count = SyntaxErrorCount::default();
    for (at, file) in files.iter().enumerate() {
        let read = || TomlDocument::parse(at, file, &repaired_texts[at], &mut error_count, report);
        let parse = || documents[at].get_or_init(read);
        match &file.role {
            FileRole::Balance => drop(balance.get_or_insert_with(parse)),
            FileRole::Rules => drop(rules.get_or_insert_with(parse)),
            FileRole::Expect => drop(expect.get_or_insert_with(parse)),
            FileRole::Moveset(name) => {
                let document = parse();
                if !declared.add(name, document, report) {
                    return None;
                }
            }
            FileRole::Stray(_) => {}
        }
    }
    let balance_file = balance?;
    if declared.moves.is_empty() && !declared.partial {
        if files[balance_file.place().file].readable {
            report.add(Code::NoMoves, balance_file.place(), "the playbook has no moves").help(
                "beside this file, add `movesets/Shoot.toml` with `[moves.Shoot]` and `kind = \"shot\"`",
            );
        }
        declared.partial = true;
    }

    let balance = Balance::read(balance_file, &declared, report);
    let rules = StatedRules::read(rules, report);
    let scope = FormulaScope::resolve(&declared, &balance, &rules, report);

    let mut draft = Draft::default();
    let failed;
    (draft.rules, failed) = read_rules(&scope, report);
    checks::rules(&draft.rules, &rules, &failed, report);
    let moves = read_moves(&scope, report);
    let expectations =
        expect.map(|it| read_expectations(it, &scope, files::locator(files), report));
    if let Some(index) = index {
        index.add_categories(&scope, balance_file);
        index.add_rules(&scope, &draft.rules, &failed);
        index.add_moves(&scope, &moves);
        index.add_references(&scope, files, documents.iter().filter_map(OnceCell::get));
    }

    for &category in Category::ALL {
        *draft.timing_mut(category) = scope.timing(category)?;
        *draft.shared_cooldown_mut(category) =
            scope.time(Variable::Timing(category, TimingField::SharedCooldown))?;
    }
    draft.moves.reserve_exact(moves.len());
    for (at, (declaration, stated)) in declared.moves.iter().zip(moves).enumerate() {
        let StatedMove { form, action, .. } = stated?;
        let (action, category) = (action?, balance.category(at)?);
        let mut each =
            MoveDraft::new(declaration.entry.name, declaration.moveset, action.kind(), category);
        (each.form, each.action, each.cooldown) =
            (form, action, scope.time(Variable::Cooldown(at)));
        draft.moves.push(each);
    }
    Some((draft, expectations.unwrap_or_default()))
}

/// Reads and checks each of the declared moves.
fn read_moves<'a>(
    scope: &FormulaScope<'a>,
    report: &mut ProblemReport,
) -> Vec<Option<StatedMove<'a>>> {
    let declared = &scope.declared.moves;
    let moves: Vec<_> = declared.iter().map(|each| read_move(each, scope, report)).collect();
    let mut bound = Vec::with_capacity(moves.len());
    for (at, (declared, stated)) in declared.iter().zip(&moves).enumerate() {
        let Some(stated) = stated else { continue };
        checks::check_move(at, stated, scope, report);
        if !declared.duplicate {
            bound.push((declared.moveset, stated));
        }
    }
    checks::inputs(&bound, report);
    moves
}
