//! Privacy by a file's mode.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

/// What the group and everyone else may do.
const OTHERS: u32 = 0o077;

pub fn is_private(path: &Path) -> io::Result<bool> {
    Ok(path.metadata()?.mode() & OTHERS == 0)
}

pub fn make_private(path: &Path, found: &Metadata) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(found.mode() & !OTHERS))
}

pub fn create_private(path: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(0o600).open(path)
}

#[cfg(test)]
pub fn share(path: &Path) {
    fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
}
