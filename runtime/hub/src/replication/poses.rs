//! Passes each player's cosmetic pose on to those who can see it.

use std::ops::Range;

use setpiece_protocol::limits::{MAX_DATAGRAM_BYTES, POSE_RANGE};
use setpiece_protocol::wire::{Bend, JOINTS, PoseUpdate};
use setpiece_sim::{Event, Phase, PlayerId, Restart, State};

#[derive(Debug)]
pub(super) struct PoseRelay {
    /// For each player, the joints that have not been passed on yet.
    waiting: Vec<[Option<Bend>; JOINTS]>,
    /// This snapshot's frames, each encoded once, and the range of each player's.
    frames: Vec<u8>,
    index: Vec<(PlayerId, Range<usize>)>,
    scorer: Option<PlayerId>,
    /// An official's choice for the spotlight.
    pub chosen: Option<PlayerId>,
}

impl PoseRelay {
    pub fn new(players: usize) -> Self {
        let (frames, index, scorer, chosen) = Default::default();
        Self { waiting: vec![[None; JOINTS]; players], frames, index, scorer, chosen }
    }

    pub fn receive(&mut self, player: PlayerId, pose: &PoseUpdate) {
        for &(joint, bend) in &pose.joints {
            self.waiting[player.index()][usize::from(joint)] = Some(bend);
        }
    }

    pub fn note_scorer(&mut self, events: &[Event]) {
        for event in events {
            if let Event::Goal { by, .. } = event {
                self.scorer = by.map(|play| play.player);
            }
        }
    }

    /// The player whom everyone sees, however far away.
    pub fn spotlight(&self, state: &State) -> Option<PlayerId> {
        match state.phase() {
            Phase::Goal { .. } => self.scorer.or(self.chosen),
            Phase::Restart(piece) if piece.kind == Restart::Penalty => Some(piece.taker),
            _ => self.chosen,
        }
    }

    /// Makes the frames for one snapshot.
    pub fn encode(&mut self) {
        self.frames.clear();
        self.index.clear();
        for (player, waiting) in (0..).map(PlayerId).zip(&mut self.waiting) {
            let start = self.frames.len();
            while let Some(pose) = PoseUpdate::take(Some(player), waiting, 0) {
                pose.write(&mut self.frames);
            }
            if self.frames.len() > start {
                self.index.push((player, start..self.frames.len()));
            }
        }
    }

    /// Adds the frames that a player, or a watcher, is to see to the datagram at `out[start..]`.
    /// Any that do not fit are dropped, since their senders repeat them.
    pub fn append_visible(
        &self,
        viewer: Option<PlayerId>,
        state: &State,
        out: &mut Vec<u8>,
        start: usize,
    ) {
        for &(player, ref frames) in &self.index {
            let sees = viewer.is_none_or(|viewer| {
                let apart = state[viewer].body.position.distance(state[player].body.position);
                viewer != player && (apart <= POSE_RANGE || self.spotlight(state) == Some(player))
            });
            if sees && out.len() - start + frames.len() <= MAX_DATAGRAM_BYTES {
                out.extend_from_slice(&self.frames[frames.clone()]);
            }
        }
    }
}
