//! The answers to an editor's questions, each from the analysis of the file's playbook.

mod code_actions;
mod completion;
mod formula_completion;
mod hover;
mod inlay_hints;
mod navigation;
mod rename;
mod symbols;

use std::sync::Arc;

pub use code_actions::{FIX_ALL, code_actions};
pub use completion::completion;
pub use hover::hover;
pub use inlay_hints::inlay_hints;
use lsp_types::{Position, Uri};
pub use navigation::{definition, references};
pub use rename::{prepare_rename, rename};
use setpiece_compiler::KeyGuide;
use setpiece_compiler::analysis::{Analysis, FileId, FileRole, PathStep, Span, Symbol};
use setpiece_playbook::Kind;
pub use symbols::{document_symbols, workspace_symbols};

use crate::lines::Lines;
use crate::workspace::{FileKey, Project, Workspace};

/// A playbook's file that the editor has open.
pub struct OpenFile<'a> {
    workspace: &'a Workspace,
    project: &'a Project,
    analysis: &'a Analysis,
    key: &'a FileKey,
    id: FileId,
    role: &'a FileRole,
    lines: Lines<'a>,
}

impl<'a> OpenFile<'a> {
    pub fn find(workspace: &'a Workspace, uri: &Uri) -> Option<Self> {
        let key = workspace.files.documents.get(uri)?.key.as_ref()?;
        let project = workspace.projects.get(&key.folder)?;
        let (analysis, id) = (&project.analysis, project.analysis.file(&key.path)?);
        let (role, lines) = (analysis.role(id), project.lines(id, &workspace.files));
        Some(Self { workspace, project, analysis, key, id, role, lines })
    }

    /// The name under the cursor, or else the one that ends there.
    fn name_at(&self, position: Position) -> Option<(&'a Symbol, Span)> {
        let offset = self.lines.offset(position);
        let name = |offset| self.analysis.name_at(self.id, offset);
        name(offset).or_else(|| name(offset.checked_sub(1)?))
    }

    /// The guide to one of the playbook's kinds of file.
    fn guide(&self, role: &FileRole) -> KeyGuide {
        KeyGuide::new(role, self.analysis.fields(), self.project.layers.sources.is_variant())
    }

    /// The move that a path in a moveset is in.
    fn move_at(&self, path: &[PathStep<'_>]) -> Option<Arc<str>> {
        let ([table, name, ..], FileRole::Moveset(_)) = (path, self.role) else { return None };
        self.analysis.find_move(name.key().filter(|_| table.key() == Some("moves"))?)
    }

    fn kind_at(&self, path: &[PathStep<'_>]) -> Option<Kind> {
        self.analysis.kind(&self.move_at(path)?)
    }

    /// The file in which a symbol is defined, which may be a parent's.
    fn home_of(&self, symbol: &Symbol) -> Option<FileKey> {
        Some(self.project.layers.key(self.analysis.path(self.analysis.definition(symbol)?.file)))
    }
}
