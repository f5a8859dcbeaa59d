//! The replay page: one file that plays a match or a clip, with nothing to fetch.

use anyhow::Result;
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use setpiece_replay::{EventKind, Header, Replay, TimelineEntry};

/// The page's modules, each after those that it imports. They share one scope once joined.
const MODULES: [&str; 10] = [
    include_str!("vector.js"),
    include_str!("file.js"),
    include_str!("stage.js"),
    include_str!("lens.js"),
    include_str!("ground.js"),
    include_str!("figures.js"),
    include_str!("picture.js"),
    include_str!("sound.js"),
    include_str!("timeline.js"),
    include_str!("page.js"),
];

#[derive(Template)]
#[template(path = "replay/page.html")]
struct Page<'a> {
    header: &'a Header,
    cut_short: bool,
    style: &'static str,
    script: String,
    file: String,
    lines: String,
}

pub fn render(replay: &Replay) -> Result<String> {
    let code = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let lines: Value = replay.timeline().map(|line| entry(replay.header(), &line)).collect();
    let page = Page {
        header: replay.header(),
        cut_short: replay.is_cut_short(),
        style: include_str!("page.css"),
        script: code.filter(|line| !line.starts_with("import ")).collect(),
        // Written afresh, so that the page has to read only whole files of the newest version.
        file: BASE64_STANDARD.encode(replay.to_bytes()),
        // Without a `<`, no name can end the element that holds it.
        lines: lines.to_string().replace('<', "\\u003c"),
    };
    Ok(page.render()?)
}

fn entry(
    header: &Header,
    TimelineEntry { event, clock, text, major, .. }: &TimelineEntry<'_>,
) -> Value {
    let side = event.side.or_else(|| Some(header.look(event.player)?.side));
    json!({
        "tick": event.tick,
        "clock": clock.to_string(),
        "text": text,
        // Only what was given gets the mark of its kind.
        "kind": if event.verdict.is_none() { event.kind } else { EventKind::Unknown },
        "side": side.map_or(json!(""), |side| json!(side)),
        "major": major,
    })
}
