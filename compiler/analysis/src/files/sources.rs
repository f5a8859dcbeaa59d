//! The compiler's input: a playbook's files as bytes, wherever they came from.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use setpiece_playbook::football;
use setpiece_playbook::limits::{MAX_SOURCE_BYTES, MAX_TOTAL_SOURCE_BYTES};

use super::layout::{self, BALANCE, FileRole, VARIANT, name_key, role, role_by_contents};
use super::parents::{BrokenChain, Parent};

/// A playbook's files, by their paths inside its folder, such as `movesets/Shoot.toml`.
///
/// Give it every file there is. It keeps those that are part of a playbook or look meant to be.
/// A variant also holds [its parents'](Self::add_parent) files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    files: FilesByPath,
    fetched: usize,
    /// The nearest first.
    pub(super) parents: Vec<Parent>,
    /// Why the last of these playbooks is without the parent that it names.
    pub(crate) broken_chain: Option<BrokenChain>,
}

pub(super) type FilesByPath = BTreeMap<String, (FileRole, FileContents)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum FileContents {
    Bytes(SharedBytes),
    /// Only its size is known: it is a stray, or past a limit.
    Unread(usize),
    Unreadable(String),
}

/// Shared with clones and with an analysis, which then knows an untouched file without reading it.
pub(crate) type SharedBytes = Arc<Vec<u8>>;

/// A file that counts.
pub(super) struct KeptFile<'a> {
    pub path: &'a str,
    pub role: &'a FileRole,
    pub contents: &'a FileContents,
    /// Which playbook has it, from 0 for the farthest parent.
    pub layer: usize,
}

impl FileContents {
    pub fn len(&self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Unread(size) => *size,
            Self::Unreadable(_) => 0,
        }
    }
}

impl Sources {
    /// The playbook that ships with Setpiece.
    pub fn builtin() -> Self {
        football::FILES.iter().copied().collect()
    }

    /// Adds a file, or replaces the one at that path.
    pub fn add(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        let bytes = Arc::new(bytes.into());
        if let Some(file) = self.parents.iter_mut().find_map(|it| it.files.get_mut(path)) {
            file.1 = FileContents::Bytes(bytes);
            return;
        }
        match role(path).or_else(|| role_by_contents(path, &bytes)) {
            Some(role) => self.files.insert(path.to_owned(), (role, FileContents::Bytes(bytes))),
            None => self.files.remove(path),
        };
    }

    /// Adds a file of `size` bytes, calling `fetch` only if it is needed and within the limits.
    /// A failure to fetch it becomes a diagnostic.
    pub fn add_with<E: Display>(
        &mut self,
        path: &str,
        size: u64,
        fetch: impl FnOnce() -> Result<Vec<u8>, E>,
    ) {
        let size = usize::try_from(size).unwrap_or(usize::MAX);
        let Some(role) = role(path) else {
            let bytes = (size <= MAX_SOURCE_BYTES && layout::worth_opening(path)).then(fetch);
            if let Some(role) = bytes.and_then(|it| role_by_contents(path, &it.ok()?)) {
                self.files.insert(path.to_owned(), (role, FileContents::Unread(size)));
            }
            return;
        };
        if let Some((_, FileContents::Bytes(replaced))) = self.files.get(path) {
            self.fetched = self.fetched.saturating_sub(replaced.len());
        }
        let mut contents = FileContents::Unread(size);
        if size <= MAX_SOURCE_BYTES && !matches!(role, FileRole::Stray(_)) {
            self.fetched = self.fetched.saturating_add(size);
            if self.fetched <= MAX_TOTAL_SOURCE_BYTES {
                let unreadable = |error: E| FileContents::Unreadable(error.to_string());
                contents = fetch().map(Arc::new).map_or_else(unreadable, FileContents::Bytes);
            }
        }
        self.files.insert(path.to_owned(), (role, contents));
    }

    /// Whether these files are a playbook at all, valid or not: `balance.toml`, `variant.toml` or a
    /// moveset is among them.
    pub fn is_playbook(&self) -> bool {
        self.has(|it| matches!(it, FileRole::Balance | FileRole::Variant | FileRole::Moveset(_)))
    }

    /// Whether the playbook extends another.
    pub fn is_variant(&self) -> bool {
        self.has(|role| *role == FileRole::Variant)
    }

