//! A real server and real clients, over QUIC on loopback.

use std::net::UdpSocket;
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use setpiece_bots::Bot;
use setpiece_client::sim::Input;
use setpiece_client::{Client, CloseCode, Error, Event, Options, Outcome, RoomId, RoomSettings};
use setpiece_playbook::{Category, Draft, Kind, MoveDraft, Playbook, Ticks};
use setpiece_protocol::{ChannelBinding, Introduction, PlayerSecret};
use setpiece_quic as quic;
use setpiece_server::{HubConfig, Identity, Listen, ListenError, Server};

/// Only there so that a broken test ends. Nothing here is expected to take a tenth as long.
const TEST_TIMEOUT: Duration = Duration::from_secs(90);

async fn eventually<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(TEST_TIMEOUT, future).await.expect("it never happened")
}

/// One move of each kind, and `extra` more with long names.
fn playbook(extra: usize) -> Arc<Playbook> {
    let mut draft = Draft::one_of_each_kind();
    let shot = |n| MoveDraft::new(&format!("{n:x>200}"), "Many", Kind::Shot, Category::Strike);
    draft.moves.extend((0..extra).map(shot));
    Arc::new(draft.build().unwrap())
}

fn start_with(identity: &Identity, playbook: Arc<Playbook>, max_peers: usize) -> Server {
    let mut config = HubConfig::default();
    (config.countdown, config.max_peers) = (Ticks(1), max_peers);
    Server::start(Listen::LOOPBACK, identity, playbook, &config).unwrap()
}

fn start() -> Server {
    start_with(&Identity::generate().unwrap(), playbook(0), 8)
}

fn options() -> Options {
    static COUNT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    let number = COUNT.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    let mut options = Options::new(format!("Player {number}").parse().unwrap());
    options.timeout = TEST_TIMEOUT;
    options
}

async fn connect(server: &Server) -> Client {
    Client::connect(&server.invite(), options()).await.unwrap()
}

/// Lets a bot play until `done`, which is also shown each event.
async fn play_until<T>(
    client: &mut Client,
    mut done: impl FnMut(&Client, Option<Event>) -> Option<T>,
) -> T {
    let mut bot = None;
    eventually(async {
        loop {
            let event = client.poll_event();
            let idle = event.is_none();
            if let Some(found) = done(client, event) {
                return found;
            } else if idle {
                let ticked = client.tick(|view| {
                    let bot = bot.get_or_insert_with(|| Bot::new(view.player.unwrap(), 1));
                    bot.think(view.game, view.state)
                });
                ticked.await.unwrap();
            }
        }
    })
    .await
}

async fn host(client: &mut Client, players: u8, ticks: u32, tuning: bool) -> RoomId {
    let mut settings = RoomSettings::new(1);
    (settings.min_players, settings.length, settings.tuning) = (players, Ticks(ticks), tuning);
    client.create_room(settings, None);
    client.set_ready(true);
    play_until(client, |client, _| client.roster().map(|roster| roster.room)).await
}

async fn result(client: &mut Client) -> (Outcome, usize) {
    let mut happenings = 0;
    play_until(client, |_, event| match event? {
        Event::MatchEnded(outcome) => Some((outcome, happenings)),
        Event::Played { events, .. } => {
            happenings += events.len();
            None
        }
        _ => None,
    })
    .await
}

async fn kick_off(client: &mut Client) {
    play_until(client, |client, _| (client.confirmed()?.state.tick() > Ticks(0)).then_some(()))
        .await;
}

/// A bare QUIC connection that sends `bytes` and reads nothing. Returns why the server closed it.
async fn closed_after(
    playbook: Arc<Playbook>,
    bytes: impl FnOnce(ChannelBinding) -> Vec<u8>,
) -> (CloseCode, String) {
    let data = tempfile::tempdir().unwrap();
    let server = start_with(&Identity::load_or_create(data.path()).unwrap(), playbook, 8);
    let mut roots = rustls::RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(data.path().join("identity.pem")).unwrap()).unwrap();
    let config = quic::client(|tls| tls.with_root_certificates(roots)).unwrap();

    let endpoint = quinn::Endpoint::client("127.0.0.1:0".parse().unwrap()).unwrap();
    let connecting = endpoint.connect_with(config, server.address(), "setpiece").unwrap();
    let connection = connecting.await.unwrap();
    let (mut sending, _unread) = connection.open_bi().await.unwrap();
    let binding = quic::binding(|out, label| connection.export_keying_material(out, label, b""));
    sending.write_all(&bytes(binding.unwrap())).await.unwrap();
    match eventually(connection.closed()).await {
        quinn::ConnectionError::ApplicationClosed(close) => {
            let code = CloseCode(close.error_code.into_inner() as u32);
            (code, String::from_utf8(close.reason.to_vec()).unwrap())
        }
        other => panic!("{other}"),
    }
}

#[tokio::test]
async fn two_clients_play_a_match_and_hear_the_same_result() {
    let server = start();
    let (mut home, mut away) = (connect(&server).await, connect(&server).await);
    let room = host(&mut home, 2, 240, false).await;
    away.join(room, None);
    away.set_ready(true);

    let (at_home, away_from_home) = tokio::join!(result(&mut home), result(&mut away));
    assert_eq!(at_home, away_from_home);
    let (outcome, happenings) = at_home;
    assert!(outcome.ticks >= Ticks(240) && !outcome.abandoned);
    assert!(happenings > 0 && home.stats().snapshots > 0);
    assert_ne!(home.peer(), away.peer());
}

