//! Reads a server's settings from a TOML file, and names the line of any mistake.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::{ServerSettings, nearest};
use crate::source;

/// Bytes in a settings file.
const MAX_FILE_BYTES: u64 = 64 * 1024;

pub fn read(path: &Path) -> Result<ServerSettings> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| {
        std::io::Read::read_to_end(&mut std::io::Read::take(file, MAX_FILE_BYTES + 1), &mut bytes)
    });
    let size = read.with_context(|| format!("cannot read `{}`", path.display()))?;
    if size as u64 > MAX_FILE_BYTES {
        bail!("`{}` is past the limit of {} KiB", path.display(), MAX_FILE_BYTES / 1024);
    }
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    if is_damaged || text.contains('\0') {
        bail!("`{}` is not UTF-8 text; save it as UTF-8", path.display());
    }
    parse(&text.replace("\r\n", "\n").replace('\r', "\n"), path)
}

fn parse(text: &str, path: &Path) -> Result<ServerSettings> {
    let at = |offset: usize| {
        let line = 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        format!("{}:{line}", path.display())
    };
    // The line is not quoted, since it may hold a password.
    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let before = text.get(..offset).and_then(|text| text.rfind('\n')).map_or(0, |at| at + 1);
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
    // A key may have dashes or underscores, and serde knows only the field's name.
    let (mut fields, mut lines) = (DeTable::new(), Vec::new());
    for (key, value) in table.get_ref() {
        let (name, place) = (key.get_ref().replace('_', "-"), at(key.span().start));
        check_key(&name, value.get_ref()).context(place.clone())?;
        let field = Spanned::new(key.span(), name.replace('-', "_").into());
        if fields.insert(field, value.clone()).is_some() {
            bail!("{place}: `{name}` is set twice");
        }
        lines.push((value.span(), format!("{place}: invalid value for `{name}`")));
    }
    let read = ServerSettings::deserialize(Deserializer::from(Spanned::new(table.span(), fields)));
    let mut settings = read.map_err(|error| {
        let line = lines
            .into_iter()
            .find(|(span, _)| error.span().is_some_and(|it| span.contains(&it.start)));
        let place = line.map_or_else(|| path.display().to_string(), |(_, place)| place);
        anyhow!("{place}: {}", error.message())
    })?;
    resolve_paths(&mut settings, path.parent().unwrap_or(Path::new("")));
    Ok(settings)
}

fn check_key(key: &str, value: &DeValue) -> Result<()> {
    let keys: Vec<_> = ServerSettings::NAMES.iter().map(|name| name.replace('_', "-")).collect();
    if value.is_table() {
        bail!("settings are not in tables; remove `[{key}]`");
    } else if keys.iter().any(|known| known == key) {
        return Ok(());
    }
    match nearest(&key.to_lowercase(), keys.iter().map(String::as_str)) {
        Some(known) => bail!("there is no setting `{key}`; did you mean `{known}`?"),
        None => bail!("there is no setting `{key}`; `setpiece serve --help` lists them"),
    }
}

/// A file's paths are from its own folder, wherever the server is started.
fn resolve_paths(settings: &mut ServerSettings, folder: &Path) {
    let builtin = settings.playbook.take_if(|path| source::is_builtin(path));
    settings.resolve_paths(folder);
    settings.playbook = builtin.or(settings.playbook.take());
    if let Some(url) = &mut settings.store
        && let Some(file) = url.strip_prefix("sqlite://").or(url.strip_prefix("sqlite:"))
    {
        *url = format!("sqlite:{}", folder.join(file).display());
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
        let settings = parse(text, Path::new("/etc/club/server.toml")).unwrap();
        assert_eq!((settings.members_only(), settings.min_players().0), (true, 8));
        assert_eq!(settings.data.unwrap(), Path::new("/etc/club/state"));
        assert_eq!(
            settings.store.unwrap(),
            format!("sqlite:/etc/club{}a.db", std::path::MAIN_SEPARATOR)
        );
        assert_eq!(settings.playbook.unwrap(), Path::new("builtin"));
        assert_eq!(settings.listen, Some(Listen::Everywhere(9000)));
    }

    #[test]
    fn a_switch_in_the_file_takes_every_word_that_its_flag_does() {
        use clap::builder::{BoolishValueParser, TypedValueParser};
        let (flag, command) = (BoolishValueParser::new(), clap::Command::new("serve"));
        for word in flag.possible_values().unwrap() {
            let word = word.get_name().to_uppercase();
            let settings = parse(&format!("no-record = '{word}'"), Path::new("s.toml")).unwrap();
            assert_eq!(
                settings.no_record(),
                flag.parse_ref(&command, None, word.as_ref()).unwrap()
            );
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (line, complaint) in [
            ("member-only = true", "no setting `member-only`; did you mean `members-only`?"),
            ("config = 'other.toml'", "no setting `config`"),
            ("min-players = 23", "`min-players`: 23 is not in 1..=22"),
            ("data = ''", "`data`: a path cannot be empty"),
            ("name = ['a']", "`name`: expected text in quotes"),
            ("log-format = 'xml'", "possible values: text, json"),
            ("drain-seconds = 1.5", "a whole number"),
            ("no_record = true", "`no-record` is set twice"),
            ("listen =\u{a0}1", "U+00A0 is not a plain space"),
            ("name = \u{201c}a\u{201d}", "U+201C"),
            ("[server]", "remove `[server]`"),
            ("store = postgres://ada:hunter2@db", ""),
            ("admin-token = 123456789012345678901234567890", "`admin-token`: expected text in"),
            ("admin-token = 1234567890.5", "`admin-token`: expected text in"),
        ] {
            let parsed = parse(&format!("no-record = true\n{line}"), Path::new("s.toml"));
            let error = format!("{:#}", parsed.err().unwrap());
            assert!(error.starts_with("s.toml:2: ") && error.contains(complaint), "{error}");
            assert!(!error.contains("hunter2") && !error.contains("1234567890"), "{error}");
        }
    }
}
