//! Decides whether each edited cell means its category's value or its move's own.

use setpiece_analysis::{TimingField, Truncated};
use setpiece_playbook::{Named, Playbook};

use crate::amount::Amount;
use crate::columns::SheetColumn;
use crate::import::balance_file::TimingSlot;
use crate::import::merge::MoveRequest;
use crate::remark::{Refusal, Remark, some_of};
use crate::shared_timing::{commonest, not_shared};
use crate::table::Sheet;

/// A value that the playbook must end up with.
#[derive(Clone, Copy)]
pub(crate) struct TimingTarget<'a> {
    pub slot: TimingSlot<'a>,
    pub amount: &'a Amount,
    /// The position of a move that has this value once the target is met.
    pub example_move: usize,
}

pub(crate) fn targets<'a>(
    sheet: &Sheet,
    playbook: &'a Playbook,
    requests: &'a [MoveRequest<'a>],
) -> Result<Vec<TimingTarget<'a>>, Refusal> {
    let (mut targets, mut problems) = (Vec::new(), Vec::new());
    for (index, category) in playbook.categories().iter().enumerate() {
        let members: Vec<_> =
            (0..requests.len()).filter(|&at| requests[at].category.index() == index).collect();
        for &field in TimingField::ALL {
            // A move that changes category leaves its untouched timing behind.
            let mut voters = members.clone();
            voters.retain(|&at| {
                !requests[at].changes_category() || requests[at].edit(field).is_some()
            });
            let vote = CategoryVote { requests, field, now: field.of_category(category) };
            let winner = match field.own_table() {
                Some(_) => vote.majority(&voters, members.len()),
                None => vote.unanimous(sheet, &category.name, &voters, &mut problems),
            };
            let slot = TimingSlot::Shared(&category.name, field);
            targets.extend(winner.and_then(|at| target(requests, slot, at)));
        }
    }
    for (at, request) in requests.iter().enumerate() {
        let own = |field| target(requests, TimingSlot::Own(request.each.name, field), at);
        targets.extend(TimingField::OWN.into_iter().filter_map(own));
    }
    Refusal::if_any(&mut problems).map(|()| targets)
}

fn target<'a>(
    requests: &'a [MoveRequest<'a>],
    slot: TimingSlot<'a>,
    example_move: usize,
) -> Option<TimingTarget<'a>> {
    Some(TimingTarget { slot, amount: requests[example_move].edit(slot.field())?, example_move })
}

/// One category's rows on one of its values.
struct CategoryVote<'a> {
    requests: &'a [MoveRequest<'a>],
    field: TimingField,
    now: f64,
}

impl CategoryVote<'_> {
    fn value(&self, at: usize) -> f64 {
        self.requests[at].edit(self.field).map_or(self.now, |amount| amount.value)
    }

    fn is_edited(&self, at: usize) -> bool {
        self.requests[at].edit(self.field).is_some()
    }

    /// The row that gives the category its value, if every row that follows it was edited.
    fn majority(&self, voters: &[usize], members: usize) -> Option<usize> {
        let mut followers = voters.to_vec();
        followers.retain(|&at| !self.field.is_in(self.requests[at].each.overrides));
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
        category: &str,
        voters: &[usize],
        problems: &mut Vec<Remark>,
    ) -> Option<usize> {
        let absent: Vec<_> = voters.iter().filter(|&&at| self.requests[at].row.is_none()).collect();
        let shared = match absent.is_empty() {
            true => commonest(voters.iter().map(|&at| self.value(at)), Some(self.now))?.0,
            false => self.now,
        };
        for &at in voters.iter().filter(|&&at| self.value(at) != shared) {
            let request = &self.requests[at];
            let mut problem =
                not_shared(request.each.name, category, self.field, [self.value(at), shared]);
            if !absent.is_empty() {
                let names =
                    some_of(absent.iter().map(|&&at| Truncated(self.requests[at].each.name)));
                problem = problem.help(format!("to change the category, add rows for {names}"));
            }
            problems.extend(
                request.row.map(|row| sheet.at(row, SheetColumn::Timing(self.field), problem)),
            );
        }
        voters.iter().copied().find(|&at| self.is_edited(at))
    }
}
