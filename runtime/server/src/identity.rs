//! The server's certificate: an operator's, or a self-signed one kept from one run to the next.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use setpiece_files::Draft;
use setpiece_protocol::Fingerprint;
use setpiece_quic as quic;

/// A certificate and its private key.
#[derive(Clone)]
pub struct Identity {
    pub(crate) key: Arc<CertifiedKey>,
    fingerprint: Fingerprint,
}

/// Why a server has no [`Identity`].
#[derive(Debug, thiserror::Error)]
pub enum IdentityError {
    /// A new one could not be made.
    #[error("cannot make a certificate: {0}")]
    Generate(String),
    /// The file or its folder cannot be used.
    #[error("cannot keep the server's certificate in {}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The file is there, but does not hold a certificate with its key.
    #[error(
        "{} is not a certificate with its private key ({problem}); restore it from a backup, or \
         delete it to get a new one, which clients that pinned the old one will refuse",
        path.display()
    )]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// The files that an operator named cannot be used.
    #[error("cannot use the certificate {}: {problem}", path.display())]
    Given {
        /// The file.
        path: PathBuf,
        /// What is wrong with it, or with its key.
        problem: String,
    },
}

impl Identity {
    /// The key and the certificate share a file, so that no crash can leave one without the other.
    pub const FILE_NAME: &str = "identity.pem";

    /// A new identity that is kept nowhere.
    pub fn generate() -> Result<Self, IdentityError> {
        Self::from_pem(new_pem()?.as_bytes()).map_err(|e| IdentityError::Generate(e.to_string()))
    }

    /// The identity kept in `folder`, which is made there if there is none.
    pub fn load_or_create(folder: &Path) -> Result<Self, IdentityError> {
        let path = folder.join(Self::FILE_NAME);
        let failed = |source| IdentityError::File { path: path.clone(), source };
        if !path.try_exists().map_err(failed)? {
            // Of two servers that start together, the second takes the first one's.
            Draft::private(&path, new_pem()?.as_bytes()).and_then(Draft::create).map_err(failed)?;
        }
        let pem = fs::read(&path).map_err(failed)?;
        Self::from_pem(&pem).map_err(|e| IdentityError::Damaged { path, problem: e.to_string() })
    }

    /// A chain in PEM, with the server's own certificate first, and its key. They may share a file.
    pub fn load(chain: &Path, key: &Path) -> Result<Self, IdentityError> {
        let given = |problem| IdentityError::Given { path: chain.to_owned(), problem };
        let read = |path: &Path| {
            let bytes = fs::read(path);
            let bytes = bytes.map_err(|e| given(format!("cannot read {}: {e}", path.display())))?;
            Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
        };
        let pem = if chain == key { read(chain)? } else { read(chain)? + "\n" + &read(key)? };
        Self::from_pem(pem.as_bytes()).map_err(|error| given(error.to_string()))
    }

    /// What clients pin.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    fn from_pem(pem: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        let chain: Vec<_> = CertificateDer::pem_slice_iter(pem).collect::<Result<_, _>>()?;
        let fingerprint = Fingerprint::of(chain.first().ok_or("there is no certificate")?);
        let key = PrivateKeyDer::from_pem_slice(pem).map_err(|_| "there is no private key")?;
        let key = CertifiedKey::from_der(chain, key, &quic::crypto())?;
        Ok(Self { key: Arc::new(key), fingerprint })
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Identity({})", self.fingerprint)
    }
}

fn new_pem() -> Result<String, IdentityError> {
    let made = rcgen::generate_simple_self_signed(["setpiece".to_owned()])
        .map_err(|error| IdentityError::Generate(error.to_string()))?;
    Ok(made.cert.pem() + &made.signing_key.serialize_pem())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_keeps_one_identity_that_only_its_owner_can_read() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("not/yet/there");
        let first = Identity::load_or_create(&folder).unwrap();
        assert_eq!(Identity::load_or_create(&folder).unwrap().fingerprint(), first.fingerprint());
        assert_ne!(Identity::generate().unwrap().fingerprint(), first.fingerprint());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert!(setpiece_files::is_private(&folder.join(Identity::FILE_NAME)).unwrap());
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let mode = fs::metadata(folder.join(Identity::FILE_NAME)).unwrap().permissions().mode();
            assert_eq!(mode & 0o777, 0o600);
        }
    }

    #[test]
    fn an_operators_certificate_has_its_key_beside_it_or_in_another_file() {
        let (folder, pem) = (tempfile::tempdir().unwrap(), new_pem().unwrap());
        let (chain, key) = pem.split_at(pem.find("-----BEGIN PRIVATE KEY").unwrap());
        let [both, chain, key] =
            [("both", &*pem), ("chain", chain.trim()), ("key", key)].map(|(name, text)| {
                let path = folder.path().join(name);
                fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
                path
            });
        let pin = |chain, key| Identity::load(chain, key).map(|it| it.fingerprint());
        assert_eq!(pin(&both, &both).unwrap(), pin(&chain, &key).unwrap());
        assert!(pin(&chain, &chain).unwrap_err().to_string().ends_with("there is no private key"));
    }

    #[test]
    fn a_damaged_file_is_reported_and_never_replaced() {
        let (one, other) = (new_pem().unwrap(), new_pem().unwrap());
        let key_at = |pem: &str| pem.find("-----BEGIN PRIVATE KEY").unwrap();
        let (certificate, wrong_key) = (&one[..key_at(&one)], &other[key_at(&other)..]);
        for damaged in ["", certificate, &format!("{certificate}{wrong_key}")] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(Identity::FILE_NAME);
            fs::write(&path, damaged).unwrap();
            let error = Identity::load_or_create(folder.path()).unwrap_err();
            assert!(matches!(error, IdentityError::Damaged { .. }), "{error}");
            assert_eq!(fs::read_to_string(&path).unwrap(), damaged);
        }
    }
}
