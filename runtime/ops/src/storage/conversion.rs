//! Converts between the protocol's types and the store's.

use std::collections::BTreeMap;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use setpiece_playbook::Hash;
use setpiece_protocol::settings::SETTINGS;
use setpiece_protocol::{
    Ban, Change, Level, Name, Outcome, Profile, Setting, Standing, TeamSettings, Term,
};
use setpiece_store::{
    FOREVER, MatchResult, PlayerTotals, StoredAppearance, StoredPlayer, StoredStatistics,
};

use super::now;

/// Bytes of items that go to a client: what a message has left beside the largest profile.
const GRANT_BYTES: usize = 12 * 1024;

/// A stored player's standing at this moment.
pub(crate) fn standing(player: &StoredPlayer) -> Standing {
    let now = now();
    let left = |until: i64| match until {
        FOREVER => Some(Term::Forever),
        _ => (until > now).then(|| Term::For(Duration::from_millis(until.abs_diff(now)))),
    };
    Standing {
        // A level that only a later release knows gives no power here.
        level: Level::ALL.get(usize::from(player.level)).copied().unwrap_or_default(),
        mute: left(player.muted_until),
        ban: left(player.banned_until).map(|term| Ban { term, reason: player.ban_reason.clone() }),
    }
}

/// When a term that starts now ends.
pub(super) fn until(term: Term) -> i64 {
    match term {
        Term::For(length) => now().saturating_add(length.as_millis().try_into().unwrap_or(FOREVER)),
        Term::Forever => FOREVER,
    }
}

/// The result to store for a match. One that is still being played is stored as abandoned.
pub(super) fn result(
    server: &str,
    outcome: Outcome,
    seed: u64,
    title: &Name,
    teams: &[TeamSettings; 2],
    playbook: Hash,
    lineup: Vec<setpiece_hub::Appearance>,
) -> MatchResult {
    let players = lineup.into_iter().filter_map(|each| {
        let (key, name) = (each.key?.to_string(), each.name.to_string());
        let counted = each.statistics;
        Some(StoredAppearance {
            key,
            name,
            team: each.team as u8,
            goals: counted.goals,
            left: each.left,
            statistics: Some(StoredStatistics {
                assists: counted.assists,
                shots: counted.shots,
                passes: counted.passes,
                passes_completed: counted.passes_completed,
                tackles: counted.tackles,
                saves: counted.saves,
                yellow_cards: counted.yellow_cards,
                red_cards: counted.red_cards,
                ping_ms: counted.ping_ms,
            }),
        })
    });
    MatchResult {
        id: format!("{seed:016x}"),
        time: now(),
        server: server.to_owned(),
        room: title.to_string(),
        playbook: playbook.to_string(),
        score: outcome.score,
        shoot_out: outcome.shoot_out,
        teams: teams.each_ref().map(|team| team.name.to_string()),
        ticks: outcome.ticks.0,
        abandoned: outcome.abandoned,
        players: players.collect(),
    }
}

/// The stored entry that a change writes or removes, if it is of a kind that is stored.
pub(super) fn entry(change: Change) -> Option<(String, Option<Value>)> {
    Some(match change {
        Change::Setting(name, setting) => {
            let value = match setting {
                Some(Setting::Flag(flag)) => Some(flag.into()),
                Some(Setting::Number(number)) => Some(number.into()),
                Some(Setting::Text(text)) => Some(text.into()),
                Some(_) => return None,
                None => None,
            };
            (format!("settings.{name}"), value)
        }
        Change::Bind(name, keys) => (format!("binds.{name}"), keys.map(Value::from)),
        Change::Slot(name, bytes) => {
            (format!("slots.{name}"), bytes.map(|bytes| BASE64_STANDARD.encode(bytes).into()))
        }
        _ => return None,
    })
}

/// The name that a player knows a stored entry by.
pub(super) fn entry_name(key: &str) -> String {
    key.split_once('.').map_or(key, |(_, name)| name).to_owned()
}

/// A player's own entries, with the default for each setting that they have not chosen. Any that the
/// protocol has no form for stay in storage, unseen.
pub(super) fn profile(stored: &setpiece_store::StoredProfile) -> Profile {
    let mut profile = Profile::default();
    profile.settings.extend(SETTINGS.iter().map(|&(name, it)| (name.into(), it.default_value())));
    for (key, value) in stored.entries() {
        let name = entry_name(key);
        match (key.split('.').next(), value) {
            (Some("settings"), value) => {
                profile.settings.extend(setting(value).map(|it| (name, it)))
            }
            (Some("binds"), Value::String(keys)) => profile.binds.extend([(name, keys.clone())]),
            (Some("slots"), Value::String(text)) => {
                profile.slots.extend(BASE64_STANDARD.decode(text).map(|bytes| (name, bytes)));
            }
            _ => {}
        }
    }
    profile
}

pub(super) fn setting(value: &Value) -> Option<Setting> {
    match value {
        Value::Bool(flag) => Some(Setting::Flag(*flag)),
        Value::String(text) => Some(Setting::Text(text.clone())),
        other => other.as_f64().map(Setting::Number),
    }
}

pub(super) fn statistics(totals: PlayerTotals) -> BTreeMap<String, u64> {
    let PlayerTotals { wins, draws, losses, goals } = totals;
    let matches = wins + draws + losses;
    [("matches", matches), ("wins", wins), ("draws", draws), ("losses", losses), ("goals", goals)]
        .map(|(name, count)| (name.to_owned(), count.into()))
        .into()
}

/// As many of a player's items as fit in a message.
pub(super) fn grants(holdings: Vec<(String, u64)>) -> BTreeMap<String, u64> {
    let (mut bytes, count) = (0, holdings.len());
    let fits = |(item, _): &(String, u64)| {
        bytes += item.len() + size_of::<u64>();
        bytes <= GRANT_BYTES
    };
    let sent: BTreeMap<_, _> = holdings.into_iter().take_while(fits).collect();
    if sent.len() < count {
        tracing::warn!(count, sent = sent.len(), "a player has more items than a profile can show");
    }
    sent
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_entry_comes_back_from_storage_as_it_went() {
        let changes = [
            Change::Setting("a.b".into(), Some(Setting::Number(0.1))),
            Change::Setting("camera".into(), Some(Setting::Text("overhead".into()))),
            Change::Setting("show_chat".into(), Some(Setting::Flag(false))),
            Change::Bind("Shot".into(), Some("Shift+F".into())),
            Change::Slot("1".into(), Some(vec![0, 255, 7])),
        ];
        let mut stored = setpiece_store::StoredProfile::default();
        let mut expected = profile(&stored);
        expected.apply(&changes).unwrap();
        stored.apply(changes.map(|change| entry(change).unwrap()));
        assert_eq!(profile(&stored), expected);
    }
}
