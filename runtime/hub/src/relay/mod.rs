//! The server's half of the netcode: what leaves a match for its room, and what it makes of the
//! players' claims.

mod cues;
mod history;
mod poses;
mod possession;

use std::collections::BTreeMap;
use std::ops::Range;

use setpiece_playbook::Ticks;
use setpiece_protocol::close::Violation;
use setpiece_protocol::limits::{HISTORY, SNAPSHOT_INTERVAL};
use setpiece_protocol::wire::control::Fixture;
use setpiece_protocol::wire::cues::CueNews;
use setpiece_protocol::wire::frame::{Channel, Frame};
use setpiece_protocol::wire::inputs::Inputs;
use setpiece_protocol::wire::play as wire;
use setpiece_protocol::wire::play::Stamp;
use setpiece_protocol::wire::poses::Pose;
use setpiece_protocol::{Member, PeerId, RoomId};
use setpiece_sim::{Event, Game, Play, PlayerId, Ruling, State};

use self::history::History;
use self::poses::Poses;
use self::possession::{Dossier, Evidence, Finding};
use super::HubEvent;
use super::inputs::{InputCounts, InputQueue};
use super::peer::{Peer, Peers};
use crate::journal::Journal;

/// One message in a client's datagram.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would be an allocation for every packet")]
pub(super) enum Upload {
    Inputs(Inputs),
    /// The newest snapshot that it holds.
    Ack(Stamp),
    Pose(Pose),
}

impl Upload {
    pub fn decode(Frame { channel, payload }: Frame<'_>) -> Result<Self, Violation> {
        match channel {
            Channel::Inputs => Inputs::decode(payload).map(Self::Inputs),
            Channel::Snapshot => wire::read_ack(payload).map(Self::Ack),
            Channel::Poses => Pose::decode(payload).map(Self::Pose),
            _ => Err(Violation::Unexpected("a client cannot send that in a datagram")),
        }
    }

    /// What it takes from its channel's token bucket.
    pub fn cost(&self) -> u32 {
        if let Self::Pose(pose) = self { pose.joints.len() as u32 } else { 1 }
    }
}

/// A match between two steps.
#[derive(Clone, Copy)]
pub(super) struct Moment<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub fixture: &'a Fixture,
    pub stamp: Stamp,
}

/// What one member of the room is known to hold.
#[derive(Debug, Default)]
struct Viewer {
    acknowledged: Option<Stamp>,
    spotlight: Option<PlayerId>,
}

#[derive(Debug)]
pub(super) struct Relay {
    room: RoomId,
    history: History,
    viewers: BTreeMap<PeerId, Viewer>,
    dossiers: Vec<Dossier>,
    poses: Poses,
    /// Events that wait to share a packet with the next snapshot.
    events: Vec<u8>,
    /// This snapshot, serialised once for each baseline that anyone holds.
    deltas: Vec<u8>,
    baselines: Vec<(u8, Range<usize>)>,
    datagram: Vec<u8>,
    drifts: Vec<HubEvent>,
}

impl Relay {
    pub fn new(room: RoomId, players: usize) -> Self {
        Self {
            room,
            history: History::new(),
            viewers: BTreeMap::new(),
            dossiers: vec![Dossier::new(); players],
            poses: Poses::new(players),
            events: Vec::new(),
            deltas: Vec::new(),
            baselines: Vec::new(),
            datagram: Vec::new(),
            drifts: Vec::new(),
        }
    }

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

    pub fn pose(&mut self, player: PlayerId, pose: &Pose) {
        self.poses.receive(player, pose);
    }

