//! Reads a server's settings from a TOML file, through the parsers of their flags.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use clap::{Command, FromArgMatches};
use toml::de::{DeTable, DeValue};

use super::settings::{Settings, flags, nearest};
use crate::source;

/// Bytes in a settings file.
const MAX_FILE_BYTES: u64 = 64 * 1024;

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
            _ if !keys.contains(&key) => match nearest(&key.to_lowercase(), keys.into_iter()) {
                Some(known) => bail!("there is no setting `{key}`; did you mean `{known}`?"),
                None => {
                    bail!("there is no setting `{key}`; `setpiece serve --help` lists them")
                }
            },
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
}

#[cfg(test)]
mod tests {
    use setpiece_server::Listen;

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
