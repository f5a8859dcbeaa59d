//! Copies a database as it is at one moment, whole or not at all, to a place that holds none.
//!
//! Nothing here lists tables or columns. They are whatever the migrations make.

use std::path::PathBuf;
use std::{fs, io};

use setpiece_files::{Draft, sync_folder};

use crate::database::{BulkTransaction, TableLayout, clone_file};
use crate::schema::{MIGRATIONS, VERSIONS_TABLE};
use crate::{DatabaseLocation, StoreError};

/// What a copy holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CopySummary {
    /// Each table's name and rows, as counted in the copy.
    pub tables: Vec<(String, u64)>,
    /// Tables and columns that somebody else added to the source, and that are not in the copy.
    pub left_out: Vec<String>,
}

/// Why there is no copy.
#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    /// There is nothing to copy.
    #[error("the source is missing, empty or not a Setpiece database")]
    NoSource,
    /// The target has our tables.
    #[error(
        "the target has Setpiece's tables already, and is never overwritten; name a new, empty database"
    )]
    Occupied,
    /// The target is a file that is there, or has a log that SQLite would apply to the copy.
    #[error("`{}` is there already, and is never overwritten; move it away, or name another file", .0.display())]
    Exists(PathBuf),
    /// The source cannot be read.
    #[error("cannot read the source")]
    Source(#[source] StoreError),
    /// The target cannot be written.
    #[error("cannot write the target")]
    Target(#[source] StoreError),
    /// The target's file or folder cannot be used.
    #[error("cannot write the target's file")]
    File(#[from] io::Error),
    /// A table's rows cannot be read, or written.
    #[error("in the table `{0}`")]
    Table(String, #[source] StoreError),
    /// One file could not be made from the other.
    #[error(transparent)]
    Clone(StoreError),
}

/// Copies `from` to `to`, at the same version of the schema. Servers may be using `from`.
pub async fn copy(
    from: &DatabaseLocation,
    to: &DatabaseLocation,
) -> Result<CopySummary, CopyError> {
    let source = BulkTransaction::reading(from).await.map_err(CopyError::Source)?;
    let source = source.ok_or(CopyError::NoSource)?;
    let (found, known) = (source.version().await.map_err(CopyError::Source)?, MIGRATIONS.len());
    let migrations = match usize::try_from(found) {
        Ok(0) | Err(_) => return Err(CopyError::NoSource),
        Ok(version) => MIGRATIONS
            .get(..version)
            .ok_or(CopyError::Source(StoreError::TooNew { found, known: known as i64 }))?,
    };
    let Some(path) = to.path() else { return transfer(&source, to, migrations).await };

    // A file is built under another name, so that a failure or a crash leaves none under its own.
    let path = std::path::absolute(path)?;
    if let Some(there) =
        DatabaseLocation::file(&path).files().find(|it| it.symlink_metadata().is_ok())
    {
        return Err(CopyError::Exists(there));
    }
    let draft = Draft::private(&path, &[])?;
    let unfinished = DatabaseLocation::file(draft.path());
    let copied = match from.path() {
        // This keeps even what PostgreSQL could not hold, so one odd value does not stop a backup.
        Some(original) => {
            drop(source);
            clone_file(original, draft.path()).map_err(CopyError::Clone)?;
            let target = BulkTransaction::writing(&unfinished).await.map_err(CopyError::Target)?;
            let tables = layout(migrations).await.map_err(CopyError::Target)?;
            CopySummary { tables: finish(target, &tables).await?, left_out: Vec::new() }
        }
        None => transfer(&source, &unfinished, migrations).await?,
    };
    fs::File::options().write(true).open(draft.path())?.sync_all()?;
    if !draft.create()? {
        return Err(CopyError::Exists(path));
    }
    path.parent().map_or(Ok(()), sync_folder)?;
    Ok(copied)
}

/// Makes the tables and fills them in one transaction.
async fn transfer(
    source: &BulkTransaction,
    to: &DatabaseLocation,
    migrations: &[&str],
) -> Result<CopySummary, CopyError> {
    let tables = layout(migrations).await.map_err(CopyError::Target)?;
    let left_out = extras(&source.tables().await.map_err(CopyError::Source)?, &tables);
    let target = BulkTransaction::writing(to).await.map_err(CopyError::Target)?;
    if target.version().await.map_err(CopyError::Target)? != 0 {
        return Err(CopyError::Occupied);
    }
    create(&target, migrations).await.map_err(CopyError::Target)?;
    // A migration may have put in rows, which the source has too.
    for TableLayout { name, .. } in tables.iter().rev() {
        target.run(&format!("DELETE FROM {name}")).await.map_err(CopyError::Target)?;
    }
    for table in &tables {
        let select = format!("SELECT {} FROM {}", table.columns.join(", "), table.name);
        let moved = source.each_batch(&select, async |rows| target.insert(table, rows).await).await;
        moved.map_err(|error| CopyError::Table(table.name.clone(), error))?;
    }
    Ok(CopySummary { tables: finish(target, &tables).await?, left_out })
}

/// Counts the rows, marks the target as a copy, and commits.
async fn finish(
    target: BulkTransaction,
    tables: &[TableLayout],
) -> Result<Vec<(String, u64)>, CopyError> {
    let mut counts = Vec::new();
    for TableLayout { name, .. } in tables {
        let rows = target.number(&format!("SELECT COUNT(*) FROM {name}")).await;
        counts.push((name.clone(), rows.map_err(|error| CopyError::Table(name.clone(), error))?));
    }
    if tables.iter().any(|table| table.name == "league") {
        target.run("UPDATE league SET copied = 1").await.map_err(CopyError::Target)?;
    }
    target.run("COMMIT").await.map_err(CopyError::Target)?;
    Ok(counts)
}

async fn create(transaction: &BulkTransaction, migrations: &[&str]) -> Result<(), StoreError> {
    transaction.run(VERSIONS_TABLE).await?;
    for script in migrations {
        transaction.run(script).await?;
    }
    Ok(())
}

/// The tables that these migrations make.
async fn layout(migrations: &[&str]) -> Result<Vec<TableLayout>, StoreError> {
    let scratch = BulkTransaction::in_memory()?;
    create(&scratch, migrations).await?;
    scratch.tables().await
}

/// The tables and columns of `found` that are not in `ours`.
fn extras(found: &[TableLayout], ours: &[TableLayout]) -> Vec<String> {
    let of = |table: &TableLayout| match ours.iter().find(|known| known.name == table.name) {
        Some(known) => (table.columns.iter())
            .filter(|column| !known.columns.contains(column))
            .map(|column| format!("{}.{column}", table.name))
            .collect(),
        None => vec![table.name.clone()],
    };
    found.iter().flat_map(of).collect()
}
