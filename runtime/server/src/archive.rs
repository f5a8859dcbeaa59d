//! The folder of recorded matches: it appends to their files as they go, within a budget.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use setpiece_hub::RecordingChunk;
use setpiece_protocol::Tenure;
use setpiece_replay::FileKind;
use time::UtcDateTime;
use tracing::{info, warn};

/// The shape of a recording's name, with `0` for any digit of its date, time and seed.
const NAME: &str = "0000-00-00-000000-0000000000000000";
const KINDS: [FileKind; 2] = [FileKind::Replay, FileKind::InputLog];
/// The extension of the empty file that marks a recording which no regular played in.
const MARKS: [(Tenure, &str); 2] = [(Tenure::Guest, "guests"), (Tenure::Newcomer, "newcomers")];

#[derive(Debug)]
struct RecordingSize {
    bytes: u64,
    tenure: Tenure,
}

/// Where a server keeps each match's replay and input log.
#[derive(Debug)]
pub struct Archive {
    folder: PathBuf,
    budget: u64,
    /// At least the bytes that recordings take up: some may have been moved away since the count.
    used: u64,
    /// The name of each match that is being recorded, by its seed.
    running: BTreeMap<u64, String>,
    pub(crate) results: Option<PathBuf>,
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
    /// To make room, guests' matches are deleted first, then newcomers' and then regulars'.
    /// A file with any other name is neither counted nor touched.
    pub fn open(folder: &Path, budget: u64) -> Result<Self, ArchiveError> {
        let found = setpiece_files::create_private_folder(folder).and_then(|()| recordings(folder));
        let found = found.map_err(|source| ArchiveError { folder: folder.to_owned(), source })?;
        let used = found.values().map(|it| it.bytes).sum();
        Ok(Self {
            folder: folder.to_owned(),
            budget,
            used,
            running: BTreeMap::new(),
            results: None,
        })
    }

    /// Also adds each match's result to this file, for a server that has no database.
    #[must_use]
    pub fn with_results(self, file: PathBuf) -> Self {
        Self { results: Some(file), ..self }
    }

    /// After a failure the match's files are left as they are, since a gap would spoil them.
    pub(crate) fn store(&mut self, chunk: &RecordingChunk) {
        if chunk.is_first {
            let now = UtcDateTime::now();
            let (hour, minute, second) = now.as_hms();
            let name =
                format!("{}-{hour:02}{minute:02}{second:02}-{:016x}", now.date(), chunk.seed);
            info!(room = %chunk.room, file = ?self.path(&name, FileKind::Replay), "recording");
            self.running.insert(chunk.seed, name);
        }
        let Some(name) = self.running.get(&chunk.seed).cloned() else { return };
        let failure = self.append(&name, chunk).err();
        if let Some(error) = &failure {
            warn!(room = %chunk.room, "the rest of the match is not recorded: {error}");
        }
        if chunk.is_last || failure.is_some() {
            self.running.remove(&chunk.seed);
        }
    }

    fn append(&mut self, name: &str, chunk: &RecordingChunk) -> io::Result<()> {
        let parts = [&chunk.replay, &chunk.inputs];
        self.make_room(parts.iter().map(|bytes| bytes.len() as u64).sum(), chunk.tenure)?;
        if chunk.is_first
            && let Some((_, mark)) = MARKS.iter().find(|(tenure, _)| *tenure == chunk.tenure)
        {
            fs::write(self.folder.join(name).with_extension(mark), [])?;
        }
        for (kind, bytes) in KINDS.into_iter().zip(parts) {
            // Opened each time, so that hundreds of matches do not use up the file descriptors.
            let path = self.path(name, kind);
            let mut file = OpenOptions::new().append(true).create_new(chunk.is_first).open(path)?;
            file.write_all(bytes)?;
            if chunk.is_last {
                file.sync_all()?;
            }
        }
        Ok(())
    }

    fn make_room(&mut self, bytes: u64, tenure: Tenure) -> io::Result<()> {
        if self.used + bytes > self.budget {
            let mut found = Vec::from_iter(recordings(&self.folder)?);
            self.used = found.iter().map(|(_, it)| it.bytes).sum();
            found.sort_by_key(|(_, it)| it.tenure);
            // Newcomers' go from the newest, so that a flood of them costs none that came before it.
            let newcomers = found.chunk_by_mut(|a, b| a.1.tenure == b.1.tenure);
            newcomers.filter(|it| it[0].1.tenure == Tenure::Newcomer).for_each(<[_]>::reverse);
            for (name, recording) in found {
                if self.used + bytes <= self.budget || !displaces(tenure, recording.tenure) {
                    break;
                }
                let is_running = self.running.values().any(|running| *running == name);
                if is_running && recording.tenure >= tenure {
                    continue;
                }
                self.running.retain(|_, running| *running != name);
                // The mark goes last, so that a crash never leaves a guest's match as a regular's.
                let extensions =
                    KINDS.map(FileKind::extension).into_iter().chain(MARKS.map(|it| it.1));
                let paths = extensions.map(|it| self.folder.join(&name).with_extension(it));
                paths.filter(|path| path.is_file()).try_for_each(fs::remove_file)?;
                info!(name, "deleted a recording, to make room");
                self.used -= recording.bytes;
            }
        }
        if self.used + bytes > self.budget {
            return Err(io::Error::other(
                "the space for recordings is full of matches that this one may not displace",
            ));
        }
        self.used += bytes;
        Ok(())
    }

