//! Rows and files that are not as they were written.

use std::fs;
use std::os::unix::fs::FileExt;

use super::ScratchDatabase;
use crate::database::sql;
use crate::*;

fn receipt(id: &str) -> Receipt {
    Receipt { id: id.into(), player: "ada".into(), item: "boots".into(), quantity: 1 }
}

#[tokio::test]
async fn a_damaged_profile_is_left_as_it_is_and_its_lease_is_free() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    store.take_lease("ada", "north", LEASE_TTL).await.unwrap();
    store.database.first(sql!("UPDATE profiles SET document = '{', owner = ''")).await.unwrap();
    assert!(matches!(
        store.take_lease("ada", "north", LEASE_TTL).await,
        Err(StoreError::Unusable(_))
    ));
    let mut row = store.database.one(sql!("SELECT owner, document FROM profiles")).await.unwrap();
    assert_eq!([row.text().unwrap(), row.text().unwrap()], ["", "{"]);
}

#[tokio::test]
async fn one_unreadable_level_hides_no_ban() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    let rows =
        "INSERT INTO players (player, level, banned_until) VALUES ('a', 999, 7), ('b', 0, 8)";
    store.database.first(sql!(rows)).await.unwrap();
    let mut read: Vec<_> = store
        .players_with_standing(0)
        .await
        .unwrap()
        .iter()
        .map(|it| (it.level, it.banned_until))
        .collect();
    read.sort();
    assert_eq!(read, [(0, 7), (0, 8)]);
}

#[tokio::test]
async fn a_zeroed_page_is_damage_and_the_other_tables_still_work() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("test.db");
    let store = Store::open(&DatabaseLocation::file(path.clone())).await.unwrap();
    let root = sql!("SELECT rootpage FROM sqlite_schema WHERE name = 'results_by_time'");
    let page: u64 = store.database.one(root).await.unwrap().integer().unwrap();
    drop(store);
    let file = fs::OpenOptions::new().write(true).open(&path).unwrap();
    file.write_all_at(&[0; 4096], (page - 1) * 4096).unwrap();
    drop(file);

    let store = Store::open(&DatabaseLocation::file(path)).await.unwrap();
    assert!(matches!(store.results(None, 1).await, Err(StoreError::Damaged(_))));
    assert_eq!(store.grant(&receipt("1")).await, Ok(GrantOutcome::Now));
}

#[tokio::test]
async fn nothing_is_acknowledged_once_the_file_has_gone() {
    for (file, damage) in [
        ("test.db", "deleted or moved"),
        ("test.db-wal", "deleted or moved"),
        ("test.db", "replaced"),
        ("test.db", "emptied"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let store =
            Store::open(&DatabaseLocation::file(folder.path().join("test.db"))).await.unwrap();
        assert_eq!(store.grant(&receipt("1")).await, Ok(GrantOutcome::Now));
        let path = folder.path().join(file);
        if damage != "emptied" {
            fs::remove_file(&path).unwrap();
        }
        if damage != "deleted or moved" {
            fs::write(&path, if damage == "emptied" { "" } else { "another" }).unwrap();
        }
        // Nor is the first a duplicate, which would tell a shop to stop sending it.
        for id in ["1", "2"] {
            let Err(StoreError::Unavailable(why)) = store.grant(&receipt(id)).await else {
                panic!("granted with {file} {damage}");
            };
            assert!(why.contains(&format!("{file}` has been {damage}")), "{why}");
        }
    }
}
