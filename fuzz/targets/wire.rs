//! Wire messages in both directions, inside a real session between a hub and two clients.
//!
//! The input is a script of `[step, length, bytes]`. One client's traffic is forged and damaged.
//! Nothing may panic, and the other client must never be sent anything that it finds wrong.
#![no_main]

use std::net::Ipv4Addr;
use std::sync::{Arc, LazyLock};

use setpiece_hub::{Hub, HubConfig};
use setpiece_playbook::{Draft, MoveId, Playbook, Ticks};
use setpiece_prediction::ClientCore;
use setpiece_protocol::{
    ChannelBinding, Close, Introduction, Level, LobbyRequest, Outbox, PeerId, PlayerSecret, Role,
    RoomId, RoomSettings,
};
use setpiece_sim::{Heading, Input};

const BINDING: ChannelBinding = ChannelBinding([0; 32]);
const MAX_TICKS: usize = 300;

static PLAYBOOK: LazyLock<Arc<Playbook>> =
    LazyLock::new(|| Draft::one_of_each_kind().build().unwrap().into());
static SECRETS: LazyLock<[PlayerSecret; 2]> =
    LazyLock::new(|| [1, 2].map(|seed| PlayerSecret::from_seed([seed; 32])));
static HELLOS: LazyLock<[Introduction; 2]> = LazyLock::new(|| {
    [0, 1].map(|at| Introduction::new(["Wild", "Tame"][at].parse().unwrap(), &SECRETS[at], BINDING))
});

/// The stream's bytes and the datagram.
type Batch = [Vec<u8>; 2];

fn take(outbox: Result<&mut Outbox, Close>) -> Batch {
    let Ok(outbox) = outbox else { return Batch::default() };
    let mut stream = Vec::new();
    outbox.flush_stream(|bytes| {
        stream.extend(bytes);
        bytes.len()
    });
    [stream, outbox.take_datagram().unwrap_or_default()]
}

struct FuzzedMatch {
    hub: Hub,
    seats: [(PeerId, ClientCore); 2],
    /// By direction, up first, and by lane: frames to add to the first client's next batch.
    forged: [Batch; 2],
    /// Likewise: an offset, and bytes to flip from there on.
    damage: [Batch; 2],
    input: Input,
    /// Whether the first client has given up on the hub.
    has_quit: bool,
}

fn connect(hub: &mut Hub, seat: usize) -> Option<(PeerId, ClientCore)> {
    let peer = hub.connect(hub.next_tick(), Ipv4Addr::LOCALHOST.into(), BINDING).ok()?;
    Some((peer, ClientCore::new(HELLOS[seat].clone(), Some(Arc::clone(&PLAYBOOK)))))
}

impl FuzzedMatch {
    /// The bits choose a training room, an official's seat, power, and whether to kick off.
    fn new(choice: u8) -> Self {
        let [training, official, owner, kick_off] = [1, 2, 4, 8].map(|bit| choice & bit != 0);
        let mut config = HubConfig { countdown: Ticks(1), ..HubConfig::default() };
        config.levels.extend((owner || official).then(|| (SECRETS[0].key(), Level::Owner)));
        let mut hub = Hub::new(Arc::clone(&PLAYBOOK), &config, Default::default());
        let seats = [0, 1].map(|seat| connect(&mut hub, seat).unwrap());
        let (forged, damage, input) = Default::default();
        let mut fuzzed = Self { hub, seats, forged, damage, input, has_quit: false };

        let settings =
            if training { RoomSettings::training() } else { RoomSettings::against_bots(2) };
        let role = official.then_some(Role::Official);
        for (seat, request) in
            [LobbyRequest::Create(settings, role, None), LobbyRequest::Join(RoomId(1), None, None)]
                .into_iter()
                .enumerate()
        {
            fuzzed.run(2);
            fuzzed.seats[seat].1.request(&request);
        }
        if kick_off {
            fuzzed.seats.iter_mut().for_each(|it| it.1.request(&LobbyRequest::SetReady(true)));
            fuzzed.run(70);
            assert!(fuzzed.seats[1].1.view().is_some(), "the script starts in a match");
        }
        fuzzed
    }

    fn tamper(&mut self, direction: usize, batch: &mut Batch) {
        for (lane, bytes) in batch.iter_mut().enumerate() {
            bytes.append(&mut self.forged[direction][lane]);
            if !bytes.is_empty()
                && let [offset, flips @ ..] = &std::mem::take(&mut self.damage[direction][lane])[..]
            {
                let rest = bytes.iter_mut().skip(usize::from(*offset));
                rest.zip(flips).for_each(|(byte, flip)| *byte ^= flip);
            }
        }
    }

    fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            let now = self.hub.next_tick();
            self.hub.advance(now);
            for seat in usize::from(self.has_quit)..2 {
                let (peer, input) = (self.seats[seat].0, self.input);
                let mut down = take(self.hub.outbox(peer));
                if seat == 0 {
                    self.tamper(1, &mut down);
                }
                let client = &mut self.seats[seat].1;
                let heard = client.receive_stream(&down[0]);
                if let Err(close) = heard.and_then(|()| client.receive_datagram(now, &down[1])) {
                    assert_eq!(seat, 0, "an honest client was sent a bad message: {close}");
                    self.has_quit = true;
                    continue;
                }
                client.advance(now, |_| input);
                client.scene(now);
                let mut up = take(client.outbox());
                if seat == 0 {
                    self.tamper(0, &mut up);
                }
                self.hub.receive_stream(peer, &up[0]);
                self.hub.receive_datagram(peer, &up[1]);
            }
        }
    }
}

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let [choice, script @ ..] = script else { return };
    let (mut fuzzed, mut script, mut ticks) = (FuzzedMatch::new(*choice), script, 0);
    while let [step, length, rest @ ..] = script
        && ticks < MAX_TICKS
    {
        let (bytes, rest) = rest.split_at(rest.len().min(usize::from(length & 127)));
        let [lane, direction] = [step & 1, step >> 1 & 1].map(usize::from);
        match (step >> 2 & 3, bytes) {
            (0 | 1, _) => {
                let frame = [&[step >> 4, bytes.len() as u8], bytes].concat();
                fuzzed.forged[direction][lane].extend(frame);
            }
            (2, _) => fuzzed.damage[direction][lane] = bytes.to_vec(),
            (_, [run, held, ..]) => {
                fuzzed.input.run = Some(Heading(*run));
                fuzzed.input.held = (*held < 20).then(|| MoveId((*held).into()));
                fuzzed.run(usize::from(step >> 4));
                ticks += usize::from(step >> 4);
            }
            _ => {
                fuzzed.hub.lose(fuzzed.seats[0].0);
                let Some(seat) = connect(&mut fuzzed.hub, 0) else { return };
                (fuzzed.seats[0], fuzzed.has_quit) = (seat, false);
            }
        }
        fuzzed.run(2);
        (script, ticks) = (rest, ticks + 2);
    }
});
