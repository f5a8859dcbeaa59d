//! Settings, logs, reloading and stopping.

use std::fs;

use serde_json::Value;
use setpiece_client::*;
use setpiece_store::{LEASE_TTL, LeaseOutcome};

use crate::deployment::{Deployment, ServerProcess, setpiece};
use crate::player::{TestPlayer, code, key};

#[test]
fn a_flag_beats_the_environment_which_beats_the_file() {
    let deployment = Deployment::new();
    let file = deployment.folder.path().join("server.toml");
    let text = "\u{feff}listen = '127.0.0.1:0'\r\ndata = 'state'\r\nname = 'file'\r\n\
        advertise = 'file.example'\r\nlog-format = 'json'\r\nno-record = true\r\n";
    fs::write(&file, text).unwrap();
    let mut command = setpiece();
    command.env("SETPIECE_NAME", "variable").env("SETPIECE_ADVERTISE", "variable.example:7");
    command.args(["serve", "--name=flag", "--config"]).arg(&file);
    let server = ServerProcess::start(command, deployment.folder.path().join("state"));

    assert_eq!(server.json(&["status"])["name"], "flag");
    assert!(server.banner["Invite"].starts_with("setpiece://variable.example:7/"));
    assert!(server.data.join("setpiece.db").exists() && !server.data.join("matches").exists());
    let asked = setpiece().args(["admin", "drain", "--config"]).arg(&file).output().unwrap();
    assert!(asked.status.success());
    let mut server = server;
    assert!(server.process.wait().unwrap().success());
    let lines: Vec<Value> =
        server.log().lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert!(
        lines.iter().any(|line| line["level"] == "INFO" && line["seconds"] == 720),
        "{lines:?}"
    );
}

#[test]
fn a_server_that_cannot_start_says_why_and_keeps_its_password_to_itself() {
    let deployment = Deployment::new();
    let held = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = held.local_addr().unwrap();
    fs::write(deployment.folder.path().join("notes.txt"), "not a database, and not to be lost")
        .unwrap();
    for (flag, complaint) in [
        (format!("--http={address}"), format!("TCP port {} is already in use", address.port())),
        ("--store=mysql://ada:hunter2@db".into(), "expected sqlite:FILE or postgres://".into()),
        ("--store=sqlite:notes.txt".into(), "cannot open the database sqlite:notes.txt".into()),
        ("--admin-token=hunter2".into(), "at least 16".into()),
        ("--certificate=notes.txt".into(), "there is no certificate".into()),
        ("--config=notes.txt".into(), "notes.txt:1: ".into()),
    ] {
        let ran = deployment.command("north", &[&flag]).output().unwrap();
        let said = String::from_utf8(ran.stderr).unwrap();
        assert!(ran.status.code() == Some(1) && ran.stdout.is_empty(), "{flag}");
        assert!(said.contains(&complaint) && !said.contains("hunter2"), "{said}");
    }
}

#[test]
fn a_reload_says_what_is_in_force_and_a_bad_file_leaves_that_alone() {
    let deployment = Deployment::new();
    let build = |source: &str| {
        let build =
            setpiece().current_dir(&deployment.folder).args(["build", source, "-o=p.pbk"]).output();
        assert!(build.unwrap().status.success());
    };
    build(concat!(env!("CARGO_MANIFEST_DIR"), "/../../playbook/football"));
    let server = deployment.start("north", &["--playbook=p.pbk"]);
    let first = server.json(&["status"])["playbook"].clone();

    fs::write(deployment.folder.path().join("p.pbk"), "spoiled").unwrap();
    assert!(server.try_admin(&["reload"]).unwrap_err().contains("the last good playbook stays"));
    assert_eq!(server.json(&["status"])["playbook"], first);
    build(concat!(env!("CARGO_MANIFEST_DIR"), "/../../compiler/tests/fixtures/minimal"));
    let second = server.json(&["reload"])["playbook"].clone();
    assert!(second != first && server.json(&["status"])["playbook"] == second);
}

#[tokio::test]
async fn sigterm_lets_a_match_end_and_leaves_its_result_stored_and_its_leases_free() {
    let deployment = Deployment::new();
    let mut server = deployment.start("north", &[]);
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    let mut bea = TestPlayer::join(&server, 2, "Bea").await;
    ada.kick_off(3).await;
    server.signal("TERM");
    bea.event(|event| matches!(event, Event::Notice(Notice::Draining)).then_some(())).await;
    bea.0.create_room(RoomSettings::default(), None);
    assert_eq!(bea.refusal().await, Refusal::Draining);

    let outcome = ada.full_time().await;
    assert_eq!(code(ada.closed().await), CloseCode::SHUTDOWN);
    assert_eq!(server.exit_status().await, Some(0));
    let store = deployment.store().await;
    let [result] = &store.results(None, 9).await.unwrap()[..] else { panic!("not one result") };
    assert!(!result.abandoned && result.score == outcome.score && result.players[0].key == key(1));
    assert!(matches!(
        store.take_lease(&key(1), "south", LEASE_TTL).await,
        Ok(LeaseOutcome::Granted(..))
    ));

    let server = deployment.start("north", &[]);
    assert!(server.admin(&["results"]).contains(&result.id));
    let profile = TestPlayer::join(&server, 1, "Ada").await.profile(Access::ReadOnly).await;
    assert_eq!(profile.statistics["matches"], 1);
}

#[tokio::test]
async fn a_match_that_outlasts_the_deadline_is_stored_as_abandoned() {
    let deployment = Deployment::new();
    let mut server = deployment.start("north", &["--drain-seconds=1"]);
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    ada.kick_off(600).await;
    ada.until(|it| (it.confirmed()?.state.tick().0 > 30).then_some(())).await;
    let inputs = server.metric("inputs_on_time_total") + server.metric("inputs_missed_total");
    assert!(inputs >= 30.0 && server.metric("ticks_total") > inputs);
    assert_eq!(server.metric("matches"), 1.0);
    server.signal("TERM");
    assert_eq!(server.exit_status().await, Some(0));
    assert!(deployment.store().await.results(None, 9).await.unwrap()[0].abandoned);
}
