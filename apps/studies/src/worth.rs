//! The study of `lab worth`: what a team loses without a move or a category.

use anyhow::{Result, ensure};
use setpiece_lab::{MatchConditions, Question, Study, WorthSubject};
use setpiece_playbook::{Category, Named};

use crate::input::StudyInput;

/// Denies each of these moves and categories in turn, or every one if none is named. If a team
/// `adapts`, it searches for a better way to play first.
pub fn worth(
    input: &StudyInput<'_>,
    moves: &[String],
    categories: &[String],
    adapts: bool,
    conditions: MatchConditions,
) -> Result<Study> {
    let (playbook, values) = (input.playbook, &input.values);
    let mut subjects = Vec::new();
    for name in categories {
        let subject = WorthSubject::Category(name.to_ascii_lowercase());
        ensure!(!subject.moves(playbook).is_empty(), "the category `{name}` has no moves to deny");
        subjects.push(subject);
    }
    for name in moves {
        subjects.push(WorthSubject::Move(values.find(name)?.to_owned()));
    }
    if subjects.is_empty() {
        subjects
            .extend(Category::NAMES.iter().map(|&name| WorthSubject::Category(name.to_owned())));
        subjects.retain(|subject| !subject.moves(playbook).is_empty());
        subjects.extend(playbook.moves().iter().map(|each| WorthSubject::Move(each.name.clone())));
    }
    subjects.sort();
    subjects.dedup();
    let playbooks = vec![input.labelled()];
    Ok(Study {
        question: Question::Worth(subjects),
        playbooks,
        conditions,
        edits: Vec::new(),
        searches: adapts,
    })
}
