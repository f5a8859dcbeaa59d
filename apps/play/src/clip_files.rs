//! Saves, lists and loads the clips in the player's home folder.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use setpiece_client::Home;
use setpiece_files::Draft;
use setpiece_replay::Replay;
use setpiece_replay::limits::MAX_FILE_BYTES;

const EXTENSION: &str = "replay";
/// Saved clips of one title.
const MAX_WITH_ONE_TITLE: usize = 9999;

fn folder(home: &Home) -> PathBuf {
    home.folder().join("clips")
}

/// Writes a clip under its title, and never over another.
pub fn save(home: &Home, replay: &Replay) -> Result<PathBuf> {
    let words = replay.header().title.split(|letter: char| !letter.is_alphanumeric());
    let title = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let (folder, title) = (folder(home), title.chars().take(48).collect::<String>());
    let failed = || format!("cannot save the clip in {}", folder.display());
    let mut names =
        (1..=MAX_WITH_ONE_TITLE).map(|number| folder.join(format!("{title} {number}.{EXTENSION}")));
    let Some(path) = names.find(|path| !path.exists()) else { bail!("{}: it is full", failed()) };
    let draft = Draft::private(&path, &replay.to_bytes());
    let is_saved = draft.and_then(Draft::create).with_context(failed)?;
    ensure!(is_saved, "{}: another window has just taken its name", failed());
    Ok(path)
}

/// The saved clips, newest first.
pub fn list(home: &Home) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder(home)).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|it| it.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == EXTENSION));
    paths.sort_by_cached_key(|path| {
        std::cmp::Reverse(path.metadata().and_then(|it| it.modified()).ok())
    });
    paths
}

pub fn load(path: &Path) -> Result<Replay> {
    let (mut bytes, failed) = (Vec::new(), || format!("cannot play {}", path.display()));
    let file = File::open(path).with_context(failed)?;
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).with_context(failed)?;
    Replay::from_bytes(&bytes).with_context(failed)
}
