//! The signals that stop a server.

use std::io;

/// How the operator wants the server to end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopMode {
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

    pub async fn next(&mut self) -> StopMode {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => StopMode::Now,
            _ = terminate.recv() => StopMode::AfterMatches,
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

    pub async fn next(&mut self) -> StopMode {
        self.0.recv().await;
        StopMode::Now
    }
}
