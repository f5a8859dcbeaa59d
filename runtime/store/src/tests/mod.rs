//! One suite for both databases: SQLite, or the PostgreSQL whose URL is in `SETPIECE_TEST_POSTGRES`.

mod copies;
#[cfg(unix)]
mod damage;
mod leases;
mod lookup;
mod migrations;
mod newcomers;
mod records;

use std::hash::{BuildHasher, RandomState};

use serde_json::Value;
use tempfile::TempDir;

use crate::database::{Database, sql};
use crate::{DatabaseLocation, Store, StoredProfile};

/// A database with nothing in it, for one test.
struct ScratchDatabase {
    location: DatabaseLocation,
    folder: TempDir,
}

impl ScratchDatabase {
    async fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let Ok(url) = std::env::var("SETPIECE_TEST_POSTGRES") else {
            return Self {
                location: DatabaseLocation::file(folder.path().join("test.db")),
                folder,
            };
        };
        let schema = format!("test_{:x}", RandomState::new().hash_one(()));
        let shared = Database::open(&url.parse().unwrap()).await.unwrap();
        shared.first(sql!(format!("CREATE SCHEMA {schema}"))).await.unwrap();
        let joint = if url.contains('?') { '&' } else { '?' };
        let url = format!("{url}{joint}options=-csearch_path%3D{schema}");
        Self { location: url.parse().unwrap(), folder }
    }

    /// What one more server would have: connections of its own.
    async fn store(&self) -> Store {
        Store::open(&self.location).await.unwrap()
    }

    /// An SQLite file, whichever database the suite is on.
    fn file(&self, name: &str) -> DatabaseLocation {
        DatabaseLocation::file(self.folder.path().join(name))
    }

    /// As it is, with no migration.
    async fn raw(&self) -> Database {
        Database::open(&self.location).await.unwrap()
    }
}

fn profile_with(key: &str, value: impl Into<Value>) -> StoredProfile {
    let mut profile = StoredProfile::default();
    profile.apply([(key.to_owned(), Some(value.into()))]);
    profile
}

/// Runs the futures at once, each as its own task.
async fn together<T: Send + 'static>(
    futures: impl Iterator<Item = impl Future<Output = T> + Send + 'static>,
) -> Vec<T> {
    futures.collect::<tokio::task::JoinSet<_>>().join_all().await
}
