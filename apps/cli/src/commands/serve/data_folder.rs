//! A server's data folder, which one process holds at a time and only its owner can read.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::permissions::{make_folder_private, make_new_files_private, make_private};

/// The admin token, unless a setting gives one.
pub const TOKEN_FILE: &str = "admin.token";
/// The HTTP address while the server runs, for `setpiece admin` to find.
pub const ADDRESS_FILE: &str = "http.address";
/// The start of the server's name, unless a setting gives one.
pub const ID_FILE: &str = "server.id";
/// The database, unless a setting names another.
pub const DATABASE_FILE: &str = "setpiece.db";
pub const RECORDINGS_FOLDER: &str = "matches";
/// The system unlocks it when its process ends in any way, so it is never stale, and never deleted.
const LOCK_FILE: &str = "server.lock";
/// A killed server takes a moment to end, and a script may have started the next by then.
const LOCK_WAIT: Duration = Duration::from_secs(2);

/// No other process can hold the folder until this is dropped.
pub struct DataFolder {
    path: PathBuf,
    _lock: File,
}

impl DataFolder {
    /// Makes the folder if need be.
    pub fn hold(path: &Path) -> Result<Self> {
        make_new_files_private();
        let path = std::path::absolute(path)?;
        let shown = path.display();
        fs::create_dir_all(&path)
            .with_context(|| format!("cannot make the data folder `{shown}`"))?;
        let failed = || format!("cannot lock `{}`", path.join(LOCK_FILE).display());
        let lock =
            File::options().create(true).truncate(false).write(true).open(path.join(LOCK_FILE));
        let lock = lock.with_context(failed)?;
        match lock_soon(&lock) {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => bail!(
                "a server is running from the data folder `{shown}`; stop it first, or give \
                 this one a --data of its own"
            ),
            Err(TryLockError::Error(error)) => return Err(error).with_context(failed),
        }

        if let Ok(recordings) = path.join(RECORDINGS_FOLDER).canonicalize() {
            let files = fs::read_dir(&recordings).into_iter().flatten().flatten();
            files.for_each(|file| make_private(&file.path()));
            make_private(&recordings);
        }
        for name in [TOKEN_FILE, ID_FILE, setpiece_server::Identity::FILE_NAME] {
            make_private(&path.join(name));
        }
        // Even if another database is in use, this one may hold the league's past.
        let database = setpiece_store::Location::file(path.join(DATABASE_FILE));
        database.files().for_each(|file| make_private(&file));
        make_folder_private(&path);
        Ok(Self { path, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

fn lock_soon(file: &File) -> Result<(), TryLockError> {
    let began = Instant::now();
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if began.elapsed() < LOCK_WAIT => {
                std::thread::sleep(Duration::from_millis(20));
            }
            outcome => return outcome,
        }
    }
}
