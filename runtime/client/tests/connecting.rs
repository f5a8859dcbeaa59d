//! Connecting to things on loopback that are not honest Setpiece servers.

use std::net::UdpSocket;
use std::sync::Arc;
use std::time::Duration;

use quinn::crypto::rustls::QuicServerConfig;
use rcgen::KeyPair;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use setpiece_client::{Client, Error, Fingerprint, Invite, Options};
use setpiece_quic as quic;

fn options(timeout: Duration) -> Options {
    let mut options = Options::new("Ada".parse().unwrap());
    options.timeout = timeout;
    options
}

/// Connects to a server that shows the pinned certificate and answers the hello with nonsense.
async fn connect_to_stand_in(holds_the_key: bool, pinned: bool) -> Error {
    let made = rcgen::generate_simple_self_signed(["setpiece".to_owned()]).unwrap();
    let key = if holds_the_key { made.signing_key } else { KeyPair::generate().unwrap() };
    let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
    let key = quic::crypto().key_provider.load_private_key(key).unwrap();
    let shown = CertifiedKey::new(vec![made.cert.der().clone()], key);
    let mut tls = rustls::ServerConfig::builder_with_provider(quic::crypto())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(shown)));
    tls.alpn_protocols = vec![quic::ALPN.to_vec()];
    let config =
        quinn::ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls).unwrap()));
    let endpoint = quinn::Endpoint::server(config, "127.0.0.1:0".parse().unwrap()).unwrap();

    let pin = pinned.then(|| Fingerprint::of(made.cert.der()));
    let invite = Invite::new(endpoint.local_addr().unwrap(), pin);
    tokio::spawn(async move {
        let connection = endpoint.accept().await?.await.ok()?;
        let (mut sending, _unread) = connection.accept_bi().await.ok()?;
        sending.write_all(&[200]).await.ok()?;
        Some(connection.closed().await)
    });
    Client::connect(&invite, options(Duration::from_secs(60))).await.unwrap_err()
}

#[tokio::test]
async fn a_copied_certificate_is_refused_without_its_key() {
    for pinned in [true, false] {
        let error = connect_to_stand_in(false, pinned).await;
        assert!(matches!(&error, Error::Transport(why) if why.contains("BadSignature")), "{error}");
    }
}

#[tokio::test]
async fn a_server_that_holds_its_key_but_talks_nonsense_is_an_error() {
    let error = connect_to_stand_in(true, true).await;
    assert_eq!(error.to_string(), "the server broke the protocol: there is no channel 200");
}

#[tokio::test]
async fn silence_is_put_down_to_udp_or_a_firewall() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let invite = Invite::new(silent.local_addr().unwrap(), None);
    let error = Client::connect(&invite, options(Duration::from_millis(200))).await.unwrap_err();
    for part in [&invite.address(), "UDP", "firewall"] {
        assert!(error.to_string().contains(part), "{error}");
    }
}
