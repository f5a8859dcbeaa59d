//! A thread for a server alone, so that no other work can delay a tick.

use std::io;

use tokio::runtime::{Builder, EnterGuard};
use tokio::sync::oneshot;

/// A thread that runs the hub and its QUIC and nothing else, until this is dropped.
///
/// The hub is one task, and its packets cost least on the thread that made them.
pub struct TickThread {
    runtime: tokio::runtime::Handle,
    _alive: oneshot::Sender<()>,
}

impl TickThread {
    /// Starts the thread, with no server on it yet.
    pub fn start() -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let (handle, (alive, dropped)) = (runtime.handle().clone(), oneshot::channel());
        std::thread::Builder::new()
            .name("ticks".into())
            .spawn(move || runtime.block_on(dropped))?;
        Ok(Self { runtime: handle, _alive: alive })
    }

    /// A server that is started while the guard is held runs on this thread.
    pub fn enter(&self) -> EnterGuard<'_> {
        self.runtime.enter()
    }
}
