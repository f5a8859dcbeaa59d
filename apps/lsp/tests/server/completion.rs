//! What is offered at the cursor, and that the compiler accepts all of it.

use serde_json::{Value as Json, json};
use setpiece_playbook::{Kind, Named};

use crate::editor::{BALANCE, CURSOR, EXTRA, Editor, FIELDS, edited};

const RULES: &str = "club/rules.toml";
const EXPECT: &str = "club/expect.toml";

fn editor() -> Editor {
    let odd = "[moves.\"Top Bins\"]\nexternal = true\n";
    let mut editor = Editor::with(&[("club/fields.toml", FIELDS), ("club/movesets/Odd.toml", odd)]);
    editor.write(
        BALANCE,
        &editor.text(BALANCE).replace("\"SoleStop\", ", "\"SoleStop\", \"Top Bins\", "),
    );
    editor.poll();
    editor
}

/// Each offer's label, and the file's text once it is taken.
fn offers(editor: &mut Editor, file: &str, marked: &str) -> Vec<(String, String)> {
    let place = editor.set(file, marked);
    let (found, text) = (editor.ask("completion", &place, json!({})), editor.text(file));
    let offer = |it: &Json| {
        (it["label"].as_str().unwrap().to_owned(), edited(&text, &[it["textEdit"].clone()]))
    };
    found.as_array().into_iter().flatten().map(offer).collect()
}

