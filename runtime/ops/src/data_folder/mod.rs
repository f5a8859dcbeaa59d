//! A server's data folder, which one process holds at a time and only its owner can read.

mod error;
pub mod known_database;
mod permissions;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use self::error::DataFolderError;
use self::error::cannot;
use self::permissions::{make_folder_private, make_private};
pub use self::permissions::{make_new_files_private, refuse_root_in};
use crate::secret::{kept_secret, random};

/// The admin token, unless a setting gives one.
pub const TOKEN_FILE: &str = "admin.token";
/// The HTTP address while the server runs, for `setpiece admin` to find.
pub const ADDRESS_FILE: &str = "http.address";
/// The start of the server's name, unless a setting gives one.
const ID_FILE: &str = "server.id";
/// The database, unless a setting names another.
pub const DATABASE_FILE: &str = "setpiece.db";
/// Each match's replay and input log.
pub const RECORDINGS_FOLDER: &str = "matches";
/// Orders and results that the database has yet to take.
pub(crate) const WAITING_FOLDER: &str = "waiting";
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
    /// Locks the folder and makes it private. It is made if need be.
    pub fn hold(path: &Path) -> Result<Self, DataFolderError> {
        make_new_files_private();
        let path = std::path::absolute(path)?;
        fs::create_dir_all(&path).map_err(cannot("make the data folder", &path))?;
        let lock_file = path.join(LOCK_FILE);
        let lock = File::options().create(true).truncate(false).write(true).open(&lock_file);
        let lock = lock.map_err(cannot("lock", &lock_file))?;
        match lock_soon(&lock) {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(DataFolderError::InUse(path)),
            Err(TryLockError::Error(error)) => return Err(cannot("lock", &lock_file)(error)),
        }

        if let Ok(recordings) = path.join(RECORDINGS_FOLDER).canonicalize() {
            let files = fs::read_dir(&recordings).into_iter().flatten().flatten();
            files.for_each(|file| make_private(&file.path()));
            make_private(&recordings);
        }
        for name in [TOKEN_FILE, ID_FILE, setpiece_server::Identity::FILE_NAME] {
            make_private(&path.join(name));
        }
        // Even if another database is in use, this one may still hold the league's earlier data.
        let database = setpiece_store::DatabaseLocation::file(path.join(DATABASE_FILE));
        database.files().for_each(|file| make_private(&file));
        make_folder_private(&path);
        Ok(Self { path, _lock: lock })
    }

    /// The folder's absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text of [`TOKEN_FILE`], which is made at random on the first call.
    pub fn admin_token(&self) -> Result<String, DataFolderError> {
        self.kept_secret(TOKEN_FILE)
    }

    /// Random text that tells this folder's server from others. It is made on the first call.
    pub fn server_id(&self) -> Result<String, DataFolderError> {
        self.kept_secret(ID_FILE)
    }

    /// Renames the folder of waiting records if it holds any, and returns its new path. Without this,
    /// orders and results that waited for a lost database would land in a new league's.
    pub fn set_waiting_records_aside(&self) -> Result<Option<PathBuf>, DataFolderError> {
        let waiting = self.path.join(WAITING_FOLDER);
        if !waiting.read_dir().is_ok_and(|mut records| records.next().is_some()) {
            return Ok(None);
        }
        let aside = waiting.with_extension(&random()?[..8]);
        setpiece_files::rename(&waiting, &aside)
            .map_err(|error| DataFolderError::MoveAway(waiting, error))?;
        Ok(Some(aside))
    }

    fn kept_secret(&self, name: &str) -> Result<String, DataFolderError> {
        let path = self.path.join(name);
        kept_secret(&path).map_err(cannot("keep", &path))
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
