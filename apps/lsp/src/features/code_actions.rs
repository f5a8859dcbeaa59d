//! Offers each diagnostic's fixes, and all the certain ones of a file together.

use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse};
use setpiece_compiler::analysis::fix_all;
use setpiece_compiler::{Diagnostic, Sources};

use super::OpenFile;
use crate::diagnostics::Converter;
use crate::edits::EditBuilder;

/// The kind of action that an editor can run on each save.
pub const FIX_ALL: &str = "source.fixAll.setpiece";
/// The diagnostics whose fixes are listed for one selection.
const MAX_FIXED: usize = 10;

pub fn code_actions(
    file: &OpenFile<'_>,
    asked: &CodeActionParams,
) -> Option<Vec<CodeActionResponse>> {
    let is_asked = |kind: &str| {
        let covers = |only: &CodeActionKind| format!("{kind}.").starts_with(&format!("{only}."));
        asked.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let (layers, files) = (&file.project.layers, &file.workspace.files);
    let action = |title: &str, kind, edited: &Sources| {
        let mut edit = EditBuilder::new(files);
        edit.add(layers, edited);
        let (title, edit) = (title.to_owned(), Some(edit.finish()));
        CodeAction { title, kind: Some(kind), edit, ..Default::default() }
    };
    let is_here = |diagnostic: &Diagnostic| diagnostic.at.file == file.key.path;
    let here = file.analysis.compilation().diagnostics.iter().filter(|it| is_here(it));

    // Editors with no mouse ask about the cursor, wherever it is in the line.
    let lines = asked.range.start.line as usize + 1..=asked.range.end.line as usize + 1;
    let near =
        here.clone().filter(|it| it.at.line <= *lines.end() && it.at.end_line >= *lines.start());
    let mut converter = Converter::new(file.project, files);
    let near = near.filter(|it| is_asked("quickfix") && !it.fixes.is_empty());
    let mut near: Vec<_> = near.map(|it| (it, converter.convert(it).1)).collect();
    near.sort_by_key(|(_, it)| {
        it.range.end < asked.range.start || it.range.start > asked.range.end
    });
    let mut actions = Vec::new();
    for (diagnostic, converted) in near.into_iter().take(MAX_FIXED) {
        for fix in &diagnostic.fixes {
            let mut edited = layers.sources.clone();
            actions.extend(edited.apply(&fix.change).ok().map(|()| CodeAction {
                diagnostics: Some(vec![converted.clone()]),
                is_preferred: Some(fix.is_certain || diagnostic.fixes.len() == 1),
                ..action(&fix.title, CodeActionKind::QuickFix, &edited)
            }));
        }
    }
    // It takes an analysis or more, so a cursor that only moves does not set it off.
    let is_automatic =
        asked.context.trigger_kind == Some(lsp_types::CodeActionTriggerKind::Automatic);
    let is_wanted = is_asked(FIX_ALL) && (asked.context.only.is_some() || !is_automatic);
    // On a save, a fix that also edits another file would leave half of itself unsaved.
    let is_alone = |it: &Diagnostic| {
        it.fixes.iter().any(|fix| fix.is_certain && fix.change.files.keys().eq([&file.key.path]))
    };
    if is_wanted && here.into_iter().any(is_alone) {
        let edited = fix_all(&layers.sources, is_alone).0;
        actions.push(action(
            "Make every certain fix in this file",
            CodeActionKind::new(FIX_ALL),
            &edited,
        ));
    }
    Some(actions.into_iter().map(Into::into).collect())
}
