//! An SQLite database that is locked, damaged or deleted, and a server that is killed meanwhile.

use std::fs;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use setpiece_client::*;

use crate::deployment::{Deployment, ServerProcess, TEST_TIMEOUT, eventually, request};
use crate::player::{TestPlayer, code, key};

/// On SQLite, whichever database the other tests use.
fn on_sqlite() -> (Deployment, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("club.db");
    (Deployment { url: format!("sqlite:{}", file.display()), folder }, file)
}

/// Holds the write lock until it is dropped.
fn lock(file: &Path) -> Connection {
    let connection = Connection::open(file).unwrap();
    connection.busy_timeout(TEST_TIMEOUT).unwrap();
    connection.execute_batch("BEGIN IMMEDIATE").unwrap();
    connection
}

fn waiting(server: &ServerProcess) -> Vec<PathBuf> {
    let files = fs::read_dir(server.data.join("waiting")).unwrap().map(|it| it.unwrap().path());
    files.filter(|path| path.extension().unwrap() == "json").collect()
}

async fn metric_reaches(server: &ServerProcess, name: &str, value: f64) {
    eventually(async || (server.metric(name) == value).then_some(())).await;
}

#[tokio::test]
async fn under_a_write_lock_a_stranger_cannot_take_a_name_and_a_ban_is_listed_and_survives_a_kill()
{
    let (deployment, file) = on_sqlite();
    let server = deployment.start("north", &[]);
    TestPlayer::join(&server, 1, "Bob").await.0.close().await;
    metric_reaches(&server, "profiles_open", 0.0).await;

    let held = lock(&file);
    assert_eq!(
        code(TestPlayer::try_join(&server, 2, "Bob").await.err().unwrap()),
        CloseCode::NAME_TAKEN
    );
    let answer = server.json(&["ban", "Bob", "--reason=diving"]);
    assert_eq!(answer["key"], key(1));
    assert_eq!([&answer["stored"], &answer["kept"]], [false, true]);
    for _ in 0..10 {
        let bans = server.admin(&["bans"]);
        assert!(bans.contains("until lifted: diving  (not stored yet)"), "{bans}");
        assert_eq!(server.metric("storage_up"), 0.0);
    }
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode(&server.data.join("waiting")), mode(&waiting(&server)[0])], [0o700, 0o600]);
    drop(server);
    drop(held);

    let server = deployment.start("north", &[]);
    assert_eq!(
        code(TestPlayer::try_join(&server, 1, "Bob").await.err().unwrap()),
        CloseCode::BANNED
    );
    eventually(async || waiting(&server).is_empty().then_some(())).await;
    assert!(server.admin(&["bans"]).ends_with("until lifted: diving\n"));
    assert_eq!(server.json(&["audit"])["audit"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_name_taken_unchecked_gets_no_order_and_is_taken_back_when_the_database_is() {
    let (deployment, file) = on_sqlite();
    let server = deployment.start("north", &[]);
    TestPlayer::join(&server, 1, "Bob").await.0.close().await;

    let away = file.with_extension("away");
    fs::rename(&file, &away).unwrap();
    let mut stranger = TestPlayer::join(&server, 2, "Bob").await;
    let _cat = TestPlayer::join(&server, 3, "Cat").await;
    let refusal = server.try_admin(&["level", "Bob", "admin"]).unwrap_err();
    assert!(refusal.contains("give their key"), "{refusal}");
    fs::rename(&away, &file).unwrap();

    assert_eq!(server.json(&["level", "Bob", "admin"])["key"], key(1));
    assert_eq!(code(stranger.closed().await), CloseCode::NAME_TAKEN);
    assert_eq!(server.json(&["player", &key(2)])["level"], "player");
    let store = deployment.store().await;
    let cat = eventually(async || store.player_named("cat").await.unwrap()).await;
    assert_eq!(cat.key, key(3));
    metric_reaches(&server, "storage_up", 1.0).await;
}

#[tokio::test]
async fn a_match_that_is_on_at_a_kill_is_stored_as_abandoned() {
    let deployment = Deployment::new();
    let server = deployment.start("north", &[]);
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    ada.kick_off(600).await;
    eventually(async || waiting(&server).pop()).await;
    assert_eq!(server.metric("records_waiting"), 0.0);
    drop(server);

    let server = deployment.start("north", &[]);
    let result = eventually(async || server.json(&["results"])["results"].get(0).cloned()).await;
    assert!(result["abandoned"] == true && result["players"][0]["key"] == key(1), "{result}");
}

#[tokio::test]
async fn a_result_that_meets_damage_holds_up_no_ban_and_is_kept() {
    let (deployment, file) = on_sqlite();
    drop(deployment.store().await);
    let root = "SELECT rootpage FROM sqlite_schema WHERE name = 'results'";
    let page: u32 = Connection::open(&file).unwrap().query_row(root, [], |row| row.get(0)).unwrap();
    let damaged = fs::OpenOptions::new().write(true).open(&file).unwrap();
    damaged.write_all_at(&[0; 4096], u64::from(page - 1) * 4096).unwrap();

    let mut server = deployment.start("north", &[]);
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    ada.kick_off(1).await;
    ada.full_time().await;
    metric_reaches(&server, "records_rejected", 1.0).await;
    assert_eq!(server.json(&["ban", &key(9)])["stored"], true);
    assert_eq!(server.metric("storage_damaged"), 1.0);
    metric_reaches(&server, "storage_up", 1.0).await;
    assert!(server.admin(&["status"]).contains("damaged: restore it"));

    server.signal("TERM");
    assert_eq!(server.exit_status().await, Some(1));
    assert_eq!(waiting(&server).len(), 1);
}

#[tokio::test]
async fn once_the_file_is_deleted_no_receipt_is_granted() {
    let (deployment, file) = on_sqlite();
    let server = deployment.start("north", &[]);
    let send = |id| {
        let receipt = format!(r#"{{"id": "{id}", "player": "{}", "item": "boots"}}"#, key(1));
        request(&server.url("/api/receipts"), &server.token(), Some(&receipt)).unwrap()
    };
    assert_eq!(send(1).0, 201);
    fs::remove_file(file).unwrap();
    let (status, why) = send(2);
    assert!(status == 503 && why.contains("club.db` has been deleted"), "{status} {why}");
    assert_eq!(server.metric("storage_up"), 0.0);
}

#[tokio::test]
async fn a_match_of_guests_leaves_no_result_and_a_recording_that_goes_first() {
    let deployment = Deployment::new();
    let server = deployment.start("north", &[]);
    let (invite, options) =
        (server.banner["Invite"].parse().unwrap(), Options::new("Gus".parse().unwrap()));
    let mut guest =
        TestPlayer(Box::new(Box::pin(Client::connect(&invite, options)).await.unwrap()));
    guest.kick_off(1).await;
    guest.full_time().await;
    metric_reaches(&server, "matches_ended_total", 1.0).await;
    assert_eq!(server.metric("records_waiting"), 0.0);
    assert_eq!(server.admin(&["results"]), "There are no results.\n");
    let is_marked = || {
        let mut files = fs::read_dir(server.data.join("matches")).unwrap();
        files.any(|it| it.unwrap().path().extension().unwrap() == "guests")
    };
    eventually(async || is_marked().then_some(())).await;
}

/// `fixtures/waiting-1` is never made again.
#[tokio::test]
async fn the_first_form_of_waiting_records_lands_beside_a_file_that_is_damaged() {
    let deployment = Deployment::new();
    let folder = deployment.start("north", &[]).data.join("waiting");
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/waiting-1");
    for file in fs::read_dir(fixture).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    let damaged = folder.join("000000000000.json");
    fs::write(&damaged, "{\"order\":").unwrap();

    let server = deployment.start("north", &[]);
    eventually(async || (waiting(&server) == [damaged.clone()]).then_some(())).await;
    let ivy = server.json(&["player", &"09".repeat(32)]);
    assert!(ivy["ban"]["reason"] == "diving" && ivy["statistics"]["wins"] == 1, "{ivy}");
    eventually(async || server.log().contains("000000000000.json").then_some(())).await;
}
