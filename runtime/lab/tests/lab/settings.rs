//! Every value that a designer can set, found from the playbook's own tables of keys.

use setpiece_playbook::check::{move_faults, rule_faults};
use setpiece_playbook::limits::{COOLDOWN, DURATION, FREQUENCY};
use setpiece_playbook::settings::{JOINT, KeySpec, KeyTable, Range, Shape, Value};
use setpiece_playbook::{Category, Draft, Hertz, Micros, Named};

/// A table of a draft.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SettingTable {
    Timing(Category),
    Rules(&'static str),
    Form(usize),
    Action(usize),
}

/// One value of a draft.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub location: SettingTable,
    key: &'static str,
    /// For a key that holds rows, which row and which of its keys.
    cell: Option<(usize, &'static KeySpec)>,
    /// Whether it has a least and a greatest value.
    pub is_number: bool,
}

fn table(draft: &mut Draft, location: SettingTable) -> Option<&mut dyn KeyTable> {
    match location {
        SettingTable::Timing(_) => None,
        SettingTable::Rules(name) => draft.rules.section_mut(name),
        SettingTable::Form(at) => Some(&mut draft.moves[at].form),
        SettingTable::Action(at) => Some(draft.moves[at].action.table_mut()),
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

impl Setting {
    pub fn all(draft: &Draft) -> Vec<Self> {
        let mut settings = Vec::new();
        for &category in Category::ALL {
            let location = SettingTable::Timing(category);
            let keys = ["cooldown", "duration", "frequency"];
            settings.extend(keys.map(|key| Self { location, key, cell: None, is_number: true }));
        }
        let sections = draft.rules.sections().into_iter().map(|each| SettingTable::Rules(each.0));
        let moves = (0..draft.moves.len())
            .flat_map(|at| [SettingTable::Form(at), SettingTable::Action(at)]);
        let mut copy = draft.clone();
        for location in sections.chain(moves) {
            for (key, now) in table(&mut copy, location).unwrap().entries() {
                let setting = |cell, shape| {
                    let is_number = matches!(shape, Shape::Number(_) | Shape::Angles);
                    Self { location, key: key.name, cell, is_number }
                };
                match (key.shape, now) {
                    (Shape::Rows(columns), Value::Rows(rows)) => {
                        let cells = (0..rows.len())
                            .flat_map(|row| columns.iter().map(move |column| (row, column)));
                        settings.extend(cells.map(|cell| setting(Some(cell), cell.1.shape)));
                    }
                    (shape, _) => settings.push(setting(None, shape)),
                }
            }
        }
        settings
    }

    /// Its key, without the move or the row that it is in.
    pub fn name(&self) -> String {
        let key = self.cell.map_or(self.key.to_owned(), |it| format!("{}.{}", self.key, it.1.name));
        if let SettingTable::Rules(section) = self.location {
            format!("{section}.{key}")
        } else {
            key
        }
    }

    /// Sets it, from its least value at 0 to its greatest at 1.
    pub fn set(&self, draft: &mut Draft, share: f32) {
        if let SettingTable::Timing(category) = self.location {
            let timing = draft.timing_mut(category);
            match self.key {
                "cooldown" => timing.cooldown = Micros::from_seconds(along(COOLDOWN, share)),
                "duration" => timing.duration = Micros::from_seconds(along(DURATION, share)),
                _ => timing.frequency = Hertz::new(along(FREQUENCY, share)),
            }
            return;
        }
        let table = table(draft, self.location).unwrap();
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

    /// The positions of the moves that it affects. A rule has none of its own.
    pub fn moves(&self, draft: &Draft) -> Vec<usize> {
        match self.location {
            SettingTable::Rules(_) => Vec::new(),
            SettingTable::Form(at) | SettingTable::Action(at) => vec![at],
            SettingTable::Timing(category) => {
                (0..draft.moves.len()).filter(|&at| draft.moves[at].category == category).collect()
            }
        }
    }

    /// Whether the compiler and the loader accept what it affects.
    pub fn is_accepted(&self, draft: &Draft) -> bool {
        let is_sound = |at: usize| {
            let each = &draft.moves[at];
            let duration = draft.timing(each.category).duration.ticks();
            move_faults(&each.form, &each.action, Some(duration)).is_empty()
        };
        rule_faults(&draft.rules).is_empty() && self.moves(draft).into_iter().all(is_sound)
    }
}
