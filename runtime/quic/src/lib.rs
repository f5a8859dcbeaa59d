//! How both ends set QUIC up for a game: small buffers, few acknowledgements, a quick recovery.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod congestion;

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use quinn_proto::crypto::rustls::QuicClientConfig;
use quinn_proto::{
    AckFrequencyConfig, ClientConfig, EndpointConfig, RandomConnectionIdGenerator, Side,
    TransportConfig, VarInt,
};
use rustls::client::WantsClientCert;
use rustls::{ConfigBuilder, WantsVerifier};
use setpiece_protocol::limits::{
    CHUNK_BYTES, CHUNKS_IN_FLIGHT, IDLE_TIMEOUT_MS, MAX_DATAGRAM_BYTES,
};
use setpiece_protocol::{ChannelBinding, Close, CloseCode};

use self::congestion::FlooredCubic;
pub use self::congestion::lift_congestion_limit;

/// The TLS application protocol. It names no version, so that a mismatch can be explained in words.
pub const ALPN: &[u8] = b"setpiece";

const KEEP_ALIVE: Duration = Duration::from_secs(2);
/// Stream bytes on their way to a client: all the chunks that it may ask for at once.
const WINDOW_DOWN: u32 = (CHUNKS_IN_FLIGHT * CHUNK_BYTES) as u32;
/// Stream bytes on their way to a server, which only ever gets short requests.
const WINDOW_UP: u32 = 8 * 1024;
/// Room for the largest datagram and quinn's record of it, which is a few usual snapshots.
/// The oldest is dropped for a newer one, so a blocked path does not deliver stale ones later.
const DATAGRAM_SEND_BYTES: usize = MAX_DATAGRAM_BYTES + 64;
const DATAGRAM_RECEIVE_BYTES: usize = 8 * 1024;

/// The cryptography of both ends.
#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but is small and quick to build"
)]
pub fn crypto() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

type ClientTls<Step> = ConfigBuilder<rustls::ClientConfig, Step>;

/// A client's settings. `trust` says how it verifies the server's certificate.
pub fn client(
    trust: impl FnOnce(ClientTls<WantsVerifier>) -> ClientTls<WantsClientCert>,
) -> Result<ClientConfig, Box<dyn Error + Send + Sync>> {
    let tls = rustls::ClientConfig::builder_with_provider(crypto())
        .with_protocol_versions(&[&rustls::version::TLS13])?;
    let mut tls = trust(tls).with_no_client_auth();
    tls.alpn_protocols = vec![ALPN.to_vec()];
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(transport(Side::Client));
    Ok(config)
}

/// What a player's proof of their key is tied to: TLS's exported keying material (RFC 8446, 7.5).
///
/// `export` is given the bytes to fill and the label, and is to use an empty context.
pub fn binding<E>(
    export: impl FnOnce(&mut [u8], &[u8]) -> Result<(), E>,
) -> Result<ChannelBinding, Close> {
    let mut binding = ChannelBinding::default();
    let failed = |_| Close::new(CloseCode::UNPROVED, "TLS gave no secret to tie a player's key to");
    export(&mut binding.0, b"EXPORTER-setpiece-hello").map_err(failed)?;
    Ok(binding)
}

/// The transport settings for one end of a connection.
pub fn transport(side: Side) -> Arc<TransportConfig> {
    let (sending, receiving) =
        if side.is_server() { (WINDOW_DOWN, WINDOW_UP) } else { (WINDOW_UP, WINDOW_DOWN) };

    // Both ends send all through a match, so a delayed acknowledgement needs no packet of its own.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(10_u32.into())
        .reordering_threshold(0_u32.into())
        .max_ack_delay(Some(Duration::from_millis(50)));

    let mut config = TransportConfig::default();
    config
        // The client opens the one stream.
        .max_concurrent_bidi_streams(u32::from(side.is_server()).into())
        .max_concurrent_uni_streams(0_u32.into())
        .stream_receive_window(receiving.into())
        .receive_window(receiving.into())
        .send_window(sending.into())
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .keep_alive_interval(side.is_client().then_some(KEEP_ALIVE))
        // The default of 333 ms would make one lost handshake packet cost a second.
        .initial_rtt(Duration::from_millis(100))
        // Every datagram fits the smallest path, so probing for a larger one gains nothing.
        .mtu_discovery_config(None)
        .ack_frequency_config(Some(acks))
        .datagram_send_buffer_size(DATAGRAM_SEND_BYTES)
        .datagram_receive_buffer_size(Some(DATAGRAM_RECEIVE_BYTES))
        .congestion_controller_factory(Arc::new(FlooredCubic));
    Arc::new(config)
}

/// For an endpoint with one connection, which needs no id on the packets that it is sent. That
/// saves eight bytes of each. The server's own ids still let a client's address change.
pub fn with_no_ids(mut config: EndpointConfig) -> EndpointConfig {
    config.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(0)));
    config
}
