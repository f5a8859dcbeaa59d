//! Opens what a server needs before it lets anyone in: its folder, secrets, database and HTTP port.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use anyhow::{Context, Result, anyhow, bail};
use setpiece_ops::HttpToken;
use setpiece_ops::data_folder::known_database::{self, RememberReason};
use setpiece_ops::data_folder::{DataFolder, TOKEN_FILE};
use setpiece_server::Identity;
use setpiece_store::{DatabaseLocation, Store};
use tokio::net::TcpListener;

use super::settings::ServerSettings;

pub struct ServerResources {
    pub data: DataFolder,
    pub identity: Identity,
    pub admin_token: HttpToken,
    pub receipt_token: Option<HttpToken>,
    pub location: DatabaseLocation,
    pub store: Store,
}

impl ServerResources {
    pub async fn open(settings: &ServerSettings) -> Result<Self> {
        let data = DataFolder::hold(&settings.data_folder()?)?;
        let identity = match (&settings.certificate, &settings.private_key) {
            (Some(chain), key) => Identity::load(chain, key.as_deref().unwrap_or(chain))?,
            (None, None) => Identity::load_or_create(data.path())?,
            (None, Some(_)) => bail!("--private-key needs --certificate"),
        };
        let admin_token: HttpToken = match &settings.admin_token {
            Some(token) => token.parse().context("--admin-token")?,
            None => data.admin_token()?.parse().context(TOKEN_FILE)?,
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
    pub async fn begin(&self, settings: &ServerSettings) -> Result<String> {
        known_database::remember(&self.data, &self.location, &self.store, RememberReason::Start)
            .await?;
        Ok(match &settings.name {
            Some(name) => name.0.clone(),
            // With the port, since a folder may be copied to make a second server.
            None => {
                format!("{:.12}:{}", self.data.server_id()?, settings.udp_port())
            }
        })
    }

    /// Notes that the server has made its last write, so that a copy made from now on is accepted.
    pub async fn end(&self) {
        let noted =
            known_database::remember(&self.data, &self.location, &self.store, RememberReason::Stop)
                .await;
        if let Err(error) = noted {
            let error = anyhow!(error);
            tracing::warn!("cannot note that the server stopped cleanly: {error:#}");
        }
    }
}

/// The address that this machine reaches a listener by.
pub fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    address
}

pub async fn bind_http(settings: &ServerSettings) -> Result<TcpListener> {
    let address = settings.http_address();
    TcpListener::bind(address).await.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "TCP port {} is already in use; stop what uses it, or name another with --http",
            address.port()
        ),
        _ => anyhow!("cannot listen on TCP {address}: {error}"),
    })
}
