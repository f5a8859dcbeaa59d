//! A server's settings. Each is a flag, an environment variable and a key of the settings file.
//! A flag beats a variable, which beats the file.

mod file;
mod values;

use std::any::TypeId;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::BoolishValueParser;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use serde::Deserialize;
use setpiece_ops::data_folder::DATABASE_FILE;
use setpiece_protocol::DEFAULT_PORT;
use setpiece_protocol::limits::MAX_PEERS;
use setpiece_server::{HubConfig, Listen};
use setpiece_sim::MAX_PLAYERS;
use setpiece_store::{DatabaseLocation, LEASE_TTL};

pub use self::values::LogFormat;
use self::values::{InRange, PublicAddress, ServerName, SettingValue, from_file};

/// Makes [`ServerSettings`] from rows of `name: Type` or `name: Type = default`.
///
/// A field is `None` unless its setting is given. A row with a default also has a method of its name,
/// which falls back on that, and `{}` in its help shows it. Clap is told of no default, since that
/// would override the file.
macro_rules! settings {
    ($($(#[$attribute:meta])* $name:ident: $type:ty $(= $default:expr)?;)*) => {
        #[derive(Args, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct ServerSettings {
            /// A TOML file of settings, with these flags' names as its keys
            #[arg(long, value_name = "FILE")]
            #[serde(skip)]
            config: Option<PathBuf>,
            $(
                $(#[$attribute])*
                #[arg(long)]
                #[serde(deserialize_with = "from_file")]
                pub $name: Option<$type>,
            )*
        }

        impl ServerSettings {
            const NAMES: &[&str] = &[$(stringify!($name)),*];

            $($(
                pub fn $name(&self) -> $type {
                    self.$name.unwrap_or_else(|| $default.into())
                }
            )?)*

            fn shown_default(name: &str) -> Option<String> {
                match name {
                    $($(stringify!($name) => Some($default.to_string()),)?)*
                    _ => None,
                }
            }

            fn resolve_paths(&mut self, folder: &Path) {
                $(self.$name.iter_mut().for_each(|value| value.resolve_path(folder));)*
            }
        }
    };
}

settings! {
    /// A .pbk file from `setpiece build`, or a playbook's folder. It is reloaded when it changes [default: the shipped one]
    #[arg(value_name = "FILE")]
    playbook: PathBuf;
    /// The UDP address: IP:PORT, an IP address or a port [default: {} on all interfaces]
    #[arg(value_name = "ADDR")]
    listen: Listen = DEFAULT_PORT;
    /// The TCP address for health, metrics, moderation and receipts; a port alone is on loopback [default: the UDP port's number]
    #[arg(value_name = "ADDR")]
    http: Listen;
    /// Where the server keeps its certificate, token, database and recordings [default: setpiece/server in your data folder]
    #[arg(value_name = "FOLDER")]
    data: PathBuf;
    /// sqlite:FILE, or postgres://USER:PASSWORD@HOST/DATABASE [default: setpiece.db in the data folder]
    #[arg(value_name = "URL")]
    store: String;
    /// The HOST or HOST:PORT that players reach this server by, for its invite [default: its address on its own network]
    #[arg(value_name = "ADDR")]
    advertise: PublicAddress;

    /// Let in only those whose level is member or above
    #[arg(help_heading = "Players")]
    members_only: bool = false;
    /// The fewest players that a match may start with, unless its room is full [default: {}]
    #[arg(value_name = "N", help_heading = "Players")]
    min_players: InRange<u8, 1, { MAX_PLAYERS as i64 }> = HubConfig::default().min_players;
    /// Connections to accept [default: {}]
    #[arg(value_name = "N", help_heading = "Players")]
    max_connections: InRange<usize, 1, { MAX_PEERS as i64 }> = HubConfig::default().max_peers;
    /// Connections to accept from one address [default: {}]
    #[arg(value_name = "N", help_heading = "Players")]
    max_per_address: InRange<usize, 1, { MAX_PEERS as i64 }> = HubConfig::default().max_per_address;

    /// A PEM file with the certificate chain, and its key unless that is apart [default: identity.pem in the data folder]
    #[arg(value_name = "FILE", help_heading = "Secrets")]
    certificate: PathBuf;
    /// A PEM file with the key of --certificate
    #[arg(value_name = "FILE", help_heading = "Secrets")]
    private_key: PathBuf;
    /// The token that allows every HTTP request [default: admin.token in the data folder]
    #[arg(value_name = "TOKEN", help_heading = "Secrets")]
    admin_token: String;
    /// A token that allows receipts alone, for a shop
    #[arg(value_name = "TOKEN", help_heading = "Secrets")]
    receipt_token: String;

    /// This server's name in leases and the audit log, which no other may have [default: kept in the data folder]
    #[arg(value_name = "NAME", help_heading = "Running")]
    name: ServerName;
    /// How long SIGTERM lets matches go on [default: {}, a ten-minute match with its stoppages]
    #[arg(value_name = "N", help_heading = "Running")]
    drain_seconds: InRange<u64, 0, { u32::MAX as i64 }> = 720;
    /// How long a server that has died keeps its players' profiles read-only elsewhere [default: {}]
    #[arg(value_name = "N", help_heading = "Running")]
    lease_seconds: InRange<u64, 1, 86_400> = LEASE_TTL.as_secs();
    /// The most disk that recorded matches may take; the oldest are deleted to stay within it [default: {}]
    #[arg(value_name = "MIB", help_heading = "Running")]
    record_limit: InRange<u64, 1, { u32::MAX as i64 }> = 1024;
    /// Record no matches
    #[arg(help_heading = "Running")]
    no_record: bool = false;
    /// How the log on standard error is written [default: {}]
    #[arg(value_name = "FORMAT", help_heading = "Running", ignore_case = true)]
    log_format: LogFormat = LogFormat::Text;
}

impl ServerSettings {
    /// The settings in the file at `path`, or none.
    pub fn of_file(path: Option<&Path>) -> Result<Self> {
        Ok(path.map(file::read).transpose()?.unwrap_or_default())
    }

    /// The folder that was chosen, or the usual one.
    pub fn data_folder(&self) -> Result<PathBuf> {
        let usual = || Some(dirs::data_local_dir()?.join("setpiece/server"));
        self.data
            .clone()
            .or_else(usual)
            .context("this user has no data folder; name one with --data")
    }

    /// The database that was chosen, or the one in the data folder.
    pub fn location(&self) -> Result<DatabaseLocation> {
        match &self.store {
            Some(url) => url.parse().context("--store"),
            None => Ok(DatabaseLocation::file(
                std::path::absolute(self.data_folder()?)?.join(DATABASE_FILE),
            )),
        }
    }

    pub fn udp_port(&self) -> u16 {
        match self.listen() {
            Listen::At(address) => address.port(),
            Listen::Everywhere(port) => port,
        }
    }

    /// Where HTTP listens. That is loopback, unless `http` names an IP address.
    pub fn http_address(&self) -> SocketAddr {
        match self.http.unwrap_or(Listen::Everywhere(self.udp_port())) {
            Listen::At(address) => address,
            Listen::Everywhere(port) => (Ipv4Addr::LOCALHOST, port).into(),
        }
    }
}

/// The known name that is most like `name`, if any is much like it.
pub(super) fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |known: &&str| strsim::jaro_winkler(known, name);
    known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|known| likeness(known) > 0.8)
}

