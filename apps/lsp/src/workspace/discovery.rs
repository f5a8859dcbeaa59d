//! Finds the playbooks in a workspace, and tells them from other tools' TOML.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use setpiece_compiler::Sources;
use setpiece_compiler::analysis::{FileRole, PathStep, PieceRole, TIMING, outline};
use setpiece_playbook::{Category, Kind, Named};
use walkdir::{DirEntry, WalkDir};

/// What a playbook's folder has at least one of.
const SIGNS: [&str; 3] = ["balance.toml", "variant.toml", "movesets"];
const NEVER_SEARCHED: [&str; 2] = ["node_modules", "target"];
/// A workspace may be a whole home folder. A playbook past these is found when one of its files is opened.
const MAX_DEPTH: usize = 8;
const MAX_ENTRIES: usize = 50_000;
/// The most folders between a playbook's and a file that `check` speaks of.
const MAX_FILE_DEPTH: usize = 5;

/// Of the eight, with timing, that make a `balance.toml` Setpiece's.
const LEAST_CATEGORIES: usize = 3;

/// The folders under `root` that may be playbooks. It counts the entries that it has `seen`.
pub fn candidates_under(root: &Path, seen: &mut usize) -> BTreeSet<PathBuf> {
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || NEVER_SEARCHED.contains(&&*name))
    };
    let entries = WalkDir::new(root).max_depth(MAX_DEPTH).into_iter().filter_entry(is_searched);
    let signs =
        entries.take(MAX_ENTRIES).inspect(|_| *seen += 1).flatten().filter(|it| is_sign(it.path()));
    signs.filter_map(|it| Some(it.path().parent()?.to_owned())).collect()
}

/// The folders above `file` that may be playbooks, the nearest first, each with the file's path inside it.
pub fn candidates_above(file: &Path) -> impl Iterator<Item = (&Path, String)> {
    let steps = file.ancestors().zip(file.ancestors().skip(1)).take(MAX_FILE_DEPTH);
    steps.filter_map(move |(below, folder)| {
        let parts = file.strip_prefix(folder).ok()?.iter().map(|it| it.to_str());
        let inside = parts.collect::<Option<Vec<_>>>()?.join("/");
        (is_sign(below) || SIGNS.iter().any(|it| folder.join(it).exists()))
            .then_some((folder, inside))
    })
}

fn is_sign(path: &Path) -> bool {
    path.file_name().is_some_and(|name| SIGNS.iter().any(|it| name.eq_ignore_ascii_case(it)))
}

/// Whether a folder's files are plainly a playbook's. Other games have a `balance.toml` too.
pub fn is_setpiece(folder: &Path, sources: &Sources) -> bool {
    let (balance, variant) =
        (sources.own_path(&FileRole::Balance), sources.own_path(&FileRole::Variant));
    sources.files().any(|(path, _)| {
        let is_moveset = path.to_ascii_lowercase().starts_with("movesets/");
        let is_read = is_moveset || path == balance || path == variant;
        let Some(Ok(text)) = is_read.then(|| sources.decoded_text(path)) else { return false };
        let mut timed = BTreeSet::new();
        outline(&text).iter().filter(|it| it.role == PieceRole::Value).any(|piece| {
            let keys: Vec<_> = piece.path.iter().filter_map(PathStep::key).collect();
            let value = text[piece.span.clone()].trim_matches(['"', '\'']);
            match keys[..] {
                ["moves", _, "kind"] if is_moveset => Kind::from_name(value).is_some(),
                ["extends"] if path == variant => {
                    value.starts_with("..") || folder.join(value).is_dir()
                }
                ["categories", name, key] if path == balance && TIMING.contains(&key) => {
                    timed.extend(Category::from_name(name).map(Category::index));
                    timed.len() >= LEAST_CATEGORIES
                }
                _ => false,
            }
        })
    })
}

/// The files to judge a folder by if it cannot be read whole.
pub fn top_files(folder: &Path) -> Sources {
    let mut sources = Sources::default();
    // Only a folder gives an error.
    SIGNS[..2].iter().for_each(|name| drop(sources.add_path(&folder.join(name), name)));
    sources
}
