//! Levels, bans, members and names: they are stored, shared between servers, and logged.

use setpiece_client::*;

use crate::deployment::{Deployment, eventually, request};
use crate::player::{TestPlayer, code, key};

#[tokio::test]
async fn a_moderators_ban_is_logged_and_holds_after_a_restart_until_it_is_lifted() {
    let deployment = Deployment::new();
    let server = deployment.start("north", &[]);
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    let mut bea = TestPlayer::join(&server, 2, "Bea").await;
    server.admin(&["level", "ADA", "owner", "--by", "the secretary"]);
    ada.until(|it| (it.level() == Level::Owner).then_some(())).await;

    let ban = |target| Order::new(target, Command::Ban(Term::Forever), "diving").unwrap();
    // Only the first of these is stored.
    for _ in 0..2 {
        bea.0.moderate(ban(ada.0.key()));
        assert_eq!(bea.refusal().await, Refusal::NeedsLevel(Level::Moderator));
    }
    ada.0.moderate(ban(bea.0.key()));
    ada.event(|event| matches!(event, Event::Ordered(_)).then_some(())).await;
    assert_eq!(code(bea.closed().await), CloseCode::BANNED);
    let log =
        eventually(async || Some(server.admin(&["audit"])).filter(|it| it.contains("diving\n")));
    let log: Vec<_> = log
        .await
        .lines()
        .map(|line| line.split_whitespace().skip(2).collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(log[1], "[operator] the secretary level Ada owner");
    assert!(log[2].starts_with("Bea ban (refused) Ada "), "{log:?}");
    assert_eq!(log[3..], ["Ada ban Bea until further notice: diving"]);
    drop(server);

    let server = deployment.start("north", &[]);
    let refusal = TestPlayer::try_join(&server, 2, "Not Bea").await.err().unwrap().to_string();
    assert!(refusal.ends_with("until further notice: diving"), "{refusal}");
    assert_eq!(TestPlayer::join(&server, 1, "Ada").await.0.level(), Level::Owner);
    assert!(server.admin(&["bans"]).contains("until lifted: diving"));
    assert!(server.admin(&["levels"]).contains(&format!("Ada   owner  {}", key(1))));
    server.admin(&["unban", "Bea"]);
    TestPlayer::join(&server, 2, "Bea").await;
}

#[tokio::test]
async fn a_mute_and_a_ban_reach_a_player_on_another_server() {
    let deployment = Deployment::new();
    let (north, south) = (deployment.start("north", &[]), deployment.start("south", &[]));
    let mut bea = TestPlayer::join(&south, 2, "Bea").await;
    north.admin(&["mute", "Bea", "--for", "10m"]);
    bea.event(|event| matches!(event, Event::Notice(Notice::Muted(..))).then_some(())).await;
    assert!(
        north.try_admin(&["kick", "Bea"]).unwrap_err().contains("not connected to this server")
    );
    north.admin(&["ban", "Bea", "--for", "7d", "--reason", "spam"]);
    let ended = bea.closed().await.to_string();
    assert!(ended.ends_with("for 7 days: spam"), "{ended}");
}

#[test]
fn a_second_ban_or_mute_shortens_the_first_only_when_asked_to() {
    let deployment = Deployment::new();
    let server = deployment.start("north", &[]);
    for command in ["ban", "mute"] {
        let until = || server.json(&["player", &key(1)])[command]["until"].as_i64();
        server.admin(&[command, &key(1)]);
        let refusal = server.try_admin(&[command, &key(1), "--for=10m"]).unwrap_err();
        assert!(
            refusal.contains(&format!("a {command} until further notice already")),
            "{refusal}"
        );
        assert_eq!(until(), None);
        server.admin(&[command, &key(1), "--for=10m", "--shorten"]);
        let short = until().unwrap();
        server.admin(&[command, &key(1), "--for=1d"]);
        assert!(until().unwrap() > short + 80_000_000);
    }
}

#[tokio::test]
async fn a_members_only_server_keeps_each_name_for_its_member() {
    let deployment = Deployment::new();
    let server = deployment.start("north", &["--members-only"]);
    let turned_away =
        async |number, name| code(TestPlayer::try_join(&server, number, name).await.err().unwrap());
    assert_eq!(turned_away(3, "Ada").await, CloseCode::NOT_A_MEMBER);
    for number in [1, 2] {
        server.admin(&["level", &key(number), "member"]);
    }
    TestPlayer::join(&server, 1, "Ada").await.0.close().await;
    eventually(async || (server.metric("players") == 0.0).then_some(())).await;
    assert_eq!(turned_away(2, "ADA").await, CloseCode::NAME_TAKEN);
    server.admin(&["free-name", "Ada"]);
    TestPlayer::join(&server, 2, "ADA").await;

    assert!(server.try_admin(&["ban", "Nobody"]).unwrap_err().contains("no player is called"));
    for list in ["audit", "results"] {
        let refusal = server.try_admin(&[list, "--before=mistyped"]).unwrap_err();
        assert!(refusal.contains("not the id of any row"), "{refusal}");
    }
}

#[tokio::test]
async fn asking_for_a_name_that_a_guest_is_using_does_not_cost_a_player_their_own() {
    let deployment = Deployment::new();
    let server = deployment.start("north", &[]);
    let invite = server.banner["Invite"].parse().unwrap();
    let guest = async |name: &str| {
        Box::pin(Client::connect(&invite, Options::new(name.parse().unwrap()))).await.map(Box::new)
    };
    let _ada = guest("Ada").await.unwrap();
    TestPlayer::join(&server, 2, "Bea").await.0.close().await;
    assert_eq!(
        code(TestPlayer::try_join(&server, 2, "Ada").await.err().unwrap()),
        CloseCode::NAME_TAKEN
    );
    assert_eq!(server.json(&["player", &key(2)])["name"], "Bea");
    assert_eq!(code(guest("Bea").await.unwrap_err()), CloseCode::NAME_TAKEN);
}

#[tokio::test]
async fn an_operator_sees_rooms_and_chat_and_can_speak_and_close_a_room() {
    let deployment = Deployment::new();
    let server = deployment.start("north", &[]);
    let mut ada = TestPlayer::join(&server, 1, "A&b=<c> 100%").await;
    ada.0.create_room(RoomSettings::new(3), None);
    ada.0.say("good game".parse().unwrap(), false);
    ada.event(|event| matches!(event, Event::Chat(_)).then_some(())).await;
    assert!(server.admin(&["rooms"]).contains("1     3 v 3  gathering  1/6"));
    assert!(server.admin(&["players"]).contains(&key(1)));
    assert!(server.admin(&["chat"]).ends_with("A&b=<c> 100%  good game\n"));
    assert_eq!(server.json(&["player", "A&b=<c> 100%"])["key"], key(1));

    server.admin(&["announce", "last orders"]);
    server.admin(&["close-room", "1", "--reason", "closing time"]);
    let heard =
        ada.event(|it| if let Event::Notice(it) = it { Some(it.to_string()) } else { None });
    assert_eq!(heard.await, "last orders");
    ada.event(|event| matches!(event, Event::Removed(Removal::Closed(_))).then_some(())).await;
    assert!(server.try_admin(&["close-room", "1"]).unwrap_err().contains("there is no room 1"));
    server.admin(&["kick", &key(1)]);
    assert_eq!(code(ada.closed().await), CloseCode::KICKED);
}

#[test]
fn all_but_health_and_metrics_needs_the_token() {
    let deployment = Deployment::new();
    let server = deployment.start("north", &[]);
    assert!(server.url("").starts_with("http://127.0.0.1:"));
    assert_eq!(server.get("/health"), (200, r#"{"status":"ok","storage":"up"}"#.to_owned()));
    let metrics = server.get("/metrics").1;
    assert!(metrics.contains(r#"delay_seconds_bucket{le="+Inf"}"#) && metrics.ends_with("# EOF\n"));
    let reads = "server rooms players player standings chat audit results receipts unknown";
    let writes = "receipts orders announce close-room reload drain";
    let reads = reads.split(' ').map(|path| (format!("/api/{path}"), None));
    let writes = writes.split(' ').map(|path| (format!("/api/{path}"), Some("{}")));
    for (path, body) in reads.chain([("/".to_owned(), None)]).chain(writes) {
        let status = |token: &str| request(&server.url(&path), token, body).unwrap().0;
        assert_eq!(["", &server.token()[1..]].map(status), [401; 2], "{path}");
        assert_ne!(status(&server.token()), 401, "{path}");
    }
}
