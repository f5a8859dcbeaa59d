//! Gives a running server its playbook again when that is saved, or when the operator asks.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use setpiece_ops::ReloadReply;
use setpiece_playbook::{Hash, Playbook, Printable};
use setpiece_server::Server;
use setpiece_source::watch::{BinaryWatcher, FolderWatcher};
use tokio::sync::mpsc;

use crate::output::counted;
use crate::{output, source};

/// A playbook or an error, with the reply channel of the request that asked for it, if one did.
type LoadResult = (Result<Playbook>, Option<ReloadReply>);
type Sender = mpsc::Sender<LoadResult>;

/// Reading and compiling happen on other threads, so that no tick waits for a disk.
pub struct Reloads {
    loaded: mpsc::Receiver<LoadResult>,
    requests: mpsc::Sender<ReloadReply>,
    current_hash: Hash,
}

impl Reloads {
    /// Starts following `source`, which the playbook with the hash `in_force` came from.
    pub fn start(source: Option<&Path>, current_hash: Hash) -> io::Result<Self> {
        let (sender, loaded) = mpsc::channel(1);
        let (requests, asked) = mpsc::channel(1);
        tokio::spawn(on_request(asked, source.map(Path::to_owned), sender.clone()));
        on_hangup(requests.clone())?;
        match source {
            Some(path) if source::is_builtin(path) => {}
            Some(path) if path.is_dir() => {
                let (mut folder, prefix) =
                    (FolderWatcher::new(path, output::note), source::prefix(path));
                follow(sender, move || {
                    folder.next_save(|it| source::compiled_quietly(it, &prefix))
                })?;
            }
            Some(path) if path.is_file() => {
                let mut binary = BinaryWatcher::new(path, current_hash);
                follow(sender, move || binary.next_save())?;
            }
            // A git revision is read again on request only.
            _ => {}
        }
        Ok(Self { loaded, requests, current_hash })
    }

    /// Where to ask for the playbook to be read again now.
    pub fn requests(&self) -> mpsc::Sender<ReloadReply> {
        self.requests.clone()
    }

    /// Hands each good playbook to `server`, for as long as it runs.
    pub async fn serve(mut self, server: &Server) -> std::convert::Infallible {
        while let Some((loaded, reply)) = self.loaded.recv().await {
            let outcome = loaded.as_ref().map(Playbook::hash).map_err(|error| format!("{error:#}"));
            match loaded {
                Ok(playbook) if playbook.hash() == self.current_hash => {
                    tracing::info!("the playbook is unchanged");
                }
                Ok(playbook) => {
                    self.current_hash = playbook.hash();
                    let moves = counted(playbook.entries().len(), "move");
                    server.set_playbook(Arc::new(playbook));
                    tracing::info!("reloaded the playbook: {moves}, hash {}", self.current_hash);
                }
                Err(error) => {
                    let why = format!("{error:#}");
                    tracing::warn!(
                        "keeping the playbook {:.12}: {}",
                        self.current_hash,
                        Printable(&why)
                    );
                }
            }
            let _ = reply.map(|reply| reply.send(outcome));
        }
        std::future::pending().await
    }
}

fn follow(
    sender: Sender,
    mut next_save: impl FnMut() -> Result<Playbook> + Send + 'static,
) -> io::Result<()> {
    let pass_on = move || while sender.blocking_send((next_save(), None)).is_ok() {};
    std::thread::Builder::new().name("reload".to_owned()).spawn(pass_on).map(drop)
}

async fn on_request(
    mut asked: mpsc::Receiver<ReloadReply>,
    source: Option<PathBuf>,
    sender: Sender,
) {
    while let Some(reply) = asked.recv().await {
        let (source, sender) = (source.clone(), sender.clone());
        let load = move || {
            let loaded = source.as_deref().map_or_else(source::builtin, source::load);
            let _ = sender.blocking_send((loaded, Some(reply)));
        };
        let _ = tokio::task::spawn_blocking(load).await;
    }
}

#[cfg(unix)]
fn on_hangup(requests: mpsc::Sender<ReloadReply>) -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut hangups = signal(SignalKind::hangup())?;
    tokio::spawn(async move {
        while hangups.recv().await.is_some() {
            let _ = requests.send(tokio::sync::oneshot::channel().0).await;
        }
    });
    Ok(())
}

#[cfg(not(unix))]
fn on_hangup(_: mpsc::Sender<ReloadReply>) -> io::Result<()> {
    Ok(())
}
