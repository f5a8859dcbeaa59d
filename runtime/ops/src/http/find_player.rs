//! Finds the player whom a request means by a name, a key or the start of a key.

use std::ops::Range;

use axum::http::StatusCode;
use setpiece_playbook::Printable;
use setpiece_store::Player;

use super::problem::Problem;
use crate::Office;

/// The lengths of a short key: at least the digits that lists show, and fewer than a whole key has.
const SHORT_KEY_DIGITS: Range<usize> = 12..64;

/// The player that a name, a key or a short key means. Text that could mean two means neither.
pub(super) async fn find(office: &Office, who: &str) -> Result<Player, Problem> {
    let (mut found, digits) = (office.find(who).await?, who.trim().to_ascii_lowercase());
    if SHORT_KEY_DIGITS.contains(&digits.len()) && digits.bytes().all(|it| it.is_ascii_hexdigit()) {
        let mut keys = office.keys_starting(&digits).await?;
        keys.extend(found.as_ref().map(|player| player.key.clone()));
        match &Vec::from_iter(keys)[..] {
            [] => {}
            [key] => found = office.find(key).await?,
            keys => {
                let why = format!("that could be {}; give the whole key", keys.join(" or "));
                return Err(Problem::new(StatusCode::CONFLICT, why));
            }
        }
    }
    found.ok_or_else(|| {
        let why = format!("no player is called \"{}\"; give their key", Printable(who));
        Problem::new(StatusCode::NOT_FOUND, why)
    })
}

/// The name that a player last went by, if they hold none.
pub(super) async fn known_as(office: &Office, player: &Player) -> Option<String> {
    if player.name.is_empty() { office.known_as(&player.key).await } else { None }
}
