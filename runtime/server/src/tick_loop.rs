//! The server's one task: it reads the port and ticks the hub.

use std::sync::Arc;
use std::time::Duration;

use setpiece_hub::{Hub, HubEvent, MoveCatalog, RecordingChunk};
use setpiece_playbook::Playbook;
use setpiece_protocol::{Close, CloseCode, TICK};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tracing::warn;

use crate::handle::HubJob;
use crate::log::log;
use crate::results_file::ResultsFile;
use crate::transport::{Clocks, Transport};
use crate::{Archive, ServerStats};

/// How long a stopping server stays to repeat its goodbye to clients that missed it.
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(2);
/// Chunks of recordings on their way to the archive's thread: one from every room. Any more wait in
/// the hub.
const CHUNKS_IN_TRANSIT: usize = setpiece_protocol::limits::MAX_ROOMS;
/// How long a stopping server waits for its recordings to reach the disk.
const ARCHIVE_TIMEOUT: Duration = Duration::from_secs(30);

/// What the server's owner wants now.
#[derive(Debug)]
pub(crate) struct ServerControl {
    pub playbook: Arc<Playbook>,
    pub catalog: Option<Arc<MoveCatalog>>,
    pub stop: Option<String>,
}

/// The tick loop's ends of a [`HubHandle`](crate::HubHandle) and of the events.
pub(crate) struct HubChannels {
    pub jobs: mpsc::Receiver<HubJob>,
    pub stats: watch::Sender<ServerStats>,
    pub events: Option<mpsc::Sender<HubEvent>>,
}

pub(crate) struct TickLoop {
    transport: Transport,
    hub: Hub,
    /// The hub's time zero.
    started: Instant,
    archive: Option<(mpsc::Sender<RecordingChunk>, JoinHandle<()>)>,
    results: ResultsFile,
    channels: HubChannels,
}

impl TickLoop {
    pub fn new(
        transport: Transport,
        hub: Hub,
        archive: Option<Archive>,
        channels: HubChannels,
    ) -> Self {
        let results = ResultsFile::new(archive.as_ref().and_then(|it| it.results.clone()));
        let archive = archive.map(|mut archive| {
            let (chunks, mut inbox) = mpsc::channel(CHUNKS_IN_TRANSIT);
            let store = move || {
                std::iter::from_fn(|| inbox.blocking_recv())
                    .for_each(|chunk| archive.store(&chunk));
            };
            (chunks, tokio::task::spawn_blocking(store))
        });
        Self { transport, hub, started: Instant::now(), archive, results, channels }
    }

    pub async fn run(mut self, mut control: watch::Receiver<ServerControl>) {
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
                Some(job) = self.channels.jobs.recv() => job(&mut self.hub),
                changed = control.changed() => {
                    let control = control.borrow_and_update();
                    match (&control.stop, changed) {
                        (Some(reason), _) => break reason.clone(),
                        (None, Err(_)) => break "the server has stopped".to_owned(),
                        (None, Ok(())) => {
                            self.hub.set_catalog(control.catalog.clone());
                            self.hub.set_playbook(Arc::clone(&control.playbook));
                            self.channels.stats.send_modify(|it| it.playbook = control.playbook.hash());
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

    /// Passes on the last results and departures. Jobs are refused first, so that a listener who
    /// answers with one does not wait for ever.
    async fn end_events(&mut self) {
        self.channels.jobs.close();
        while self.channels.jobs.try_recv().is_ok() {}
        let listener = self.channels.events.take();
        while let Some(event) = self.hub.poll_event() {
            log(&event);
            self.results.record(&event);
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
        self.results.finish().await;
        let Some((chunks, writer)) = self.archive.take() else { return };
        while let Some(chunk) = self.hub.poll_recording_chunk()
            && chunks.send(chunk).await.is_ok()
        {}
        drop(chunks);
        let _ = writer.await;
    }

    fn time(&self) -> Clocks {
        let now = Instant::now();
        (now.into_std(), now - self.started)
    }

    fn tick(&mut self) {
        let (due, time @ (_, began)) = (self.hub.next_tick(), self.time());
        self.transport.receive(&mut self.hub, time);
        self.hub.advance(self.started.elapsed());
        self.transport.send(&mut self.hub, Instant::now().into_std());
        self.transport.begin_handshakes(Instant::now().into_std());
        // While the listener is behind, events wait in the hub.
        while self.channels.events.as_ref().is_none_or(|it| it.capacity() > 0 || it.is_closed())
            && let Some(event) = self.hub.poll_event()
        {
            log(&event);
            self.results.record(&event);
            if let Some(listener) = &self.channels.events {
                let _ = listener.try_send(event);
            }
        }
        while let Some((chunks, _)) = &self.archive
            && let Ok(place) = chunks.try_reserve()
            && let Some(chunk) = self.hub.poll_recording_chunk()
        {
            place.send(chunk);
        }
        let done = self.started.elapsed();
        self.channels.stats.send_modify(|stats| {
            (stats.received, stats.sent) = (self.transport.received, self.transport.sent);
            stats.count_ticks(due, self.hub.next_tick(), done);
            (stats.busy, stats.last_tick) =
                (stats.busy + (done - began), Instant::now().into_std());
            stats.packets_dropped = self.transport.dropped();
            (stats.inputs, stats.census) = (self.hub.input_counts(), self.hub.counts());
        });
    }
}
