//! What a server needs before it lets anyone in: its folder, secrets, database and HTTP port.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use setpiece_ops::{Token, kept_secret};
use setpiece_server::{Identity, Listen};
use setpiece_store::{Location, Store};
use tokio::net::TcpListener;

use super::Settings;
pub use super::data_folder::{ADDRESS_FILE, TOKEN_FILE};
use super::data_folder::{DataFolder, ID_FILE};
use super::known_database;
use super::known_database::Reason;

pub struct Premises {
    pub data: DataFolder,
    pub identity: Identity,
    pub admin_token: Token,
    pub receipt_token: Option<Token>,
    pub location: Location,
    pub store: Store,
}

impl Premises {
    pub async fn open(settings: &Settings) -> Result<Self> {
        let data = DataFolder::hold(&settings.data_folder()?)?;
        let identity = match (&settings.certificate, &settings.private_key) {
            (Some(chain), key) => Identity::load(chain, key.as_deref().unwrap_or(chain))?,
            (None, None) => Identity::load_or_create(data.path())?,
            (None, Some(_)) => bail!("--private-key needs --certificate"),
        };
        let admin_token: Token = match &settings.admin_token {
            Some(token) => token.parse().context("--admin-token")?,
            None => kept(&data.path().join(TOKEN_FILE))?.parse().context(TOKEN_FILE)?,
        };
        let receipt_token = settings.receipt_token.as_deref().map(str::parse);
        let receipt_token = receipt_token.transpose().context("--receipt-token")?;
        if receipt_token.as_ref() == Some(&admin_token) {
            bail!(
                "--receipt-token is the same as the admin token, which would give the shop every \
                 power; choose another"
            );
        }
        let location = settings.location()?;
        known_database::check(data.path(), &location).await?;
        known_database::mark_if_new(&data)?;
        let store = known_database::open(&location).await?;
        Ok(Self { data, identity, admin_token, receipt_token, location, store })
    }

    /// Ties the folder to the database, and returns the server's name. It comes after the ports are
    /// bound, so that a start which fails there commits the folder to nothing.
    pub async fn begin(&self, settings: &Settings) -> Result<String> {
        known_database::remember(&self.data, &self.location, &self.store, Reason::Start).await?;
        Ok(match &settings.name {
            Some(name) => name.clone(),
            // With the port, since a folder may be copied to make a second server.
            None => {
                format!("{:.12}:{}", kept(&self.data.path().join(ID_FILE))?, udp_port(settings))
            }
        })
    }

    /// Notes that the server has written its last, so that a copy made from now on is whole.
    pub async fn end(&self) {
        let noted =
            known_database::remember(&self.data, &self.location, &self.store, Reason::Stop).await;
        if let Err(error) = noted {
            tracing::warn!("cannot note that the server stopped cleanly: {error:#}");
        }
    }
}

fn kept(path: &Path) -> Result<String> {
    kept_secret(path).with_context(|| format!("cannot keep `{}`", path.display()))
}

fn udp_port(settings: &Settings) -> u16 {
    match settings.listen.unwrap_or_default() {
        Listen::At(address) => address.port(),
        Listen::Everywhere(port) => port,
    }
}

/// Only an address that says so opens the port to other machines.
pub fn http_address(settings: &Settings) -> SocketAddr {
    match settings.http.unwrap_or(Listen::Everywhere(udp_port(settings))) {
        Listen::At(address) => address,
        Listen::Everywhere(port) => (Ipv4Addr::LOCALHOST, port).into(),
    }
}

/// The address that this machine reaches a listener by.
pub fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(std::net::Ipv6Addr::LOCALHOST.into()),
    }
    address
}

pub async fn bind_http(settings: &Settings) -> Result<TcpListener> {
    let address = http_address(settings);
    TcpListener::bind(address).await.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "TCP port {} is already in use; stop what uses it, or name another with --http",
            address.port()
        ),
        _ => anyhow!("cannot listen on TCP {address}: {error}"),
    })
}
