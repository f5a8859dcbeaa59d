//! Replaces files in one step, so that a reader or a crash sees the old one or the new one.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use setpiece_files::Draft;

/// Symbolic links followed from one path, as many as Linux allows.
const MAX_LINKS: usize = 40;

/// New bytes that are on the disk beside the files that they are to replace. Dropping it removes them.
#[must_use]
pub struct StagedFiles(Vec<(PathBuf, Draft)>);

impl StagedFiles {
    /// It keeps each old file's permissions, writes through symbolic links, and makes missing folders.
    pub fn new<'a>(files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Result<Self> {
        let mut staged = Vec::new();
        for (path, bytes) in files {
            staged.extend(stage(&path, bytes).with_context(|| failed(&path))?.map(|it| (path, it)));
        }
        Ok(Self(staged))
    }

    /// Puts them in place.
    pub fn replace(self) -> Result<()> {
        self.0.into_iter().try_for_each(|(path, it)| it.replace().with_context(|| failed(&path)))
    }
}

/// Replacing a file would get round its mode, by which some version control marks it as locked.
pub fn refuse_read_only(path: &Path, shown_as: &Path) -> Result<()> {
    let is_locked = path.metadata().is_ok_and(|it| it.permissions().readonly());
    ensure!(!is_locked, "`{}` is read-only, so nothing was written", shown_as.display());
    Ok(())
}

fn failed(path: &Path) -> String {
    format!("cannot write `{}`", path.display())
}

fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<Draft>> {
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        // A device or a pipe must be written to, not replaced. For a folder, this says so.
        return fs::write(path, bytes).map(|()| None);
    }
    Draft::new(&follow_links(path)?, bytes).map(Some)
}

/// The file that writing to `path` would replace, once its missing folders are made.
pub fn destination(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_default().components() {
        match part {
            Component::ParentDir => drop(whole.pop()),
            part => whole.push(part),
        }
        whole = whole.canonicalize().or_else(|_| follow_links(&whole)).unwrap_or(whole);
    }
    whole
}

/// Where `path` leads, even if nothing is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(link);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}
