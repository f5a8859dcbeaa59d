//! A playbook at one moment: its files, and what the compiler made of them.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use setpiece_compiler::analysis::Analysis;
use setpiece_compiler::{Diagnostic, Resolved, Severity, Sources};
use setpiece_playbook::Playbook;
use setpiece_studies::StudyInput;

pub struct Version {
    pub sources: Sources,
    pub analysis: Analysis,
    /// Nothing while there are errors.
    pub playbook: Option<Arc<Playbook>>,
}

impl Version {
    pub fn of(sources: Sources) -> Self {
        let analysis = Analysis::of(&sources);
        Self::analysed(sources, analysis)
    }

    pub fn analysed(sources: Sources, analysis: Analysis) -> Self {
        let playbook = analysis.compilation().playbook.clone().map(Arc::new);
        Self { sources, analysis, playbook }
    }

    /// What the lab needs of it, unless it has errors. Reports call it `label`.
    pub fn study_input<'a>(&'a self, label: &'a str) -> Option<StudyInput<'a>> {
        let playbook = self.playbook.as_ref()?;
        Some(StudyInput {
            path: Path::new(label),
            playbook,
            values: Resolved::of(playbook).with_origins(&self.analysis),
            sources: Some((&self.sources, "")),
            expectations: &self.analysis.compilation().expectations,
        })
    }
}

/// The diagnostics that stop the build.
pub fn errors(analysis: &Analysis) -> impl Iterator<Item = &Diagnostic> {
    analysis.compilation().diagnostics.iter().filter(|it| it.severity() == Severity::Error)
}

/// What edits are compared with: the last commit or, without one that builds, the first version that did.
#[derive(Clone)]
pub struct Baseline {
    pub version: Arc<Version>,
    pub moment: BaselineMoment,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BaselineMoment {
    Committed,
    #[default]
    Opened,
    /// It was opened with errors.
    Mended,
}

impl Baseline {
    pub fn label(&self) -> &'static str {
        match self.moment {
            BaselineMoment::Committed => "last commit",
            BaselineMoment::Opened => "as opened",
            BaselineMoment::Mended => "as mended",
        }
    }
}
