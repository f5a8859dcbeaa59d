//! The limits on what new keys can store, since anyone can make any number of them.
//!
//! A key is a newcomer's until it comes back after a day, or is given a level or a purchase. At a
//! limit it is the new row that is left out, so no flood removes what is there.

use crate::database::{SqlStatement, sql};

const DAY: i64 = 24 * 60 * 60 * 1000;
/// Newcomers that are stored at once.
pub(crate) const MAX_NEWCOMERS: i64 = 10_000;
/// Results that one newcomer can add.
pub(crate) const MAX_RESULTS: i64 = 200;
/// A key that comes back after this long is a regular's.
const PROBATION: i64 = DAY;
/// At the limit, a newcomer who has not come back in this long gives up their place.
const FORGOTTEN_AFTER: i64 = 30 * DAY;

const COUNT: &str = "(SELECT COUNT(*) FROM players WHERE new_since > 0)";

/// Gives a key its row in `players`, unless it has one or there is no room.
pub(crate) fn register(key: &str) -> SqlStatement {
    let insert = format!(
        "INSERT INTO players (player, new_since) SELECT $1, {{now}}
         WHERE NOT EXISTS (SELECT 1 FROM players WHERE player = $1)
         AND ({COUNT} < $2 OR EXISTS (SELECT 1 FROM grants WHERE player = $1))
         ON CONFLICT DO NOTHING"
    );
    sql!(insert, key, MAX_NEWCOMERS)
}

/// Makes a returning key a regular's, if it has earned that.
pub(crate) fn promote(key: &str) -> SqlStatement {
    sql!(
        "UPDATE players SET new_since = 0 WHERE player = $1 AND new_since > 0
         AND (new_since <= {now} - $2 OR EXISTS (SELECT 1 FROM grants WHERE player = $1))",
        key,
        PROBATION,
    )
}

/// One transaction that deletes the longest-absent newcomer, with the results that only they are in.
///
/// The last statement returns their key, or no row if nobody has been away for long enough.
pub(crate) fn forget_oldest(now: i64) -> Vec<SqlStatement> {
    let oldest = "(SELECT player FROM players WHERE new_since > 0 AND new_since <= $1
        AND banned_until <= $2 AND muted_until <= $2
        AND NOT EXISTS (SELECT 1 FROM grants WHERE grants.player = players.player)
        ORDER BY new_since, player LIMIT 1)";
    // A result that anyone stored is in stays whole. The others are marked first, since a result
    // cannot go before its appearances do.
    let marked = "SELECT id FROM results WHERE ended = -1";
    let mark = format!(
        "UPDATE results SET ended = -1
         WHERE id IN (SELECT result FROM appearances WHERE player = {oldest})
         AND NOT EXISTS (SELECT 1 FROM appearances JOIN players USING (player)
             WHERE result = id AND player <> {oldest})"
    );
    let of_oldest = |text: String| sql!(text, now - FORGOTTEN_AFTER, now);
    vec![
        // Its row lock keeps the oldest the same from one statement to the next.
        sql!("UPDATE standings SET revision = revision + 1"),
        of_oldest(mark),
        sql!(format!("DELETE FROM appearances WHERE result IN ({marked})")),
        sql!("DELETE FROM results WHERE ended = -1"),
        of_oldest(format!("DELETE FROM profiles WHERE player = {oldest}")),
        of_oldest(format!("DELETE FROM players WHERE player = {oldest} RETURNING player")),
    ]
}

/// The database's time, if there is a newcomer whom [`forget_oldest`] might find.
pub(crate) fn find_absent() -> SqlStatement {
    let find = "SELECT {now} FROM players WHERE new_since > 0 AND new_since <= {now} - $1 LIMIT 1";
    sql!(find, FORGOTTEN_AFTER)
}
