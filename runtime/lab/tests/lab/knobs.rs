//! Every value that a designer can set, found from the playbook's own tables of keys.

use setpiece_playbook::check::{move_faults, rule_faults};
use setpiece_playbook::limits::{COOLDOWN, DURATION, FREQUENCY};
use setpiece_playbook::settings::{JOINT, Key, Range, Shape, Table, Value};
use setpiece_playbook::{Category, Draft, Hertz, Micros, Named};

/// A table of a draft.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    Timing(Category),
    Rules(&'static str),
    Form(usize),
    Action(usize),
}

/// One value of a draft.
#[derive(Clone, Copy, Debug)]
pub struct Knob {
    pub home: Home,
    key: &'static str,
    /// For a key that holds rows, which row and which of its keys.
    cell: Option<(usize, &'static Key)>,
    /// Whether it has a least and a greatest value.
    pub is_number: bool,
}

fn table(draft: &mut Draft, home: Home) -> Option<&mut dyn Table> {
    match home {
        Home::Timing(_) => None,
        Home::Rules(name) => draft.rules.section_mut(name),
        Home::Form(at) => Some(&mut draft.moves[at].form),
        Home::Action(at) => Some(draft.moves[at].action.table_mut()),
    }
}

fn along(range: Range, share: f32) -> f64 {
    range.min * f64::from(1.0 - share) + range.max * f64::from(share)
}

/// The value of a shape that is `share` of the way from its first to its last.
fn value(shape: Shape, share: f32) -> Option<Value> {
    let nth = |count: usize| ((count as f32 * share) as usize).min(count - 1);
    Some(match shape {
        Shape::Number(range) => Value::Number(along(range, share) as f32),
        Shape::Angles => Value::Angles([along(JOINT, share) as f32; 2]),
        Shape::Flag => Value::Flag(share > 0.5),
        Shape::Choice(names) => Value::Choice(nth(names.len()) as u8),
        Shape::Set(names) if share < 1.0 => Value::Set(1 << nth(names.len())),
        Shape::Set(names) => Value::Set((1 << names.len()) - 1),
        _ => return None,
    })
}

impl Knob {
    pub fn all(draft: &Draft) -> Vec<Self> {
        let mut knobs = Vec::new();
        for &category in Category::ALL {
            let home = Home::Timing(category);
            let keys = ["cooldown", "duration", "frequency"];
            knobs.extend(keys.map(|key| Self { home, key, cell: None, is_number: true }));
        }
        let sections = draft.rules.sections().into_iter().map(|each| Home::Rules(each.0));
        let moves = (0..draft.moves.len()).flat_map(|at| [Home::Form(at), Home::Action(at)]);
        let mut copy = draft.clone();
        for home in sections.chain(moves) {
            for (key, now) in table(&mut copy, home).unwrap().entries() {
                let knob = |cell, shape| {
                    let is_number = matches!(shape, Shape::Number(_) | Shape::Angles);
                    Self { home, key: key.name, cell, is_number }
                };
                match (key.shape, now) {
                    (Shape::Rows(columns), Value::Rows(rows)) => {
                        let cells = (0..rows.len())
                            .flat_map(|row| columns.iter().map(move |column| (row, column)));
                        knobs.extend(cells.map(|cell| knob(Some(cell), cell.1.shape)));
                    }
                    (shape, _) => knobs.push(knob(None, shape)),
                }
            }
        }
        knobs
    }

    /// Its key, without the move or the row that it is in.
    pub fn name(&self) -> String {
        let key = self.cell.map_or(self.key.to_owned(), |it| format!("{}.{}", self.key, it.1.name));
        if let Home::Rules(section) = self.home { format!("{section}.{key}") } else { key }
    }

    /// Sets it, from its least value at 0 to its greatest at 1.
    pub fn turn(&self, draft: &mut Draft, share: f32) {
        if let Home::Timing(category) = self.home {
            let timing = draft.timing_mut(category);
            match self.key {
                "cooldown" => timing.cooldown = Micros::from_seconds(along(COOLDOWN, share)),
                "duration" => timing.duration = Micros::from_seconds(along(DURATION, share)),
                _ => timing.frequency = Hertz::new(along(FREQUENCY, share)),
            }
            return;
        }
        let table = table(draft, self.home).unwrap();
        let (key, now) = table.entries().into_iter().find(|it| it.0.name == self.key).unwrap();
        let new = match (self.cell, now) {
            (Some((row, column)), Value::Rows(mut rows)) => value(column.shape, share).map(|new| {
                rows[row].push((column, new));
                Value::Rows(rows)
            }),
            _ => value(key.shape, share),
        };
        new.into_iter().for_each(|new| table.set(key, new));
    }

    /// The positions of the moves that it has a bearing on. A rule has none of its own.
    pub fn moves(&self, draft: &Draft) -> Vec<usize> {
        match self.home {
            Home::Rules(_) => Vec::new(),
            Home::Form(at) | Home::Action(at) => vec![at],
            Home::Timing(category) => {
                (0..draft.moves.len()).filter(|&at| draft.moves[at].category == category).collect()
            }
        }
    }

    /// Whether the compiler and the loader accept what it has a bearing on.
    pub fn is_accepted(&self, draft: &Draft) -> bool {
        let is_sound = |at: usize| {
            let each = &draft.moves[at];
            let duration = draft.timing(each.category).duration.ticks();
            move_faults(&each.form, &each.action, Some(duration)).is_empty()
        };
        rule_faults(&draft.rules).is_empty() && self.moves(draft).into_iter().all(is_sound)
    }
}
