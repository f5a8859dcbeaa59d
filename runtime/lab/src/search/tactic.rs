//! A tactic: changes to a style, by name, so that it can be stored, told and tried on any playbook.

use serde::{Deserialize, Serialize};
use setpiece_bots::{Habit, Style, Tendency};
use setpiece_playbook::Playbook;

use super::choices::Chosen;

/// The most changes that a tactic is told in.
const MOST_TOLD: usize = 5;
/// A change that gains less than this share of what the best one does is not told.
const WORTH_TELLING: u32 = 4;

/// One change to a style. Numbers are in thousandths, so that they are stored exactly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Adjustment {
    /// A tendency is set to another value.
    Tendency {
        /// Its name.
        name: String,
        /// What it was, and what it is set to.
        thousandths: [i32; 2],
    },
    /// A move is played with a habit.
    Habit {
        /// The habit's name.
        habit: String,
        /// The move's name.
        with: String,
    },
}

/// Changes to a style, each with the thousandths of a goal a match that the search put down to it.
/// The one that gains most is first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tactic(pub Vec<(Adjustment, u32)>);

/// The style in the middle of some, which is where a search against them starts.
pub fn average_style(styles: &[Style]) -> Style {
    let mut average = styles.first().cloned().unwrap_or_else(Style::untrained);
    for &tendency in Tendency::ALL.iter().filter(|_| !styles.is_empty()) {
        average[tendency] = styles.iter().map(|it| it[tendency]).sum::<f32>() / styles.len() as f32;
    }
    average
}

fn habit_named(name: &str) -> Option<Habit> {
    Habit::ALL.iter().copied().find(|it| it.name() == name)
}

impl Adjustment {
    /// What a team with it does, in plain words: those before the move's name, the name if there
    /// is one, and those after. A name is the user's text.
    pub fn phrase(&self) -> [&str; 3] {
        match self {
            Self::Tendency { name, thousandths: [from, to] } => {
                let phrases = Tendency::named(name).map(|it| it.row().phrases);
                [phrases.map_or("plays differently", |it| it[usize::from(to > from)]), "", ""]
            }
            Self::Habit { habit, with } => {
                let [before, after] = habit_named(habit).map_or(["plays ", ""], Habit::phrase);
                [before, with, after]
            }
        }
    }
}

impl Tactic {
    pub(super) fn new(chosen: Vec<(Chosen, f64)>, start: &Style, playbook: &Playbook) -> Self {
        let thousandths = |value: f32| (value * 1000.0).round() as i32;
        let changes = chosen.into_iter().map(|(chosen, gain)| {
            let adjustment = match chosen {
                Chosen::Tendency(tendency, value) => Adjustment::Tendency {
                    name: tendency.row().name.to_owned(),
                    thousandths: [start[tendency], value].map(thousandths),
                },
                Chosen::Habit((id, habit)) => Adjustment::Habit {
                    habit: habit.name().to_owned(),
                    with: playbook[id].name.clone(),
                },
            };
            (adjustment, (gain * 1000.0).round() as u32)
        });
        let mut changes: Vec<_> = changes.filter(|it| it.1 > 0).collect();
        changes.sort_by_key(|it| std::cmp::Reverse(it.1));
        Self(changes)
    }

    /// `start` with these changes. A habit with a move that the playbook lacks is left out.
    pub fn apply(&self, start: &Style, playbook: &Playbook) -> Style {
        let mut style = start.clone();
        for (adjustment, _) in &self.0 {
            match adjustment {
                Adjustment::Tendency { name, thousandths: [_, to] } => {
                    if let Some(tendency) = Tendency::named(name) {
                        let row = tendency.row();
                        style[tendency] = (*to as f32 / 1000.0).clamp(row.low, row.high);
                    }
                }
                Adjustment::Habit { habit, with } => {
                    style.habits.extend(playbook.find(with).zip(habit_named(habit)));
                }
            }
        }
        style
    }

    /// The few changes that account for most of its gain.
    pub fn main_changes(&self) -> impl Iterator<Item = &Adjustment> {
        let least = self.0.first().map_or(0, |it| it.1 / WORTH_TELLING);
        self.0.iter().take(MOST_TOLD).filter(move |it| it.1 >= least).map(|it| &it.0)
    }
}