#[tokio::test]
async fn a_client_that_stops_running_holds_nobody_up() {
    let server = start();
    let (mut stalled, mut active) = (connect(&server).await, connect(&server).await);
    let room = host(&mut stalled, 2, 60, false).await;
    active.join(room, None);
    active.set_ready(true);

    let (outcome, _) = result(&mut active).await;
    // With its half-time break.
    assert_eq!(outcome.ticks, Ticks(63));
    assert_eq!(result(&mut stalled).await.0, outcome);
}

#[tokio::test]
async fn a_large_playbook_is_downloaded_only_by_a_client_that_lacks_it() {
    let large = playbook(3000);
    let size = large.as_bytes().len() as u64;
    let server = start_with(&Identity::generate().unwrap(), Arc::clone(&large), 8);
    let lacking = connect(&server).await;
    assert_eq!(lacking.playbook().unwrap().as_bytes(), large.as_bytes());
    assert!(size > 1_000_000 && lacking.traffic().bytes_down > size);

    let mut options = options();
    options.playbook = Some(large);
    let holding = Client::connect(&server.invite(), options).await.unwrap();
    assert!(holding.traffic().bytes_down < size / 10);
}

#[tokio::test]
async fn a_new_playbook_reaches_a_running_tuning_room() {
    let server = start();
    let mut client = connect(&server).await;
    host(&mut client, 1, 100_000, true).await;
    kick_off(&mut client).await;
    let new = playbook(1);
    assert_ne!(client.view().unwrap().game.playbook().hash(), new.hash());

    server.set_playbook(Arc::clone(&new));
    play_until(&mut client, |client, _| {
        (client.confirmed()?.game.playbook().hash() == new.hash()).then_some(())
    })
    .await;
    assert_eq!(client.view().unwrap().game.playbook().hash(), new.hash());
}

#[tokio::test]
async fn a_wrong_pin_is_refused_with_both_fingerprints_and_no_pin_learns_the_right_one() {
    let server = start();
    let mut invite = server.invite();
    let (real, other) = (invite.fingerprint.unwrap(), Identity::generate().unwrap().fingerprint());

    invite.fingerprint = Some(other);
    let error = Client::connect(&invite, options()).await.unwrap_err();
    let message = error.to_string();
    assert!(matches!(error, Error::WrongCertificate { .. }), "{message}");
    assert!(message.contains(&real.to_string()) && message.contains(&other.to_string()));

    invite.fingerprint = None;
    assert_eq!(Client::connect(&invite, options()).await.unwrap().fingerprint(), real);
}

#[tokio::test]
async fn a_stopping_server_tells_its_players_why() {
    let server = start();
    let mut client = connect(&server).await;
    host(&mut client, 1, 100_000, false).await;
    kick_off(&mut client).await;
    server.stop("the floodlights \x1b[2J failed").await.unwrap();

    let error = eventually(async {
        loop {
            if let Err(error) = client.tick(|_| Input::default()).await {
                return error;
            }
        }
    });
    let error = error.await;
    assert!(matches!(&error, Error::Closed(close) if close.code == CloseCode::SHUTDOWN), "{error}");
    assert!(error.to_string().ends_with("the floodlights \\u{1b}[2J failed"), "{error}");
}

#[tokio::test]
async fn a_full_server_says_so_and_a_goodbye_frees_the_place() {
    let server = start_with(&Identity::generate().unwrap(), playbook(0), 1);
    let first = connect(&server).await;
    let error = Client::connect(&server.invite(), options()).await.unwrap_err();
    assert!(matches!(&error, Error::Closed(close) if close.code == CloseCode::FULL), "{error}");

    first.close().await;
    eventually(async { while Client::connect(&server.invite(), options()).await.is_err() {} })
        .await;
}

#[tokio::test]
async fn a_client_of_another_version_is_refused_in_plain_words() {
    let (code, reason) = closed_after(playbook(0), |_| b"SETPIECE\xff\0\0\0".to_vec()).await;
    assert_eq!(code, CloseCode::VERSION);
    assert!(reason.contains("the client speaks 255; upgrade the server"), "{reason}");
}

#[tokio::test]
async fn a_client_that_asks_for_chunks_and_never_reads_is_dropped() {
    let fetches: Vec<_> = (0..50).flat_map(|chunk| [2, 3, 0, 1, chunk]).collect();
    let bytes = |binding| [hello(binding), fetches].concat();
    assert_eq!(closed_after(playbook(3000), bytes).await.0, CloseCode::STALLED);
}

/// The first bytes of an honest client.
fn hello(binding: ChannelBinding) -> Vec<u8> {
    let who = Introduction::new("Ada".parse().unwrap(), &PlayerSecret::from_seed([1; 32]), binding);
    let mut bytes = Vec::new();
    setpiece_prediction::ClientCore::new(who, None).outbox().unwrap().flush_stream(|hello| {
        bytes = hello.to_vec();
        0
    });
    bytes
}

#[tokio::test]
async fn a_hello_that_one_connection_accepts_is_refused_on_another() {
    let mut heard = Vec::new();
    let (_, reason) = closed_after(playbook(0), |binding| {
        heard = [hello(binding), vec![99, 0]].concat();
        heard.clone()
    })
    .await;
    assert_eq!(reason, "there is no channel 99");
    assert_eq!(closed_after(playbook(0), |_| heard).await.0, CloseCode::UNPROVED);
}

#[tokio::test]
async fn a_busy_port_is_named() {
    let held = UdpSocket::bind("127.0.0.1:0").unwrap();
    let (address, identity) = (held.local_addr().unwrap(), Identity::generate().unwrap());
    let error = Server::start(Listen::At(address), &identity, playbook(0), &HubConfig::default());
    let error = error.unwrap_err();
    assert!(matches!(error, ListenError::Busy(_)));
    assert!(error.to_string().contains(&format!("UDP port {} is", address.port())), "{error}");
}
