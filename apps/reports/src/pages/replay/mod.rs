//! The replay page: one file that plays a match or a clip, with nothing to fetch.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use setpiece_replay::{EventKind, Replay, ReplayHeader, Side, TimelineEntry};

use super::{PageError, scene};

const MODULES: [&str; 13] = [
    scene::VECTOR,
    scene::VIEWPORT,
    scene::PLAYERS,
    include_str!("file.js"),
    include_str!("playback.js"),
    include_str!("cameras.js"),
    include_str!("stadium.js"),
    include_str!("labels.js"),
    include_str!("renderer.js"),
    include_str!("scoreboard.js"),
    include_str!("sound.js"),
    include_str!("timeline.js"),
    include_str!("page.js"),
];

#[derive(Template)]
#[template(path = "replay/page.html")]
struct ReplayPage<'a> {
    header: &'a ReplayHeader,
    cut_short: bool,
    style: &'static str,
    script: String,
    file: String,
    lines: String,
}

/// One entry of the timeline, as `timeline.js` reads it.
#[derive(Serialize)]
struct TimelineEntryJson {
    tick: u32,
    clock: String,
    text: String,
    kind: EventKind,
    #[serde(serialize_with = "side_or_empty")]
    side: Option<Side>,
    major: bool,
}

/// The page that plays `replay`.
pub fn render(replay: &Replay) -> Result<String, PageError> {
    let entries: Vec<_> = replay.timeline().map(|it| entry(replay.header(), it)).collect();
    let page = ReplayPage {
        header: replay.header(),
        cut_short: replay.is_cut_short(),
        style: include_str!("page.css"),
        script: scene::joined(&MODULES),
        // Written afresh, so that the page has to read only whole files of the newest version.
        file: BASE64_STANDARD.encode(replay.to_bytes()),
        // `<` is escaped, so that a name cannot close the `<script>` element that holds it.
        lines: crate::json::compact(&entries).replace('<', "\\u003c"),
    };
    Ok(page.render()?)
}

fn entry(header: &ReplayHeader, entry: TimelineEntry<'_>) -> TimelineEntryJson {
    let TimelineEntry { event, clock, text, major, .. } = entry;
    TimelineEntryJson {
        tick: event.tick,
        clock: clock.to_string(),
        text,
        // The kind chooses the mark, and a call that was not simply given gets the plain one.
        kind: if event.verdict.is_none() { event.kind } else { EventKind::Unknown },
        side: event.side.or_else(|| Some(header.look(event.player)?.side)),
        major,
    }
}

/// The script uses a side as a CSS class, so an entry with none has `""`, not `null`.
fn side_or_empty<S: serde::Serializer>(side: &Option<Side>, to: S) -> Result<S::Ok, S::Error> {
    match side {
        Some(side) => side.serialize(to),
        None => to.serialize_str(""),
    }
}
