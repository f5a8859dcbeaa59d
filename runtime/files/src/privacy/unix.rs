//! Privacy by a file's mode.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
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

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// A file to replace `old`, which nobody else can open unless they could open that.
pub fn create_successor(path: &Path, old: &Path) -> io::Result<File> {
    let mode = old.metadata().map_or(0o666, |it| it.mode() & 0o777);
    File::options().write(true).create_new(true).mode(mode).open(path)
}

#[cfg(test)]
pub fn share(path: &Path) {
    fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
}
