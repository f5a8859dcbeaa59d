//! The open playbook: follows its folder, and writes edits to it without losing anyone else's.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use setpiece_compiler::analysis::Analysis;
use setpiece_compiler::{Code, Sources, compile};
use setpiece_playbook::{Hash, Playbook};
use setpiece_source::terminal;
use setpiece_source::watch::LatestFiles;
use setpiece_source::write::{StagedFiles, destination, refuse_read_only};
use similar::{ChangeTag, TextDiff};

use crate::edit::{Edit, Edited};
use crate::history::{Direction, FileChanges, History, Step};
use crate::version::{Version, errors};

/// How many revisions back a page can have started an edit.
const MAX_EARLIER: usize = 32;

pub struct Session {
    folder: PathBuf,
    files: LatestFiles,
    /// Compiles each version and each trial. It is asked about no symbol, so it never builds an index.
    compiler: Analysis,
    /// Rises with each change to the files, whoever made it.
    pub revision: u64,
    pub now: Arc<Version>,
    pub last_valid: Option<Arc<Playbook>>,
    earlier: VecDeque<(u64, Sources)>,
    pub history: History,
    /// When, and which way, a step of the history was last found to clash with the files.
    refused_travel: Option<(u64, Direction)>,
    pub last_change: Option<LastChange>,
}

/// What made the latest revision.
#[derive(Clone, Serialize)]
pub struct LastChange {
    /// Nothing if it was another program.
    tab: Option<String>,
    text: String,
}

#[derive(Deserialize)]
pub struct EditRequest {
    pub edit: Edit,
    /// What the page showed when the edit was begun.
    pub revision: u64,
    /// Whether the designer has agreed to lose formulas and lines.
    #[serde(default)]
    pub confirmed: bool,
    pub gesture: Option<String>,
}

/// How an edit ended, unless it failed.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    Saved {
        summary: String,
        show: Option<String>,
    },
    Unchanged,
    /// It would replace these formulas, or drop these lines.
    Ask {
        summary: String,
        formulas: Vec<String>,
        dropped: Vec<String>,
    },
    /// Its lines are not what the page showed. They are now `lines`.
    Conflict {
        summary: String,
        file: String,
        lines: Vec<String>,
    },
}

/// The compiler's reason for refusing an edit, which trying again cannot change.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InvalidEdit(String);

