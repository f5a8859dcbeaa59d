//! A room driven by itself, with no hub and no connections.

use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::{Draft, Playbook, Ticks};
use setpiece_protocol::limits::{PLACE_HELD_FOR, SNAPSHOT_INTERVAL};
use setpiece_protocol::time::TICK;
use setpiece_protocol::wire::{Channel, ControlMessage, MatchUpdate, frame};
use setpiece_protocol::{
    Difficulty, PeerId, Phase, PlayerKey, Refusal, RoomId, RoomSettings, Tenure,
};

use super::{Entrant, Room};
use crate::account::Account;
use crate::room_io::{MatchIds, PeerOutput, RoomContext, RoomOutputs};
use crate::{HubConfig, HubEvent};

const ROOM: RoomId = RoomId(7);
const PEERS: [PeerId; 2] = [PeerId(1), PeerId(2)];
const SEED: u64 = 40;

/// A room, and the values that its context is made of.
struct Harness {
    room: Room,
    config: HubConfig,
    playbook: Arc<Playbook>,
    ids: MatchIds,
    now: Duration,
}

fn account(peer: PeerId) -> Account {
    let name = format!("Player {peer}").parse().unwrap();
    Account::new(PlayerKey::from([peer.0 as u8; 32]), name, false)
}

impl Harness {
    /// An empty room for one a side, with matches of two seconds.
    fn new() -> Self {
        let mut settings = RoomSettings::new(1);
        (settings.length, settings.halves) = (Ticks(120), false);
        Self {
            room: Room::new(ROOM, settings, PEERS[0], None, None),
            config: HubConfig { countdown: Ticks(0), record: true, ..HubConfig::default() },
            playbook: Arc::new(Draft::one_of_each_kind().build().unwrap()),
            ids: MatchIds::new(SEED),
            now: Duration::ZERO,
        }
    }

    /// Both players are ready, so the next tick starts the match.
    fn ready() -> Self {
        let mut harness = Self::new();
        for peer in PEERS {
            let entrant = Entrant::new(peer, &account(peer), Some(harness.playbook.hash().0));
            harness.call(|room, context| room.join(entrant, None, context)).0.unwrap();
            harness.call(|room, context| room.set_ready(peer, true, context)).0.unwrap();
        }
        harness
    }

