//! `setpiece admin`: a running server's HTTP API, as commands.

mod remote;
mod show;

use std::num::NonZeroU32;

use anyhow::Result;
use serde_json::{Value, json};
use setpiece_client::Level;

use self::remote::Remote;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// Print the server's answer as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Your name, for the audit log
    #[arg(long, global = true, value_name = "NAME", env = "SETPIECE_BY")]
    by: Option<String>,
    #[command(flatten)]
    server: remote::Args,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the server's health, playbook and load
    Status,
    /// List the rooms
    Rooms,
    /// List who is connected
    Players,
    /// Show one player's key, level, ban, statistics and items
    Player(Who),
    /// List everyone above the level of player
    Levels,
    /// Set a player's level, which is how the first owner and members are made
    Level {
        #[command(flatten)]
        who: Who,
        /// player, member, official, moderator, admin or owner
        level: Level,
    },
    /// List the bans and mutes in force, whether or not they are stored yet
    Bans,
    /// End a player's connection
    Kick(Charge),
    /// Kick a player, and refuse their key on every server
    Ban(Sentence),
    /// Lift a ban
    Unban(Charge),
    /// Stop a player's chat
    Mute(Sentence),
    /// Lift a mute
    Unmute(Charge),
    /// Let another key take a player's name, as after a lost key
    FreeName(Who),
    /// Show the latest chat
    Chat,
    /// Show the audit log
    Audit(Latest),
    /// Show match results
    Results(Latest),
    /// Grant a purchase, once however often its receipt is given
    Grant {
        /// The receipt's id
        id: String,
        /// The player's key
        key: String,
        /// What they get
        item: String,
        /// How many
        #[arg(default_value = "1")]
        quantity: NonZeroU32,
    },
    /// List a player's receipts
    Receipts(Who),
    /// Send a line to everyone who is connected
    Announce {
        /// What to say
        text: String,
    },
    /// End a room, and its match
    CloseRoom {
        /// Its number
        room: u64,
        /// What its people are told
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        reason: String,
    },
    /// Read the playbook again
    Reload,
    /// Let the running matches finish, and then stop the server
    Drain,
}

#[derive(clap::Args)]
struct Who {
    /// Their name or their key
    player: String,
}

#[derive(clap::Args)]
struct Charge {
    #[command(flatten)]
    who: Who,
    /// What they are told, and the audit log keeps
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    reason: String,
}

#[derive(clap::Args)]
struct Sentence {
    #[command(flatten)]
    charge: Charge,
    /// How long, such as 90s, 10m, 12h or 7d [default: until it is lifted]
    #[arg(long = "for", value_name = "TIME", value_parser = seconds)]
    seconds: Option<u32>,
    /// Replace one that would last longer, which is otherwise refused
    #[arg(long, requires = "seconds")]
    shorten: bool,
}

#[derive(clap::Args)]
struct Latest {
    /// How many to show
    #[arg(long, value_name = "N", default_value_t = 50)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1000))]
    limit: u32,
    /// Only those before the one with this `id`, as --json shows it
    #[arg(long, value_name = "ID")]
    before: Option<String>,
}

fn seconds(text: &str) -> Result<u32, &'static str> {
    let units = [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400)];
    let read =
        |(unit, size)| text.strip_suffix(unit)?.parse::<NonZeroU32>().ok()?.get().checked_mul(size);
    units.into_iter().find_map(read).ok_or("expected a whole number and s, m, h or d, such as 7d")
}

pub fn run(args: &Args) -> Result<()> {
    let server = Remote::find(&args.server)?;
    let list = |path, show: fn(&Value) -> String| anyhow::Ok((server.get(path, &[])?, show));
    let about = |path, who: &Who, show: fn(&Value) -> String| {
        anyhow::Ok((server.get(path, &[("player", who.player.clone())])?, show))
    };
    let latest = |path, it: &Latest, show: fn(&Value) -> String| {
        let before = it.before.clone().map(|id| ("before", id));
        let query: Vec<_> = before.into_iter().chain([("limit", it.limit.to_string())]).collect();
        anyhow::Ok((server.get(path, &query)?, show))
    };
    let send = |path, mut body: Value, show: fn(&Value) -> String| {
        body["by"] = args.by.as_deref().unwrap_or_default().into();
        anyhow::Ok((server.post(path, &body)?, show))
    };
    let order = |command: &str, charge: &Charge, term: Option<&Sentence>| {
        let seconds = term.and_then(|it| it.seconds);
        let (player, reason) = (&charge.who.player, &charge.reason);
        let mut body =
            json!({ "command": command, "player": player, "reason": reason, "seconds": seconds });
        if term.is_some_and(|it| it.shorten) {
            body["shorten"] = true.into();
        }
        send("orders", body, show::order)
    };

    let (answer, show) = match &args.action {
        Action::Status => list("server", show::status),
        Action::Rooms => list("rooms", show::rooms),
        Action::Players => list("players", show::players),
        Action::Player(who) => about("player", who, show::player),
        Action::Levels => list("standings", show::levels),
        Action::Bans => list("standings", show::bans),
        Action::Chat => list("chat", show::chat),
        Action::Audit(it) => latest("audit", it, show::audit),
        Action::Results(it) => latest("results", it, show::results),
        Action::Receipts(who) => about("receipts", who, show::receipts),
        Action::Kick(charge) => order("kick", charge, None),
        Action::Ban(it) => order("ban", &it.charge, Some(it)),
        Action::Unban(charge) => order("unban", charge, None),
        Action::Mute(it) => order("mute", &it.charge, Some(it)),
        Action::Unmute(charge) => order("unmute", charge, None),
        Action::Level { who, level } => {
            let body = json!({ "command": "level", "player": who.player, "level": level.as_str() });
            send("orders", body, show::order)
        }
        Action::FreeName(who) => {
            send("orders", json!({ "command": "free-name", "player": who.player }), show::order)
        }
        Action::Grant { id, key, item, quantity } => {
            let body = json!({ "id": id, "player": key, "item": item, "quantity": quantity });
            server.post("receipts", &body).map(|answer| (answer, show::grant as _))
        }
        Action::Announce { text } => send("announce", json!({ "text": text }), show::sent),
        Action::CloseRoom { room, reason } => {
            send("close-room", json!({ "room": room, "reason": reason }), show::closed)
        }
        Action::Reload => send("reload", json!({}), show::reload),
        Action::Drain => send("drain", json!({}), show::drain),
    }?;
    if answer["stored"] == false {
        output::note(&show::unstored(&answer));
    }
    output::stdout(&if args.json { format!("{answer:#}\n") } else { show(&answer) })
}
