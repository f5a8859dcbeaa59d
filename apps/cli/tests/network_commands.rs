//! `demo`, `serve` and `bots`, run as a user runs them, on loopback.

#[path = "support/child.rs"]
mod child;

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::UdpSocket;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;

const SETPIECE: &str = env!("CARGO_BIN_EXE_setpiece");
const MINIMAL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../compiler/tests/fixtures/minimal");

/// Runs in `folder`, checks the exit status, and returns standard output and standard error.
fn run(folder: &Path, status: i32, args: &[&str]) -> (String, String) {
    let mut command = Command::new(SETPIECE);
    // The demo's page goes to the cache folder, which must not be the user's own.
    let home = Path::new(env!("CARGO_TARGET_TMPDIR"));
    command.env("HOME", home).env("XDG_CACHE_HOME", home);
    let finished =
        command.current_dir(folder).args(args).timeout(Duration::from_secs(120)).assert();
    let output = finished.code(status).get_output().clone();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn json(folder: &Path, args: &[&str]) -> Value {
    serde_json::from_str(&run(folder, 0, args).0).unwrap()
}

/// A server process, which is killed if a test ends without stopping it.
struct RunningProcess {
    process: child::Owned,
    banner: Vec<String>,
}

impl RunningProcess {
    fn start(folder: &Path, args: &[&str]) -> Self {
        let process = std::process::Command::new(SETPIECE)
            .current_dir(folder)
            .args(["serve", "--listen", "127.0.0.1:0", "--data", "data"])
            .args(args)
            .stdout(Stdio::piped())
            .stderr(fs::File::create(folder.join("log")).unwrap())
            .spawn();
        let mut running = Self { process: child::Owned(process.unwrap()), banner: Vec::new() };
        let lines = BufReader::new(running.process.stdout.take().unwrap()).lines();
        running.banner = lines.take(5).map(Result::unwrap).collect();
        running
    }

    /// The last word of the banner's line with this label.
    fn value(&self, label: &str) -> &str {
        let line = self.banner.iter().find(|line| line.starts_with(label));
        line.unwrap_or_else(|| panic!("no {label} in {:?}", self.banner))
            .rsplit(' ')
            .next()
            .unwrap()
    }
}

#[test]
fn the_minimal_playbook_plays_through_the_demo() {
    let folder = tempfile::tempdir().unwrap();
    let played =
        json(folder.path(), &["demo", MINIMAL, "--seconds", "6", "--json", "--html=match.html"]);
    let exported = json(folder.path(), &["export", MINIMAL, "--to", "json"]);
    assert_eq!(played["playbook_hash"], exported["hash"]);
    // A celebration or a penalty can take a match past its length.
    assert!(played["clients"] == 10 && played["ticks"].as_u64().unwrap() >= 360);
    let page = Path::new(played["replay"].as_str().unwrap());
    assert!(page.is_absolute() && page.ends_with("match.html") && page.is_file());
    assert_eq!(played["teams"]["passes"].as_array().unwrap().len(), 2);
    assert_eq!(played["score"].as_array().unwrap().len(), 2);

    let moves = played["moves"].as_object().unwrap();
    assert_eq!(moves.len(), exported["moves"].as_array().unwrap().len());
    let contacts: u64 = moves.values().map(|each| each["contacts"].as_u64().unwrap()).sum();
    assert!(contacts > 0 && played["touches"] == contacts, "{played}");
}

#[test]
fn outside_a_playbook_the_demo_plays_the_shipped_one_and_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let (out, err) = run(folder.path(), 0, &["demo", "--seconds", "5", "--team-size", "2"]);
    assert!(err.contains("the shipped one is used") && err.contains("4 bots over QUIC"), "{err}");
    assert!(out.contains("Full time: Home ") && out.contains("Uses  Touches  Goals"), "{out}");
    assert!(out.contains("Home  Away\nShots "), "{out}");
    let page = out.split_once("Watch the match: ").unwrap().1.trim_end();
    assert!(fs::read_to_string(page).unwrap().contains("<title>2 v 2"));
    assert!(!(out + &err).contains('\x1b'));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn the_demo_plays_through_the_worst_loss_or_else_blames_that() {
    let (folder, mut demo) = (tempfile::tempdir().unwrap(), Command::new(SETPIECE));
    demo.current_dir(&folder).args(["demo", MINIMAL, "--seconds=1", "--html=match.html"]);
    demo.args(["--ping=100", "--loss=50", "--team-size=1"]).timeout(Duration::from_secs(120));
    let ran = demo.output().unwrap();
    let said = String::from_utf8(ran.stderr).unwrap();
    assert!(ran.status.success() || said.contains("--loss was dropping 50%"), "{said}");
    assert!(!said.contains("firewall"), "{said}");
}

#[test]
fn bots_fill_a_servers_rooms_and_measure_their_traffic() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), 0, &["build", MINIMAL, "-o", "minimal.pbk"]);
    let server = RunningProcess::start(folder.path(), &["--playbook", "minimal.pbk"]);
    let exported = json(folder.path(), &["export", "minimal.pbk", "--to", "json"]);
    assert_eq!(exported["hash"], server.value("Playbook"));

    let mut args = vec!["bots", "--connect", server.value("Invite"), "--json"];
    args.extend(["--count", "5", "--team-size", "1", "--seconds", "2"]);
    let measured = json(folder.path(), &args);
    let number = |field: &str| measured[field].as_f64().unwrap();
    assert_eq!(["clients", "connected", "finished"].map(number), [5.0; 3]);
    // Each match is a second of warm-up and two of play, at 30 snapshots a second, and a goal
    // at the very end is celebrated for two more.
    assert!((5.0..=5.0 * 150.0).contains(&number("snapshots")), "{measured}");
    assert!(number("bytes_down") > 28.0 * number("snapshots") && number("bytes_up") > 0.0);
    assert!(number("client_seconds") > 0.0);
}

