//! The lab's cache: the results of single matches in one SQLite file, which forgets the oldest.
//!
//! Nothing here fails a run. A result that cannot be read is played again.

use std::fs::{self, File};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use setpiece_lab::{ResultKey, ResultStore};

/// The size past which the oldest results go.
const MAX_BYTES: u64 = 256 << 20;
/// The size is checked each time that this share of the limit has been written.
const CHECKS: u64 = 64;
const FILE: &str = "lab.sqlite";
/// How long another run may hold the file before a result goes unkept.
const BUSY_TIMEOUT: Duration = Duration::from_millis(250);

/// A lost write costs only a match, so none is synced. `age` rises with each write or late use.
const SET_UP: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    PRAGMA cache_size = -256;
    CREATE TABLE IF NOT EXISTS results (
        age INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE, hash BLOB NOT NULL, result BLOB NOT NULL
    );";
const GET: &str = "
    SELECT hash, result, 2 * age < (SELECT min(age) FROM results) + (SELECT max(age) FROM results)
    FROM results WHERE key = ?";
const PUT: &str = "REPLACE INTO results (key, hash, result) VALUES (?, ?, ?)";
const SIZE: &str = "
    SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
const FORGET_A_QUARTER: &str = "
    DELETE FROM results
    WHERE age IN (SELECT age FROM results ORDER BY age LIMIT (SELECT count(*) / 4 + 1 FROM results))";

/// Keeps results between runs, or for one. Any number of runs may share a folder.
pub struct ResultCache {
    /// The hash of this program's own file, since another build may play or count differently.
    build: [u8; 32],
    max_bytes: u64,
    /// With the bytes that may be written before the size is next checked.
    database: Mutex<(Connection, u64)>,
}

impl ResultCache {
    /// The cache in `folder`, which is made if need be. One that is damaged is emptied.
    pub fn open(folder: &Path) -> Result<Self> {
        let program = File::open(std::env::current_exe()?)?;
        let build = blake3::Hasher::new().update_reader(program)?.finalize().into();
        fs::create_dir_all(folder)?;
        Self::new(&folder.join(FILE), build, MAX_BYTES)
    }

    /// A cache in a temporary file, which goes when this does.
    pub fn for_one_run() -> Result<Self> {
        Self::new(Path::new(""), [0; 32], MAX_BYTES)
    }

    fn new(path: &Path, build: [u8; 32], max_bytes: u64) -> Result<Self> {
        let database = Connection::open(path)?;
        database.busy_timeout(BUSY_TIMEOUT)?;
        database.execute_batch(SET_UP).or_else(|error| empty_if_damaged(&database, error))?;
        Ok(Self { build, max_bytes, database: Mutex::new((database, 0)) })
    }

    fn own_key(&self, key: &ResultKey) -> [u8; 32] {
        blake3::keyed_hash(&self.build, key).into()
    }

    fn attempt<T>(
        &self,
        action: impl FnOnce(&Connection, &mut u64) -> rusqlite::Result<T>,
    ) -> Option<T> {
        let (database, unchecked) =
            &mut *self.database.lock().unwrap_or_else(PoisonError::into_inner);
        action(database, unchecked).map_err(|error| empty_if_damaged(database, error)).ok()
    }
}

impl ResultStore for ResultCache {
    fn get(&self, key: &ResultKey) -> Option<Vec<u8>> {
        let own = self.own_key(key);
        let (hash, result, is_old): ([u8; 32], Vec<u8>, bool) =
            self.attempt(|database, _| {
                database.prepare_cached(GET)?.query_row([own], |row| row.try_into()).optional()
            })??;
        if blake3::keyed_hash(&own, &result) != hash {
            return None;
        }
        // A playbook that is compared with again and again must outlast the edits that were tried.
        if is_old {
            self.put(key, &result);
        }
        Some(result)
    }

    fn put(&self, key: &ResultKey, result: &[u8]) {
        let own = self.own_key(key);
        let hash: [u8; 32] = blake3::keyed_hash(&own, result).into();
        self.attempt(|database, unchecked| {
            if *unchecked == 0 {
                *unchecked = self.max_bytes / CHECKS;
                let size = || database.query_row(SIZE, [], |row| row.get::<_, i64>(0));
                while size()? as u64 > self.max_bytes - self.max_bytes / CHECKS * 2
                    && database.execute(FORGET_A_QUARTER, [])? > 0
                {}
            }
            *unchecked = unchecked.saturating_sub((result.len() + 3 * own.len()) as u64);
            database.prepare_cached(PUT)?.execute(params![own, hash, result])
        });
    }
}

