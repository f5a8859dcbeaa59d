//! The compiler's input: a playbook's files as bytes, wherever they came from.

use std::collections::BTreeMap;
use std::fmt::Display;

use setpiece_playbook::football;
use setpiece_playbook::limits::{MAX_SOURCE_BYTES, MAX_TOTAL_SOURCE_BYTES};

use super::layout::{self, BALANCE, FileRole, role, role_by_contents};

/// A playbook's files, by their paths inside its folder, such as `movesets/Shoot.toml`.
///
/// Give it every file there is. It keeps those that are part of a playbook or look meant to be.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    files: BTreeMap<String, (FileRole, FileContents)>,
    fetched: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum FileContents {
    Bytes(Vec<u8>),
    /// Only its size is known: it is a stray, or past a limit.
    Unread(usize),
    Unreadable(String),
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
        let bytes = bytes.into();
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
        let mut contents = FileContents::Unread(size);
        if size <= MAX_SOURCE_BYTES && !matches!(role, FileRole::Stray(_)) {
            self.fetched = self.fetched.saturating_add(size);
            if self.fetched <= MAX_TOTAL_SOURCE_BYTES {
                let unreadable = |error: E| FileContents::Unreadable(error.to_string());
                contents = fetch().map_or_else(unreadable, FileContents::Bytes);
            }
        }
        self.files.insert(path.to_owned(), (role, contents));
    }

    /// Whether these files are a playbook at all, valid or not: `balance.toml` or a moveset is
    /// among them.
    pub fn is_playbook(&self) -> bool {
        self.has(|role| matches!(role, FileRole::Balance | FileRole::Moveset(_)))
    }

    /// The path of the first file that has `role`, as it is spelt in the folder.
    #[doc(hidden)]
    pub fn path_of(&self, role: &FileRole) -> Option<&str> {
        self.iter().find(|(_, other, _)| *other == role).map(|(path, ..)| path)
    }

    pub(super) fn contents(&self, path: &str) -> Option<&FileContents> {
        self.files.get(path).map(|(_, contents)| contents)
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

    /// The path and bytes of each file that could be read, in order of path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.iter().filter_map(|(path, _, contents)| match contents {
            FileContents::Bytes(bytes) => Some((path, &bytes[..])),
            _ => None,
        })
    }

    pub(super) fn has(&self, wanted: impl Fn(&FileRole) -> bool) -> bool {
        self.iter().any(|(_, role, _)| wanted(role))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &FileRole, &FileContents)> {
        // A folder with a `balance.toml` is a playbook of its own.
        let is_ours = |path: &str| match path.split_once('/') {
            Some((folder, _)) if !layout::is_movesets(folder) => {
                !self.files.contains_key(&format!("{folder}/{BALANCE}"))
            }
            _ => true,
        };
        let files = self.files.iter().filter(move |(path, _)| is_ours(path));
        files.map(|(path, (role, contents))| (path.as_str(), role, contents))
    }
}

impl<P: AsRef<str>, B: Into<Vec<u8>>> FromIterator<(P, B)> for Sources {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        let mut sources = Self::default();
        files.into_iter().for_each(|(path, bytes)| sources.add(path.as_ref(), bytes));
        sources
    }
}
