//! The playbooks that an editor has in view, each with its analysis kept up to date.

mod discovery;
mod files;

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::path::{Path, PathBuf};

pub use files::{FileKey, Files, LayeredSources};
use lsp_types::{Location, Uri};
use setpiece_compiler::analysis::{Analysis, FileId, Span};

use self::files::Document;
use crate::lines::Lines;
use crate::measurement::{Measured, Measurement};

/// The workspace is searched again once in so many reads of the disk, and less often if it is large.
const READS_A_SEARCH: usize = 4;
const ENTRIES_A_READ: usize = 500;

/// One playbook.
pub struct Project {
    pub layers: LayeredSources,
    pub analysis: Analysis,
    /// Another number for each text that it has had.
    revision: u64,
    /// The latest measurement, which may be of an earlier text.
    pub measured: Option<Measured>,
}

impl Project {
    /// The lines of one of its files, or of a parent's.
    pub fn lines(&self, file: FileId, files: &Files) -> Lines<'_> {
        let key = self.layers.key(self.analysis.path(file));
        Lines::new(self.analysis.text(file), files.has_mark(&key))
    }

    /// Where each span is. They are best in the order of the source.
    pub fn locations(&self, spans: &[Span], files: &Files) -> Vec<Option<Location>> {
        let of_file = |spans: &[Span]| {
            let uri = files.uri(&self.layers.key(self.analysis.path(spans[0].file)));
            let lines = self.lines(spans[0].file, files);
            let at = |span: &Span| Some(Location::new(uri.clone()?, lines.range(span.range())));
            spans.iter().map(at).collect::<Vec<_>>()
        };
        spans.chunk_by(|a, b| a.file == b.file).flat_map(of_file).collect()
    }
}

#[derive(Default)]
pub struct Workspace {
    pub files: Files,
    /// By their folders, as of the last [`Self::analyse`].
    pub projects: BTreeMap<PathBuf, Project>,
    /// Why each folder that should be a playbook cannot be read.
    pub unreadable: BTreeMap<PathBuf, String>,
    roots: BTreeSet<PathBuf>,
    /// The playbooks that the last search found under the roots.
    found: BTreeSet<PathBuf>,
    reads_to_search: usize,
    /// Whether a project may differ from its files.
    is_stale: bool,
    /// Whether a file has been opened or closed, which can change its URI and its first line's positions.
    is_respelt: bool,
    revisions: u64,
}

impl Workspace {
    /// Changes the folders that the editor has open.
    pub fn change_roots(&mut self, added: &[Uri], removed: &[Uri]) {
        let paths = |uris: &[Uri]| uris.iter().filter_map(file_path).collect::<BTreeSet<_>>();
        self.roots = &(&self.roots - &paths(removed)) | &paths(added);
        self.search();
    }

    /// Looks for playbooks under the roots.
    pub fn search(&mut self) {
        let mut seen = 0;
        let candidates =
            self.roots.iter().flat_map(|it| discovery::candidates_under(it, &mut seen));
        let candidates: Vec<_> = candidates.collect();
        let found = candidates.iter().filter_map(|folder| self.playbook_at(folder, None)).collect();
        self.is_stale |= found != self.found;
        (self.found, self.reads_to_search) = (found, READS_A_SEARCH.max(seen / ENTRIES_A_READ));
    }

    /// Takes the whole text of a file that is open in the editor.
    pub fn set_text(&mut self, uri: Uri, version: i32, text: String) {
        let known = self.files.documents.remove(&uri).and_then(|it| it.key);
        let key = known.clone().or_else(|| self.key_of(&uri, &text));
        self.is_respelt |= key != known;
        self.is_stale |= key.is_some();
        self.files.documents.insert(uri, Document { version, text, key });
    }

    /// From now on the file is what is on disk.
    pub fn close(&mut self, uri: &Uri) {
        self.is_respelt |= self.files.documents.remove(uri).is_some_and(|it| it.key.is_some());
        self.read_disk();
    }

