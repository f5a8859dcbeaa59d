//! All that the studio's threads share, and its answer to each thing that a page can ask.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use setpiece_lab::Workers;
use setpiece_source::LastCommit;
use setpiece_studies::ResultCache;

use crate::edit::Edit;
use crate::effect::{self, Effect};
use crate::history::Direction;
use crate::lab_run::{LabRun, RunRequest};
use crate::session::{EditRequest, Outcome, Session};
use crate::version::{Baseline, BaselineMoment, Version};
use crate::view::{Overview, PlayedMove, Timings, Wanted, move_controls};

/// What the studio plays matches with.
pub struct LabMeans {
    /// The most matches to play at once.
    pub threads: NonZero<usize>,
    /// Where results are kept.
    pub cache: Option<ResultCache>,
}

impl LabMeans {
    pub(crate) fn workers(&self) -> Workers<'_> {
        Workers { store: self.cache.as_ref().map(|it| it as _), ..self.threads.into() }
    }
}

/// What a page asks.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Request {
    /// Whether anything has changed. A page asks several times a second.
    Pulse,
    /// A move, and the overview too unless the page has that of this `stamp`.
    View {
        stamp: Option<u64>,
        wanted: Option<Wanted>,
    },
    /// What an edit would give, while it is being dragged.
    Preview {
        edit: Edit,
        wanted: Option<Wanted>,
        with_timings: bool,
    },
    Effect,
    Edit(EditRequest),
    Undo,
    Redo,
    StartRun(RunRequest),
    StopRun,
    ApplyTuning,
}

pub struct Studio {
    session: Mutex<Session>,
    baseline: Mutex<Option<Baseline>>,
    /// Rises with each revision and each new baseline.
    stamp: AtomicU64,
    pub effect: Mutex<Effect>,
    prompt_effect: SyncSender<()>,
    /// The latest, with its number.
    run: Mutex<Option<(u64, Arc<LabRun>)>>,
    pub means: Arc<LabMeans>,
}

/// A panic ends only its own request, and leaves the files as the truth.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What `work` gives, or an error if it panics, so that a page is not left waiting for it.
pub fn surviving<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).ok().context("it failed; the terminal says why")?
}

impl Studio {
    /// Starts a thread that keeps the effect up to date for as long as the program runs.
    pub fn open(folder: &Path, means: LabMeans) -> Result<Arc<Self>> {
        let (studio, prompts) = Self::without_effect(folder, means)?;
        let mut commits = LastCommit::of(lock(&studio.session).folder());
        effect::new_commit(&mut commits).into_iter().for_each(|it| studio.set_baseline(it));
        let (shared, follower) =
            (Arc::clone(&studio), thread::Builder::new().name("effect".to_owned()));
        follower.spawn(move || effect::follow(&shared, commits, &prompts))?;
        Ok(studio)
    }

    /// Also gives the prompts to work out the effect.
    pub fn without_effect(folder: &Path, means: LabMeans) -> Result<(Arc<Self>, Receiver<()>)> {
        let (session, means) = (Session::open(folder)?.into(), means.into());
        let (prompt_effect, prompts) = mpsc::sync_channel(1);
        let (baseline, stamp, effect, run) = Default::default();
        let studio = Self { session, baseline, stamp, effect, prompt_effect, run, means };
        studio.with_session(|_| ());
        Ok((studio.into(), prompts))
    }

    pub fn stamp(&self) -> u64 {
        self.stamp.load(Ordering::Relaxed)
    }

    pub fn set_baseline(&self, baseline: Baseline) {
        let _session = lock(&self.session);
        *lock(&self.baseline) = Some(baseline);
        self.stamp.fetch_add(1, Ordering::Relaxed);
    }

    /// The playbook now and what it is compared with, and the stamp of that pair.
    pub fn versions(&self) -> (u64, Arc<Version>, Option<Baseline>) {
        let session = lock(&self.session);
        (self.stamp(), Arc::clone(&session.now), lock(&self.baseline).clone())
    }

