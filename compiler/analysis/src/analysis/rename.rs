//! Renames a move, a category or a field in all of a playbook's own files. A move remembers the name
//! that it had.

use std::collections::BTreeMap;

use setpiece_playbook::{MoveEntry, Playbook, Printable, is_word};

use super::{Analysis, Compilation, Notation, Symbol, compile};
use crate::edit::TomlEditor;
use crate::files::{FileRole, Sources, name_key};
use crate::source_change::{SourceChange, SourceEditError, TextEdit};
use crate::span::Span;
use crate::spelling::Speller;
use crate::text::{Truncated, toml_key, toml_string};

const CAUGHT: &str = "a formula that uses that word would then have another value";

/// Why a name cannot be changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", Printable(.0))]
pub struct RenameError(String);

impl From<SourceEditError> for RenameError {
    fn from(error: SourceEditError) -> Self {
        Self(error.to_string())
    }
}

/// `sources` with the move `old` named `new`. A variant's parents are left as they are.
///
/// If the move is named `new` already, and `old` is a name that it had, only mentions change.
pub fn rename(sources: &Sources, old: &str, new: &str) -> Result<Sources, RenameError> {
    let analysis = Analysis::of(sources);
    let playbook = valid_playbook(&analysis)?;
    if new.trim().is_empty() {
        return Err(RenameError("a move's name cannot be blank".to_owned()));
    }
    let each = find(playbook, old).ok_or_else(|| unknown(playbook, old))?;
    if let Some(other) = find(playbook, new).filter(|other| other.name != each.name) {
        let (new, owner) = (Truncated(new), Truncated(other.name));
        return Err(RenameError(match name_key(other.name) == name_key(new.0) {
            true => format!("there is a move `{owner}` already"),
            false => format!(
                "`{new}` is a former name of `{owner}`; take it out of its `formerly` first"
            ),
        }));
    }

    let mut renamed = sources.clone();
    renamed.apply(&analysis.respelling(&Symbol::Move(each.name.into()), new, sources)?)?;
    if name_key(each.name) != name_key(new) {
        let names = each.former_names.iter().map(String::as_str).chain([each.name]);
        let names: Vec<_> =
            names.filter(|it| name_key(it) != name_key(new)).map(toml_string).collect();
        let path = renamed.own_path(&FileRole::Moveset(each.moveset.to_owned()));
        let formerly = [("formerly", format!("[{}]", names.join(", ")))];
        let change = TomlEditor::open(&renamed, &path)?.set(&["moves", new], &formerly)?;
        renamed.apply(&change)?;
    }
    check_only_the_name_changed(playbook, &renamed, new).map(|()| renamed)
}

/// `sources` with a move, or a category or a field of the team's own, named `new`.
pub fn rename_symbol(
    sources: &Sources,
    symbol: &Symbol,
    new: &str,
) -> Result<Sources, RenameError> {
    if let Symbol::Move(old) = symbol {
        return rename(sources, old, new);
    }
    let why = || RenameError(format!("`{symbol}` is one of Setpiece's own names"));
    let renamed_symbol = symbol.renamed(new).ok_or_else(why)?;
    let mut analysis = Analysis::of(sources);
    valid_playbook(&analysis)?;
    let refused =
        |why: &str| RenameError(format!("it cannot be named `{}`: {why}", Truncated(new)));
    if !is_word(new) {
        return Err(refused("a name is letters, digits and `_`, with no digit first"));
    } else if renamed_symbol != *symbol && analysis.definition(&renamed_symbol).is_some() {
        return Err(refused("that name is taken"));
    }
    let (mut renamed, uses) = (sources.clone(), analysis.references(symbol).count());
    renamed.apply(&analysis.respelling(symbol, new, sources)?)?;
    analysis.update(&renamed);
    if let Compilation { playbook: None, diagnostics, .. } = analysis.compilation() {
        return Err(refused(diagnostics.first().map_or("", |it| &it.message)));
    }
    let is_same = analysis.references(&renamed_symbol).count() == uses;
    is_same.then_some(renamed).ok_or_else(|| refused(CAUGHT))
}

