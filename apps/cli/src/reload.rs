//! Gives a running server its playbook again when that is saved, or when the operator asks.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use setpiece_playbook::{Hash, Playbook, Printable};
use setpiece_server::Server;
use tokio::sync::mpsc;

use crate::output::counted;
use crate::{diagnostics, source, watcher};

type Sender = mpsc::Sender<Result<Playbook>>;

/// Reading and compiling happen on other threads, so that no tick waits for a disk.
pub struct Reloads {
    loaded: mpsc::Receiver<Result<Playbook>>,
    in_force: Hash,
}

impl Reloads {
    /// Starts following `source`, which the playbook with the hash `in_force` came from.
    pub fn start(source: Option<&Path>, in_force: Hash) -> io::Result<Self> {
        let (sender, loaded) = mpsc::channel(1);
        on_hangup(source.map(Path::to_owned), sender.clone())?;
        match source {
            Some(path) if source::is_builtin(path) => {}
            Some(path) if path.is_dir() => {
                let (mut folder, prefix) = (watcher::Folder::new(path), diagnostics::prefix(path));
                follow(sender, move || {
                    folder.next_save(|it| source::compiled_quietly(it, &prefix))
                })?;
            }
            Some(path) if path.is_file() => {
                let mut binary = watcher::Binary::new(path, in_force);
                follow(sender, move || binary.next_save())?;
            }
            // A git revision is read again on request only.
            _ => {}
        }
        Ok(Self { loaded, in_force })
    }

    /// Hands each good playbook to `server`, for as long as it runs.
    pub async fn serve(mut self, server: &Server) -> std::convert::Infallible {
        while let Some(loaded) = self.loaded.recv().await {
            match loaded {
                Ok(playbook) if playbook.hash() == self.in_force => {
                    tracing::info!("the playbook is unchanged");
                }
                Ok(playbook) => {
                    self.in_force = playbook.hash();
                    let moves = counted(playbook.moves().len(), "move");
                    server.set_playbook(Arc::new(playbook));
                    tracing::info!("reloaded the playbook: {moves}, hash {}", self.in_force);
                }
                Err(error) => {
                    let why = format!("{error:#}");
                    tracing::warn!(
                        "keeping the playbook {:.12}: {}",
                        self.in_force,
                        Printable(&why)
                    );
                }
            }
        }
        std::future::pending().await
    }
}

fn follow(
    sender: Sender,
    mut next_save: impl FnMut() -> Result<Playbook> + Send + 'static,
) -> io::Result<()> {
    let pass_on = move || while sender.blocking_send(next_save()).is_ok() {};
    std::thread::Builder::new().name("reload".to_owned()).spawn(pass_on).map(drop)
}

#[cfg(unix)]
fn on_hangup(source: Option<PathBuf>, sender: Sender) -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut hangups = signal(SignalKind::hangup())?;
    tokio::spawn(async move {
        while hangups.recv().await.is_some() {
            let (source, sender) = (source.clone(), sender.clone());
            let load = move || source.as_deref().map_or_else(source::builtin, source::load);
            let _ = tokio::task::spawn_blocking(move || drop(sender.blocking_send(load()))).await;
        }
    });
    Ok(())
}

#[cfg(not(unix))]
fn on_hangup(_: Option<PathBuf>, _: Sender) -> io::Result<()> {
    Ok(())
}
