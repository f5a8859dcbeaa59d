//! Tracks whether the database is taking writes, and whether any of it is damaged.

use std::convert::Infallible;
use std::pin::pin;
use std::time::Duration;

use setpiece_store::StoreError;
use tokio::time::{Instant, sleep, timeout};
use tracing::{error, info, warn};

use super::{QUERY_TIMEOUT, StorageService, lock};

/// How often the database is tried, so that an idle server too knows of an outage and of its end.
const PROBE_INTERVAL: Duration = Duration::from_secs(1);
/// A probe is small and may pass on a disk that a save does not fit on, so it counts only when no
/// retry has failed for this long. That is more than the longest wait between two.
const QUIET: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct DatabaseHealth {
    /// The time of the latest failure, until a write has succeeded.
    failed_at: Option<Instant>,
    /// Damage stays until the database is restored, which takes a restart.
    is_damaged: bool,
}

impl StorageService {
    /// Runs an operation, and notes any failure. Success does not end an outage, since a locked
    /// database still answers reads.
    pub(crate) async fn attempt<T>(
        &self,
        operation: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        let outcome = operation.await;
        match &outcome {
            Err(StoreError::Unavailable(why)) => self.note_outage(why),
            Err(StoreError::Unusable(why)) => warn!(error = why, "the database cannot use a value"),
            Err(damage @ StoreError::Damaged(_)) => {
                if !std::mem::replace(&mut lock(&self.0.health).is_damaged, true) {
                    error!("{damage}");
                }
            }
            Ok(_)
            | Err(
                StoreError::Taken
                | StoreError::Stale
                | StoreError::NoSuchRow
                | StoreError::TooNew { .. },
            ) => {
                return outcome;
            }
        }
        self.counters().storage_errors.inc();
        outcome
    }

    /// As [`attempt`](Self::attempt), with a short timeout, for a player or an operator who is
    /// waiting.
    pub(super) async fn attempt_with_timeout<T>(
        &self,
        operation: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        timeout(QUERY_TIMEOUT, self.attempt(operation)).await.unwrap_or_else(|_| Err(too_slow()))
    }

    /// As [`attempt`](Self::attempt), and storage is down from the moment that the write is overdue.
    pub(super) async fn attempt_write<T>(
        &self,
        write: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        let mut write = pin!(self.attempt(write));
        if let Ok(outcome) = timeout(QUERY_TIMEOUT, &mut write).await {
            return outcome;
        }
        self.note_outage(&too_slow().to_string());
        write.await
    }

    fn note_outage(&self, error: &str) {
        if lock(&self.0.health).failed_at.replace(Instant::now()).is_none() {
            warn!(error, "the database is out of reach; matches go on, and writes wait");
        }
    }

    /// Ends an outage, unless some record is still failing.
    pub(super) fn note_write(&self) {
        if !self.is_storage_up() && !self.0.write_queue.is_failing() {
            lock(&self.0.health).failed_at = None;
            info!("the database is back");
        }
    }

    pub(super) async fn probe_storage(&self) -> Infallible {
        loop {
            sleep(PROBE_INTERVAL).await;
            let failed_at = lock(&self.0.health).failed_at;
            let is_thorough = failed_at.is_some_and(|at| at.elapsed() >= QUIET);
            match self.attempt_write(self.store().check_writable(is_thorough)).await {
                Ok(()) if is_thorough && lock(&self.0.health).failed_at == failed_at => {
                    self.note_write()
                }
                Ok(()) => {}
                Err(error) => self.note_outage(&error.to_string()),
            }
        }
    }

    pub(crate) fn is_storage_up(&self) -> bool {
        lock(&self.0.health).failed_at.is_none()
    }

    pub(crate) fn is_storage_damaged(&self) -> bool {
        lock(&self.0.health).is_damaged
    }
}

fn too_slow() -> StoreError {
    StoreError::Unavailable(format!("it did not answer in {QUERY_TIMEOUT:?}"))
}
