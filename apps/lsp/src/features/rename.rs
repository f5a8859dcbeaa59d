//! Renames a move, a category or a field, in its playbook and in each variant of that.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use lsp_types::{
    PrepareRenameParams, PrepareRenamePlaceholder, RenameParams, TextDocumentPositionParams,
    WorkspaceEdit,
};
use setpiece_compiler::analysis::{Analysis, Symbol, rename_symbol};
use setpiece_compiler::{Compilation, Sources};

use super::OpenFile;
use crate::edits::EditBuilder;
use crate::workspace::{FileKey, LayeredSources, Workspace};

const RENAMABLE: &str = "only a move, or a category or a field of your own, can be renamed";

/// What is under the cursor, where it is defined, and what to offer in the editor's box.
fn target(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
) -> Result<Option<(Symbol, FileKey, PrepareRenamePlaceholder)>> {
    let Some(file) = OpenFile::find(workspace, &at.text_document.uri) else { return Ok(None) };
    let (symbol, span) =
        file.name_at(at.position).filter(|it| it.0.renamed("").is_some()).context(RENAMABLE)?;
    let (Symbol::Move(name) | Symbol::Category(name) | Symbol::Field(name)) = symbol else {
        bail!(RENAMABLE)
    };
    let home =
        file.home_of(symbol).context("the variant removes this move; rename it in the parent")?;
    let offered = PrepareRenamePlaceholder::new(file.lines.range(span.range()), name.to_string());
    Ok(Some((symbol.clone(), home, offered)))
}

pub fn prepare_rename(
    workspace: &Workspace,
    asked: &PrepareRenameParams,
) -> Result<Option<PrepareRenamePlaceholder>> {
    Ok(target(workspace, &asked.text_document_position_params)?.map(|(_, _, offered)| offered))
}

pub fn rename(workspace: &mut Workspace, asked: &RenameParams) -> Result<Option<WorkspaceEdit>> {
    let Some((symbol, home, _)) = target(workspace, &asked.text_document_position_params)? else {
        return Ok(None);
    };
    let new = asked.new_name.trim();
    let owner =
        workspace.files.layered(&home.folder, &BTreeMap::new()).map_err(|why| anyhow!(why))?;
    let renamed = rename_symbol(&owner.sources, &symbol, new)?;
    let renamed_symbol = symbol.renamed(new).context(RENAMABLE)?;

    let (mut edit, mut edited) = (EditBuilder::new(&workspace.files), BTreeMap::new());
    let mut add = |before: &LayeredSources, after: &Sources| {
        edit.add(before, after);
        let files = after.changed_since(&before.sources).into_iter();
        edited.extend(files.map(|(path, bytes)| (before.key(path), bytes.to_vec())));
    };
    add(&owner, &renamed);
    let mut variants = Vec::new();
    for variant in workspace.built_on(&home.folder).filter(|it| it.layers.folders[0] != home.folder)
    {
        let (layers, analysis) = (&variant.layers, &variant.analysis);
        let name = variant_name(&layers.folders[0]);
        // An error can hide a use of the old name.
        ensure!(analysis.compilation().playbook.is_some(), "{name} has errors; mend those first");
        let taken = match &renamed_symbol {
            Symbol::Move(new) => analysis.find_move(new).map(Symbol::Move),
            other => analysis.definition(other).map(|_| other.clone()),
        };
        ensure!(taken.is_none_or(|it| it == symbol), "{name} has that name already");
        // It may have removed the parent's move, and have another of that name.
        let defined = analysis.definition(&symbol).map(|it| layers.key(analysis.path(it.file)));
        let is_renamed = defined.is_none_or(|it| it == home);
        if is_renamed {
            let mut respelt = layers.sources.clone();
            respelt.apply(&analysis.respelling(&symbol, new, &layers.sources)?)?;
            add(layers, &respelt);
        }
        variants.push((
            layers.folders[0].clone(),
            is_renamed.then(|| analysis.references(&symbol).count()),
        ));
    }
    let edit = edit.finish();
    for (folder, uses) in variants {
        let layers = workspace.files.layered(&folder, &edited).map_err(|why| anyhow!(why))?;
        let (analysis, name) = (Analysis::of(&layers.sources), variant_name(&folder));
        if let Compilation { playbook: None, diagnostics, .. } = analysis.compilation() {
            bail!("that would break {name}: {}", diagnostics.first().map_or("", |it| &it.message));
        }
        let is_same = uses.is_none_or(|uses| uses == analysis.references(&renamed_symbol).count());
        ensure!(is_same, "a formula in {name} uses that word, and would then have another value");
    }
    Ok(Some(edit))
}

fn variant_name(folder: &Path) -> String {
    format!("the variant `{}`", folder.file_name().unwrap_or_default().display())
}
