//! What new keys can and cannot add.

use super::{ScratchDatabase, profile_with};
use crate::database::sql;
use crate::newcomers::{MAX_NEWCOMERS, MAX_RESULTS};
use crate::*;

fn result(id: &str, keys: &[&str]) -> MatchResult {
    let appearance = |key: &&str| StoredAppearance {
        key: (*key).into(),
        name: String::new(),
        team: 0,
        goals: 0,
        left: false,
        statistics: None,
    };
    MatchResult {
        id: id.into(),
        time: 1,
        server: String::new(),
        room: String::new(),
        playbook: String::new(),
        score: [1, 0],
        shoot_out: None,
        teams: Default::default(),
        ticks: 60,
        abandoned: false,
        players: keys.iter().map(appearance).collect(),
    }
}

async fn claim(store: &Store, key: &str) -> NameClaim {
    store.claim_name(key, key, key).await.unwrap()
}

async fn age(store: &Store, key: &str, days: i64) {
    let age = "UPDATE players SET new_since = new_since - $2 WHERE player = $1";
    store.database.first(sql!(age, key, days * 86_400_000)).await.unwrap();
}

/// Adds newcomers until there is room for no more.
async fn flood(store: &Store) {
    let many = "WITH RECURSIVE n (i) AS (
            SELECT COUNT(*) + 1 FROM players WHERE new_since > 0
            UNION ALL SELECT i + 1 FROM n WHERE i < $1)
        INSERT INTO players (player, new_since) SELECT CAST(i AS TEXT), {now} FROM n";
    store.database.first(sql!(many, MAX_NEWCOMERS)).await.unwrap();
}

#[tokio::test]
async fn a_day_or_a_level_or_a_purchase_makes_a_regular() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    for key in ["ada", "bea", "cat", "dot"] {
        assert_eq!(claim(&store, key).await, NameClaim::Newcomer);
    }
    age(&store, "ada", 1).await;
    let entry = AuditEntry { id: "1".into(), target: "bea".into(), ..AuditEntry::default() };
    store.audit(&entry, Some(&StandingChange::Level(1))).await.unwrap();
    let receipt = Receipt { id: "1".into(), player: "cat".into(), item: "hat".into(), quantity: 1 };
    store.grant(&receipt).await.unwrap();
    for key in ["ada", "bea", "cat"] {
        assert_eq!(claim(&store, key).await, NameClaim::Regular, "{key}");
    }
    assert_eq!(claim(&store, "dot").await, NameClaim::Newcomer);
}

#[tokio::test]
async fn past_the_limit_a_new_key_stores_nothing_and_removes_nothing() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    claim(&store, "ada").await;
    flood(&store).await;
    assert_eq!(claim(&store, "late").await, NameClaim::NoRoom);
    assert_eq!(store.take_lease("late", "north", LEASE_TTL).await, Ok(LeaseOutcome::Held));
    assert_eq!(store.record(&result("1", &["late"])).await, Ok(false));
    assert_eq!(store.player("late").await, Ok(None));
    assert_eq!(store.player_named("ada").await.unwrap().unwrap().key, "ada");
    assert_eq!(store.record(&result("2", &["late", "ada"])).await, Ok(true));
}

#[tokio::test]
async fn at_the_limit_a_newcomer_who_never_came_back_makes_room_unless_they_are_banned() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    for key in ["gone", "banned", "ada"] {
        claim(&store, key).await;
    }
    let Ok(LeaseOutcome::Granted(mut lease, _)) =
        store.take_lease("gone", "north", LEASE_TTL).await
    else {
        panic!("no lease");
    };
    store.save(&mut lease, &profile_with("a", 1)).await.unwrap();
    store.record(&result("alone", &["gone"])).await.unwrap();
    store.record(&result("shared", &["ada", "gone"])).await.unwrap();
    let entry = AuditEntry { id: "1".into(), target: "banned".into(), ..AuditEntry::default() };
    let ban = StandingChange::Ban { until: FOREVER, reason: String::new() };
    store.audit(&entry, Some(&ban)).await.unwrap();
    age(&store, "gone", 31).await;
    age(&store, "banned", 40).await;
    flood(&store).await;

    assert_eq!(claim(&store, "new").await, NameClaim::Newcomer);
    assert_eq!(claim(&store, "newer").await, NameClaim::NoRoom);
    assert_eq!(store.player("gone").await, Ok(None));
    assert_eq!(store.profile("gone").await, Ok(StoredProfile::default()));
    assert_eq!(store.results(None, 9).await.unwrap(), [result("shared", &["ada", "gone"])]);
    assert_eq!(store.player("banned").await.unwrap().unwrap().banned_until, FOREVER);
}

#[tokio::test]
async fn a_newcomer_adds_only_so_many_results_until_they_are_a_regular() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    for id in 0..=MAX_RESULTS {
        let is_kept = store.record(&result(&id.to_string(), &["ada"])).await.unwrap();
        assert_eq!(is_kept, id < MAX_RESULTS);
    }
    age(&store, "ada", 1).await;
    claim(&store, "ada").await;
    assert_eq!(store.record(&result("next day", &["ada"])).await, Ok(true));
    assert_eq!(i64::from(store.statistics("ada").await.unwrap().wins), MAX_RESULTS + 1);
}
