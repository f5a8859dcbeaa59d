//! Where results and messages go: standard output, standard error, and files replaced atomically.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use setpiece_compiler::Sources;
pub use setpiece_playbook::counted;
pub use setpiece_source::terminal::{error, note, stderr};
use setpiece_source::write::StagedFiles;
pub use setpiece_source::write::destination;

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
    StagedFiles::new(files)?.replace()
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
