//! A copy is whole, or is not there. Each goes between the suite's database and an SQLite file.

use std::collections::BTreeMap;

use super::ScratchDatabase;
use crate::database::{BulkTransaction, SqlStatement, SqlValue, TableLayout, sql};
use crate::*;

/// Every row of every table that the database itself lists, but for the mark on a copy.
async fn dump(location: &DatabaseLocation) -> BTreeMap<String, Vec<String>> {
    let transaction = BulkTransaction::reading(location).await.unwrap().unwrap();
    let mut dump = BTreeMap::new();
    for TableLayout { name, columns } in transaction.tables().await.unwrap() {
        let mut rows = Vec::new();
        let keep = async |batch: Vec<Vec<Option<SqlValue>>>| {
            for row in &batch {
                let cells = columns.iter().zip(row).filter(|(column, _)| *column != "copied");
                rows.push(format!("{:?}", cells.collect::<Vec<_>>()));
            }
            Ok(())
        };
        transaction.each_batch(&format!("SELECT * FROM {name}"), keep).await.unwrap();
        rows.sort();
        dump.insert(name, rows);
    }
    dump
}

/// A file in which no table is empty and no column holds only its default, whatever the schema is.
async fn full_file(scratch: &ScratchDatabase) -> DatabaseLocation {
    let location = scratch.file("full.db");
    Store::open(&location).await.unwrap();
    let transaction = BulkTransaction::writing(&location).await.unwrap();
    for table in
        transaction.tables().await.unwrap().iter().filter(|it| it.name != "schema_versions")
    {
        let kinds = format!("SELECT type FROM pragma_table_info('{}')", table.name);
        let value = |mut kind: database::SqlRow| match &*kind.text().unwrap() {
            "BIGINT" => Some(SqlValue::Integer(1)),
            "TEXT" => Some(SqlValue::Text("Zoë's; \"$1\" {now} \\N\r\n⚽".to_owned())),
            other => panic!("the two databases may not agree on {other}"),
        };
        let row = transaction.all(&kinds).await.unwrap().into_iter().map(value).collect();
        transaction.run(&format!("DELETE FROM {}", table.name)).await.unwrap();
        transaction.insert(table, vec![row]).await.unwrap();
    }
    // More than a batch, with nulls, empty text and the largest number.
    let crowd = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 450)
        INSERT INTO players (player, banned_until) SELECT 'k' || i, 9223372036854775807 FROM n";
    transaction.run(&format!("{crowd}; COMMIT")).await.unwrap();
    location
}

#[tokio::test]
async fn every_table_and_column_goes_there_and_back() {
    let scratch = ScratchDatabase::new().await;
    let (from, back) = (full_file(&scratch).await, scratch.file("new/back.db"));
    let before = dump(&from).await;
    assert!(before.values().all(|rows| !rows.is_empty()) && before["players"].len() == 451);
    let counts: BTreeMap<_, _> =
        before.iter().map(|it| (it.0.clone(), it.1.len() as u64)).collect();

    for (from, to) in [(&from, &scratch.location), (&scratch.location, &back)] {
        let copied = copy(from, to).await.unwrap();
        assert_eq!(BTreeMap::from_iter(copied.tables), counts);
        assert_eq!(copied.left_out, [""; 0]);
        assert_eq!(dump(from).await, before);
        assert_eq!(dump(to).await, before);
    }
}

#[tokio::test]
async fn a_copy_is_the_same_league_and_falls_behind_its_source() {
    let scratch = ScratchDatabase::new().await;
    assert_eq!(scratch.location.contents().await, Ok(DatabaseContents::Nothing));
    let (store, backup) = (scratch.store().await, scratch.file("backup.db"));
    assert_eq!(scratch.location.contents().await, Ok(DatabaseContents::Unnamed));
    let first = store.advance("ours", 1).await.unwrap();
    copy(&scratch.location, &backup).await.unwrap();

    let second = store.advance("other", 1).await.unwrap();
    assert_eq!(
        second,
        LeagueVersion {
            id: "ours".into(),
            generation: 2,
            is_copy: false,
            revision: first.revision
        }
    );
    assert_eq!(
        backup.contents().await,
        Ok(DatabaseContents::League(LeagueVersion { is_copy: true, ..first }))
    );
    assert_eq!(Store::open(&backup).await.unwrap().advance("other", 1).await, Ok(second));
}

