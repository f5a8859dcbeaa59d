//! A playbook that a study is built from.

use std::path::Path;
use std::sync::Arc;

use setpiece_compiler::{Resolved, Sources};
use setpiece_lab::LabelledPlaybook;
use setpiece_playbook::expect::Expectations;
use setpiece_playbook::{Playbook, TICK_RATE, Ticks};

const DEFAULT_TEAM_SIZE: u8 = 5;
const DEFAULT_LENGTH: Ticks = Ticks(3 * 60 * TICK_RATE);

/// The size of a team and the length of a match that `expectations` name, or else the usual ones.
pub fn size_and_length(expectations: &Expectations) -> (u8, Ticks) {
    (
        expectations.team_size.unwrap_or(DEFAULT_TEAM_SIZE),
        expectations.length.unwrap_or(DEFAULT_LENGTH),
    )
}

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
