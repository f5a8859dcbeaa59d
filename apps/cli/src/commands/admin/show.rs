//! The server's answers as text for a terminal. Whatever a player typed goes through [`text`].

use serde_json::Value;
use setpiece_playbook::Printable;
use time::UtcDateTime;

use crate::output::counted;
use crate::table::table;

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => Printable(text).to_string(),
        other => Printable(&other.to_string()).to_string(),
    }
}

fn items(value: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// In UTC.
fn time(value: &Value) -> String {
    let time = value.as_i64().and_then(|ms| UtcDateTime::from_unix_timestamp(ms / 1000).ok());
    time.map_or(String::new(), |it| {
        format!("{} {:02}:{:02}:{:02}Z", it.date(), it.hour(), it.minute(), it.second())
    })
}

fn score(value: &Value) -> String {
    items(value).map(text).collect::<Vec<_>>().join("-")
}

/// A name, or failing that the start of a key.
fn named(name: &Value, key: &Value) -> String {
    if name == "" { format!("{:.12}", text(key)) } else { text(name) }
}

/// A player's name, or else the one that they last went by without holding it.
fn called(player: &Value) -> String {
    match &player["known_as"] {
        Value::Null => text(&player["name"]),
        name => format!("{} (name not held)", text(name)),
    }
}

fn penalty(value: &Value) -> String {
    let reason = Some(text(&value["reason"])).filter(|it| !it.is_empty());
    let reason = reason.map_or(String::new(), |reason| format!(": {reason}"));
    match value {
        Value::Null => String::new(),
        _ if value["until"].is_null() => format!("until lifted{reason}"),
        _ => format!("until {}{reason}", time(&value["until"])),
    }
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

pub fn status(it: &Value) -> String {
    let field = |name: &str| text(&it[name]);
    let waiting = it["records_waiting"].as_u64().filter(|count| *count > 0);
    facts([
        ("Server", format!("{}, version {}", field("name"), field("version"))),
        ("Status", field("status")),
        (
            "Database",
            field("storage")
                + if it["storage_damaged"] == true {
                    ", and damaged: restore it from a backup"
                } else {
                    ""
                },
        ),
        (
            "Waiting",
            waiting
                .map(|count| counted(count as usize, "record") + " not stored yet")
                .unwrap_or_default(),
        ),
        ("Playbook", field("playbook")),
        ("Connections", field("connections")),
        ("Rooms", format!("{}, with {} playing", field("rooms"), field("matches"))),
        ("Ticks", format!("{}, of which {} were late", field("ticks"), field("late_ticks"))),
        (
            "Inputs",
            format!("{} on time, {} missed", field("inputs_on_time"), field("inputs_missed")),
        ),
    ])
}

pub fn rooms(answer: &Value) -> String {
    let row = |it: &Value| {
        let clock = it["seconds"].as_u64().map(|s| format!("{}:{:02}", s / 60, s % 60));
        let players = format!("{}/{}", text(&it["players"]), text(&it["capacity"]));
        let [id, name, phase] = ["id", "name", "phase"].map(|field| text(&it[field]));
        [id, name, phase, players, score(&it["score"]), clock.unwrap_or_default()]
    };
    let heads = ["Room", "Name", "Phase", "Players", "Score", "Clock"];
    listing("There are no rooms.", heads, items(&answer["rooms"]).map(row))
}

pub fn players(answer: &Value) -> String {
    let row = |it: &Value| {
        let marks = [("guest", "guest"), ("muted", "muted"), ("report_disagrees", "misreporting")];
        let marks = marks.into_iter().filter(|(field, _)| it[field] == true).map(|(_, mark)| mark);
        let [name, level, room, address, flags, key] =
            ["name", "level", "room", "address", "flags", "key"].map(|field| text(&it[field]));
        [name, level, room, address, flags, marks.collect::<Vec<_>>().join(", "), key]
    };
    let heads = ["Name", "Level", "Room", "Address", "Flags", "Notes", "Key"];
    listing("Nobody is connected.", heads, items(&answer["players"]).map(row))
}

pub fn player(it: &Value) -> String {
    let [wins, draws, losses, goals] =
        ["wins", "draws", "losses", "goals"].map(|field| text(&it["statistics"][field]));
    let owned = it["items"].as_object().into_iter().flatten();
    let owned = owned.map(|(item, count)| format!("{} {}", text(count), Printable(item)));
    facts([
        ("Name", called(it)),
        ("Key", text(&it["key"])),
        ("Level", text(&it["level"])),
        ("Banned", penalty(&it["ban"])),
        ("Muted", penalty(&it["mute"])),
        ("Last seen", time(&it["last_seen"])),
        ("Record", format!("won {wins}, drawn {draws}, lost {losses}, scored {goals}")),
        ("Items", owned.collect::<Vec<_>>().join(", ")),
    ])
}

/// Marks the row of a player about whom an order has yet to reach the database.
fn pending(it: &Value) -> String {
    if it["pending"] == true { "(not stored yet)".to_owned() } else { String::new() }
}

pub fn levels(answer: &Value) -> String {
    let raised = items(&answer["standings"]).filter(|it| it["level"] != "player");
    let rows = raised.map(|it| [called(it), text(&it["level"]), text(&it["key"]), pending(it)]);
    listing("Nobody has a level.", ["Name", "Level", "Key", ""], rows)
}

pub fn bans(answer: &Value) -> String {
    let held =
        items(&answer["standings"]).filter(|it| !it["ban"].is_null() || !it["mute"].is_null());
    let row = |it: &Value| {
        [called(it), text(&it["key"]), penalty(&it["mute"]), penalty(&it["ban"]), pending(it)]
    };
    listing("Nobody is banned or muted.", ["Name", "Key", "Muted", "Banned", ""], held.map(row))
}

pub fn chat(answer: &Value) -> String {
    let row =
        |it: &Value| [time(&it["time"]), text(&it["room"]), text(&it["name"]), text(&it["text"])];
    listing(
        "Nobody has spoken.",
        ["Time", "Room", "Name", "Said"],
        items(&answer["chat"]).rev().map(row),
    )
}

pub fn audit(answer: &Value) -> String {
    let row = |it: &Value| {
        let mut by = named(&it["actor_name"], &it["actor"]);
        // An operator can sign with any name, so it must not pass for a player's.
        if it["actor"] == "" {
            by = format!("[operator] {by}");
        }
        let action = text(&it["action"]) + if it["allowed"] == true { "" } else { " (refused)" };
        [
            time(&it["time"]),
            by,
            action,
            named(&it["target_name"], &it["target"]),
            text(&it["detail"]),
        ]
    };
    let heads = ["Time", "By", "Command", "Player", "Detail"];
    listing("There are no entries.", heads, items(&answer["audit"]).rev().map(row))
}

pub fn results(answer: &Value) -> String {
    let row = |it: &Value| {
        let side = |team: u8| {
            let players = items(&it["players"]).filter(|player| player["team"] == team);
            let named =
                |it: &Value| text(&it["name"]) + if it["left"] == true { " (left)" } else { "" };
            players.map(named).collect::<Vec<_>>().join(", ")
        };
        let score = score(&it["score"]) + if it["abandoned"] == true { " abandoned" } else { "" };
        [time(&it["time"]), text(&it["id"]), text(&it["room"]), score, side(0), side(1)]
    };
    let heads = ["Ended", "Match", "Room", "Score", "Home", "Away"];
    listing("There are no results.", heads, items(&answer["results"]).rev().map(row))
}

pub fn receipts(answer: &Value) -> String {
    let row = |it: &Value| ["id", "item", "quantity"].map(|field| text(&it[field]));
    let rows = items(&answer["receipts"]).rev().map(row);
    listing("They have no receipts.", ["Receipt", "Item", "Quantity"], rows)
}

pub fn grant(answer: &Value) -> String {
    let [item, quantity] = ["item", "quantity"].map(|field| text(&answer["receipt"][field]));
    match answer["outcome"] == "granted" {
        true => format!("Granted {quantity} {item}.\n"),
        false => format!("That receipt had already granted {quantity} {item}.\n"),
    }
}

pub fn order(answer: &Value) -> String {
    let name = Some(text(&answer["name"])).filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| "a key that holds no name".to_owned());
    format!("Done, for {name} ({}).\n", text(&answer["key"]))
}

/// What has become of a command that is in force, and is not in the database.
pub fn unstored(answer: &Value) -> String {
    let why = match answer["rejected"] == true {
        true => {
            "the database rejects that, and the server's log says why: this server will try again"
        }
        false => "the database is out of reach: this server will store that when it is back",
    };
    let risk = "; it is not on disk either, so it is lost if the server stops first";
    format!("{why}{}", if answer["kept"] == false { risk } else { "" })
}

pub fn sent(_: &Value) -> String {
    "Sent.\n".to_owned()
}

pub fn closed(_: &Value) -> String {
    "Closed.\n".to_owned()
}

pub fn reload(answer: &Value) -> String {
    format!("The playbook in force is {}.\n", text(&answer["playbook"]))
}

pub fn drain(answer: &Value) -> String {
    format!("Draining. Matches still being played: {}.\n", text(&answer["matches"]))
}
