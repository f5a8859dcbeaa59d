//! What is in each playbook's folder: the files on disk, under the editor's unsaved text.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use lsp_types::Uri;
use setpiece_compiler::Sources;

/// One file, however the way to it is spelt.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileKey {
    /// Its playbook's folder, with no link in the path.
    pub folder: PathBuf,
    /// Its path inside that.
    pub path: String,
}

/// A file that is open in the editor.
pub struct Document {
    pub version: i32,
    pub text: String,
    /// Nothing unless it is in a playbook's folder.
    pub key: Option<FileKey>,
}

/// A playbook's files, with its parents'.
#[derive(Default, PartialEq)]
pub struct LayeredSources {
    pub sources: Sources,
    /// Its own folder, and then each parent's, the nearest first.
    pub folders: Vec<PathBuf>,
}

impl LayeredSources {
    /// The file that the compiler knows by `path`.
    pub fn key(&self, path: &str) -> FileKey {
        let prefixes = [""].into_iter().chain(self.sources.parent_folders()).zip(&self.folders);
        let inside =
            prefixes.filter_map(|(prefix, folder)| Some((path.strip_prefix(prefix)?, folder)));
        let nearest = inside.min_by_key(|(path, _)| path.len());
        let (path, folder) = nearest.map_or((path, PathBuf::new()), |it| (it.0, it.1.clone()));
        FileKey { folder, path: path.to_owned() }
    }
}

#[derive(Default)]
pub struct Files {
    pub documents: BTreeMap<Uri, Document>,
    /// Each folder's own files at the last read, or why it could not be read.
    on_disk: BTreeMap<PathBuf, Result<Sources, String>>,
    /// The editor's own path to a folder, which may go through a link.
    spellings: BTreeMap<PathBuf, PathBuf>,
}

impl Files {
    /// The one path of the folder that the editor spells so.
    pub fn resolve(&mut self, spelt: &Path) -> Option<PathBuf> {
        let folder = spelt.canonicalize().ok()?;
        self.spellings.insert(folder.clone(), spelt.to_owned());
        Some(folder)
    }

    pub fn document(&self, key: &FileKey) -> Option<(&Uri, &Document)> {
        self.documents.iter().find(|(_, document)| document.key.as_ref() == Some(key))
    }

    pub fn uri(&self, key: &FileKey) -> Option<Uri> {
        let folder = self.spellings.get(&key.folder).unwrap_or(&key.folder);
        let open = self.document(key).map(|(uri, _)| uri.clone());
        open.or_else(|| Uri::from_file_path(folder.join(&key.path)).ok())
    }

    /// Whether the editor counts a byte order mark as part of a file's text.
    pub fn has_mark(&self, key: &FileKey) -> bool {
        self.document(key).is_some_and(|(_, document)| document.text.starts_with('\u{feff}'))
    }

    /// A folder's own files, as they would be if everything were saved.
    pub fn own(&mut self, folder: &Path) -> Result<Sources, String> {
        let mut sources =
            self.on_disk.entry(folder.into()).or_insert_with(|| read(folder)).clone()?;
        for Document { text, key, .. } in self.documents.values() {
            let inside = key.iter().filter(|key| key.folder == folder);
            inside.for_each(|key| sources.add(&key.path, text.as_bytes()));
        }
        Ok(sources)
    }

    /// The same with its parents', and with `edited` files in place of any others.
    pub fn layered(
        &mut self,
        folder: &Path,
        edited: &BTreeMap<FileKey, Vec<u8>>,
    ) -> Result<LayeredSources, String> {
        let mut own = |folder: &Path| {
            let mut sources = self.own(folder)?;
            let inside = edited.iter().filter(|(key, _)| key.folder == folder);
            inside.for_each(|(key, bytes)| sources.add(&key.path, bytes.clone()));
            Ok::<_, String>(sources)
        };
        let (mut sources, mut folders) = (own(folder)?, vec![folder.to_owned()]);
        sources.add_parents(folder.to_owned(), |child, extends| {
            let folder = child.join(extends).canonicalize().map_err(|it| it.to_string())?;
            folders.push(folder.clone());
            Ok((folder.clone(), own(&folder)?))
        });
        Ok(LayeredSources { sources, folders })
    }

    /// Reads the `wanted` folders again and forgets all others. It says whether any has changed.
    pub fn read_again(&mut self, wanted: &BTreeSet<&PathBuf>) -> bool {
        self.spellings.retain(|folder, _| wanted.contains(folder));
        self.on_disk.retain(|folder, _| wanted.contains(folder));
        let mut has_changed = false;
        for (folder, known) in &mut self.on_disk {
            let now = read(folder);
            if now != *known {
                (*known, has_changed) = (now, true);
            }
        }
        has_changed
    }
}

/// A folder that has gone is empty.
fn read(folder: &Path) -> Result<Sources, String> {
    match Sources::without_parents(folder) {
        Err(error) if error.source.kind() == ErrorKind::NotFound && error.path == folder => {
            Ok(Sources::default())
        }
        read => read.map_err(|error| format!("{error}: {}", error.source)),
    }
}
