//! The client's calls in a training room, and the slower clock that slow motion runs on.

use std::time::Duration;

use setpiece_protocol::close::Violation;
use setpiece_protocol::wire::control::Control;
use setpiece_protocol::wire::training::{Sketch, TrainingNews, TrainingRequest};
use setpiece_protocol::{Refusal, Training};
use setpiece_sim::training::{Edit, EditError, PieceId};

use super::{Client, Event};

/// Turns the caller's time into the match's.
///
/// In slow motion the server's ticks are longer and nothing else changes. On this clock they are
/// as long as ever, so prediction, interpolation and the steering of inputs need not know.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    slowdown: u32,
    /// The caller's time and the match's, when the pace last changed.
    since: [Duration; 2],
}

impl Default for Pace {
    fn default() -> Self {
        Self { slowdown: 1, since: [Duration::ZERO; 2] }
    }
}

impl Pace {
    pub fn in_match(self, now: Duration) -> Duration {
        self.since[1] + now.saturating_sub(self.since[0]) / self.slowdown
    }

    pub fn outside(self, time: Duration) -> Duration {
        self.since[0] + time.saturating_sub(self.since[1]) * self.slowdown
    }
}

impl Client {
    /// The training session that is running, if this room has one.
    pub fn training(&self) -> Option<&Training> {
        self.play.as_ref()?.schedule.training()
    }

    /// Queues an edit. The answer is [`Event::Edited`] or [`Event::Refused`].
    pub fn edit(&mut self, edit: &Edit) {
        let bytes;
        let request = match edit {
            Edit::Place(pieces) => {
                TrainingRequest::Place(pieces.iter().map(Sketch::from).collect())
            }
            Edit::Change(pieces) => {
                TrainingRequest::Change(pieces.iter().map(Sketch::from).collect())
            }
            Edit::Remove(ids) => TrainingRequest::Remove(ids.iter().map(|id| id.0).collect()),
            Edit::Load(routine) => {
                bytes = routine.to_bytes();
                TrainingRequest::Load(&bytes)
            }
            Edit::Undo => TrainingRequest::Undo,
            Edit::Redo => TrainingRequest::Redo,
            _ => return self.events.push(Event::Refused(Refusal::BadEdit)),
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
        let play = self.play.as_mut().filter(|play| play.schedule.training().is_some());
        let play = play.ok_or(Violation::Unexpected("no training is on"))?;
        match TrainingNews::decode(payload)? {
            TrainingNews::Session(training) => play.schedule.set_training(training),
            TrainingNews::Edited { pieces, displaced } => {
                let pieces = pieces.into_iter().map(PieceId).collect();
                self.events.push(Event::Edited { pieces, displaced });
            }
        }
        self.keep_pace();
        Ok(())
    }

    /// Makes the match's clock run as the session's does, from where it has got to.
    pub(super) fn keep_pace(&mut self) {
        let slowdown = self.training().map_or(1, |training| training.slowdown.into());
        let since = [self.advanced_at, self.pace.in_match(self.advanced_at)];
        if slowdown != self.pace.slowdown {
            self.pace = Pace { slowdown, since };
        }
    }
}
