//! Binds the UDP port and sets up QUIC and TLS on it.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::str::FromStr;
use std::sync::Arc;

use quinn_proto::crypto::rustls::QuicServerConfig;
use quinn_proto::{ServerConfig, Side};
use rustls::sign::SingleCertAndKey;
use setpiece_protocol::DEFAULT_PORT;
use setpiece_quic as quic;
use socket2::{Domain, Protocol, Socket, Type};

use crate::Identity;
use crate::transport::Transport;

/// Connection attempts that may wait to be looked at: enough for a whole league that arrives at
/// once.
const MAX_INCOMING: usize = 512;
/// Bytes that one such attempt may send meanwhile.
const INCOMING_BYTES: u64 = 8 * 1024;
/// Asked of the system, which may give less. The usual 208 KiB is under a tick of a full server.
const SOCKET_BUFFER_BYTES: usize = 4 * 1024 * 1024;

/// Where a server listens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listen {
    /// This port on every interface, in IPv4 and, where the machine has it, IPv6.
    Everywhere(u16),
    /// This address alone.
    At(SocketAddr),
}

impl Listen {
    /// A free port that only this machine can reach.
    pub const LOOPBACK: Self = Self::At(SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 0));

    fn address(self) -> SocketAddr {
        match self {
            Self::Everywhere(port) => (Ipv4Addr::UNSPECIFIED, port).into(),
            Self::At(address) => address,
        }
    }
}

impl From<u16> for Listen {
    fn from(port: u16) -> Self {
        Self::Everywhere(port)
    }
}

impl FromStr for Listen {
    type Err = ListenError;

    /// Reads `IP:PORT`, an IP address alone, or a port alone.
    fn from_str(text: &str) -> Result<Self, ListenError> {
        let text = match text.strip_prefix("localhost") {
            Some(port) if port.is_empty() || port.starts_with(':') => format!("127.0.0.1{port}"),
            _ => text.to_owned(),
        };
        (text.parse().map(Self::At))
            .or_else(|_| text.parse().map(|ip| Self::At(SocketAddr::new(ip, DEFAULT_PORT))))
            .or_else(|_| text.trim_start_matches(':').parse().map(Self::Everywhere))
            .map_err(|_| ListenError::Syntax)
    }
}

/// Why a server cannot listen.
#[derive(Debug, thiserror::Error)]
pub enum ListenError {
    /// The text is not a [`Listen`].
    #[error("expected an IP address, a port or both, such as 0.0.0.0:{DEFAULT_PORT}")]
    Syntax,
    /// Another program has the port.
    #[error("UDP port {} is already in use; stop what uses it, or listen on another", .0.port())]
    Busy(SocketAddr),
    /// The system refused for some other reason.
    #[error("cannot listen on UDP {0}")]
    Socket(SocketAddr, #[source] io::Error),
}

pub(crate) fn bind(
    listen: Listen,
    identity: &Identity,
) -> Result<(Transport, SocketAddr), ListenError> {
    let start = || {
        let socket = match listen {
            Listen::At(address) => open(address)?,
            Listen::Everywhere(port) => match open((Ipv6Addr::UNSPECIFIED, port).into()) {
                Err(error) if error.kind() != io::ErrorKind::AddrInUse => open(listen.address())?,
                opened => opened?,
            },
        };
        let address = socket.local_addr()?;
        let now = tokio::time::Instant::now().into_std();
        Ok((Transport::new(socket, server_config(identity)?, now)?, address))
    };
    start().map_err(|error: io::Error| match error.kind() {
        io::ErrorKind::AddrInUse => ListenError::Busy(listen.address()),
        _ => ListenError::Socket(listen.address(), error),
    })
}

fn open(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, Some(Protocol::UDP))?;
    if address.ip() == Ipv6Addr::UNSPECIFIED {
        socket.set_only_v6(false)?;
    }
    // With the system's own sizes a server still works, and only drops packets sooner.
    let _ = socket.set_recv_buffer_size(SOCKET_BUFFER_BYTES);
    let _ = socket.set_send_buffer_size(SOCKET_BUFFER_BYTES);
    socket.bind(&address.into())?;
    Ok(socket.into())
}

fn server_config(identity: &Identity) -> io::Result<ServerConfig> {
    let mut tls = rustls::ServerConfig::builder_with_provider(quic::crypto())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .map_err(io::Error::other)?
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(Arc::clone(&identity.key))));
    tls.alpn_protocols = vec![quic::ALPN.to_vec()];
    // Clients never resume, so that each connection shows its certificate.
    tls.send_tls13_tickets = 0;

    let crypto = QuicServerConfig::try_from(tls).map_err(io::Error::other)?;
    let mut config = ServerConfig::with_crypto(Arc::new(crypto));
    config
        .transport_config(quic::transport(Side::Server))
        .max_incoming(MAX_INCOMING)
        .incoming_buffer_size(INCOMING_BYTES)
        .incoming_buffer_size_total(MAX_INCOMING as u64 * INCOMING_BYTES);
    Ok(config)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_a_port_or_both_say_where_to_listen() {
        let at = |text: &str| Listen::At(text.parse().unwrap());
        for (text, listen) in [
            ("127.0.0.1:7", at("127.0.0.1:7")),
            ("localhost:7", at("127.0.0.1:7")),
            ("::1", at("[::1]:8910")),
            ("7", Listen::Everywhere(7)),
            (":7", Listen::Everywhere(7)),
        ] {
            assert_eq!(text.parse::<Listen>().unwrap(), listen);
        }
        assert!("example.org:7".parse::<Listen>().is_err());
        assert_eq!(Listen::from(DEFAULT_PORT), Listen::Everywhere(8910));
    }
}
