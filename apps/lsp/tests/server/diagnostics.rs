//! Which files get diagnostics, when, and where in them.

use std::fs;

use serde_json::json;

use crate::editor::{BALANCE, EXTRA, Editor, SHOOT};

const NONE: [&str; 0] = [];
const VARIANT: (&str, &str) = ("cup/variant.toml", "extends = \"../club\"\n");

#[test]
fn unsaved_text_is_checked_with_the_other_files_until_it_is_closed() {
    let mut editor = Editor::with(&[]);
    assert_eq!(editor.problems(), NONE);
    editor.edit(SHOOT, "[moves.Finesse]", "[moves.Fineness]");
    assert_eq!(editor.problems()[0], "club/balance.toml: unknown-move at \"Finesse\"");
    let message = editor.shown[BALANCE][0]["message"].as_str().unwrap();
    assert!(
        message.ends_with("\ndefine it in a file in `movesets`, or remove it here"),
        "{message}"
    );
    editor.close(SHOOT);
    assert_eq!(editor.problems(), NONE);
}

#[test]
fn what_a_schema_cannot_see_is_marked_inside_its_quotes() {
    for (file, old, new, expected) in [
        (BALANCE, "\"1s\"", "\"dribbel.cooldown * 3\"", "unknown-reference at dribbel.cooldown"),
        (BALANCE, "\"8Hz\"", "\"8ms\"", "wrong-unit at \"8ms\""),
        (SHOOT, "input = \"R\"", "input = \"Shift+Rr\"", "bad-input at Rr"),
        (SHOOT, "mobility = 0.6", "mobility = 2\nlunge = 90", "outruns-sprint at lunge"),
    ] {
        let mut editor = Editor::with(&[]);
        editor.edit(file, old, new);
        assert_eq!(editor.problems(), [format!("{file}: {expected}")]);
    }
}

#[test]
fn positions_are_right_however_a_file_is_written_and_whether_or_not_it_is_open() {
    let line = "moves.\"Pelé 🥅⚽\" = { external = true, kind = \"voley\" }";
    for (mark, end, above) in
        [("", "\n", "# 🥅"), ("\u{feff}", "\r\n", ""), ("\u{feff}", "\r\n", "#"), ("", "\r", "#")]
    {
        let text = format!(
            "{mark}{}{line}{end}",
            if above.is_empty() { String::new() } else { format!("{above}{end}") }
        );
        let mut editor = Editor::with(&[(EXTRA, &text)]);
        let expected = ["unknown-kind at \"voley\"", "unlisted-move at \"Pelé 🥅⚽\""]
            .map(|it| format!("{EXTRA}: {it}"));
        assert_eq!(editor.problems(), expected);
        for sent in [&text, text.trim_start_matches('\u{feff}')] {
            editor.set(EXTRA, sent);
            assert_eq!(editor.problems(), expected);
        }
    }
}

#[test]
fn a_file_is_one_file_however_its_uri_is_escaped() {
    let mut editor = Editor::with(&[(EXTRA, "[moves.A]\nkind = \"voley\"")]);
    // As VS Code escapes a drive's colon, and with a letter escaped that need not be.
    let uri = editor.uri(EXTRA).as_str().replace(":/", "%3A/").replacen("file%3A", "file:", 1);
    let uri = uri.replace("Extra", "%45xtra");
    let item =
        json!({ "uri": uri, "languageId": "toml", "version": 0, "text": "moves.A.kind = 1" });
    editor.notify("textDocument/didOpen", json!({ "textDocument": item }));
    assert_eq!(editor.shown[EXTRA][0]["code"], "wrong-type");
}

#[test]
#[cfg(unix)]
fn a_folder_with_a_colon_or_behind_a_link_is_answered_under_the_editors_own_path() {
    let mut editor = Editor::with(&[]);
    std::os::unix::fs::symlink("club", editor.path("c:")).unwrap();
    let uri = editor.uri("c:/movesets/Shoot.toml").as_str().replace("/c:/", "/c%3A/");
    let text = editor.text(SHOOT).replace("[moves.Finesse]", "[moves.Fineness]");
    let item = json!({ "uri": uri, "languageId": "toml", "version": 0, "text": text });
    editor.notify("textDocument/didOpen", json!({ "textDocument": item }));
    assert_eq!(Vec::from_iter(editor.shown.keys()), ["c:/balance.toml", "c:/movesets/Shoot.toml"]);
}