    /// Adds the denials and late presses for the tick whose inputs have just been taken.
    pub fn rule(
        &mut self,
        Moment { game, state, fixture, stamp: now }: Moment<'_>,
        queues: &[Option<InputQueue>],
        counts: &mut InputCounts,
        rulings: &mut Vec<Ruling>,
    ) {
        for (at, (queue, dossier)) in queues.iter().zip(&mut self.dossiers).enumerate() {
            let (Some(queue), player) = (queue, PlayerId(at as u8)) else { continue };
            if let Some((id, ticks)) = queue.late_press()
                && !state[player].is_keeper()
                && game.can_start(state, player, id)
                && dossier.take_grace(now.tick)
            {
                rulings.push(Ruling::LatePress { play: Play { player, id }, ticks });
                counts.graced += 1;
            }

            // A claim that came late can deny nothing, but it is judged like any other.
            for tick in queue.late_ticks().chain([now.tick]) {
                let intent = queue.get(tick).filter(|intent| intent.epoch == now.epoch);
                let Some(claim) = intent.and_then(|intent| intent.claim) else { continue };
                let case = Evidence { game, history: &self.history, queue, player };
                let finding = dossier.judge(claim, Stamp { tick, ..now }, now.tick, case);
                counts.claims += u64::from(finding != Finding::Unknown);
                if let Finding::Drifted { studs: drift, flagged } = finding {
                    if tick == now.tick {
                        rulings.push(Ruling::Deny(player));
                        counts.denied += 1;
                    }
                    let (room, peer, tick) =
                        (self.room, fixture.lineup[at].peer, Ticks(tick as u32));
                    self.drifts.push(HubEvent::Drift { room, peer, tick, drift, flagged });
                }
            }
        }
    }

    /// Hands over what the operator should know of the claims that have been judged.
    pub fn report(&mut self, peers: &mut Peers, events: &mut Journal) {
        for event in self.drifts.drain(..) {
            if let HubEvent::Drift { peer, flagged, .. } = event
                && let Some(account) = peers.get_mut(&peer).and_then(Peer::account_mut)
            {
                account.conduct.drift_warnings += 1;
                account.conduct.flags += u64::from(flagged);
            }
            events.push(event);
        }
    }

    /// Takes the events of the tick `at`, and adds them to `news` if a snapshot follows.
    pub fn on_step(&mut self, at: Stamp, events: &[Event], is_over: bool, news: &mut Vec<u8>) {
        if !events.is_empty() {
            self.poses.watch(events);
            wire::write_events(at, events, &mut self.events);
        }
        if is_over || (at.tick + 1) % SNAPSHOT_INTERVAL == 0 {
            news.append(&mut self.events);
        }
    }

    /// On a snapshot's tick, gives each member one datagram.
    pub fn send_snapshots(
        &mut self,
        Moment { game, state, fixture, stamp }: Moment<'_>,
        queues: &mut [Option<InputQueue>],
        members: &[Member],
        peers: &mut Peers,
    ) {
        if stamp.tick % SNAPSHOT_INTERVAL != 0 {
            return;
        }
        self.history.record(stamp, state);
        self.poses.serialise();
        self.deltas.clear();
        self.baselines.clear();
        let spotlight = self.poses.spotlight(state);
        for member in members {
            let Some(peer) = peers.get_mut(&member.peer) else { continue };
            let viewer = self.viewers.entry(member.peer).or_default();
            if std::mem::replace(&mut viewer.spotlight, spotlight) != spotlight {
                peer.outbox.send(&CueNews::Spotlight(spotlight.map(|player| player.0)));
            }

            let is_usable =
                |held: &Stamp| held.epoch == stamp.epoch && stamp.tick - held.tick <= HISTORY;
            let held = viewer.acknowledged.filter(is_usable);
            let base = held.and_then(|held| self.history.get(held));
            let age = held.zip(base).map_or(0, |(held, _)| (stamp.tick - held.tick) as u8);
            let made = self.baselines.iter().find(|made| made.0 == age).map(|made| made.1.clone());
            let delta = made.unwrap_or_else(|| {
                let start = self.deltas.len();
                wire::write_snapshot(stamp, age, &mut self.deltas, |out| {
                    game.write_shared(state, base, out)
                });
                self.baselines.push((age, start..self.deltas.len()));
                start..self.deltas.len()
            });

            self.datagram.clear();
            self.datagram.extend_from_slice(&self.deltas[delta]);
            let player = fixture.player(member.peer);
            if let Some(player) = player
                && let Some(queue) = &mut queues[player.index()]
            {
                wire::write_own(stamp.tick, queue.report(stamp.tick), &mut self.datagram, |out| {
                    game.write_own(state, base, player, out);
                });
            }
            self.poses.merge(player, state, &mut self.datagram);
            // Its exact size lets the transport take it over with no second allocation.
            peer.outbox.new_datagram(self.datagram.len()).extend_from_slice(&self.datagram);
        }
    }
}
