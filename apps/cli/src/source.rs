//! A `SOURCE` argument's playbook, joined to the frame data that the simulation measures.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use setpiece_compiler::analysis::Analysis;
use setpiece_compiler::{Resolved, Sources};
use setpiece_playbook::expect::Expectations;
use setpiece_playbook::{FrameData, Playbook};
use setpiece_source::{FoundSource, find};
pub use setpiece_source::{
    Warnings, analysed, builtin, compiled, compiled_quietly, is_builtin, is_same_folder, is_toml,
    load, load_or_builtin, prefix, read_folder,
};

/// A playbook, with its source if it came from one.
pub struct OpenedPlaybook {
    playbook: Arc<Playbook>,
    source: Option<(Sources, Analysis)>,
    expectations: Expectations,
    /// What goes before a source file's path when it is shown.
    prefix: String,
}

impl OpenedPlaybook {
    /// The playbook.
    pub fn playbook(&self) -> &Arc<Playbook> {
        &self.playbook
    }

    /// Its files and what goes before their paths, unless it is a binary.
    pub fn sources(&self) -> Option<(&Sources, &str)> {
        Some((&self.source.as_ref()?.0, &self.prefix))
    }

    /// What its `expect.toml` says.
    pub fn expectations(&self) -> &Expectations {
        &self.expectations
    }

    /// Its values, with their source lines.
    pub fn values(&self) -> Resolved {
        self.with_origins(Resolved::of(&self.playbook))
    }

    /// Its values, with their source lines and its frame data.
    pub fn resolved(&self) -> Resolved {
        self.with_origins(measured(&self.playbook))
    }

    fn with_origins(&self, values: Resolved) -> Resolved {
        self.source.iter().fold(values, |values, (_, analysis)| values.with_origins(analysis))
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

/// Compiles `sources` once, for their playbook and its values with source lines and frame data.
pub fn resolved(
    sources: &Sources,
    prefix: &str,
    warnings: Warnings,
) -> Result<(Arc<Playbook>, Resolved)> {
    let (playbook, analysis) = analysed(sources, prefix, warnings)?;
    let playbook = Arc::new(playbook);
    let values = measured(&playbook).with_origins(&analysis);
    Ok((playbook, values))
}

/// As [`load`], for a command that only looks at a playbook, and so leaves its warnings to `check`.
pub fn open(source: &Path) -> Result<OpenedPlaybook> {
    opened(find(source)?)
}

/// As [`open()`], but a git revision may have no playbook.
pub fn open_if_any(source: &Path) -> Result<Option<OpenedPlaybook>> {
    match find(source)? {
        FoundSource::Absent(_) => Ok(None),
        found => opened(found).map(Some),
    }
}

fn opened(found: FoundSource) -> Result<OpenedPlaybook> {
    let mut expectations = Expectations::default();
    let (playbook, source, prefix) = match found {
        FoundSource::Binary(playbook) => (*playbook, None, String::new()),
        FoundSource::Text { sources, prefix, .. } => {
            let (playbook, analysis) = analysed(&sources, &prefix, Warnings::Hidden)?;
            expectations.clone_from(&analysis.compilation().expectations);
            (playbook, Some((sources, analysis)), prefix)
        }
        FoundSource::Absent(why) => return Err(why),
    };
    Ok(OpenedPlaybook { playbook: playbook.into(), source, expectations, prefix })
}
