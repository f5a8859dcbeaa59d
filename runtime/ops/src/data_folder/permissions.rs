//! Keeps a server's files from the machine's other users.
//!
//! On Windows they inherit their folder's rules, and a user's own data folder is private already.

#[cfg(not(unix))]
pub use self::other::*;
#[cfg(unix)]
pub use self::unix::*;

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::path::Path;

    use tracing::{info, warn};

    use crate::data_folder::DataFolderError;

    /// What the group and everyone else may do.
    const OTHERS: u32 = 0o077;
    /// Marks a folder that all may write in, such as `/tmp`.
    const STICKY: u32 = 0o1000;

    /// Every file and folder that this process makes from now on is for its owner alone.
    pub fn make_new_files_private() {
        rustix::process::umask(rustix::fs::Mode::RWXG | rustix::fs::Mode::RWXO);
    }

    /// Takes away others' access. It only warns if it cannot, as on a volume that belongs to root. A link is left alone.
    pub fn make_private(path: &Path) {
        let Ok(found) = path.symlink_metadata() else { return };
        if (found.is_file() || found.is_dir())
            && found.mode() & OTHERS != 0
            && let Err(error) =
                fs::set_permissions(path, fs::Permissions::from_mode(found.mode() & !OTHERS))
        {
            warn!(?path, "cannot make this private to its owner: {error}");
        }
    }

    /// Makes a folder private, unless it holds more than a server's files, as with `--data /srv`.
    pub fn make_folder_private(folder: &Path) {
        let Ok(folder) = folder.canonicalize() else { return };
        let Ok(found) = folder.metadata() else { return };
        let inside = fs::read_dir(&folder).into_iter().flatten().flatten();
        let mut inside = inside.filter_map(|entry| entry.metadata().ok());
        let is_shared = found.mode() & STICKY != 0
            || found.uid() != rustix::process::geteuid().as_raw()
            || inside.any(|it| it.is_dir() && it.mode() & OTHERS != 0);
        if !is_shared {
            make_private(&folder);
        } else if found.mode() & OTHERS != 0 {
            info!(
                ?folder,
                "this folder is shared, so only the server's own files in it are private"
            );
        }
    }

    /// Fails for root in another user's folder, since that user's server could not read root's files.
    pub fn refuse_root_in(folder: &Path) -> Result<(), DataFolderError> {
        let is_anothers = rustix::process::geteuid().is_root() && folder.metadata()?.uid() != 0;
        if is_anothers { Err(DataFolderError::RunAsRoot(folder.to_owned())) } else { Ok(()) }
    }
}

#[cfg(not(unix))]
mod other {
    use std::path::Path;

    use crate::data_folder::DataFolderError;

    /// Does nothing: a new file takes its folder's rules.
    pub fn make_new_files_private() {}

    pub fn make_private(_: &Path) {}

    pub fn make_folder_private(_: &Path) {}

    /// Never fails: there is no root here.
    pub fn refuse_root_in(_: &Path) -> Result<(), DataFolderError> {
        Ok(())
    }
}