#[test]
fn files_that_are_created_changed_and_deleted_on_disk_are_noticed() {
    let mut editor = Editor::with(&[]);
    editor.heard.clear();
    editor.poll();
    assert_eq!(editor.heard, NONE);
    for (kind, code) in [("voley", "unknown-kind"), ("volley", "no-input")] {
        editor.write(EXTRA, &format!("[moves.Screamer]\nkind = \"{kind}\"\n"));
        editor.poll();
        assert!(editor.shown[EXTRA].iter().any(|it| it["code"] == code), "{:?}", editor.problems());
    }
    assert_eq!(editor.heard, ["workspace/inlayHint/refresh"; 2]);
    fs::remove_file(editor.path(EXTRA)).unwrap();
    editor.poll();
    assert_eq!(editor.problems(), NONE);

    // As a checkout of another branch does.
    fs::rename(editor.path("club"), editor.path(".away")).unwrap();
    editor.poll();
    assert_eq!(editor.problems(), NONE);
    fs::rename(editor.path(".away"), editor.path("club")).unwrap();
    fs::remove_file(editor.path(BALANCE)).unwrap();
    editor.poll();
    assert_eq!(editor.problems(), ["club/balance.toml: missing-file at "]);
}

#[test]
fn other_toml_gets_no_diagnostics_and_no_answers() {
    let others = [
        "Cargo.toml",
        "club/tombi.toml",
        "shooter/balance.toml",
        "shooter/rules.toml",
        "club/a/b/c.toml",
    ];
    let mut editor = Editor::with(&others.map(|file| (file, "[weapons]\ndamage = = 3\n")));
    for file in others {
        let place = editor.at(file, "‸damage");
        assert_eq!(editor.ask("completion", &place, json!({})), json!(null));
    }
    let item = json!({ "uri": "untitled:1", "languageId": "toml", "version": 0, "text": "=" });
    editor.notify("textDocument/didOpen", json!({ "textDocument": item }));
    assert_eq!(editor.problems(), NONE);
}

#[test]
fn each_playbook_is_checked_alone_and_a_variant_with_its_parents_unsaved_text() {
    let own = (
        "cup/balance.toml",
        "[cooldowns]\nShoot = \"Finesse.cooldown\"\n[durations]\nToePoke = 2\n",
    );
    let mut editor = Editor::with(&[
        VARIANT,
        own,
        ("deep/other/movesets/A.toml", "[moves.A]\nkind = \"pass\"\ninput = \"E\""),
    ]);
    assert_eq!(editor.problems(), ["deep/other/balance.toml: missing-file at "]);
    fs::remove_dir_all(editor.path("deep")).unwrap();
    editor.poll();

    editor.edit(SHOOT, "[moves.Finesse]", "[moves.Fineness]");
    let problems = editor.problems();
    assert_eq!(problems.iter().filter(|it| it.starts_with(BALANCE)).count(), 1, "{problems:?}");
    assert!(
        problems.contains(&"cup/balance.toml: unknown-reference at Finesse.cooldown".to_owned())
    );
    editor.close(SHOOT);

    editor.set(own.0, "[categories.signature]\nfrequency = 1\n");
    assert_eq!(editor.shown[SHOOT][0]["source"], "setpiece, in the variant cup");
    editor.set(VARIANT.0, "extends = \"../later\"\n");
    assert_eq!(editor.problems(), ["cup/variant.toml: missing-parent at \"../later\""]);
    editor.close(own.0);
    fs::rename(editor.path("club"), editor.path("later")).unwrap();
    editor.poll();
    assert_eq!(editor.problems(), NONE);
}

#[test]
fn a_message_that_is_wrong_is_refused_and_the_server_goes_on() {
    let mut editor = Editor::with(&[]);
    editor.notify("textDocument/didChange", json!({ "textDocument": 3 }));
    assert_eq!(editor.heard.last().unwrap(), "window/logMessage");
    assert!(editor.try_ask("textDocument/hover", &json!({}), json!({})).is_err());
    assert!(
        editor
            .try_ask("textDocument/dance", &json!({}), json!({}))
            .unwrap_err()
            .contains("not supported")
    );
    editor.edit(SHOOT, "\"shot\"", "\"shoot\"");
    assert_eq!(editor.problems().len(), 1);
}

#[test]
fn files_that_only_resemble_a_playbooks_get_no_diagnostics() {
    let editor = Editor::with(&[
        ("tool/variant.toml", "name = \"dark\"\nextends = \"base\"\n"),
        ("rpg/balance.toml", "[categories.light]\ncooldown = 1\nsignature_item = 2\n"),
        ("pets/movesets/cat.toml", "[moves.thunder]\nkind = \"electric\"\n"),
    ]);
    assert_eq!(editor.problems(), NONE);
}

#[test]
fn a_playbook_that_appears_is_found_within_a_few_reads() {
    let mut editor = Editor::with(&[]);
    editor.write(VARIANT.0, "extends = \"../club\"\nremove = [\"Nothing\"]\n");
    (0..4).for_each(|_| editor.poll());
    assert_eq!(editor.problems(), ["cup/variant.toml: unknown-move at \"Nothing\""]);
}

#[test]
#[cfg(unix)]
fn a_playbook_that_cannot_be_read_is_told_of_once() {
    let mut editor = Editor::with(&[]);
    editor.write("other/balance.toml", &editor.text(BALANCE));
    std::os::unix::fs::symlink("nowhere", editor.path("other/movesets")).unwrap();
    (0..9).for_each(|_| editor.poll());
    assert_eq!(editor.heard.iter().filter(|it| *it == "window/showMessage").count(), 1);
}
