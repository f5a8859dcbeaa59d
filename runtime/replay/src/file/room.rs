//! Keeps a recording within what a reader accepts, so that a frantic match still plays.

use crate::EventKind;

/// The events and the sounds that a file can still take.
#[derive(Debug)]
pub(super) struct Room {
    events: usize,
    sounds: usize,
    /// The last of the events, which moves may not take from the goals and the calls.
    reserve: usize,
}

impl Room {
    pub fn new(most: usize) -> Self {
        Self { events: most, sounds: most, reserve: most / 4 }
    }

    /// Takes the room for an event, if there is any.
    pub fn for_event(&mut self, kind: EventKind) -> bool {
        let fits = self.events > if kind == EventKind::Move { self.reserve } else { 0 };
        self.events -= usize::from(fits);
        fits
    }

    /// Takes the room for a sound, if there is any.
    pub fn for_sound(&mut self) -> bool {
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
        let mut room = Room::new(100);
        let mut kept = |kind| (0..1000).filter(|_| room.for_event(kind)).count();
        assert_eq!([kept(EventKind::Move), kept(EventKind::Goal)], [75, 25]);
        assert_eq!((0..1000).filter(|_| room.for_sound()).count(), 100);
    }
}
