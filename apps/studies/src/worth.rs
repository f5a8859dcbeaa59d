//! The study of `lab worth`: what a team loses without a move or a category.

use anyhow::{Context, Result, ensure};
use setpiece_lab::{MatchConditions, Question, Study, WorthSubject};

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
    let category_names = || playbook.categories().iter().map(|each| each.name.clone());
    let mut subjects = Vec::new();
    for name in categories {
        let found = playbook.find_category(name).with_context(|| {
            let known: Vec<_> = category_names().collect();
            format!("there is no category `{name}`; the playbook has {}", known.join(", "))
        })?;
        let subject = WorthSubject::Category(playbook[found].name.clone());
        ensure!(!subject.moves(playbook).is_empty(), "the category `{name}` has no moves to deny");
        subjects.push(subject);
    }
    for name in moves {
        let name = values.find(name)?;
        ensure!(playbook.find(name).is_some(), "`{name}` is external, so the lab never plays it");
        subjects.push(WorthSubject::Move(name.to_owned()));
    }
    if subjects.is_empty() {
        subjects.extend(category_names().map(WorthSubject::Category));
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
        stops_early: false,
    })
}
