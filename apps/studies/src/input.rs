//! A playbook that a study is built from.

use std::path::Path;
use std::sync::Arc;

use setpiece_compiler::{Resolved, Sources};
use setpiece_lab::LabelledPlaybook;
use setpiece_playbook::Playbook;
use setpiece_playbook::expect::Expectations;

/// A playbook, with what is known of its source.
pub struct StudyInput<'a> {
    /// The `SOURCE` argument that named it.
    pub path: &'a Path,
    /// The playbook.
    pub playbook: &'a Arc<Playbook>,
    /// Its values, with their source lines.
    pub values: Resolved,
    /// Its files, and what goes before their paths in a message. A binary has none.
    pub sources: Option<(&'a Sources, &'a str)>,
    /// What its `expect.toml` says.
    pub expectations: &'a Expectations,
}

impl StudyInput<'_> {
    /// An absolute path is cut to its last part, since a report is shared with other people.
    pub(crate) fn labelled(&self) -> LabelledPlaybook {
        let name = self.path.file_name().filter(|_| self.path.is_absolute());
        let label = name.unwrap_or(self.path.as_os_str()).to_string_lossy().into_owned();
        LabelledPlaybook::new(label, Arc::clone(self.playbook))
    }
}