impl Session {
    pub fn open(folder: &Path) -> Result<Self> {
        let files = LatestFiles::new(folder, terminal::note)?;
        ensure!(
            files.sources().is_playbook(),
            "`{}` is not a playbook; name a playbook's folder, or start one with `setpiece new`",
            folder.display()
        );
        let compiler = Analysis::of(files.sources());
        let now = Arc::new(Version::analysed(files.sources().clone(), compiler.clone()));
        let (earlier, history, refused_travel, last_change) = Default::default();
        let (folder, last_valid) = (folder.canonicalize()?, now.playbook.clone());
        Ok(Self {
            folder,
            files,
            compiler,
            revision: 0,
            now,
            last_valid,
            earlier,
            history,
            refused_travel,
            last_change,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Takes in whatever another program has saved.
    pub fn refresh(&mut self) -> Result<()> {
        if self.files.read()? {
            let (old, new) = (&self.now.sources, self.files.sources());
            let paths = new.changed_since(old).into_iter().chain(old.changed_since(new));
            let mut paths: Vec<_> = paths.map(|file| file.0).collect();
            paths.sort_unstable();
            paths.dedup();
            let text = match paths[..] {
                [] => "A file was changed outside the studio".to_owned(),
                [only] => format!("`{only}` was changed outside the studio"),
                _ => format!("{} files were changed outside the studio", paths.len()),
            };
            self.advance(LastChange { tab: None, text });
        }
        Ok(())
    }

    fn advance(&mut self, change: LastChange) {
        self.earlier.truncate(MAX_EARLIER - 1);
        self.earlier.push_front((self.revision, self.now.sources.clone()));
        let sources = self.files.sources().clone();
        self.compiler.update(&sources);
        self.now = Arc::new(Version::analysed(sources, self.compiler.clone()));
        self.last_valid = self.now.playbook.clone().or(self.last_valid.take());
        (self.revision, self.last_change) = (self.revision + 1, Some(change));
    }

    /// The playbook that an edit would give, with nothing written. There is none while errors remain.
    pub fn preview(&mut self, edit: &Edit) -> Result<Option<&Playbook>> {
        self.try_out(edit, &edit.make(&self.now)?)?;
        Ok(self.compiler.compilation().playbook.as_ref())
    }

    /// Compiles an edit, and refuses one that adds to the errors. A fix may uncover some.
    fn try_out(&mut self, edit: &Edit, edited: &Edited) -> Result<()> {
        self.compiler.update(&edited.sources);
        let known: Vec<_> = errors(&self.now.analysis).map(|it| &it.message).collect();
        if errors(&self.compiler).count() <= known.len() || matches!(edit, Edit::Fix { .. }) {
            return Ok(());
        }
        let new = errors(&self.compiler).find(|it| !known.contains(&&it.message));
        let Some(error) = new.or_else(|| errors(&self.compiler).next()) else { return Ok(()) };
        if let (Edit::RemoveMove { name }, Code::UnknownReference | Code::UnknownMove) =
            (edit, error.code)
        {
            let line = edited.sources.decoded_text(&error.at.file)?;
            let line = line.lines().nth(error.at.line - 1).unwrap_or_default().trim();
            bail!("`{name}` is still needed by `{line}` in {}; change that first", error.at.file);
        }
        let help = error.help.as_ref().map_or(String::new(), |help| format!("; {help}"));
        bail!(InvalidEdit(format!("{}{help}", error.message)))
    }

    /// Makes an edit to the files as they are now.
    pub fn commit(&mut self, request: &EditRequest, tab: &str) -> Result<Outcome> {
        self.refresh()?;
        let &EditRequest { ref edit, revision, confirmed, ref gesture } = request;
        let edited = edit.make(&self.now)?;
        let files = FileChanges::between(&self.now.sources, &edited.sources);
        let summary = edited.summary.clone();
        let Some(file) = files.0.keys().next().cloned() else { return Ok(Outcome::Unchanged) };
        if revision != self.revision {
            let lines = changed_lines(&self.now.sources, &edited.sources);
            if !self.did_the_same(revision, edit, &lines, edited.row_time) {
                let lost = lines.into_iter().filter(|it| it.0 == ChangeTag::Delete).map(|it| it.1);
                return Ok(Outcome::Conflict { summary, file, lines: lost.collect() });
            }
        }
        self.try_out(edit, &edited)?;
        let loses_something = !edited.formulas.is_empty() || !edited.dropped.is_empty();
        if loses_something && !confirmed {
            return Ok(Outcome::Ask {
                summary,
                formulas: edited.formulas,
                dropped: edited.dropped,
            });
        }
        self.save(Step { summary, moves: edited.moves, gesture: gesture.clone(), files }, tab)
    }

    /// Whether an edit would have changed the same `lines`, of the same row, in an earlier revision.
    /// If so, it replaces nothing that its author has not seen.
    fn did_the_same(
        &self,
        revision: u64,
        edit: &Edit,
        lines: &[(ChangeTag, String)],
        row_time: Option<f64>,
    ) -> bool {
        let Some((_, sources)) = self.earlier.iter().find(|it| it.0 == revision) else {
            return false;
        };
        let then = edit.make(&Version::of(sources.clone()));
        then.is_ok_and(|it| it.row_time == row_time && changed_lines(sources, &it.sources) == lines)
    }

    /// Makes the tuner's edit, if that still gives the playbook that it confirmed.
    pub fn apply_tuning(
        &mut self,
        edit: &FileChanges,
        confirmed: Hash,
        tab: &str,
    ) -> Result<Outcome> {
        self.refresh()?;
        let gives_it = |files: &FileChanges| {
            let mut sources = self.now.sources.clone();
            for (path, [_, after]) in &files.0 {
                sources.add(path, after.clone().unwrap_or_default());
            }
            compile(&sources).playbook.is_some_and(|it| it.hash() == confirmed)
        };
        let files = edit.onto(&self.now.sources).ok().filter(gives_it);
        let files = files.context("the playbook has changed since it was tuned; tune it again")?;
        let summary = "The tuner's values".to_owned();
        self.save(Step { summary, moves: [None, None], gesture: None, files }, tab)
    }

    fn save(&mut self, step: Step, tab: &str) -> Result<Outcome> {
        // An edit to a move that is there already leaves the page on whichever it has gone on to.
        let show = step.moves[1].clone().filter(|_| step.moves[0] != step.moves[1]);
        self.write(&step.files, &step.summary, tab)?;
        let outcome = Outcome::Saved { summary: step.summary.clone(), show };
        self.history.record(step);
        Ok(outcome)
    }

    /// Undoes the last edit, or makes again the last that was undone.
    pub fn travel(&mut self, direction: Direction, tab: &str) -> Result<Outcome> {
        self.refresh()?;
        let Some(step) = self.history.next(direction) else { return Ok(Outcome::Unchanged) };
        let mut step = step.clone().reversed();
        let verb = if direction == Direction::Undo { "Undid" } else { "Redid" };
        self.wait_for_other_saves(&step.files)?;
        match step.files.onto(&self.now.sources) {
            Ok(files) => step.files = files,
            // Left in place for good, it would keep every earlier step out of reach.
            Err(_)
                if self.refused_travel.replace((self.revision, direction))
                    == Some((self.revision, direction)) =>
            {
                self.refused_travel = None;
                self.history.advance(direction, None);
                bail!(
                    "this step was passed over, and the files keep what they have: {}",
                    step.summary
                );
            }
            Err(why) => bail!("{why}; try again to pass over this step: {}", step.summary),
        }
        let (summary, show) = (format!("{verb}: {}", step.summary), step.moves[1].clone());
        self.write(&step.files, &summary, tab)?;
        self.history.advance(direction, Some(step));
        Ok(Outcome::Saved { summary, show })
    }

    fn wait_for_other_saves(&self, FileChanges(files): &FileChanges) -> Result<()> {
        let Some(why) = files.keys().find_map(|path| self.files.unfinished_save(path)) else {
            return Ok(());
        };
        bail!("{why}, so another program may still be saving it; try again in a moment")
    }

    fn write(&mut self, changes: &FileChanges, summary: &str, tab: &str) -> Result<()> {
        self.wait_for_other_saves(changes)?;
        let (files, place) = (&changes.0, |path: &String| self.folder.join(path));
        for path in files.keys() {
            ensure!(
                !self.now.sources.is_inherited(path),
                "`{path}` is a parent's file; open the studio on that playbook to change it"
            );
            ensure!(
                Sources::reads(path) && destination(&place(path)).starts_with(&self.folder),
                "`{path}` leads out of the playbook's folder, and the studio writes only inside it"
            );
            refuse_read_only(&place(path), Path::new(path))?;
        }
        let kept =
            files.iter().filter_map(|(path, [_, after])| Some((place(path), after.as_deref()?)));
        let staged = StagedFiles::new(kept)?;
        // Syncing those took long enough for an editor to have saved.
        for (path, [before, _]) in files {
            let is_same = fs::read(place(path)).ok() == *before;
            ensure!(is_same, "`{path}` has just been saved by another program; try again");
        }
        let mut emptied =
            files.iter().filter(|(_, [before, after])| before.is_some() && after.is_none());
        let remove = |(path, _)| {
            fs::remove_file(place(path)).with_context(|| format!("cannot remove `{path}`"))
        };
        if let Err(error) = staged.replace().and_then(|()| emptied.try_for_each(remove)) {
            // Half of an edit could not be undone, so the files that did change are put back.
            for (path, [before, _]) in
                files.iter().filter(|(path, [_, after])| fs::read(place(path)).ok() == *after)
            {
                match before {
                    Some(bytes) => StagedFiles::new([(place(path), &bytes[..])])?.replace()?,
                    None => fs::remove_file(place(path))?,
                }
            }
            return Err(error);
        }
        self.files.read_back();
        let text = format!("In another tab: {summary}");
        self.advance(LastChange { tab: Some(tab.to_owned()), text });
        Ok(())
    }
}

/// The lines that go and come, in all files.
fn changed_lines(before: &Sources, after: &Sources) -> Vec<(ChangeTag, String)> {
    let mut lines = Vec::new();
    for (path, _) in after.changed_since(before) {
        let [old, new] = [before, after].map(|it| it.decoded_text(path).unwrap_or_default());
        let diff = TextDiff::from_lines(&old[..], &new[..]);
        let changes = diff.iter_all_changes().filter(|it| it.tag() != ChangeTag::Equal);
        lines.extend(changes.map(|it| (it.tag(), it.value().trim().to_owned())));
    }
    lines
}
