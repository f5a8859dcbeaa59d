//! Works out what the edits so far do: their diff, the warnings that need the simulation, and the
//! lab's scenarios. That can take seconds, so it has a thread, and gives up when there is a newer edit.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;
use setpiece_compiler::{Resolved, diff, outruns_sprint};
use setpiece_lab::{BatchError, DEFAULT_SCENARIO_TRIALS, Workers};
use setpiece_playbook::{FrameData, Move, Playbook};
use setpiece_reports::lab;
use setpiece_sim::internal::rotations_past_sprint;
use setpiece_source::{LastCommit, terminal};

use crate::studio::{Studio, lock, surviving};
use crate::version::{Baseline, BaselineMoment, Version};
use crate::view::{Problem, problems};

/// How often git is asked whether there has been a commit, while a page is open.
const COMMIT_POLL: Duration = Duration::from_secs(2);

/// Each part stands until it has been worked out again, so that none blinks with each edit.
#[derive(Clone, Default, Serialize)]
pub struct Effect {
    /// Rises whenever any other part changes.
    pub stamp: u64,
    since: BaselineMoment,
    /// Nothing while the playbook has errors.
    changes: Option<Changes>,
    warnings: Vec<Problem>,
    /// A headline and what moved, unless nothing has changed.
    scenarios: Option<(String, Vec<String>)>,
    /// Whether the scenarios of the latest edit are still to come.
    is_playing: bool,
}

#[derive(Clone, Serialize)]
struct Changes {
    /// Empty if nothing has changed in meaning.
    text: String,
    notes: String,
}

/// The last commit, if it is new and builds.
pub fn new_commit(commits: &mut LastCommit) -> Option<Baseline> {
    let sources = commits.if_changed().unwrap_or_else(|error| {
        terminal::note(&format!("edits are not compared with the last commit: {error:#}"));
        None
    });
    let version = Arc::new(Version::of(sources?));
    version.playbook.is_some().then_some(Baseline { version, moment: BaselineMoment::Committed })
}

/// Keeps the studio's effect up to date. Each request from a page is a `prompt` to look.
pub fn follow(studio: &Studio, mut commits: LastCommit, prompts: &Receiver<()>) {
    let (mut asked, mut done) = (Instant::now(), None);
    for () in prompts {
        if asked.elapsed() >= COMMIT_POLL {
            new_commit(&mut commits).into_iter().for_each(|it| studio.set_baseline(it));
            asked = Instant::now();
        }
        let (stamp, now, baseline) = studio.versions();
        if done.replace(stamp) == Some(stamp) {
            continue;
        }
        let is_stale = || studio.stamp() != stamp;
        if let Err(error) = surviving(|| work_out(studio, &now, baseline.as_ref(), &is_stale)) {
            let failure = (format!("The effect could not be worked out: {error}."), Vec::new());
            publish(studio, |it| (it.scenarios, it.is_playing) = (Some(failure), false));
        }
    }
}

fn publish(studio: &Studio, change: impl FnOnce(&mut Effect)) {
    let mut effect = lock(&studio.effect);
    change(&mut effect);
    effect.stamp += 1;
}

fn work_out(
    studio: &Studio,
    now: &Version,
    baseline: Option<&Baseline>,
    is_stale: &(dyn Fn() -> bool + Sync),
) -> Result<()> {
    let since = baseline.map_or(BaselineMoment::Mended, |it| it.moment);
    let old = baseline.and_then(|it| it.version.study_input(it.label()));
    let Some((mut old, mut new)) = old.zip(now.study_input("now")) else {
        publish(studio, |it| *it = Effect { stamp: it.stamp, since, ..Effect::default() });
        return Ok(());
    };
    let is_playing = old.playbook.hash() != new.playbook.hash();
    let study = setpiece_studies::scenarios(&old, &new, DEFAULT_SCENARIO_TRIALS, 0);
    old.values = measured(old.values, old.playbook, new.playbook);
    new.values = measured(new.values, new.playbook, old.playbook);
    let found = diff(&old.values, &new.values);
    let text = if found.is_empty() { String::new() } else { found.to_string() };
    let changes = Some(Changes { text, notes: found.notes() });
    publish(studio, |it| {
        (it.since, it.changes, it.is_playing) = (since, changes, is_playing);
        it.scenarios.take_if(|_| !is_playing);
    });

    let rotations = rotations_past_sprint(new.playbook);
    let warnings = problems(now, &outruns_sprint(&now.analysis, &rotations));
    publish(studio, |it| it.warnings = warnings);
    if !is_playing {
        return Ok(());
    }
    // One core is left for the next drag.
    let threads = NonZero::new(studio.means.threads.get() - 1).unwrap_or(NonZero::<usize>::MIN);
    let summary =
        match study.run(Workers { threads, is_stopped: is_stale, ..studio.means.workers() }) {
            Err(BatchError::Stopped) => return Ok(()),
            results => lab::scenario_summary(&study, &results?),
        };
    publish(studio, |it| (it.scenarios, it.is_playing) = (Some(summary), false));
    Ok(())
}

/// `values` with the frame data of the moves that `other` may play differently. The rest would not
/// show in a diff.
fn measured(values: Resolved, playbook: &Arc<Playbook>, other: &Playbook) -> Resolved {
    let plays_alike = |each: &Move| {
        let found = other.moves().binary_search_by(|it| it.name.cmp(&each.name));
        found.map(|at| &other.moves()[at]).is_ok_and(|it| {
            (&it.form, &it.action, it.timing) == (&each.form, &each.action, each.timing)
        })
    };
    let same_rules = playbook.rules() == other.rules();
    values.measured(playbook, setpiece_sim::VERSION, |id| {
        match same_rules && plays_alike(&playbook[id]) {
            true => FrameData::default(),
            false => setpiece_sim::frame_data(playbook, id),
        }
    })
}