/// SQLite's own reset works on a damaged file, and is safe while other runs have it open.
fn empty_if_damaged(database: &Connection, error: rusqlite::Error) -> rusqlite::Result<()> {
    let of_the_system = [
        ErrorCode::DatabaseBusy,
        ErrorCode::DatabaseLocked,
        ErrorCode::CannotOpen,
        ErrorCode::PermissionDenied,
        ErrorCode::ReadOnly,
        ErrorCode::DiskFull,
        ErrorCode::SystemIoFailure,
        ErrorCode::FileLockingProtocolFailed,
    ];
    if error.sqlite_error_code().is_some_and(|code| of_the_system.contains(&code)) {
        return Err(error);
    }
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
    let emptied = database.execute_batch("VACUUM");
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, false)?;
    emptied.and_then(|()| database.execute_batch(SET_UP))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: u32) -> ResultKey {
        blake3::hash(&number.to_le_bytes()).into()
    }

    fn result(number: u32) -> Vec<u8> {
        key(number).repeat(20)
    }

    #[test]
    fn a_result_is_kept_between_runs_and_only_for_the_build_that_played_it() {
        let folder = tempfile::tempdir().unwrap();
        let open = |build| ResultCache::new(&folder.path().join(FILE), [build; 32], MAX_BYTES);
        open(1).unwrap().put(&key(7), &result(7));
        let (same, other) = (open(1).unwrap(), open(2).unwrap());
        assert_eq!(same.get(&key(7)), Some(result(7)));
        assert_eq!((same.get(&key(8)), other.get(&key(7))), (None, None));
    }

    #[test]
    fn it_stays_inside_its_limit_by_forgetting_what_has_gone_unused_longest() {
        let (folder, limit) = (tempfile::tempdir().unwrap(), 1 << 20);
        let path = folder.path().join(FILE);
        let cache = ResultCache::new(&path, [0; 32], limit).unwrap();
        for number in 0..6000 {
            cache.put(&key(number), &result(number));
            assert!(number % 100 > 0 || cache.get(&key(0)).is_some(), "{number}");
        }
        assert_eq!([1, 5500].map(|it| cache.get(&key(it))), [None, Some(result(5500))]);
        drop(cache);
        assert!((limit / 2..=limit).contains(&fs::metadata(path).unwrap().len()));
    }

    #[test]
    fn damage_anywhere_gives_no_wrong_result_and_the_cache_then_works_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE);
        let open = || ResultCache::new(&path, [0; 32], MAX_BYTES).unwrap();
        let fill = |cache: &ResultCache| (0..60).for_each(|it| cache.put(&key(it), &result(it)));
        fill(&open());
        let (whole, mut lost) = (fs::read(&path).unwrap(), 0);
        let cut = [0, 50, 4096, whole.len() / 2].map(|length| whole[..length].to_vec());
        let overwritten =
            (0..whole.len() - 64).step_by(1021).chain([4096 - 200, 4096, 8192]).map(|at| {
                let mut bytes = whole.clone();
                bytes[at..at + 64].iter_mut().for_each(|byte| *byte ^= 0x55);
                bytes
            });
        for (case, bytes) in cut.into_iter().chain(overwritten).enumerate() {
            fs::write(&path, bytes).unwrap();
            let cache = open();
            for number in 0..60 {
                let found = cache.get(&key(number));
                lost += usize::from(found.is_none());
                assert!(found.is_none_or(|it| it == result(number)), "{case}");
            }
            // Damage may come to light only part of the way through. An index that is out of order
            // gives no error, and goes on hiding some results.
            (0..2).for_each(|_| fill(&cache));
            let kept = (0..60).filter(|&it| cache.get(&key(it)) == Some(result(it))).count();
            assert!(kept >= 30, "{case}: {kept}");
        }
        assert!(lost > 200, "{lost}");
    }
}
