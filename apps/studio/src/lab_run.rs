//! One run of the lab, the exploit search or the tuner, on a thread of its own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use setpiece_lab::{
    DEFAULT_MATCHES, DEFAULT_SCENARIO_TRIALS, MAX_MATCHES, MatchConditions, Progress, Question,
    ShardIndex, Study, StudyResult, Workers,
};
use setpiece_playbook::expect::Expectations;
use setpiece_playbook::{Hash, Ticks};
use setpiece_reports::lab::LabReport;
use setpiece_reports::{lab, pages};
use setpiece_studies::{self as studies, StudyInput, Tuner};

use crate::history::FileChanges;
use crate::studio::{LabMeans, lock, surviving};
use crate::version::{Baseline, Version};

/// The columns that the results so far are laid out in.
const SO_FAR_WIDTH: usize = 100;

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RunKind {
    Change,
    Exploit,
    Tune,
}

#[derive(Deserialize)]
pub struct RunRequest {
    kind: RunKind,
    /// As `--matches`. Without it, a change stops once its verdict is sure.
    matches: Option<u32>,
    /// Whether a change or a tuning also searches for an exploit.
    searches: bool,
    /// Each as `--vary` has it.
    vary: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum RunState {
    Running,
    Stopping,
    Stopped,
    Failed,
    Done,
}

#[derive(Clone, Serialize)]
pub struct RunStatus {
    number: u64,
    kind: RunKind,
    state: RunState,
    stage: &'static str,
    played: u64,
    /// The most matches that the stage can take.
    size: u64,
    so_far: String,
    /// The answer, or why there is none.
    headline: String,
    /// Why the result would fail in CI.
    failure: Option<String>,
    /// Whether it found an edit that has not been made.
    can_apply: bool,
    /// Whether the playbook is no longer the one that it played, or that it proposed.
    is_stale: bool,
}

pub struct LabRun {
    playbook: Hash,
    is_stopped: AtomicBool,
    status: Mutex<RunStatus>,
    pub page: Mutex<Option<String>>,
    /// The tuner's edit, and the playbook that it gives.
    pub tuning: Mutex<Option<(FileChanges, Hash)>>,
}

impl LabRun {
    pub fn start(
        number: u64,
        request: RunRequest,
        (now, baseline): (Arc<Version>, Option<Baseline>),
        means: Arc<LabMeans>,
    ) -> Result<Arc<Self>> {
        let playbook =
            now.playbook.as_ref().context("the playbook has errors; mend those first")?;
        let is_allowed = request.matches.is_none_or(|it| (2..=MAX_MATCHES).contains(&it));
        ensure!(is_allowed, "the matches must be from 2 to {MAX_MATCHES}");
        let status = RunStatus {
            number,
            kind: request.kind,
            state: RunState::Running,
            stage: "Playing",
            played: 0,
            size: 0,
            so_far: String::new(),
            headline: String::new(),
            failure: None,
            can_apply: false,
            is_stale: false,
        };
        let (is_stopped, page, tuning) = Default::default();
        let run = Arc::new(Self {
            playbook: playbook.hash(),
            is_stopped,
            status: status.into(),
            page,
            tuning,
        });
        let shared = Arc::clone(&run);
        std::thread::Builder::new().name("lab".to_owned()).spawn(move || {
            let outcome = surviving(|| shared.play(&request, &now, baseline.as_ref(), &means));
            let mut status = lock(&shared.status);
            status.state = match outcome {
                Ok(()) => RunState::Done,
                Err(_) if shared.is_stopped.load(Ordering::Relaxed) => RunState::Stopped,
                Err(error) => {
                    status.headline = format!("{error:#}");
                    RunState::Failed
                }
            };
        })?;
        Ok(run)
    }

    /// How far it has got. `now` is the playbook in the files.
    pub fn status(&self, now: Option<Hash>) -> RunStatus {
        let (tuned, is_same) =
            (lock(&self.tuning).as_ref().map(|it| it.1), now == Some(self.playbook));
        let is_stale = !is_same && (tuned.is_none() || now != tuned);
        RunStatus { can_apply: is_same && tuned.is_some(), is_stale, ..lock(&self.status).clone() }
    }

    pub fn is_running(&self) -> bool {
        matches!(lock(&self.status).state, RunState::Running | RunState::Stopping)
    }

