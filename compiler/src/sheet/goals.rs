//! Decides whether each edited cell means its category's value or its move's own.

use std::collections::BTreeMap;

use setpiece_playbook::{Category, Named, Playbook};

use super::amount::{Amount, show, value_of};
use super::balance::Slot;
use super::columns::Column;
use super::lines::Line;
use super::problem::some_of;
use super::{Refusal, Remark, Sheet};
use crate::diagnostic::Shown;
use crate::read::Field;

/// A value that the playbook must end up with.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub slot: Slot<'a>,
    pub amount: &'a Amount,
    /// The position of a move that has this value once the goal is met.
    pub witness: usize,
}

pub(super) fn goals<'a>(
    sheet: &Sheet,
    playbook: &Playbook,
    lines: &'a [Line<'a>],
) -> Result<Vec<Goal<'a>>, Refusal> {
    let (mut goals, mut problems) = (Vec::new(), Vec::new());
    for &category in Category::ALL {
        let members: Vec<_> =
            (0..lines.len()).filter(|&at| lines[at].category == category).collect();
        for &field in Field::ALL {
            // A move that changes category leaves its untouched timing behind.
            let mut voters = members.clone();
            voters.retain(|&at| !lines[at].changes_category() || lines[at].edit(field).is_some());
            let vote = Vote { lines, field, now: value_of(playbook.timing(category), field) };
            let winner = match field {
                Field::Cooldown => vote.cooldown(&voters, members.len()),
                _ => vote.unanimous(sheet, category, &voters, &mut problems),
            };
            let slot = Slot::Timing(category, field);
            goals.extend(winner.and_then(|at| goal(lines, slot, at)));
        }
    }
    let own = |(at, line): (usize, &'a Line<'a>)| goal(lines, Slot::Cooldown(&line.each.name), at);
    goals.extend(lines.iter().enumerate().filter_map(own));
    Refusal::if_any(&mut problems).map(|()| goals)
}

fn goal<'a>(lines: &'a [Line<'a>], slot: Slot<'a>, witness: usize) -> Option<Goal<'a>> {
    Some(Goal { slot, amount: lines[witness].edit(slot.field())?, witness })
}

/// The value that most of `values` share, and how many do. A tie goes to `preferred`, and then to
/// the first.
pub(super) fn commonest(
    values: impl IntoIterator<Item = f64>,
    preferred: Option<f64>,
) -> Option<(f64, usize)> {
    let mut counts = BTreeMap::new();
    for (at, value) in values.into_iter().enumerate() {
        counts.entry(value.to_bits()).or_insert((value, 0, at)).1 += 1;
    }
    let rank = |&(value, count, at): &_| (count, Some(value) == preferred, usize::MAX - at);
    counts.into_values().max_by_key(rank).map(|(value, count, _)| (value, count))
}

/// Refuses a move's own duration or frequency.
pub(super) fn not_shared(name: &str, category: Category, field: Field, values: [f64; 2]) -> Remark {
    let (name, what, [own, shared]) = (Shown(name), field.name(), values.map(|it| show(field, it)));
    Remark::new(format!(
        "`{name}` has a {what} of {own}, but its category `{category}` has {shared}"
    ))
    .help(format!(
        "a category's moves share one {what}: give every `{category}` row the same, \
            or put `{name}` in another category"
    ))
}

/// One category's rows on one of its values.
struct Vote<'a> {
    lines: &'a [Line<'a>],
    field: Field,
    now: f64,
}

impl Vote<'_> {
    fn value(&self, at: usize) -> f64 {
        self.lines[at].edit(self.field).map_or(self.now, |amount| amount.value)
    }

    fn is_edited(&self, at: usize) -> bool {
        self.lines[at].edit(self.field).is_some()
    }

    /// The row that gives the category its cooldown, if every row that follows it was edited.
    fn cooldown(&self, voters: &[usize], members: usize) -> Option<usize> {
        let mut followers = voters.to_vec();
        followers.retain(|&at| !self.lines[at].each.overridden);
        if followers.is_empty() && members > 1 {
            followers = voters.to_vec();
        }
        let (value, count) = commonest(followers.iter().map(|&at| self.value(at)), None)?;
        let agrees = |at: &usize| self.is_edited(*at) && self.value(*at) == value;
        let is_shared = members == 1 || voters.iter().copied().filter(agrees).count() > 1;
        let carried = followers.iter().all(|&at| self.is_edited(at)) && count * 2 > followers.len();
        followers.into_iter().find(agrees).filter(|_| carried && is_shared)
    }

    /// A row that gives the category a new value, which every row must then have.
    fn unanimous(
        &self,
        sheet: &Sheet,
        category: Category,
        voters: &[usize],
        problems: &mut Vec<Remark>,
    ) -> Option<usize> {
        let absent: Vec<_> = voters.iter().filter(|&&at| self.lines[at].row.is_none()).collect();
        let shared = match absent.is_empty() {
            true => commonest(voters.iter().map(|&at| self.value(at)), Some(self.now))?.0,
            false => self.now,
        };
        for &at in voters.iter().filter(|&&at| self.value(at) != shared) {
            let line = &self.lines[at];
            let mut problem =
                not_shared(&line.each.name, category, self.field, [self.value(at), shared]);
            if !absent.is_empty() {
                let names = some_of(absent.iter().map(|&&at| Shown(&self.lines[at].each.name)));
                problem = problem.help(format!("to change the category, add rows for {names}"));
            }
            problems.extend(line.row.map(|row| sheet.at(row, Column::Timing(self.field), problem)));
        }
        voters.iter().copied().find(|&at| self.is_edited(at))
    }
}
