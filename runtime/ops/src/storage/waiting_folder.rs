//! The folder that keeps waiting records through a crash: one file each, so that damage to one
//! costs no other.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use setpiece_files::{create_private_folder, rename, sync_folder};
use tokio::task::spawn_blocking;

const EXTENSION: &str = "json";
/// The extension of a file that is still being written.
const PARTIAL: &str = "partial";

/// A file's number, with its new text or `None` to delete it.
pub(super) type FileUpdate = (u64, Option<String>);

#[derive(Clone)]
pub(super) enum WaitingFolder {
    Folder(PathBuf),
    #[cfg(test)]
    Simulated(super::simulation::MachineLink),
}

impl WaitingFolder {
    /// Each file's number and bytes, in any order. The folder is made if need be.
    pub fn read(&self) -> io::Result<Vec<(u64, io::Result<Vec<u8>>)>> {
        match self {
            Self::Folder(folder) => read(folder),
            #[cfg(test)]
            Self::Simulated(disk) => Ok(disk.read()),
        }
    }

    /// Says of each update whether it has reached the disk.
    pub async fn update(&self, updates: Vec<FileUpdate>) -> io::Result<Vec<io::Result<()>>> {
        match self.clone() {
            Self::Folder(folder) => spawn_blocking(move || update(&folder, &updates)).await?,
            #[cfg(test)]
            Self::Simulated(disk) => Ok(disk.update(updates).await),
        }
    }
}

fn make(folder: &Path) -> io::Result<()> {
    create_private_folder(folder)?;
    folder.parent().filter(|parent| parent.is_dir()).map_or(Ok(()), sync_folder)
}

fn read(folder: &Path) -> io::Result<Vec<(u64, io::Result<Vec<u8>>)>> {
    make(folder)?;
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
        match (number, path.extension().and_then(|it| it.to_str())) {
            (Some(number), Some(EXTENSION)) => files.push((number, fs::read(path))),
            (Some(_), Some(PARTIAL)) => fs::remove_file(path)?,
            _ => {}
        }
    }
    Ok(files)
}

pub(super) fn file_name(number: u64) -> String {
    format!("{number:012}.{EXTENSION}")
}

fn update(folder: &Path, updates: &[FileUpdate]) -> io::Result<Vec<io::Result<()>>> {
    if !folder.is_dir() {
        make(folder)?;
    }
    let apply = |(number, text): &FileUpdate| {
        let path = folder.join(file_name(*number));
        let partial = path.with_extension(PARTIAL);
        match text {
            Some(text) => write(&partial, text).and_then(|()| rename(&partial, &path)),
            None => remove(&partial).and(remove(&path)),
        }
    };
    let outcomes = updates.iter().map(apply).collect();
    sync_folder(folder).map(|()| outcomes)
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create(true).truncate(true).open(path)?;
    writeln!(file, "{text}")?;
    file.sync_all()
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
