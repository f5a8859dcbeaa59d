//! Where results and messages go: standard output, standard error, and files replaced atomically.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use setpiece_compiler::Sources;
pub use setpiece_playbook::counted;
pub use setpiece_source::terminal::{error, note, stderr};
use tempfile::TempPath;

/// Symbolic links followed from one path, as many as Linux allows.
const MAX_LINKS: usize = 40;

/// Writes a result to standard output. A reader that has stopped listening is not an error.
pub fn stdout(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// The columns of the terminal. Output that goes elsewhere has no limit.
pub fn width() -> usize {
    terminal_size::terminal_size_of(io::stdout()).map_or(usize::MAX, |(width, _)| width.0.into())
}

/// Replaces a file in one step, so that a reader or a crash sees the old one or the new one.
///
/// It keeps the old file's permissions, writes through symbolic links, and makes missing folders.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    write_files([(path.to_owned(), bytes)])
}

/// As [`write_file`], for files that belong together. None is replaced until all are on the disk.
pub fn write_files<'a>(files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Result<()> {
    let failed = |path: &Path| format!("cannot write `{}`", path.display());
    let mut staged = Vec::new();
    for (path, bytes) in files {
        staged.extend(stage(&path, bytes).with_context(|| failed(&path))?.map(|it| (path, it)));
    }
    for (path, (file, target)) in staged {
        file.persist(target).map_err(io::Error::from).with_context(|| failed(&path))?;
    }
    Ok(())
}

/// Refuses `outputs` of which one would replace another, one of the `inputs`, or a file of a
/// playbook among those, by whatever name.
pub fn keep_apart(
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    outputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let names: Vec<_> = outputs.into_iter().collect();
    let outputs: Vec<_> = names.iter().map(|name| destination(name.as_ref())).collect();
    let mut read = Vec::new();
    for input in inputs.into_iter().filter(|_| outputs.iter().any(|it| it.is_file())) {
        let (input, sources) = (input.as_ref(), Sources::from_folder(input.as_ref()));
        read.extend(sources.iter().flat_map(Sources::files).map(|(path, _)| input.join(path)));
        read.push(input.to_owned());
    }
    // Any number may go to a device, such as /dev/null.
    let is_same = |one: &Path, other: &Path| match one.exists() {
        true => one.is_file() && same_file::is_same_file(one, other).unwrap_or(false),
        false => one == other,
    };
    for (at, output) in outputs.iter().enumerate() {
        let name = names[at].as_ref().display();
        ensure!(
            !read.iter().any(|input| input.is_file() && is_same(output, input)),
            "`{name}` is read by this command, so it is not overwritten; name another file"
        );
        ensure!(
            !outputs[..at].iter().any(|other| is_same(output, other)),
            "`{name}` is named for two results; give each a file of its own"
        );
    }
    Ok(())
}

/// Writes the new bytes beside the file that they are to replace, and gives both paths.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<(TempPath, PathBuf)>> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must be written to, not replaced. For a folder, this says so.
        return fs::write(path, bytes).map(|()| None);
    }
    let target = follow_links(path)?;
    let folder = target.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made as any new file is, rather than private to its owner as temporary files are.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    Ok(Some((file.into_temp_path(), target)))
}

/// The file that writing to `path` would replace, once its missing folders are made.
pub fn destination(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_default().components() {
        match part {
            Component::ParentDir => drop(whole.pop()),
            part => whole.push(part),
        }
        whole = whole.canonicalize().or_else(|_| follow_links(&whole)).unwrap_or(whole);
    }
    whole
}

/// Where `path` leads, even if nothing is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(link);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}
