//! Seeded properties of every decoder: what is written reads back, and nothing else panics.

use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use setpiece_playbook::MoveId;
use setpiece_protocol::Difficulty;
use setpiece_protocol::limits::{
    HISTORY, INPUT_BUDGET_BYTES, MAX_LEAD, MAX_RUN_TICKS, MAX_TICK, MIN_INPUT_RUNS, WARM_UP,
};
use setpiece_protocol::time::Epoch;
use setpiece_protocol::wire;
use setpiece_protocol::wire::{
    Channel, ChatRequest, ClipUpdate, ControlMessage, Hello, Inbox, InputArrival, InputBatch,
    InputFeedback, LobbyUpdate, MatchUpdate, PlaybookRequest, PlaybookUpdate, ProfileUpdate,
    SaveRequest, SentCounts, Snapshot, Stamp, TickInput, TouchClaim, Welcome, frame,
};
use setpiece_sim::{
    Aim, Call, Decision, Event as MatchEvent, Heading, Mode, MoveEvent, Panel, Play, PlayerId,
    Team, Vec3,
};

use super::*;

/// Each side of where a frame's length takes another byte, and the limit.
const EDGE_LENGTHS: &[usize] = &[0, 1, 127, 128, 16_383, 16_384, 65_536];

/// Whether on the stream, in which delivery, at which byte, and what it becomes.
type Damage = (bool, Index, Index, u8);

fn stamps() -> impl Strategy<Value = Stamp> {
    (0..1_u32 << 21, -WARM_UP..=MAX_TICK)
        .prop_map(|(epoch, tick)| Stamp { epoch: Epoch(epoch), tick })
}

fn inputs() -> impl Strategy<Value = Input> {
    let fields = (of(any::<u8>()), of(0..4096_u16), of(-500.0..500.0_f32), any::<[bool; 2]>());
    fields.prop_map(|(run, held, aim, [sprint, jump])| {
        let mut input = Input::default();
        (input.run, input.held) = (run.map(Heading), held.map(MoveId));
        (input.aim, input.sprint, input.jump) =
            (aim.map(|at| Aim::at(Vec3::splat(at))), sprint, jump);
        input
    })
}

fn requests() -> impl Strategy<Value = LobbyRequest> {
    let roles = || of(select(vec![Role::Spectator, Role::Official]));
    let modes = select(vec![Mode::Full, Mode::Semi, Mode::Manual]);
    let room = ("\\w{1,32}", modes, any::<(u8, u8, u32, bool, bool)>()).prop_map(
        |(name, referee, rest)| {
            let (team_size, min_players, length, tuning, halves) = rest;
            let (name, length) = (name.parse().unwrap(), Ticks(length));
            with!(
                RoomSettings::default(),
                name = name,
                team_size = team_size,
                min_players = min_players,
                length = length,
                tuning = tuning,
                halves = halves,
                referee = referee,
                bots = halves,
                difficulty = Difficulty::ALL[usize::from(team_size) % Difficulty::ALL.len()],
                training = tuning
            )
        },
    );
    let appeal = (-500.0..500.0_f32, of(0..22_u8)).prop_flat_map(|(at, offender)| {
        let mut call = Call::new(Decision::Penalty, Team::Away, Aim::at(Vec3::splat(at)));
        call.offender = offender.map(PlayerId);
        let vote = Appeal::Vote { call, overturn: true };
        select(vec![Appeal::Whistle(call), Appeal::Review(call, Panel::Public), vote])
    });
    prop_oneof![
        (room, roles()).prop_map(|(room, role)| LobbyRequest::Create(room, role, None)),
        (any::<u64>(), roles()).prop_map(|(room, role)| LobbyRequest::Join(
            RoomId(room),
            role,
            None
        )),
        appeal.prop_map(LobbyRequest::Appeal),
        any::<u8>().prop_map(LobbyRequest::QuickJoin),
        any::<bool>().prop_map(LobbyRequest::SetReady),
    ]
}

fn payloads(mut bytes: &[u8]) -> Vec<&[u8]> {
    std::iter::from_fn(|| frame::read(&mut bytes).unwrap()).map(|frame| frame.payload).collect()
}

/// All that the first player sent and was sent in a short match with a swap, each in order.
static RECORDING: LazyLock<[Vec<Delivery>; 2]> = LazyLock::new(|| {
    let mut net = TestNetwork::ready(0, with!(settings(1, 2), tuning = true), &[Faults::ping(0)]);
    net[0].controls = bot(0);
    net.run_to_tick(20);
    net.hub.set_playbook(playbook_with(|draft| _ = draft.moves.pop()));
    net.finish();
    [net[0].delivered_up.clone(), net[0].delivered_down.clone()]
});