    /// Whether it has a `fields.toml`.
    #[doc(hidden)]
    pub fn has_fields(&self) -> bool {
        self.has(|role| *role == FileRole::Fields)
    }

    /// Where an edit to the file with `role` goes: the playbook's own, as it is spelt in the folder
    /// or else as a new one would be. It is never a parent's.
    #[doc(hidden)]
    pub fn own_path(&self, role: &FileRole) -> String {
        let is_same = |other: &FileRole| match (role, other) {
            (FileRole::Moveset(a), FileRole::Moveset(b)) => name_key(a) == name_key(b),
            _ => role == other,
        };
        let found = self.own_files().find(|file| is_same(&file.1.0));
        found.map_or_else(|| role.usual_path(), |file| file.0.clone())
    }

    /// The path of each parent's file that has `role`, the farthest first.
    #[doc(hidden)]
    pub fn inherited_paths<'a>(&'a self, role: &'a FileRole) -> impl Iterator<Item = &'a str> {
        self.iter()
            .filter(move |it| it.role == role && it.layer < self.parents.len())
            .map(|it| it.path)
    }

    /// Whether a path from [`Self::files`] is a parent's.
    #[doc(hidden)]
    pub fn is_inherited(&self, path: &str) -> bool {
        self.parents.iter().any(|parent| parent.files.contains_key(path))
    }

    pub(super) fn contents(&self, path: &str) -> Option<&FileContents> {
        let mut layers = self.parents.iter().map(|parent| &parent.files).chain([&self.files]);
        layers.find_map(|files| files.get(path)).map(|(_, contents)| contents)
    }

    /// Whether a file at this path inside a playbook's folder would be kept.
    #[doc(hidden)]
    pub fn reads(path: &str) -> bool {
        role(path).is_some()
    }

    /// Whether a folder at this path inside a playbook's can hold files that would be kept.
    #[doc(hidden)]
    pub fn lists(folder: &str) -> bool {
        layout::worth_listing(folder)
    }

    /// Whether the playbook is incomplete if the folder at this path inside it cannot be listed.
    #[doc(hidden)]
    pub fn needs(folder: &str) -> bool {
        layout::is_movesets(folder)
    }

    /// The path and bytes of each file that could be read, in order of path. A variant's come after
    /// its parent's, whose paths lead from the variant's folder.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.iter().filter_map(|file| match file.contents {
            FileContents::Bytes(bytes) => Some((file.path, &bytes[..])),
            _ => None,
        })
    }

    /// The files of [`Self::files`] that `earlier` lacks, or has with other bytes.
    #[doc(hidden)]
    pub fn changed_since<'a>(&'a self, earlier: &Self) -> Vec<(&'a str, &'a [u8])> {
        let earlier: BTreeMap<_, _> = earlier.files().collect();
        self.files().filter(|(path, bytes)| earlier.get(path) != Some(bytes)).collect()
    }

    pub(super) fn has(&self, wanted: impl Fn(&FileRole) -> bool) -> bool {
        self.iter().any(|file| wanted(file.role))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = KeptFile<'_>> {
        let inherited = self.parents.iter().rev().enumerate();
        let inherited =
            inherited.flat_map(|(layer, it)| it.files.iter().map(move |file| (file, layer)));
        let own = self.own_files().map(|file| (file, self.parents.len()));
        let all = inherited.chain(own);
        all.map(|((path, (role, contents)), layer)| KeptFile { path, role, contents, layer })
    }

    /// A folder inside with a `balance.toml` or a `variant.toml` is a playbook of its own.
    pub(super) fn own_files(&self) -> impl Iterator<Item = (&String, &(FileRole, FileContents))> {
        self.files.iter().filter(|(path, _)| match path.split_once('/') {
            Some((folder, _)) if !layout::is_movesets(folder) => [BALANCE, VARIANT]
                .iter()
                .all(|it| !self.files.contains_key(&format!("{folder}/{it}"))),
            _ => true,
        })
    }
}

impl<P: AsRef<str>, B: Into<Vec<u8>>> FromIterator<(P, B)> for Sources {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        let mut sources = Self::default();
        files.into_iter().for_each(|(path, bytes)| sources.add(path.as_ref(), bytes));
        sources
    }
}
