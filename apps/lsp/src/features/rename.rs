//! Renames a move, a category or a field, in its playbook and in each variant of that.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use lsp_types::{
    PrepareRenameParams, PrepareRenamePlaceholder, RenameParams, TextDocumentPositionParams,
    WorkspaceEdit,
};
use setpiece_compiler::analysis::{Symbol, rename_symbol};
use setpiece_compiler::{Sources, compile};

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
        file.name_at(at.position).filter(|it| it.0.is_renamable()).context(RENAMABLE)?;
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

    let (mut edit, mut edited) = (EditBuilder::new(&workspace.files), BTreeMap::new());
    let mut add = |before: &LayeredSources, after: &Sources| {
        edit.add(before, after);
        let files = after.changed_since(&before.sources).into_iter();
        edited.extend(files.map(|(path, bytes)| (before.key(path), bytes.to_vec())));
    };
    add(&owner, &renamed);
    let mut valid_variants = Vec::new();
    for variant in workspace.built_on(&home.folder).filter(|it| it.layers.folders[0] != home.folder)
    {
        let (layers, analysis) = (&variant.layers, &variant.analysis);
        // It may have removed the parent's move, and have another of that name.
        let defined = analysis.definition(&symbol).map(|it| layers.key(analysis.path(it.file)));
        if defined.is_none_or(|it| it == home) {
            let mut respelt = layers.sources.clone();
            respelt.apply(&analysis.respelling(&symbol, new, &layers.sources)?)?;
            add(layers, &respelt);
        }
        valid_variants
            .extend(analysis.compilation().playbook.as_ref().map(|_| layers.folders[0].clone()));
    }
    let edit = edit.finish();
    for folder in valid_variants {
        let layers = workspace.files.layered(&folder, &edited).map_err(|why| anyhow!(why))?;
        let compiled = compile(&layers.sources);
        ensure!(
            compiled.playbook.is_some(),
            "that name would break the variant `{}`: {}",
            folder.file_name().unwrap_or_default().display(),
            compiled.diagnostics.first().map_or("", |it| &it.message)
        );
    }
    Ok(Some(edit))
}
