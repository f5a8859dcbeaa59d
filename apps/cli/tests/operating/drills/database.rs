//! The database goes away, or cannot prove who it is.

use setpiece_client::{Access, CloseCode, Event, SaveError, Setting};

use super::{PsqlSession, postgres, report};
use crate::deployment::{Deployment, eventually, request};
use crate::player::{TestPlayer, code, key, setting};

/// PostgreSQL is down until this is dropped, by a failure too.
struct Outage;

impl Outage {
    fn begin() -> Self {
        postgres("stop");
        Self
    }
}

impl Drop for Outage {
    fn drop(&mut self) {
        postgres("start");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn with_the_database_stopped_matches_go_on_and_saves_land_when_it_is_back() {
    let deployment = Deployment::new();
    // The outage is longer than a lease.
    let server = deployment.start("north", &["--lease-seconds=3"]);
    server.admin(&["ban", &key(8)]);
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    let mut leaver = TestPlayer::join(&server, 2, "Bea").await;
    leaver.profile(Access::Writable).await;
    ada.profile(Access::Writable).await;
    ada.kick_off(4).await;

    let outage = Outage::begin();
    let ticks = || ["ticks_total", "late_ticks_total"].map(|name| server.metric(name));
    let before = ticks();
    let serial = ada.0.save_profile(setting("volume", 0.5));
    let first = ada.event(|event| match event {
        Event::Saved { .. } => panic!("a save was answered with the database down"),
        Event::MatchEnded(outcome) => Some(outcome),
        _ => None,
    });
    let (first, ()) = tokio::join!(first, async {
        leaver.0.save_profile(setting("volume", 0.3));
        leaver.0.list_rooms();
        leaver.event(|event| matches!(event, Event::Rooms(_)).then_some(())).await;
        leaver.0.close().await;
    });
    // Someone new gets in and plays a whole match, while bans old and new hold.
    let mut newcomer = TestPlayer::join(&server, 3, "Cat").await;
    newcomer.profile(Access::ReadOnly).await;
    newcomer.kick_off(1).await;
    assert!(!first.abandoned && !newcomer.full_time().await.abandoned);
    assert_eq!(server.json(&["ban", &key(9)])["stored"], false);
    for banned in [8, 9] {
        assert_eq!(
            code(TestPlayer::try_join(&server, banned, "Dot").await.err().unwrap()),
            CloseCode::BANNED
        );
    }
    assert_eq!(server.get("/health"), (200, r#"{"status":"ok","storage":"down"}"#.to_owned()));
    let receipt = format!(r#"{{"id": "1", "player": "{}", "item": "boots"}}"#, key(1));
    assert_eq!(
        request(&server.url("/api/receipts"), &server.token(), Some(&receipt)).unwrap().0,
        503
    );
    let after = ticks();
    drop(outage);

    ada.answer(serial).await.unwrap();
    newcomer.profile(Access::Writable).await;
    eventually(async || (server.metric("records_waiting") == 0.0).then_some(())).await;
    assert_eq!(server.json(&["results"])["results"].as_array().unwrap().len(), 2);
    assert!(server.admin(&["bans"]).contains(&key(9)));
    newcomer
        .until(|it| (it.profile()?.0.statistics.get("matches") == Some(&1)).then_some(()))
        .await;
    let store = deployment.store().await;
    assert_eq!(store.profile(&key(1)).await.unwrap().entries()["settings.volume"], 0.5);
    let profile = TestPlayer::join(&server, 2, "Bea").await.profile(Access::Writable).await;
    assert_eq!(profile.settings["volume"], Setting::Number(0.3));
    let [ticks, late] = [0, 1].map(|at| after[at] - before[at]);
    report(format_args!("{ticks} ticks with the database down, {late} of them late"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_that_stops_in_an_outage_fails_and_leaves_its_records_in_the_log() {
    let deployment = Deployment::new();
    let mut server = deployment.start("north", &[]);
    let _outage = Outage::begin();
    server.admin(&["ban", &key(9), "--reason", "not to be lost"]);
    server.signal("TERM");
    assert_eq!(server.exit_status().await, Some(1));
    let log = server.log();
    assert!(
        log.lines().any(|it| it.contains("not_stored") && it.contains("not to be lost")),
        "{log}"
    );

    let said =
        String::from_utf8(deployment.command("north", &[]).output().unwrap().stderr).unwrap();
    assert!(said.contains("cannot open the database postgres://127.0.0.1:"), "{said}");
}

#[test]
fn over_tls_the_databases_certificate_is_checked() {
    let mut deployment = Deployment::new();
    deployment.url += "&sslmode=verify-full";
    let said =
        String::from_utf8(deployment.command("north", &[]).output().unwrap().stderr).unwrap();
    assert!(said.contains("certificate") && said.contains("sslrootcert"), "{said}");

    let cluster = std::env::var("SETPIECE_TEST_CLUSTER").unwrap();
    deployment.url += &format!("&sslrootcert={cluster}/certificate.pem");
    assert_eq!(deployment.start("north", &[]).json(&["level", &key(1), "owner"])["stored"], true);
}

#[tokio::test]
async fn a_save_that_the_database_will_never_take_is_refused_and_holds_up_no_other() {
    let deployment = Deployment::new();
    let server = deployment.start("north", &[]);
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    ada.profile(Access::Writable).await;
    PsqlSession::open(&deployment)
        .ask("ALTER TABLE profiles ADD CHECK (document NOT LIKE '%cursed%'); SELECT 1");
    assert_eq!(ada.save(setting("cursed", 1.0)).await, Err(SaveError::Unavailable));
    ada.event(|event| matches!(event, Event::Profile { .. }).then_some(())).await;
    assert_eq!(ada.save(setting("volume", 0.5)).await, Ok(()));
}
