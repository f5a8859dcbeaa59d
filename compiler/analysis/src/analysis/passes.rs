//! The passes in order: decode, parse, gather names, work out values, check, and build.

use std::cell::OnceCell;

use setpiece_playbook::expect::Expectations;
use setpiece_playbook::{
    Category, CategoryDefinition, Draft, Form, LoadError, MoveDraft, Named, Playbook,
};

use super::index::SourceIndex;
use crate::checks;
use crate::declarations::{Balance, DeclaredFields, DeclaredMoves, StatedRules, read_variant};
use crate::diagnostic::{Code, Diagnostic, ProblemReport, Severity, SourcePlace};
use crate::files::{self, FileRole, SourceFile, Sources};
use crate::read::{StatedFields, StatedMove, read_expectations, read_move, read_rules};
use crate::scope::{FieldOwner, FormulaScope, Variable};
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
    let (playbook, expectations) = run(sources, &files, &mut report, None);
    let diagnostics = report.finish(files::locator(&files), |_| Vec::new());
    Compilation { playbook, expectations, diagnostics }
}

/// Runs every pass over the `files` of `sources`. With an `index`, it also records each name and
/// value there.
pub(super) fn run(
    sources: &Sources,
    files: &[SourceFile<'_>],
    report: &mut ProblemReport,
    index: Option<&mut SourceIndex>,
) -> (Option<Playbook>, Expectations) {
    // The trees are freed before the binary is built, which keeps the peak of memory down.
    let draft = draft(sources, files, report, index).filter(|_| !report.has_errors());
    match draft.map(|(draft, expectations)| (draft.build(), expectations)) {
        Some((Ok(playbook), expectations)) => return (Some(playbook), expectations),
        Some((Err(error), _)) => {
            let is_limit = error == LoadError::TooLarge;
            let code = if is_limit { Code::LimitExceeded } else { Code::Inconsistent };
            report.add(code, SourcePlace::whole(0), error.to_string());
        }
        None => {}
    }
    (None, Expectations::default())
}

/// The parsed files that a playbook has one of, each from the farthest parent down.
#[derive(Default)]
struct SingleFiles<'a> {
    balance: Vec<&'a TomlDocument<'a>>,
    rules: Vec<&'a TomlDocument<'a>>,
    expect: Vec<&'a TomlDocument<'a>>,
    fields: Vec<&'a TomlDocument<'a>>,
}

