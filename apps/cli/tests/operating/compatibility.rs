//! What every later release must keep: each release's data folder, and the API's fields.
//!
//! `fixtures/server-1` has a database of schema 2, and `server-2` one of schema 3. Neither is ever
//! made again. Their key and token guard nothing.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use setpiece_client::*;
use tempfile::TempDir;

use crate::deployment::{ServerProcess, request, setpiece};
use crate::player::{TestPlayer, code, key};

const FINGERPRINT: &str = "969321fa91c5683bd7e9f81d8b926cd20e4f60fd385ba54424a45a18e67dc9d5";

/// A server on a copy of a fixture, with the fixture's own settings file.
fn start_on(name: &str) -> (TempDir, ServerProcess) {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
    let copy = tempfile::tempdir().unwrap();
    let data = copy.path().join("state");
    fs::create_dir(&data).unwrap();
    for file in fs::read_dir(fixture.join("state")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), data.join(file.file_name())).unwrap();
    }
    fs::copy(fixture.join("server.toml"), copy.path().join("server.toml")).unwrap();
    let mut command = setpiece();
    command.current_dir(&copy).args(["serve", "--config=server.toml"]);
    (copy, ServerProcess::start(command, data))
}

#[tokio::test]
async fn the_first_releases_data_folder_and_settings_keep_everything() {
    let (_copy, server) = start_on("server-1");
    assert_eq!(server.banner["Fingerprint"], FINGERPRINT);
    assert_eq!(server.json(&["status"])["name"], "ead274dd4012:0");

    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    let profile = ada.profile(Access::Writable).await;
    assert_eq!((ada.0.level(), &*profile.binds["Shot"]), (Level::Owner, "Shift+F"));
    assert_eq!(profile.settings["volume"], Setting::Number(0.25));
    assert_eq!((profile.grants["boots"], profile.statistics["matches"]), (2, 1));
    assert!(server.admin(&["grant", "order-1", &key(1), "boots", "2"]).contains("already"));
    assert_eq!(server.json(&["results"])["results"][0]["players"][0]["name"], "Ada");
    assert!(server.admin(&["audit"]).contains("until further notice: diving"));

    for (number, name, why) in [
        (2, "Zoë Milo", CloseCode::BANNED),
        (3, "ZOE\u{308} RNIL0", CloseCode::NAME_TAKEN),
        (4, "Stranger", CloseCode::NOT_A_MEMBER),
    ] {
        assert_eq!(code(TestPlayer::try_join(&server, number, name).await.err().unwrap()), why);
    }
}

#[tokio::test]
async fn a_folder_that_knows_its_database_keeps_its_teams_and_statistics() {
    let (copy, mut server) = start_on("server-2");
    assert_eq!(server.banner["Fingerprint"], FINGERPRINT);
    let results = &server.json(&["results"])["results"];
    assert_eq!(results[0]["teams"], json!(["Rovers", "Athletic"]));
    assert_eq!(results[0]["players"][0]["statistics"]["ping_ms"], 14);
    assert_eq!(results[1]["players"][0]["statistics"], Value::Null);

    server.signal("TERM");
    assert_eq!(server.exit_status().await, Some(0));
    let known = fs::read_to_string(copy.path().join("state/database.json")).unwrap();
    assert!(known.contains("a6a073525e568d76935789ab584affdb"), "{known}");
}

/// Each field that has a value, as its path and its type.
fn fields(path: &str, value: &Value, found: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(all) => {
            return all.iter().for_each(|(name, it)| fields(&format!("{path}.{name}"), it, found));
        }
        Value::Array(all) => {
            return all.iter().for_each(|it| fields(&format!("{path}[]"), it, found));
        }
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "text",
    };
    found.insert(format!("{path}: {kind}"));
}

#[tokio::test]
async fn every_route_still_has_each_field_that_it_was_released_with() {
    let (_copy, server) = start_on("server-1");
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    ada.kick_off(600).await;
    ada.0.say("hello".parse().unwrap(), false);
    ada.0.quick_join(1);
    ada.refusal().await;

    let mut found = BTreeSet::new();
    let mut ask = |path: &str, body: Option<Value>| {
        let method = if body.is_some() { "POST" } else { "GET" };
        let body = body.map(|body| body.to_string());
        let (status, answer) =
            request(&server.url(path), &server.token(), body.as_deref()).unwrap();
        let route = format!("{method} {} {status} ", path.split('?').next().unwrap());
        fields(&route, &serde_json::from_str(&answer).unwrap(), &mut found);
    };
    ask("/api/orders", Some(json!({ "player": key(2), "command": "mute", "seconds": 60 })));
    for path in "server rooms players standings chat audit results drain unknown".split(' ') {
        ask(&format!("/api/{path}"), None);
    }
    for path in ["/health", "/api/player?player=Ada", "/api/receipts?player=Ada"] {
        ask(path, None);
    }
    ask("/api/receipts", Some(json!({ "id": "order-2", "player": key(1), "item": "hat" })));
    ask("/api/announce", Some(json!({ "text": "hello" })));
    ask("/api/close-room", Some(json!({ "room": 1 })));
    let metrics = server.get("/metrics").1;
    for path in ["/health", "/api/reload", "/api/drain"] {
        ask(path, Some(json!({})));
    }
    found.extend(metrics.lines().filter_map(|line| Some(line.strip_prefix("# TYPE ")?.to_owned())));

    let promised = include_str!("../fixtures/server-1/api.txt");
    let gone: Vec<_> = promised.lines().filter(|line| !found.contains(*line)).collect();
    assert!(gone.is_empty() && promised.lines().count() > 100, "{gone:#?}");
}
