//! Clients that send all they can or read nothing, over real QUIC, beside an honest match.

use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn::congestion::{Controller, ControllerFactory};
use quinn::{Connection, ConnectionError, RecvStream, SendStream};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use setpiece_client::sim::Input;
use setpiece_client::{CloseCode, Event, Invite, PlayerSecret, Role, RoomId, RoomSettings};
use setpiece_playbook::{Category, Draft, Kind, MoveDraft};
use setpiece_protocol::wire::Channel;
use setpiece_protocol::{Introduction, LobbyRequest};
use setpiece_quic as quic;

use super::report;
use crate::deployment::{Deployment, ServerProcess};
use crate::player::TestPlayer;

const PHASE: Duration = Duration::from_secs(8);
/// The share of ticks and of the honest player's inputs that must be on time.
const ON_TIME: f64 = 0.97;
const MAX_GROWTH_MIB: f64 = 16.0;

/// Congestion control that takes no notice of loss.
struct NoCongestionControl;

impl Controller for NoCongestionControl {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}
    fn on_mtu_update(&mut self, _: u16) {}
    fn window(&self) -> u64 {
        self.initial_window()
    }
    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self)
    }
    fn initial_window(&self) -> u64 {
        8 << 20
    }
    fn into_any(self: Box<Self>) -> Box<dyn std::any::Any> {
        self
    }
}

impl ControllerFactory for NoCongestionControl {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(Self)
    }
}

/// A connection that has said hello, and has the bytes of its requests to send as it likes.
struct RawClient {
    connection: Connection,
    sending: SendStream,
    receiving: RecvStream,
    core: Box<setpiece_prediction::ClientCore>,
}

impl RawClient {
    async fn connect(server: &ServerProcess, number: u8) -> Self {
        let mut roots = rustls::RootCertStore::empty();
        roots
            .add(CertificateDer::from_pem_file(server.data.join("identity.pem")).unwrap())
            .unwrap();
        let mut config = quic::client(|tls| tls.with_root_certificates(roots)).unwrap();
        let mut transport = quinn::TransportConfig::default();
        transport.stream_receive_window(16_384_u32.into());
        transport.congestion_controller_factory(Arc::new(NoCongestionControl));
        config.transport_config(Arc::new(transport));

        let address = server.banner["Invite"].parse::<Invite>().unwrap().address().parse().unwrap();
        let endpoint = quinn::Endpoint::client("127.0.0.1:0".parse().unwrap()).unwrap();
        let connection = endpoint.connect_with(config, address, "setpiece").unwrap().await.unwrap();
        let (sending, receiving) = connection.open_bi().await.unwrap();
        let binding =
            quic::binding(|out, label| connection.export_keying_material(out, label, b""));
        let (name, secret) = (format!("Rogue {number}"), PlayerSecret::from_seed([number; 32]));
        let hello = Introduction::new(name.parse().unwrap(), &secret, binding.unwrap());
        let mut raw = Self {
            connection,
            sending,
            receiving,
            core: Box::new(setpiece_prediction::ClientCore::new(hello, None)),
        };
        let hello = raw.bytes();
        raw.sending.write_all(&hello).await.unwrap();
        let welcome = raw.receiving.read_chunk(usize::MAX, true).await.unwrap().unwrap();
        raw.core.receive_stream(&welcome.bytes).unwrap();
        raw
    }

    fn bytes(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.core.outbox().unwrap().flush_stream(|more| {
            bytes.extend(more);
            more.len()
        });
        bytes
    }

    /// Plays against a bot, honestly, for as long as it takes to have a datagram of inputs.
    async fn enter_match(&mut self) -> Vec<u8> {
        self.core.request(&LobbyRequest::Create(RoomSettings::against_bots(1), None, None));
        let began = Instant::now();
        loop {
            tokio::select! {
                chunk = self.receiving.read_chunk(usize::MAX, true) => {
                    self.core.receive_stream(&chunk.unwrap().unwrap().bytes).unwrap();
                }
                datagram = self.connection.read_datagram() => {
                    self.core.receive_datagram(began.elapsed(), &datagram.unwrap()).unwrap();
                }
            }
            let mut events = std::iter::from_fn(|| self.core.poll_event());
            if events.any(|event| matches!(event, Event::Playbook { .. })) {
                self.core.request(&LobbyRequest::SetReady(true));
            }
            self.core.advance(began.elapsed(), |_| Input::default());
            let bytes = self.bytes();
            self.sending.write_all(&bytes).await.unwrap();
            if let Some(datagram) = self.core.outbox().unwrap().take_datagram() {
                return datagram;
            }
        }
    }

    /// As a spectator of the honest room, sends well-formed messages on both lanes as fast as QUIC
    /// takes them. Returns the bytes sent.
    async fn flood(mut self, input: &[u8], until: Instant) -> (u64, Option<CloseCode>) {
        // It leaves out what an honest client would say next, about the playbook.
        self.bytes();
        self.core.request(&LobbyRequest::List);
        self.core.request(&LobbyRequest::Join(RoomId(1), Some(Role::Spectator), None));
        let (requests, Self { connection, mut sending, mut receiving, .. }) =
            (self.bytes().repeat(64), self);
        let datagram = input.repeat(1100 / input.len());
        let _ = tokio::time::timeout_at(until.into(), async {
            tokio::join!(
                async { while sending.write_all(&requests).await.is_ok() {} },
                async { while let Ok(Some(_)) = receiving.read_chunk(usize::MAX, true).await {} },
                async {
                    while connection.send_datagram_wait(datagram.clone().into()).await.is_ok() {
                        tokio::task::coop::consume_budget().await;
                    }
                },
            )
        })
        .await;
        (connection.stats().udp_tx.bytes, closed(&connection))
    }

