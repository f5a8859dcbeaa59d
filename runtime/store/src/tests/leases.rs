//! Leases. One with no time to live has expired at once, so nothing here waits.

use std::time::Duration;

use super::{ScratchDatabase, profile_with, together};
use crate::database::sql;
use crate::{LEASE_TTL, Lease, LeaseOutcome, Store, StoreError, StoredProfile};

async fn take(store: &Store, owner: &str, ttl: Duration) -> (Lease, StoredProfile) {
    match store.take_lease("ada", owner, ttl).await.unwrap() {
        LeaseOutcome::Granted(lease, profile) => (lease, profile),
        LeaseOutcome::Held => panic!("{owner} was refused"),
    }
}

#[tokio::test]
async fn a_live_lease_keeps_others_out_until_it_is_released() {
    let scratch = ScratchDatabase::new().await;
    let (north, south) = (scratch.store().await, scratch.store().await);
    let (mut lease, _) = take(&north, "north", LEASE_TTL).await;
    let saved = profile_with("binds.Shot", "'); DROP TABLE profiles; -- $1 {now} \0 ⚽");
    north.save(&mut lease, &saved).await.unwrap();
    assert_eq!(south.take_lease("ada", "south", LEASE_TTL).await, Ok(LeaseOutcome::Held));
    assert_eq!(south.profile("ada").await.unwrap(), saved);

    north.release(&lease).await.unwrap();
    assert_eq!(north.save(&mut lease, &StoredProfile::default()).await, Err(StoreError::Stale));
    assert_eq!(take(&south, "south", LEASE_TTL).await.1, saved);
}

#[tokio::test]
async fn an_expired_lease_writes_until_another_server_takes_it_and_never_after() {
    let scratch = ScratchDatabase::new().await;
    let (north, south) = (scratch.store().await, scratch.store().await);
    let (mut old, _) = take(&north, "north", Duration::ZERO).await;
    north.save(&mut old, &profile_with("n", 1)).await.unwrap();

    let (mut new, found) = take(&south, "south", LEASE_TTL).await;
    assert_eq!(found, profile_with("n", 1));
    assert_eq!(north.save(&mut old, &profile_with("n", 2)).await, Err(StoreError::Stale));
    assert_eq!(north.renew(&old).await, Err(StoreError::Stale));
    north.release(&old).await.unwrap();
    assert_eq!(north.profile("ada").await.unwrap(), found);
    south.save(&mut new, &profile_with("n", 3)).await.unwrap();
}

#[tokio::test]
async fn a_lease_lasts_two_minutes_from_its_renewal() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    let (lease, _) = take(&store, "north", LEASE_TTL).await;
    store.database.first(sql!("UPDATE profiles SET expires = 0")).await.unwrap();
    store.renew(&lease).await.unwrap();
    let mut left = store.database.one(sql!("SELECT expires - {now} FROM profiles")).await.unwrap();
    assert!((60_000..=120_000).contains(&left.integer::<i64>().unwrap()));
    assert_eq!(store.take_lease("ada", "south", LEASE_TTL).await, Ok(LeaseOutcome::Held));
}

#[tokio::test]
async fn a_restarted_server_reclaims_its_own_and_its_old_self_cannot_write() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    let (mut before, _) = take(&store, "north", LEASE_TTL).await;
    take(&store, "north", LEASE_TTL).await;
    assert_eq!(store.save(&mut before, &StoredProfile::default()).await, Err(StoreError::Stale));
    assert_eq!(store.reclaim("south").await, Ok(0));
    assert_eq!(store.reclaim("north").await, Ok(1));
    take(&store, "south", LEASE_TTL).await;
}

#[tokio::test]
async fn a_save_that_was_given_up_for_lost_cannot_land_on_the_next() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    let (mut lease, _) = take(&store, "north", LEASE_TTL).await;
    let mut delayed = lease.clone();
    for n in [1, 2] {
        store.save(&mut lease, &profile_with("n", n)).await.unwrap();
    }
    assert_eq!(store.save(&mut delayed, &profile_with("n", 1)).await, Err(StoreError::Stale));
    assert_eq!(store.profile("ada").await.unwrap(), profile_with("n", 2));
}

#[tokio::test]
async fn of_servers_that_ask_at_once_one_gets_the_lease() {
    let scratch = ScratchDatabase::new().await;
    let stores = [scratch.store().await, scratch.store().await];
    let ask = |n: usize| {
        let store = stores[n % 2].clone();
        async move { store.take_lease("ada", &format!("server {n}"), LEASE_TTL).await.unwrap() }
    };
    let answers = together((0..16).map(ask)).await;
    assert_eq!(answers.iter().filter(|each| **each != LeaseOutcome::Held).count(), 1);
}

#[tokio::test]
async fn a_save_keeps_the_entries_that_it_does_not_change() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    take(&store, "north", LEASE_TTL).await;
    let stored = r#"{"settings.volume": 11, "settings.camera": false, "settings.sensitivity": 3,
        "settings.hologram": {"depth": [1, 2]}}"#;
    store.database.first(sql!("UPDATE profiles SET document = $1", stored)).await.unwrap();

    let (mut lease, mut profile) = take(&store, "north", LEASE_TTL).await;
    profile.apply([("settings.volume".into(), Some(0.5.into())), ("settings.camera".into(), None)]);
    store.save(&mut lease, &profile).await.unwrap();
    let saved = store.profile("ada").await.unwrap();
    let entries = saved.entries();
    assert!(entries["settings.volume"] == 0.5 && !entries.contains_key("settings.camera"));
    assert!(entries["settings.sensitivity"] == 3 && entries["settings.hologram"]["depth"][1] == 2);
}

#[tokio::test]
async fn a_damaged_profile_gives_no_lease_to_overwrite_it_with() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    take(&store, "north", LEASE_TTL).await;
    store.database.first(sql!("UPDATE profiles SET document = '[1'")).await.unwrap();
    assert!(matches!(
        store.take_lease("ada", "north", LEASE_TTL).await,
        Err(StoreError::Unusable(_))
    ));
}