    fn call<T>(
        &mut self,
        act: impl FnOnce(&mut Room, &mut RoomContext<'_>) -> T,
    ) -> (T, RoomOutputs) {
        let mut out = RoomOutputs::default();
        let mut context = RoomContext {
            config: &self.config,
            playbook: &self.playbook,
            catalog: None,
            now: self.now,
            draining: false,
            queued_recording_chunks: 0,
            ids: &mut self.ids,
            out: &mut out,
        };
        (act(&mut self.room, &mut context), out)
    }

    fn tick(&mut self) -> RoomOutputs {
        self.now += TICK;
        self.call(Room::tick).1
    }

    /// Who is sent a datagram in the time between two snapshots.
    fn snapshot_recipients(&mut self) -> Vec<PeerId> {
        let outputs = (0..SNAPSHOT_INTERVAL).flat_map(|_| self.tick().to_peers);
        outputs.filter(|it| matches!(it.1, PeerOutput::Datagram(_))).map(|it| it.0).collect()
    }
}

#[test]
fn a_newcomer_is_offered_the_playbook_and_cannot_be_ready_until_it_is_loaded() {
    let (mut harness, peer) = (Harness::new(), PEERS[0]);
    let (entrant, hash) = (Entrant::new(peer, &account(peer), None), harness.playbook.hash());
    let (joined, out) = harness.call(|room, context| room.join(entrant, None, context));
    assert_eq!(joined, Ok(()));
    let [(_, PeerOutput::Joined(ROOM)), (to, PeerOutput::NeedsPlaybook(offered))] =
        &out.to_peers[..]
    else {
        panic!("{out:?}")
    };
    assert_eq!((*to, offered.hash()), (peer, hash));

    let ready =
        |room: &mut Room, context: &mut RoomContext<'_>| room.set_ready(peer, true, context);
    assert_eq!(harness.call(ready).0, Err(Refusal::NoPlaybook));
    harness.call(|room, context| room.on_playbook_loaded(peer, hash.0, context));
    assert_eq!(harness.call(ready).0, Ok(()));
}

#[test]
fn the_start_is_encoded_once_and_goes_to_each_member_before_the_roster() {
    let out = Harness::ready().tick();
    let [
        (PeerId(1), PeerOutput::Frames(first)),
        (PeerId(2), PeerOutput::Frames(second)),
        (PeerId(1), PeerOutput::RosterChanged),
        (PeerId(2), PeerOutput::RosterChanged),
    ] = &out.to_peers[..]
    else {
        panic!("{out:?}")
    };
    assert_eq!([first, second], [&(0..out.bytes.len()); 2]);
    let frame = frame::read(&mut out.bytes.as_slice()).unwrap().unwrap();
    assert_eq!(frame.channel, Channel::Match);
    let update = MatchUpdate::decode(frame.payload).unwrap();
    assert!(matches!(&update, MatchUpdate::Start(setup, _) if setup.seed == SEED), "{update:?}");
    assert!(matches!(out.events[..], [HubEvent::MatchStarted { room: ROOM, players: 2, .. }]));
}

#[test]
fn a_whole_match_puts_out_its_result_its_input_counts_and_its_recording() {
    let mut harness = Harness::ready();
    harness.room.set_tenure(account(PEERS[1]).key, Tenure::Regular);
    let ticks: Vec<_> = (0..3600).map(|_| harness.tick()).collect();
    assert_eq!(harness.room.roster().phase, Phase::Gathering);

    let events: Vec<_> = ticks.iter().flat_map(|out| &out.events).collect();
    let [HubEvent::MatchStarted { .. }, HubEvent::MatchEnded { outcome, inputs, tenure, .. }] =
        events[..]
    else {
        panic!("{events:?}")
    };
    assert_eq!((outcome.abandoned, *tenure), (false, Tenure::Regular));
    // Neither player sent an input.
    let missed: u64 = ticks.iter().map(|out| out.input_counts.missed).sum();
    assert_eq!([missed, inputs.missed], [2 * u64::from(outcome.ticks.0); 2]);
    let chunks: Vec<_> = ticks.iter().flat_map(|out| &out.recording_chunks).collect();
    assert!(chunks[0].is_first && chunks[chunks.len() - 1].is_last);
}

#[test]
fn a_held_place_is_sent_nothing_and_is_freed_when_its_time_is_up() {
    let mut harness = Harness::ready();
    harness.tick();
    assert_eq!(harness.snapshot_recipients(), PEERS);
    harness.call(|room, context| room.hold_place(account(PEERS[1]), context));
    assert_eq!(harness.snapshot_recipients(), [PEERS[0]]);
    assert_eq!(harness.room.roster().members.len(), 2);

    harness.now += PLACE_HELD_FOR;
    harness.tick();
    assert_eq!((harness.room.roster().members.len(), harness.room.details.len()), (1, 1));
}

#[test]
fn the_bots_that_cover_for_silent_players_play_at_the_room_s_difficulty() {
    let played = |difficulty| {
        let mut harness = Harness::ready();
        let settings = &mut harness.room.roster.settings;
        (settings.length, settings.difficulty) = (Ticks(3600), difficulty);
        (0..1200).for_each(|_| _ = harness.tick());
        harness.room.live_match.unwrap().state().clone()
    };
    let [easy, normal, hard] = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard].map(played);
    assert!(normal == played(RoomSettings::default().difficulty));
    assert!(easy != normal && normal != hard && easy != hard);
}
