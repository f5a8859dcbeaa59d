//! A thread for a server or a game's connection alone, so that no other work can delay a tick.

use std::io;
use std::thread;
use std::time::Duration;

use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

/// How late a timer may be on Windows.
const WAKE_INTERVAL: Duration = Duration::from_millis(1);

/// A thread whose timers keep to about a millisecond on every system. It runs until this is dropped.
///
/// The hub is one task, and its packets cost least on the thread that made them.
pub struct TickThread {
    runtime: Handle,
    _alive: oneshot::Sender<()>,
}

impl TickThread {
    /// Starts the thread, with nothing on it yet.
    pub fn start() -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        if cfg!(windows) {
            keep_waking(runtime.handle())?;
        }
        let (handle, (alive, dropped)) = (runtime.handle().clone(), oneshot::channel());
        thread::Builder::new().name("ticks".into()).spawn(move || runtime.block_on(dropped))?;
        Ok(Self { runtime: handle, _alive: alive })
    }

    /// The thread's runtime. A server that is started while it is entered runs on this thread.
    pub fn runtime(&self) -> &Handle {
        &self.runtime
    }
}

/// Has a runtime of one thread look at its timers every [`WAKE_INTERVAL`], until it is dropped.
///
/// On Windows, the wait that Tokio sleeps in ends only on the system's tick of 15.6 ms, while
/// `thread::sleep` uses a high-resolution timer. `timeBeginPeriod` would not do: Windows 11 may
/// ignore it while a host's window is minimised.
fn keep_waking(runtime: &Handle) -> io::Result<()> {
    let (wake, mut woken) = tokio::sync::watch::channel(());
    runtime.spawn(async move { while woken.changed().await.is_ok() {} });
    let ring = move || {
        while wake.send(()).is_ok() {
            thread::sleep(WAKE_INTERVAL);
        }
    };
    thread::Builder::new().name("timer".into()).spawn(ring).map(drop)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tokio::sync::Semaphore;

    use super::*;

    #[test]
    fn a_runtime_with_no_timer_due_is_woken_again_and_again() {
        let wakes = Arc::new(Semaphore::new(0));
        let counted = Arc::clone(&wakes);
        let mut runtime = Builder::new_current_thread();
        let runtime = runtime.enable_time().on_thread_unpark(move || counted.add_permits(1));
        let runtime = runtime.build().unwrap();
        keep_waking(runtime.handle()).unwrap();
        let twenty =
            async { tokio::time::timeout(Duration::from_secs(30), wakes.acquire_many(20)).await };
        assert!(runtime.block_on(twenty).is_ok());
    }
}
