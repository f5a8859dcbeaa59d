//! Why a client could not connect, or is no longer connected.

use std::io;

use quinn::ConnectionError;
use setpiece_net::quic::IDLE_TIMEOUT_MS;
use setpiece_net::{Close, CloseCode, Fingerprint};
use setpiece_playbook::Printable;

/// Why a client could not connect, or is no longer connected.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The host's name gives no address.
    #[error("cannot find the host {}", Printable(host))]
    Resolve {
        /// The name.
        host: String,
        /// What the system said.
        source: io::Error,
    },
    /// This machine would not set up a connection.
    #[error("cannot open a UDP socket")]
    Socket(#[source] io::Error),
    /// Nothing came back in time.
    #[error(
        "no answer from {address}; check that the server is running there, and that no firewall \
         or router on the way blocks its UDP port"
    )]
    NoAnswer {
        /// The host and port that were tried.
        address: String,
    },
    /// The server is not the one that was pinned.
    #[error(
        "the server's certificate has the fingerprint {found}, not the pinned {expected}; either \
         it was replaced or someone is posing as the server, so ask its operator before trusting it"
    )]
    WrongCertificate {
        /// The pin.
        expected: Fingerprint,
        /// What the server showed.
        found: Fingerprint,
    },
    /// The server ended the connection, and said why.
    #[error("the server closed the connection: {0}")]
    Closed(Close),
    /// The client ended the connection, because the server broke the protocol.
    #[error("the server broke the protocol: {0}")]
    Protocol(Close),
    /// The server fell silent.
    #[error(
        "nothing came from the server for {} s; it has stopped, or the network or a firewall is \
         dropping UDP",
        IDLE_TIMEOUT_MS / 1000
    )]
    TimedOut,
    /// QUIC or TLS failed.
    #[error("the connection failed: {}", Printable(.0))]
    Transport(String),
}

impl Error {
    pub(crate) fn from_quic(error: ConnectionError) -> Self {
        match error {
            ConnectionError::ApplicationClosed(close) => {
                let code = CloseCode(close.error_code.into_inner().try_into().unwrap_or(u32::MAX));
                Self::Closed(Close::new(code, String::from_utf8_lossy(&close.reason)))
            }
            ConnectionError::TimedOut => Self::TimedOut,
            other => Self::Transport(other.to_string()),
        }
    }
}
