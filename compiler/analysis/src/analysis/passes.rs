//! The passes in order: decode, parse, gather names, work out values, check, and build.

use std::cell::OnceCell;
use std::sync::Arc;

use setpiece_playbook::expect::Expectations;
use setpiece_playbook::limits::MAX_MOVES;
use setpiece_playbook::{EncodedPlaybook, LoadError, Playbook};

use super::encode::encode;
use super::index::SourceIndex;
use crate::cache::parse_ahead;
use crate::checks;
use crate::declarations::{Balance, DeclaredFields, DeclaredMoves, StatedRules, read_variant};
use crate::diagnostic::{Code, Diagnostic, ProblemReport, Severity, SourcePlace};
use crate::files::{self, BrokenChain, FileRole, SourceFile, Sources};
use crate::read::{StatedFields, StatedMove, read_expectations, read_move, read_rules};
use crate::scope::FormulaScope;
use crate::syntax::{SyntaxErrorCount, TomlDocument, within_bounds};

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
    let mut files = files::open(sources, Vec::new(), &mut report);
    let output = run(&files, sources.broken_chain.as_ref(), &mut report, None);
    // The trees are freed before the binary is loaded, which keeps the peak of memory down.
    files.iter_mut().for_each(|file| file.cache = Arc::default());
    let (playbook, expectations) = load(output.and_then(|it| it.binary), &mut None, &mut report);
    let diagnostics = report.finish(files::locator(&files), |_| Vec::new());
    Compilation { playbook, expectations, diagnostics }
}

/// What the passes give, besides their diagnostics.
#[derive(Default)]
pub(super) struct PassOutput {
    /// Nothing if there is an error.
    pub binary: Option<Binary>,
    pub fix_context: FixContext,
}

/// A playbook that is yet to be loaded, with its expectations.
pub(super) type Binary = (Result<EncodedPlaybook, LoadError>, Expectations);

/// What a fix needs to know of the whole playbook.
#[derive(Default)]
pub(super) struct FixContext {
    /// The eight categories, and then the team's.
    pub categories: Vec<String>,
    /// The files that parsed with no error.
    pub sound_files: Vec<usize>,
}

/// Loads the binary, if there is one. That uses up any `earlier` playbook, for its unchanged moves.
pub(super) fn load(
    binary: Option<Binary>,
    earlier: &mut Option<Playbook>,
    report: &mut ProblemReport,
) -> (Option<Playbook>, Expectations) {
    let Some((encoded, expectations)) = binary else { return Default::default() };
    match encoded.and_then(|it| it.load(earlier.take())) {
        Ok(playbook) => (Some(playbook), expectations),
        Err(error) => {
            let is_limit = error == LoadError::TooLarge;
            let code = if is_limit { Code::LimitExceeded } else { Code::Inconsistent };
            report.add(code, SourcePlace::whole(0), error.to_string());
            Default::default()
        }
    }
}

/// The parsed files that a playbook has one of, each from the farthest parent down.
#[derive(Default)]
struct SingleFiles<'a> {
    balance: Vec<&'a TomlDocument<'a>>,
    rules: Vec<&'a TomlDocument<'a>>,
    expect: Vec<&'a TomlDocument<'a>>,
    fields: Vec<&'a TomlDocument<'a>>,
}

/// What the passes are run for, in place of a playbook.
pub(super) enum Inquiry<'q> {
    /// To record each name and value.
    Index(&'q mut SourceIndex),
    /// To ask what formulas can refer to.
    Scope(&'q mut dyn FnMut(&FormulaScope<'_>)),
}

/// Runs the passes, unless the source is refused before its values are read. With an `inquiry`, it
/// answers that and gives nothing.
pub(super) fn run(
    files: &[SourceFile<'_>],
    broken_chain: Option<&BrokenChain>,
    report: &mut ProblemReport,
    inquiry: Option<Inquiry<'_>>,
) -> Option<PassOutput> {
    if !within_bounds(files, report) {
        return None;
    }
    let repaired: Vec<_> = files.iter().map(|_| OnceCell::new()).collect();
    let documents: Vec<_> = files.iter().map(|_| OnceCell::new()).collect();
    // A move takes at least a header, a kind and an input, and so four marks.
    let expected = (files.iter().map(|file| file.cache.marks).sum::<usize>() / 4).min(MAX_MOVES);
    let mut declared = DeclaredMoves::new(files.iter().map(|file| file.layer).collect(), expected);
    let (mut single, mut error_count) = (SingleFiles::default(), SyntaxErrorCount::default());
    // Files are parsed only a little ahead, so that a playbook past its limit is refused early.
    let (mut order, mut ahead): (Vec<_>, _) = ((0..files.len()).collect(), 0);
    order.sort_by_key(|&at| (files[at].layer, files[at].role != FileRole::Variant));
    for (turn, &at) in order.iter().enumerate() {
        if turn == ahead {
            ahead += parse_ahead(&order[turn..], files);
        }
        let file = &files[at];
        let read = || TomlDocument::parse(at, file, &repaired[at], &mut error_count, report);
        let parse = || documents[at].get_or_init(read);
        let list = match &file.role {
            FileRole::Balance => &mut single.balance,
            FileRole::Rules => &mut single.rules,
            FileRole::Expect => &mut single.expect,
            FileRole::Fields => &mut single.fields,
            FileRole::Variant => {
                // Without the parent, all that the variant names would be reported as well.
                let document = parse();
                declared.remove(&read_variant(document, broken_chain, report)?, report);
                continue;
            }
            FileRole::Moveset(name) => {
                let document = parse();
                declared.add(name, document, &file.cache, report).then_some(())?;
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
    let stated_rules = StatedRules::read(&single.rules, report);
    let fields = DeclaredFields::read(&single.fields, report);
    let scope = FormulaScope::resolve(&declared, &balance, &stated_rules, &fields, report);
    if let Some(Inquiry::Scope(ask)) = inquiry {
        ask(&scope);
        return None;
    }
    let (rules, failed) = read_rules(&scope, report);
    checks::rules(&rules, &stated_rules, &failed, report);
    let moves = read_moves(&scope, report);
    let fields = StatedFields::read(&scope, report);
    let expectations = read_expectations(&single.expect, &scope, files, report);
    let documents = documents.iter().filter_map(OnceCell::get);
    if let Some(Inquiry::Index(index)) = inquiry {
        index.add_categories(&scope, &single.balance);
        index.add_rules(&scope, &rules, &failed);
        index.add_moves(&scope, &moves);
        index.add_fields(&scope, &fields);
        index.add_references(&scope, files, documents);
        return None;
    }
    let encoded = (!report.has_errors()).then(|| encode(&scope, rules, &moves, &fields));
    let fix_context = FixContext {
        categories: balance.categories.names().map(str::to_owned).collect(),
        sound_files: documents.filter(|it| it.is_sound).map(|it| it.place().file).collect(),
    };
    Some(PassOutput { binary: encoded.flatten().map(|it| (it, expectations)), fix_context })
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
    let timings = checks::MoveTimings::of(scope);
    for (at, stated) in moves.iter().enumerate() {
        checks::check_move(at, stated, &timings, scope, report);
    }
    let bound = moves.iter().filter(|it| !it.is_external && !it.declared.duplicate);
    checks::inputs(&bound.collect::<Vec<_>>(), report);
    moves
}
