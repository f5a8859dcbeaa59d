//! From the first byte to holding the server's playbook.

use setpiece_playbook::{Category, Kind, MoveDraft};
use setpiece_protocol::limits::{CHUNK_BYTES, CHUNKS_IN_FLIGHT};
use setpiece_protocol::wire::{ControlMessage, PlaybookOffer, PlaybookUpdate, Welcome, preamble};

use super::*;

/// Several windows of chunks long.
pub(super) fn large_playbook() -> Arc<Playbook> {
    let shot = |n| MoveDraft::new(&format!("{n:x>200}"), "Many", Kind::Shot, Category::Strike);
    let large = playbook_with(|draft| draft.moves.extend((0..3000).map(shot)));
    assert!(large.as_bytes().len() > 4 * CHUNKS_IN_FLIGHT * CHUNK_BYTES);
    large
}

fn downloads(seat: &TestClient) -> usize {
    seat.events.iter().filter(|e| matches!(e, Event::Playbook { downloaded: true, .. })).count()
}

fn refusal_of(first_bytes: &[u8]) -> Close {
    let mut net = TestNetwork::new(0);
    let peer = net.hub.connect(net.now, HERE, BINDING).unwrap();
    first_bytes.chunks(1).for_each(|byte| net.hub.receive_stream(peer, byte));
    net.hub.outbox(peer).unwrap_err()
}

#[test]
fn another_version_is_told_which_end_to_upgrade() {
    for (version, older) in [(PROTOCOL_VERSION - 1, "client"), (PROTOCOL_VERSION + 1, "server")] {
        // What follows the preamble is that version's business, and is never looked at.
        let close = refusal_of(&[preamble(version), vec![0xff; 9]].concat());
        assert_eq!(close.code, CloseCode::VERSION);
        let ending =
            format!("{PROTOCOL_VERSION} and the client speaks {version}; upgrade the {older}");
        assert!(close.reason.ends_with(&ending), "{close}");
    }
}

#[test]
fn another_protocol_and_a_bad_name_are_refused() {
    assert_eq!(refusal_of(b"GET / HTTP/1.1\r\n").code, CloseCode::MALFORMED);
    let hello_from_escape = [preamble(PROTOCOL_VERSION), vec![0, 3, 1, 0x1b, 0]].concat();
    assert_eq!(refusal_of(&hello_from_escape).code, CloseCode::MALFORMED);
}

#[test]
fn a_connection_that_says_nothing_is_dropped_and_one_that_says_hello_is_not() {
    let mut net = TestNetwork::new(0);
    let polite = net.join(Faults::default());
    let silent = net.hub.connect(net.now, HERE, BINDING).unwrap();
    net.run(9_900);
    assert!(net.hub.outbox(silent).is_ok());
    net.run(200);
    assert_eq!(net.hub.outbox(silent).unwrap_err().code, CloseCode::SILENT);
    assert_eq!(net[polite].closed, None);
}

#[test]
fn a_full_server_refuses_until_someone_leaves() {
    let config = HubConfig { max_peers: 1, ..HubConfig::default() };
    let mut hub = Hub::new(playbook(), &config, Duration::ZERO);
    let first = hub.connect(Duration::ZERO, HERE, BINDING).unwrap();
    assert_eq!(hub.connect(Duration::ZERO, HERE, BINDING).unwrap_err().code, CloseCode::FULL);
    hub.disconnect(first);
    assert_ne!(hub.connect(Duration::ZERO, HERE, BINDING).unwrap(), first);
}

#[test]
fn only_a_client_without_the_playbook_downloads_it() {
    let (mut net, large) = (TestNetwork::new(1), large_playbook());
    net.hub.set_playbook(Arc::clone(&large));
    for held in [None, Some(playbook()), Some(Arc::clone(&large))] {
        net.connect(rough_link(120), held);
    }
    net.run_until(|net| net.seats.iter().all(|seat| seat.client.playbook().is_some()));
    for seat in &net.seats {
        assert_eq!(seat.client.playbook().unwrap().as_bytes(), large.as_bytes());
        assert_eq!(seat.closed, None);
    }
    assert_eq!(net.seats.iter().map(downloads).collect::<Vec<_>>(), [1, 1, 0]);
}

#[test]
fn nobody_is_ready_without_the_playbook() {
    let mut net = TestNetwork::new(0);
    net.hub.set_playbook(large_playbook());
    let seat = net.connect(Faults::ping(200), None);
    net[seat].client.request(&LobbyRequest::QuickJoin(1));
    assert_eq!(net.ask(seat, LobbyRequest::SetReady(true)), Err(Refusal::NoPlaybook));
    assert!(!net[seat].roster().members[0].has_playbook);

    net.run_until(|net| net[seat].client.playbook().is_some());
    assert_eq!(net.ask(seat, LobbyRequest::SetReady(true)), Ok(()));
    assert!(net[seat].roster().members[0].ready);
}

#[test]
fn a_download_follows_offers_that_change_under_it() {
    let (mut net, large) = (TestNetwork::new(2), large_playbook());
    let seat = net.connect(Faults::ping(100), None);
    for offered in [Arc::clone(&large), playbook(), Arc::clone(&large)] {
        net.hub.set_playbook(offered);
        net.run(if net.now.is_zero() { 250 } else { 20 });
    }
    net.run(3000);
    assert_eq!(net[seat].client.playbook().unwrap().hash(), large.hash());
    assert_eq!(net[seat].closed, None);
}

#[test]
fn a_client_refuses_a_playbook_that_is_damaged_or_not_the_one_offered() {
    let real = playbook();
    let mut damaged = real.as_bytes().to_vec();
    damaged[100] ^= 1;
    for (hash, bytes, complaint) in
        [(real.hash().0, &*damaged, "altered"), ([7; 32], real.as_bytes(), "not the one")]
    {
        let mut client = ClientCore::new(introduction(1), None);
        let offer =
            PlaybookUpdate::Offer(PlaybookOffer { serial: 1, hash, bytes: bytes.len() as u32 });
        let (name, level) = ("Ada".parse().unwrap(), Level::Player);
        let welcome = Welcome { peer: PeerId(1), name, level, resumed: false };
        let mut stream = [welcome.to_frame(), offer.to_frame()].concat();
        stream.extend(bytes.chunks(CHUNK_BYTES).flat_map(|c| PlaybookUpdate::Chunk(c).to_frame()));
        let close = client.receive_stream(&stream).unwrap_err();
        assert!(close.reason.contains(complaint), "{close}");
        assert!(client.playbook().is_none());
    }
}
