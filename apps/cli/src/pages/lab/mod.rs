//! The lab's page: a report with its intervals drawn, maps of the shots, and replays of typical plays.

mod charts;

use std::num::NonZero;

use anyhow::Result;
use askama::Template;
use setpiece_lab::{Occasion, Outcome, Question, Subject, typical_plays};

use crate::lab::report::{Axis, Block, Report, Tone};
use crate::lab::words::{name, plain, spans};
use crate::lab::{CAVEAT, moved_most};
use charts::{Chart, Map};

/// Moves that get a replay on each playbook.
const MAX_FILMED: usize = 2;

#[derive(Template)]
#[template(path = "lab/page.html")]
struct Page<'a> {
    report: &'a Report,
    maps: Vec<Map>,
    plays: Vec<Play>,
}

/// A clip, as a whole replay page for a frame to show.
struct Play {
    caption: String,
    page: String,
}

/// With no `threads` to play them on, there are no replays.
pub fn render(
    report: &Report,
    outcome: &Outcome,
    threads: Option<NonZero<usize>>,
) -> Result<String> {
    let study = outcome.study();
    let sides = match study.question {
        Question::Change { .. } => vec![(0, "Old".to_owned()), (1, "New".to_owned())],
        Question::Sweep { .. } => {
            [1, study.books.len() - 1].map(|at| (at, name(&study.books[at].label))).into()
        }
        Question::Worth(_) => vec![(0, "With every move".to_owned())],
    };
    let (comparisons, worths) = (outcome.comparisons(), outcome.worths());
    let valued = worths.iter().filter_map(|worth| match worth.subject {
        Subject::Move(name) => Some(name.as_str()),
        Subject::Category(_) => None,
    });
    let filmed =
        comparisons.iter().rev().take(1).flat_map(moved_most).chain(valued).take(MAX_FILMED);
    let occasions: Vec<_> = [Occasion::Goal]
        .into_iter()
        .chain(filmed.map(|it| Occasion::Move(it.to_owned())))
        .collect();

    let mut plays = Vec::new();
    for (side, label) in &sides {
        let Some(threads) = threads else { break };
        for (occasion, clip) in
            occasions.iter().zip(typical_plays(study, *side, &occasions, threads)?)
        {
            let Some(clip) = clip else { continue };
            let caption = match occasion {
                Occasion::Goal => format!("{label}: a goal"),
                Occasion::Move(of) => format!("{label}: {}", name(of)),
            };
            plays.push(Play { caption, page: super::replay::render(&clip)? });
        }
    }
    Ok(Page { report, maps: charts::maps(outcome, &sides)?, plays }.render()?)
}

/// How far along its axis a value is, as a percentage.
fn along(axis: &Axis, value: &f64) -> String {
    format!("{:.1}%", 100.0 * axis.place(*value))
}

fn class(tone: &Tone) -> &'static str {
    match tone {
        Tone::Quiet => "plain",
        Tone::Doubtful => "doubtful",
        Tone::Clear => "clear",
        Tone::Failed => "failed",
    }
}
