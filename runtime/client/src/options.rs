//! Who connects, and whom they trust.

use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::Playbook;
use setpiece_protocol::{Name, PlayerSecret};

use crate::{Error, Home};

/// How to connect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What other people see. Nobody else on the server may have it.
    pub name: Name,
    /// Who the player is. With none they are a guest, with a throwaway key and no profile.
    pub key: Option<PlayerSecret>,
    /// Where servers' certificates are pinned on first use. With none, nothing is remembered.
    pub home: Option<Home>,
    /// Certificates in PEM form of authorities to trust besides Mozilla's, such as a league's own.
    pub authorities: Vec<u8>,
    /// Whether to refuse a certificate that no authority has signed, unless the invite names it.
    pub require_authority: bool,
    /// A playbook that is already here, which saves the download if the server has the same.
    pub playbook: Option<Arc<Playbook>>,
    /// How long the server may take to answer, or leave its playbook's download at a standstill.
    pub timeout: Duration,
}

impl Options {
    /// A guest who keeps nothing, with no playbook and a timeout of ten seconds.
    pub fn new(name: Name) -> Self {
        Self {
            name,
            key: None,
            home: None,
            authorities: Vec::new(),
            require_authority: false,
            playbook: None,
            timeout: Duration::from_secs(10),
        }
    }

    /// The player whose key and pins are in `home`. The key is made if there is none.
    pub fn from_home(name: Name, home: Home) -> Result<Self, Error> {
        Ok(Self { key: Some(home.key()?), home: Some(home), ..Self::new(name) })
    }
}
