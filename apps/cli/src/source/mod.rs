//! Turns a `SOURCE` argument into a playbook, showing any diagnostics on the way.
//!
//! A source is `builtin`, a folder, a `.pbk` file or `GITREV:DIR`, tried in that order.

mod git;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use setpiece_compiler::{Sources, compile};
use setpiece_playbook::Playbook;
use setpiece_playbook::limits::MAX_BINARY_BYTES;

use crate::{diagnostics, output};

const BUILTIN: &str = "builtin";

/// The playbook that `source` names.
pub fn load(source: &Path) -> Result<Playbook> {
    if source.as_os_str() == BUILTIN {
        builtin()
    } else if source.is_dir() {
        folder(source)
    } else if source.exists() {
        binary(source)
    } else if let Some((revision, inside)) = source.to_str().and_then(|it| it.split_once(':')) {
        let prefix = format!("{revision}:{}", diagnostics::prefix(Path::new(inside)));
        compiled(&git::sources(revision, inside)?, &prefix)
    } else {
        bail!("there is no folder or file `{}`", source.display())
    }
}

/// As [`load`]. With no `source` it is the current folder or, if that is no playbook, the shipped
/// one, with a note that says so.
pub fn load_or_builtin(source: Option<&Path>) -> Result<Playbook> {
    if let Some(source) = source {
        return load(source);
    }
    match Sources::from_folder(Path::new(".")) {
        Ok(sources) if sources.is_playbook() => compiled(&sources, ""),
        _ => {
            output::note("this folder is not a playbook, so the shipped one is used");
            builtin()
        }
    }
}

/// The shipped playbook.
pub fn builtin() -> Result<Playbook> {
    compiled(&Sources::builtin(), "builtin/")
}

/// The playbook whose source is in `path`.
pub fn folder(path: &Path) -> Result<Playbook> {
    compiled(&read_folder(path)?, &diagnostics::prefix(path))
}

/// The source files in `path`.
pub fn read_folder(path: &Path) -> Result<Sources> {
    if path.is_file() {
        bail!("`{}` is a file; name the folder that holds balance.toml", path.display());
    }
    Ok(Sources::from_folder(path)?)
}

fn binary(path: &Path) -> Result<Playbook> {
    if is_toml(path) {
        return folder(path);
    }
    let context = || format!("cannot load `{}`", path.display());
    let mut bytes = Vec::new();
    // One byte past the limit is enough for the loader to refuse it by name.
    let mut file = File::open(path).with_context(context)?.take(MAX_BINARY_BYTES as u64 + 1);
    file.read_to_end(&mut bytes).with_context(context)?;
    Playbook::from_bytes(&bytes).with_context(context)
}

/// Whether `path` is named as a source file is.
pub fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn compiled(sources: &Sources, prefix: &str) -> Result<Playbook> {
    let compilation = compile(sources);
    diagnostics::show(&compilation.diagnostics, prefix);
    let tally = diagnostics::tally(&compilation);
    compilation.playbook.ok_or_else(|| anyhow!("the playbook has {tally}"))
}
