//! A ball meeting the pieces of a training routine.

use super::Scene;
use crate::Event;
use crate::training::{Routine, first_hit};

impl Scene<'_> {
    /// Plays the ball up to the first piece that it meets within `ticks`, if there is one.
    #[cold]
    pub(super) fn meet_piece(&mut self, routine: &Routine, ticks: f32) -> bool {
        let (ground, moment) = ((self.game, routine, &*self.drill), (self.tick.0, self.now));
        let Some(hit) = first_hit(ground, moment, self.ball, ticks) else { return false };
        if !self.contest(hit.after) {
            self.travel(hit.after);
            let event = Event::Piece(hit.piece.id, hit.piece.kind);
            self.events.extend(hit.is_audible(self.ball).then_some(event));
            hit.rebound(self.game, self.ball, self.drill);
        }
        true
    }
}
