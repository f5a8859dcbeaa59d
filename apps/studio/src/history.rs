//! Edits as the bytes of their files before and after, and the stacks that undo and redo them.

use std::collections::{BTreeMap, VecDeque};

use anyhow::{Result, anyhow};
use setpiece_compiler::Sources;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

const MAX_STEPS: usize = 500;
/// The most that the steps which can be undone hold, though the last is always kept.
const MAX_BYTES: usize = 64 << 20;

/// By path, a file's bytes before and after. One that is not there has none.
#[derive(Clone, Default)]
pub struct FileChanges(pub BTreeMap<String, [Option<Vec<u8>>; 2]>);

fn bytes_of(sources: &Sources, path: &str) -> Option<Vec<u8>> {
    sources.files().find(|file| file.0 == path).map(|file| file.1.to_vec())
}

/// `current` with the lines changed that `after` changes, if it still has those as `before` did.
/// A usual merge, such as git's, would also refuse changes to neighbouring lines.
fn merged(before: &[u8], after: &[u8], current: &[u8]) -> Option<Vec<u8>> {
    let [before, after, mut lines] = [before, after, current]
        .map(|it| it.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let [ours, theirs] =
        [&after, &lines].map(|it| capture_diff_slices(Algorithm::Myers, &before, it));
    for change in ours.iter().rev().filter(|it| it.tag() != DiffTag::Equal) {
        let old = change.old_range();
        let holds =
            |it: &&DiffOp| it.old_range().start <= old.start && old.end <= it.old_range().end;
        let kept = theirs.iter().filter(|it| it.tag() == DiffTag::Equal).find(holds)?;
        let start = kept.new_range().start + old.start - kept.old_range().start;
        lines.splice(start..start + old.len(), after[change.new_range()].iter().copied());
    }
    Some(lines.concat())
}

impl FileChanges {
    /// A file that is left blank goes, since a server that follows it would take it for a failed save.
    pub fn between(before: &Sources, after: &Sources) -> Self {
        let change = |(path, bytes): (&str, &[u8])| {
            let is_blank = after.decoded_text(path).is_ok_and(|text| text.trim().is_empty());
            (path.to_owned(), [bytes_of(before, path), (!is_blank).then(|| bytes.to_vec())])
        };
        Self(after.changed_since(before).into_iter().map(change).collect())
    }

    pub fn reversed(mut self) -> Self {
        self.0.values_mut().for_each(|ends| ends.reverse());
        self
    }

    /// The same lines changed in the files as they are `now`, unless something else has changed them.
    pub fn onto(&self, now: &Sources) -> Result<Self> {
        let moved = self.0.iter().map(|(path, [before, after])| {
            let current = bytes_of(now, path);
            let result = match (before, after, &current) {
                _ if current == *before => Some(after.clone()),
                (Some(before), Some(after), Some(current)) => {
                    merged(before, after, current).map(Some)
                }
                _ => None,
            };
            let result = result.ok_or_else(|| anyhow!("`{path}` has since been changed there"))?;
            Ok((path.clone(), [current, result]))
        });
        moved.collect::<Result<_>>().map(Self)
    }

    fn size(&self) -> usize {
        self.0.values().flatten().flatten().map(Vec::len).sum()
    }
}

/// One edit.
#[derive(Clone)]
pub struct Step {
    /// Such as `Shoot.speed = 130`.
    pub summary: String,
    /// The move to show before it, and after.
    pub moves: [Option<String>; 2],
    /// Edits in a row with the same gesture, such as the presses of a held arrow key, are undone together.
    pub gesture: Option<String>,
    pub files: FileChanges,
}

impl Step {
    pub fn reversed(self) -> Self {
        let [before, after] = self.moves;
        Self { moves: [after, before], gesture: None, files: self.files.reversed(), ..self }
    }
}

/// Which way to go through the history.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

/// Each stack holds steps as they were last made, so going either way makes the reverse of one.
#[derive(Default)]
pub struct History {
    done: VecDeque<Step>,
    undone: VecDeque<Step>,
}

impl History {
    /// Adds a new edit, after which nothing can be redone.
    pub fn record(&mut self, mut step: Step) {
        self.undone.clear();
        let continues = |last: &mut Step| {
            let follows = |(path, [before, _]): (&String, &[_; 2])| {
                last.files.0.get(path).is_none_or(|[_, after]| after == before)
            };
            step.gesture.is_some()
                && last.gesture == step.gesture
                && step.files.0.iter().all(follows)
        };
        if let Some(last) = self.done.pop_back_if(continues) {
            for (path, [before, after]) in last.files.0 {
                step.files.0.entry(path).or_insert([None, after])[0] = before;
            }
        }
        self.done.push_back(step);
        let size = |steps: &VecDeque<Step>| steps.iter().map(|it| it.files.size()).sum::<usize>();
        while self.done.len() > MAX_STEPS || (self.done.len() > 1 && size(&self.done) > MAX_BYTES) {
            self.done.pop_front();
        }
    }

    /// The step whose reverse goes that way.
    pub fn next(&self, direction: Direction) -> Option<&Step> {
        if direction == Direction::Undo { self.done.back() } else { self.undone.back() }
    }

    /// Takes that step away, and keeps what was `made` of it for going back the other way.
    pub fn advance(&mut self, direction: Direction, made: Option<Step>) {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.done, &mut self.undone),
            Direction::Redo => (&mut self.undone, &mut self.done),
        };
        from.pop_back();
        to.extend(made);
    }
}
