//! A server's settings. Each is a flag, an environment variable and a key of the settings file,
//! which give way to each other in that order, and are all read by the flag's own parser.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::builder::BoolishValueParser;
use clap::{ArgMatches, Args, Command, FromArgMatches, ValueEnum, value_parser};
use setpiece_server::limits::MAX_PEERS;
use setpiece_server::{Invite, Listen};
use toml::de::{DeTable, DeValue};

use crate::source;

/// Bytes in a settings file.
const MAX_FILE_BYTES: u64 = 64 * 1024;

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
    /// The binary playbook, from `setpiece build`. It is reloaded when it changes [default: the shipped one]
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
    /// The HOST or HOST:PORT that players reach this server by, for its invite
    #[arg(long, value_name = "ADDR", value_parser = public_address)]
    pub advertise: Option<(Invite, bool)>,

    /// Let in only those whose level is member or above
    #[arg(long, help_heading = "Players")]
    pub members_only: Option<bool>,
    /// The fewest players that any match may start with [default: 1]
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

/// The flags alone, with no environment.
fn flags(command: Command) -> Command {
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
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| {
            std::io::Read::read_to_end(
                &mut std::io::Read::take(file, MAX_FILE_BYTES + 1),
                &mut bytes,
            )
        });
        let size = read.with_context(|| format!("cannot read `{}`", path.display()))?;
        if size as u64 > MAX_FILE_BYTES {
            bail!("`{}` is past the limit of {} KiB", path.display(), MAX_FILE_BYTES / 1024);
        }
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        if is_damaged || text.contains('\0') {
            bail!("`{}` is not UTF-8 text; save it as UTF-8", path.display());
        }
        Self::parse(&text.replace("\r\n", "\n").replace('\r', "\n"), path)
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        let at = |offset: usize| {
            let line = 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
            format!("{}:{line}", path.display())
        };
        // The line is not quoted, since it may hold a password.
        let table = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let before =
                text.get(..offset).and_then(|text| text.rfind('\n')).map_or(0, |at| at + 1);
            let mut line = text[before..].chars().take_while(|c| !"\n#\"'".contains(*c));
            match line.find(|c| !c.is_ascii()) {
                Some(odd) => anyhow!(
                    "{}: U+{:04X} is not a plain space, quote or letter; type the line again",
                    at(offset),
                    u32::from(odd)
                ),
                None => anyhow!("{}: {}", at(offset), error.message()),
            }
        })?;
        let (mut settings, mut seen) = (Self::default(), Vec::new());
        for (key, value) in table.get_ref() {
            let (name, place) = (key.get_ref().replace('_', "-"), at(key.span().start));
            if seen.contains(&name) {
                bail!("{place}: `{name}` is set twice");
            }
            settings.set(&name, value.get_ref()).context(place)?;
            seen.push(name);
        }
        settings.anchor(path.parent().unwrap_or(Path::new("")));
        Ok(settings)
    }

    fn set(&mut self, key: &str, value: &DeValue) -> Result<()> {
        let command = flags(Command::new("serve").no_binary_name(true));
        let keys = command.get_arguments().filter_map(clap::Arg::get_long);
        let keys: Vec<_> = keys.filter(|key| *key != "config").collect();
        let value = match value {
            DeValue::Table(_) => bail!("settings are not in tables; remove `[{key}]`"),
            _ if !keys.contains(&key) => {
                let likeness = |known: &&str| strsim::jaro_winkler(known, &key.to_lowercase());
                let nearest = keys.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
                match nearest.filter(|known| likeness(known) > 0.8) {
                    Some(known) => bail!("there is no setting `{key}`; did you mean `{known}`?"),
                    None => {
                        bail!("there is no setting `{key}`; `setpiece serve --help` lists them")
                    }
                }
            }
            DeValue::String(text) => text.to_string(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Integer(it) => i64::from_str_radix(it.as_str(), it.radix())?.to_string(),
            _ => bail!("`{key}` must be text in quotes, a whole number, true or false"),
        };
        let matches =
            command.try_get_matches_from([format!("--{key}={value}")]).map_err(|error| {
                let said = error.to_string().replace("error: ", "").replace("'--", "'");
                let said = said.lines().take_while(|line| !line.is_empty()).map(str::trim);
                anyhow!(said.collect::<Vec<_>>().join(" "))
            })?;
        Ok(self.update_from_arg_matches(&matches)?)
    }

    /// A file's paths are from its own folder, wherever the server is started.
    fn anchor(&mut self, folder: &Path) {
        let playbook = self.playbook.as_mut().filter(|path| !source::is_builtin(path));
        let others = [&mut self.data, &mut self.certificate, &mut self.private_key];
        for path in others.into_iter().flatten().chain(playbook) {
            *path = folder.join(&path);
        }
        if let Some(url) = &mut self.store
            && let Some(file) = url.strip_prefix("sqlite://").or(url.strip_prefix("sqlite:"))
        {
            *url = format!("sqlite:{}", folder.join(file).display());
        }
    }

    /// The folder that was chosen, or the usual one.
    pub fn data_folder(&self) -> Result<PathBuf> {
        let usual = || Some(dirs::data_local_dir()?.join("setpiece/server"));
        self.data
            .clone()
            .or_else(usual)
            .context("this user has no data folder; name one with --data")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_files_paths_are_from_its_folder_and_its_values_may_be_spelled_either_way() {
        let text = "data = 'state'\nstore = 'sqlite:a.db'\nplaybook = 'builtin'\n\
            members_only = true\nlisten = 9_000\nmin-players = '8'";
        let settings = Settings::parse(text, Path::new("/etc/club/server.toml")).unwrap();
        assert_eq!(settings.data.unwrap(), Path::new("/etc/club/state"));
        assert_eq!(settings.store.unwrap(), "sqlite:/etc/club/a.db");
        assert_eq!(settings.playbook.unwrap(), Path::new("builtin"));
        assert_eq!(settings.listen, Some(Listen::Everywhere(9000)));
        assert_eq!((settings.members_only, settings.min_players), (Some(true), Some(8)));
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (line, complaint) in [
            ("member-only = true", "no setting `member-only`; did you mean `members-only`?"),
            ("config = 'other.toml'", "no setting `config`"),
            ("min-players = 23", "23 is not in 1..=22"),
            ("log-format = 'xml'", "possible values: text, json"),
            ("drain-seconds = 1.5", "a whole number"),
            ("no_record = true", "`no-record` is set twice"),
            ("listen =\u{a0}1", "U+00A0 is not a plain space"),
            ("name = \u{201c}a\u{201d}", "U+201C"),
            ("[server]", "remove `[server]`"),
            ("store = postgres://ada:hunter2@db", ""),
        ] {
            let parsed = Settings::parse(&format!("no-record = true\n{line}"), Path::new("s.toml"));
            let error = format!("{:#}", parsed.err().unwrap());
            assert!(error.starts_with("s.toml:2: ") && error.contains(complaint), "{error}");
            assert!(!error.contains("hunter2"));
        }
    }
}
