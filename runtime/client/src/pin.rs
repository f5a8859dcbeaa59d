//! Checks a server's certificate against a pinned fingerprint or an authority.

use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, DigitallySignedStruct, Error, PeerIncompatible, RootCertStore,
    SignatureScheme,
};
use setpiece_protocol::Fingerprint;

use crate::home::StoredPin;

/// The certificates that a server may show.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ExpectedCertificate {
    /// The client has not connected to this server before.
    Anything,
    Exactly(Fingerprint),
    /// The one from last time, unless the server has moved up to one from an authority.
    SameOrSigned(Fingerprint),
    Authority,
}

/// The verifier for one handshake.
#[derive(Debug)]
pub(crate) struct PinVerifier {
    expect: ExpectedCertificate,
    roots: Arc<RootCertStore>,
    /// The certificate, and why no authority vouches for it, if none does.
    seen: OnceLock<(Fingerprint, Option<Error>)>,
    algorithms: WebPkiSupportedAlgorithms,
}

/// Mozilla's authorities, and those in `pem`.
pub(crate) fn roots(pem: &[u8]) -> Result<Arc<RootCertStore>, crate::Error> {
    let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    let built_in = roots.len();
    let pem = encoding_rs::UTF_8.decode(pem).0;
    for certificate in CertificateDer::pem_slice_iter(pem.as_bytes()) {
        let added = certificate.ok().and_then(|certificate| roots.add(certificate).ok());
        added.ok_or(crate::Error::BadAuthorities)?;
    }
    let has_none = !pem.is_empty() && roots.len() == built_in;
    if has_none { Err(crate::Error::BadAuthorities) } else { Ok(Arc::new(roots)) }
}

impl PinVerifier {
    pub fn new(
        expect: ExpectedCertificate,
        roots: Arc<RootCertStore>,
        algorithms: WebPkiSupportedAlgorithms,
    ) -> Self {
        Self { expect, roots, seen: OnceLock::new(), algorithms }
    }

    /// Whether the certificate was accepted, if the server showed one.
    pub fn outcome(&self) -> Option<Result<(Fingerprint, StoredPin), crate::Error>> {
        let &(found, ref unsigned) = self.seen.get()?;
        Some(match (self.expect, unsigned) {
            (ExpectedCertificate::Exactly(expected), _)
            | (ExpectedCertificate::SameOrSigned(expected), Some(_))
                if found != expected =>
            {
                Err(crate::Error::WrongCertificate { expected, found })
            }
            (ExpectedCertificate::Authority, Some(why)) => {
                Err(crate::Error::Unsigned { problem: explain(why) })
            }
            (_, Some(_)) => Ok((found, StoredPin::Certificate(found))),
            (_, None) => Ok((found, StoredPin::Authority)),
        })
    }
}

fn explain(error: &Error) -> &'static str {
    use CertificateError::*;
    match error {
        Error::InvalidCertificate(Expired | ExpiredContext { .. }) => "it has expired",
        Error::InvalidCertificate(NotValidYet | NotValidYetContext { .. }) => {
            "by this machine's clock it is not valid yet"
        }
        Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => {
            "it is for another name"
        }
        _ => "no trusted authority has signed it",
    }
}

impl ServerCertVerifier for PinVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let signed = ParsedCertificate::try_from(certificate).and_then(|parsed| {
            let algorithms = self.algorithms.all;
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &self.roots,
                chain,
                now,
                algorithms,
            )?;
            verify_server_name(&parsed, name)
        });
        let is_first = self.seen.set((Fingerprint::of(certificate), signed.err())).is_ok();
        match self.outcome() {
            Some(Ok(_)) if is_first => Ok(ServerCertVerified::assertion()),
            _ => Err(CertificateError::ApplicationVerificationFailure.into()),
        }
    }

    /// Anyone can copy a certificate. This is what proves that the server holds its key.
    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls12_signature(
        &self,
        _message: &[u8],
        _certificate: &CertificateDer<'_>,
        _signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
