//! What a player keeps between runs: their key, and the certificates of servers they have met.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use ring::rand::{SecureRandom, SystemRandom};
use setpiece_files::Draft;
use setpiece_protocol::{Fingerprint, Invite, PlayerSecret, hex};

use crate::Error;

const KEY_FILE: &str = "player.key";
const KEY_HEADER: &str = "setpiece private key";
const PINS_FILE: &str = "servers.txt";
const PINS_HEADER: &str = "setpiece servers";
/// Held while the pins are rewritten, so that two programs do not lose each other's.
const LOCK_FILE: &str = "servers.lock";
const VERSION: u32 = 1;
const AUTHORITY: &str = "authority";
/// Bytes in either file: some ten thousand servers.
const MAX_FILE_BYTES: u64 = 1024 * 1024;

/// A folder that holds one player's key and pins. Any number of programs can share it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home(PathBuf);

/// What a server showed last time, and so must show again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StoredPin {
    Certificate(Fingerprint),
    /// Any certificate that an authority has signed for its name, as those are renewed.
    Authority,
}

/// A file's lines, with comments and the header kept for writing back.
struct HomeFile {
    path: PathBuf,
    text: String,
}

impl Home {
    /// The home in this folder, which is made when it is first needed.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// `setpiece/player` in the user's data folder, if the system has one.
    pub fn usual() -> Option<Self> {
        Some(Self(dirs::data_dir()?.join("setpiece").join("player")))
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// The player's key, which is made on the first call. A damaged one is never replaced.
    pub fn key(&self) -> Result<PlayerSecret, Error> {
        let path = self.0.join(KEY_FILE);
        if !path.try_exists().map_err(failed(&path))? {
            let seed = hex::write(&random_seed()?);
            let text = format!("{KEY_HEADER} {VERSION}\n# Whoever has this file is you.\n{seed}\n");
            // Of two programs that start together, the second takes the first one's.
            Draft::private(&path, text.as_bytes())
                .and_then(Draft::create)
                .map_err(failed(&path))?;
        }
        let advice = "restore it from a backup, or delete it to start again as a new player";
        let damaged = |problem| Error::Damaged { path: path.clone(), problem, advice };
        let file = HomeFile::read(&path)?;
        let seed = match file.after(KEY_HEADER).map_err(damaged)?[..] {
            [(_, digits)] => hex::read(digits),
            _ => None,
        };
        let problem = || damaged("it should hold one line of 64 hexadecimal digits".to_owned());
        seed.map(PlayerSecret::from_seed).ok_or_else(problem)
    }

    /// Forgets a server's certificate, so that the next one that it shows is trusted.
    ///
    /// Offer this after [`Error::WrongCertificate`], once the server's operator has confirmed it.
    pub fn forget(&self, server: &Invite) -> Result<(), Error> {
        self.rewrite(server, None)
    }

    pub(crate) fn known(&self, server: &Invite) -> Result<Option<StoredPin>, Error> {
        let (pins, address) = (self.pins()?.entries()?, address(server));
        Ok(pins.into_iter().find(|pin| pin.1 == address).map(|pin| pin.2))
    }

    pub(crate) fn rewrite(&self, server: &Invite, known: Option<StoredPin>) -> Result<(), Error> {
        let path = self.0.join(LOCK_FILE);
        let lock = fs::create_dir_all(&self.0).and_then(|()| File::create(&path));
        let _lock = lock.and_then(|file| file.lock().map(|()| file)).map_err(failed(&path))?;

        let (file, address) = (self.pins()?, address(server));
        let pins = file.entries()?;
        let is_old = |number| pins.iter().any(|pin| pin.0 == number && pin.1 == address);
        let kept = (1..).zip(file.text.lines()).filter(|line| !is_old(line.0));
        let mut text: String = kept.flat_map(|line| [line.1, "\n"]).collect();
        match known {
            Some(StoredPin::Certificate(pin)) => text += &format!("{address} {pin}\n"),
            Some(StoredPin::Authority) => text += &format!("{address} {AUTHORITY}\n"),
            None => {}
        }
        let written = Draft::private(&file.path, text.as_bytes()).and_then(Draft::replace);
        written.map_err(failed(&file.path))
    }

    fn pins(&self) -> Result<HomeFile, Error> {
        let path = self.0.join(PINS_FILE);
        let file = path.try_exists().map_err(failed(&path))?.then(|| HomeFile::read(&path));
        let file = file.transpose()?.filter(|file| !file.text.trim().is_empty());
        Ok(file.unwrap_or_else(|| HomeFile { path, text: format!("{PINS_HEADER} {VERSION}\n") }))
    }
}

impl HomeFile {
    fn read(path: &Path) -> Result<Self, Error> {
        let read = || {
            if fs::metadata(path)?.len() > MAX_FILE_BYTES {
                return Err(io::Error::other("it is larger than the limit of 1 MiB"));
            }
            // This follows a byte order mark, so it reads what any editor saves.
            let text = encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned();
            Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
        };
        Ok(Self { path: path.to_owned(), text: read().map_err(failed(path))? })
    }

    /// The numbered lines after the header that are neither blank nor comments.
    fn after(&self, header: &str) -> Result<Vec<(usize, &str)>, String> {
        let mut lines = (1..)
            .zip(self.text.lines().map(str::trim))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let version = lines.next().and_then(|(_, line)| line.strip_prefix(header));
        match version.and_then(|version| version.trim().parse().ok()) {
            Some(VERSION) => Ok(lines.collect()),
            Some(other) if other > VERSION => {
                Err(format!("it is in version {other} of the format, which needs a newer release"))
            }
            _ => Err(format!("it should start with \"{header} {VERSION}\"")),
        }
    }

