//! Turns a `SOURCE` argument into a playbook, showing any diagnostics on the way.
//!
//! A source is `builtin`, a folder, a `.pbk` file or `GITREV:DIR`, tried in that order.

mod git;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use setpiece_compiler::{Compilation, Resolved, Sources, compile};
use setpiece_playbook::expect::Expectations;
use setpiece_playbook::limits::MAX_BINARY_BYTES;
use setpiece_playbook::{FrameData, Playbook};

use crate::{diagnostics, output};

const BUILTIN: &str = "builtin";

/// A playbook, with its source if it came from one.
pub struct Opened {
    playbook: Arc<Playbook>,
    sources: Option<Sources>,
    expectations: Expectations,
    /// What goes before a source file's path when it is shown.
    prefix: String,
}

impl Opened {
    /// The playbook.
    pub fn playbook(&self) -> &Arc<Playbook> {
        &self.playbook
    }

    /// Its files and what goes before their paths, unless it is a binary.
    pub fn sources(&self) -> Option<(&Sources, &str)> {
        Some((self.sources.as_ref()?, &self.prefix))
    }

    /// What its `expect.toml` says.
    pub fn expectations(&self) -> &Expectations {
        &self.expectations
    }

    /// Its values, with their source lines.
    pub fn values(&self) -> Resolved {
        self.sources.iter().fold(Resolved::of(&self.playbook), Resolved::traced)
    }

    /// Its values, with their source lines and its frame data.
    pub fn resolved(&self) -> Resolved {
        self.sources.iter().fold(measured(&self.playbook), Resolved::traced)
    }

    /// The page about one move. Only that move is measured.
    pub fn explain(&self, name: &str) -> Result<String> {
        let values = self.values();
        let wanted = self.playbook.find(values.find(name)?);
        let measure = |id| match Some(id) == wanted {
            true => setpiece_sim::frame_data(&self.playbook, id),
            false => FrameData::default(),
        };
        let values = values.measured(&self.playbook, setpiece_sim::VERSION, measure);
        Ok(values.explain(name, &self.prefix)?)
    }
}

/// A playbook's values and frame data.
pub fn measured(playbook: &Arc<Playbook>) -> Resolved {
    let measure = |id| setpiece_sim::frame_data(playbook, id);
    Resolved::of(playbook).measured(playbook, setpiece_sim::VERSION, measure)
}

/// What a `SOURCE` turned out to be.
enum Found {
    Binary(Box<Playbook>),
    /// Files, and the prefix of their paths.
    Text(Sources, String),
    /// A revision that has no playbook there, and how to say so.
    Absent(anyhow::Error),
}

fn find(source: &Path) -> Result<Found> {
    if is_builtin(source) {
        Ok(Found::Text(Sources::builtin(), format!("{BUILTIN}/")))
    } else if source.is_dir() || (source.exists() && is_toml(source)) {
        Ok(Found::Text(read_folder(source)?, diagnostics::prefix(source)))
    } else if source.exists() {
        Ok(Found::Binary(binary(source)?.into()))
    } else if let Some((revision, inside)) = source.to_str().and_then(|it| it.split_once(':')) {
        let prefix = format!("{revision}:{}", diagnostics::prefix(Path::new(inside)));
        let lacks =
            |what| Found::Absent(anyhow!("the git revision `{revision}` has no {what} `{inside}`"));
        Ok(match git::sources(revision, inside)? {
            Some(sources) if sources.is_playbook() => Found::Text(sources, prefix),
            Some(_) => lacks("playbook in"),
            None => lacks("folder"),
        })
    } else {
        bail!("there is no folder or file `{}`", source.display())
    }
}

/// The playbook that `source` names.
pub fn load(source: &Path) -> Result<Playbook> {
    match find(source)? {
        Found::Binary(playbook) => Ok(*playbook),
        Found::Text(sources, prefix) => compiled(&sources, &prefix),
        Found::Absent(why) => Err(why),
    }
}

/// As [`load`], for a command that only looks at a playbook, and so leaves its warnings to `check`.
pub fn open(source: &Path) -> Result<Opened> {
    opened(find(source)?)
}

/// As [`open`], but a git revision may have no playbook.
pub fn open_if_any(source: &Path) -> Result<Option<Opened>> {
    match find(source)? {
        Found::Absent(_) => Ok(None),
        found => opened(found).map(Some),
    }
}

fn opened(found: Found) -> Result<Opened> {
    let mut expectations = Expectations::default();
    let (playbook, sources, prefix) = match found {
        Found::Binary(playbook) => (*playbook, None, String::new()),
        Found::Text(sources, prefix) => {
            let mut compilation = compile(&sources);
            expectations = std::mem::take(&mut compilation.expectations);
            (quietly(compilation, &prefix)?, Some(sources), prefix)
        }
        Found::Absent(why) => return Err(why),
    };
    Ok(Opened { playbook: playbook.into(), sources, expectations, prefix })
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
    load(Path::new(BUILTIN))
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

/// Compiles `sources` and shows their diagnostics, with `prefix` before each path.
pub fn compiled(sources: &Sources, prefix: &str) -> Result<Playbook> {
    reported(compile(sources), prefix)
}

/// As [`compiled`], but it shows nothing unless there is an error.
pub fn compiled_quietly(sources: &Sources, prefix: &str) -> Result<Playbook> {
    quietly(compile(sources), prefix)
}

fn quietly(mut compilation: Compilation, prefix: &str) -> Result<Playbook> {
    compilation.playbook.take().map_or_else(|| reported(compilation, prefix), Ok)
}

fn reported(compilation: Compilation, prefix: &str) -> Result<Playbook> {
    diagnostics::show(&compilation.diagnostics, prefix);
    let tally = diagnostics::tally(&compilation);
    compilation.playbook.ok_or_else(|| anyhow!("the playbook has {tally}"))
}
