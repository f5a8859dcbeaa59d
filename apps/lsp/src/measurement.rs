//! Plays a playbook's moves to find any that outrun a sprint, as `check` does. That takes many times
//! as long as an analysis, so it is done apart, and the other diagnostics do not wait for it.

use std::path::PathBuf;
use std::sync::Arc;

use setpiece_compiler::analysis::Analysis;
use setpiece_compiler::{Diagnostic, outruns_sprint};
use setpiece_playbook::{Hash, Rotation};
use setpiece_sim::internal::rotations_past_sprint;

/// A playbook whose moves are yet to be played.
pub struct Measurement {
    pub(crate) folder: PathBuf,
    pub(crate) revision: u64,
    pub(crate) analysis: Analysis,
    /// What an earlier one found, which holds if only comments or the layout have changed.
    pub(crate) known: Option<(Hash, Vec<Rotation>)>,
}

/// What a [`Measurement`] found.
pub struct Measured {
    pub(crate) folder: PathBuf,
    pub(crate) revision: u64,
    pub(crate) found: Option<(Hash, Vec<Rotation>)>,
    /// They stand until the next measurement, so that they do not blink with each keystroke.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Measurement {
    /// Plays them.
    pub fn run(self) -> Measured {
        let Self { folder, revision, analysis, known } = self;
        let found = analysis.compilation().playbook.as_ref().map(|playbook| {
            let play = || (playbook.hash(), rotations_past_sprint(&Arc::new(playbook.clone())));
            known.filter(|(hash, _)| *hash == playbook.hash()).unwrap_or_else(play)
        });
        let warnings = found.iter().flat_map(|(_, all)| outruns_sprint(&analysis, all)).collect();
        Measured { folder, revision, found, warnings }
    }
}
