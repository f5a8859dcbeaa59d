//! Why a client could not connect, or is no longer connected.

use std::io;
use std::path::PathBuf;

use quinn::ConnectionError;
use setpiece_playbook::Printable;
use setpiece_protocol::limits::IDLE_TIMEOUT_MS;
use setpiece_protocol::{Close, CloseCode, Fingerprint};

/// Why a client could not connect, or is no longer connected.
///
/// Each displays as a sentence to show the player.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The host's name gives no address.
    #[error("cannot find the host {}; check the address and your connection", Printable(host))]
    #[non_exhaustive]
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
    #[non_exhaustive]
    NoAnswer {
        /// The host and port that were tried.
        address: String,
    },
    /// The server is not the one that was pinned.
    #[error(
        "the server's certificate has the fingerprint {found}, not the pinned {expected}; either \
         it was replaced or someone is posing as the server, so ask its operator before trusting it"
    )]
    #[non_exhaustive]
    WrongCertificate {
        /// The pin.
        expected: Fingerprint,
        /// What the server showed.
        found: Fingerprint,
    },
    /// The server had to show a certificate from an authority, and did not.
    #[error(
        "the server's certificate cannot be trusted, as {problem}; someone may be posing as the \
         server, so ask its operator"
    )]
    #[non_exhaustive]
    Unsigned {
        /// What is wrong with it.
        problem: &'static str,
    },
    /// [`Options::authorities`](crate::Options::authorities) cannot be read.
    #[error("the authorities to trust are not certificates in PEM form")]
    BadAuthorities,
    /// A file in the player's [`Home`](crate::Home) cannot be read or written.
    #[error("cannot use {}: {problem}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        problem: io::Error,
    },
    /// A file in the player's [`Home`](crate::Home) makes no sense. It is left as it is.
    #[error("cannot read {}: {problem}; {advice}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
        /// What to do.
        advice: &'static str,
    },
    /// The system would not give the random bytes for a new key.
    #[error("cannot make a key, as the system gives no random numbers")]
    NoRandomness,
    /// A hosted game's server would not start, or has failed.
    #[error("cannot host the game: {0}")]
    Hosting(String),
    /// The server ended the connection, and said why.
    #[error("the server closed the connection{}{}", if .0.reason.is_empty() { "" } else { ": " }, .0)]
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
    /// Whether the cause may be gone in a moment, so that it is worth
    /// [reconnecting](crate::Client::reconnect). It is not after a kick, a ban or a bad certificate.
    pub fn may_pass(&self) -> bool {
        use CloseCode as Code;
        match self {
            Self::Resolve { .. } | Self::Socket(_) | Self::NoAnswer { .. } => true,
            Self::TimedOut | Self::Transport(_) => true,
            Self::Closed(close) => {
                [Code::FULL, Code::SILENT, Code::STALLED, Code::CROWDED, Code::UNAVAILABLE]
                    .contains(&close.code)
            }
            Self::WrongCertificate { .. }
            | Self::Unsigned { .. }
            | Self::BadAuthorities
            | Self::File { .. }
            | Self::Damaged { .. }
            | Self::NoRandomness
            | Self::Hosting(_)
            | Self::Protocol(_) => false,
        }
    }

    pub(crate) fn from_quic(error: ConnectionError) -> Self {
        match error {
            ConnectionError::ApplicationClosed(close) => {
                let code = CloseCode(close.error_code.into_inner().try_into().unwrap_or(u32::MAX));
                Self::Closed(Close::new(code, String::from_utf8_lossy(&close.reason)))
            }
            ConnectionError::TimedOut => Self::TimedOut,
            ConnectionError::Reset => Self::Transport("the server has forgotten it".to_owned()),
            other => Self::Transport(other.to_string()),
        }
    }
}
