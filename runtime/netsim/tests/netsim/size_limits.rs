//! Each of the protocol's headline limits, reached and then passed. A refusal names its limit.

use setpiece_playbook::limits::MAX_BINARY_BYTES;
use setpiece_protocol::LobbyRequest::*;
use setpiece_protocol::limits::{MAX_CUE_DEPTH, MAX_MESSAGE_BYTES, MAX_NAME_CHARS, MAX_SPECTATORS};
use setpiece_protocol::wire::cues::CueRequest;
use setpiece_protocol::wire::{
    Channel, ControlMessage, PlaybookOffer, PlaybookUpdate, SaveRequest, cues, frame, preamble,
};

use super::*;

/// What the hub says at once of these bytes from a player in a match, if it closes.
fn complaint(bytes: &[u8]) -> Option<String> {
    let mut net = TestNetwork::playing(0, settings(1, 30), &[LAN]);
    let peer = net[0].peer;
    net.hub.receive_stream(peer, bytes);
    net.hub.outbox(peer).err().map(|close| close.reason)
}

#[test]
fn a_room_takes_22_players_and_64_spectators_and_they_all_see_the_match() {
    let mut net = TestNetwork::new(0);
    let mut join = |person: u64, request| {
        let seat = net.connect_as(introduction(person), HERE, LAN, Some(playbook_of(&net)));
        net.ask(seat, request).map_err(|refusal| refusal.to_string())
    };
    for size in [12, u8::MAX] {
        let refusal =
            join(size.into(), Create(with!(settings(2, 9), team_size = size), None, None));
        assert!(refusal.unwrap_err().contains("1 to 11 players"));
    }
    join(1000, Create(RoomSettings::new(11), None, None)).unwrap();
    (1001..1022).for_each(|person| join(person, Join(ROOM, None, None)).unwrap());
    assert!(join(1022, Join(ROOM, None, None)).unwrap_err().contains("limit of 22 players"));
    let watch = Join(ROOM, Some(Role::Spectator), None);
    (0..MAX_SPECTATORS as u64).for_each(|at| join(2000 + at, watch.clone()).unwrap());
    assert!(join(3000, watch).unwrap_err().contains("at most 64 spectators"));

    net.seats.iter_mut().for_each(|seat| seat.client.request(&SetReady(true)));
    net.run_to_tick(10);
    let sees = |seat: &&TestClient| {
        seat.client.confirmed().is_some_and(|it| it.state.players().len() == 22)
    };
    assert_eq!(net.seats.iter().filter(sees).count(), 22 + 64);
}

fn playbook_of(net: &TestNetwork) -> Arc<Playbook> {
    net.seats.first().and_then(|seat| seat.client.playbook().cloned()).unwrap_or_else(playbook)
}

#[test]
fn a_message_of_64_kib_is_read_and_a_longer_one_is_refused_by_its_length_alone() {
    let save = |bytes| SaveRequest {
        serial: 1,
        changes: vec![Change::Slot("1".into(), Some(vec![0; bytes]))],
    };
    let longest = save(MAX_MESSAGE_BYTES - 9).to_frame();
    assert_eq!(frame::read(&mut &*longest).unwrap().unwrap().payload.len(), MAX_MESSAGE_BYTES);
    assert_eq!(complaint(&longest), None);
    for length in [[0x81, 0x80, 0x04], [0xff, 0xff, 0xff]] {
        let said = complaint(&[&[Channel::Profile as u8], &length[..]].concat()).unwrap();
        assert!(said.contains("limit of 65536 bytes"), "{said}");
    }
}

#[test]
fn a_name_of_32_characters_gets_in_and_a_longer_one_is_told_the_limit() {
    let mut net = TestNetwork::new(0);
    let longest = "\u{1f945}".repeat(MAX_NAME_CHARS);
    let seat =
        net.arrive_as(Introduction::new(longest.parse().unwrap(), &secret(1), BINDING), HERE);
    assert_eq!(net[seat].client.name().unwrap().as_str(), longest);
    for length in [MAX_NAME_CHARS + 1, 60_000] {
        let name = "a".repeat(length);
        assert!(name.parse::<Name>().unwrap_err().to_string().contains("at most 32 characters"));
        let mut hello = preamble(PROTOCOL_VERSION);
        frame::write(&mut hello, Channel::Session, |out| {
            out.extend(postcard::to_stdvec(&name).unwrap())
        });
        let peer = net.hub.connect(net.now, HERE, BINDING).unwrap();
        net.hub.receive_stream(peer, &hello);
        assert!(net.hub.outbox(peer).unwrap_err().reason.contains("1 to 32 characters"));
    }
}

#[test]
fn lists_nest_32_deep_and_no_further() {
    let nested = |depth| (0..depth).fold(Value::Bool(true), |inner, _| Value::List(vec![inner]));
    let deepest = cues::encode(&Cue::new("", nested(MAX_CUE_DEPTH))).unwrap();
    assert_eq!(complaint(&CueRequest::Send(&deepest).to_frame()), None);
    for more in [1, 250] {
        let refusal = cues::encode(&Cue::new("", nested(MAX_CUE_DEPTH + more))).unwrap_err();
        assert!(refusal.to_string().contains("nest 32 deep"));
        let (head, value) = deepest.split_at(3);
        let wrap = |inner: Vec<u8>, _| postcard::to_stdvec(&(7_u8, inner)).unwrap();
        let forged = [head, &(0..more).fold(value.to_vec(), wrap)].concat();
        let said = complaint(&CueRequest::Send(&forged).to_frame()).unwrap();
        assert!(said.contains("limit of 32 nested lists"), "{said}");
    }
}

/// The usual playbook, filled out with a section that loaders skip, as `docs/reference/pbk.md` lays it out.
fn padded(length: usize) -> Arc<Playbook> {
    let mut bytes = playbook().as_bytes().to_vec();
    let padding = (length - bytes.len() - 8) as u32;
    bytes.extend([*b"fill", padding.to_le_bytes()].concat());
    bytes.resize(length, 0);
    bytes[12..16].copy_from_slice(&(length as u32).to_le_bytes());
    let hash = blake3::Hasher::new().update(&bytes[..16]).update(&bytes[48..]).finalize();
    bytes[16..48].copy_from_slice(hash.as_bytes());
    Arc::new(Playbook::from_bytes(&bytes).unwrap())
}

#[test]
fn a_playbook_of_16_mib_is_downloaded_and_a_larger_one_is_refused_unfetched() {
    let (mut net, largest) = (TestNetwork::new(0), padded(MAX_BINARY_BYTES));
    net.hub.set_playbook(Arc::clone(&largest));
    let seats = [(); 2].map(|()| net.connect(Faults::ping(20), Some(playbook())));
    net.run_until(|net| net.seats.iter().all(|seat| seat.client.playbook().is_some()));
    for (seat, bytes) in seats.into_iter().zip([MAX_BINARY_BYTES as u32 + 1, u32::MAX]) {
        let client = &mut net[seat].client;
        assert_eq!(client.playbook().unwrap().hash(), largest.hash());
        let offer = PlaybookUpdate::Offer(PlaybookOffer { serial: 2, hash: [7; 32], bytes });
        let close = client.receive_stream(&offer.to_frame()).unwrap_err();
        assert!(close.reason.contains("limit of 16777216 bytes in a playbook"), "{close}");
    }
}
