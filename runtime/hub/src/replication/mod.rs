//! The server's half of the netcode: inputs and claims in, and snapshots, poses and cues out.

mod claims;
mod cues;
mod datagram;
mod history;
mod input_queue;
mod poses;
mod snapshots;

use setpiece_playbook::Ticks;
use setpiece_protocol::limits::SNAPSHOT_INTERVAL;
use setpiece_protocol::wire::{MatchSetup, PoseUpdate, Stamp};
use setpiece_protocol::{RoomId, wire};
use setpiece_sim::{Event, Game, Play, PlayerId, Ruling, State};

use self::claims::{ClaimContext, ClaimResult, ClaimValidator};
pub(crate) use self::datagram::DatagramMessage;
use self::history::SnapshotHistory;
pub(crate) use self::input_queue::InputQueue;
use self::poses::PoseRelay;
use self::snapshots::{DeltaCache, Viewers};
use crate::room_io::{PeerOutput, RoomOutputs};
use crate::{HubEvent, InputCounts};

/// A match between two steps.
#[derive(Clone, Copy)]
pub(crate) struct MatchView<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub setup: &'a MatchSetup,
    pub stamp: Stamp,
}

/// What one match has sent to its room, and what its members are known to hold.
#[derive(Debug)]
pub(crate) struct Replicator {
    room: RoomId,
    history: SnapshotHistory,
    viewers: Viewers,
    deltas: DeltaCache,
    /// By position in the line-up.
    validators: Vec<ClaimValidator>,
    poses: PoseRelay,
    /// Encoded events that wait to share a packet with the next snapshot.
    events: Vec<u8>,
}

impl Replicator {
    pub fn new(room: RoomId, players: usize) -> Self {
        Self {
            room,
            history: SnapshotHistory::new(),
            viewers: Viewers::new(),
            deltas: DeltaCache::default(),
            validators: vec![ClaimValidator::new(); players],
            poses: PoseRelay::new(players),
            events: Vec::new(),
        }
    }

    pub fn pose(&mut self, player: PlayerId, pose: &PoseUpdate) {
        self.poses.receive(player, pose);
    }

    /// Adds the denials and late presses for the tick whose inputs have just been taken.
    pub fn validate_claims(
        &mut self,
        MatchView { game, state, setup, stamp: now }: MatchView<'_>,
        queues: &[Option<InputQueue>],
        counts: &mut InputCounts,
        rulings: &mut Vec<Ruling>,
        out: &mut RoomOutputs,
    ) {
        for (at, (queue, validator)) in queues.iter().zip(&mut self.validators).enumerate() {
            let (Some(queue), player) = (queue, PlayerId(at as u8)) else { continue };
            if let Some((id, ticks)) = queue.late_press()
                && !state[player].is_keeper()
                && game.can_start(state, player, id)
                && validator.take_grace(now.tick)
            {
                rulings.push(Ruling::LatePress { play: Play { player, id }, ticks });
                counts.graced += 1;
            }

            // A claim that came late can deny nothing, but it is validated like any other.
            for tick in queue.late_ticks().chain([now.tick]) {
                let intent = queue.get(tick).filter(|intent| intent.epoch == now.epoch);
                let Some(claim) = intent.and_then(|intent| intent.claim) else { continue };
                let context = ClaimContext { game, history: &self.history, queue, player };
                let result = validator.validate(claim, Stamp { tick, ..now }, now.tick, context);
                counts.claims += u64::from(result != ClaimResult::Unknown);
                if let ClaimResult::Drifted { studs: drift, flagged } = result {
                    if tick == now.tick {
                        rulings.push(Ruling::Deny(player));
                        counts.denied += 1;
                    }
                    let (room, peer, tick) = (self.room, setup.lineup[at].peer, Ticks(tick as u32));
                    out.push(peer, PeerOutput::DriftWarning { flagged });
                    out.events.push(HubEvent::Drift { room, peer, tick, drift, flagged });
                }
            }
        }
    }

    /// Takes the events of the tick `at`, and adds them to `news` if a snapshot follows.
    pub fn on_step(&mut self, at: Stamp, events: &[Event], is_over: bool, update: &mut Vec<u8>) {
        if !events.is_empty() {
            self.poses.note_scorer(events);
            wire::write_events(at, events, &mut self.events);
        }
        if is_over || (at.tick + 1) % SNAPSHOT_INTERVAL == 0 {
            update.append(&mut self.events);
        }
    }
}
