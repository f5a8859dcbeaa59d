//! A server's settings. Each is a flag, an environment variable and a key of the settings file,
//! which give way to each other in that order, and are all read by the flag's own parser.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::BoolishValueParser;
use clap::{ArgMatches, Args, Command, FromArgMatches, ValueEnum, value_parser};
use setpiece_server::limits::MAX_PEERS;
use setpiece_server::{Invite, Listen};
use setpiece_store::Location;

use super::data_folder::DATABASE_FILE;

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

/// A switch may be given a value, so that a flag can turn off what the file turns on.
fn switch(flag: clap::Arg) -> clap::Arg {
    let flag = flag.num_args(0..=1).require_equals(true).default_missing_value("true");
    flag.value_name("BOOL").value_parser(BoolishValueParser::new()).hide_possible_values(true)
}

// Nothing here has a default that clap knows of, since that would override the file.
#[derive(Args, Default)]
pub struct Settings {
    /// A TOML file of settings, with these flags' names as its keys
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// A .pbk file from `setpiece build`, or a playbook's folder. It is reloaded when it changes [default: the shipped one]
    #[arg(long, value_name = "FILE")]
    pub playbook: Option<PathBuf>,
    /// The UDP address: IP:PORT, an IP address or a port [default: 8910 on all interfaces]
    #[arg(long, value_name = "ADDR")]
    pub listen: Option<Listen>,
    /// The TCP address for health, metrics, moderation and receipts; a port alone is on loopback [default: the UDP port's number]
    #[arg(long, value_name = "ADDR")]
    pub http: Option<Listen>,
    /// Where the server keeps its certificate, token, database and recordings [default: setpiece/server in your data folder]
    #[arg(long, value_name = "FOLDER")]
    pub data: Option<PathBuf>,
    /// sqlite:FILE, or postgres://USER:PASSWORD@HOST/DATABASE [default: setpiece.db in the data folder]
    #[arg(long, value_name = "URL")]
    pub store: Option<String>,
    /// The HOST or HOST:PORT that players reach this server by, for its invite [default: its address on its own network]
    #[arg(long, value_name = "ADDR", value_parser = public_address)]
    pub advertise: Option<(Invite, bool)>,

    /// Let in only those whose level is member or above
    #[arg(long, help_heading = "Players")]
    pub members_only: Option<bool>,
    /// The fewest players that a match may start with, unless its room is full [default: 1]
    #[arg(long, value_name = "N", help_heading = "Players")]
    #[arg(value_parser = value_parser!(u8).range(1..=setpiece_sim::MAX_PLAYERS as i64))]
    pub min_players: Option<u8>,
    /// Connections to accept [default: 1024]
    #[arg(long, value_name = "N", help_heading = "Players")]
    #[arg(value_parser = value_parser!(u16).range(1..=MAX_PEERS as i64))]
    pub max_connections: Option<u16>,
    /// Connections to accept from one address [default: 256]
    #[arg(long, value_name = "N", help_heading = "Players")]
    #[arg(value_parser = value_parser!(u16).range(1..=MAX_PEERS as i64))]
    pub max_per_address: Option<u16>,

    /// A PEM file with the certificate chain, and its key unless that is apart [default: identity.pem in the data folder]
    #[arg(long, value_name = "FILE", help_heading = "Secrets")]
    pub certificate: Option<PathBuf>,
    /// A PEM file with the key of --certificate
    #[arg(long, value_name = "FILE", help_heading = "Secrets")]
    pub private_key: Option<PathBuf>,
    /// The token that allows every HTTP request [default: admin.token in the data folder]
    #[arg(long, value_name = "TOKEN", help_heading = "Secrets")]
    pub admin_token: Option<String>,
    /// A token that allows receipts alone, for a shop
    #[arg(long, value_name = "TOKEN", help_heading = "Secrets")]
    pub receipt_token: Option<String>,

    /// This server's name in leases and the audit log, which no other may have [default: kept in the data folder]
    #[arg(long, value_name = "NAME", help_heading = "Running")]
    #[arg(value_parser = name)]
    pub name: Option<String>,
    /// How long SIGTERM lets matches go on [default: 720, a ten-minute match with its stoppages]
    #[arg(long, value_name = "N", help_heading = "Running")]
    pub drain_seconds: Option<u32>,
    /// How long a server that has died keeps its players' profiles read-only elsewhere [default: 120]
    #[arg(long, value_name = "N", help_heading = "Running")]
    #[arg(value_parser = value_parser!(u32).range(1..=86_400))]
    pub lease_seconds: Option<u32>,
    /// The most disk that recorded matches may take; the oldest are deleted to stay within it [default: 1024]
    #[arg(long, value_name = "MIB", help_heading = "Running")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub record_limit: Option<u32>,
    /// Record no matches
    #[arg(long, help_heading = "Running")]
    pub no_record: Option<bool>,
    /// How the log on standard error is written [default: text]
    #[arg(long, value_name = "FORMAT", help_heading = "Running", ignore_case = true)]
    pub log_format: Option<LogFormat>,
}

/// With whether it names a port.
fn public_address(text: &str) -> Result<(Invite, bool), String> {
    let invite: Invite = text.parse().map_err(|error| format!("{error}"))?;
    let has_port = text.trim().ends_with(&format!(":{}", invite.port));
    Ok((invite, has_port))
}

fn name(text: &str) -> Result<String, &'static str> {
    let is_sound = (1..=253).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_graphic());
    is_sound.then(|| text.to_owned()).ok_or("expected 1 to 253 ASCII characters, with no space")
}

/// The known name that is most like `name`, if any is much like it.
pub(super) fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |known: &&str| strsim::jaro_winkler(known, name);
    known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|known| likeness(known) > 0.8)
}

/// The flags alone, with no environment.
pub(super) fn flags(command: Command) -> Command {
    Settings::augment_args(command).mut_arg("members_only", switch).mut_arg("no_record", switch)
}

/// What the command line and the environment say.
pub struct Given(ArgMatches);

impl Args for Given {
    fn augment_args(command: Command) -> Command {
        flags(command).mut_args(|flag| {
            let variable = format!("SETPIECE_{}", flag.get_id().as_str().to_uppercase());
            flag.env(variable).hide_env_values(true)
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Given {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}

impl Given {
    /// With the file's settings for whatever is not given.
    pub fn settings(&self) -> Result<Settings> {
        let file = self.0.get_one::<PathBuf>("config");
        let mut settings = file.map(|path| Settings::read(path)).transpose()?.unwrap_or_default();
        settings.update_from_arg_matches(&self.0)?;
        Ok(settings)
    }
}

impl Settings {
    /// The folder that was chosen, or the usual one.
    pub fn data_folder(&self) -> Result<PathBuf> {
        let usual = || Some(dirs::data_local_dir()?.join("setpiece/server"));
        self.data
            .clone()
            .or_else(usual)
            .context("this user has no data folder; name one with --data")
    }

    /// The database that was chosen, or the one in the data folder.
    pub fn location(&self) -> Result<Location> {
        match &self.store {
            Some(url) => url.parse().context("--store"),
            None => {
                Ok(Location::file(std::path::absolute(self.data_folder()?)?.join(DATABASE_FILE)))
            }
        }
    }
}
