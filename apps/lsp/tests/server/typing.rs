//! Types and deletes at random through the shipped files.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use serde_json::{Value as Json, json};
use setpiece_compiler::analysis::Analysis;
use setpiece_compiler::{Diagnostic, Sources, compile, outruns_sprint};
use setpiece_playbook::football;
use setpiece_sim::internal::rotations_past_sprint;

use crate::editor::{CURSOR, Editor, edited, line_starts, offset};

const TYPED: &[&str] = &[
    "a",
    "e",
    "S",
    "0",
    "9",
    ".",
    ",",
    " ",
    "\n",
    "\r\n",
    "\r",
    "\"",
    "'",
    "[",
    "]",
    "{",
    "}",
    "=",
    "#",
    "\\",
    "é",
    "🥅",
    "\u{feff}",
    "\0",
    "ms",
    " * 2",
    "\"\"\"",
    "dribble.cooldown",
    "\nlunge = 90\n",
    "\ncooldown = 1\n",
];

/// By file, each diagnostic's line, character, code and message.
type Problems = BTreeMap<String, Vec<(usize, usize, String, String)>>;

/// What `check` finds in the same text.
fn checked(sources: &Sources) -> Problems {
    let compiled = compile(sources);
    let rotations = compiled.playbook.map(|it| rotations_past_sprint(&Arc::new(it)));
    let too_fast =
        rotations.filter(|it| !it.is_empty()).map(|it| outruns_sprint(&Analysis::of(sources), &it));
    let mut problems = Problems::new();
    for Diagnostic { code, message, at, .. } in
        compiled.diagnostics.into_iter().chain(too_fast.into_iter().flatten())
    {
        problems.entry(format!("club/{}", at.file)).or_default().push((
            at.line,
            at.column,
            code.to_string(),
            message,
        ));
    }
    problems
}

fn shown(editor: &Editor) -> Problems {
    let of_file = |(file, all): (&String, &Vec<Json>)| {
        let text = editor.text(file);
        let problem = |it: &Json| {
            let [start, end] = ["start", "end"].map(|end| offset(&text, &it["range"][end]));
            assert!(start <= end);
            let line = it["range"]["start"]["line"].as_u64().unwrap() as usize;
            let before = &text[line_starts(&text)[line]..start];
            let before = before.strip_prefix('\u{feff}').filter(|_| line == 0).unwrap_or(before);
            let [code, message] = ["code", "message"]
                .map(|key| it[key].as_str().unwrap().lines().next().unwrap().to_owned());
            (line + 1, before.chars().count() + 1, code, message)
        };
        (file.clone(), all.iter().map(problem).collect())
    };
    editor.shown.iter().map(of_file).collect()
}

/// Asks one question at the cursor, and checks that each edit in the answer fits the text.
fn ask_something(editor: &mut Editor, file: &str, place: &Json, rng: &mut Rng) {
    let methods = [
        "hover",
        "completion",
        "definition",
        "references",
        "inlayHint",
        "documentSymbol",
        "codeAction",
        "rename",
    ];
    let method = rng.choice(methods).unwrap();
    let context = if method == "completion" {
        json!(null)
    } else {
        json!({ "diagnostics": [], "includeDeclaration": true })
    };
    let mut more = json!({ "newName": "Renamed", "context": context });
    if method == "inlayHint" {
        more["range"] = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 999, "character": 0 } });
    }
    let answer = editor.try_ask(&format!("textDocument/{method}"), place, more);
    assert!(answer.is_ok() || method == "rename", "{method}: {answer:?}");
    for item in answer.iter().filter_map(Json::as_array).flatten() {
        item.get("textEdit").map(|edit| edited(&editor.text(file), std::slice::from_ref(edit)));
        item.get("position").map(|position| offset(&editor.text(file), position));
        for change in item["edit"]["documentChanges"].as_array().into_iter().flatten() {
            edited(
                &editor.text(&editor.file(&change["textDocument"]["uri"])),
                change["edits"].as_array().unwrap(),
            );
        }
    }
}

#[test]
fn the_diagnostics_always_equal_those_of_check() {
    let seeds =
        std::env::var("SETPIECE_TYPING_SEEDS").map_or(0..3, |count| 0..count.parse().unwrap());
    let mut codes = std::collections::BTreeSet::new();
    for seed in seeds {
        let (mut rng, mut editor, mut sources) =
            (Rng::with_seed(seed), Editor::with(&[]), Sources::builtin());
        for step in 0..40 {
            let (path, saved) = rng.choice(football::FILES.iter()).unwrap();
            let file = format!("club/{path}");
            let mut text = editor.text(&file);
            // Most of the shipped text is comments, so the cursor goes to a line that is not.
            let is_code = |&at: &usize| {
                !text[text[..at].rfind('\n').map_or(0, |it| it + 1)..].starts_with('#')
            };
            let places = text.char_indices().map(|(at, _)| at).filter(is_code).chain([0]);
            let mut cursor = rng.choice(places.collect::<Vec<_>>()).unwrap();
            for _ in 0..rng.usize(1..5) {
                let start = text.floor_char_boundary(cursor.saturating_sub(rng.usize(..3).pow(3)));
                let typed =
                    if start == cursor || rng.bool() { rng.choice(TYPED).unwrap() } else { "" };
                text.replace_range(start..cursor, typed);
                cursor = start + typed.len();
                let place =
                    editor.set(&file, &format!("{}{CURSOR}{}", &text[..cursor], &text[cursor..]));
                sources.add(path, text.as_str());
                let found = shown(&editor);
                assert_eq!(found, checked(&sources), "seed {seed}, step {step}");
                codes.extend(found.into_values().flatten().map(|it| it.2));
                ask_something(&mut editor, &file, &place, &mut rng);
            }
            if rng.u8(..8) > 0 {
                editor.close(&file);
                sources.add(path, *saved);
                assert_eq!(shown(&editor), checked(&sources), "seed {seed}, step {step}");
            }
        }
    }
    assert!(codes.len() >= 10, "{codes:?}");
}
