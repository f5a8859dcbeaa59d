//! The client's calls in a training room.

use setpiece_protocol::wire::{ControlMessage, TrainingRequest, TrainingUpdate, UncheckedPiece};
use setpiece_protocol::{Refusal, Training, Violation};
use setpiece_sim::training::{EditError, PieceId, RoutineEdit};

use crate::{ClientCore, Event};

impl ClientCore {
    /// The training session that is running, if this room has one.
    pub fn training(&self) -> Option<&Training> {
        self.running.as_ref()?.schedule.training()
    }

    /// Queues an edit. The answer is [`Event::Edited`] or [`Event::Refused`].
    pub fn edit(&mut self, edit: &RoutineEdit) {
        let bytes;
        let request = match edit {
            RoutineEdit::Place(pieces) => {
                TrainingRequest::Place(pieces.iter().map(UncheckedPiece::from).collect())
            }
            RoutineEdit::Change(pieces) => {
                TrainingRequest::Change(pieces.iter().map(UncheckedPiece::from).collect())
            }
            RoutineEdit::Remove(ids) => {
                TrainingRequest::Remove(ids.iter().map(|id| id.0).collect())
            }
            RoutineEdit::Load(routine) => {
                bytes = routine.to_bytes();
                TrainingRequest::Load(&bytes)
            }
            RoutineEdit::Undo => TrainingRequest::Undo,
            RoutineEdit::Redo => TrainingRequest::Redo,
        };
        if request.check().is_ok() {
            self.outbox.send(&request);
        } else {
            // The server takes a list that is longer than any routine for a broken client.
            self.events.push(Event::Refused(Refusal::Edit(EditError::Full)));
        }
    }

    /// Asks for the session to run this many times slower than life.
    pub fn set_slowdown(&mut self, slowdown: u8) {
        self.outbox.send(&TrainingRequest::Slowdown(slowdown.into()));
    }

    /// Asks for the ball at this player's feet.
    pub fn fetch_ball(&mut self) {
        self.outbox.send(&TrainingRequest::FetchBall);
    }

    pub(super) fn on_training(&mut self, payload: &[u8]) -> Result<(), Violation> {
        let running = self.running.as_mut().filter(|running| running.schedule.training().is_some());
        let running = running.ok_or(Violation::Unexpected("no training is on"))?;
        match TrainingUpdate::decode(payload)? {
            TrainingUpdate::Session(training) => running.schedule.set_training(training),
            TrainingUpdate::Edited { pieces, displaced } => {
                let pieces = pieces.into_iter().map(PieceId).collect();
                self.events.push(Event::Edited { pieces, displaced });
            }
        }
        self.follow_slowdown();
        Ok(())
    }

    /// Makes the match's clock run as the session's does, from where it has got to.
    pub(super) fn follow_slowdown(&mut self) {
        let slowdown = self.training().map_or(1, |training| training.slowdown.into());
        self.slow_motion.set_pace(slowdown, self.is_paused(), self.advanced_at);
    }
}
