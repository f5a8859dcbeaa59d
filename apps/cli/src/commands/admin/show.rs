//! The server's answers as text for a terminal. Every string in one goes through [`text`].

use setpiece_ops::api::answers::{
    AuditList, AuditedAnswer, ChatLine, ChatList, ConnectedPlayer, DrainAnswer, GrantAnswer,
    ListedRoom, ListedStanding, OrderAnswer, PlayerDetails, PlayerList, PlayerStanding,
    ReceiptList, ReceiptOutcome, ReloadAnswer, ResultList, RoomList, ServerStatus, StandingList,
};
use setpiece_playbook::Printable;
use setpiece_reports::table::table;
use setpiece_store::{AuditEntry, MatchResult, PlayerTotals, Receipt};
use time::UtcDateTime;

use crate::output::counted;

/// With anything that could drive a terminal escaped.
fn text(raw: &str) -> String {
    Printable(raw).to_string()
}

/// Milliseconds since 1970, as a date and time in UTC.
fn time(ms: i64) -> String {
    UtcDateTime::from_unix_timestamp(ms / 1000).map_or(String::new(), |it| {
        format!("{} {:02}:{:02}:{:02}Z", it.date(), it.hour(), it.minute(), it.second())
    })
}

fn score([home, away]: [u16; 2]) -> String {
    format!("{home}-{away}")
}

/// A name, or failing that the start of a key.
fn name_or_key(name: &str, key: &str) -> String {
    if name.is_empty() { format!("{:.12}", text(key)) } else { text(name) }
}

/// A player's name, or else the one that they last went by without holding it.
fn shown_name(player: &PlayerStanding) -> String {
    match &player.known_as {
        None => text(&player.name),
        Some(name) => format!("{} (name not held)", text(name)),
    }
}

fn term(until: Option<i64>) -> String {
    format!("until {}", until.map_or("lifted".to_owned(), time))
}

fn ban(player: &PlayerStanding) -> String {
    match &player.ban {
        None => String::new(),
        Some(ban) if ban.reason.is_empty() => term(ban.until),
        Some(ban) => format!("{}: {}", term(ban.until), text(&ban.reason)),
    }
}

fn mute(player: &PlayerStanding) -> String {
    player.mute.as_ref().map(|mute| term(mute.until)).unwrap_or_default()
}

fn plain<const N: usize>(rows: &[[String; N]]) -> String {
    table(rows, N).lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn listing<const N: usize>(
    none: &str,
    heads: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let rows: Vec<_> = [heads.map(str::to_owned)].into_iter().chain(rows).collect();
    if rows.len() == 1 { format!("{none}\n") } else { plain(&rows) }
}

fn facts(facts: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
    plain(&known.map(|(label, value)| [label.to_owned(), value]).collect::<Vec<_>>())
}

pub fn status(it: &ServerStatus) -> String {
    let damage = if it.storage_damaged { ", and damaged: restore it from a backup" } else { "" };
    let waiting = match it.records_waiting {
        0 => String::new(),
        count => counted(count, "record") + " not stored yet",
    };
    facts([
        ("Server", format!("{}, version {}", text(&it.name), text(&it.version))),
        ("Status", text(&it.health.status)),
        ("Database", text(&it.health.storage) + damage),
        ("Waiting", waiting),
        ("Playbook", text(&it.playbook)),
        ("Connections", it.connections.to_string()),
        ("Rooms", format!("{}, with {} playing", it.rooms, it.matches)),
        ("Ticks", format!("{}, of which {} were late", it.ticks, it.late_ticks)),
        ("Inputs", format!("{} on time, {} missed", it.inputs_on_time, it.inputs_missed)),
    ])
}

pub fn rooms(answer: &RoomList) -> String {
    let row = |it: &ListedRoom| {
        let clock = it.seconds.map(|s| format!("{}:{:02}", s / 60, s % 60)).unwrap_or_default();
        let players = format!("{}/{}", it.players, it.capacity);
        let score = it.score.map(score).unwrap_or_default();
        [it.id.to_string(), text(&it.name), text(&it.phase), players, score, clock]
    };
    let heads = ["Room", "Name", "Phase", "Players", "Score", "Clock"];
    listing("There are no rooms.", heads, answer.rooms.iter().map(row))
}

pub fn players(answer: &PlayerList) -> String {
    let row = |it: &ConnectedPlayer| {
        let notes =
            [(it.guest, "guest"), (it.muted, "muted"), (it.report_disagrees, "misreporting")];
        let notes = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note));
        let notes = notes.collect::<Vec<_>>().join(", ");
        let room = it.room.map(|room| room.to_string()).unwrap_or_default();
        let [name, level, address, key] =
            [&it.name, &it.level, &it.address, &it.key].map(|it| text(it));
        [name, level, room, address, it.flags.to_string(), notes, key]
    };
    let heads = ["Name", "Level", "Room", "Address", "Flags", "Notes", "Key"];
    listing("Nobody is connected.", heads, answer.players.iter().map(row))
}

