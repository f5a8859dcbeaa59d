//! What `setpiece bots` prints: each room's score, and what the network carried.

use std::collections::BTreeMap;

use serde::Serialize;
use setpiece_bot_clients::BotResults;
use setpiece_playbook::counted;

use crate::json::pretty;

#[derive(Serialize)]
struct BotsJson {
    clients: usize,
    connected: usize,
    finished: usize,
    snapshots: u64,
    bytes_down: u64,
    bytes_up: u64,
    client_seconds: f64,
    kbit_down: f64,
    kbit_up: f64,
}

/// The measurements of `count` bots, for a program.
pub fn json(results: &BotResults, count: usize) -> String {
    let [kbit_down, kbit_up] = results.kbit_per_second();
    pretty(&BotsJson {
        clients: count,
        connected: results.connected,
        finished: results.finished.len(),
        snapshots: results.sum(|bot| bot.stats.snapshots),
        bytes_down: results.sum(|bot| bot.traffic.bytes_down),
        bytes_up: results.sum(|bot| bot.traffic.bytes_up),
        client_seconds: results.client_seconds(),
        kbit_down,
        kbit_up,
    })
}

/// The scores and the measurements of `count` bots.
pub fn text(results: &BotResults, count: usize) -> String {
    let rooms: BTreeMap<_, _> = results.finished.iter().map(|bot| (bot.room, bot)).collect();
    let mut text = String::new();
    for (room, bot) in &rooms {
        let [home, away] = bot.outcome.score;
        text += &format!("Room {room}: Home {home} - {away} Away\n");
    }
    let (bots, connected, finished) =
        (counted(count, "bot"), results.connected, results.finished.len());
    text += &format!("Of {bots}, {connected} connected and {finished} played to the end.\n");
    if finished > 0 {
        text += &format!("Each bot: {}.\n{}\n", traffic(results), prediction(results));
    }
    text
}

/// One line on what the network carried.
pub(crate) fn traffic(results: &BotResults) -> String {
    let (snapshots, [down, up]) = (results.snapshot_rate(), results.kbit_per_second());
    format!("{snapshots:.0} snapshots a second, {down:.0} kbit/s down and {up:.0} up")
}

/// One line on how often what the bots were shown turned out to be wrong.
pub(crate) fn prediction(results: &BotResults) -> String {
    let touches = results.sum(|bot| bot.stats.touches);
    let lost = results.sum(|bot| bot.stats.touches_lost);
    format!("Touches shown at once: {touches}. Taken back by the server: {lost}.")
}
