//! Where a database is: a file for SQLite, or a URL for PostgreSQL.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};

use crate::postgres_tls::{TlsMode, TlsSettings};

/// Where a database is. It never prints a password.
#[derive(Clone)]
pub struct DatabaseLocation(pub(crate) Backend);

#[derive(Clone)]
pub(crate) enum Backend {
    Sqlite(PathBuf),
    Postgres { config: Box<Config>, tls: TlsSettings },
}

/// Why text is not a [`DatabaseLocation`].
#[derive(Debug, thiserror::Error)]
pub enum LocationError {
    /// It is for some other database.
    #[error("expected sqlite:FILE or postgres://USER:PASSWORD@HOST/DATABASE")]
    Scheme,
    /// It is for PostgreSQL, but cannot be read.
    #[error("the PostgreSQL URL cannot be used: {0}")]
    Postgres(String),
}

impl DatabaseLocation {
    /// An SQLite file, which is made if it is not there.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self(Backend::Sqlite(path.into()))
    }

    /// Its file, if it is an SQLite one.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Backend::Sqlite(path) => Some(path),
            Backend::Postgres { .. } => None,
        }
    }

    /// Its file, its write-ahead log, and the others that SQLite may keep. PostgreSQL has none.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        // SQLite puts them beside the file that a link leads to.
        let path = self.path().map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        ["", "-wal", "-shm", "-journal"].into_iter().filter_map(move |ending| {
            let mut name = path.clone()?.into_os_string();
            name.push(ending);
            Some(name.into())
        })
    }
}

impl FromStr for DatabaseLocation {
    type Err = LocationError;

    fn from_str(text: &str) -> Result<Self, LocationError> {
        match text.trim().split_once(':') {
            Some(("postgres" | "postgresql", _)) => postgres(text.trim()).map(Self),
            Some(("sqlite", path)) => match path.strip_prefix("//").unwrap_or(path) {
                "" => Err(LocationError::Scheme),
                path => Ok(Self::file(path)),
            },
            _ => Err(LocationError::Scheme),
        }
    }
}

/// The driver knows neither `verify-full` nor `sslrootcert`, so TLS's parameters are read here.
fn postgres(url: &str) -> Result<Backend, LocationError> {
    let failed = |why: &str| LocationError::Postgres(why.to_owned());
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    // The driver ends the password at the first `@`, and the rest would be printed as a host.
    if address.matches('@').count() > 1 || query.contains('@') {
        return Err(failed("in a password, write @ as %40 and ? as %3F"));
    }
    let (mut mode, mut roots, mut others) = (None, None, Vec::new());
    for parameter in query.split('&').filter(|each| !each.is_empty()) {
        let (key, value) = parameter.split_once('=').unwrap_or((parameter, ""));
        let [key, value] = [key, value].map(|text| percent_decode_str(text).decode_utf8_lossy());
        match (&*key, &*value) {
            ("sslmode", "disable") => mode = Some(None),
            ("sslmode", "require") => mode = Some(Some(TlsMode::Require)),
            ("sslmode", "verify-ca") => mode = Some(Some(TlsMode::VerifyCa)),
            ("sslmode", "verify-full") => mode = Some(Some(TlsMode::VerifyFull)),
            ("sslmode", _) => {
                return Err(failed("sslmode must be verify-full, verify-ca, require or disable"));
            }
            ("sslrootcert", "") => roots = None,
            ("sslrootcert", path) => roots = Some(PathBuf::from(path)),
            _ => others.push(parameter),
        }
    }
    let mut config = Config::from_str(&format!("{address}?{}", others.join("&")))
        .map_err(|error| failed(&crate::StoreError::unavailable(&error).to_string()))?;
    if config.get_hosts().is_empty() {
        return Err(failed("it names no host"));
    }
    let is_local = config.get_hosts().iter().all(is_this_machine)
        && config.get_hostaddrs().iter().all(|address| address.is_loopback());
    let mode = mode.unwrap_or((!is_local || roots.is_some()).then_some(TlsMode::Require));
    config.ssl_mode(if mode.is_some() { SslMode::Require } else { SslMode::Disable });
    let tls = TlsSettings { mode, roots: roots.filter(|path| path != Path::new("system")) };
    Ok(Backend::Postgres { config: Box::new(config), tls })
}

fn is_this_machine(host: &Host) -> bool {
    match host {
        Host::Tcp(name) => {
            name == "localhost" || name.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
        }
        #[cfg(unix)]
        Host::Unix(_) => true,
    }
}

impl fmt::Display for DatabaseLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let config = match &self.0 {
            Backend::Sqlite(path) => return write!(f, "sqlite:{}", path.display()),
            Backend::Postgres { config, .. } => config,
        };
        f.write_str("postgres://")?;
        match config.get_hosts().first() {
            Some(Host::Tcp(name)) => f.write_str(name)?,
            _ => f.write_str("localhost")?,
        }
        config.get_ports().first().map_or(Ok(()), |port| write!(f, ":{port}"))?;
        write!(f, "/{}", config.get_dbname().unwrap_or_default())
    }
}

impl fmt::Debug for DatabaseLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_prints_without_its_password() {
        for (text, shown) in [
            ("postgres://ada:hunter2@db.example:6432/league", "postgres://db.example:6432/league"),
            (
                "postgresql://db.example/league?password=hunter2",
                "postgres://db.example:5432/league",
            ),
            ("sqlite:///var/league.db", "sqlite:/var/league.db"),
            ("sqlite:league.db\n", "sqlite:league.db"),
        ] {
            assert_eq!(text.parse::<DatabaseLocation>().unwrap().to_string(), shown);
        }
        for text in [
            "mysql://ada:hunter2@db",
            "sqlite:",
            "postgres://ada:hunter2@db?x=1",
            "postgres://ada:p@hunter2@db",
            "postgres://db?password=p@hunter2",
            "x.db",
        ] {
            assert!(!text.parse::<DatabaseLocation>().unwrap_err().to_string().contains("hunter2"));
        }
    }

    #[test]
    fn the_parameters_of_tls_are_percent_decoded_once() {
        let url = "postgres://db/a?sslmode=verify%2Dca&sslrootcert=%2Fmy%20ca+%2520%40.pem";
        let Backend::Postgres { tls, .. } = postgres(url).unwrap() else { unreachable!() };
        assert_eq!(
            tls,
            TlsSettings { mode: Some(TlsMode::VerifyCa), roots: Some("/my ca+%20@.pem".into()) }
        );
    }

    #[test]
    fn only_this_machine_is_reached_without_tls_unless_the_url_says_so() {
        for (url, mode) in [
            ("postgres://localhost/a", SslMode::Disable),
            ("postgres://[::1]/a", SslMode::Disable),
            ("postgres://localhost/a?sslmode=verify-full", SslMode::Require),
            ("postgres://localhost/a?sslrootcert=ca.pem", SslMode::Require),
            ("postgres://db.example/a", SslMode::Require),
            ("postgres://db.example/a?sslmode=disable", SslMode::Disable),
        ] {
            let Backend::Postgres { config, .. } = postgres(url).unwrap() else { unreachable!() };
            assert_eq!(config.get_ssl_mode(), mode, "{url}");
        }
    }
}
