//! The folder of recorded matches: it appends to their files as they go, within a budget.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use setpiece_net::Reel;
use setpiece_replay::FileKind;
use time::UtcDateTime;
use tracing::{info, warn};

/// The shape of a recording's name, with `0` for any digit of its date, time and seed.
const NAME: &str = "0000-00-00-000000-0000000000000000";
const KINDS: [FileKind; 2] = [FileKind::Replay, FileKind::InputLog];

/// Where a server keeps each match's replay and input log.
#[derive(Debug)]
pub struct Archive {
    folder: PathBuf,
    budget: u64,
    /// At least the bytes that recordings take up: some may have been moved away since the count.
    used: u64,
    /// The name of each match that is being recorded, by its seed.
    running: BTreeMap<u64, String>,
}

/// The folder for recordings cannot be made or read.
#[derive(Debug, thiserror::Error)]
#[error("cannot keep recordings in `{}`", .folder.display())]
pub struct ArchiveError {
    folder: PathBuf,
    source: io::Error,
}

impl Archive {
    /// Opens a folder, making it if need be. Its recordings will take at most `budget` bytes.
    ///
    /// The oldest are deleted to make room. A file with any other name is neither counted nor touched.
    pub fn open(folder: &Path, budget: u64) -> Result<Self, ArchiveError> {
        let found = fs::create_dir_all(folder).and_then(|()| recordings(folder));
        let found = found.map_err(|source| ArchiveError { folder: folder.to_owned(), source })?;
        let used = found.values().sum();
        Ok(Self { folder: folder.to_owned(), budget, used, running: BTreeMap::new() })
    }

    /// After a failure the match's files are left as they are, since a gap would spoil them.
    pub(crate) fn store(&mut self, reel: &Reel) {
        if reel.is_first {
            let now = UtcDateTime::now();
            let (hour, minute, second) = now.as_hms();
            let name = format!("{}-{hour:02}{minute:02}{second:02}-{:016x}", now.date(), reel.seed);
            info!(room = %reel.room, file = ?self.path(&name, FileKind::Replay), "recording");
            self.running.insert(reel.seed, name);
        }
        let Some(name) = self.running.get(&reel.seed).cloned() else { return };
        let failure = self.append(&name, reel).err();
        if let Some(error) = &failure {
            warn!(room = %reel.room, "the rest of the match is not recorded: {error}");
        }
        if reel.is_last || failure.is_some() {
            self.running.remove(&reel.seed);
        }
    }

    fn append(&mut self, name: &str, reel: &Reel) -> io::Result<()> {
        let parts = [&reel.replay, &reel.inputs];
        self.make_room(parts.iter().map(|bytes| bytes.len() as u64).sum())?;
        for (kind, bytes) in KINDS.into_iter().zip(parts) {
            // Opened each time, so that hundreds of matches do not use up the file descriptors.
            let path = self.path(name, kind);
            let mut file = OpenOptions::new().append(true).create_new(reel.is_first).open(path)?;
            file.write_all(bytes)?;
            if reel.is_last {
                file.sync_all()?;
            }
        }
        Ok(())
    }

    fn make_room(&mut self, bytes: u64) -> io::Result<()> {
        if self.used + bytes > self.budget {
            let found = recordings(&self.folder)?;
            self.used = found.values().sum();
            let over =
                found.iter().filter(|each| !self.running.values().any(|name| name == each.0));
            for (name, size) in over {
                if self.used + bytes <= self.budget {
                    break;
                }
                let paths = KINDS.map(|kind| self.path(name, kind));
                paths.iter().filter(|path| path.is_file()).try_for_each(fs::remove_file)?;
                info!(name, "deleted the oldest recording, to make room");
                self.used -= size;
            }
        }
        if self.used + bytes > self.budget {
            return Err(io::Error::other("running matches fill the space for recordings"));
        }
        self.used += bytes;
        Ok(())
    }

    fn path(&self, name: &str, kind: FileKind) -> PathBuf {
        self.folder.join(name).with_extension(kind.extension())
    }
}

/// The size of each recording by its name, which puts the oldest first.
fn recordings(folder: &Path) -> io::Result<BTreeMap<String, u64>> {
    let mut sizes = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let file = entry.file_name();
        let Some((name, extension)) = file.to_str().and_then(|file| file.split_once('.')) else {
            continue;
        };
        let shape = name.chars().map(|c| if c.is_ascii_hexdigit() { '0' } else { c });
        if shape.eq(NAME.chars())
            && KINDS.iter().any(|kind| kind.extension() == extension)
            && let Some(metadata) = entry.metadata().ok().filter(|it| it.is_file())
        {
            *sizes.entry(name.to_owned()).or_default() += metadata.len();
        }
    }
    Ok(sizes)
}

#[cfg(test)]
mod tests {
    use setpiece_net::RoomId;

    use super::*;

    /// Twenty bytes of a match.
    fn reel(seed: u64, is_first: bool, is_last: bool) -> Reel {
        Reel { room: RoomId(1), seed, is_first, is_last, replay: vec![1; 15], inputs: vec![2; 5] }
    }

    /// The last digit of each recording's seed, with its size.
    fn kept(folder: &Path) -> Vec<(char, u64)> {
        let found = recordings(folder).unwrap().into_iter();
        found.map(|(name, size)| (name.chars().last().unwrap(), size)).collect()
    }

    #[test]
    fn the_oldest_finished_match_makes_room_and_other_files_are_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, old) = (folder.path(), "2001-01-01-000000-000000000000000f.replay");
        for name in [old, "0-cup-final.replay"] {
            fs::write(folder.join(name), [0; 30]).unwrap();
        }
        let mut archive = Archive::open(folder, 70).unwrap();
        archive.store(&reel(1, true, false));
        archive.store(&reel(2, true, true));
        assert_eq!(kept(folder), [('f', 30), ('1', 20), ('2', 20)]);
        archive.store(&reel(1, false, false));
        assert_eq!(kept(folder), [('1', 40), ('2', 20)]);
        archive.store(&reel(1, false, true));
        assert_eq!(kept(folder), [('1', 60)]);
        assert!(folder.join("0-cup-final.replay").exists());
    }

    #[test]
    fn a_match_that_does_not_fit_stops_where_it_is_and_never_resumes_after_a_gap() {
        let folder = tempfile::tempdir().unwrap();
        let mut archive = Archive::open(folder.path(), 50).unwrap();
        archive.store(&reel(1, true, false));
        (0..2).for_each(|_| archive.store(&reel(1, false, false)));
        archive.budget = 1000;
        archive.store(&reel(1, false, true));
        assert_eq!(kept(folder.path()), [('1', 40)]);
    }
}
