//! A data folder, the database that it knows, and `setpiece store`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use setpiece_client::CloseCode;

use crate::deployment::{Deployment, ServerProcess, eventually, setpiece};
use crate::player::{TestPlayer, code, key};

/// `serve` on the folder `north`, with the database that these flags give.
fn serve(deployment: &Deployment, flags: &[&str]) -> Command {
    let mut command = deployment.command("north", flags);
    command.env_remove("SETPIECE_STORE");
    command
}

fn start(deployment: &Deployment, flags: &[&str]) -> ServerProcess {
    ServerProcess::start(serve(deployment, flags), deployment.folder.path().join("north"))
}

async fn stop(mut server: ServerProcess) {
    server.signal("INT");
    assert_eq!(server.exit_status().await, Some(0));
}

/// What a server says as it refuses to start. One that starts fails the test at once.
fn refusal(mut command: Command) -> String {
    let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let has_started = std::io::Read::read(process.stdout.as_mut().unwrap(), &mut [0]).unwrap() > 0;
    if has_started {
        process.kill().unwrap();
    }
    let ended = process.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(1), "it started");
    String::from_utf8(ended.stderr).unwrap()
}

/// What `setpiece store` prints, or its complaint.
fn store(deployment: &Deployment, args: &[&str]) -> Result<String, String> {
    let mut command = setpiece();
    command.current_dir(&deployment.folder).env("SETPIECE_DATA", "north");
    let ran = command.arg("store").args(args).output().unwrap();
    match ran.status.success() {
        true => Ok(String::from_utf8(ran.stdout).unwrap()),
        false => Err(String::from_utf8(ran.stderr).unwrap()),
    }
}

#[track_caller]
fn says(said: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| said.contains(part)), "{said}");
}

