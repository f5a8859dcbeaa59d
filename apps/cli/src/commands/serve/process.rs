//! What a server has from its process: a log, signals, and a thread for its ticks.

use std::io;

use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use super::settings::LogFormat;

/// Lines of log that wait for a slow reader. More are dropped, so that a tick never waits.
const LOG_LINES: usize = 4096;

/// Logs to standard error from a thread of its own, until the guard is dropped.
pub fn start_log(format: LogFormat) -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(LOG_LINES).finish(io::stderr());
    let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(writer);
    let lines = match format {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    let ours = Targets::new().with_target("setpiece", LevelFilter::INFO);
    tracing_subscriber::registry().with(lines).with(ours).init();
    // The usual hook writes to standard error itself, which could hold a tick up.
    std::panic::set_hook(Box::new(|panic| tracing::error!(panic = panic.to_string(), "a bug")));
    guard
}

/// A thread that runs the hub and its QUIC and nothing else, until this is dropped.
///
/// The hub is one task, and its packets cost least on the thread that made them.
pub struct TickThread {
    pub runtime: Handle,
    _alive: oneshot::Sender<()>,
}

impl TickThread {
    pub fn start() -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let (handle, (alive, dropped)) = (runtime.handle().clone(), oneshot::channel());
        std::thread::Builder::new()
            .name("ticks".into())
            .spawn(move || runtime.block_on(dropped))?;
        Ok(Self { runtime: handle, _alive: alive })
    }
}

/// How the operator wants the server to end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Now,
    AfterMatches,
}

#[cfg(unix)]
pub struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    pub fn listen() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    pub async fn next(&mut self) -> Ending {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => Ending::Now,
            _ = terminate.recv() => Ending::AfterMatches,
        }
    }
}

#[cfg(windows)]
pub struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    pub fn listen() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    pub async fn next(&mut self) -> Ending {
        self.0.recv().await;
        Ending::Now
    }
}
