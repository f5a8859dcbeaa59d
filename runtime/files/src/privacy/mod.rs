//! Who may use a file: by its mode on Unix, and by its access list on Windows.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;
use std::path::Path;

#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;
pub(crate) use system::{create_private, create_successor};

/// Whether only its owner and the machine's administrators can use a file or a folder.
pub fn is_private(path: &Path) -> io::Result<bool> {
    system::is_private(path)
}

/// Takes away everyone else's access to a file or a folder. A link is left alone.
///
/// On Windows, whatever takes its rules from the folder becomes private too, now and later.
pub fn make_private(path: &Path) -> io::Result<()> {
    let found = path.symlink_metadata()?;
    if (found.is_file() || found.is_dir()) && !is_private(path)? {
        system::make_private(path, &found)?;
    }
    Ok(())
}

/// Makes a private folder, and any missing ones above it. One that is there is left as it is.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() { Ok(()) } else { system::create_private_folder(path) }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn what_everyone_could_read_is_made_private_and_stays_usable() {
        let root = tempfile::tempdir().unwrap();
        let (folder, file) = (root.path().join("data"), root.path().join("data/token"));
        fs::create_dir(&folder).unwrap();
        fs::write(&file, "secret").unwrap();
        for path in [&file, &folder] {
            system::share(path);
            assert!(!is_private(path).unwrap());
            make_private(path).unwrap();
            assert!(is_private(path).unwrap());
        }
        assert_eq!(fs::read(&file).unwrap(), b"secret");
        fs::remove_file(&file).unwrap();
    }
}
