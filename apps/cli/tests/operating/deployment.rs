//! A database, and the server processes that share it.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use setpiece_store::Store;
use tempfile::TempDir;

/// Only there so that a broken test ends.
pub const TEST_TIMEOUT: Duration = Duration::from_secs(90);

/// The binary, with none of the environment of whoever runs the tests.
pub fn setpiece() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece"));
    command.env_clear();
    command
}

/// Calls `look` until it returns something.
pub async fn eventually<T>(mut look: impl AsyncFnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look().await {
            return found;
        }
        assert!(began.elapsed() < TEST_TIMEOUT, "it never happened");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

pub struct Deployment {
    pub folder: TempDir,
    pub url: String,
}

impl Deployment {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let Ok(url) = std::env::var("SETPIECE_TEST_POSTGRES") else {
            return Self { url: format!("sqlite:{}/club.db", folder.path().display()), folder };
        };
        let schema = format!("test_{:x}", RandomState::new().hash_one(()));
        let create = format!("CREATE SCHEMA {schema}");
        assert!(Command::new("psql").args([&url, "-qc", &create]).status().unwrap().success());
        Self { url: format!("{url}?options=-csearch_path%3D{schema}"), folder }
    }

    pub async fn store(&self) -> Store {
        Store::open(&self.url.parse().unwrap()).await.unwrap()
    }

    /// The command for the server whose data folder has this name.
    pub fn command(&self, name: &str, flags: &[&str]) -> Command {
        let mut command = setpiece();
        command.current_dir(&self.folder).env("SETPIECE_STORE", &self.url);
        command.args(["serve", "--listen=127.0.0.1:0", "--data", name]).args(flags);
        command
    }

    pub fn start(&self, name: &str, flags: &[&str]) -> ServerProcess {
        ServerProcess::start(self.command(name, flags), self.folder.path().join(name))
    }
}

/// A process that is killed when this is dropped.
pub struct ServerProcess {
    pub process: Child,
    pub data: PathBuf,
    pub banner: BTreeMap<String, String>,
}

impl ServerProcess {
    pub fn start(mut command: Command, data: PathBuf) -> Self {
        let log = fs::File::create(data.with_extension("log")).unwrap();
        let process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut server = Self { process, data, banner: BTreeMap::new() };
        for line in BufReader::new(server.process.stdout.take().unwrap()).lines().take(9) {
            let (label, value) = line.as_ref().unwrap().split_once("  ").unwrap();
            server.banner.insert(label.to_owned(), value.trim().to_owned());
        }
        assert!(server.banner.contains_key("Admin token"), "{}", server.log());
        server
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.data.with_extension("log")).unwrap()
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub async fn exit_status(&mut self) -> Option<i32> {
        eventually(async || self.process.try_wait().unwrap()).await.code()
    }

    /// What `setpiece admin` prints, or its complaint.
    pub fn try_admin(&self, args: &[&str]) -> Result<String, String> {
        let ran =
            setpiece().arg("admin").args(args).arg("--data").arg(&self.data).output().unwrap();
        match ran.status.success() {
            true => Ok(String::from_utf8(ran.stdout).unwrap()),
            false => Err(String::from_utf8(ran.stderr).unwrap()),
        }
    }

    pub fn admin(&self, args: &[&str]) -> String {
        self.try_admin(args).unwrap()
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.admin(&[args, &["--json"]].concat())).unwrap()
    }

    pub fn token(&self) -> String {
        fs::read_to_string(&self.banner["Admin token"]).unwrap().trim().to_owned()
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.banner["Moderation"])
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        request(&self.url(path), "", None).unwrap()
    }

    pub fn metric(&self, name: &str) -> f64 {
        let (page, start) = (self.get("/metrics").1, format!("setpiece_{name} "));
        let value = page.lines().find_map(|line| line.strip_prefix(&start));
        value.unwrap_or_else(|| panic!("no {name} in {page}")).parse().unwrap()
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        if std::thread::panicking() {
            let log = fs::File::open(self.data.with_extension("log"));
            let _ = log.and_then(|mut log| std::io::copy(&mut log, &mut std::io::stderr()));
        }
    }
}

/// A POST if there is a body, and otherwise a GET.
pub fn request(url: &str, token: &str, body: Option<&str>) -> Result<(u16, String), ureq::Error> {
    let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
    let (agent, bearer) =
        (config.timeout_global(Some(TEST_TIMEOUT)).build().new_agent(), format!("Bearer {token}"));
    let mut response = match body {
        Some(body) => agent.post(url).header("authorization", &bearer).send(body),
        None => agent.get(url).header("authorization", &bearer).call(),
    }?;
    Ok((response.status().as_u16(), response.body_mut().read_to_string()?))
}
