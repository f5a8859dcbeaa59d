//! Sends each member the match as a delta against the newest snapshot that they have acknowledged.

use std::collections::BTreeMap;
use std::ops::Range;

use setpiece_protocol::limits::{HISTORY, SNAPSHOT_INTERVAL};
use setpiece_protocol::wire::Stamp;
use setpiece_protocol::wire::cues::CueUpdate;
use setpiece_protocol::{Member, PeerId, wire};
use setpiece_sim::{PlayerId, State};

use super::input_queue::InputQueue;
use super::{MatchView, Replicator};
use crate::room_io::{PeerOutput, RoomOutputs};

pub(super) type Viewers = BTreeMap<PeerId, Viewer>;

/// What one member of the room is known to hold.
#[derive(Debug, Default)]
pub(super) struct Viewer {
    acknowledged: Option<Stamp>,
    spotlight: Option<PlayerId>,
}

/// The shared part of one snapshot, encoded once for each baseline that anyone holds.
#[derive(Debug, Default)]
pub(super) struct DeltaCache {
    bytes: Vec<u8>,
    /// Each baseline's age in ticks, or zero for none, and where its delta is.
    by_age: Vec<(u8, Range<usize>)>,
}

impl DeltaCache {
    fn clear(&mut self) {
        self.bytes.clear();
        self.by_age.clear();
    }

    fn get_or_encode(&mut self, now: MatchView<'_>, age: u8, base: Option<&State>) -> &[u8] {
        let cached = self.by_age.iter().find(|it| it.0 == age).map(|it| it.1.clone());
        let range = cached.unwrap_or_else(|| {
            let start = self.bytes.len();
            wire::write_snapshot(now.stamp, age, &mut self.bytes, |out| {
                now.game.write_shared(now.state, base, out)
            });
            self.by_age.push((age, start..self.bytes.len()));
            start..self.bytes.len()
        });
        &self.bytes[range]
    }
}

impl Replicator {
    /// Forgets what a peer held, so that it gets a full state if it comes back.
    pub fn forget(&mut self, peer: PeerId) {
        self.viewers.remove(&peer);
    }

    pub fn acknowledge(&mut self, peer: PeerId, stamp: Stamp) {
        if self.history.get(stamp).is_some() {
            let held = &mut self.viewers.entry(peer).or_default().acknowledged;
            if held.is_none_or(|held| held.tick < stamp.tick) {
                *held = Some(stamp);
            }
        }
    }

    /// On a snapshot's tick, gives each connected member one datagram.
    pub fn send_snapshots(
        &mut self,
        now: MatchView<'_>,
        queues: &mut [Option<InputQueue>],
        members: &[Member],
        out: &mut RoomOutputs,
    ) {
        let MatchView { game, state, setup, stamp } = now;
        if stamp.tick % SNAPSHOT_INTERVAL != 0 {
            return;
        }
        self.history.record(stamp, state);
        self.poses.encode();
        self.deltas.clear();
        let spotlight = self.poses.spotlight(state);
        for member in members.iter().filter(|member| !member.away) {
            let viewer = self.viewers.entry(member.peer).or_default();
            if std::mem::replace(&mut viewer.spotlight, spotlight) != spotlight {
                out.send(member.peer, &CueUpdate::Spotlight(spotlight.map(|player| player.0)));
            }

            let is_usable =
                |held: &Stamp| held.epoch == stamp.epoch && stamp.tick - held.tick <= HISTORY;
            let held = viewer.acknowledged.filter(is_usable);
            let base = held.and_then(|held| self.history.get(held));
            let age = held.zip(base).map_or(0, |(held, _)| (stamp.tick - held.tick) as u8);

            let start = out.bytes.len();
            out.bytes.extend_from_slice(self.deltas.get_or_encode(now, age, base));
            let player = setup.player(member.peer);
            if let Some(player) = player
                && let Some(queue) = &mut queues[player.index()]
            {
                wire::write_own(stamp.tick, queue.feedback(stamp.tick), &mut out.bytes, |bytes| {
                    game.write_own(state, base, player, bytes);
                });
            }
            self.poses.append_visible(player, state, &mut out.bytes, start);
            out.push(member.peer, PeerOutput::Datagram(start..out.bytes.len()));
        }
    }
}
