//! The lab's page: a report with its intervals drawn, maps of the shots, and replays of typical plays.

mod charts;

use askama::Template;
use setpiece_lab::{
    Question, StudyResult, TypicalPlay, Workers, WorthSubject, tactic_play, typical_plays,
};

use self::charts::{CurveChart, ShotMapChart};
use super::PageError;
use crate::lab::document::{LabReport, PlotAxis, ReportBlock, RowTone};
use crate::lab::user_text::{plain, spans, user_text};
use crate::lab::wording::exploit::EXPLOIT_TITLE;
use crate::lab::wording::most_changed_moves;

/// Moves that get a replay on each playbook.
const MAX_MOVES_WITH_CLIPS: usize = 2;

#[derive(Template)]
#[template(path = "lab/page.html")]
struct LabPage<'a> {
    report: &'a LabReport,
    maps: Vec<ShotMapChart>,
    /// The tactic that beats usual play, which goes under the section that tells of it.
    tactic: Option<EmbeddedClip>,
    plays: Vec<EmbeddedClip>,
}

/// A clip, as a whole replay page to show in an `<iframe>`.
struct EmbeddedClip {
    caption: String,
    page: String,
}

/// The page for `report`. With no `workers` to play them on, there are no replays.
pub fn render(
    report: &LabReport,
    result: &StudyResult,
    workers: Option<Workers<'_>>,
) -> Result<String, PageError> {
    let study = result.study();
    let shown = match study.question {
        Question::Change { .. } => vec![(0, "Old".to_owned()), (1, "New".to_owned())],
        Question::Sweep { .. } => [1, study.playbooks.len() - 1]
            .map(|at| (at, user_text(&study.playbooks[at].label)))
            .into(),
        Question::Worth(_) => vec![(0, "With every move".to_owned())],
        Question::Exploit { .. } => vec![(0, "Usual play".to_owned())],
    };
    let (comparisons, worths) = (result.comparisons(), result.worths());
    let valued = worths.iter().filter_map(|worth| match worth.subject {
        WorthSubject::Move(name) => Some(name.as_str()),
        WorthSubject::Category(_) => None,
    });
    let with_clips = comparisons
        .iter()
        .rev()
        .take(1)
        .flat_map(most_changed_moves)
        .chain(valued)
        .take(MAX_MOVES_WITH_CLIPS);
    let wanted: Vec<_> = [TypicalPlay::Goal]
        .into_iter()
        .chain(with_clips.map(|it| TypicalPlay::Move(it.to_owned())))
        .collect();

    let mut plays = Vec::new();
    for (index, label) in &shown {
        let Some(workers) = workers else { break };
        for (play, clip) in wanted.iter().zip(typical_plays(study, *index, &wanted, workers)?) {
            let Some(clip) = clip else { continue };
            let caption = match play {
                TypicalPlay::Goal => format!("{label}: a goal"),
                TypicalPlay::Move(of) => format!("{label}: {}", user_text(of)),
            };
            plays.push(EmbeddedClip { caption, page: super::replay::render(&clip)? });
        }
    }
    let workers = workers.filter(|_| report.sections.iter().any(|it| it.title == EXPLOIT_TITLE));
    let tactic = workers.map(|workers| tactic_clip(result, workers)).transpose()?.flatten();
    Ok(LabPage { report, maps: charts::maps(result, &shown)?, tactic, plays }.render()?)
}

fn tactic_clip(
    result: &StudyResult,
    workers: Workers<'_>,
) -> Result<Option<EmbeddedClip>, PageError> {
    let Some(play) = tactic_play(result, workers)? else { return Ok(None) };
    let team = &play.clip.header().clubs[play.team.index()].name;
    let what = if play.is_goal { "The goal" } else { "One of its key moves" };
    let caption = format!("From the trial: {team} plays the tactic. {what} comes five seconds in.");
    Ok(Some(EmbeddedClip { caption, page: super::replay::render(&play.clip)? }))
}

/// How far along its axis a value is, as a percentage.
fn along(axis: &PlotAxis, value: &f64) -> String {
    format!("{:.1}%", 100.0 * axis.place(*value))
}

fn class(tone: &RowTone) -> &'static str {
    match tone {
        RowTone::Quiet => "plain",
        RowTone::Doubtful => "doubtful",
        RowTone::Clear => "clear",
        RowTone::Failed => "failed",
    }
}
