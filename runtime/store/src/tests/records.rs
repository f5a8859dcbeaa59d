//! Receipts, names, standings, the audit log and results.

use super::{ScratchDatabase, profile_with, together};
use crate::database::sql;
use crate::*;

fn receipt(id: &str, quantity: u32) -> Receipt {
    Receipt { id: id.into(), player: "ada".into(), item: "boots".into(), quantity }
}

fn entry(id: &str, time: i64) -> AuditEntry {
    AuditEntry { id: id.into(), time, target: "ada".into(), allowed: true, ..Default::default() }
}

#[tokio::test]
async fn a_receipt_sent_a_hundred_times_at_once_is_granted_once() {
    let scratch = ScratchDatabase::new().await;
    let stores = [scratch.store().await, scratch.store().await];
    let send = |n: usize| {
        let store = stores[n % 2].clone();
        async move { store.grant(&receipt("order-1", 2)).await.unwrap() }
    };
    let answers = together((0..100).map(send)).await;
    let count = |kind| answers.iter().filter(|each| **each == kind).count();
    assert_eq!([GrantOutcome::Now, GrantOutcome::Before].map(count), [1, 99]);
    assert_eq!(stores[0].holdings("ada").await.unwrap(), [("boots".into(), 2)]);
}

#[tokio::test]
async fn a_reused_id_grants_nothing_and_no_save_touches_a_grant() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    let Ok(LeaseOutcome::Granted(mut lease, _)) = store.take_lease("ada", "north", LEASE_TTL).await
    else {
        panic!("no lease");
    };
    for id in ["order-1", "order-2"] {
        assert_eq!(store.grant(&receipt(id, 2)).await, Ok(GrantOutcome::Now));
    }
    let reused = store.grant(&receipt("order-1", 9)).await;
    assert_eq!(reused, Ok(GrantOutcome::Differently(receipt("order-1", 2))));
    assert!(matches!(store.grant(&receipt("order-3", 0)).await, Err(StoreError::Unusable(_))));

    store.save(&mut lease, &profile_with("boots", 0)).await.unwrap();
    assert_eq!(store.holdings("ada").await.unwrap(), [("boots".into(), 4)]);
    assert_eq!(store.receipts("ada", 10).await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_name_has_one_holder_until_it_is_changed_or_freed() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    for _ in 0..2 {
        store.claim_name("ada", "Striker", "striker").await.unwrap();
    }
    assert_eq!(store.claim_name("bea", "STRIKER", "striker").await, Err(StoreError::Taken));
    store.claim_name("ada", "Winger", "winger").await.unwrap();
    store.claim_name("bea", "STRIKER", "striker").await.unwrap();
    assert_eq!(store.claim_name("bea", "Winger", "winger").await, Err(StoreError::Taken));
    assert_eq!(store.player_named("striker").await.unwrap().unwrap().key, "bea");

    store.audit(&entry("1", 1), Some(&StandingChange::FreeName)).await.unwrap();
    store.claim_name("bea", "Winger", "winger").await.unwrap();
}

#[tokio::test]
async fn each_change_of_standing_is_stored_and_logged_and_a_repeat_undoes_nothing() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    let changes = [
        StandingChange::Ban { until: FOREVER, reason: "diving".into() },
        StandingChange::Level(3),
        StandingChange::Mute { until: 50 },
        StandingChange::Ban { until: 0, reason: String::new() },
    ];
    let mut expected = StoredPlayer::unknown("ada");
    for (time, change) in (1..).zip(&changes) {
        let revision = store.standing_revision().await.unwrap();
        let raised = store.audit(&entry(&time.to_string(), time), Some(change)).await.unwrap();
        expected.apply(change);
        assert_eq!(store.players_with_standing(10).await.unwrap(), [expected.clone()]);
        assert!(raised > Some(revision));
        assert_eq!(raised, store.standing_revision().await.ok());
    }
    store.audit(&entry("1", 1), Some(&changes[0])).await.unwrap();
    assert_eq!(store.player("ada").await, Ok(Some(expected)));
    assert_eq!(store.audit_log(None, 99).await.unwrap().len(), 4);
    assert_eq!(store.audit_log(Some("4"), 2).await.unwrap(), [entry("3", 3), entry("2", 2)]);
}

#[tokio::test]
async fn the_last_order_given_stands_whichever_is_written_last() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    let level_after = async |id, time, change| {
        store.audit(&entry(id, time), Some(&change)).await.unwrap();
        store.player("ada").await.unwrap().unwrap().level
    };
    assert_eq!(level_after("mute", 30, StandingChange::Mute { until: 1 }).await, 0);
    assert_eq!(level_after("demotion", 20, StandingChange::Level(1)).await, 1);
    assert_eq!(level_after("promotion", 10, StandingChange::Level(4)).await, 1);
    assert_eq!(level_after("by a wrong clock", FOREVER, StandingChange::Level(2)).await, 2);
    assert_eq!(level_after("next", 40, StandingChange::Level(3)).await, 3);
}

