//! What `setpiece replay` prints: the summary of a replay, and the check of an input log.

use serde::Serialize;
use setpiece_playbook::{Printable, counted};
use setpiece_replay::{LogCheck, MatchTime, PlayerLook, Replay, ReplayEvent, Side};

use crate::json::pretty;

#[derive(Serialize)]
struct ReplayJson<'a> {
    title: &'a str,
    playbook_hash: &'a str,
    ticks: u32,
    score: [u16; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    shoot_out: Option<[usize; 2]>,
    cut_short: bool,
    players: &'a [PlayerLook],
    timeline: Vec<TimelineEventJson<'a>>,
}

#[derive(Serialize)]
struct TimelineEventJson<'a> {
    #[serde(flatten)]
    event: &'a ReplayEvent,
    clock: u32,
    text: String,
}

#[derive(Serialize)]
struct LogCheckJson {
    ticks: u32,
    difference: Option<u32>,
    score: [u16; 2],
    cut_short: bool,
}

/// The score, the line-ups and the main events, or every event with `all`.
pub fn text(replay: &Replay, all: bool) -> String {
    let (header, last) = (replay.header(), replay.last_frame());
    let ([home, away], [scored, conceded]) = (&header.clubs, last.score);
    let (from, to) = (MatchTime(replay.first_frame().clock), MatchTime(last.clock));
    let kicks = replay.shoot_out().map(|[home, away]| format!(", {home} - {away} on penalties"));
    let kicks = kicks.unwrap_or_default();
    let mut lines = vec![
        format!("{}: {} {scored} - {conceded} {}{kicks}", header.title, home.name, away.name),
        format!(
            "{from} to {to}, playbook {:.12}, recorded by Setpiece {}",
            header.playbook, header.release
        ),
    ];
    for side in [Side::Home, Side::Away] {
        lines.extend([String::new(), header.club(side).name.clone()]);
        let team = header.cast.iter().filter(|look| look.side == side);
        lines.extend(team.map(|look| format!("{:>6}  {}", look.number, look.name)));
    }
    let mut timeline = replay.timeline().filter(|line| all || line.major).peekable();
    if timeline.peek().is_some() {
        lines.extend([String::new(), "Timeline".to_owned()]);
    }
    lines.extend(timeline.map(|line| format!("{:>6}  {}", line.clock, line.text)));
    lines.iter().map(|line| format!("{}\n", Printable(line))).collect()
}

/// The summary with every event, for a program.
pub fn json(replay: &Replay) -> String {
    let (header, last) = (replay.header(), replay.last_frame());
    let timeline = replay.timeline().map(|it| TimelineEventJson {
        event: it.event,
        clock: it.clock.0,
        text: it.text,
    });
    pretty(&ReplayJson {
        title: &header.title,
        playbook_hash: &header.playbook,
        ticks: last.tick,
        score: last.score,
        shoot_out: replay.shoot_out(),
        cut_short: replay.is_cut_short(),
        players: &header.cast,
        timeline: timeline.collect(),
    })
}

/// What was played again, for an input log that passed its check.
pub fn passed_check_text(check: &LogCheck) -> String {
    let [home, away] = check.score;
    format!(
        "Played {} again, with {} and {}: every one matches the log.\nScore: {home} - {away}\n",
        counted(check.ticks as usize, "tick"),
        counted(check.rulings as usize, "ruling"),
        counted(check.swaps as usize, "playbook swap"),
    )
}

/// The check of an input log, passed or failed, for a program.
pub fn check_json(check: &LogCheck) -> String {
    let LogCheck { ticks, difference, score, cut_short, .. } = *check;
    pretty(&LogCheckJson { ticks, difference, score, cut_short })
}
