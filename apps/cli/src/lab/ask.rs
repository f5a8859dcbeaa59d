//! Turns a command's arguments into a study. All that can be refused is, before a match is played.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use setpiece_compiler::{Parameter, diff};
use setpiece_lab::{Book, Conditions, Gate, Metrics, Question, Study, Subject};
use setpiece_playbook::expect::{Expectations, Figure, Metric, MoveFigure};
use setpiece_playbook::{Category, Named, fold_case};

use crate::output;
use crate::source::{self, Opened};

/// Lines of the diff that a report repeats.
const MAX_EDITS: usize = 8;

fn book(source: &Path, opened: &Opened) -> Book {
    // A report gets passed around, and where its author keeps their files is their own business.
    let name = source.file_name().filter(|_| source.is_absolute()).unwrap_or(source.as_os_str());
    Book { label: name.to_string_lossy().into_owned(), playbook: Arc::clone(opened.playbook()) }
}

pub fn change(
    sources: [&Path; 2],
    new_seed: Option<u64>,
    conditions: impl FnOnce(&Expectations) -> Conditions,
) -> Result<Study> {
    let [old, new] = [source::open(sources[0])?, source::open(sources[1])?];
    // A binary says nothing of ranges, so it has not dropped any.
    let expected = if new.sources().is_some() { new.expectations() } else { old.expectations() };
    if new.sources().is_none() && old.sources().is_none() {
        output::note("binary playbooks have no `expect.toml`, so nothing gates this run");
    }
    let (before, after) = (old.values(), new.values());
    let changes = diff(&before, &after);
    let text = if changes.is_empty() { String::new() } else { changes.to_string() };
    // A cause's own line says enough, unless it only counts the lines under it.
    let mut edits = Vec::new();
    for paragraph in text.split_terminator("\n\n") {
        let mut lines = paragraph.lines().map(str::trim);
        let head = lines.next().unwrap_or_default();
        let owner = head.rsplit_once(": ").map_or(head, |(owner, _)| owner);
        match head.contains('→') || lines.clone().next().is_none() {
            true => edits.push(head.to_owned()),
            // The report leads with these.
            false if head.starts_with("expect.toml is looser") => {}
            false if head.starts_with("expect.toml") => {
                edits.extend(lines.map(|line| format!("expect.toml: {line}")));
            }
            false if head.ends_with(" changed") => edits.extend(lines.map(str::to_owned)),
            false => edits.extend(lines.map(|line| format!("{owner}: {line}"))),
        }
    }
    if edits.len() > MAX_EDITS {
        let more = edits.drain(MAX_EDITS - 1..).count();
        edits.push(format!("and {more} more, which setpiece diff lists"));
    }
    let conditions = conditions(expected);
    let new_seed = new_seed.unwrap_or(conditions.seed);
    let gate = Gate { loosened: changes.loosened(), ..expected.into() };
    let question = Question::Change { new_seed, gate };
    Ok(Study {
        question,
        books: vec![book(sources[0], &old), book(sources[1], &new)],
        conditions,
        edits,
    })
}

pub fn worth(
    source: &Path,
    moves: &[String],
    categories: &[String],
    conditions: Conditions,
) -> Result<Study> {
    let opened = source::open(source)?;
    let (playbook, values) = (opened.playbook(), opened.values());
    let mut subjects = Vec::new();
    for name in categories {
        let subject = Subject::Category(name.to_ascii_lowercase());
        ensure!(!subject.moves(playbook).is_empty(), "the category `{name}` has no moves to deny");
        subjects.push(subject);
    }
    for name in moves {
        subjects.push(Subject::Move(values.find(name)?.to_owned()));
    }
    if subjects.is_empty() {
        subjects.extend(Category::NAMES.iter().map(|&name| Subject::Category(name.to_owned())));
        subjects.retain(|subject| !subject.moves(playbook).is_empty());
        subjects.extend(playbook.moves().iter().map(|each| Subject::Move(each.name.clone())));
    }
    subjects.sort();
    subjects.dedup();
    let books = vec![book(source, &opened)];
    Ok(Study { question: Question::Worth(subjects), books, conditions, edits: Vec::new() })
}

pub fn sweep(
    source: &Path,
    key: &str,
    ends: [&str; 2],
    steps: u8,
    metrics: &[String],
    conditions: Conditions,
) -> Result<Study> {
    let opened = source::open(source)?;
    let Some((sources, prefix)) = opened.sources() else {
        bail!(
            "a sweep needs a playbook's folder: a binary has lost the formulas that follow a value"
        );
    };
    let parameter = Parameter::find(opened.playbook(), key)?;
    let stop = |playbook| {
        let (value, label) = parameter.read(&playbook).context("the value cannot be read back")?;
        anyhow::Ok(((value * 1e6).round() as i64, Book { label, playbook: Arc::new(playbook) }))
    };
    let turned = |value: &str| {
        let playbook = source::compiled_quietly(&parameter.set(sources, value), prefix);
        stop(playbook.with_context(|| format!("`{key}` cannot be {value}"))?)
    };
    let (from, to) = (turned(ends[0])?.0, turned(ends[1])?.0);
    ensure!(from != to, "`--from` and `--to` are the same value, so there is nothing to sweep");
    let mut stops = vec![stop(opened.playbook().as_ref().clone())?];
    for step in 0..i64::from(steps) {
        let millionths = from.min(to) + (from - to).abs() * step / (i64::from(steps) - 1);
        stops.push(turned(&(millionths as f64 / 1e6).to_string())?);
    }
    let (millionths, books): (_, Vec<_>) = stops.into_iter().unzip();

    let known = Metrics::of(&books[..1]);
    let curves = metrics.iter().map(|name| {
        let mut drawn =
            known.all().iter().filter(|it| !matches!(it, Metric::Move(MoveFigure::Share, _)));
        let found = drawn.find(|metric| fold_case(&metric.to_string()) == fold_case(name));
        if let (None, Some(("uses" | "success" | "goal_share", name))) =
            (found, name.split_once('.'))
        {
            opened.values().find(name)?;
        }
        found.map(Metric::to_string).with_context(|| {
            let names = Figure::NAMES.join(", ");
            format!(
                "there is no metric `{name}` to draw; use {names}, category_uses.CATEGORY, \
                 uses.MOVE, success.MOVE or goal_share.MOVE"
            )
        })
    });
    let question =
        Question::Sweep { key: key.to_owned(), millionths, curves: curves.collect::<Result<_>>()? };
    Ok(Study { question, books, conditions, edits: Vec::new() })
}
