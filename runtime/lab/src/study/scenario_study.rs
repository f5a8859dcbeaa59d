//! A study of a change by its scenarios alone, with no matches.

use super::definition::LabelledPlaybook;
use crate::matches::BatchError;
use crate::scenarios::{ScenarioResult, ScenarioSums};
use crate::workers::Workers;

/// Two playbooks, and the trials that each scenario is given on both.
#[derive(Clone, Debug)]
pub struct ScenarioStudy {
    /// The old playbook, then the new.
    pub playbooks: [LabelledPlaybook; 2],
    /// How often each scenario is played on each.
    pub trials: u32,
    /// What the starts are drawn from.
    pub seed: u64,
    /// What differs between the playbooks, for the reader.
    pub edits: Vec<String>,
}

impl ScenarioStudy {
    /// Plays every trial.
    pub fn run(&self, workers: Workers<'_>) -> Result<Vec<ScenarioResult>, BatchError> {
        let playbooks = self.playbooks.each_ref().map(|it| &it.playbook);
        Ok(ScenarioSums::play(playbooks, [self.seed; 2], self.trials, workers)?.results())
    }
}
