//! `setpiece bots`: fills a server's rooms with bots, and measures what they were sent.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde_json::json;
use setpiece_client::{Fingerprint, Invite};
use setpiece_server::limits::MAX_PEERS;

use crate::output::{self, counted};
use crate::squad::{self, Connection, Fixture, Results};

#[derive(clap::Args)]
pub struct Args {
    /// The server: HOST, HOST:PORT, or the invite that it prints
    #[arg(long, value_name = "ADDR")]
    connect: Invite,
    /// How many bots. Any that do not fill a room play short-handed [default: one full room]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_PEERS as i64))]
    count: Option<u16>,
    #[command(flatten)]
    fixture: Fixture,
    /// The SHA-256 fingerprint that the server's certificate must have [default: the invite's, or
    /// else the first one seen]
    #[arg(long, value_name = "HEX")]
    fingerprint: Option<Fingerprint>,
    /// Print the measurements as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    connection: Connection,
}

pub fn run(args: &Args) -> Result<()> {
    let mut invite = args.connect.clone();
    if let Some(pin) = args.fingerprint {
        let same = *invite.fingerprint.get_or_insert(pin) == pin;
        ensure!(same, "the invite and --fingerprint name different certificates");
    }
    let count = args.count.map_or(args.fixture.players(), usize::from);

    let mut results = tokio::runtime::Runtime::new()?.block_on(async {
        let scout = squad::scout(&invite, args.connection).await?;
        if invite.fingerprint.is_none() {
            let seen = scout.client.fingerprint();
            output::note(&format!(
                "trusting the first certificate seen; pin it with --fingerprint {seen}"
            ));
        }
        anyhow::Ok(squad::play(scout, &invite, count, args.fixture, args.connection).await)
    })?;
    // What was measured is worth having even if some bots failed.
    output::stdout(&if args.json { json(&results, count) } else { summary(&results, count) })?;
    results.check()
}

fn json(results: &Results, count: usize) -> String {
    let [kbit_down, kbit_up] = results.kbit_per_second();
    let document = json!({
        "clients": count,
        "connected": results.connected,
        "finished": results.reports.len(),
        "snapshots": results.sum(|bot| bot.stats.snapshots),
        "bytes_down": results.sum(|bot| bot.traffic.bytes_down),
        "bytes_up": results.sum(|bot| bot.traffic.bytes_up),
        "client_seconds": results.client_seconds(),
        "kbit_down": kbit_down,
        "kbit_up": kbit_up,
    });
    format!("{document:#}\n")
}

fn summary(results: &Results, count: usize) -> String {
    let rooms: BTreeMap<_, _> = results.reports.iter().map(|bot| (bot.room, bot)).collect();
    let mut text = String::new();
    for (room, bot) in &rooms {
        let [home, away] = bot.outcome.score;
        text += &format!("Room {room}: Home {home} - {away} Away\n");
    }
    let (bots, connected, finished) =
        (counted(count, "bot"), results.connected, results.reports.len());
    text += &format!("Of {bots}, {connected} connected and {finished} played to the end.\n");
    if finished > 0 {
        text += &format!("Each bot: {}.\n{}\n", results.traffic(), results.prediction());
    }
    text
}
