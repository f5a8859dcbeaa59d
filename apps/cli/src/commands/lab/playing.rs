//! Gives a run of the lab its threads and its cache, and shows its results as they come.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use setpiece_lab::{Progress, ScenarioResult, TuningStage, Workers};
use setpiece_playbook::Printable;
use setpiece_reports::lab;
use setpiece_studies::ResultCache;

use crate::output;
use crate::progress::BatchProgress;

#[derive(clap::Args)]
pub struct CacheFlags {
    /// The folder that keeps results, so that no match is played twice [default: setpiece, in your
    /// cache folder]
    #[arg(long, value_name = "DIR", env = "SETPIECE_CACHE")]
    cache: Option<OsString>,
    /// Use no results of earlier runs, and keep none
    #[arg(long)]
    no_cache: bool,
}

impl CacheFlags {
    /// The cache that they name, or else one that lasts as long as the program.
    pub fn open(&self) -> Option<ResultCache> {
        let named = self.cache.as_ref().filter(|it| !it.is_empty()).map(PathBuf::from);
        let folder = named.or_else(|| Some(dirs::cache_dir()?.join("setpiece")));
        let kept = folder.filter(|_| !self.no_cache).and_then(|folder| {
            let opened = ResultCache::open(&folder);
            if let Err(error) = &opened {
                let folder = Printable(&folder.to_string_lossy()).to_string();
                output::note(&format!(
                    "results are not kept, as `{folder}` cannot be used: {error}"
                ));
            }
            opened.ok()
        });
        kept.or_else(|| ResultCache::for_one_run().ok())
    }
}

/// The means to play one command's matches.
pub struct LabRunner {
    threads: NonZero<usize>,
    cache: Option<ResultCache>,
}

impl LabRunner {
    pub fn new(threads: NonZero<usize>, flags: &CacheFlags) -> Self {
        Self { threads, cache: flags.open() }
    }

    /// Workers that show no progress.
    pub fn workers(&self) -> Workers<'_> {
        Workers { store: self.cache.as_ref().map(|it| it as _), ..self.threads.into() }
    }

    /// Calls `play` with workers that show the progress of up to `size` matches, and give `opening`
    /// a change's scenarios to print. The bar is gone when it returns.
    pub fn show<T>(
        &self,
        size: u64,
        opening: impl Fn(&[ScenarioResult]) -> Option<String> + Sync,
        play: impl FnOnce(Workers<'_>) -> Result<T>,
    ) -> Result<T> {
        let (bar, stage) = (BatchProgress::new(size), Mutex::new(None));
        let stage = || stage.lock().unwrap_or_else(PoisonError::into_inner);
        let progress = |step: Progress<'_>| match step {
            Progress::Played => bar.advance(),
            Progress::Recalled => bar.skip(1),
            Progress::Skipped(matches) => bar.skip(matches),
            Progress::Scenarios(results) => opening(results).iter().for_each(|it| bar.print(it)),
            // The search for an exploit starts by going over the confirmation again.
            Progress::SoFar(_) if *stage() == Some(TuningStage::Exploits) => {}
            Progress::SoFar(result) => bar.show_above(|| lab::so_far(result, output::width())),
            Progress::Stage(next, matches) => {
                if let Some(why) = stage().replace(next).and_then(|last| setback(last, next)) {
                    bar.tell(why);
                }
                bar.start(lab::stage_name(next), matches);
            }
        };
        play(Workers { progress: &progress, ..self.workers() })
    }
}

/// Why a tuning goes back to an earlier stage, if it does.
fn setback(last: TuningStage, next: TuningStage) -> Option<&'static str> {
    let why = match last {
        TuningStage::Confirming => {
            "Those values did not hold on fresh seeds, so it looks for others."
        }
        TuningStage::Exploits => {
            "A tactic wins too often with those values, so it looks for others."
        }
        TuningStage::Today
        | TuningStage::Survey
        | TuningStage::Search
        | TuningStage::Contributions => {
            return None;
        }
    };
    matches!(next, TuningStage::Survey | TuningStage::Search).then_some(why)
}
