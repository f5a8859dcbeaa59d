//! `setpiece bots`: fills a server's rooms with bots, and measures what they were sent.

use anyhow::{Result, ensure};
use setpiece_bot_clients::{BotClients, BotResults};
use setpiece_client::{Fingerprint, Invite};
use setpiece_reports::bots;
use setpiece_server::limits::MAX_PEERS;

use crate::flags::bot_match::BotMatchFlags;
use crate::flags::faults::ConnectionFlags;
use crate::output;
use crate::progress::MatchClockBar;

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
    bot_match: BotMatchFlags,
    /// The SHA-256 fingerprint that the server's certificate must have [default: the invite's, or
    /// else the first one seen]
    #[arg(long, value_name = "HEX")]
    fingerprint: Option<Fingerprint>,
    /// Print the measurements as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    connection: ConnectionFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let mut invite = args.connect.clone();
    if let Some(pin) = args.fingerprint {
        let same = *invite.fingerprint.get_or_insert(pin) == pin;
        ensure!(same, "the invite and --fingerprint name different certificates");
    }
    let count = args.count.map_or(args.bot_match.players(), usize::from);

    let mut results = tokio::runtime::Runtime::new()?.block_on(async {
        let clients = BotClients::connect_first(&invite, args.connection.faults()).await?;
        if invite.fingerprint.is_none() {
            let seen = clients.fingerprint();
            output::note(&format!(
                "trusting the first certificate seen; pin it with --fingerprint {seen}"
            ));
        }
        anyhow::Ok(connect_and_play(clients, count, args.bot_match).await)
    })?;
    // What was measured is worth having even if some bots failed.
    output::stdout(&if args.json {
        bots::json(&results, count)
    } else {
        bots::text(&results, count)
    })?;
    Ok(results.check()?)
}

/// Connects the rest of `count` bots, and plays with the first room's clock on the terminal.
pub async fn connect_and_play(
    mut clients: BotClients,
    count: usize,
    flags: BotMatchFlags,
) -> BotResults {
    clients.connect_rest(count).await;
    let bar = MatchClockBar::new(flags.length());
    let shown = bar.clone();
    let results =
        clients.play(flags.team_size, flags.length(), move |state| shown.show(state)).await;
    bar.clear();
    results
}
