//! Reads a playbook's folder. This is the compiler's only IO.
#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "the one IO module")]

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use setpiece_playbook::limits::MAX_SOURCE_BYTES;

use super::Sources;

/// A folder could not be listed. A file that cannot be read is a diagnostic instead.
#[derive(Debug, thiserror::Error)]
#[error("cannot read the folder `{}`", path.display())]
#[non_exhaustive]
pub struct FolderError {
    /// The folder.
    pub path: PathBuf,
    /// What the system said.
    pub source: io::Error,
}

impl Sources {
    /// Reads the playbook in `folder`, following symbolic links, and any that it extends.
    pub fn from_folder(folder: &Path) -> Result<Self, FolderError> {
        let mut sources = Self::without_parents(folder)?;
        if sources.is_variant() {
            let error = |source| FolderError { path: folder.to_owned(), source };
            sources.add_parents(folder.canonicalize().map_err(error)?, |child, extends| {
                let folder = child.join(extends).canonicalize().map_err(|it| it.to_string())?;
                let parent = Self::without_parents(&folder).map_err(|it| it.source.to_string())?;
                Ok((folder, parent))
            });
        }
        Ok(sources)
    }

    /// Reads only the files in `folder` itself.
    #[doc(hidden)]
    pub fn without_parents(folder: &Path) -> Result<Self, FolderError> {
        let mut sources = Self::default();
        sources.add_folder(folder, "").map(|()| sources)
    }

    fn add_folder(&mut self, folder: &Path, prefix: &str) -> Result<(), FolderError> {
        let mut names = fs::read_dir(folder)
            .and_then(|entries| {
                entries.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()
            })
            .map_err(|source| FolderError { path: folder.to_owned(), source })?;
        names.sort();
        for name in names {
            self.add_path(&folder.join(&name), &format!("{prefix}{}", name.display()))?;
        }
        Ok(())
    }

    /// Adds the file or folder at `path`, as if it were at `inside` in the playbook's folder.
    #[doc(hidden)]
    pub fn add_path(&mut self, path: &Path, inside: &str) -> Result<(), FolderError> {
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => {
                if Self::lists(inside) {
                    let listed = self.add_folder(path, &format!("{inside}/"));
                    return if Self::needs(inside) { listed } else { Ok(()) };
                }
            }
            Ok(_) if path.file_name().is_some_and(|name| name.to_str().is_none()) => {
                self.add_with(inside, 0, || Err("its name is not Unicode"));
            }
            Ok(found) if found.is_file() => {
                self.add_with(inside, found.len(), || read(path, found.len()));
            }
            // Opening a pipe would wait for ever.
            Ok(_) => self.add_with(inside, 0, || Err("it is not an ordinary file")),
            Err(source) if Self::needs(inside) => {
                return Err(FolderError { path: path.to_owned(), source });
            }
            Err(error) => self.add_with(inside, 0, || Err(error)),
        }
        Ok(())
    }
}

/// Reads no more than shows the file to be too large, in case it has grown since it was measured.
fn read(path: &Path, size: u64) -> io::Result<Vec<u8>> {
    // With room to spare, one call reads it all and a second finds its end.
    let mut bytes = Vec::with_capacity(size as usize + 1);
    File::open(path)?.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
