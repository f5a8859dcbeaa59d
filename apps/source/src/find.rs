//! Finds what a `SOURCE` names: `builtin`, a folder, a `.pbk` file or `GITREV:DIR`, in that order.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use setpiece_compiler::Sources;
use setpiece_playbook::Playbook;
use setpiece_playbook::limits::MAX_BINARY_BYTES;

use crate::{git, terminal};

pub const BUILTIN: &str = "builtin";

/// What a `SOURCE` turned out to be.
pub enum FoundSource {
    /// A `.pbk` file, loaded.
    Binary(Box<Playbook>),
    /// Source files, not yet compiled.
    Text {
        /// The files.
        sources: Sources,
        /// What goes before a file's path when it is shown.
        prefix: String,
        /// The folder that they are in, if they can be edited.
        folder: Option<PathBuf>,
    },
    /// A revision that has no playbook there, and how to say so.
    Absent(anyhow::Error),
}

/// Reads what `source` names.
pub fn find(source: &Path) -> Result<FoundSource> {
    if is_builtin(source) {
        Ok(FoundSource::Text { sources: Sources::builtin(), prefix: prefix(source), folder: None })
    } else if source.is_dir() || (source.exists() && is_toml(source)) {
        let (sources, folder) = (read_folder(source)?, Some(source.to_owned()));
        Ok(FoundSource::Text { sources, prefix: prefix(source), folder })
    } else if source.exists() {
        Ok(FoundSource::Binary(binary(source)?.into()))
    } else if let Some((revision, inside)) = in_revision(source) {
        let prefix = format!("{revision}:{}", prefix(Path::new(inside)));
        let lacks = |what| {
            FoundSource::Absent(anyhow!("the git revision `{revision}` has no {what} `{inside}`"))
        };
        Ok(match git::sources(revision, inside)? {
            Some(sources) if sources.is_playbook() => {
                FoundSource::Text { sources, prefix, folder: None }
            }
            Some(_) => lacks("playbook in"),
            None => lacks("folder"),
        })
    } else {
        bail!("there is no folder or file `{}`", source.display())
    }
}

/// As [`find`]. With no `source` it is the current folder or, if that is no playbook, the shipped
/// one, with a note that says so.
pub fn find_or_builtin(source: Option<&Path>) -> Result<FoundSource> {
    if let Some(source) = source {
        return find(source);
    }
    match find(Path::new(".")) {
        Ok(found) if matches!(&found, FoundSource::Text { sources, .. } if sources.is_playbook()) => {
            Ok(found)
        }
        Err(error) if ["balance.toml", "variant.toml"].iter().any(|it| Path::new(it).exists()) => {
            Err(error)
        }
        _ => {
            terminal::note("this folder is not a playbook, so the shipped one is used");
            find(Path::new(BUILTIN))
        }
    }
}

/// Whether two sources are one folder, at whatever revisions.
pub fn is_same_folder(sources: [&Path; 2]) -> bool {
    let [one, other] = sources.map(|source| {
        let revised = in_revision(source).filter(|_| !source.exists());
        let folder = Path::new(".").join(revised.map_or(source, |(_, inside)| Path::new(inside)));
        folder.canonicalize().unwrap_or(folder)
    });
    one == other && !sources.into_iter().any(is_builtin)
}

/// The two parts of `GITREV:DIR`. A whole path is never one, though on Windows it has a colon.
fn in_revision(source: &Path) -> Option<(&str, &str)> {
    source.to_str().filter(|_| !source.has_root())?.split_once(':')
}

/// The source files in `path`.
pub fn read_folder(path: &Path) -> Result<Sources> {
    if path.is_file() {
        bail!(
            "`{}` is a file; name the folder that holds balance.toml or variant.toml",
            path.display()
        );
    }
    if !path.exists() && (is_builtin(path) || in_revision(path).is_some()) {
        bail!(
            "there is no folder `{}`; this command needs one, and takes neither `{BUILTIN}` nor a git revision",
            path.display()
        );
    }
    Ok(Sources::from_folder(path)?)
}

/// The playbook in a `.pbk` file.
pub fn binary(path: &Path) -> Result<Playbook> {
    let context = || format!("cannot load `{}`", path.display());
    let mut bytes = Vec::new();
    // One byte past the limit is enough for the loader to refuse it by name.
    let mut file = File::open(path).with_context(context)?.take(MAX_BINARY_BYTES as u64 + 1);
    file.read_to_end(&mut bytes).with_context(context)?;
    Playbook::from_bytes(&bytes).with_context(context)
}

/// Whether `source` names the shipped playbook.
pub fn is_builtin(source: &Path) -> bool {
    source.as_os_str() == BUILTIN
}

/// Whether `path` is named as a source file is.
pub fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// What goes before a path inside `folder` so that it opens from the current one.
pub fn prefix(folder: &Path) -> String {
    let folder = folder.strip_prefix(".").unwrap_or(folder).display().to_string();
    match folder.is_empty() {
        true => folder,
        false => format!("{}/", folder.trim_end_matches(std::path::is_separator)),
    }
}
