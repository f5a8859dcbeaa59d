//! Finds a server's addresses and makes the QUIC connection to it.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use quinn::{Connection, Endpoint, EndpointConfig, TokioRuntime};
use rustls::pki_types::ServerName;
use setpiece_protocol::Fingerprint;
use setpiece_quic as quic;
use tokio::task::JoinSet;

use crate::Error;
use crate::connect_params::ConnectParams;
use crate::home::StoredPin;
use crate::pin::{self, PinVerifier};
use crate::socket::ClientSocket;

/// Addresses of one host to try.
const MAX_ADDRESSES: usize = 4;
/// Each address gets this head start on the next. UDP cannot tell a dead one from a slow one.
const STAGGER: Duration = Duration::from_millis(250);

/// A connection whose certificate has been checked.
#[derive(Debug)]
pub(crate) struct VerifiedConnection {
    pub endpoint: Endpoint,
    pub connection: Connection,
    pub fingerprint: Fingerprint,
    pub shown: StoredPin,
}

/// Connects to whichever of the host's addresses answers first.
pub(crate) async fn open_connection(params: &ConnectParams) -> Result<VerifiedConnection, Error> {
    let (invite, roots) = (&params.invite, pin::roots(&params.options.authorities)?);
    let unknown = |source| Error::Resolve { host: invite.host.clone(), source };
    let found = tokio::net::lookup_host((invite.host.as_str(), invite.port)).await;
    let mut attempts = JoinSet::new();
    for (place, address) in (0..).zip(found.map_err(unknown)?.take(MAX_ADDRESSES)) {
        let algorithms = quic::crypto().signature_verification_algorithms;
        let pin = Arc::new(PinVerifier::new(params.expect, Arc::clone(&roots), algorithms));
        let host = invite.host.clone();
        attempts.spawn(async move {
            tokio::time::sleep(STAGGER * place).await;
            attempt(address, host, pin).await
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

async fn attempt(
    address: SocketAddr,
    host: String,
    pin: Arc<PinVerifier>,
) -> Result<VerifiedConnection, Error> {
    let config = quic::client(|tls| tls.dangerous().with_custom_certificate_verifier(pin.clone()))
        .map_err(failed)?;

    let socket = ClientSocket::bind(local_ip(address.ip())).map_err(Error::Socket)?;
    let settings = quic::with_no_ids(EndpointConfig::default());
    let endpoint =
        Endpoint::new_with_abstract_socket(settings, None, socket, Arc::new(TokioRuntime))
            .map_err(Error::Socket)?;
    // A host that no certificate could name can still be pinned.
    let name = if ServerName::try_from(&*host).is_ok() { host } else { address.ip().to_string() };
    let connecting = endpoint.connect_with(config, address, &name);
    match (connecting.map_err(failed)?.await, pin.outcome()) {
        (_, Some(Err(distrust))) => Err(distrust),
        (Ok(connection), Some(Ok((fingerprint, shown)))) => {
            Ok(VerifiedConnection { endpoint, connection, fingerprint, shown })
        }
        (Ok(_), None) => Err(failed("the server showed no certificate")),
        (Err(error), _) => Err(Error::from_quic(error)),
    }
}

/// Local play stays off the other interfaces, where a desktop's firewall would ask about it.
pub(crate) fn local_ip(server: IpAddr) -> IpAddr {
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
