//! Finds the playbooks in a workspace, and tells them from other tools' TOML.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use setpiece_compiler::Sources;
use setpiece_compiler::analysis::FileRole;
use walkdir::{DirEntry, WalkDir};

/// What a playbook's folder has at least one of.
const SIGNS: [&str; 3] = ["balance.toml", "variant.toml", "movesets"];
const NEVER_SEARCHED: [&str; 2] = ["node_modules", "target"];
/// A workspace may be a whole home folder. A playbook past these is found when one of its files is opened.
const MAX_DEPTH: usize = 8;
const MAX_ENTRIES: usize = 50_000;
/// The most folders between a playbook's and a file that `check` speaks of.
const MAX_FILE_DEPTH: usize = 5;

/// The folders under `root` that may be playbooks.
pub fn candidates_under(root: &Path) -> BTreeSet<PathBuf> {
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || NEVER_SEARCHED.contains(&&*name))
    };
    let entries = WalkDir::new(root).max_depth(MAX_DEPTH).into_iter().filter_entry(is_searched);
    let signs = entries.take(MAX_ENTRIES).flatten().filter(|it| is_sign(it.path()));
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

/// Whether these files say anything that a playbook's do. Other games have a `balance.toml` too.
pub fn is_setpiece(sources: &Sources) -> bool {
    let says = |path: &str, words: [&str; 2]| {
        sources.decoded_text(path).is_ok_and(|text| words.iter().all(|it| text.contains(it)))
    };
    let is_moveset = |path: &&str| path.to_ascii_lowercase().starts_with("movesets/");
    let mut movesets = sources.files().map(|(path, _)| path).filter(is_moveset);
    says(&sources.own_path(&FileRole::Balance), ["categories", "signature"])
        || says(&sources.own_path(&FileRole::Variant), ["extends", "="])
        || movesets.any(|path| says(path, ["[moves", "kind"]))
}
