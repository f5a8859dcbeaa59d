//! Why a data folder or its database cannot be used.

use std::io;
use std::path::{Path, PathBuf};

/// Why a data folder or its database cannot be used. Each message says what to do, where it can.
#[derive(Debug, thiserror::Error)]
pub enum DataFolderError {
    /// A file or a folder cannot be used.
    #[error("cannot {action} `{}`", path.display())]
    File {
        /// What was tried, such as `read`.
        action: &'static str,
        /// The file or the folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The system refused something else.
    #[error(transparent)]
    System(#[from] io::Error),
    /// Another process holds the folder.
    #[error(
        "a server is running from the data folder `{}`; stop it first, or give this one a --data \
         of its own",
        .0.display()
    )]
    InUse(PathBuf),
    /// Root would leave files that the folder's owner cannot read.
    #[error("run this as the user who owns `{}`, not as root", .0.display())]
    RunAsRoot(PathBuf),
    /// The folder's record of its database cannot be parsed.
    #[error(
        "`{}` is damaged; if the server's database is the right one, run `setpiece store adopt` \
         with the server's settings",
        .0.display()
    )]
    DamagedRecord(PathBuf, #[source] serde_json::Error),
    /// The database is not the folder's own, as its server left it.
    #[error(
        "the data folder `{}` has had a database, but {location} {objection}. {advice} Give \
         `adopt` the server's --data and --store, or its --config",
        folder.display()
    )]
    WrongDatabase {
        /// The data folder.
        folder: PathBuf,
        /// Where the database is, with no password.
        location: String,
        /// What is wrong with it.
        objection: &'static str,
        /// What the operator can do.
        advice: String,
    },
    /// SQLite's write-ahead log is there, and its database is not.
    #[error(
        "`{}` is left from a database that is gone, and a new one would erase it; move it away",
        .0.display()
    )]
    OrphanedLog(PathBuf),
    /// The database at this location cannot be opened.
    #[error("cannot open the database {0}")]
    OpenDatabase(String, #[source] setpiece_store::StoreError),
    /// The database at this location did not take a write.
    #[error("cannot write to the database {0}")]
    WriteDatabase(String, #[source] setpiece_store::StoreError),
    /// The folder of waiting records cannot be renamed.
    #[error("cannot move `{}` away", .0.display())]
    MoveAway(PathBuf, #[source] io::Error),
}

/// Wraps the failure of `action` on `path`.
pub(super) fn cannot(action: &'static str, path: &Path) -> impl Fn(io::Error) -> DataFolderError {
    move |source| DataFolderError::File { action, path: path.to_owned(), source }
}
