//! The server's one task: it reads the port and ticks the hub.

use std::sync::Arc;
use std::time::Duration;

use setpiece_hub::{Hub, HubEvent, RecordingChunk};
use setpiece_playbook::Playbook;
use setpiece_protocol::{Close, CloseCode, TICK};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tracing::warn;

use crate::handle::Job;
use crate::link::Time;
use crate::log::log;
use crate::transport::Transport;
use crate::{Archive, Stats};

/// How long a stopping server stays to repeat its goodbye to clients that missed it.
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(2);
/// Reels on their way to the archive's thread: one from every room. Any more wait in the hub.
const REELS_IN_TRANSIT: usize = setpiece_protocol::limits::MAX_ROOMS;
/// How long a stopping server waits for its recordings to reach the disk.
const ARCHIVE_TIMEOUT: Duration = Duration::from_secs(30);

/// What the server's owner wants now.
#[derive(Debug)]
pub(crate) struct Orders {
    pub playbook: Arc<Playbook>,
    pub stop: Option<String>,
}

/// The driver's ends of a [`Handle`](crate::Handle) and of the events.
pub(crate) struct Lines {
    pub jobs: mpsc::Receiver<Job>,
    pub stats: watch::Sender<Stats>,
    pub events: Option<mpsc::Sender<HubEvent>>,
}

pub(crate) struct Driver {
    transport: Transport,
    hub: Hub,
    /// The hub's time zero.
    started: Instant,
    archive: Option<(mpsc::Sender<RecordingChunk>, JoinHandle<()>)>,
    lines: Lines,
}

impl Driver {
    pub fn new(transport: Transport, hub: Hub, archive: Option<Archive>, lines: Lines) -> Self {
        let archive = archive.map(|mut archive| {
            let (reels, mut inbox) = mpsc::channel(REELS_IN_TRANSIT);
            let store = move || {
                std::iter::from_fn(|| inbox.blocking_recv()).for_each(|reel| archive.store(&reel));
            };
            (reels, tokio::task::spawn_blocking(store))
        });
        Self { transport, hub, started: Instant::now(), archive, lines }
    }

    pub async fn run(mut self, mut orders: watch::Receiver<Orders>) {
        let reason = loop {
            let tick = self.started + self.hub.next_tick();
            let wake = self.transport.next_read().map_or(tick, |read| tick.min(read.into()));
            // Each branch is as likely to go first, so a rush of jobs cannot starve the ticks, nor
            // an overloaded hub keep itself from being stopped.
            tokio::select! {
                () = sleep_until(wake) => {
                    let time = self.time();
                    if time.0 < tick.into_std() {
                        self.transport.read(&mut self.hub, time);
                    } else {
                        self.tick();
                    }
                }
                Some(job) = self.lines.jobs.recv() => job(&mut self.hub),
                changed = orders.changed() => {
                    let orders = orders.borrow_and_update();
                    match (&orders.stop, changed) {
                        (Some(reason), _) => break reason.clone(),
                        (None, Err(_)) => break "the server has stopped".to_owned(),
                        (None, Ok(())) => {
                            self.hub.set_playbook(Arc::clone(&orders.playbook));
                            self.lines.stats.send_modify(|it| it.playbook = orders.playbook.hash());
                        }
                    }
                }
            }
        };
        self.hub.shut_down(&reason);
        self.transport.close(&Close::new(CloseCode::SHUTDOWN, reason), self.time().0);
        self.transport.send(&mut self.hub, Instant::now().into_std());
        let _ = timeout(GOODBYE_TIMEOUT, self.end_events()).await;
        let _ = timeout(GOODBYE_TIMEOUT, self.end_connections()).await;
        if timeout(ARCHIVE_TIMEOUT, self.end_recordings()).await.is_err() {
            warn!("the disk is not keeping up; some recordings are cut short");
        }
    }

    /// The last results and departures. Whoever hears them then finds the hub gone.
    async fn end_events(&mut self) {
        self.lines.jobs.close();
        while self.lines.jobs.try_recv().is_ok() {}
        let listener = self.lines.events.take();
        while let Some(event) = self.hub.poll_event() {
            log(&event);
            if let Some(listener) = &listener {
                let _ = listener.send(event).await;
            }
        }
    }

    async fn end_connections(&mut self) {
        while !self.transport.is_idle() {
            sleep(TICK).await;
            let time = self.time();
            self.transport.read(&mut self.hub, time);
            self.transport.send(&mut self.hub, time.0);
        }
    }

    async fn end_recordings(&mut self) {
        let Some((reels, writer)) = self.archive.take() else { return };
        while let Some(reel) = self.hub.poll_reel()
            && reels.send(reel).await.is_ok()
        {}
        drop(reels);
        let _ = writer.await;
    }

    fn time(&self) -> Time {
        let now = Instant::now();
        (now.into_std(), now - self.started)
    }

    fn tick(&mut self) {
        let (due, time @ (_, began)) = (self.hub.next_tick(), self.time());
        self.transport.receive(&mut self.hub, time);
        self.hub.advance(self.started.elapsed());
        self.transport.send(&mut self.hub, Instant::now().into_std());
        self.transport.greet(Instant::now().into_std());
        // While the listener is behind, events wait in the hub.
        while self.lines.events.as_ref().is_none_or(|it| it.capacity() > 0 || it.is_closed())
            && let Some(event) = self.hub.poll_event()
        {
            log(&event);
            if let Some(listener) = &self.lines.events {
                let _ = listener.try_send(event);
            }
        }
        while let Some((reels, _)) = &self.archive
            && let Ok(place) = reels.try_reserve()
            && let Some(reel) = self.hub.poll_reel()
        {
            place.send(reel);
        }
        let done = self.started.elapsed();
        self.lines.stats.send_modify(|stats| {
            (stats.received, stats.sent) = (self.transport.received, self.transport.sent);
            stats.count_ticks(due, self.hub.next_tick(), done);
            (stats.busy, stats.last_tick) =
                (stats.busy + (done - began), Instant::now().into_std());
            stats.packets_dropped = self.transport.dropped();
            (stats.inputs, stats.census) = (self.hub.input_counts(), self.hub.census());
        });
    }
}
