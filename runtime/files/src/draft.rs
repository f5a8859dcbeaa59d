//! A file's new bytes, which take its place in one step: a reader or a crash sees the old or the new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::TempPath;

use crate::privacy;

/// How long a file that another program has open is waited for.
const PATIENCE: Duration = Duration::from_secs(2);
const RETRY_INTERVAL: Duration = Duration::from_millis(10);
/// Windows' `ERROR_ACCESS_DENIED`, for a target that is open, and `ERROR_SHARING_VIOLATION`, for a
/// source that is.
const IN_USE: [i32; 2] = [5, 32];

/// Bytes that are safely on the disk beside the file that they are for. Dropping it removes them.
#[must_use]
#[derive(Debug)]
pub struct Draft {
    path: TempPath,
    target: PathBuf,
}

impl Draft {
    /// A draft with the permissions of the file that is there, or else those of any new file.
    /// Missing folders are made.
    pub fn new(target: &Path, bytes: &[u8]) -> io::Result<Self> {
        Self::write(target, bytes, |path| {
            let file = privacy::create_successor(path, target)?;
            if let Ok(old) = target.metadata() {
                file.set_permissions(old.permissions())?;
            }
            Ok(file)
        })
    }

    /// A draft that other users cannot read, at any moment. Missing folders are made.
    pub fn private(target: &Path, bytes: &[u8]) -> io::Result<Self> {
        Self::write(target, bytes, privacy::create_private)
    }

    fn write(
        target: &Path,
        bytes: &[u8],
        create: impl FnMut(&Path) -> io::Result<File>,
    ) -> io::Result<Self> {
        let folder = target.parent().filter(|it| *it != "").unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().prefix(".setpiece-unfinished-").make_in(folder, create)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(Self { path: file.into_temp_path(), target: target.to_owned() })
    }

    /// Where the bytes are meanwhile, for a library that writes to a file by its name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts it in place, over any file that is there.
    pub fn replace(mut self) -> io::Result<()> {
        rename(&self.path, &self.target)?;
        self.path.disable_cleanup(true);
        Ok(())
    }

    /// Puts it in place unless a file is there, and says whether it did.
    pub fn create(self) -> io::Result<bool> {
        let created = while_in_use(|| {
            // A second handle to the name, since a failed attempt must not remove the draft.
            let mut path = TempPath::try_from_path(&*self.path)?;
            path.disable_cleanup(true);
            Ok(path.persist_noclobber(&self.target)?)
        });
        match created {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            created => created.map(|()| true),
        }
    }
}

/// As [`fs::rename`], but waits a little for a file that another program has open.
///
/// On Windows, std can replace a file that a Rust program is reading, which tempfile's `persist`
/// cannot. Virus scanners, indexers and older file systems still stand in the way for a moment.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    while_in_use(|| fs::rename(from, to))
}

/// Puts a folder's list of files on the disk. Windows cannot open a folder as a file.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

fn while_in_use(mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let began = Instant::now();
    let is_in_use = |code| cfg!(windows) && IN_USE.contains(&code);
    loop {
        match attempt() {
            Err(error)
                if error.raw_os_error().is_some_and(is_in_use) && began.elapsed() < PATIENCE =>
            {
                std::thread::sleep(RETRY_INTERVAL);
            }
            outcome => return outcome,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::is_private;

    fn names(folder: &Path) -> Vec<String> {
        let entries = folder.read_dir().unwrap();
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect()
    }

    #[test]
    fn only_the_first_draft_is_created_and_none_is_left_behind() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("new/key");
        let [first, second, unused] =
            [b"1", b"2", b"3"].map(|it| Draft::private(&path, it).unwrap());
        assert!(first.create().unwrap() && !second.create().unwrap());
        drop(unused);
        assert_eq!(fs::read(&path).unwrap(), b"1");
        assert_eq!(names(&root.path().join("new")), ["key"]);
        assert!(is_private(&path).unwrap());
    }

    #[test]
    fn a_private_file_stays_private_when_it_is_replaced() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("database.json");
        Draft::private(&path, b"1").unwrap().replace().unwrap();
        Draft::new(&path, b"2").unwrap().replace().unwrap();
        assert!(is_private(&path).unwrap() && fs::read(&path).unwrap() == b"2");
    }

    #[test]
    fn a_file_that_is_being_read_is_replaced() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("club.pbk");
        fs::write(&path, "old").unwrap();
        let draft = Draft::new(&path, b"new").unwrap();
        let reader = File::open(&path).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                std::thread::sleep(RETRY_INTERVAL * 10);
                drop(reader);
            });
            draft.replace().unwrap();
        });
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(names(root.path()), ["club.pbk"]);
    }

    #[cfg(windows)]
    #[test]
    fn a_file_that_stays_locked_is_left_whole() {
        use std::os::windows::fs::OpenOptionsExt;

        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("moves.csv");
        fs::write(&path, "old").unwrap();
        let lock = File::options().read(true).share_mode(0).open(&path).unwrap();
        let error = Draft::new(&path, b"new").unwrap().replace().unwrap_err();
        assert!(IN_USE.contains(&error.raw_os_error().unwrap()), "{error}");
        drop(lock);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(names(root.path()), ["moves.csv"]);
    }
}
