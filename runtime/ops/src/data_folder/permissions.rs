//! Keeps a server's files from the machine's other users.

use std::io;
use std::path::Path;

use setpiece_files::is_private;
use tracing::{info, warn};

use super::{DataFolderError, RECORDINGS_FOLDER, WAITING_FOLDER};

/// On Unix, every file and folder that this process makes from now on is for its owner alone. On
/// Windows they take the rules of their folder.
pub fn make_new_files_private() {
    #[cfg(unix)]
    rustix::process::umask(rustix::fs::Mode::RWXG | rustix::fs::Mode::RWXO);
}

/// Takes away others' access. It only warns if it cannot, as on a volume that belongs to root.
pub fn make_private(path: &Path) {
    if let Err(error) = setpiece_files::make_private(path)
        && error.kind() != io::ErrorKind::NotFound
    {
        warn!(?path, "cannot make this private to its owner: {error}");
    }
}

/// Makes a folder private, unless it holds more than a server's files, as with `--data /srv`.
pub fn make_folder_private(folder: &Path) {
    let Ok(folder) = folder.canonicalize() else { return };
    let inside = folder.read_dir().into_iter().flatten().flatten();
    let mut folders = inside.filter(|it| it.file_type().is_ok_and(|it| it.is_dir()));
    let is_open = |path: &Path| !is_private(path).unwrap_or(true);
    let is_ours = |path: &Path| {
        path.file_stem().is_some_and(|it| it == RECORDINGS_FOLDER || it == WAITING_FOLDER)
    };
    if !is_public_place(&folder) && !folders.any(|it| !is_ours(&it.path()) && is_open(&it.path())) {
        make_private(&folder);
    } else if is_open(&folder) {
        info!(?folder, "this folder is shared, so only the server's own files in it are private");
    }
}

/// Whether a folder is another user's, or one that all may write in, such as `/tmp`.
#[cfg(unix)]
fn is_public_place(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    const STICKY: u32 = 0o1000;
    let user = rustix::process::geteuid().as_raw();
    !folder.metadata().is_ok_and(|it| it.mode() & STICKY == 0 && it.uid() == user)
}

/// Whether a folder is a whole drive.
#[cfg(windows)]
fn is_public_place(folder: &Path) -> bool {
    folder.parent().is_none()
}

/// Fails for root in another user's folder, since that user's server could not read root's files.
#[cfg(unix)]
pub fn refuse_root_in(folder: &Path) -> Result<(), DataFolderError> {
    use std::os::unix::fs::MetadataExt;

    let is_anothers = rustix::process::geteuid().is_root() && folder.metadata()?.uid() != 0;
    if is_anothers { Err(DataFolderError::RunAsRoot(folder.to_owned())) } else { Ok(()) }
}

/// Never fails: there is no root here.
#[cfg(windows)]
pub fn refuse_root_in(_: &Path) -> Result<(), DataFolderError> {
    Ok(())
}
