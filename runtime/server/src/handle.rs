//! How other tasks and threads reach a running server's hub.

use setpiece_hub::Hub;
use setpiece_playbook::Hash;
use tokio::sync::{mpsc, oneshot, watch};

use crate::{JOBS_IN_TRANSIT, ServerStats};

/// Something to do to the hub between two ticks.
pub type HubJob = Box<dyn FnOnce(&mut Hub) + Send>;

/// Sends jobs to a running server's hub, and reads its statistics. The hub never waits for whoever
/// holds one.
#[derive(Clone, Debug)]
pub struct HubHandle {
    pub(crate) jobs: mpsc::Sender<HubJob>,
    pub(crate) stats: watch::Receiver<ServerStats>,
}

/// The other end of a [`HubHandle`], for a simulation that drives a hub by itself.
#[derive(Debug)]
pub struct HubJobInbox(mpsc::Receiver<HubJob>);

impl HubJobInbox {
    /// Does what has been asked so far.
    pub fn run(&mut self, hub: &mut Hub) {
        std::iter::from_fn(|| self.0.try_recv().ok()).for_each(|job| job(hub));
    }
}

impl HubHandle {
    /// A handle to a hub that has no server. Its figures never change.
    pub fn detached(hub: &Hub, playbook: Hash) -> (Self, HubJobInbox) {
        let (jobs, inbox) = mpsc::channel(JOBS_IN_TRANSIT);
        let (_, stats) = watch::channel(ServerStats::new(hub.counts(), playbook));
        (Self { jobs, stats }, HubJobInbox(inbox))
    }

    /// Queues `job` as [`ask`](Self::ask) does, and does not wait for it to be done.
    pub async fn tell(&self, job: HubJob) {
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
    pub fn stats(&self) -> ServerStats {
        self.stats.borrow().clone()
    }
}
