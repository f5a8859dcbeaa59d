//! Gathers the playbooks that a variant extends, wherever they are kept.

use std::cell::OnceCell;

use setpiece_playbook::limits::MAX_PARENTS;

use super::sources::{FileContents, FilesByPath, Sources};
use super::{FileRole, SourceFile};
use crate::diagnostic::ProblemReport;
use crate::syntax::{SyntaxErrorCount, TomlDocument, TomlEntry, within_bounds};
use crate::text::path_from;

/// A playbook that is extended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Parent {
    /// Its folder from the last variant's, with a `/` at the end.
    folder: String,
    /// By their paths from the last variant's folder.
    pub files: FilesByPath,
}

/// Why a parent could not be added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum BrokenChain {
    /// What was said when it was opened.
    Unreadable(String),
    NotAPlaybook,
    Cycle,
    TooLong,
}

/// The folder that `extends` names, with `/` between its parts, unless it is not a relative path.
pub(crate) fn relative_folder(extends: &str) -> Option<String> {
    let path = extends.replace('\\', "/");
    let has_drive = path.as_bytes().get(1) == Some(&b':');
    let is_relative = !path.is_empty() && !path.starts_with('/') && !has_drive;
    let parts: Vec<_> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
    is_relative.then(|| if parts.is_empty() { ".".to_owned() } else { parts.join("/") })
}

impl Sources {
    /// Gives a variant the playbook that it extends. For a chain, call it for each parent in turn.
    /// [`Self::from_folder`] does this itself.
    pub fn add_parent(&mut self, parent: Self) {
        let Some(extends) = self.missing_parent() else { return };
        let below = self.parents.last().map_or("", |it| &it.folder);
        let folder = path_from(below, &format!("{extends}/"));
        let moved = |(path, file): (&String, &(_, _))| (path_from(&folder, path), file.clone());
        let own = Parent { files: parent.own_files().map(moved).collect(), folder: folder.clone() };
        self.parents.push(own);
        self.parents.extend(parent.parents.iter().map(|it| Parent {
            folder: path_from(&folder, &it.folder),
            files: it.files.iter().map(moved).collect(),
        }));
        self.broken_chain = parent.broken_chain;
        if self.parents.len() > MAX_PARENTS {
            self.parents.truncate(MAX_PARENTS);
            self.broken_chain = Some(BrokenChain::TooLong);
        }
    }

    /// Adds every parent. `open` is given a folder and a path from it, and reads that playbook's own
    /// files. The folders must be equal whenever they are the same one, so that a cycle shows.
    #[doc(hidden)]
    pub fn add_parents<F: PartialEq>(
        &mut self,
        folder: F,
        mut open: impl FnMut(&F, &str) -> Result<(F, Self), String>,
    ) {
        let mut folders = vec![folder];
        while self.broken_chain.is_none()
            && let Some((extends, last)) = self.missing_parent().zip(folders.last())
        {
            match open(last, &extends) {
                Err(why) => self.broken_chain = Some(BrokenChain::Unreadable(why)),
                Ok((found, _)) if folders.contains(&found) => {
                    self.broken_chain = Some(BrokenChain::Cycle)
                }
                Ok((_, parent)) if !parent.is_playbook() => {
                    self.broken_chain = Some(BrokenChain::NotAPlaybook)
                }
                Ok((found, parent)) => {
                    folders.push(found);
                    self.add_parent(parent);
                }
            }
        }
    }

    /// The parents' folders from the variant's, the nearest first, each with a `/` at its end.
    #[doc(hidden)]
    pub fn parent_folders(&self) -> impl Iterator<Item = &str> {
        self.parents.iter().map(|parent| parent.folder.as_str())
    }

    /// What the farthest playbook so far extends. The passes report any mistake in its file.
    fn missing_parent(&self) -> Option<String> {
        let mut farthest = self.iter().take_while(|file| file.layer == 0);
        let found = farthest.find(|file| *file.role == FileRole::Variant)?;
        let FileContents::Bytes(bytes) = found.contents else { return None };
        let report = &mut ProblemReport::default();
        let mut file = SourceFile::unread(found.path.into(), FileRole::Variant, 0);
        file.decode(bytes, 0, report);
        within_bounds(std::slice::from_ref(&file), report).then_some(())?;
        let (repaired, errors) = (OnceCell::new(), &mut SyntaxErrorCount::default());
        let document = TomlDocument::parse(0, &file, &repaired, errors, report);
        document.root().get("extends").and_then(TomlEntry::as_text).and_then(relative_folder)
    }
}