fn valid_playbook(analysis: &Analysis) -> Result<&Playbook, RenameError> {
    let Compilation { playbook, diagnostics, .. } = analysis.compilation();
    playbook.as_ref().ok_or_else(|| {
        let first =
            diagnostics.first().map(|it| format!(", the first at {}:{}", it.at.file, it.at.line));
        RenameError(format!("the playbook has errors{}", first.unwrap_or_default()))
    })
}

fn find<'a>(playbook: &'a Playbook, name: &str) -> Option<MoveEntry<'a>> {
    let key = name_key(name);
    playbook.entries().into_iter().find(|each| each.names().any(|it| name_key(it) == key))
}

fn unknown(playbook: &Playbook, name: &str) -> RenameError {
    let meant = Speller::default().closest(name, playbook.entries().iter().map(|each| each.name));
    let help =
        meant.map_or(String::new(), |meant| format!("; did you mean `{}`?", Truncated(meant)));
    RenameError(format!("there is no move `{}`{help}", Truncated(name)))
}

/// A new name can catch a formula that meant a category or a rule.
fn check_only_the_name_changed(
    old: &Playbook,
    renamed: &Sources,
    name: &str,
) -> Result<(), RenameError> {
    let compilation = compile(renamed);
    let refused =
        |why: &str| RenameError(format!("the move cannot be named `{}`: {why}", Truncated(name)));
    let Some(new) = &compilation.playbook else {
        return Err(refused(compilation.diagnostics.first().map_or("", |it| &it.message)));
    };
    if new.entry(name).is_none_or(|each| each.name != name) {
        return Err(refused(
            "its parent spells it, and only the parent can change its letter case",
        ));
    }
    match old.renamed_as_in(new) {
        Some(expected) if expected.as_ref().map(Playbook::hash) != Ok(new.hash()) => {
            Err(refused(CAUGHT))
        }
        Some(_) | None => Ok(()),
    }
}

impl Analysis {
    /// The edits that write `new` wherever the playbook's own files have a name, and nothing more.
    pub fn respelling(
        &self,
        symbol: &Symbol,
        new: &str,
        sources: &Sources,
    ) -> Result<SourceChange, RenameError> {
        let mut edits: Vec<(Span, String)> = Vec::new();
        edits.extend(self.definition(symbol).map(|span| (span, toml_key(new))));
        edits.extend(self.references(symbol).filter_map(|it| match it.notation {
            Notation::Key => Some((it.span, toml_key(new))),
            Notation::Text => Some((it.span, toml_string(new))),
            Notation::Formula if matches!(symbol, Symbol::Move(_)) => None,
            Notation::Formula => Some((it.span, new.to_owned())),
        }));

        // A formula is written again whole, since the name may need quotes that its string lacks.
        let mut formulas = BTreeMap::new();
        let is_own = |span: Span| !sources.is_inherited(self.path(span.file));
        let mentions = self
            .index()
            .formula_names
            .iter()
            .filter(|it| it.symbol == *symbol && is_own(it.string));
        for mention in mentions.rev() {
            let formula = formulas.entry(mention.string).or_insert_with(|| mention.formula.clone());
            let why = "a formula uses this move, and cannot hold a name with both `'` and `\"`";
            let spelling = self.in_formula(new).ok_or_else(|| RenameError(why.to_owned()))?;
            formula.replace_range(mention.part.clone(), &spelling);
        }
        edits.extend(formulas.into_iter().map(|(span, formula)| (span, toml_string(&formula))));

        let mut change = SourceChange::default();
        for (span, text) in edits.into_iter().filter(|(span, _)| is_own(*span)) {
            let edit = TextEdit { range: span.range(), text };
            change.merge(SourceChange::in_file(self.path(span.file), vec![edit]));
        }
        Ok(change)
    }
}
