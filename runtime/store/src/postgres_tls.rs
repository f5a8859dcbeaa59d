//! Checks a PostgreSQL server's certificate, by libpq's rules where they are safe.
//!
//! The web's rules alone refuse what PostgreSQL's manual has an operator make: a self-signed
//! certificate that is marked as an authority, and names its host only in its common name.

use std::path::PathBuf;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::verify_server_cert_signed_by_trust_anchor;
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls13_signature_with_raw_key};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme};
use x509_cert::Certificate;
use x509_cert::der::oid::db::rfc4519::COMMON_NAME;
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::ext::pkix::name::GeneralName;

use crate::StoreError;

/// The `sslmode` of a connection that uses TLS. Each of them checks the certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TlsMode {
    /// Also when the URL has none.
    Require,
    VerifyCa,
    VerifyFull,
}

/// What a URL says of TLS.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TlsSettings {
    /// `None` for no TLS.
    pub mode: Option<TlsMode>,
    /// The certificates to trust in place of the system's authorities.
    pub roots: Option<PathBuf>,
}

impl TlsSettings {
    pub fn client(&self) -> Result<rustls::ClientConfig, StoreError> {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but QUIC has it built"
        )]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let (mut authorities, mut named) = (RootCertStore::empty(), Vec::new());
        match (self.mode, &self.roots) {
            (None, _) => {}
            (Some(_), None) => {
                let system = rustls_native_certs::load_native_certs().certs;
                authorities.add_parsable_certificates(system);
            }
            (Some(_), Some(path)) => {
                let unusable = |why: String| {
                    StoreError::Unavailable(format!(
                        "cannot use sslrootcert `{}`: {why}",
                        path.display()
                    ))
                };
                let read = CertificateDer::pem_file_iter(path).and_then(Iterator::collect);
                named = read.map_err(|error| unusable(error.to_string()))?;
                if named.is_empty() {
                    return Err(unusable("it holds no certificate in PEM".to_owned()));
                }
                authorities.add_parsable_certificates(named.iter().cloned());
            }
        }
        let mode = self.mode.unwrap_or(TlsMode::VerifyFull);
        let algorithms = crypto.signature_verification_algorithms;
        Ok(rustls::ClientConfig::builder_with_provider(crypto)
            .with_protocol_versions(&[&rustls::version::TLS13])
            .map_err(|error| StoreError::unavailable(&error))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(PostgresVerifier {
                mode,
                authorities,
                named,
                algorithms,
            }))
            .with_no_client_auth())
    }

    /// What to do about a handshake that failed.
    pub fn advice(&self) -> String {
        let unlike_psql = match self.mode {
            Some(TlsMode::Require) => {
                "unlike psql, Setpiece checks the certificate under sslmode=require too; "
            }
            Some(TlsMode::VerifyCa | TlsMode::VerifyFull) | None => "",
        };
        format!(
            "{unlike_psql}in the URL, name the server's certificate or its authority with \
             sslrootcert, or set sslmode=disable"
        )
    }
}

