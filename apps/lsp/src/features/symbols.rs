//! Lists a file's tables for the editor's outline, and finds a name anywhere in the workspace.

use std::collections::HashMap;

use lsp_types::{
    BaseSymbolInformation, DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, Range,
    SymbolKind, WorkspaceSymbol, WorkspaceSymbolParams,
};
use setpiece_compiler::analysis::{FileRole, PathStep, Symbol, name_key, outline};
use setpiece_playbook::Named;

use super::OpenFile;
use crate::workspace::Workspace;

/// The editor asks again as more is typed.
const MAX_FOUND: usize = 500;

pub fn document_symbols(
    file: &OpenFile<'_>,
    _: &DocumentSymbolParams,
) -> Option<DocumentSymbolResponse> {
    let (mut symbols, mut known) = (Vec::<DocumentSymbol>::new(), HashMap::new());
    let (mut last, mut statement) = (None, (0..0, Range::default()));
    for piece in outline(file.lines.text) {
        let (depth, kind) = match piece.path.first().and_then(PathStep::key) {
            _ if matches!(file.role, FileRole::Stray(_)) => return None,
            Some("moves") => (2, SymbolKind::Function),
            Some("categories") => (2, SymbolKind::Class),
            Some("fields") => (2, SymbolKind::Field),
            Some(_) | None => (1, SymbolKind::Namespace),
        };
        let Some(path) = piece.path.get(..depth) else { continue };
        let Some(name) = path[depth - 1].key().filter(|it| !it.trim().is_empty()) else { continue };
        if statement.0 != piece.statement {
            statement = (piece.statement.clone(), file.lines.range(piece.statement.clone()));
        }
        let statement = statement.1;
        let at = *known.entry(path.to_vec()).or_insert_with(|| {
            let detail = file.kind_at(path).map(|kind| kind.name().to_owned());
            let selection = file.lines.range(piece.span.clone());
            symbols.push(DocumentSymbol::new(
                name.into(),
                detail,
                kind,
                None,
                None,
                statement,
                selection,
                None,
            ));
            last = Some(symbols.len() - 1);
            symbols.len() - 1
        });
        // A table that is taken up again further down does not swallow those between.
        if last == Some(at) {
            symbols[at].range.end = statement.end;
        }
    }
    Some(symbols.into())
}

/// The moves, categories and fields whose names have the query's letters in order.
pub fn workspace_symbols(
    workspace: &Workspace,
    asked: &WorkspaceSymbolParams,
) -> Vec<WorkspaceSymbol> {
    let (query, mut found) = (name_key(&asked.query), Vec::new());
    let is_match = |name: &str| {
        let name = name_key(name);
        let mut letters = name.chars();
        query.chars().all(|wanted| letters.any(|it| it == wanted))
    };
    for (folder, project) in &workspace.projects {
        let analysis = &project.analysis;
        let moves = analysis
            .moves()
            .iter()
            .map(|it| (&**it, Symbol::Move(it.clone()), SymbolKind::Function));
        let categories = (analysis.categories().iter())
            .map(|it| (&**it, Symbol::Category(it.clone()), SymbolKind::Class));
        let fields = (analysis.fields().iter())
            .map(|it| (&*it.name, Symbol::Field(it.name.as_str().into()), SymbolKind::Field));
        let defined = categories.chain(fields).chain(moves).filter(|it| is_match(it.0));
        let defined = defined
            .filter_map(|(name, symbol, kind)| Some(((name, kind), analysis.definition(&symbol)?)));
        let own = defined
            .filter(|(_, span)| !project.layers.sources.is_inherited(analysis.path(span.file)));
        let (names, spans): (Vec<_>, Vec<_>) = own.take(MAX_FOUND - found.len()).unzip();
        let playbook = folder.file_name().map(|it| it.to_string_lossy().into_owned());
        let located = names.into_iter().zip(project.locations(&spans, &workspace.files));
        found.extend(located.filter_map(|((name, kind), location)| {
            let base = BaseSymbolInformation::new(name.to_owned(), kind, None, playbook.clone());
            Some(WorkspaceSymbol::new(location?.into(), None, base))
        }));
    }
    found
}