#[tokio::test]
async fn an_old_database_is_copied_at_its_own_version_and_is_not_migrated() {
    let scratch = ScratchDatabase::new().await;
    let old = SqlStatement::script(include_str!("version-1.sql"));
    scratch.raw().await.atomically(vec![old]).await.unwrap();
    let (before, to) = (dump(&scratch.location).await, scratch.file("old.db"));
    copy(&scratch.location, &to).await.unwrap();
    assert_eq!(before["schema_versions"].len(), 1);
    assert_eq!([dump(&scratch.location).await, dump(&to).await], [before.clone(), before]);
    let banned = Store::open(&to).await.unwrap().player("b0").await.unwrap().unwrap();
    assert_eq!(banned.banned_until, FOREVER);
}

#[tokio::test]
async fn nothing_is_overwritten_and_nothing_is_made_from_nothing() {
    let scratch = ScratchDatabase::new().await;
    let (full, new) = (full_file(&scratch).await, scratch.file("new.db"));
    assert!(matches!(copy(&scratch.location, &new).await, Err(CopyError::NoSource)));
    assert!(new.files().all(|file| !file.exists()));

    let store = scratch.store().await;
    store.database.first(sql!("INSERT INTO players (player) VALUES ('early')")).await.unwrap();
    let before = dump(&scratch.location).await;
    for from in [&full, &scratch.location] {
        let refused = copy(from, &scratch.location).await;
        assert!(matches!(refused, Err(CopyError::Occupied | CopyError::Exists(_))), "{refused:?}");
    }
    assert_eq!(dump(&scratch.location).await, before);

    let log = scratch.folder.path().join("new.db-wal");
    std::fs::write(&log, "of the database that was here").unwrap();
    assert!(matches!(copy(&full, &new).await, Err(CopyError::Exists(path)) if path == log));
}

#[tokio::test]
async fn a_copy_that_fails_late_leaves_nothing_behind() {
    let scratch = ScratchDatabase::new().await;
    let from = full_file(&scratch).await;
    let transaction = BulkTransaction::writing(&from).await.unwrap();
    let page: usize = transaction
        .number("SELECT rootpage FROM sqlite_schema WHERE name = 'appearances'")
        .await
        .unwrap();
    let size: usize = transaction.number("PRAGMA page_size").await.unwrap();
    drop(transaction);
    let mut bytes = std::fs::read(from.path().unwrap()).unwrap();
    bytes[(page - 1) * size..page * size].fill(0);
    std::fs::write(from.path().unwrap(), &bytes).unwrap();

    let failed = copy(&from, &scratch.location).await.unwrap_err();
    assert!(format!("{failed:?}").contains("malformed"), "{failed:?}");
    if let Some(target) = BulkTransaction::reading(&scratch.location).await.unwrap() {
        assert!(target.tables().await.unwrap().is_empty());
    }
    assert_eq!(std::fs::read_dir(&scratch.folder).unwrap().count(), 1);
    assert_eq!(std::fs::read(from.path().unwrap()).unwrap(), bytes);
}

#[tokio::test]
async fn what_an_operator_added_is_copied_or_is_named() {
    let scratch = ScratchDatabase::new().await;
    let added = "CREATE TABLE notes (text TEXT); ALTER TABLE players ADD COLUMN club TEXT";
    scratch.store().await.database.atomically(vec![SqlStatement::script(added)]).await.unwrap();
    let to = scratch.file("to.db");
    let left_out = copy(&scratch.location, &to).await.unwrap().left_out;
    let has_notes = dump(&to).await.contains_key("notes");
    match scratch.location.path() {
        Some(_) => assert!(has_notes && left_out.is_empty()),
        None => assert!(!has_notes && left_out == ["players.club", "notes"], "{left_out:?}"),
    }
}

#[tokio::test]
async fn a_reader_sees_one_moment_while_a_server_writes() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    let reader = BulkTransaction::reading(&scratch.location).await.unwrap().unwrap();
    reader.version().await.unwrap();
    store.advance("ours", 1).await.unwrap();
    assert_eq!(reader.number("SELECT COUNT(*) FROM league").await, Ok(0));
}
