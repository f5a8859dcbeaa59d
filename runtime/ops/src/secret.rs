//! Tokens for the HTTP port, and random text that a server keeps from one run to the next.

use std::path::Path;
use std::str::FromStr;
use std::{fmt, fs, io};

use ring::digest::{SHA256, digest};
use ring::rand::SystemRandom;
use setpiece_files::Draft;

/// Fewer characters than this could be guessed.
const MIN_TOKEN_CHARS: usize = 16;

/// What a request must present. Only its hash is kept.
#[derive(Clone)]
pub struct HttpToken(ring::digest::Digest);

/// The text is not a [`HttpToken`].
#[derive(Debug, thiserror::Error)]
#[error("a token must be at least {MIN_TOKEN_CHARS} ASCII letters, digits or symbols")]
pub struct HttpTokenError;

impl HttpToken {
    /// Hashes are compared, so the time that this takes says nothing about the token.
    pub(crate) fn is(&self, presented: &str) -> bool {
        digest(&SHA256, presented.as_bytes()).as_ref() == self.0.as_ref()
    }
}

impl PartialEq for HttpToken {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref() == other.0.as_ref()
    }
}

impl FromStr for HttpToken {
    type Err = HttpTokenError;

    fn from_str(text: &str) -> Result<Self, HttpTokenError> {
        let text = text.trim().as_bytes();
        let is_sound = text.len() >= MIN_TOKEN_CHARS && text.iter().all(u8::is_ascii_graphic);
        is_sound.then(|| Self(digest(&SHA256, text))).ok_or(HttpTokenError)
    }
}

impl fmt::Debug for HttpToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token")
    }
}

/// 128 random bits, in hexadecimal.
pub(crate) fn random() -> io::Result<String> {
    let bytes = ring::rand::generate(&SystemRandom::new())
        .map_err(|_| io::Error::other("the system gives no random numbers"))?;
    Ok(format!("{:032x}", u128::from_be_bytes(bytes.expose())))
}

/// The text in a file. If there is none, a random one is put there, for its owner alone to read.
pub(crate) fn kept_secret(path: &Path) -> io::Result<String> {
    if !path.try_exists()? {
        Draft::private(path, (random()? + "\n").as_bytes())?.create()?;
    }
    match encoding_rs::UTF_8.decode(&fs::read(path)?) {
        (text, _, false) => Ok(text.trim().to_owned()),
        (.., true) => Err(io::Error::new(io::ErrorKind::InvalidData, "it is not UTF-8 text")),
    }
}
