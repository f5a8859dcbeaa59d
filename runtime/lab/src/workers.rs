//! What plays the lab's matches: the threads, the store of earlier results, and who hears of progress.

use std::fmt::Debug;
use std::num::NonZero;

use serde::Serialize;
use serde::de::DeserializeOwned;
use setpiece_bots::Squad;
use setpiece_sim::Game;

use crate::matches::{BatchError, Sides};
use crate::scenarios::ScenarioResult;
use crate::study::StudyResult;
use crate::tuning::TuningStage;

/// What the lab tells its caller while it plays.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// A match has ended.
    Played,
    /// A match's result was in the store.
    Recalled,
    /// This many of a study's [size](crate::Study::size) turned out not to be needed.
    Skipped(u64),
    /// The scenarios of a change have been played, before any of its matches.
    Scenarios(&'a [ScenarioResult]),
    /// What usual play has shown of a change so far.
    SoFar(&'a StudyResult),
    /// A tuning starts on something that takes at most this many matches.
    Stage(TuningStage, u64),
}

/// Stands for all that a result depends on, apart from the program that played it.
pub type ResultKey = [u8; 32];

/// Keeps results, so that no match is played twice. It may forget any of them.
pub trait ResultStore: Sync {
    /// Exactly what this build of the program put under `key`, if that is still there.
    fn get(&self, key: &ResultKey) -> Option<Vec<u8>>;
    /// Keeps a result.
    fn put(&self, key: &ResultKey, result: &[u8]);
}

/// The means to play matches. No result depends on them.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    /// The most matches to play at once.
    pub threads: NonZero<usize>,
    /// Where results are kept.
    pub store: Option<&'a dyn ResultStore>,
    /// Called from any thread.
    pub progress: &'a (dyn Fn(Progress<'_>) + Sync),
    /// Asked before each match. Once it is true, the work ends with [`BatchError::Stopped`].
    pub is_stopped: &'a (dyn Fn() -> bool + Sync),
}

impl From<NonZero<usize>> for Workers<'_> {
    /// With no store, and nobody to tell.
    fn from(threads: NonZero<usize>) -> Self {
        Self { threads, store: None, progress: &|_| {}, is_stopped: &|| false }
    }
}

impl Workers<'_> {
    pub(crate) fn skip(self, matches: impl Into<u64>) {
        (self.progress)(Progress::Skipped(matches.into()));
    }

    /// What `observe` makes of one match. `what` names that, and whatever else it depends on.
    pub(crate) fn play<T: Serialize + DeserializeOwned>(
        self,
        what: impl Debug,
        game: &Game,
        sides: &Sides,
        observe: impl FnOnce(Squad) -> T,
    ) -> Result<T, BatchError> {
        let inputs = (what, game.playbook().hash().to_string(), game.setup(), sides.drawn(game));
        let mut step = Progress::Recalled;
        let result = self.recall(inputs, || {
            step = Progress::Played;
            observe(sides.squad(game))
        })?;
        (self.progress)(step);
        Ok(result)
    }

    /// The stored result for these `inputs`, or else what `compute` gives. The key is made from their
    /// derived `Debug` form, so a field that is added to one of them is in it without more work.
    pub(crate) fn recall<T: Serialize + DeserializeOwned>(
        self,
        inputs: impl Debug,
        compute: impl FnOnce() -> T,
    ) -> Result<T, BatchError> {
        if (self.is_stopped)() {
            return Err(BatchError::Stopped);
        }
        let Some(store) = self.store else { return Ok(compute()) };
        let key = blake3::hash(format!("{inputs:?}").as_bytes()).into();
        let stored = store.get(&key).and_then(|bytes| postcard::from_bytes(&bytes).ok());
        Ok(stored.unwrap_or_else(|| {
            let result = compute();
            if let Ok(bytes) = postcard::to_stdvec(&result) {
                store.put(&key, &bytes);
            }
            result
        }))
    }
}
