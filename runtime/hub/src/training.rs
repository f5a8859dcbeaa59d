//! Training rooms: each edit is paid for and checked, then made and shown to the room.

use std::time::Duration;

use setpiece_protocol::guard::Meter;
use setpiece_protocol::wire::control::Control;
use setpiece_protocol::wire::frame::Channel;
use setpiece_protocol::wire::training::{Sketch, TrainingNews, TrainingRequest};
use setpiece_protocol::{Change, PeerId, Refusal, SaveError, Slot, Training};
use setpiece_sim::training::{Edit, PieceId, Routine, RoutineEditor};

use crate::Hub;
use crate::peer::Peers;
use crate::room::Room;

/// Tokens of the training bucket that a save to a slot takes.
const SAVE_COST: u32 = 20;

impl Hub {
    pub(crate) fn on_training(
        &mut self,
        id: PeerId,
        request: &TrainingRequest<'_>,
    ) -> Result<(), Refusal> {
        let room = self.peers.get(&id).and_then(|peer| peer.room).ok_or(Refusal::NotInRoom)?;
        let answer = self.in_room(room, |room, peers, _| room.train(id, request, peers));
        if let (Some(Err(Refusal::BadEdit)), Some(peer)) = (answer, self.peers.get_mut(&id)) {
            peer.meter.reject(Channel::Training);
        }
        answer.unwrap_or(Ok(()))
    }
}

/// Charges for the routines in a save, and refuses any that is not a routine in a slot.
pub(crate) fn check_slots(
    changes: &[Change],
    meter: &mut Meter,
    now: Duration,
) -> Result<(), SaveError> {
    let mut saves = 0;
    for change in changes {
        let Change::Slot(name, Some(bytes)) = change else { continue };
        let is_slot = Slot::all().any(|slot| slot.to_string() == *name);
        if !is_slot || Routine::from_bytes(bytes).is_err() {
            return Err(SaveError::OutOfBounds(name.clone()));
        }
        saves += 1;
    }
    let is_paid = saves == 0 || meter.spend(Channel::Training, saves * SAVE_COST, now);
    if is_paid { Ok(()) } else { Err(SaveError::Busy) }
}

impl Room {
    fn train(
        &mut self,
        id: PeerId,
        request: &TrainingRequest<'_>,
        peers: &mut Peers,
    ) -> Result<(), Refusal> {
        let play = self.play.as_mut().ok_or(Refusal::NotTraining)?;
        let slowdown = play.fixture().training.as_ref().ok_or(Refusal::NotTraining)?.slowdown;
        let player = play.fixture().player(id).ok_or(Refusal::NotTraining)?;
        let pieces = |sketches: &[Sketch]| {
            let pieces: Result<_, _> = sketches.iter().map(Sketch::piece).collect();
            pieces.map_err(|_| Refusal::BadEdit)
        };
        let edit = match request {
            TrainingRequest::Place(sketches) => Edit::Place(pieces(sketches)?),
            TrainingRequest::Change(sketches) => Edit::Change(pieces(sketches)?),
            TrainingRequest::Remove(ids) => {
                Edit::Remove(ids.iter().map(|&it| PieceId(it)).collect())
            }
            TrainingRequest::Load(bytes) => {
                Edit::Load(Routine::from_bytes(bytes).map_err(|_| Refusal::BadEdit)?)
            }
            TrainingRequest::Undo => Edit::Undo,
            TrainingRequest::Redo => Edit::Redo,
            TrainingRequest::Slowdown(wanted) => {
                let wanted = wanted.number(1..=Training::MAX_SLOWDOWN);
                self.show_training(wanted.map_err(|_| Refusal::BadEdit)?, peers);
                return Ok(());
            }
            TrainingRequest::FetchBall => {
                play.fetch_ball(player);
                return Ok(());
            }
        };
        let edited = self.workshop.apply(edit, play.pitch()).map_err(Refusal::Edit)?;
        self.show_training(slowdown, peers);
        if let Some(peer) = peers.get_mut(&id) {
            let pieces = edited.pieces.iter().map(|piece| piece.0).collect();
            peer.outbox.send(&TrainingNews::Edited { pieces, displaced: edited.displaced });
        }
        Ok(())
    }

    fn show_training(&mut self, slowdown: u8, peers: &mut Peers) {
        let training = session(&self.workshop, slowdown);
        self.play.iter_mut().for_each(|play| play.set_training(&training));
        self.broadcast(&TrainingNews::Session(training).to_frame(), peers);
    }
}

pub(crate) fn session(workshop: &RoutineEditor, slowdown: u8) -> Training {
    let [undo, redo] = workshop.history().map(|edits| edits as u8);
    Training { routine: workshop.routine().clone(), slowdown, undo, redo }
}