async fn is_banned(server: &ServerProcess, number: u8) -> bool {
    let refused = TestPlayer::try_join(server, number, "Dot").await.err();
    refused.map(code).inspect(|why| assert_eq!(*why, CloseCode::BANNED)).is_some()
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o7777
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

#[tokio::test]
async fn a_lost_database_stops_the_start_until_a_backup_is_restored() {
    let deployment = Deployment::new();
    let server = start(&deployment, &[]);
    let database = server.data.join("setpiece.db");
    server.admin(&["ban", &key(8)]);
    says(&store(&deployment, &["backup", "league.db"]).unwrap(), &["Copied", "audit"]);
    assert_eq!(mode(&deployment.folder.path().join("league.db")), 0o600);
    says(&store(&deployment, &["backup", "league.db"]).unwrap_err(), &["never overwritten"]);
    stop(server).await;

    let advice = ["is missing or empty", "store copy BACKUP", "store adopt --empty"];
    fs::write(&database, "").unwrap();
    says(&refusal(serve(&deployment, &[])), &advice);
    fs::remove_file(&database).unwrap();
    says(&refusal(serve(&deployment, &[])), &advice);
    says(&store(&deployment, &["adopt"]).unwrap_err(), &["--empty"]);
    assert!(!database.exists());

    store(&deployment, &["copy", "league.db", "north/setpiece.db"]).unwrap();
    says(&refusal(serve(&deployment, &[])), &["is older", "store adopt"]);
    says(&store(&deployment, &["adopt", "--empty"]).unwrap_err(), &["never erased"]);
    store(&deployment, &["adopt"]).unwrap();
    assert!(is_banned(&start(&deployment, &[]), 8).await);
}

#[tokio::test]
async fn a_league_starts_afresh_only_when_told_to_and_never_over_a_log() {
    let deployment = Deployment::new();
    let server = start(&deployment, &[]);
    let [database, log] = ["setpiece.db", "setpiece.db-wal"].map(|name| server.data.join(name));
    server.admin(&["ban", &key(8)]);
    drop(server);
    let logged = fs::read(&log).unwrap();
    fs::write(&database, "").unwrap();
    says(&refusal(serve(&deployment, &[])), &["is missing or empty"]);
    says(
        &store(&deployment, &["adopt", "--empty"]).unwrap_err(),
        &["setpiece.db-wal", "move it away"],
    );
    assert!(!logged.is_empty() && fs::read(&log).unwrap() == logged);

    fs::remove_file(log).unwrap();
    let waiting = database.with_file_name("waiting");
    fs::copy("tests/fixtures/waiting-1/000000000001.json", waiting.join("000000000009.json"))
        .unwrap();
    store(&deployment, &["adopt", "--empty"]).unwrap();
    assert!(!waiting.exists());
    assert!(!is_banned(&start(&deployment, &[]), 8).await);
}

#[test]
fn a_folder_of_the_first_release_is_refused_without_its_database() {
    let deployment = Deployment::new();
    let data = deployment.folder.path().join("north");
    fs::create_dir(&data).unwrap();
    fs::copy("tests/fixtures/server-1/state/server.id", data.join("server.id")).unwrap();
    says(&refusal(serve(&deployment, &[])), &["is missing or empty", "If it ran with --store"]);
    says(&refusal(deployment.command("north", &[])), &["is missing or empty"]);

    // One that ran with `--name` has no id.
    fs::remove_file(data.join("server.id")).unwrap();
    fs::create_dir(data.join("matches")).unwrap();
    for _ in 0..2 {
        says(&refusal(serve(&deployment, &["--name=north"])), &["is missing or empty"]);
    }
}

#[tokio::test]
async fn the_database_that_a_restored_backup_replaced_is_refused() {
    let deployment = Deployment::new();
    let server = start(&deployment, &[]);
    store(&deployment, &["backup", "monday.db"]).unwrap();
    stop(server).await;
    for _ in 0..2 {
        stop(start(&deployment, &[])).await;
    }
    let restored = "--store=sqlite:monday.db";
    store(&deployment, &["adopt", restored]).unwrap();
    stop(start(&deployment, &[restored])).await;
    says(&refusal(serve(&deployment, &[])), &["is older", "monday.db"]);
}

#[tokio::test]
async fn after_a_crash_a_database_that_has_lost_a_ban_is_refused() {
    let deployment = Deployment::new();
    let server = start(&deployment, &[]);
    let [database, record] = ["setpiece.db", "database.json"].map(|name| server.data.join(name));
    let sqlite = rusqlite::Connection::open(database).unwrap();
    sqlite.execute("VACUUM INTO ?", [deployment.folder.path().join("early.db").to_str()]).unwrap();
    let before = fs::read(&record).unwrap();
    server.admin(&["ban", &key(8)]);
    eventually(async || (fs::read(&record).unwrap() != before).then_some(())).await;
    drop(server);
    says(&refusal(serve(&deployment, &["--store=sqlite:early.db"])), &["lacks a ban or a level"]);
    assert!(is_banned(&start(&deployment, &[]), 8).await);
}

#[tokio::test]
async fn a_league_moves_whole_and_the_database_that_it_left_is_refused() {
    let deployment = Deployment::new();
    let server = start(&deployment, &[]);
    server.admin(&["ban", &key(8)]);
    server.admin(&["grant", "order-1", &key(1), "boots"]);
    stop(server).await;
    says(&refusal(deployment.command("north", &[])), &["is missing or empty", "north/setpiece.db"]);

    let counts =
        store(&deployment, &["copy", "sqlite:north/setpiece.db", &deployment.url]).unwrap();
    assert!(counts.lines().any(|it| it.split_whitespace().eq(["grants", "1"])), "{counts}");
    let server = deployment.start("north", &[]);
    assert!(is_banned(&server, 8).await);
    assert!(server.admin(&["grant", "order-1", &key(1), "boots"]).contains("already"));
    server.admin(&["ban", &key(9)]);
    let (moved_to, new) =
        (server.banner["Database"].clone(), format!("--store={}", deployment.url));
    says(
        &store(&deployment, &["copy", "north/setpiece.db", &deployment.url]).unwrap_err(),
        &["never overwritten"],
    );
    says(&store(&deployment, &["backup", "stale.db"]).unwrap_err(), &["is older", &moved_to]);
    store(&deployment, &["backup", "fresh.db", &new]).unwrap();
    stop(server).await;
    says(&refusal(serve(&deployment, &[])), &["is older", &moved_to]);
    says(&refusal(serve(&deployment, &["--store=sqlite:fresh.db"])), &["is older"]);

    store(&deployment, &["copy", &deployment.url, "back.db"]).unwrap();
    assert!(is_banned(&start(&deployment, &["--store=sqlite:back.db"]), 9).await);
}

#[tokio::test]
async fn after_a_crash_the_database_is_accepted_but_not_an_early_copy_or_another_leagues() {
    let deployment = Deployment::new();
    drop(deployment.start("south", &[]));
    let server = start(&deployment, &["--name=north"]);
    store(&deployment, &["backup", "early.db"]).unwrap();
    server.admin(&["ban", &key(8)]);
    drop(server);
    says(&refusal(serve(&deployment, &["--store=sqlite:early.db"])), &["is a copy"]);
    says(&refusal(deployment.command("north", &[])), &["is another league's"]);

    // The folder may move, since the database is not known by its path.
    fs::rename(deployment.folder.path().join("north"), deployment.folder.path().join("moved"))
        .unwrap();
    let mut command = deployment.command("moved", &[]);
    command.env_remove("SETPIECE_STORE");
    assert!(
        is_banned(&ServerProcess::start(command, deployment.folder.path().join("moved")), 8).await
    );
}

#[test]
fn a_first_start_that_fails_ties_the_folder_to_no_database() {
    let deployment = Deployment::new();
    let held = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let busy = format!("--http={}", held.local_addr().unwrap());
    says(&refusal(serve(&deployment, &[&busy])), &["already in use"]);
    deployment.start("north", &[]);
}

#[test]
fn a_second_server_on_a_folder_is_refused_and_disturbs_nothing() {
    let deployment = Deployment::new();
    let server = deployment.start("north", &[]);
    says(&refusal(deployment.command("north", &[])), &["a server is running from the data folder"]);
    says(&store(&deployment, &["adopt"]).unwrap_err(), &["a server is running"]);
    assert_eq!(server.json(&["ban", &key(8)])["stored"], true);
    drop(server);
    deployment.start("north", &[]);
}

#[tokio::test]
async fn everything_in_the_folder_is_private_even_if_it_was_not_before() {
    fn everything(path: &Path) -> Vec<std::path::PathBuf> {
        let inside = fs::read_dir(path).into_iter().flatten();
        inside.flat_map(|it| everything(&it.unwrap().path())).chain([path.to_owned()]).collect()
    }
    let deployment = Deployment::new();
    let server = start(&deployment, &[]);
    let data = server.data.clone();
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    ada.kick_off(600).await;
    let is_recording =
        || everything(&data).iter().any(|it| it.extension() == Some("replay".as_ref()));
    eventually(async || is_recording().then_some(())).await;
    drop(server);
    let exposed =
        || Vec::from_iter(everything(&data).into_iter().filter(|it| mode(it) & 0o077 != 0));
    assert!(exposed().is_empty(), "{:?}", exposed());

    let released = [data.join("matches"), data.join("setpiece.db"), data.join("setpiece.db-wal")];
    released.iter().flat_map(|it| everything(it)).for_each(|it| set_mode(&it, 0o755));
    set_mode(&data, 0o755);
    stop(start(&deployment, &[])).await;
    assert!(exposed().is_empty(), "{:?}", exposed());
}

#[test]
fn a_folder_that_others_use_too_stays_open_around_the_servers_private_files() {
    let deployment = Deployment::new();
    let data = deployment.folder.path().join("north");
    fs::create_dir_all(data.join("www")).unwrap();
    [data.clone(), data.join("www")].iter().for_each(|it| set_mode(it, 0o755));
    let _server = start(&deployment, &[]);
    let modes = ["", "www", "matches", "setpiece.db"].map(|name| mode(&data.join(name)));
    assert_eq!(modes, [0o755, 0o755, 0o700, 0o600]);
}

#[test]
fn a_slip_that_would_leave_a_server_open_is_refused_and_the_banner_says_who_may_join() {
    let deployment = Deployment::new();
    let with = |name: &str, value: &str| {
        let mut command = deployment.command("north", &[]);
        command.env(name, value);
        command
    };
    says(&refusal(with("SETPIECE_MEMBER_ONLY", "true")), &["did you mean SETPIECE_MEMBERS_ONLY?"]);
    let data = deployment.folder.path().join("north");
    let open = ServerProcess::start(with("SETPIECE_PORT", "udp://10.0.0.1:8910"), data.clone());
    assert_eq!(open.banner["Open to"], "anyone who is not banned");
    let token = open.token();
    drop(open);

    let said = refusal(with("SETPIECE_RECEIPT_TOKEN", &format!("{token}\n")));
    assert!(said.contains("same as the admin token") && !said.contains(&token), "{said}");
    let closed = ServerProcess::start(with("SETPIECE_MEMBERS_ONLY", "true"), data);
    assert_eq!(closed.banner["Open to"], "members only");
}

#[test]
fn a_store_command_keeps_a_password_to_itself() {
    let deployment = Deployment::new();
    for url in ["mysql://ada:hunter2@db", "host=db password=hunter2", "postgres://a:p@hunter2@db"] {
        let said = store(&deployment, &["copy", "a.db", url]).unwrap_err();
        assert!(said.contains("TO: ") && !said.contains("hunter2"), "{said}");
    }
}