#[test]
fn each_place_offers_what_belongs_there_and_nothing_that_does_not() {
    let (shot, tackle) = ("[moves.A]\nkind = \"shot\"\n", "[moves.A]\nkind = \"tackle\"\n");
    let mut editor = editor();
    let balance = editor.text(BALANCE);
    let own = format!("{balance}\n[frequencies]\n");
    let listing = format!("{balance}\n[categories.own]\n");
    for (file, above, typed, label, taken, absent) in [
        (EXTRA, shot, "‸", "tap_power", "tap_power = ", "kind"),
        (EXTRA, tackle, "hit‸ = 2", "hitbox", "hitbox = 2", "tap_power"),
        (EXTRA, "[moves.A]\n", "k‸", "kind", "kind = ", "tap_power"),
        (EXTRA, "[moves.A]\n", "kind = ‸", "volley", "kind = \"volley\"", "Shoot"),
        (EXTRA, "[moves.A]\n", "kind = 'vo‸ey' # é", "volley", "kind = 'volley' # é", "true"),
        (
            EXTRA,
            shot,
            "limbs = [\"head\", \"‸\"]",
            "torso",
            "limbs = [\"head\", \"torso\"]",
            "head",
        ),
        (EXTRA, shot, "limbs = ‸", "head", "limbs = [\"head\"]", "shot"),
        (EXTRA, shot, "external = ‸", "true", "external = true", "shot"),
        (EXTRA, shot, "input = \"Shift+Mo‸\"", "MouseLeft", "input = \"Shift+MouseLeft\"", "shot"),
        (EXTRA, shot, "pose = [{ at = 0, ‸ }]", "head", "pose = [{ at = 0, head =  }]", "at"),
        (EXTRA, shot, "[[moves.A.‸]]", "pose", "[[moves.A.pose]]", "speed"),
        (EXTRA, shot, "speed = \"30 m/‸\"", "m/s", "speed = \"30 m/s\"", "light"),
        (EXTRA, shot, "speed = \"30 k‸m/h / 2\"", "mph", "speed = \"30 mph / 2\"", "light"),
        (EXTRA, shot, "limbs = [\"to‸, \"head\"]", "torso", "limbs = [\"torso, \"head\"]", "shot"),
        (EXTRA, shot, "fields.‸", "stamina", "fields.stamina = ", "speed"),
        (EXTRA, shot, "speed = \"90 k‸\"", "km/h", "speed = \"90 km/h\"", "ms"),
        (
            EXTRA,
            shot,
            "speed = \"body.‸ * 2\"",
            "run_speed",
            "speed = \"body.run_speed * 2\"",
            "cooldown",
        ),
        (EXTRA, shot, "speed = \"2 * Pass.sp‸", "speed", "speed = \"2 * Pass.speed", "run_speed"),
        (
            EXTRA,
            shot,
            "fields.stamina = \"Pass.fields.‸\"",
            "stamina",
            "fields.stamina = \"Pass.fields.stamina\"",
            "speed",
        ),
        (BALANCE, &own, "Sho‸", "Top Bins", "\"Top Bins\" = ", "light"),
        (BALANCE, &own, "Shoot = \"(1 + To‸\"", "Top Bins", "Shoot = \"(1 + 'Top Bins'\"", "Hz"),
        (BALANCE, &own, "Shoot = \"'Top ‸\"", "Top Bins", "Shoot = \"'Top Bins'\"", "light"),
        (
            BALANCE,
            &own,
            "Shoot = \"'Top Bins'.‸\"",
            "frequency",
            "Shoot = \"'Top Bins'.frequency\"",
            "speed",
        ),
        (BALANCE, &own, "Shoot = \"4.5H‸\"", "Hz", "Shoot = \"4.5Hz\"", "light"),
        (BALANCE, &listing, "extends = \"‸\"", "flair", "extends = \"flair\"", "own"),
        (
            BALANCE,
            &listing,
            "moves = [\n  \"Pass\",\n  ‸\n]",
            "Shoot",
            "moves = [\n  \"Pass\",\n  \"Shoot\"\n]",
            "Pass",
        ),
        (RULES, "", "[‸]", "ball", "[ball]", "gravity"),
        (EXPECT, "", "[moves.‸]", "Rainbow", "[moves.Rainbow]", "light"),
        (EXPECT, "[match]\n", "goals = { ‸ }", "min", "goals = { min =  }", "goals"),
    ] {
        let found = offers(&mut editor, file, &format!("{above}{typed}"));
        assert!(
            found.contains(&(label.to_owned(), format!("{above}{taken}"))),
            "{typed}: {:?}",
            found.iter().find(|it| it.0 == label)
        );
        assert!(found.iter().all(|it| it.0 != absent), "{typed}");
        editor.close(file);
    }
    for typed in [
        "# ‸",
        "speed = 1 # k‸",
        "speed = \"12‸\"",
        "speed = \"1.‸\"",
        "speed = \"body.run_speed ‸\"",
        "nothing.‸",
        "sound = \"kick\"‸",
        "speed = \"1\"dri‸\"2\"",
    ] {
        assert_eq!(offers(&mut editor, EXTRA, &format!("{shot}{typed}")), [], "{typed}");
    }
}

#[test]
fn the_compiler_knows_every_key_word_and_unit_that_is_offered() {
    let mut editor = editor();
    let mut assert_known = |marked: String, finished: &dyn Fn(String) -> String| {
        let found = offers(&mut editor, EXTRA, &marked);
        assert!(!found.is_empty(), "{marked}");
        for (_, text) in found {
            editor.set(EXTRA, &finished(text));
            let is_wrong = |it: &String| {
                ["unknown-", "other-kind", "bad-formula", "syntax"]
                    .iter()
                    .any(|code| it.contains(code))
            };
            assert!(
                !editor.problems().iter().any(is_wrong),
                "{}\n{:?}",
                editor.text(EXTRA),
                editor.problems()
            );
        }
    };
    for kind in [Kind::Shot, Kind::Skill, Kind::Dive] {
        let with_value =
            |text: String| if text.ends_with("= ") { text + "[]" } else { text + " = {}" };
        assert_known(format!("[moves.A]\nkind = \"{}\"\n{CURSOR}", kind.name()), &with_value);
    }
    for typed in ["Shoot.‸", "keeper.‸", "'Dribble'.‸", "dribble.‸", "3 ‸"] {
        assert_known(format!("[moves.A]\nkind = \"shot\"\nspeed = \"{typed}\""), &|text| text);
    }
}