pub fn player(PlayerDetails { player, statistics, items }: &PlayerDetails) -> String {
    let PlayerTotals { wins, draws, losses, goals } = statistics;
    let items = items.iter().map(|(item, count)| format!("{count} {}", text(item)));
    facts([
        ("Name", shown_name(player)),
        ("Key", text(&player.key)),
        ("Level", text(&player.level)),
        ("Banned", ban(player)),
        ("Muted", mute(player)),
        ("Last seen", player.last_seen.map(time).unwrap_or_default()),
        ("Record", format!("won {wins}, drawn {draws}, lost {losses}, scored {goals}")),
        ("Items", items.collect::<Vec<_>>().join(", ")),
    ])
}

/// Marks the row of a player about whom an order has yet to reach the database.
fn pending_mark(is_pending: bool) -> String {
    if is_pending { "(not stored yet)".to_owned() } else { String::new() }
}

pub fn levels(answer: &StandingList) -> String {
    let raised = answer.standings.iter().filter(|it| it.player.level != "player");
    let row = |ListedStanding { player, pending }: &ListedStanding| {
        [shown_name(player), text(&player.level), text(&player.key), pending_mark(*pending)]
    };
    listing("Nobody has a level.", ["Name", "Level", "Key", ""], raised.map(row))
}

pub fn bans(answer: &StandingList) -> String {
    let held =
        answer.standings.iter().filter(|it| it.player.ban.is_some() || it.player.mute.is_some());
    let row = |ListedStanding { player, pending }: &ListedStanding| {
        [shown_name(player), text(&player.key), mute(player), ban(player), pending_mark(*pending)]
    };
    listing("Nobody is banned or muted.", ["Name", "Key", "Muted", "Banned", ""], held.map(row))
}

pub fn chat(answer: &ChatList) -> String {
    let row = |it: &ChatLine| [time(it.time), it.room.to_string(), text(&it.name), text(&it.text)];
    let heads = ["Time", "Room", "Name", "Said"];
    listing("Nobody has spoken.", heads, answer.chat.iter().rev().map(row))
}

pub fn audit(answer: &AuditList) -> String {
    let row = |it: &AuditEntry| {
        let mut by = name_or_key(&it.actor_name, &it.actor);
        // An operator can sign with any name, so it must not pass for a player's.
        if it.actor.is_empty() {
            by = format!("[operator] {by}");
        }
        let action = text(&it.action) + if it.allowed { "" } else { " (refused)" };
        [time(it.time), by, action, name_or_key(&it.target_name, &it.target), text(&it.detail)]
    };
    let heads = ["Time", "By", "Command", "Player", "Detail"];
    listing("There are no entries.", heads, answer.audit.iter().rev().map(row))
}

pub fn results(answer: &ResultList) -> String {
    let row = |it: &MatchResult| {
        let side = |team: u8| {
            let players = it.players.iter().filter(|player| player.team == team);
            let names = players.map(|it| text(&it.name) + if it.left { " (left)" } else { "" });
            names.collect::<Vec<_>>().join(", ")
        };
        let kicks = it.shoot_out.map(|it| format!(", {} on penalties", score(it.map(u16::from))));
        let score = score(it.score)
            + &kicks.unwrap_or_default()
            + if it.abandoned { " abandoned" } else { "" };
        [time(it.time), text(&it.id), text(&it.room), score, side(0), side(1)]
    };
    let heads = ["Ended", "Match", "Room", "Score", "Home", "Away"];
    listing("There are no results.", heads, answer.results.iter().rev().map(row))
}

pub fn receipts(answer: &ReceiptList) -> String {
    let row = |it: &Receipt| [text(&it.id), text(&it.item), it.quantity.to_string()];
    let rows = answer.receipts.iter().rev().map(row);
    listing("They have no receipts.", ["Receipt", "Item", "Quantity"], rows)
}

pub fn grant(GrantAnswer { outcome, receipt }: &GrantAnswer) -> String {
    let (item, quantity) = (text(&receipt.item), receipt.quantity);
    match outcome {
        ReceiptOutcome::Granted => format!("Granted {quantity} {item}.\n"),
        ReceiptOutcome::Duplicate => {
            format!("That receipt had already granted {quantity} {item}.\n")
        }
    }
}

pub fn order(answer: &OrderAnswer) -> String {
    let name = if answer.name.is_empty() { "a key that holds no name" } else { &answer.name };
    format!("Done, for {} ({}).\n", text(name), text(&answer.key))
}

/// What has become of a command that is in force, and is not in the database.
pub fn unstored<T>(answer: &AuditedAnswer<T>) -> String {
    let why = match answer.rejected {
        true => {
            "the database rejects that, and the server's log says why: this server will try again"
        }
        false => "the database is out of reach: this server will store that when it is back",
    };
    let risk = "; it is not on disk either, so it is lost if the server stops first";
    format!("{why}{}", if answer.kept { "" } else { risk })
}

pub fn sent((): &()) -> String {
    "Sent.\n".to_owned()
}

pub fn closed((): &()) -> String {
    "Closed.\n".to_owned()
}

pub fn reload(answer: &ReloadAnswer) -> String {
    format!("The playbook in force is {}.\n", text(&answer.playbook))
}

pub fn drain(answer: &DrainAnswer) -> String {
    format!("Draining. Matches still being played: {}.\n", answer.matches)
}