fn draft(
    sources: &Sources,
    files: &[SourceFile<'_>],
    report: &mut ProblemReport,
    index: Option<&mut SourceIndex>,
) -> Option<(Draft, Expectations)> {
    if !within_bounds(files, report) {
        return None;
    }
    let repaired_texts: Vec<_> = files.iter().map(|_| OnceCell::new()).collect();
    let documents: Vec<_> = files.iter().map(|_| OnceCell::new()).collect();
    let mut declared = DeclaredMoves::new(files.iter().map(|file| file.layer).collect());
    let (mut single, mut error_count) = (SingleFiles::default(), SyntaxErrorCount::default());
    // Each file is parsed as its turn comes, so that a playbook past its limit is refused early.
    let mut order: Vec<_> = (0..files.len()).collect();
    order.sort_by_key(|&at| (files[at].layer, files[at].role != FileRole::Variant));
    for (at, file) in order.into_iter().map(|at| (at, &files[at])) {
        let read = || TomlDocument::parse(at, file, &repaired_texts[at], &mut error_count, report);
        let parse = || documents[at].get_or_init(read);
        let list = match &file.role {
            FileRole::Balance => &mut single.balance,
            FileRole::Rules => &mut single.rules,
            FileRole::Expect => &mut single.expect,
            FileRole::Fields => &mut single.fields,
            FileRole::Variant => {
                // Without the parent, all that the variant names would be reported as well.
                let document = parse();
                declared.remove(
                    &read_variant(document, sources.broken_chain.as_ref(), report)?,
                    report,
                );
                continue;
            }
            FileRole::Moveset(name) => {
                let document = parse();
                declared.add(name, document, report).then_some(())?;
                continue;
            }
            FileRole::Stray(_) => continue,
        };
        // A second, in another letter case, has been reported.
        if list.last().is_none_or(|last| last.layer != file.layer) {
            list.push(parse());
        }
    }
    check_for_moves(&mut declared, single.balance.first()?, files, report);

    let balance = Balance::read(&single.balance, &declared, report);
    let rules = StatedRules::read(&single.rules, report);
    let fields = DeclaredFields::read(&single.fields, report);
    let scope = FormulaScope::resolve(&declared, &balance, &rules, &fields, report);

    let mut draft = Draft::default();
    let failed;
    (draft.rules, failed) = read_rules(&scope, report);
    checks::rules(&draft.rules, &rules, &failed, report);
    let moves = read_moves(&scope, report);
    let fields = StatedFields::read(&scope, report);
    let expectations = read_expectations(&single.expect, &scope, files, report);
    if let Some(index) = index {
        index.add_categories(&scope, &single.balance);
        index.add_rules(&scope, &draft.rules, &failed);
        index.add_moves(&scope, &moves);
        index.add_fields(&scope, &fields);
        index.add_references(&scope, files, documents.iter().filter_map(OnceCell::get));
    }
    fill(&mut draft, &scope, moves, &fields)?;
    Some((draft, expectations))
}

fn check_for_moves(
    declared: &mut DeclaredMoves<'_>,
    balance: &TomlDocument<'_>,
    files: &[SourceFile<'_>],
    report: &mut ProblemReport,
) {
    if declared.partial || declared.moves.iter().any(|each| !each.is_external()) {
        return;
    }
    if files[balance.place().file].readable {
        let message = match declared.moves.is_empty() {
            true => "the playbook has no moves",
            false => "the playbook has only external moves, so it cannot be played",
        };
        report.add(Code::NoMoves, balance.place(), message).help(
            "beside this file, add `movesets/Shoot.toml` with `[moves.Shoot]` and `kind = \"shot\"`",
        );
    }
    declared.partial = declared.moves.is_empty();
}

/// Reads and checks each of the declared moves.
fn read_moves<'a>(scope: &FormulaScope<'a>, report: &mut ProblemReport) -> Vec<StatedMove<'a>> {
    let declared = &scope.declared.moves;
    let moves: Vec<_> = (0..declared.len()).map(|at| read_move(at, scope, report)).collect();
    for (at, stated) in moves.iter().enumerate() {
        checks::check_move(at, stated, scope, report);
    }
    let bound = moves.iter().filter(|it| !it.declared.duplicate && !it.is_external);
    checks::inputs(&bound.collect::<Vec<_>>(), report);
    moves
}

/// Gives the draft its categories, fields and moves, unless one has an error.
fn fill(
    draft: &mut Draft,
    scope: &FormulaScope<'_>,
    moves: Vec<StatedMove<'_>>,
    fields: &StatedFields,
) -> Option<()> {
    let categories = &scope.balance.categories.all;
    for (at, declared) in categories.iter().enumerate() {
        let (timing, shared) = scope.timing(at)?;
        if let Some(&category) = Category::ALL.get(at) {
            (*draft.timing_mut(category), *draft.shared_cooldown_mut(category)) = (timing, shared);
        } else {
            let category = CategoryDefinition::new(declared.name, declared.base?, timing);
            draft.team_categories.push_mut(category).shared_cooldown = shared;
        }
    }
    for (at, declared) in scope.fields.all.iter().enumerate() {
        draft.fields.push_mut(declared.definition.clone()?).default =
            fields.own(FieldOwner::Default, at).cloned();
    }
    draft.moves.reserve_exact(moves.len());
    for (at, StatedMove { form, action, is_external, .. }) in moves.into_iter().enumerate() {
        match is_external {
            true => draft.external_moves.push(move_draft(at, form, action, scope, fields)?),
            false => draft.moves.push(move_draft(at, form, action?, scope, fields)?),
        }
    }
    Some(())
}

fn move_draft<A>(
    at: usize,
    form: Form,
    action: A,
    scope: &FormulaScope<'_>,
    fields: &StatedFields,
) -> Option<MoveDraft<A>> {
    let (declared, listed_in) = (&scope.declared.moves[at], scope.balance.category(at)?);
    let category = &scope.balance.categories.all[listed_in];
    let mut each =
        MoveDraft::with_values(declared.entry.name, declared.moveset, category.base?, form, action);
    each.team_category = (listed_in >= Category::COUNT).then(|| category.name.to_owned());
    let own = |field| scope.balance.own(at, field).map(|_| Variable::Own(at, field));
    each.cooldown = own(TimingField::Cooldown).and_then(|it| scope.time(it));
    each.duration = own(TimingField::Duration).and_then(|it| scope.time(it));
    each.frequency = own(TimingField::Frequency).and_then(|it| scope.frequency(it));
    each.fields = fields.of_move(at, scope);
    each.former_names = declared.former_names.iter().map(|&name| name.to_owned()).collect();
    Some(each)
}
