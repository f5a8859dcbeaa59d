//! Tracks the system's file events: whether a playbook's files were touched, and which are still being written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use notify::event::{AccessKind, ModifyKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use setpiece_compiler::Sources;

const MOVESETS: &str = "movesets";

/// Only Linux says when a writer closes a file.
const REPORTS_CLOSING: bool = cfg!(target_os = "linux");

pub struct FileEvents {
    folder: PathBuf,
    watcher: Option<RecommendedWatcher>,
    touched: Receiver<()>,
    files: Arc<Mutex<WatchedFiles>>,
}

#[derive(Default)]
struct WatchedFiles {
    /// The playbook's folder and its parents', each with its path from the playbook's.
    roots: Vec<(PathBuf, String)>,
    /// Source files that have been written to and not closed, by their paths from the playbook's folder.
    open: BTreeSet<String>,
}

impl FileEvents {
    pub fn new(folder: &Path, note: fn(&str)) -> Self {
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let (signal, touched) = mpsc::sync_channel(1);
        let files = Arc::new(Mutex::new(WatchedFiles::default()));
        let shared = Arc::clone(&files);
        let on_event = move |event: notify::Result<Event>| {
            if let (Ok(event), Ok(mut files)) = (event, shared.lock())
                && files.record(&event)
            {
                // If the channel is full, the reader is about to look anyway.
                let _ = signal.try_send(());
            }
        };
        // Without the opening of files, which each reading of the folder would set off.
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let watcher = RecommendedWatcher::new(on_event, Config::default().with_event_kinds(kinds));
        let watcher = watcher.inspect_err(|error| {
            note(&format!("saves will be noticed more slowly, because of this: {error}"));
        });
        Self { folder, watcher: watcher.ok(), touched, files }
    }

    /// Listens to the playbook's folders and those of its `parents`, as they are now. A checkout may
    /// have replaced them with new ones.
    pub fn listen(&mut self, parents: &[String]) {
        let Some(watcher) = &mut self.watcher else { return };
        let parents = parents
            .iter()
            .filter_map(|it| Some((self.folder.join(it).canonicalize().ok()?, it.clone())));
        let roots: Vec<_> =
            [(self.folder.clone(), String::new())].into_iter().chain(parents).collect();
        if let Ok(mut files) = self.files.lock() {
            files.roots.clone_from(&roots);
        }
        for folder in roots.into_iter().flat_map(|(root, _)| [root.join(MOVESETS), root]) {
            // One that is missing is found by reading, when it comes back.
            let _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
        }
    }

    /// Waits until a source file is touched, for at most `limit`, and says whether one was.
    pub fn wait(&self, limit: Duration) -> bool {
        let received = self.touched.recv_timeout(limit);
        if received == Err(RecvTimeoutError::Disconnected) {
            std::thread::sleep(limit);
        }
        received.is_ok()
    }

    /// A source file that some program has written to and not yet closed.
    pub fn being_written(&self) -> Option<String> {
        self.files.lock().ok()?.open.first().cloned()
    }
}

impl WatchedFiles {
    /// Takes in an event, and says whether it concerns the playbook.
    fn record(&mut self, event: &Event) -> bool {
        let mut concerns = event.need_rescan();
        if concerns {
            self.open.clear();
        }
        for path in &event.paths {
            // One playbook's folder may be inside another's.
            let within = self
                .roots
                .iter()
                .filter_map(|(root, prefix)| Some((path.strip_prefix(root).ok()?, prefix)));
            let Some((path, prefix)) = within.min_by_key(|(path, _)| path.as_os_str().len()) else {
                continue;
            };
            let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let is_folder = path.is_empty() || path == MOVESETS;
            if !is_folder && !Sources::reads(&path) {
                continue;
            }
            concerns = true;
            let path = format!("{prefix}{path}");
            match event.kind {
                EventKind::Modify(ModifyKind::Data(_)) if REPORTS_CLOSING && !is_folder => {
                    self.open.insert(path);
                }
                EventKind::Access(AccessKind::Close(_))
                | EventKind::Remove(_)
                | EventKind::Modify(ModifyKind::Name(_)) => {
                    self.open.retain(|file| !Path::new(file).starts_with(&path));
                }
                _ => {}
            }
        }
        concerns
    }
}
