//! The passes in order: decode, parse, gather names, work out values, check, and build.

use std::cell::OnceCell;

use setpiece_playbook::expect::Expectations;
use setpiece_playbook::{Category, Draft, MoveDraft, Named, Playbook};

use crate::checks;
use crate::diagnostic::{Code, Diagnostic, Locator, Place, Report, Severity};
use crate::files::{self, File, Role, Sources};
use crate::read::{Balance, Roster, StatedMove, StatedRules, read_expectations, read_move};
use crate::scope::{Scope, Symbol};
use crate::syntax::{Damage, Document, within_bounds};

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
    let mut report = Report::default();
    let files = files::open(sources, &mut report);
    // The trees are gone by the time the binary is built, which keeps the peak of memory down.
    let draft = draft(&files, &mut report, |_| {}).filter(|_| !report.has_errors());
    let (draft, expectations) = draft.unzip();
    let playbook = draft.and_then(|draft| match draft.build() {
        Ok(playbook) => Some(playbook),
        Err(error) => {
            report.add(Code::Inconsistent, Place::whole(0), error.to_string());
            None
        }
    });
    let expectations = expectations.filter(|_| playbook.is_some()).unwrap_or_default();
    Compilation { playbook, expectations, diagnostics: report.finish(&files) }
}

/// Compiles far enough to show `inspect` what every name means and where it is written.
/// Gives what `expect.toml` asks.
pub(crate) fn trace(
    sources: &Sources,
    inspect: impl FnOnce(&[File<'_>], &Scope<'_>),
) -> Option<Expectations> {
    let mut report = Report::default();
    let files = files::open(sources, &mut report);
    draft(&files, &mut report, |scope| inspect(&files, scope)).map(|(_, expectations)| expectations)
}

fn draft(
    files: &[File<'_>],
    report: &mut Report,
    inspect: impl FnOnce(&Scope<'_>),
) -> Option<(Draft, Expectations)> {
    if !within_bounds(files, report) {
        return None;
    }
    // Each file is parsed as its turn comes, so that a playbook past its limit is refused early.
    let spares: Vec<_> = files.iter().map(|_| OnceCell::new()).collect();
    let documents: Vec<_> = files.iter().map(|_| OnceCell::new()).collect();
    let (mut roster, mut balance, mut rules, mut expect) = (Roster::default(), None, None, None);
    let mut damage = Damage::default();
    for (at, file) in files.iter().enumerate() {
        let read = || Document::parse(at, file, &spares[at], &mut damage, report);
        let parse = || documents[at].get_or_init(read);
        match &file.role {
            Role::Balance => drop(balance.get_or_insert_with(parse)),
            Role::Rules => drop(rules.get_or_insert_with(parse)),
            Role::Expect => drop(expect.get_or_insert_with(parse)),
            Role::Moveset(name) => {
                let document = parse();
                if !roster.add(name, document, report) {
                    return None;
                }
            }
            Role::Stray(_) => {}
        }
    }
    let balance = balance?;
    if roster.members.is_empty() && !roster.partial {
        if files[balance.place().file].readable {
            report.add(Code::NoMoves, balance.place(), "the playbook has no moves").help(
                "beside this file, add `movesets/Shoot.toml` with `[moves.Shoot]` and `kind = \"shot\"`",
            );
        }
        roster.partial = true;
    }

    let balance = Balance::read(balance, &roster, report);
    let rules = StatedRules::read(rules, report);
    let scope = Scope::resolve(&roster, &balance, &rules, report);
    inspect(&scope);

    let mut draft = Draft::default();
    let failed;
    (draft.rules, failed) = rules.resolve(&scope, report);
    checks::rules(&draft.rules, &rules, &failed, report);
    let moves = moves(&scope, report);
    let expectations = expect.map(|it| read_expectations(it, &scope, Locator::new(files), report));

    for &category in Category::ALL {
        *draft.timing_mut(category) = scope.timing(category)?;
    }
    draft.moves.reserve_exact(moves.len());
    for (at, (member, stated)) in roster.members.iter().zip(moves).enumerate() {
        let StatedMove { form, action, .. } = stated?;
        let (action, category) = (action?, balance.category(at)?);
        let mut each = MoveDraft::new(member.entry.name, member.moveset, action.kind(), category);
        (each.form, each.action, each.cooldown) = (form, action, scope.time(Symbol::Cooldown(at)));
        draft.moves.push(each);
    }
    Some((draft, expectations.unwrap_or_default()))
}

/// Reads and checks each of the roster's moves.
fn moves<'a>(scope: &Scope<'a>, report: &mut Report) -> Vec<Option<StatedMove<'a>>> {
    let members = &scope.roster.members;
    let moves: Vec<_> = members.iter().map(|member| read_move(member, scope, report)).collect();
    let mut bound = Vec::with_capacity(moves.len());
    for (at, (member, stated)) in members.iter().zip(&moves).enumerate() {
        let Some(stated) = stated else { continue };
        checks::one_move(at, stated, scope, report);
        if !member.duplicate {
            bound.push((member.moveset, stated));
        }
    }
    checks::inputs(&bound, report);
    moves
}