/// One direction of the recording, with a few bytes changed.
fn damaged(direction: usize, damage: &[Damage]) -> Vec<Delivery> {
    let mut deliveries = RECORDING[direction].clone();
    for (on_stream, which, at, byte) in damage {
        // Datagrams far outnumber the rest, so the lane is chosen first.
        let on_lane = |each: &&mut Delivery| matches!(each, Delivery::Stream(_)) == *on_stream;
        let mut lane: Vec<_> = deliveries.iter_mut().filter(on_lane).collect();
        let (Delivery::Stream(bytes) | Delivery::Datagram(bytes)) = which.get_mut(&mut lane);
        *at.get_mut(bytes) = *byte;
    }
    deliveries
}

/// Plays deliveries to a new hub, and returns its log.
fn replay_to_hub(deliveries: &[Delivery]) -> Vec<HubEvent> {
    let config = HubConfig { countdown: Ticks(0), ..HubConfig::default() };
    let mut hub = Hub::new(playbook(), &config, Duration::ZERO);
    let peer = hub.connect(Duration::ZERO, HERE, BINDING).unwrap();
    for delivery in deliveries {
        match delivery {
            Delivery::Stream(bytes) => hub.receive_stream(peer, bytes),
            Delivery::Datagram(bytes) => hub.receive_datagram(peer, bytes),
        }
        hub.advance(hub.next_tick());
    }
    std::iter::from_fn(|| hub.poll_event()).collect()
}

fn replay_to_client(deliveries: &[Delivery]) -> Result<PlayStats, Close> {
    let mut client = ClientCore::new(introduction(1), None);
    for (step, delivery) in (0..).zip(deliveries) {
        match delivery {
            Delivery::Stream(bytes) => client.receive_stream(bytes)?,
            Delivery::Datagram(bytes) => client.receive_datagram(TICK * 2 * step, bytes)?,
        }
        client.advance(TICK * 2 * step, |_| replication::running(Heading::FORWARD));
    }
    Ok(client.stats())
}