#[derive(Debug)]
struct PostgresVerifier {
    mode: TlsMode,
    authorities: RootCertStore,
    /// Those in `sslrootcert`.
    named: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for PostgresVerifier {
    fn verify_server_cert(
        &self,
        presented: &CertificateDer,
        intermediates: &[CertificateDer],
        host: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let is_named = self.named.iter().any(|named| named == presented);
        if is_named {
            let validity = parse(presented)?.tbs_certificate.validity;
            if now.as_secs() < validity.not_before.to_unix_duration().as_secs() {
                return Err(CertificateError::NotValidYet.into());
            } else if now.as_secs() > validity.not_after.to_unix_duration().as_secs() {
                return Err(CertificateError::Expired.into());
            }
        } else {
            verify_server_cert_signed_by_trust_anchor(
                &ParsedCertificate::try_from(presented)?,
                &self.authorities,
                intermediates,
                now,
                self.algorithms.all,
            )?;
        }
        let needs_host = match self.mode {
            // The very certificate that the operator named can be no other server's.
            TlsMode::Require => !is_named,
            // Anyone can get a certificate from one of the system's authorities.
            TlsMode::VerifyCa => self.named.is_empty(),
            TlsMode::VerifyFull => true,
        };
        if needs_host {
            check_host(presented, host)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _message: &[u8],
        _certificate: &CertificateDer,
        _signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::PeerIncompatible::Tls12NotOffered.into())
    }

    /// By the key alone, since the web's parser refuses a certificate of X.509 version 1.
    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let key = parse(certificate)?.tbs_certificate.subject_public_key_info.to_der();
        let key = key.map_err(|_| CertificateError::BadEncoding)?;
        verify_tls13_signature_with_raw_key(message, &key.into(), signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn parse(certificate: &CertificateDer) -> Result<Certificate, CertificateError> {
    Certificate::from_der(certificate).map_err(|_| CertificateError::BadEncoding)
}

/// As in libpq, the common name counts only if there is no alternative name of the host's kind.
fn check_host(certificate: &CertificateDer, host: &ServerName) -> Result<(), rustls::Error> {
    let by_alternative_name = ParsedCertificate::try_from(certificate)
        .and_then(|parsed| rustls::client::verify_server_name(&parsed, host));
    let Err(mismatch) = by_alternative_name else { return Ok(()) };

    let fields = parse(certificate)?.tbs_certificate;
    let alternatives = fields.get::<SubjectAltName>().map_err(|_| CertificateError::BadEncoding)?;
    let is_address = matches!(host, ServerName::IpAddress(_));
    let is_of_hosts_kind = |name: &GeneralName| match name {
        GeneralName::IpAddress(_) => is_address,
        GeneralName::DnsName(_) => !is_address,
        _ => false,
    };
    if alternatives.is_some_and(|(_, names)| names.0.iter().any(is_of_hosts_kind)) {
        return Err(mismatch);
    }
    let mut subject = fields.subject.0.iter().flat_map(|part| part.0.iter());
    let name = subject.find(|it| it.oid == COMMON_NAME).map(|it| it.value.value());
    let name = String::from_utf8_lossy(name.unwrap_or_default());
    let text = host.to_str();
    let is_match = match (name.strip_prefix("*."), text.split_once('.')) {
        (Some(domain), Some((_, hosts))) => !is_address && domain.eq_ignore_ascii_case(hosts),
        _ => name.eq_ignore_ascii_case(&text),
    };
    let (expected, presented) = (host.to_owned(), vec![name.into_owned()]);
    let mismatch = CertificateError::NotValidForNameContext { expected, presented };
    if is_match { Ok(()) } else { Err(mismatch.into()) }
}

#[cfg(test)]
mod tests {
    use rustls::pki_types::PrivatePkcs8KeyDer;
    use rustls::sign::{CertifiedKey, SingleCertAndKey};
    use rustls::{ClientConnection, ServerConfig, ServerConnection};

    use super::*;

    /// The client's verdict on a server that presents the named certificate, and signs with `key`.
    fn handshake(
        certificate: &rcgen::Certificate,
        key: &rcgen::KeyPair,
    ) -> Result<(), rustls::Error> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, certificate.pem()).unwrap();
        let tls =
            TlsSettings { mode: Some(TlsMode::VerifyFull), roots: Some(file.path().to_owned()) };
        let config = tls.client().unwrap();
        let crypto = Arc::clone(config.crypto_provider());
        let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
        let key = crypto.key_provider.load_private_key(key)?;
        let identity =
            SingleCertAndKey::from(CertifiedKey::new(vec![certificate.der().clone()], key));
        let server =
            ServerConfig::builder_with_provider(crypto).with_safe_default_protocol_versions()?;
        let server = server.with_no_client_auth().with_cert_resolver(Arc::new(identity));
        let mut server = ServerConnection::new(Arc::new(server))?;
        let mut client = ClientConnection::new(Arc::new(config), "db".try_into().unwrap())?;

        let (mut hello, mut answer) = (Vec::new(), Vec::new());
        client.write_tls(&mut hello).unwrap();
        server.read_tls(&mut &hello[..]).unwrap();
        server.process_new_packets()?;
        server.write_tls(&mut answer).unwrap();
        client.read_tls(&mut &answer[..]).unwrap();
        client.process_new_packets()?;
        assert!(!client.is_handshaking());
        Ok(())
    }

    #[test]
    fn the_named_certificate_is_accepted_only_from_a_server_that_has_its_key() {
        let made = rcgen::generate_simple_self_signed(["db".to_owned()]).unwrap();
        assert_eq!(handshake(&made.cert, &made.signing_key), Ok(()));
        let other = rcgen::KeyPair::generate().unwrap();
        assert_eq!(handshake(&made.cert, &other), Err(CertificateError::BadSignature.into()));
    }
}