    /// Does something that may bring a new revision.
    fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        let mut session = lock(&self.session);
        let (before, result) = (session.revision, work(&mut session));
        self.stamp.fetch_add(session.revision - before, Ordering::Relaxed);
        if session.now.playbook.is_some() {
            let moment =
                if session.revision == 0 { BaselineMoment::Opened } else { BaselineMoment::Mended };
            let first = || Baseline { version: Arc::clone(&session.now), moment };
            lock(&self.baseline).get_or_insert_with(first);
        }
        result
    }

    /// Answers the page in one `tab`.
    pub fn answer(&self, request: Request, tab: &str) -> Result<Json> {
        let write = |work: &mut dyn FnMut(&mut Session) -> Result<Outcome>| {
            let (outcome, revision) = self.with_session(|it| (work(it), it.revision));
            // If the channel is full, the thread is about to look anyway.
            let _ = self.prompt_effect.try_send(());
            let mut answer = serde_json::to_value(outcome?)?;
            answer["revision"] = revision.into();
            Ok(answer)
        };
        match request {
            Request::Pulse => Ok(self.pulse()),
            Request::View { stamp, wanted } => Ok(self.view(stamp, wanted.as_ref())),
            Request::Preview { edit, wanted, with_timings } => {
                self.preview(&edit, wanted, with_timings)
            }
            Request::Effect => Ok(json!(*lock(&self.effect))),
            Request::Edit(edit) => write(&mut |it| it.commit(&edit, tab)),
            Request::Undo => write(&mut |it| it.travel(Direction::Undo, tab)),
            Request::Redo => write(&mut |it| it.travel(Direction::Redo, tab)),
            Request::StartRun(request) => self.start_run(request).map(|()| self.pulse()),
            Request::StopRun => {
                self.latest_run().inspect(|run| run.stop());
                Ok(self.pulse())
            }
            Request::ApplyTuning => {
                let tuning = self.latest_run().and_then(|run| lock(&run.tuning).clone());
                let (edit, confirmed) = tuning.context("the tuner has no edit to make")?;
                write(&mut |it| it.apply_tuning(&edit, confirmed, tab))
            }
        }
    }

    fn pulse(&self) -> Json {
        let (read, now) =
            self.with_session(|it| (it.refresh(), it.now.playbook.as_ref().map(|it| it.hash())));
        let _ = self.prompt_effect.try_send(());
        json!({
            "stamp": self.stamp(),
            "effect": lock(&self.effect).stamp,
            "run": self.latest_run().map(|run| run.status(now)),
            "trouble": read.err().map(|error| format!("{error:#}")),
        })
    }

    fn view(&self, known: Option<u64>, wanted: Option<&Wanted>) -> Json {
        let session = lock(&self.session);
        let baseline = lock(&self.baseline).as_ref().and_then(|it| it.version.playbook.clone());
        let is_new = known != Some(self.stamp());
        let chosen = wanted.map(|Wanted { name, is_left_foot }| {
            let now = session.last_valid.as_deref();
            let entry = now.and_then(|it| it.entry(name));
            let names = || entry.iter().flat_map(|it| it.names());
            let before = baseline
                .as_ref()
                .and_then(|old| names().find_map(|it| PlayedMove::of(old, it, *is_left_foot)));
            let played = json!(now.and_then(|it| PlayedMove::of(it, name, *is_left_foot)));
            let before = Some(json!(before)).filter(|it| it["scene"] != played["scene"]);
            // It may have been renamed since the page chose it.
            let name =
                entry.filter(|_| session.now.playbook.is_some()).map_or(&name[..], |it| it.name);
            json!({
                "name": name,
                "groups": move_controls(&session.now, name),
                "played": played,
                "before": before,
            })
        });
        json!({
            "stamp": self.stamp(),
            "revision": session.revision,
            "overview": is_new.then(|| Overview::of(&session)),
            "timings_before": baseline.filter(|_| is_new).map(|it| Timings::of(&it, None)),
            "chosen": chosen,
        })
    }

    fn preview(&self, edit: &Edit, wanted: Option<Wanted>, with_timings: bool) -> Result<Json> {
        let mut session = lock(&self.session);
        let known = session.last_valid.clone();
        let Some(playbook) = session.preview(edit)? else { return Ok(json!({})) };
        Ok(json!({
            "played": wanted.and_then(|it| PlayedMove::of(playbook, &it.name, it.is_left_foot)),
            "timings": with_timings.then(|| Timings::of(playbook, known.as_deref())),
        }))
    }

    pub fn latest_run(&self) -> Option<Arc<LabRun>> {
        lock(&self.run).as_ref().map(|it| Arc::clone(&it.1))
    }

    fn start_run(&self, request: RunRequest) -> Result<()> {
        self.with_session(Session::refresh)?;
        let ((_, now, baseline), mut latest) = (self.versions(), lock(&self.run));
        ensure!(
            !latest.as_ref().is_some_and(|it| it.1.is_running()),
            "a run is under way; stop it first"
        );
        let number = latest.as_ref().map_or(1, |it| it.0 + 1);
        *latest = Some((
            number,
            LabRun::start(number, request, (now, baseline), Arc::clone(&self.means))?,
        ));
        Ok(())
    }
}