#[test]
fn the_undamaged_recording_gets_both_ends_into_a_match() {
    let log = replay_to_hub(&RECORDING[0]);
    assert!(log.iter().any(|event| matches!(event, HubEvent::MatchStarted { .. })));
    assert!(replay_to_client(&RECORDING[1]).unwrap().snapshots > 80);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn frames_survive_any_cutting_of_the_stream(
        sent in vec((select(&Channel::ALL[..]), select(EDGE_LENGTHS)), 0..5),
        piece in 1..20_000_usize,
    ) {
        let body = |length: usize| (0..length).map(|at| at as u8).collect::<Vec<_>>();
        let sent: Vec<_> = sent.iter().map(|&(channel, size)| (channel, body(size))).collect();
        let (mut stream, mut inbox, mut received) = (Vec::new(), Inbox::default(), Vec::new());
        for (channel, payload) in &sent {
            frame::write(&mut stream, *channel, |out| out.extend(payload));
        }
        for piece in stream.chunks(piece) {
            inbox.each(piece, |frame| {
                received.push((frame.channel, frame.payload.to_vec()));
                Ok(())
            })?;
        }
        prop_assert_eq!(received, sent);
    }

    #[test]
    fn requests_read_back_and_no_prefix_of_one_reads_at_all(request in requests()) {
        let frame = request.to_frame();
        let payload = payloads(&frame)[0];
        prop_assert_eq!(LobbyRequest::decode(payload)?, request);
        prop_assert!((0..payload.len()).all(|cut| LobbyRequest::decode(&payload[..cut]).is_err()));
    }

    #[test]
    fn the_newest_inputs_read_back_within_the_budget(
        stamp in stamps(),
        runs in vec((inputs(), any::<bool>(), of((0..128_u8, -500.0..500.0_f32)), 1..20_usize), 1..20),
    ) {
        let mut sent = Vec::<TickInput>::new();
        for (input, only_turns, claim, ticks) in runs {
            let claim = claim.map(|(lead, at)| TouchClaim { lead, ball: Aim::at(Vec3::splat(at)) });
            let fresh = TickInput { epoch: stamp.epoch, input, claim };
            let mut intent = sent.last().copied().filter(|_| only_turns).unwrap_or(fresh);
            intent.input.run = input.run;
            sent.extend(vec![intent; ticks]);
        }
        let mut datagram = Vec::new();
        InputBatch::write_all(stamp.tick, sent.iter().copied(), &mut datagram);

        let read = InputBatch::decode(payloads(&datagram)[0])?;
        let expected = (0..).map(|ago| stamp.tick - ago).zip(sent.iter().copied());
        let count = read.newest_first().count();
        prop_assert!(read.newest_first().eq(expected.take(count)));
        prop_assert!(count >= sent.len().min(MIN_INPUT_RUNS) && read.epoch == stamp.epoch);
        prop_assert!(datagram.len() <= INPUT_BUDGET_BYTES || count <= MIN_INPUT_RUNS * MAX_RUN_TICKS);
    }

    #[test]
    fn snapshots_read_back(
        stamp in stamps(),
        (needed, age, extra_margin) in (0..=MAX_LEAD, 0..=HISTORY, any::<u8>()),
        arrival in of((-500..500, -8..=0)),
        (shared, private) in (vec(any::<u8>(), 0..300), vec(any::<u8>(), 0..300)),
    ) {
        let at = |offset| stamp.tick + offset;
        let arrival =
            arrival.map(|(input, before)| InputArrival { input: at(input), before: at(before) });
        let (feedback, mut datagram) = (InputFeedback { needed: at(needed), arrival, extra_margin }, Vec::new());
        wire::write_snapshot(stamp, age as u8, &mut datagram, |out| out.extend(&shared));
        wire::write_own(stamp.tick, feedback, &mut datagram, |out| out.extend(&private));
        wire::write_ack(stamp, &mut datagram);

        let (parts, base) = (payloads(&datagram), (age > 0).then(|| at(-age)));
        prop_assert_eq!(wire::read_ack(parts[2])?, stamp);
        let sent = Snapshot { stamp, base, shared: &shared, own: Some((feedback, &private)) };
        prop_assert_eq!(Snapshot::decode(parts[0], Some(parts[1]))?, sent);
    }

    #[test]
    fn events_read_back(stamp in stamps(), plays in vec((0..22_u8, 0..4096_u16), 0..=128)) {
        let touch = |(player, id)| {
            MatchEvent::Move(Play { player: PlayerId(player), id: MoveId(id) }, MoveEvent::Touched)
        };
        let (events, mut frame) = (plays.into_iter().map(touch).collect::<Vec<_>>(), Vec::new());
        wire::write_events(stamp, &events, &mut frame);
        prop_assert_eq!(wire::read_events(payloads(&frame)[0])?, (stamp, events));
    }

    #[test]
    fn whatever_decodes_from_arbitrary_bytes_reads_back_the_same(
        samples in vec(vec(prop_oneof![4 => 0..4_u8, 1 => any::<u8>()], 0..24), 50),
    ) {
        macro_rules! check {
            ($bytes:expr, $($message:ty),+) => {$(
                if let Ok(message) = <$message>::decode($bytes) {
                    let frame = message.to_frame();
                    prop_assert_eq!(<$message>::decode(payloads(&frame)[0])?, message);
                }
            )+};
        }
        for bytes in &samples {
            check!(bytes, Hello, LobbyRequest, PlaybookRequest, ChatRequest, Order, SaveRequest, SentCounts);
            check!(bytes, Chat, ProfileUpdate);
            check!(bytes, Welcome, LobbyUpdate, PlaybookUpdate, MatchUpdate, ClipUpdate);
            if let Ok(inputs) = InputBatch::decode(bytes) {
                prop_assert!((1..=256).contains(&inputs.newest_first().count()));
            }
            let _ = (wire::read_events(bytes), wire::read_ack(bytes), Snapshot::decode(bytes, Some(bytes)));
        }
    }

    #[test]
    fn a_damaged_session_never_panics_a_hub(damage in vec(any::<Damage>(), 1..4)) {
        let log = replay_to_hub(&damaged(0, &damage));
        let greetings = log.iter().filter(|event| matches!(event, HubEvent::Admitted { .. }));
        prop_assert!(greetings.count() <= 1);
    }

    #[test]
    fn a_damaged_session_never_panics_a_client(damage in vec(any::<Damage>(), 1..4)) {
        if let Err(close) = replay_to_client(&damaged(1, &damage)) {
            prop_assert_eq!(close.code, CloseCode::MALFORMED);
        }
    }
}