    /// Notices what has changed on disk, which may also have put an open file in a playbook.
    pub fn read_disk(&mut self) {
        let layers = self.projects.values().flat_map(|it| &it.layers.folders);
        let wanted = self.wanted();
        self.is_stale |= self.files.read_again(&layers.chain(&wanted).collect());
        self.reads_to_search = self.reads_to_search.saturating_sub(1);
        if self.reads_to_search == 0 {
            self.search();
        }
        // A parent that is missing has no folder to read.
        self.is_stale |= self.projects.values().any(|it| it.layers.sources.is_variant());
        let documents = self.files.documents.iter().map(|(uri, it)| (uri.clone(), it.text.clone()));
        for (uri, text) in documents.collect::<Vec<_>>() {
            let key = self.key_of(&uri, &text);
            if let Some(document) = self.files.documents.get_mut(&uri).filter(|it| it.key != key) {
                (document.key, self.is_respelt) = (key, true);
            }
        }
    }

    /// Brings the projects up to date, and gives the folders of those that changed or went, unless
    /// nothing at all has happened.
    pub fn analyse(&mut self) -> Option<BTreeSet<PathBuf>> {
        let is_respelt = take(&mut self.is_respelt);
        (take(&mut self.is_stale) || is_respelt).then_some(())?;
        let mut earlier = take(&mut self.projects);
        let mut changed: BTreeSet<_> = earlier.keys().filter(|_| is_respelt).cloned().collect();
        self.unreadable.clear();
        self.revisions += 1;
        for folder in self.wanted() {
            let layers = match self.files.layered(&folder, &BTreeMap::new()) {
                Ok(layers) if layers.sources.is_playbook() => layers,
                other => {
                    self.unreadable.extend(other.err().map(|why| (folder, why)));
                    continue;
                }
            };
            let project = match earlier.remove(&folder) {
                Some(same) if same.layers == layers => same,
                Some(Project { mut analysis, measured, .. }) => {
                    changed.insert(folder.clone());
                    analysis.update(&layers.sources);
                    Project { layers, analysis, revision: self.revisions, measured }
                }
                None => {
                    changed.insert(folder.clone());
                    let analysis = Analysis::of(&layers.sources);
                    Project { layers, analysis, revision: self.revisions, measured: None }
                }
            };
            self.projects.insert(folder, project);
        }
        changed.extend(earlier.into_keys());
        Some(changed)
    }

    /// A playbook that has changed since its moves were last played.
    pub fn next_measurement(&self) -> Option<Measurement> {
        self.projects.iter().find_map(|(folder, project)| {
            let Project { analysis, revision, measured, .. } = project;
            let is_due = measured.as_ref().is_none_or(|it| it.revision != *revision);
            (is_due && analysis.compilation().playbook.is_some()).then(|| Measurement {
                folder: folder.clone(),
                revision: *revision,
                analysis: analysis.clone(),
                known: measured.as_ref().and_then(|it| it.found.clone()),
            })
        })
    }

    /// Whether any diagnostic has a fix.
    pub fn has_fixes(&self) -> bool {
        let mut all = self.projects.values().flat_map(|it| &it.analysis.compilation().diagnostics);
        all.any(|it| !it.fixes.is_empty())
    }

    /// The playbook in `folder`, and all that extend it.
    pub fn built_on<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Project> {
        self.projects.values().filter(move |it| it.layers.folders.iter().any(|it| it == folder))
    }

    fn wanted(&self) -> BTreeSet<PathBuf> {
        let open = self.files.documents.values().filter_map(|it| Some(&it.key.as_ref()?.folder));
        open.chain(&self.found).cloned().collect()
    }

    /// Which file of the nearest playbook above it a document is.
    fn key_of(&mut self, uri: &Uri, text: &str) -> Option<FileKey> {
        discovery::candidates_above(&file_path(uri)?).find_map(|(folder, path)| {
            Some(FileKey { folder: self.playbook_at(folder, Some((&path, text)))?, path })
        })
    }

    /// The one path of a folder, if it is a playbook with this `unsaved` file. One that is known
    /// stays so while its files are emptied and typed again.
    fn playbook_at(&mut self, spelt: &Path, unsaved: Option<(&str, &str)>) -> Option<PathBuf> {
        let folder = self.files.resolve(spelt)?;
        if self.projects.contains_key(&folder) || self.unreadable.contains_key(&folder) {
            return Some(folder);
        }
        let mut sources = self.files.own(&folder).unwrap_or_else(|_| discovery::top_files(&folder));
        unsaved.inspect(|(path, text)| sources.add(path, *text));
        discovery::is_setpiece(&folder, &sources).then_some(folder)
    }
}

/// A comparison with an old commit has a path too, under a scheme of its own.
fn file_path(uri: &Uri) -> Option<PathBuf> {
    (uri.scheme() == "file").then(|| uri.to_file_path().ok())?
}
