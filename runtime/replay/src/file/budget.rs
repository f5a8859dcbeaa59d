//! Keeps a recording within what a reader accepts, so that a match with very many events still plays.

use crate::EventKind;

/// The events and the sounds that a file can still take.
#[derive(Debug)]
pub(super) struct EventBudget {
    events: usize,
    sounds: usize,
    /// How many events are kept back for goals and calls. The start of a move cannot use these.
    reserve: usize,
}

impl EventBudget {
    pub fn new(most: usize) -> Self {
        Self { events: most, sounds: most, reserve: most / 4 }
    }

    /// Counts an event, and says whether it fits.
    pub fn take_event(&mut self, kind: EventKind) -> bool {
        let fits = self.events > if kind == EventKind::Move { self.reserve } else { 0 };
        self.events -= usize::from(fits);
        fits
    }

    /// Counts a sound, and says whether it fits.
    pub fn take_sound(&mut self) -> bool {
        let fits = self.sounds > 0;
        self.sounds -= usize::from(fits);
        fits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_moves_leaves_room_for_goals_and_nothing_passes_the_limit() {
        let mut budget = EventBudget::new(100);
        let mut kept = |kind| (0..1000).filter(|_| budget.take_event(kind)).count();
        assert_eq!([kept(EventKind::Move), kept(EventKind::Goal)], [75, 25]);
        assert_eq!((0..1000).filter(|_| budget.take_sound()).count(), 100);
    }
}
