//! Edits beside other programs' saves, and files that must not be written.

use std::fs;

use serde_json::json;

use super::{open, open_on, set};

const SHOOT: &str = "club/movesets/Shoot.toml";

#[test]
fn a_preview_plays_the_edit_and_writes_nothing() {
    let club = open();
    let (before, wanted) = (club.files(), json!({"name": "Shoot", "is_left_foot": false}));
    let preview = |edit| {
        club.ask(json!({"ask": "preview", "edit": edit, "wanted": wanted, "with_timings": true}))
            .unwrap()
    };
    let figures = preview(set("Shoot", json!({"speed": 80})))["played"]["frame_data"].clone();
    assert!(figures.as_array().unwrap().contains(&json!(["exit_speed", "80 studs/s"])));
    let moved =
        preview(json!({"op": "set", "of": {"category": "flair"}, "values": {"cooldown": 3}}));
    let names: Vec<_> =
        moved["timings"]["moves"].as_array().unwrap().iter().map(|it| &it[0]).collect();
    assert_eq!(names, ["Croqueta", "Elastico", "Roulette"]);
    assert!(club.files() == before);
    assert_eq!(club.control("Shoot", "speed")["value"], 125);
}

#[test]
fn an_edit_begun_before_another_save_joins_it_unless_it_would_replace_it() {
    let club = open();
    let begun = club.view("Shoot")["revision"].clone();
    club.replace(SHOOT, "speed = 125", "speed = 111\nhitbox = 2");
    let saved = club.text(SHOOT);
    for (values, lines) in
        [(json!({"speed": 130}), "speed = 111"), (json!({"hitbox": 3}), "hitbox = 2")]
    {
        let answer = club.edit_at(&begun, &set("Shoot", values), true).unwrap();
        assert_eq!((&answer["outcome"], &answer["lines"]), (&json!("conflict"), &json!([lines])));
    }
    let removal = json!({"op": "remove_move", "name": "Shoot"});
    assert_eq!(club.edit_at(&begun, &removal, true).unwrap()["outcome"], "conflict");
    assert_eq!(club.text(SHOOT), saved);

    club.edit_at(&begun, &set("Shoot", json!({"tap_power": 0.5})), true).unwrap();
    assert_eq!(club.text(SHOOT), saved.replacen("tap_power = 0.8", "tap_power = 0.5", 1));
}

#[test]
fn a_row_that_another_save_has_pushed_down_is_not_mistaken_for_its_neighbour() {
    let club = open();
    club.replace(
        SHOOT,
        "  { at = 0.3, right_leg = [42",
        "  { at = 0.1 },\n  { at = 0.3, right_leg = [42",
    );
    let edit =
        json!({"op": "set_row", "name": "Rabona", "key": "pose", "row": 1, "values": {"at": 0.2}});
    assert_eq!(club.edit_at(&0.into(), &edit, true).unwrap()["outcome"], "conflict");

    // Under headers, the line that is added is the same whichever row gets it.
    let header = "[[moves.Own.pose]]\n";
    let text = format!("[moves.Own]\nkind = \"shot\"\n{header}at = 0.5\n");
    let club = open_on("club", &[("club/movesets/Own.toml", text.as_bytes())]);
    club.replace("club/movesets/Own.toml", header, &format!("{header}at = 0\n{header}"));
    let edit = json!({"op": "set_row", "name": "Own", "key": "pose", "row": 0, "values": {"head": [1, 2]}});
    assert_eq!(club.edit_at(&0.into(), &edit, true).unwrap()["outcome"], "conflict");
}

#[test]
fn undo_keeps_another_programs_save_and_passes_over_a_step_that_it_has_replaced() {
    let club = open();
    let original = club.text(SHOOT);
    club.edit(&set("Bicycle", json!({"speed": 90}))).unwrap();
    club.edit(&set("Shoot", json!({"speed": 130}))).unwrap();
    club.replace(SHOOT, "speed = 130", "speed = 111");
    club.replace(SHOOT, "speed = 90\n", "speed = 90\n# On the next line.\n");
    let original = original.replace("speed = 105\n", "speed = 105\n# On the next line.\n");
    for expected in ["has since been changed", "was passed over"] {
        let refusal = club.ask(json!({"ask": "undo"})).unwrap_err().to_string();
        assert!(refusal.contains(expected) && refusal.contains("Shoot.speed = 130"), "{refusal}");
    }
    club.ask(json!({"ask": "undo"})).unwrap();
    assert_eq!(club.text(SHOOT), original.replace("speed = 125", "speed = 111"));
    club.ask(json!({"ask": "redo"})).unwrap();
    assert_eq!(club.control("Bicycle", "speed")["value"], 90);
}

#[test]
fn the_presses_of_one_gesture_are_undone_together() {
    let club = open();
    let before = club.files();
    for (revision, speed) in [126, 127, 128].into_iter().enumerate() {
        let edit = set("Shoot", json!({"speed": speed}));
        club.ask(json!({"ask": "edit", "edit": edit, "revision": revision, "gesture": "held"}))
            .unwrap();
    }
    club.ask(json!({"ask": "undo"})).unwrap();
    assert!(club.files() == before);
}

#[test]
fn a_file_that_looks_half_saved_is_shown_and_not_replaced() {
    let club = open();
    let text = club.text(SHOOT);
    club.replace(SHOOT, &text[text.find("# Back to goal").unwrap()..], "");
    assert!(club.refusal(&set("Shoot", json!({"speed": 130}))).contains("may still be saving it"));
    assert_eq!(club.edit(&set("Pass", json!({"speed": 70}))).unwrap()["outcome"], "saved");
    club.replace(SHOOT, &club.text(SHOOT), &text);
    assert_eq!(club.edit(&set("Shoot", json!({"speed": 130}))).unwrap()["outcome"], "saved");
}

#[test]
fn one_read_only_file_keeps_all_of_an_edit_and_of_an_undo_from_being_written() {
    let club = open();
    club.edit(&json!({"op": "copy_move", "name": "Shoot", "new": "Second", "input": ""})).unwrap();
    let (before, writable) = (club.files(), club.path(SHOOT).metadata().unwrap().permissions());
    let mut locked = writable.clone();
    locked.set_readonly(true);
    fs::set_permissions(club.path(SHOOT), locked).unwrap();
    let rename = json!({"op": "rename_move", "name": "Shoot", "new": "Strike"});
    assert_eq!(club.refusal(&rename), "`movesets/Shoot.toml` is read-only, so nothing was written");
    assert!(club.ask(json!({"ask": "undo"})).is_err() && club.files() == before);
    fs::set_permissions(club.path(SHOOT), writable).unwrap();
    assert_eq!(club.ask(json!({"ask": "undo"})).unwrap()["outcome"], "saved");
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folder_is_read_and_not_written() {
    let club = open();
    fs::rename(club.path(SHOOT), club.path("elsewhere.toml")).unwrap();
    std::os::unix::fs::symlink(club.path("elsewhere.toml"), club.path(SHOOT)).unwrap();
    assert_eq!(club.control("Shoot", "speed")["value"], 125);
    assert!(
        club.refusal(&set("Shoot", json!({"speed": 130})))
            .contains("leads out of the playbook's folder")
    );
}