/// What the command line and the environment say.
pub struct GivenSettings(ArgMatches);

impl GivenSettings {
    /// With the file's settings for whatever is not given.
    pub fn settings(&self) -> Result<ServerSettings> {
        let mut settings =
            ServerSettings::of_file(self.0.get_one::<PathBuf>("config").map(AsRef::as_ref))?;
        settings.update_from_arg_matches(&self.0)?;
        Ok(settings)
    }
}

impl Args for GivenSettings {
    fn augment_args(command: Command) -> Command {
        let command = ServerSettings::augment_args(command).mut_args(with_variable_and_default);
        let is_switch = |flag: &&Arg| flag.get_value_parser().type_id() == TypeId::of::<bool>();
        let switches = Vec::from_iter(
            command.get_arguments().filter(is_switch).map(|flag| flag.get_id().clone()),
        );
        switches.iter().fold(command, |command, id| command.mut_arg(id, as_switch))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for GivenSettings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}

fn with_variable_and_default(flag: Arg) -> Arg {
    let name = flag.get_id().to_string();
    let help = flag.get_help().map(ToString::to_string).unwrap_or_default();
    let help = help.replace("{}", &ServerSettings::shown_default(&name).unwrap_or_default());
    flag.help(help).env(format!("SETPIECE_{}", name.to_uppercase())).hide_env_values(true)
}

/// A switch may be given a value, so that a flag can turn off what the file turns on.
fn as_switch(flag: Arg) -> Arg {
    let flag = flag.num_args(0..=1).require_equals(true).default_missing_value("true");
    flag.value_name("BOOL").value_parser(BoolishValueParser::new()).hide_possible_values(true)
}