    /// Each pin, with its line and its address.
    fn entries(&self) -> Result<Vec<(usize, String, StoredPin)>, Error> {
        let entry = |line: &str| {
            let (server, pin) = line.split_once(char::is_whitespace)?;
            let known = match pin.trim() {
                AUTHORITY => StoredPin::Authority,
                digits => StoredPin::Certificate(digits.parse().ok()?),
            };
            Some((address(&server.parse().ok()?), known))
        };
        let numbered = |(number, line)| match entry(line) {
            Some((address, known)) => Ok((number, address, known)),
            None => Err(format!("line {number} is not an address and a fingerprint")),
        };
        let entries =
            self.after(PINS_HEADER).and_then(|lines| lines.into_iter().map(numbered).collect());
        let advice = "mend it, or delete it to trust each server afresh";
        entries.map_err(|problem| Error::Damaged { path: self.path.clone(), problem, advice })
    }
}

pub(crate) fn random_seed() -> Result<[u8; 32], Error> {
    let mut seed = [0; 32];
    SystemRandom::new().fill(&mut seed).map_err(|_| Error::NoRandomness)?;
    Ok(seed)
}

/// One spelling for each server, or another spelling would get round its pin.
fn address(server: &Invite) -> String {
    let mut server = server.clone();
    server.host = match server.host.parse::<std::net::IpAddr>() {
        Ok(ip) => ip.to_canonical().to_string(),
        Err(_) => server.host.trim_end_matches('.').to_ascii_lowercase(),
    };
    server.address()
}

pub(crate) fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    move |problem| Error::File { path: path.to_owned(), problem }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seed and the public key are the first test vector of RFC 8032.
    const KEY: &str = include_str!("../tests/fixtures/home-1/player.key");
    const PUBLIC: &str = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";
    const PINS: &str = include_str!("../tests/fixtures/home-1/servers.txt");

    fn home_with(files: [(&str, &[u8]); 2]) -> (tempfile::TempDir, Home) {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        let home = Home::at(folder.path());
        (folder, home)
    }

    fn server(text: &str) -> Invite {
        text.parse().unwrap()
    }

    #[test]
    fn version_1_reads_the_same_however_an_editor_saved_it() {
        let savings: [fn(&str) -> Vec<u8>; 4] = [
            |text| text.into(),
            |text| format!("\u{feff}{}", text.replace('\n', " \r\n\r\n")).into(),
            |text| text.trim().replace('\n', "\r").into(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ];
        for save in savings {
            let (_folder, home) = home_with([(KEY_FILE, &save(KEY)), (PINS_FILE, &save(PINS))]);
            assert_eq!(home.key().unwrap().key().to_string(), PUBLIC);
            let known = ["EXAMPLE.org.", "[2001:db8:0::1]:7", "example.org:1"]
                .map(|each| home.known(&server(each)).unwrap());
            let pin = StoredPin::Certificate(Fingerprint::of(b"abc"));
            assert_eq!(known, [Some(StoredPin::Authority), Some(pin), None]);
        }
    }

    #[test]
    fn a_damaged_or_newer_file_is_named_and_left_as_it_is() {
        let (cut, newer) = (
            |text: &str| text[..text.len() - 9].to_owned(),
            |text: &str| text.replace(" 1\n", " 2\n"),
        );
        for (key, pins, complaints) in [
            (cut(KEY), cut(PINS), ["64 hexadecimal digits", "line 3"]),
            (newer(KEY), newer(PINS), ["newer release"; 2]),
            (String::new(), KEY.to_owned(), ["should start with"; 2]),
        ] {
            let (folder, home) =
                home_with([(KEY_FILE, key.as_bytes()), (PINS_FILE, pins.as_bytes())]);
            let errors =
                [home.key().unwrap_err(), home.forget(&server("example.org")).unwrap_err()];
            for (at, (name, text)) in [(KEY_FILE, key), (PINS_FILE, pins)].into_iter().enumerate() {
                let said = errors[at].to_string();
                assert!(said.contains(name) && said.contains(complaints[at]), "{said}");
                assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
            }
        }
    }

    #[test]
    fn programs_that_start_together_share_one_private_key_and_lose_no_pin() {
        let folder = tempfile::tempdir().unwrap();
        let home = &Home::at(folder.path().join("not/yet/there"));
        let at = |port: u16| server(&format!("localhost:{port}"));
        let run = |port| {
            home.rewrite(&at(port), Some(StoredPin::Authority)).unwrap();
            home.key().unwrap().key()
        };
        let keys = std::thread::scope(|scope| {
            [1, 2, 3, 4, 5, 6]
                .map(|port| scope.spawn(move || run(port)))
                .map(|it| it.join().unwrap())
        });
        assert_eq!(keys, [keys[0]; 6]);
        home.forget(&at(6)).unwrap();
        assert!((1..=6).all(|port| home.known(&at(port)).unwrap().is_some() == (port != 6)));
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let mode = fs::metadata(home.folder().join(KEY_FILE)).unwrap().permissions().mode();
            assert_eq!(mode & 0o777, 0o600);
        }
    }
}
