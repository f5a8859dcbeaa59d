//! Clips on their way to clients, and the files that a hub records.

use setpiece_protocol::limits::{CLIP_BYTES_PER_TICK, MAX_QUEUED_RECORDING_CHUNKS};
use setpiece_protocol::wire::{ClipUpdate, ControlMessage};
use setpiece_replay::limits::{FLUSH_TICKS, MAX_CLIP_BYTES};
use setpiece_replay::{ClipId, ClipReason, EventKind, InputLog, MatchStatus, Replay};
use setpiece_sim::{Decision, Mode, Panel, Team, Vec3};

use super::officials::{LINK, call, taker};
use super::*;

impl TestClient {
    fn clips(&self) -> Vec<(ClipId, ClipReason, &Replay)> {
        let clips = self.events.iter().filter_map(|event| match event {
            Event::Clip { id, reason, replay, .. } => Some((*id, *reason, &**replay)),
            _ => None,
        });
        clips.collect()
    }
}

impl TestNetwork {
    /// Takes the chunks that wait, and joins them into the replay and the input log.
    pub(super) fn files(&mut self) -> [Vec<u8>; 2] {
        let chunks: Vec<_> = std::iter::from_fn(|| self.hub.poll_recording_chunk()).collect();
        let (replay, inputs): (Vec<_>, Vec<_>) =
            chunks.into_iter().map(|it| (it.replay, it.inputs)).unzip();
        [replay.concat(), inputs.concat()]
    }
}

fn scorer(replay: &Replay) -> &str {
    let goal = replay.events().iter().find(|event| event.is_goal()).unwrap();
    &replay.header().look(goal.player).unwrap().name
}

#[test]
fn a_goal_clip_reaches_everyone_and_shows_a_scorer_who_has_left() {
    let mut net = TestNetwork::refereed(1, Mode::Semi);
    let official = net.watch(Role::Official);
    (0..2).for_each(|seat| net[seat].controls = taker(Vec3::Z * 200.0));
    net.run_until(|net| net.state().ball().played.is_some());
    let kicker = net.state().ball().played.unwrap().player.index();
    let goal = net.whistle(official, call(Decision::Goal, Team::BOTH[kicker]));
    net.disconnect(kicker);
    net.run_until(|net| net.open().all(|seat| !seat.clips().is_empty()));
    let name = format!("Player {}", net[kicker].peer);
    for seat in net.open() {
        let (id, reason, clip) = seat.clips()[0];
        assert_eq!((id, reason, scorer(clip)), (ClipId(1), ClipReason::Goal, name.as_str()));
        assert!(clip.events().iter().any(|event| event.kind == EventKind::Left));
    }

    // Someone who never met the scorer gets the same clip when the goal is reviewed.
    let fan = net.watch(Role::Spectator);
    net.appeal(official, Appeal::Review(goal, Panel::Public)).unwrap();
    net.run_until(|net| !net[fan].clips().is_empty());
    assert_eq!(net[fan].clips(), [(ClipId(1), ClipReason::Review, net[official].clips()[0].2)]);
}

#[test]
fn kept_clips_can_be_fetched_after_the_match_with_one_from_its_last_moment() {
    let mut net = TestNetwork::refereed(2, Mode::Semi);
    let official = net.watch(Role::Official);
    assert_eq!(net.ask(official, LobbyRequest::Clips), Err(Refusal::NoClips));
    net.whistle(official, call(Decision::Offside, Team::Home));
    for team in Team::BOTH {
        net.whistle(official, call(Decision::Goal, team));
    }
    (0..2).for_each(|seat| net.disconnect(seat));

    let fan = net.watch(Role::Spectator);
    net.ask(fan, LobbyRequest::Clips).unwrap();
    net.run(2000);
    let clips = net[fan].clips();
    let titles = clips.iter().map(|clip| (clip.0.0, &clip.2.header().title[..13]));
    assert_eq!(titles.collect::<Vec<_>>(), [(2, "Goal for Away"), (1, "Goal for Home")]);
    assert_eq!(net[official].clips().len(), 2);
    net.ask(fan, LobbyRequest::Clips).unwrap();
    net.run_until(|net| net[fan].clips().len() == 4);
}

#[test]
fn clips_are_paced_and_one_who_asks_without_reading_delays_nobody() {
    let mut net = TestNetwork::refereed(3, Mode::Semi);
    let (official, hoarder) = (net.watch(Role::Official), net.watch(Role::Spectator));
    let goal = net.whistle(official, call(Decision::Goal, Team::Home));
    net.run_until(|net| !net[hoarder].clips().is_empty());
    net.appeal(official, Appeal::Review(goal, Panel::Officials)).unwrap();
    net[hoarder].frozen = true;
    for _ in 0..150 {
        net.hub.receive_stream(net[hoarder].peer, &LobbyRequest::Clips.to_frame().repeat(100));
        net.run(100);
    }
    assert!(net[hoarder].closed.is_none() && net[0].clips().len() == 2);
    let backlog = net.hub.outbox(net[hoarder].peer).unwrap().backlog();
    assert!((1..3 * CLIP_BYTES_PER_TICK).contains(&backlog), "{backlog}");

    let batches = net[official].delivered_down.iter().filter_map(|delivery| match delivery {
        Delivery::Stream(bytes) => Some(bytes.len()),
        Delivery::Datagram(_) => None,
    });
    // Only the playbook's download is larger.
    assert!(batches.skip(4).all(|bytes| bytes < 2 * CLIP_BYTES_PER_TICK));
}