    fn path(&self, name: &str, kind: FileKind) -> PathBuf {
        self.folder.join(name).with_extension(kind.extension())
    }
}

/// Whether a match of this tenure may take the space of a recording of that one.
fn displaces(tenure: Tenure, other: Tenure) -> bool {
    // On a league's first day everyone is a newcomer, and cannot be told from a flood of new keys.
    tenure == Tenure::Regular || other == Tenure::Guest
}

/// Each recording by its name, which puts the oldest first.
fn recordings(folder: &Path) -> io::Result<BTreeMap<String, RecordingSize>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let file = entry.file_name();
        let Some((name, extension)) = file.to_str().and_then(|file| file.split_once('.')) else {
            continue;
        };
        let shape = name.chars().map(|c| if c.is_ascii_hexdigit() { '0' } else { c });
        let mark = MARKS.iter().find(|(_, mark)| *mark == extension);
        if shape.eq(NAME.chars())
            && (mark.is_some() || KINDS.iter().any(|kind| kind.extension() == extension))
            && let Some(metadata) = entry.metadata().ok().filter(|it| it.is_file())
        {
            let unmarked = RecordingSize { bytes: 0, tenure: Tenure::Regular };
            let recording = found.entry(name.to_owned()).or_insert(unmarked);
            recording.bytes += metadata.len();
            recording.tenure = mark.map_or(recording.tenure, |(tenure, _)| *tenure);
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use setpiece_protocol::RoomId;

    use super::*;

    /// Twenty bytes of a match.
    fn chunk(seed: u64, is_first: bool, is_last: bool) -> RecordingChunk {
        RecordingChunk {
            room: RoomId(1),
            seed,
            tenure: Tenure::Regular,
            is_first,
            is_last,
            replay: vec![1; 15],
            inputs: vec![2; 5],
        }
    }

    /// The last digit of each recording's seed, with its size.
    fn kept(folder: &Path) -> Vec<(char, u64)> {
        let found = recordings(folder).unwrap().into_iter();
        found.map(|(name, it)| (name.chars().last().unwrap(), it.bytes)).collect()
    }

    #[test]
    fn the_oldest_finished_match_makes_room_and_other_files_are_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, old) = (folder.path(), "2001-01-01-000000-000000000000000f.replay");
        for name in [old, "0-cup-final.replay"] {
            fs::write(folder.join(name), [0; 30]).unwrap();
        }
        let mut archive = Archive::open(folder, 70).unwrap();
        archive.store(&chunk(1, true, false));
        archive.store(&chunk(2, true, true));
        assert_eq!(kept(folder), [('f', 30), ('1', 20), ('2', 20)]);
        archive.store(&chunk(1, false, false));
        assert_eq!(kept(folder), [('1', 40), ('2', 20)]);
        archive.store(&chunk(1, false, true));
        assert_eq!(kept(folder), [('1', 60)]);
        assert!(folder.join("0-cup-final.replay").exists());
    }

    #[test]
    fn guests_and_newcomers_displace_only_guests_and_go_first_after_a_restart_too() {
        let folder = tempfile::tempdir().unwrap();
        let play = |seed, tenure| {
            let mut archive = Archive::open(folder.path(), 60).unwrap();
            archive.store(&RecordingChunk { tenure, ..chunk(seed, true, true) });
            kept(folder.path()).into_iter().map(|(seed, _)| seed).collect::<String>()
        };
        play(1, Tenure::Regular);
        play(2, Tenure::Newcomer);
        assert_eq!(play(3, Tenure::Guest), "123");
        assert_eq!(play(4, Tenure::Guest), "124");
        assert_eq!(play(5, Tenure::Newcomer), "125");
        assert_eq!(play(6, Tenure::Newcomer), "125");
        assert_eq!(play(7, Tenure::Guest), "125");
        assert_eq!(play(8, Tenure::Regular), "128");
        assert_eq!(play(9, Tenure::Regular), "189");
        assert_eq!(play(10, Tenure::Regular), "89a");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 6);
    }

    #[test]
    fn a_running_match_of_guests_goes_before_any_of_the_leagues() {
        let folder = tempfile::tempdir().unwrap();
        let mut archive = Archive::open(folder.path(), 50).unwrap();
        archive.store(&chunk(1, true, true));
        archive.store(&RecordingChunk { tenure: Tenure::Guest, ..chunk(2, true, false) });
        archive.store(&chunk(3, true, true));
        archive.store(&RecordingChunk { tenure: Tenure::Guest, ..chunk(2, false, true) });
        assert_eq!(kept(folder.path()), [('1', 20), ('3', 20)]);
    }

    #[test]
    fn a_match_that_does_not_fit_stops_where_it_is_and_never_resumes_after_a_gap() {
        let folder = tempfile::tempdir().unwrap();
        let mut archive = Archive::open(folder.path(), 50).unwrap();
        archive.store(&chunk(1, true, false));
        (0..2).for_each(|_| archive.store(&chunk(1, false, false)));
        archive.budget = 1000;
        archive.store(&chunk(1, false, true));
        assert_eq!(kept(folder.path()), [('1', 40)]);
    }
}
