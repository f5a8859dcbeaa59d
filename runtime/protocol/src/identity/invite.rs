//! How a player names a server: its address, and the fingerprint of its certificate.

use std::fmt;
use std::net::{Ipv6Addr, SocketAddr};
use std::str::FromStr;

use super::{hex, sha256};

/// The UDP port that a server listens on unless told otherwise.
pub const DEFAULT_PORT: u16 = 8910;

const SCHEME: &str = "setpiece://";

/// The SHA-256 hash of a server's certificate. It displays as 64 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint([u8; 32]);

/// Why text is not an [`Invite`] or a [`Fingerprint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InviteError {
    /// The fingerprint has the wrong length or the wrong digits.
    #[error("a fingerprint is 64 hexadecimal digits, as the server prints it when it starts")]
    Fingerprint,
    /// The host is missing, or is neither a name nor an IP address.
    #[error("an address is a host with an optional port, such as example.org:{DEFAULT_PORT}")]
    Host,
    /// The port is not one that can be dialled.
    #[error("a port is a number from 1 to 65535")]
    Port,
}

impl Fingerprint {
    /// The fingerprint of a certificate in DER form.
    pub fn of(certificate: &[u8]) -> Self {
        Self(sha256(certificate))
    }
}

impl FromStr for Fingerprint {
    type Err = InviteError;

    /// Reads digits in either case, with or without the colons that OpenSSL puts between them.
    fn from_str(text: &str) -> Result<Self, InviteError> {
        hex::read(text).map(Self).ok_or(InviteError::Fingerprint)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::write(&self.0))
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fingerprint({self})")
    }
}

/// Where a server is and, if known, which certificate it must show.
///
/// In full it reads `setpiece://host:port/fingerprint`. All but the host may be left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invite {
    /// A name or an IP address, without brackets.
    pub host: String,
    /// The UDP port.
    pub port: u16,
    /// The certificate to insist on. With none, the first one seen is trusted.
    pub fingerprint: Option<Fingerprint>,
}

impl Invite {
    /// An invite to the server at `address`.
    pub fn new(address: SocketAddr, fingerprint: Option<Fingerprint>) -> Self {
        Self { host: address.ip().to_string(), port: address.port(), fingerprint }
    }

    /// The host and the port, as people write them.
    pub fn address(&self) -> String {
        let Self { host, port, .. } = self;
        if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
    }
}

impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        let text = text.trim();
        let text = text.strip_prefix(SCHEME).unwrap_or(text);
        let (address, pin) = text.split_once('/').unwrap_or((text, ""));
        let is_v6 = |host: &str| host.parse::<Ipv6Addr>().is_ok();
        let (host, port) = match address.rsplit_once(':') {
            Some((host, port)) if !is_v6(address) && !address.ends_with(']') => {
                (host, port.parse().ok().filter(|&port| port != 0).ok_or(InviteError::Port)?)
            }
            _ => (address, DEFAULT_PORT),
        };
        let host = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host);
        let in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_');
        if host.is_empty() || !(is_v6(host) || host.chars().all(in_name)) {
            return Err(InviteError::Host);
        }
        let fingerprint = if pin.is_empty() { None } else { Some(pin.parse()?) };
        Ok(Self { host: host.to_owned(), port, fingerprint })
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SCHEME}{}", self.address())?;
        self.fingerprint.map_or(Ok(()), |fingerprint| write!(f, "/{fingerprint}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// SHA-256 of "abc", from FIPS 180-2.
    const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    #[test]
    fn a_fingerprint_is_sha_256_and_reads_back_in_both_notations() {
        let fingerprint = Fingerprint::of(b"abc");
        assert_eq!(fingerprint.to_string(), ABC);
        let pairs: Vec<_> = (0..32).map(|at| ABC[2 * at..][..2].to_uppercase()).collect();
        assert_eq!(pairs.join(":").parse(), Ok(fingerprint));
        for bad in [&ABC[1..], &format!("{ABC}0"), &ABC.replace('b', "g"), ""] {
            assert_eq!(bad.parse::<Fingerprint>(), Err(InviteError::Fingerprint));
        }
    }

    #[test]
    fn every_form_of_address_reads_and_writes_back() {
        for (text, address) in [
            ("example.org", "example.org:8910"),
            ("127.0.0.1:7", "127.0.0.1:7"),
            ("::1", "[::1]:8910"),
            ("[::1]", "[::1]:8910"),
            ("setpiece://[::1]:7/", "[::1]:7"),
            (&format!("setpiece://localhost:7/{ABC}"), "localhost:7"),
        ] {
            let invite: Invite = text.parse().unwrap();
            assert_eq!(invite.address(), address);
            assert_eq!(invite.fingerprint.is_some(), text.contains(ABC));
            assert_eq!(invite.to_string().parse(), Ok(invite));
        }
    }

    #[test]
    fn a_bad_address_says_which_part_is_wrong() {
        for (text, error) in [
            ("", InviteError::Host),
            ("a b:1", InviteError::Host),
            ("host:0", InviteError::Port),
            ("host:65536", InviteError::Port),
            ("host/abc", InviteError::Fingerprint),
        ] {
            assert_eq!(text.parse::<Invite>(), Err(error), "{text}");
        }
    }
}