#[test]
fn a_client_refuses_a_clip_that_is_too_long_overruns_or_does_not_play() {
    let start =
        |bytes| ClipUpdate::Start { id: ClipId(1), reason: ClipReason::Goal, bytes }.to_frame();
    let chunk = ClipUpdate::Chunk(b"four").to_frame();
    for (frames, reason) in [
        (start(MAX_CLIP_BYTES as u32 + 1), "limit of 524288 bytes"),
        (chunk.clone(), "no clip"),
        ([start(3), chunk.clone()].concat(), "no clip"),
        ([start(4), chunk].concat(), "does not play"),
    ] {
        let mut net = TestNetwork::new(4);
        let seat = net.join(LINK);
        let close = net[seat].client.receive_stream(&frames).unwrap_err();
        assert!(close.reason.contains(reason), "{}", close.reason);
    }
}

#[test]
fn a_match_with_officials_a_swap_a_leaver_and_a_bad_link_plays_again_exactly() {
    let rough = Faults { jitter: 30, loss: 10.0, duplicates: 5.0, ..Faults::ping(90) };
    let settings = with!(settings(4, 25), referee = Mode::Manual, tuning = true, halves = false);
    let mut net = TestNetwork::recording(5, true);
    net.fill(ROOM, settings, &[LINK, rough, LINK, rough]);
    net.run_to_tick(1);
    let official = net.watch(Role::Official);
    let goal = net.whistle(official, call(Decision::Goal, Team::Away));
    (0..4).for_each(|seat| net[seat].controls = bot(seat as u64));
    net.appeal(official, Appeal::Review(goal, Panel::Officials)).unwrap();
    net.hub.set_playbook(playbook_with(|draft| draft.rules.body.run_speed = 15.0));
    net.run(2000);
    net.appeal(official, Appeal::Vote { call: goal, overturn: false }).unwrap();
    net[1].set_faults(Faults { cut: true, ..rough });
    net.run(500);
    net[1].set_faults(rough);
    net.run(2500);
    [2, official].into_iter().for_each(|seat| net.disconnect(seat));

    // This much is on the disk if the server dies now.
    let early = net.files();
    let so_far = Replay::from_bytes(&early[0]).unwrap();
    assert!(so_far.is_cut_short() && net.state().tick().0 - so_far.last_frame().tick < FLUSH_TICKS);
    assert_eq!(InputLog::check(&early[1]).unwrap().ticks, so_far.last_frame().tick);

    assert!(net.finish().missed > 0);
    let (late, outcome) = (net.files(), net[0].outcomes()[0]);
    let [replay, inputs] = [0, 1].map(|file| [early[file].as_slice(), &late[file]].concat());
    let check = InputLog::check(&inputs).unwrap();
    assert_eq!((check.difference, check.cut_short, check.swaps), (None, false, 1));
    assert_eq!((check.ticks, check.score), (outcome.ticks.0, outcome.score));
    assert!(check.rulings >= 6 && outcome.score[1] == 1);

    let replay = Replay::from_bytes(&replay).unwrap();
    let last = replay.last_frame();
    assert_eq!(
        (last.tick, last.score, last.status),
        (check.ticks, check.score, MatchStatus::FullTime)
    );
    let told: Vec<_> = replay.timeline().map(|line| line.text).collect();
    for line in ["Upheld: Goal for Away", "The playbook changed", "Player 3 left the match"] {
        assert!(told.iter().any(|each| each == line), "{told:?}");
    }
}

#[test]
fn nothing_is_recorded_unasked_or_before_a_kick_off() {
    for (record, tick, is_recorded) in [(false, 90, false), (true, 0, false), (true, 1, true)] {
        let mut net = TestNetwork::recording(6, record);
        net.fill(ROOM, settings(1, 10), &[LINK]);
        net.run_to_tick(tick);
        net.disconnect(0);
        let ends = net.hub.poll_recording_chunk().map(|chunk| (chunk.is_first, chunk.is_last));
        assert_eq!(ends, is_recorded.then_some((true, true)));
    }
}

#[test]
fn when_the_disk_stalls_the_recording_stops_cleanly_and_the_match_goes_on() {
    let mut net = TestNetwork::recording(7, true);
    net.fill(ROOM, settings(1, 6), &[LINK]);
    net.run_to_tick(2 * FLUSH_TICKS);
    let (chunks, seed) = (net.hub.recording_chunks_mut(), u64::MAX);
    let of_another_match = RecordingChunk { seed, replay: Vec::new(), ..chunks[0].clone() };
    chunks.resize(MAX_QUEUED_RECORDING_CHUNKS, of_another_match);
    net.run_to_tick(4 * FLUSH_TICKS);
    assert!(
        net.hub.recording_chunks_mut().len() == MAX_QUEUED_RECORDING_CHUNKS + 1
            && net.hub.recording_chunks_mut()[MAX_QUEUED_RECORDING_CHUNKS].is_last
    );

    let replay = Replay::from_bytes(&net.files()[0]).unwrap();
    assert!(replay.is_cut_short() && replay.last_frame().tick == 3 * FLUSH_TICKS);
    net.finish();
    assert_eq!((net.hub.poll_recording_chunk(), net[0].outcomes()[0].abandoned), (None, false));
}
