//! Reads a playbook's files out of a git revision, leaving the working tree alone.

mod checkout;
mod last_commit;
mod repository;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use setpiece_compiler::Sources;

use self::checkout::{PathTarget, RevisionFolder};
pub use self::last_commit::LastCommit;
use self::repository::Repository;

/// The files of `folder` at `revision`, unless the revision has no such folder.
///
/// It is looked for from the current folder, as any other path is. Failing that, one that is on
/// the disk is looked for in its own repository, and any other from the top, as git does.
pub fn sources(revision: &str, folder: &str) -> Result<Option<Sources>> {
    let context =
        || format!("`{revision}:{folder}` is not a folder, a file or a folder in a git revision");
    let path = Path::new(if folder.is_empty() { "." } else { folder });
    let mut found = Repository::current().and_then(|repository| {
        let here = inside(&repository, Path::new("."));
        let top = top(repository, revision)?;
        match top.find(&here.join(path))? {
            PathTarget::Nothing if !path.exists() => top.find(path),
            target => Ok(target),
        }
    });
    if matches!(found, Ok(PathTarget::Nothing | PathTarget::Outside(_)) | Err(_))
        && let Ok(own) = Repository::around(path)
        && (!own.is_submodule() || matches!(found, Ok(PathTarget::Outside(_))))
        && own.tree(revision).is_ok()
    {
        let path = inside(&own, path);
        found = top(own, revision).and_then(|top| top.find(&path));
    }
    sources_at(found.with_context(context)?, revision, folder)
}

/// The playbook at what `folder` was found to be.
fn sources_at(found: PathTarget, revision: &str, folder: &str) -> Result<Option<Sources>> {
    match found {
        PathTarget::Folder(found) => {
            let mut sources = Sources::default();
            let context = || format!("cannot read `{folder}` in the git revision `{revision}`");
            found.add_to(&mut sources, "").with_context(context)?;
            sources.add_parents(found, |child, extends| {
                parent(child, extends).map_err(|it| format!("{it:#}"))
            });
            Ok(Some(sources))
        }
        PathTarget::File { .. } => {
            bail!("`{folder}` is not a folder in the git revision `{revision}`")
        }
        PathTarget::Outside(_) => {
            bail!("`{folder}` is outside the repository that has `{revision}`")
        }
        PathTarget::Nothing => Ok(None),
    }
}

/// The playbook that a variant extends, from the same revision.
fn parent(child: &Rc<RevisionFolder>, extends: &str) -> Result<(Rc<RevisionFolder>, Sources)> {
    match child.find(Path::new(extends))? {
        PathTarget::Folder(folder) => {
            let mut sources = Sources::default();
            folder.add_to(&mut sources, "").map(|()| (folder, sources))
        }
        PathTarget::Outside(_) => {
            bail!("it is outside the repository, so the revision does not have it")
        }
        PathTarget::File { .. } | PathTarget::Nothing => bail!("the revision has no such folder"),
    }
}

fn top(repository: Repository, revision: &str) -> Result<Rc<RevisionFolder>> {
    // Of a revision that it lacks, git says only "Needed a single revision".
    let Ok(tree) = repository.tree(revision) else {
        match repository.line(&["rev-parse", "--is-shallow-repository"])?.as_str() {
            "true" => bail!("this shallow clone has no `{revision}`; fetch more of it"),
            _ => bail!("the repository has no branch, tag or commit `{revision}`"),
        }
    };
    Ok(RevisionFolder::top(repository, tree))
}

/// `folder` from the top of the work tree, or else that top.
fn inside(repository: &Repository, folder: &Path) -> PathBuf {
    let within =
        || Some(folder.canonicalize().ok()?.strip_prefix(repository.top.as_ref()?).ok()?.into());
    within().unwrap_or_default()
}