    /// Ends it after the matches that are being played. Their results are kept.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        let mut status = lock(&self.status);
        if status.state == RunState::Running {
            status.state = RunState::Stopping;
        }
    }

    fn hear(&self, progress: Progress<'_>) {
        let mut status = lock(&self.status);
        match (progress, status.kind) {
            (Progress::Played | Progress::Recalled, _) => status.played += 1,
            (Progress::Skipped(matches), _) => status.played += matches,
            (Progress::SoFar(result), RunKind::Change) => {
                let text = lab::so_far(result, SO_FAR_WIDTH);
                status.so_far = anstream::adapter::strip_str(text.trim()).to_string();
            }
            (Progress::Stage(stage, size), _) => {
                (status.stage, status.played, status.size) = (lab::stage_name(stage), 0, size);
            }
            (Progress::Scenarios(_), _)
            | (Progress::SoFar(_), RunKind::Exploit | RunKind::Tune) => {}
        }
    }

    fn play(
        &self,
        request: &RunRequest,
        now: &Version,
        baseline: Option<&Baseline>,
        means: &LabMeans,
    ) -> Result<()> {
        let (progress, is_stopped) =
            (|it: Progress<'_>| self.hear(it), || self.is_stopped.load(Ordering::Relaxed));
        let workers = Workers { progress: &progress, is_stopped: &is_stopped, ..means.workers() };
        let conditions = |expectations: &Expectations| {
            let (team_size, Ticks(ticks)) = studies::size_and_length(expectations);
            MatchConditions {
                matches: request.matches.unwrap_or(DEFAULT_MATCHES),
                team_size,
                ticks,
                seed: 0,
            }
        };
        let label = if matches!(request.kind, RunKind::Change) { "now" } else { "your playbook" };
        let new = now.study_input(label).context("the playbook has errors")?;
        let study = match request.kind {
            RunKind::Tune => {
                return self.tune(request, &new, conditions(new.expectations), workers);
            }
            RunKind::Exploit => studies::exploit(&new, conditions(new.expectations)),
            RunKind::Change => {
                let old = baseline.and_then(|it| it.version.study_input(it.label()));
                let old = old.context("there is nothing to compare with")?;
                let mut study = studies::change(&old, &new, None, request.searches, conditions);
                // As many as the page's own panel has played, so that the two agree.
                if let Question::Change { scenario_trials, .. } = &mut study.question {
                    *scenario_trials = DEFAULT_SCENARIO_TRIALS;
                }
                Study { stops_early: request.matches.is_none(), ..study }
            }
        };
        lock(&self.status).size = study.size(ShardIndex::WHOLE);
        let result = study.run(workers)?;
        self.finish(&lab::report(&result), lab::failure(&result), &result, workers)
    }

    fn tune(
        &self,
        request: &RunRequest,
        input: &StudyInput<'_>,
        conditions: MatchConditions,
        workers: Workers<'_>,
    ) -> Result<()> {
        let varied =
            request.vary.iter().map(|it| it.parse().map_err(|why| anyhow!("`{it}`: {why}")));
        let tuner = Tuner::new(input, &varied.collect::<Result<Vec<_>>>()?)?;
        let mut result = tuner.tuning(conditions, None, request.searches)?.run(None, workers)?;
        tuner.describe(&mut result)?;
        let failure = lab::tuning_failure(&result);
        let source = input.sources.filter(|_| failure.is_none() && !result.patch.is_empty());
        self.finish(&lab::tuning_report(&result), failure, &result.confirmation, workers)?;
        if let Some((sources, _)) = source {
            let edit = FileChanges::between(sources, &tuner.edited(sources, &result.point)?);
            *lock(&self.tuning) =
                Some((edit, result.confirmation.study().playbooks[1].playbook.hash()));
        }
        Ok(())
    }

    fn finish(
        &self,
        report: &LabReport,
        failure: Option<String>,
        result: &StudyResult,
        workers: Workers<'_>,
    ) -> Result<()> {
        lock(&self.status).stage = "Recording replays";
        *lock(&self.page) = Some(pages::lab::render(
            report,
            result,
            Some(Workers { progress: &|_| {}, ..workers }),
        )?);
        let mut status = lock(&self.status);
        (status.headline, status.failure) = (report.headline(), failure);
        Ok(())
    }
}
