//! The types of a server's settings, and how each is read from text.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::ValueEnum;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use setpiece_protocol::Invite;
use setpiece_server::Listen;

/// A type that a setting may have.
pub trait SettingValue: Sized {
    /// Reads the text of a value in the settings file, which is spelled as a flag's value is.
    fn from_text(text: &str) -> Result<Self, String>;

    /// If this is a relative path, makes it start from `folder`.
    fn resolve_path(&mut self, _folder: &Path) {}
}

const EXPECTED: &str = "expected text in quotes, a whole number of up to 18 digits, true or false";

#[derive(Deserialize)]
#[serde(untagged)]
enum FileValue {
    Text(String),
    Switch(bool),
    Whole(i64),
}

/// Reads a value of the settings file. A number or a switch may be in quotes or not.
pub fn from_file<'de, D: Deserializer<'de>, T: SettingValue>(
    from: D,
) -> Result<Option<T>, D::Error> {
    // Serde's own message can quote the value, which may be a secret.
    let unreadable = |_| D::Error::custom(EXPECTED);
    let text = match FileValue::deserialize(from).map_err(unreadable)? {
        FileValue::Text(text) => text,
        FileValue::Switch(is_on) => is_on.to_string(),
        FileValue::Whole(number) => number.to_string(),
    };
    T::from_text(&text).map(Some).map_err(D::Error::custom)
}

impl SettingValue for String {
    fn from_text(text: &str) -> Result<Self, String> {
        Ok(text.to_owned())
    }
}

impl SettingValue for PathBuf {
    fn from_text(text: &str) -> Result<Self, String> {
        if text.is_empty() { Err("a path cannot be empty".to_owned()) } else { Ok(text.into()) }
    }

    fn resolve_path(&mut self, folder: &Path) {
        *self = folder.join(&self);
    }
}

impl SettingValue for bool {
    fn from_text(text: &str) -> Result<Self, String> {
        match &*text.to_lowercase() {
            "true" | "t" | "yes" | "y" | "on" | "1" => Ok(true),
            "false" | "f" | "no" | "n" | "off" | "0" => Ok(false),
            _ => Err("expected true or false".to_owned()),
        }
    }
}

impl SettingValue for Listen {
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse::<Self>().map_err(|error| error.to_string())
    }
}

/// A whole number from `LOW` to `HIGH`, both included.
#[derive(Clone, Copy)]
pub struct InRange<T, const LOW: i64, const HIGH: i64>(pub T);

impl<T, const LOW: i64, const HIGH: i64> From<T> for InRange<T, LOW, HIGH> {
    fn from(default: T) -> Self {
        Self(default)
    }
}

impl<T: TryFrom<i64>, const LOW: i64, const HIGH: i64> FromStr for InRange<T, LOW, HIGH> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.parse::<i64>().map_err(|error| error.to_string())?;
        let allowed = T::try_from(number).ok().filter(|_| (LOW..=HIGH).contains(&number));
        allowed.map(Self).ok_or_else(|| format!("{number} is not in {LOW}..={HIGH}"))
    }
}

impl<T: TryFrom<i64>, const LOW: i64, const HIGH: i64> SettingValue for InRange<T, LOW, HIGH> {
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse()
    }
}

/// The address that players reach a server by.
#[derive(Clone)]
pub struct PublicAddress {
    pub host: String,
    /// `None` if only a host was given.
    pub port: Option<u16>,
}

impl FromStr for PublicAddress {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Invite { host, port, .. } =
            text.parse::<Invite>().map_err(|error| error.to_string())?;
        Ok(Self { host, port: text.trim().ends_with(&format!(":{port}")).then_some(port) })
    }
}

impl SettingValue for PublicAddress {
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse()
    }
}

/// A server's name in leases and the audit log.
#[derive(Clone)]
pub struct ServerName(pub String);

impl FromStr for ServerName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match (1..=253).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_graphic()) {
            true => Ok(Self(text.to_owned())),
            false => Err("expected 1 to 253 ASCII characters, with no space".to_owned()),
        }
    }
}

impl SettingValue for ServerName {
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse()
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl fmt::Display for LogFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}

impl SettingValue for LogFormat {
    fn from_text(text: &str) -> Result<Self, String> {
        <Self as ValueEnum>::from_str(text, true).map_err(|_| {
            let names: Vec<_> = Self::value_variants().iter().map(Self::to_string).collect();
            format!("possible values: {}", names.join(", "))
        })
    }
}