#[tokio::test]
async fn old_refusals_make_room_and_pages_miss_no_entry_of_one_millisecond() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    let many = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200)
        INSERT INTO audit SELECT CAST(i AS TEXT), i, '', '', '', '', '', '', '', 0, '' FROM n";
    store.database.first(sql!(many)).await.unwrap();
    store.audit(&entry("a", 0), Some(&StandingChange::Level(3))).await.unwrap();
    let of_a_moderator = AuditEntry { actor: "ada".into(), allowed: false, ..entry("b", 0) };
    for entry in [&of_a_moderator, &entry("c", 0)] {
        store.audit(entry, None).await.unwrap();
    }
    store.audit(&AuditEntry { allowed: false, ..entry("last", 2000) }, None).await.unwrap();
    let first = store.audit_log(None, 1001).await.unwrap();
    assert_eq!([0, 999, 1000].map(|at| &*first[at].id), ["last", "202", "c"]);
    assert_eq!(store.audit_log(Some("c"), 9).await.unwrap(), [of_a_moderator, entry("a", 0)]);
}

#[tokio::test]
async fn a_result_counts_once_for_each_side_unless_it_was_abandoned() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    let side = |key: &str, team, goals| StoredAppearance {
        key: key.into(),
        name: "⚽".into(),
        team,
        goals,
        left: false,
        statistics: Some(StoredStatistics { saves: 3, ping_ms: Some(41), ..Default::default() }),
    };
    let result = |time: i64, score: [u16; 2], abandoned| MatchResult {
        id: time.to_string(),
        time,
        server: "north".into(),
        room: "Cup".into(),
        playbook: "ab".into(),
        score,
        shoot_out: None,
        teams: ["Rovers".into(), "O'Neil's".into()],
        ticks: 600,
        abandoned,
        players: vec![side("ada", 0, score[0]), side("bea", 1, score[1])],
    };
    let of_bots = MatchResult { players: Vec::new(), ..result(9, [0, 1], false) };
    assert_eq!(store.record(&of_bots).await, Ok(false));
    let of_another = MatchResult { players: vec![side("cat", 0, 0)], ..result(4, [0, 1], false) };
    let all =
        [of_another, result(3, [5, 0], true), result(2, [1, 1], false), result(1, [2, 0], false)];
    for result in all.iter().chain(&all) {
        store.record(result).await.unwrap();
    }
    assert_eq!(store.results(None, 99).await.unwrap(), all);
    assert_eq!(store.results(Some("4"), 2).await.unwrap(), all[1..3]);
    let totals = |wins, losses, goals| Ok(PlayerTotals { wins, draws: 1, losses, goals });
    assert_eq!(store.statistics("ada").await, totals(1, 0, 3));
    assert_eq!(store.statistics("bea").await, totals(0, 1, 1));
    assert_eq!(store.statistics("nobody").await, Ok(PlayerTotals::default()));

    // Both leave a match that Ada's stand-in wins, and one that is drawn.
    for mut result in [result(5, [0, 0], false), result(6, [1, 0], false)] {
        result.players.iter_mut().for_each(|it| (it.left, it.goals) = (true, 0));
        store.record(&result).await.unwrap();
        assert_eq!(store.results(None, 1).await.unwrap(), [result]);
    }
    assert_eq!(store.statistics("ada").await, totals(1, 0, 3));
    assert_eq!(store.statistics("bea").await, totals(0, 2, 1));

    let on_penalties = MatchResult { shoot_out: Some([0, 3]), ..result(7, [0, 0], false) };
    store.record(&on_penalties).await.unwrap();
    assert_eq!(store.results(None, 1).await.unwrap(), [on_penalties]);
    assert_eq!(store.statistics("ada").await, totals(1, 1, 3));
    assert_eq!(store.statistics("bea").await, totals(1, 2, 1));
}

#[tokio::test]
async fn a_later_shorter_ban_leaves_a_longer_one_whichever_is_written_first() {
    let ban = |until, reason: &str| StandingChange::ExtendBan { until, reason: reason.into() };
    for order in [[0, 1], [1, 0]] {
        let scratch = ScratchDatabase::new().await;
        let store = scratch.store().await;
        let orders = [(entry("1", 1), ban(FOREVER, "cheating")), (entry("2", 2), ban(99, "spam"))];
        for (entry, change) in order.map(|at| &orders[at]) {
            assert_eq!(store.is_superseded(entry, change).await, Ok(false));
            store.audit(entry, Some(change)).await.unwrap();
            assert_eq!(store.is_superseded(entry, change).await, Ok(true));
        }
        let ada = store.player("ada").await.unwrap().unwrap();
        assert_eq!((ada.banned_until, &*ada.ban_reason), (FOREVER, "cheating"));

        let lift = StandingChange::Ban { until: 0, reason: String::new() };
        store.audit(&entry("4", 4), Some(&lift)).await.unwrap();
        store.audit(&entry("3", 3), Some(&ban(FOREVER, "late"))).await.unwrap();
        assert_eq!(store.player("ada").await.unwrap().unwrap().banned_until, 0);
    }
}
