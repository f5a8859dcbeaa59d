//! What a server needs before it lets anyone in: its folder, secrets, database and HTTP port.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use setpiece_ops::{Token, kept_secret};
use setpiece_server::{Identity, Listen};
use setpiece_store::{Location, Store};
use tokio::net::TcpListener;

use super::Settings;

/// In the data folder, the admin token unless a setting gives one.
pub const TOKEN_FILE: &str = "admin.token";
/// In the data folder, the HTTP address while the server runs, for `setpiece admin` to find.
pub const ADDRESS_FILE: &str = "http.address";

pub struct Premises {
    pub data: PathBuf,
    pub identity: Identity,
    pub name: String,
    pub admin_token: Token,
    pub receipt_token: Option<Token>,
    pub location: Location,
    pub store: Store,
}

impl Premises {
    pub async fn open(settings: &Settings) -> Result<Self> {
        let data = std::path::absolute(settings.data_folder()?)?;
        std::fs::create_dir_all(&data)
            .with_context(|| format!("cannot make the data folder `{}`", data.display()))?;
        let identity = match (&settings.certificate, &settings.private_key) {
            (Some(chain), key) => Identity::load(chain, key.as_deref().unwrap_or(chain))?,
            (None, None) => Identity::load_or_create(&data)?,
            (None, Some(_)) => bail!("--private-key needs --certificate"),
        };
        let name = match &settings.name {
            Some(name) => name.clone(),
            // With the port, since two servers on one machine may share a folder.
            None => format!("{:.12}:{}", kept(&data.join("server.id"))?, udp_port(settings)),
        };
        let admin_token = match &settings.admin_token {
            Some(token) => token.parse().context("--admin-token")?,
            None => kept(&data.join(TOKEN_FILE))?.parse().context(TOKEN_FILE)?,
        };
        let receipt_token = settings.receipt_token.as_deref().map(str::parse);
        let receipt_token = receipt_token.transpose().context("--receipt-token")?;
        let location = match &settings.store {
            Some(url) => url.parse().context("--store")?,
            None => Location::file(data.join("setpiece.db")),
        };
        let store = Store::open(&location).await;
        let store = store.with_context(|| format!("cannot open the database {location}"))?;
        Ok(Self { data, identity, name, admin_token, receipt_token, location, store })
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
