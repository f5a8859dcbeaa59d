//! The server's log on standard error.

use std::io;

use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use super::settings::LogFormat;

/// Lines of log that wait for a slow reader. More are dropped, so that a tick never waits.
const LOG_LINES: usize = 4096;

/// Logs to standard error from a thread of its own, until the guard is dropped.
pub fn start(format: LogFormat) -> WorkerGuard {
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
