//! Follows the last commit of the repository that a playbook's folder is in.

use std::path::{Path, PathBuf};

use anyhow::Result;
use setpiece_compiler::Sources;

use super::repository::Repository;
use super::{inside, sources_at, top};

/// A folder, and the tree that its repository's `HEAD` had when it was last asked for.
pub struct LastCommit {
    folder: PathBuf,
    tree: Option<String>,
}

impl LastCommit {
    /// Follows the repository around `folder`, which need not have one yet.
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), tree: None }
    }

    /// The playbook's files in the last commit, if that has them and has changed since the last call.
    pub fn if_changed(&mut self) -> Result<Option<Sources>> {
        let Ok(repository) = Repository::around(&self.folder) else { return Ok(None) };
        let Ok(tree) = repository.tree("HEAD") else { return Ok(None) };
        if self.tree.replace(tree.clone()).as_ref() == Some(&tree) {
            return Ok(None);
        }
        let path = inside(&repository, &self.folder);
        let found = top(repository, &tree)?.find(&path)?;
        Ok(sources_at(found, "HEAD", &path.to_string_lossy())?.filter(Sources::is_playbook))
    }
}
