//! A playbook's files: which ones count, and their text.

mod apply;
mod decode;
mod folder;
mod layout;
mod parents;
mod sources;

use std::borrow::Cow;
use std::sync::Arc;

pub use folder::FolderError;
use foldhash::{HashMap, HashMapExt};
pub use layout::{FileRole, name_key};
pub(crate) use parents::{BrokenChain, relative_folder};
use setpiece_playbook::limits::{
    MAX_MOVES, MAX_NAME_CHARS, MAX_SOURCE_BYTES, MAX_TOTAL_SOURCE_BYTES,
};
pub use sources::Sources;
use sources::{FileContents, KeptFile, SharedBytes};

use crate::cache::FileCache;
use crate::diagnostic::{Code, Locator, ProblemReport, SourcePlace};
use crate::text::Truncated;

/// A file as the passes see it. A [`SourcePlace`] names one by its position.
#[derive(Clone, Debug)]
pub(crate) struct SourceFile<'a> {
    pub path: Cow<'a, str>,
    pub role: FileRole,
    /// Which playbook has it, from 0 for the farthest parent.
    pub layer: usize,
    /// Its text, with `\n` line ends. It is empty if the file was not read.
    pub text: Cow<'a, str>,
    /// Whether `text` is what the file says. If not, the reason has been reported.
    pub readable: bool,
    /// What a readable `text` was decoded from.
    bytes: Option<SharedBytes>,
    pub cache: Arc<FileCache>,
}

impl<'a> SourceFile<'a> {
    fn unread(path: Cow<'a, str>, role: FileRole, layer: usize) -> Self {
        let (text, bytes, cache) = Default::default();
        Self { path, role, layer, text, readable: false, bytes, cache }
    }

    fn decode(&mut self, bytes: &'a SharedBytes, at: usize, report: &mut ProblemReport) {
        (self.text, self.readable) = decode::text(bytes, at, report);
        self.bytes = self.readable.then(|| Arc::clone(bytes));
        self.cache = Arc::new(FileCache::new(&self.text));
    }

    pub fn into_owned(self) -> SourceFile<'static> {
        SourceFile {
            path: self.path.into_owned().into(),
            text: self.text.into_owned().into(),
            ..self
        }
    }
}

pub(crate) fn locator<'a>(files: &'a [SourceFile<'_>]) -> Locator<'a> {
    Locator::new(files.iter().map(|file| (&*file.path, &*file.text)).collect())
}

/// Decodes the files that count, by layer and then by path. `balance.toml` is among them, unless
/// a variant is without its parent.
///
/// A file takes over the text and the cache of the `earlier` one with its path and its bytes.
pub(crate) fn open<'a>(
    sources: &'a Sources,
    earlier: Vec<SourceFile<'a>>,
    report: &mut ProblemReport,
) -> Vec<SourceFile<'a>> {
    let mut files = Vec::<SourceFile>::with_capacity(earlier.len());
    let mut names = HashMap::with_capacity(earlier.len());
    let mut earlier: HashMap<_, _> =
        earlier.into_iter().map(|it| (it.path, (it.bytes, it.text, it.cache))).collect();
    let mut farthest = sources.iter().take_while(|file| file.layer == 0);
    if !farthest.any(|file| matches!(file.role, FileRole::Balance | FileRole::Variant)) {
        let message = "there is no `balance.toml`, so this is not a playbook";
        report
            .add(Code::MissingFile, SourcePlace::whole(0), message)
            .help("name a playbook's folder, or start one with `setpiece new`");
        let folder = sources.parent_folders().last().unwrap_or_default();
        let path = format!("{folder}{}", layout::BALANCE);
        files.push(SourceFile::unread(path.into(), FileRole::Balance, 0));
    }
    let mut total = 0;
    let mut movesets = 0;
    for KeptFile { path, role, contents, layer } in sources.iter() {
        movesets += usize::from(matches!(role, FileRole::Moveset(_)));
        let place = SourcePlace::whole(files.len());
        let mut file = SourceFile::unread(path.into(), role.clone(), layer);
        if let FileRole::Stray(help) = role {
            let message = format!("`{}` is not read as part of the playbook", Truncated(path));
            report.add(Code::StrayFile, place, message).help(help);
        } else if let Some(first) = names.insert(name_key(path), place) {
            let message = format!(
                "`{}` and `{}` have the same name, letter case aside",
                Truncated(&files[first.file].path),
                Truncated(path)
            );
            report.add(Code::DuplicateFile, place, message).also(first, "").help("rename one");
        } else if let Some(message) = past_limit(role, contents, &mut total, movesets) {
            report.add(Code::LimitExceeded, place, message);
            if total > MAX_TOTAL_SOURCE_BYTES || movesets > MAX_MOVES {
                files.push(file);
                break;
            }
        } else {
            match (contents, earlier.remove(path)) {
                (FileContents::Bytes(bytes), Some((Some(same), text, cache))) if same == *bytes => {
                    let bytes = Some(Arc::clone(bytes));
                    file = SourceFile { text, readable: true, bytes, cache, ..file };
                }
                (FileContents::Bytes(bytes), _) => file.decode(bytes, place.file, report),
                (FileContents::Unreadable(reason), _) => {
                    report.add(
                        Code::UnreadableFile,
                        place,
                        format!("the file cannot be read: {reason}"),
                    );
                }
                (FileContents::Unread(_), _) => {
                    _ = report.add(Code::LimitExceeded, place, over_total())
                }
            }
        }
        files.push(file);
    }
    files
}

/// Adds a file to the `total` of bytes, and names the limit that it breaks.
fn past_limit(
    role: &FileRole,
    contents: &FileContents,
    total: &mut usize,
    movesets: usize,
) -> Option<String> {
    if contents.len() > MAX_SOURCE_BYTES {
        return Some(format!("the file is over the limit of {} MiB", MAX_SOURCE_BYTES >> 20));
    }
    *total += contents.len();
    if *total > MAX_TOTAL_SOURCE_BYTES {
        Some(over_total())
    } else if movesets > MAX_MOVES {
        Some(format!("there are more movesets than the limit of {MAX_MOVES}"))
    } else if matches!(role, FileRole::Moveset(name) if name.chars().count() > MAX_NAME_CHARS) {
        Some(format!("the moveset's name is over the limit of {MAX_NAME_CHARS} characters"))
    } else {
        None
    }
}

fn over_total() -> String {
    format!("the files together are over the limit of {} MiB", MAX_TOTAL_SOURCE_BYTES >> 20)
}
