//! `setpiece admin`: a running server's HTTP API, as commands.

mod api_client;
mod show;

use std::num::NonZeroU32;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use setpiece_client::{Level, RoomId};
use setpiece_ops::api::answers::AuditedAnswer;
use setpiece_ops::api::requests::{
    AnnounceRequest, CloseRoomRequest, DEFAULT_ROWS, GrantRequest, MAX_ROWS, OrderCommand,
    SignedRequest,
};

use self::api_client::{ApiAnswer, ApiClient};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: AdminCommand,
    /// Print the server's answer as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Your name, for the audit log
    #[arg(long, global = true, value_name = "NAME", env = "SETPIECE_BY")]
    by: Option<String>,
    #[command(flatten)]
    server: api_client::Args,
}

#[derive(clap::Subcommand)]
enum AdminCommand {
    /// Show the server's health, playbook and load
    Status,
    /// List the rooms
    Rooms,
    /// List who is connected
    Players,
    /// Show one player's key, level, ban, statistics and items
    Player(PlayerArg),
    /// List everyone above the level of player
    Levels,
    /// Set a player's level, which is how the first owner and members are made
    Level {
        #[command(flatten)]
        who: PlayerArg,
        /// player, member, official, moderator, admin or owner
        level: Level,
    },
    /// List the bans and mutes in force, whether or not they are stored yet
    Bans,
    /// End a player's connection
    Kick(PlayerAndReason),
    /// Kick a player, and refuse their key on every server
    Ban(PenaltyArgs),
    /// Lift a ban
    Unban(PlayerAndReason),
    /// Stop a player's chat
    Mute(PenaltyArgs),
    /// Lift a mute
    Unmute(PlayerAndReason),
    /// Let another key take a player's name, as after a lost key
    FreeName(PlayerArg),
    /// Show the latest chat
    Chat,
    /// Show the audit log
    Audit(PageArgs),
    /// Show match results
    Results(PageArgs),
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
    Receipts(PlayerArg),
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
struct PlayerArg {
    /// Their name or their key
    player: String,
}

#[derive(clap::Args)]
struct PlayerAndReason {
    #[command(flatten)]
    who: PlayerArg,
    /// What they are told, and the audit log keeps
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    reason: String,
}

#[derive(clap::Args)]
struct PenaltyArgs {
    #[command(flatten)]
    target: PlayerAndReason,
    /// How long, such as 90s, 10m, 12h or 7d [default: until it is lifted]
    #[arg(long = "for", value_name = "TIME", value_parser = seconds)]
    seconds: Option<u32>,
    /// Replace one that would last longer, which is otherwise refused
    #[arg(long, requires = "seconds")]
    shorten: bool,
}

#[derive(clap::Args)]
struct PageArgs {
    /// How many to show
    #[arg(long, value_name = "N", default_value_t = DEFAULT_ROWS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_ROWS)))]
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

/// The body of `POST /api/orders`.
#[derive(Serialize)]
struct OrderBody<'a> {
    command: OrderCommand,
    player: &'a str,
    #[serde(flatten)]
    terms: OrderTerms<'a>,
    by: &'a str,
}

/// The fields that only some commands take.
#[derive(Serialize)]
#[serde(untagged)]
enum OrderTerms<'a> {
    Penalty {
        reason: &'a str,
        seconds: Option<u32>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        shorten: bool,
    },
    Level {
        level: Level,
    },
    None {},
}

