//! How other tasks and threads reach a running server's hub.

use setpiece_net::Hub;
use tokio::sync::{mpsc, oneshot, watch};

use crate::Stats;

/// Something to do to the hub between two ticks.
pub(crate) type Job = Box<dyn FnOnce(&mut Hub) + Send>;

/// A way in to a running server. The hub never waits for whoever holds one.
#[derive(Clone, Debug)]
pub struct Handle {
    pub(crate) jobs: mpsc::Sender<Job>,
    pub(crate) stats: watch::Receiver<Stats>,
}

impl Handle {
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
