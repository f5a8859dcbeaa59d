//! Finds a server's addresses and makes the QUIC connection to it.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use quinn::crypto::rustls::QuicClientConfig;
use quinn::{ClientConfig, Connection, Endpoint, Side};
use setpiece_net::{Fingerprint, Invite, quic};
use tokio::task::JoinSet;

use crate::Error;
use crate::pin::Pin;

/// Addresses of one host to try.
const MAX_ADDRESSES: usize = 4;
/// Each address gets this head start on the next. UDP cannot tell a dead one from a slow one.
const STAGGER: Duration = Duration::from_millis(250);

/// A connection whose certificate has been checked.
#[derive(Debug)]
pub(crate) struct Line {
    pub endpoint: Endpoint,
    pub connection: Connection,
    pub fingerprint: Fingerprint,
}

/// Connects to whichever of the host's addresses answers first.
pub(crate) async fn dial(invite: &Invite) -> Result<Line, Error> {
    let unknown = |source| Error::Resolve { host: invite.host.clone(), source };
    let found = tokio::net::lookup_host((invite.host.as_str(), invite.port)).await;
    let mut attempts = JoinSet::new();
    for (place, address) in (0..).zip(found.map_err(unknown)?.take(MAX_ADDRESSES)) {
        let expected = invite.fingerprint;
        attempts.spawn(async move {
            tokio::time::sleep(STAGGER * place).await;
            attempt(address, expected).await
        });
    }
    let mut failure = unknown(io::ErrorKind::NotFound.into());
    while let Some(Ok(attempt)) = attempts.join_next().await {
        match attempt {
            Err(error @ (Error::Socket(_) | Error::TimedOut)) => failure = error,
            answered => return answered,
        }
    }
    Err(failure)
}

async fn attempt(address: SocketAddr, expected: Option<Fingerprint>) -> Result<Line, Error> {
    let provider = quic::crypto();
    let pin = Arc::new(Pin::new(expected, provider.signature_verification_algorithms));
    let mut tls = rustls::ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])
        .map_err(failed)?
        .dangerous()
        .with_custom_certificate_verifier(pin.clone())
        .with_no_client_auth();
    tls.alpn_protocols = vec![quic::ALPN.to_vec()];
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).map_err(failed)?));
    config.transport_config(quic::transport(Side::Client));

    let endpoint = Endpoint::client((local_ip(address.ip()), 0).into()).map_err(Error::Socket)?;
    // The pin names the server, so TLS is given its address and no name to check.
    let connecting = endpoint.connect_with(config, address, &address.ip().to_string());
    match (connecting.map_err(failed)?.await, expected, pin.seen()) {
        (_, Some(expected), Some(found)) if found != expected => {
            Err(Error::WrongCertificate { expected, found })
        }
        (Ok(connection), _, Some(fingerprint)) => Ok(Line { endpoint, connection, fingerprint }),
        (Ok(_), _, None) => Err(failed("the server showed no certificate")),
        (Err(error), ..) => Err(Error::from_quic(error)),
    }
}

/// Local play stays off the other interfaces, where a desktop's firewall would ask about it.
fn local_ip(server: IpAddr) -> IpAddr {
    match (server, server.is_loopback()) {
        (IpAddr::V4(_), true) => Ipv4Addr::LOCALHOST.into(),
        (IpAddr::V6(_), true) => Ipv6Addr::LOCALHOST.into(),
        (IpAddr::V4(_), false) => Ipv4Addr::UNSPECIFIED.into(),
        (IpAddr::V6(_), false) => Ipv6Addr::UNSPECIFIED.into(),
    }
}

fn failed(error: impl ToString) -> Error {
    Error::Transport(error.to_string())
}
