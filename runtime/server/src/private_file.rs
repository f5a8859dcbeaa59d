//! Makes the file of a secret that a server keeps from one run to the next.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes a whole file that its owner alone can read, unless there is one already. So of two servers
/// that start together, the second takes the first one's.
pub fn create_private(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // A temporary file is made readable by its owner alone, and keeps that mode when renamed.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => Err(lost.error),
        _ => Ok(()),
    }
}
