//! Finds the player whom a request means by a name, a key or the start of a key.

use std::ops::Range;

use axum::http::StatusCode;
use setpiece_playbook::Printable;
use setpiece_store::StoredPlayer;

use super::error::ApiError;
use crate::StorageService;

/// The lengths of a short key: at least the digits that lists show, and fewer than a whole key has.
const SHORT_KEY_DIGITS: Range<usize> = 12..64;

/// The player that a name, a key or a short key means. Text that could mean two means neither.
pub(super) async fn find(storage: &StorageService, who: &str) -> Result<StoredPlayer, ApiError> {
    let (mut found, digits) = (storage.find(who).await?, who.trim().to_ascii_lowercase());
    if SHORT_KEY_DIGITS.contains(&digits.len()) && digits.bytes().all(|it| it.is_ascii_hexdigit()) {
        let mut keys = storage.keys_starting(&digits).await?;
        keys.extend(found.as_ref().map(|player| player.key.clone()));
        match &Vec::from_iter(keys)[..] {
            [] => {}
            [key] => found = storage.find(key).await?,
            keys => {
                let why = format!("that could be {}; give the whole key", keys.join(" or "));
                return Err(ApiError::new(StatusCode::CONFLICT, why));
            }
        }
    }
    found.ok_or_else(|| {
        let why = format!("no player is called \"{}\"; give their key", Printable(who));
        ApiError::new(StatusCode::NOT_FOUND, why)
    })
}

/// The name that a player last went by, if they hold none.
pub(super) async fn known_as(storage: &StorageService, player: &StoredPlayer) -> Option<String> {
    if player.name.is_empty() { storage.known_as(&player.key).await } else { None }
}
