//! The whole playbook in brief: its moves, its categories, their timing, and its problems.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use setpiece_compiler::analysis::{FileRole, Symbol, TimingField, TypedValue};
use setpiece_playbook::{Category, Kind, MoveEntry, Named, Playbook, Timing};
use setpiece_reports::pages::scene::SpringCurve;

use super::controls::{Control, ControlMaker};
use super::problems::{Problem, problems};
use crate::edit::Owner;
use crate::history::Direction;
use crate::session::{LastChange, Session};

#[derive(Serialize)]
pub struct Overview {
    title: String,
    /// The folders of the playbooks that it extends.
    parents: Vec<String>,
    is_valid: bool,
    moves: Vec<ListedMove>,
    categories: Vec<ListedCategory>,
    kinds: Vec<ListedKind>,
    /// Of the last version that had no errors.
    timings: Timings,
    problems: Vec<Problem>,
    /// Counting those that are not listed.
    problem_count: usize,
    undo: Option<String>,
    redo: Option<String>,
    last_change: Option<LastChange>,
}

#[derive(Serialize)]
struct ListedMove {
    name: Arc<str>,
    moveset: String,
    kind: Option<&'static str>,
    category: Option<Arc<str>>,
    /// Whether only a parent's file has a table for it.
    is_inherited: bool,
}

#[derive(Serialize)]
struct ListedCategory {
    name: Arc<str>,
    /// The one of the eight that it is or extends.
    base: Option<&'static str>,
    about: String,
    controls: Vec<Control>,
}

#[derive(Serialize)]
struct ListedKind {
    name: &'static str,
    about: &'static str,
    usual_category: &'static str,
}

/// The timing of each category and of moves, by name. Pairs, since a move's name may be any text.
#[derive(Default, Serialize)]
pub struct Timings {
    categories: Vec<(String, CategoryTiming)>,
    moves: Vec<(String, MoveTiming)>,
}

#[derive(Serialize)]
struct CategoryTiming {
    /// In the order of the category's controls.
    values: Vec<f64>,
    spring: SpringCurve,
}

/// In ticks, but for `wait`.
#[derive(PartialEq, Serialize)]
struct MoveTiming {
    windup: u32,
    active: u32,
    duration: u32,
    /// Seconds until it can start again, with any shared cooldown.
    wait: f64,
    /// Which of its timing values are its own.
    own: Vec<&'static str>,
}

impl MoveTiming {
    fn of(playbook: &Playbook, each: &MoveEntry<'_>) -> Self {
        let Timing { cooldown, duration, .. } = each.timing;
        let (window, own) = (each.form.window(duration.ticks()), TimingField::OWN.into_iter());
        Self {
            windup: window.start,
            active: window.end - window.start,
            duration: duration.ticks().0,
            wait: cooldown.seconds().max(playbook[each.category].shared_cooldown.seconds()),
            own: own.filter(|it| it.is_in(each.overrides)).map(TimingField::name).collect(),
        }
    }
}

impl Timings {
    /// With only the moves whose timing is not what it is in `known`.
    pub fn of(playbook: &Playbook, known: Option<&Playbook>) -> Self {
        let known = known.iter().flat_map(|known| {
            known.entries().into_iter().map(move |it| (it.name, MoveTiming::of(known, &it)))
        });
        let known: HashMap<_, _> = known.collect();
        let moves =
            playbook.entries().into_iter().map(|it| (it.name, MoveTiming::of(playbook, &it)));
        let moves = moves.filter(|(name, timing)| known.get(name) != Some(timing));
        let categories = playbook.categories().iter().map(|it| {
            let values = TimingField::ALL.iter().map(|field| field.of_category(it)).collect();
            (it.name.clone(), CategoryTiming { values, spring: SpringCurve::of(it.timing) })
        });
        let moves = moves.map(|(name, timing)| (name.to_owned(), timing));
        Self { categories: categories.collect(), moves: moves.collect() }
    }
}

impl Overview {
    pub fn of(session: &Session) -> Self {
        let (version, playbook) = (&*session.now, session.last_valid.as_deref());
        let analysis = &version.analysis;
        let listed_move = |name: &Arc<str>| {
            let file = analysis.definition(&Symbol::Move(Arc::clone(name)))?.file;
            let FileRole::Moveset(moveset) = analysis.role(file).clone() else { return None };
            let category = match analysis.move_value(name, "category") {
                Some(TypedValue::Category(category)) => Some(category),
                _ => None,
            };
            let (kind, is_inherited) = (
                analysis.kind(name).map(Kind::name),
                version.sources.is_inherited(analysis.path(file)),
            );
            Some(ListedMove { name: Arc::clone(name), moveset, kind, category, is_inherited })
        };
        let mut maker = ControlMaker::new(version);
        let listed_category = |name: &Arc<str>| {
            let (owner, own) = (Owner::Category(name.to_string()), Category::from_name(name));
            let base =
                own.or_else(|| playbook.and_then(|it| Some(it[it.find_category(name)?].base)));
            let about =
                own.map(|it| it.about().to_owned()).or_else(|| Some(format!("Extends {}.", base?)));
            ListedCategory {
                name: Arc::clone(name),
                base: base.map(Category::name),
                about: about.unwrap_or_default(),
                controls: TimingField::ALL
                    .iter()
                    .filter_map(|&it| maker.timing(&owner, it))
                    .collect(),
            }
        };
        let listed_kind = |kind: &Kind| ListedKind {
            name: kind.name(),
            about: kind.about(),
            usual_category: kind.usual_category().name(),
        };
        let next = |direction| session.history.next(direction).map(|step| step.summary.clone());
        let diagnostics = &analysis.compilation().diagnostics;
        Self {
            title: session.folder().file_name().unwrap_or_default().to_string_lossy().into_owned(),
            parents: analysis.parent_folders().to_vec(),
            is_valid: version.playbook.is_some(),
            moves: analysis.moves().iter().filter_map(listed_move).collect(),
            categories: analysis.categories().iter().map(listed_category).collect(),
            kinds: Kind::ALL.iter().map(listed_kind).collect(),
            timings: playbook.map(|it| Timings::of(it, None)).unwrap_or_default(),
            problems: problems(version, diagnostics),
            problem_count: diagnostics.len(),
            undo: next(Direction::Undo),
            redo: next(Direction::Redo),
            last_change: session.last_change.clone(),
        }
    }
}
