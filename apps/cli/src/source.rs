//! A `SOURCE` argument's playbook, joined to the frame data that the simulation measures.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use setpiece_compiler::{Resolved, Sources, compile};
use setpiece_playbook::expect::Expectations;
use setpiece_playbook::{FrameData, Playbook};
use setpiece_source::{Found, find, quietly};
pub use setpiece_source::{
    builtin, compiled, compiled_quietly, is_builtin, is_same_folder, is_toml, load,
    load_or_builtin, prefix, read_folder,
};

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
        Found::Text { sources, prefix, .. } => {
            let mut compilation = compile(&sources);
            expectations = std::mem::take(&mut compilation.expectations);
            (quietly(compilation, &prefix)?, Some(sources), prefix)
        }
        Found::Absent(why) => return Err(why),
    };
    Ok(Opened { playbook: playbook.into(), sources, expectations, prefix })
}

/// The playbook whose source is in `path`.
pub fn folder(path: &Path) -> Result<Playbook> {
    compiled(&read_folder(path)?, &prefix(path))
}