pub fn run(args: &Args) -> Result<()> {
    let server = ApiClient::find(&args.server)?;
    let by = args.by.as_deref().unwrap_or_default();
    let list = |path| server.get(path, &[]);
    let about = |path, who: &PlayerArg| server.get(path, &[("player", who.player.clone())]);
    let page = |path, it: &PageArgs| {
        let before = it.before.clone().map(|id| ("before", id));
        let query: Vec<_> = before.into_iter().chain([("limit", it.limit.to_string())]).collect();
        server.get(path, &query)
    };
    let order = |command, who: &PlayerArg, terms: OrderTerms<'_>| {
        let body = OrderBody { command, player: &who.player, terms, by };
        args.print_audited(&server.post("orders", &body)?, show::order)
    };
    let with_reason = |command, it: &PlayerAndReason, seconds, shorten| {
        order(command, &it.who, OrderTerms::Penalty { reason: &it.reason, seconds, shorten })
    };

    match &args.action {
        AdminCommand::Status => args.print(&list("server")?, show::status),
        AdminCommand::Rooms => args.print(&list("rooms")?, show::rooms),
        AdminCommand::Players => args.print(&list("players")?, show::players),
        AdminCommand::Player(who) => args.print(&about("player", who)?, show::player),
        AdminCommand::Levels => args.print(&list("standings")?, show::levels),
        AdminCommand::Bans => args.print(&list("standings")?, show::bans),
        AdminCommand::Chat => args.print(&list("chat")?, show::chat),
        AdminCommand::Audit(it) => args.print(&page("audit", it)?, show::audit),
        AdminCommand::Results(it) => args.print(&page("results", it)?, show::results),
        AdminCommand::Receipts(who) => args.print(&about("receipts", who)?, show::receipts),
        AdminCommand::Kick(it) => with_reason(OrderCommand::Kick, it, None, false),
        AdminCommand::Ban(it) => with_reason(OrderCommand::Ban, &it.target, it.seconds, it.shorten),
        AdminCommand::Unban(it) => with_reason(OrderCommand::Unban, it, None, false),
        AdminCommand::Mute(it) => {
            with_reason(OrderCommand::Mute, &it.target, it.seconds, it.shorten)
        }
        AdminCommand::Unmute(it) => with_reason(OrderCommand::Unmute, it, None, false),
        AdminCommand::Level { who, level } => {
            order(OrderCommand::Level, who, OrderTerms::Level { level: *level })
        }
        AdminCommand::FreeName(who) => order(OrderCommand::FreeName, who, OrderTerms::None {}),
        AdminCommand::Grant { id, key, item, quantity } => {
            let [id, player, item] = [id, key, item].map(String::clone);
            let body = GrantRequest { id, player, item, quantity: Some(*quantity) };
            args.print(&server.post("receipts", &body)?, show::grant)
        }
        AdminCommand::Announce { text } => {
            let body = AnnounceRequest { text: text.as_str(), by };
            args.print_audited(&server.post("announce", &body)?, show::sent)
        }
        AdminCommand::CloseRoom { room, reason } => {
            let body = CloseRoomRequest { room: RoomId(*room), reason: reason.as_str(), by };
            args.print_audited(&server.post("close-room", &body)?, show::closed)
        }
        AdminCommand::Reload => {
            args.print_audited(&server.post("reload", &SignedRequest { by })?, show::reload)
        }
        AdminCommand::Drain => {
            args.print_audited(&server.post("drain", &SignedRequest { by })?, show::drain)
        }
    }
}

impl Args {
    /// Prints an answer as `show` words it, or with `--json` as it came.
    fn print<T: DeserializeOwned>(
        &self,
        answer: &ApiAnswer,
        show: impl Fn(&T) -> String,
    ) -> Result<()> {
        output::stdout(&if self.json { answer.pretty() } else { show(&answer.read()?) })
    }

    /// As [`print`](Self::print), with a note if the command is not in the database yet.
    fn print_audited<T: DeserializeOwned>(
        &self,
        answer: &ApiAnswer,
        show: fn(&T) -> String,
    ) -> Result<()> {
        let audited: AuditedAnswer<T> = answer.read()?;
        if !audited.stored {
            output::note(&show::unstored(&audited));
        }
        self.print(answer, |it: &AuditedAnswer<T>| show(&it.details))
    }
}
