//! How other tasks and threads reach a running server's hub.

use setpiece_hub::Hub;
use setpiece_playbook::Hash;
use tokio::sync::{mpsc, oneshot, watch};

use crate::{JOBS_IN_TRANSIT, Stats};

/// Something to do to the hub between two ticks.
pub(crate) type Job = Box<dyn FnOnce(&mut Hub) + Send>;

/// A way in to a running server. The hub never waits for whoever holds one.
#[derive(Clone, Debug)]
pub struct Handle {
    pub(crate) jobs: mpsc::Sender<Job>,
    pub(crate) stats: watch::Receiver<Stats>,
}

/// The other end of a [`Handle`], for a simulation that drives a hub by itself.
#[derive(Debug)]
pub struct Jobs(mpsc::Receiver<Job>);

impl Jobs {
    /// Does what has been asked so far.
    pub fn run(&mut self, hub: &mut Hub) {
        std::iter::from_fn(|| self.0.try_recv().ok()).for_each(|job| job(hub));
    }
}

impl Handle {
    /// A way in to a hub that has no server. Its figures never change.
    pub fn detached(hub: &Hub, playbook: Hash) -> (Self, Jobs) {
        let (jobs, inbox) = mpsc::channel(JOBS_IN_TRANSIT);
        let (_, stats) = watch::channel(Stats::new(hub.census(), playbook));
        (Self { jobs, stats }, Jobs(inbox))
    }

    /// Queues `job` as [`ask`](Self::ask) does, and does not wait for it to be done.
    pub async fn tell(&self, job: Box<dyn FnOnce(&mut Hub) + Send>) {
        let _ = self.jobs.send(job).await;
    }

    /// Runs `job` between two ticks, so it must be quick. `None` means that the server has stopped.
    pub async fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Hub) -> T + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.jobs.send(Box::new(move |hub| drop(reply.send(job(hub))))).await.ok()?;
        answer.await.ok()
    }

    /// The figures as of the latest tick.
    pub fn stats(&self) -> Stats {
        self.stats.borrow().clone()
    }
}