    /// Asks for the playbook's chunks, and reads nothing.
    async fn stall(mut self, until: Instant) -> Option<CloseCode> {
        let asking = async {
            for chunk in 0..25 {
                let _ = self.sending.write_all(&[Channel::Playbook as u8, 3, 0, 1, chunk]).await;
                tokio::time::sleep(Duration::from_millis(150)).await;
            }
            self.connection.closed().await
        };
        let _ = tokio::time::timeout_at(until.into(), asking).await;
        closed(&self.connection)
    }
}

fn closed(connection: &Connection) -> Option<CloseCode> {
    match connection.close_reason()? {
        ConnectionError::ApplicationClosed(it) => {
            Some(CloseCode(it.error_code.into_inner() as u32))
        }
        other => panic!("{other}"),
    }
}

fn peak_mib(server: &ServerProcess) -> f64 {
    super::memory::bytes(server.process.id(), super::memory::PEAK).unwrap() / f64::from(1 << 20)
}

/// The shares of ticks and of inputs that were on time during `phase`.
async fn punctuality<T>(server: &ServerProcess, phase: impl Future<Output = T>) -> ([f64; 2], T) {
    let names = ["ticks_total", "late_ticks_total", "inputs_on_time_total", "inputs_missed_total"];
    let before = names.map(|name| server.metric(name));
    let outcome = phase.await;
    let [ticks, late, on_time, missed] =
        [0, 1, 2, 3].map(|at| server.metric(names[at]) - before[at]);
    ([1.0 - late / ticks, on_time / (on_time + missed)], outcome)
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_flooding_client_and_one_that_stops_reading_delay_nobody() {
    let deployment = Deployment::new();
    // A playbook that is more than may wait for one client.
    let mut draft = Draft::one_of_each_kind();
    let shot = |n| MoveDraft::new(&format!("{n:x>200}"), "Many", Kind::Shot, Category::Strike);
    draft.moves.extend((0..1300).map(shot));
    std::fs::write(deployment.folder.path().join("big.pbk"), draft.build().unwrap().as_bytes())
        .unwrap();
    let server = deployment.start("north", &["--playbook=big.pbk"]);
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    ada.kick_off(600).await;
    ada.until(|it| (it.confirmed()?.state.tick().0 > 60).then_some(())).await;
    // On the runtime's worker, away from the flooding clients' thread.
    let playing =
        tokio::spawn(async move { while ada.0.tick(|_| Input::default()).await.is_ok() {} });

    let input = {
        let mut raw = RawClient::connect(&server, 4).await;
        let input = raw.enter_match().await;
        // Its match ends here, so the inputs that are counted are Ada's alone.
        raw.connection.close(CloseCode::LEFT.0.into(), b"");
        input
    };
    let (calm, ()) = punctuality(&server, tokio::time::sleep(PHASE / 2)).await;
    let memory = peak_mib(&server);
    let raw_clients = async {
        let until = Instant::now() + PHASE;
        let flooding = async {
            let mut floods = Vec::new();
            // One that is thrown out comes straight back.
            while Instant::now() < until {
                floods.push(RawClient::connect(&server, 2).await.flood(&input, until).await);
            }
            floods
        };
        tokio::join!(flooding, async { RawClient::connect(&server, 3).await.stall(until).await })
    };
    let apart = || {
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap()
            .block_on(raw_clients)
    };
    let (flooded, (floods, staller)) =
        punctuality(&server, async { std::thread::scope(|it| it.spawn(apart).join().unwrap()) })
            .await;
    let (sent, growth) =
        (floods.iter().map(|it| it.0).sum::<u64>() >> 20, peak_mib(&server) - memory);

    // The control: a server that really is held up must fail the same check.
    let (held_up, ()) = punctuality(&server, async {
        for signal in ["STOP", "CONT"] {
            server.signal(signal);
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    })
    .await;
    report(format_args!(
        "ticks and inputs on time: calm {calm:.4?}, flooded {flooded:.4?}, control {held_up:.4?}; \
         {sent} MiB sent over {} connections, and memory grew by {growth:.1} MiB",
        floods.len()
    ));
    assert!(
        floods.iter().all(|it| it.1 != Some(CloseCode::MALFORMED)),
        "the flood must be well-formed"
    );
    assert!(flooded.iter().all(|share| *share >= ON_TIME) && held_up[0] < ON_TIME);
    assert!(growth < MAX_GROWTH_MIB && sent as f64 > 2.0 * MAX_GROWTH_MIB);
    assert_eq!(staller, Some(CloseCode::STALLED));
    assert!(server.metric("packets_dropped_total") > 0.0 && !playing.is_finished());
}
