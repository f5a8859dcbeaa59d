//! Old databases open, new ones are refused, and a migration lands whole or not at all.

use super::{ScratchDatabase, together};
use crate::database::{SqlStatement, sql};
use crate::schema::{MIGRATIONS, migrate};
use crate::*;

/// A database as the first release left it.
async fn version_one() -> ScratchDatabase {
    let scratch = ScratchDatabase::new().await;
    let dump = SqlStatement::script(include_str!("version-1.sql"));
    scratch.raw().await.atomically(vec![dump]).await.unwrap();
    scratch
}

#[tokio::test]
async fn a_version_one_database_keeps_everything() {
    let scratch = version_one().await;
    let store = scratch.store().await;
    let player = store.player_named("zoë").await.unwrap().unwrap();
    assert_eq!((&*player.name, player.level), ("Zoë", 3));
    let banned = store.player("b0").await.unwrap().unwrap();
    assert_eq!((banned.banned_until, &*banned.ban_reason), (FOREVER, "diving"));
    let Ok(LeaseOutcome::Granted(_, profile)) = store.take_lease("a0", "south", LEASE_TTL).await
    else {
        panic!("the old lease should have expired");
    };
    assert_eq!(profile.entries()["binds.Shot"], "F");
    let receipt = store.receipts("a0", 9).await.unwrap().remove(0);
    assert_eq!(store.grant(&receipt).await, Ok(GrantOutcome::Before));
    assert_eq!(store.audit_log(None, 9).await.unwrap()[0].action, "ban");
    assert_eq!(store.results(None, 9).await.unwrap()[0].score, [2, 1]);
    assert_eq!(store.statistics("a0").await.unwrap().goals, 2);
}

#[tokio::test]
async fn a_later_migration_is_all_or_nothing_and_shuts_out_this_release() {
    let scratch = version_one().await;
    let database = scratch.raw().await;
    let add = "ALTER TABLE players ADD COLUMN club TEXT NOT NULL DEFAULT 'none'";
    let broken = format!("{add}; SELECT nonsense FROM nowhere");
    assert!(migrate(&database, &[MIGRATIONS, &[&broken]].concat()).await.is_err());
    scratch.store().await;

    for _ in 0..2 {
        migrate(&database, &[MIGRATIONS, &[add]].concat()).await.unwrap();
    }
    let mut row = database.one(sql!("SELECT club FROM players")).await.unwrap();
    assert_eq!(row.text().unwrap(), "none");
    let known = MIGRATIONS.len() as i64;
    let refused = Store::open(&scratch.location).await.err();
    assert_eq!(refused, Some(StoreError::TooNew { found: known + 1, known }));
}

#[tokio::test]
async fn a_migration_may_have_semicolons_in_its_comments_and_its_text() {
    let scratch = version_one().await;
    let database = scratch.raw().await;
    let script = "-- One; two.
        ALTER TABLE players ADD COLUMN motto TEXT NOT NULL DEFAULT 'win; or $1'; /* ; */
        CREATE INDEX players_by_motto ON players (motto);
        -- The end;";
    migrate(&database, &[MIGRATIONS, &[script]].concat()).await.unwrap();
    let mut row = database.one(sql!("SELECT motto FROM players")).await.unwrap();
    assert_eq!(row.text().unwrap(), "win; or $1");
}

#[tokio::test]
async fn servers_that_start_together_on_an_empty_database_all_start() {
    let scratch = ScratchDatabase::new().await;
    let start = |_| {
        let location = scratch.location.clone();
        async move { Store::open(&location).await.unwrap() }
    };
    let stores = together((0..6).map(start)).await;
    let rows = stores[0].database.all(sql!("SELECT revision FROM standings"), Ok).await;
    assert_eq!(rows.unwrap().len(), 1);
}
