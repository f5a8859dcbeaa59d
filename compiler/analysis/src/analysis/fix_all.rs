//! Applies every fix that is certain, and then those that the first ones bring to light.

use std::collections::BTreeSet;

use super::Analysis;
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::files::Sources;
use crate::source_change::SourceChange;

/// More rounds than the largest playbook needs, as one makes up to a few hundred fixes.
const MAX_ROUNDS: usize = 200;

/// `sources` after the certain fixes of the diagnostics that are `wanted`, with each of those and its
/// fix's title. A variant's parents are left as they are.
pub fn fix_all(
    sources: &Sources,
    wanted: impl Fn(&Diagnostic) -> bool,
) -> (Sources, Vec<(Diagnostic, String)>) {
    let (mut sources, mut analysis, mut made) =
        (sources.clone(), Analysis::of(sources), Vec::new());
    for _ in 0..MAX_ROUNDS {
        let is_allowed = |fix: &&Fix| {
            fix.is_certain && !fix.change.files.keys().any(|it| sources.is_inherited(it))
        };
        let diagnostics = analysis.compilation().diagnostics.iter().filter(|it| wanted(it));
        let all: Vec<_> = diagnostics
            .filter_map(|it| Some((it.clone(), it.fixes.iter().find(is_allowed)?.clone())))
            .collect();
        // Two fixes of one file can clash, as when both add the same table.
        let mut taken = BTreeSet::new();
        let mut apart = all.clone();
        apart.retain(|(_, fix)| {
            let is_free = !fix.change.files.keys().any(|path| taken.contains(path));
            taken.extend(fix.change.files.keys().filter(|_| is_free).cloned());
            is_free
        });
        let broken = syntax_errors(&analysis);
        let applied = [all, apart].into_iter().filter(|it| !it.is_empty()).find_map(|fixes| {
            let (mut edited, mut change) = (sources.clone(), SourceChange::default());
            fixes.iter().for_each(|(_, fix)| change.merge(fix.change.clone()));
            edited.apply(&change).ok()?;
            analysis.update(&edited);
            (syntax_errors(&analysis) <= broken && edited != sources).then_some((edited, fixes))
        });
        let Some((edited, fixes)) = applied else { break };
        sources = edited;
        made.extend(fixes.into_iter().map(|(diagnostic, fix)| (diagnostic, fix.title)));
    }
    (sources, made)
}

fn syntax_errors(analysis: &Analysis) -> usize {
    let diagnostics = analysis.compilation().diagnostics.iter();
    diagnostics.filter(|it| matches!(it.code, Code::Syntax | Code::DuplicateKey)).count()
}
