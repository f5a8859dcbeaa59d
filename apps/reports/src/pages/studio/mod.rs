//! The studio's page. Its program serves these files, and answers what they ask.

/// Each file's path from `pages`, and its text.
macro_rules! files {
    ($($path:literal),+ $(,)?) => { &[$(($path, include_str!(concat!("../", $path)))),+] };
}

const FILES: &[(&str, &str)] = files![
    "colours.css",
    "moves.css",
    "scene/drill.js",
    "scene/players.js",
    "scene/vector.js",
    "scene/viewport.js",
    "studio/balance.js",
    "studio/connection.js",
    "studio/controls.js",
    "studio/dom.js",
    "studio/effect.js",
    "studio/gesture.js",
    "studio/inspector.js",
    "studio/lab.js",
    "studio/move_dialogs.js",
    "studio/move_list.js",
    "studio/notices.js",
    "studio/number_control.js",
    "studio/page.css",
    "studio/page.html",
    "studio/page.js",
    "studio/posing.js",
    "studio/rows.js",
    "studio/screens.js",
    "studio/stage.js",
    "studio/store.js",
    "studio/timeline.js",
];

/// The media type and the text of the file at `path`, such as `studio/page.html`.
pub fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let (_, text) = FILES.iter().find(|file| file.0 == path)?;
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    Some((media_type, text))
}