#[test]
fn a_killed_server_leaves_a_replay_that_plays_and_a_log_that_checks() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, server) = (folder.path(), RunningProcess::start(folder.path(), &[]));
    let bots = std::process::Command::new(SETPIECE)
        .args(["bots", "--connect", server.value("Invite"), "--count=2", "--seconds=100"])
        .stderr(Stdio::null())
        .spawn();
    let bots = RunningProcess { process: child::Owned(bots.unwrap()), banner: Vec::new() };
    let recording = (0..900).find_map(|_| {
        std::thread::sleep(Duration::from_millis(100));
        let file = fs::read_dir(folder.join("data/matches")).ok()?.next()?.ok()?.path();
        let log = fs::read(file.with_extension("inputs")).ok()?;
        setpiece_replay::InputLog::check(&log).is_ok_and(|it| it.ticks > 0).then_some(file)
    });
    drop([server, bots]);

    let recording = recording.unwrap();
    let [replay, log] = ["replay", "inputs"].map(|extension| {
        json(folder, &["replay", recording.with_extension(extension).to_str().unwrap(), "--json"])
    });
    assert!(replay["cut_short"] == true && replay["ticks"].as_u64().unwrap() >= 60, "{replay}");
    assert!(replay["players"][0]["name"].as_str().unwrap().starts_with("Bot "));
    assert!(log["cut_short"] == true && log["difference"].is_null(), "{log}");
}

#[test]
fn a_certificate_outlives_a_restart_and_no_other_is_accepted() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let pin = RunningProcess::start(folder.path(), &[]).value("Fingerprint").to_owned();
    let bots = |server: &RunningProcess, status| {
        let address = server.value("Listening");
        let args =
            ["bots", "--connect", address, "--fingerprint", &pin, "--count=1", "--seconds=1"];
        run(folder.path(), status, &args)
    };

    let (out, _) = bots(&RunningProcess::start(folder.path(), &[]), 0);
    assert!(out.contains("1 connected and 1 played to the end"), "{out}");

    let stranger = RunningProcess::start(elsewhere.path(), &["--no-record"]);
    assert!(!elsewhere.path().join("data/matches").exists());
    let (_, err) = bots(&stranger, 1);
    assert!(err.contains(&pin) && err.contains(stranger.value("Fingerprint")), "{err}");
}

#[cfg(unix)]
#[test]
fn a_signal_stops_the_server_cleanly() {
    for signal in ["INT", "TERM"] {
        let folder = tempfile::tempdir().unwrap();
        let mut server = RunningProcess::start(folder.path(), &[]);
        assert!(server.value("Data folder").ends_with("data"));
        let kill = format!("kill -s {signal} {}", server.process.id());
        Command::new("sh").args(["-c", &kill]).assert().success();

        let status = (0..600).find_map(|_| {
            std::thread::sleep(Duration::from_millis(100));
            server.process.try_wait().unwrap()
        });
        assert_eq!(status.and_then(|status| status.code()), Some(0));
        let log = fs::read_to_string(folder.path().join("log")).unwrap();
        assert!(log.contains("the shipped one is used") && log.contains("stopping"), "{log}");
    }
}

#[test]
fn a_server_refuses_to_start_on_a_bad_playbook_or_a_busy_port() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), 0, &["build", MINIMAL, "-o", "good.pbk"]);
    let good = fs::read(folder.path().join("good.pbk")).unwrap();
    let mut altered = good.clone();
    altered[good.len() / 2] ^= 1;
    fs::write(folder.path().join("altered.pbk"), altered).unwrap();
    fs::write(folder.path().join("short.pbk"), &good[..good.len() - 1]).unwrap();

    let held = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = held.local_addr().unwrap();
    for (file, complaint) in [
        ("altered.pbk", "altered or damaged"),
        ("short.pbk", "truncated"),
        ("missing.pbk", "missing.pbk"),
        ("good.pbk", &format!("UDP port {} is already in use", address.port())),
    ] {
        let args = ["serve", "--playbook", file, "--listen", &address.to_string(), "--data=data"];
        let (out, err) = run(folder.path(), 1, &args);
        assert!(out.is_empty() && err.contains(complaint), "{err}");
    }
}

#[test]
fn values_out_of_range_are_wrong_usage() {
    let folder = tempfile::tempdir().unwrap();
    for args in [
        &["demo", "--seconds", "0"][..],
        &["demo", "--team-size", "12"],
        &["serve", "--listen", "nowhere"],
        &["serve", "--record-limit", "0"],
        &["bots"],
        &["bots", "--connect", "127.0.0.1:0"],
        &["bots", "--connect", "", "--fingerprint", "abc"],
    ] {
        assert!(run(folder.path(), 2, args).1.starts_with("error: "), "{args:?}");
    }
}
