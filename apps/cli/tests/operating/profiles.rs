//! Profiles and purchases, as a player and a shop see them.

use serde_json::json;
use setpiece_client::*;
use setpiece_store::{LEASE_TTL, LeaseOutcome};

use crate::deployment::{Deployment, request};
use crate::player::{TestPlayer, key, setting};

#[tokio::test]
async fn an_acknowledged_save_outlives_a_kill_and_the_restarted_server_has_its_lease_at_once() {
    let deployment = Deployment::new();
    let server = deployment.start("north", &[]);
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    let fresh = ada.profile(Access::Writable).await;
    assert_eq!(fresh.settings["volume"], Setting::Number(0.8));
    let mut changes = setting("volume", 0.25);
    changes.push(Change::Bind("Shot".into(), Some("Shift+F".into())));
    ada.save(changes.clone()).await.unwrap();
    assert_eq!(
        ada.save(setting("volume", 2.0)).await,
        Err(SaveError::OutOfBounds("volume".into()))
    );
    drop(server);

    let server = deployment.start("north", &[]);
    let mut expected = fresh;
    expected.apply(&changes).unwrap();
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    let first = ada.until(|it| it.profile().map(|(profile, access)| (profile.clone(), access)));
    assert_eq!(first.await, (expected, Access::Writable));
}

#[tokio::test]
async fn a_profile_that_is_open_elsewhere_is_read_only_until_it_is_released() {
    let deployment = Deployment::new();
    let (north, south) = (deployment.start("north", &[]), deployment.start("south", &[]));
    let mut there = TestPlayer::join(&north, 1, "Ada").await;
    there.profile(Access::Writable).await;
    there.save(setting("volume", 0.1)).await.unwrap();

    let mut here = TestPlayer::join(&south, 1, "Ada").await;
    assert_eq!(here.profile(Access::ReadOnly).await.settings["volume"], Setting::Number(0.1));
    assert_eq!(here.save(setting("volume", 0.9)).await, Err(SaveError::ReadOnly));
    there.save(setting("volume", 0.2)).await.unwrap();
    there.0.close().await;
    assert_eq!(here.profile(Access::Writable).await.settings["volume"], Setting::Number(0.2));
}

#[tokio::test]
async fn a_player_is_told_of_a_corrected_setting_and_entries_of_other_releases_are_kept() {
    let deployment = Deployment::new();
    let store = deployment.store().await;
    let Ok(LeaseOutcome::Granted(mut lease, _)) =
        store.take_lease(&key(1), "other", LEASE_TTL).await
    else {
        panic!("no lease");
    };
    let stored = json!({ "settings.volume": 11, "settings.hologram": [1], "pets.cat": "Tom" });
    store.save(&mut lease, &serde_json::from_value(stored).unwrap()).await.unwrap();
    store.release(&lease).await.unwrap();

    let server = deployment.start("north", &[]);
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    let told = ada.event(|event| match event {
        Event::Profile { profile, corrected, .. } => {
            Some((profile.settings["volume"].clone(), corrected))
        }
        _ => None,
    });
    assert_eq!(told.await, (Setting::Number(0.8), vec!["volume".to_owned()]));
    ada.save(setting("sensitivity", 2.0)).await.unwrap();
    let saved = store.profile(&key(1)).await.unwrap();
    let entries = saved.entries();
    assert!(entries["settings.hologram"] == json!([1]) && entries["pets.cat"] == "Tom");
    assert!(!entries.contains_key("settings.volume"));
}

#[tokio::test]
async fn a_shops_receipt_reaches_the_player_once_and_its_token_does_nothing_else() {
    let (deployment, shop) = (Deployment::new(), "the-shops-own-token");
    let server = deployment.start("north", &["--receipt-token", shop]);
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    let post = |body: &str| request(&server.url("/api/receipts"), shop, Some(body)).unwrap();
    let receipt = json!({ "id": "order-1", "player": key(1), "item": "boots", "quantity": 2 });
    let with = |field: &str, value: serde_json::Value| {
        let mut changed = receipt.clone();
        changed[field] = value;
        changed.to_string()
    };

    assert_eq!(post(&receipt.to_string()).0, 201);
    assert_eq!(post(&with("player", key(1).to_uppercase().into())).0, 200);
    assert!(server.admin(&["grant", "order-1", &key(1), "boots", "2"]).contains("already"));
    for (body, status, complaint) in [
        (with("quantity", 3.into()), 409, "already granted 2 of boots"),
        (with("quantity", 0.into()), 400, "quantity"),
        (with("player", "Ada".into()), 400, "must be their key"),
        (with("id", "".into()), 400, "`id` must be"),
        (with("quantiy", 1.into()), 400, "unknown field `quantiy`"),
        (with("item", "x".repeat(20_000).into()), 413, "limit of 16 KiB"),
        ("{".to_owned(), 400, "JSON"),
    ] {
        let answer = post(&body);
        assert!(answer.0 == status && answer.1.contains(complaint), "{answer:?}");
    }
    assert_eq!(ada.until(|it| it.profile()?.0.grants.get("boots").copied()).await, 2);
    assert!(server.admin(&["player", "ada"]).contains("2 boots"));
    assert_eq!(server.admin(&["receipts", "Ada"]).lines().count(), 2);
    assert_eq!(server.metric("receipts_granted_total"), 1.0);
    assert_eq!(request(&server.url("/api/drain"), shop, Some("")).unwrap().0, 403);
}
