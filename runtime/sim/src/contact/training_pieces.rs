//! A ball meeting the pieces of a training routine.

use super::BallStep;
use crate::Event;
use crate::training::{Routine, first_hit};

impl BallStep<'_> {
    /// Plays the ball up to the first piece that it meets within `ticks`, if there is one.
    #[cold]
    pub(super) fn meet_piece(&mut self, routine: &Routine, ticks: f32) -> bool {
        let (ground, moment) =
            ((self.game, routine, &*self.routine_state), (self.tick.0, self.now));
        let Some(hit) = first_hit(ground, moment, self.ball, ticks) else { return false };
        if !self.meet_first_player(hit.after) {
            self.travel(hit.after);
            let event = Event::Piece(hit.piece.id, hit.piece.kind);
            self.events.extend(hit.is_audible(self.ball).then_some(event));
            hit.rebound(self.game, self.ball, self.routine_state);
        }
        true
    }
}
