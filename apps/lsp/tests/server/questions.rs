//! Hints, hovers, definitions, references and symbols.

use serde_json::{Value as Json, json};

use crate::editor::{BALANCE, EXTRA, Editor, FIELDS, SHOOT, offset};

/// The file's text, with each hint in its place between `«` and `»`.
fn hinted(editor: &mut Editor, file: &str, text: &str) -> String {
    let place = editor.set(file, text);
    let whole =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9999, "character": 0 } });
    let hints = editor.ask("inlayHint", &place, json!({ "range": whole }));
    hints.as_array().unwrap().iter().rev().fold(text.to_owned(), |mut shown, hint| {
        shown.insert_str(
            offset(text, &hint["position"]),
            &format!("«{}»", hint["label"].as_str().unwrap()),
        );
        shown
    })
}

fn hover(editor: &mut Editor, file: &str, marked: &str) -> String {
    let place = editor.at(file, marked);
    editor.ask("hover", &place, json!({}))["contents"]["value"].as_str().unwrap().to_owned()
}

/// `FILE:LINE TEXT`.
fn located(editor: &Editor, location: &Json) -> String {
    let (file, range) = (editor.file(&location["uri"]), &location["range"]);
    format!(
        "{file}:{} {}",
        range["start"]["line"].as_u64().unwrap() + 1,
        editor.slice(&file, range)
    )
}

#[test]
fn hints_give_a_moves_timing_a_formulas_value_and_a_times_ticks_even_beside_an_error() {
    let mut editor = Editor::with(&[("club/fields.toml", FIELDS)]);
    let expected = r#"
[moves."Pelé 🥅"]«light: 250ms cooldown, 200ms, 8Hz» # é
kind = "shot"
speed = "body.run_speed * 5"«= 90 studs/s»
lunge = "9 km/h"«= 8.93 studs/s»
spread = "4 deg"
windup = "25%"«3 ticks»
fields.stamina = "2 * 3"«= 6»
pose = [{ at = 0 }, { at = "1 / 4"«= 0.25» }]
nonsense = 1
"#;
    let plain = |hinted: &str| hinted.split(['«', '»']).step_by(2).collect::<String>();
    assert_eq!(hinted(&mut editor, EXTRA, &plain(expected)), expected);

    let own = "[frequencies]\nPoke = 9\n[categories.own]\nextends = \"light\"\nduration = \"21 ticks\"«350 ms»\nshared_cooldown = 0.5«30 ticks»\n\
               cooldown = \"own.duration * 2\"«= 700 ms (42 ticks)»\n";
    let balance = editor.text(BALANCE) + &plain(own);
    assert!(hinted(&mut editor, BALANCE, &balance).ends_with(own));
    let defend = "club/movesets/Tackle.toml";
    let text = editor.text(defend);
    let hint = "[moves.Poke]«challenge: 1.4s shared cooldown, 600ms, 9Hz»";
    assert!(
        hinted(&mut editor, defend, &text).contains(hint),
        "{}",
        hinted(&mut editor, defend, &text)
    );
}

#[test]
fn a_hover_has_the_meaning_the_range_the_origin_and_the_frame_data() {
    let mut editor = Editor::with(&[]);
    for (file, marked, wanted) in [
        (
            SHOOT,
            "[moves.‸Shoot]",
            &[
                "(shot)",
                "cooldown: `500 ms (30 ticks)`, from `signature.cooldown`",
                "balance.toml#L22>",
                "Frame data",
                "exit speed: ",
            ][..],
        ),
        (
            SHOOT,
            "‸speed = 125",
            &[
                "`Shoot.speed`** = `125 studs/s`",
                "From 0 to ",
                "The default is",
                "`movesets/Shoot.toml:11`",
            ],
        ),
        (SHOOT, "kind = \"‸curl\"", &["`Finesse.kind`"]),
        (SHOOT, "{ ‸at = 0", &["From 0 to 1"]),
        (BALANCE, "\"challenge.cool‸down\"", &["`challenge.cooldown`** = `1400 ms (84 ticks)`"]),
        (BALANCE, "‸shared_cooldown = ", &["- `challenge.cooldown`: `1400 ms (84 ticks)`"]),
        (BALANCE, "[categories.‸dribble]", &["duration: `250 ms (15 ticks)`", "`Dribble`"]),
    ] {
        let text = hover(&mut editor, file, marked);
        assert!(wanted.iter().all(|it| text.contains(it)), "{marked}\n{text}");
    }
}

#[test]
fn a_teams_own_words_stay_text_in_a_hover() {
    let fields = FIELDS.replace("What it costs.", "![a](http://localhost/a) `b`");
    let mut editor = Editor::with(&[("club/fields.toml", &fields)]);
    editor.set(EXTRA, "[moves.\"[x](y)\"]\nexternal = true\nfields.stamina = 1\n");
    assert!(hover(&mut editor, EXTRA, "[x]‸(y)").starts_with("**`[x](y)`**"));
    assert!(
        hover(&mut editor, EXTRA, "‸stamina").contains("\n`` ![a](http://localhost/a) `b` ``\n")
    );
}

#[test]
fn a_name_leads_to_its_definition_and_to_its_uses_in_variants_too() {
    let own = ("cup/balance.toml", "[cooldowns]\nShoot = \"Finesse.duration\"\n");
    let mut editor = Editor::with(&[("cup/variant.toml", "extends = \"../club\""), own]);
    for (marked, expected) in [
        ("Finesse‸.", "club/movesets/Shoot.toml:48 Finesse"),
        ("dur‸ation", "club/balance.toml:34 duration"),
    ] {
        let place = editor.at(own.0, marked);
        let found = editor.ask("definition", &place, json!({}));
        assert_eq!(located(&editor, &found), expected);
    }
    let place = editor.at(SHOOT, "[moves.‸Finesse]");
    let found =
        editor.ask("references", &place, json!({ "context": { "includeDeclaration": false } }));
    let found: Vec<_> = found.as_array().unwrap().iter().map(|it| located(&editor, it)).collect();
    assert_eq!(found, ["club/balance.toml:37 \"Finesse\"", "cup/balance.toml:2 Finesse"]);
}

#[test]
fn symbols_list_a_files_tables_and_find_a_name_in_any_playbook() {
    let mut editor = Editor::with(&[]);
    let text =
        "[moves.A]\nkind = \"pass\"\n[[moves.A.pose]]\nat = 0\n\n[moves.\"B c\"]\nexternal = true";
    let place = editor.set(EXTRA, text);
    let found = editor.ask("documentSymbol", &place, json!({}));
    let [first, second] = &found.as_array().unwrap()[..] else { panic!("{found}") };
    assert_eq!([&first["name"], &first["detail"], &second["name"]], ["A", "pass", "B c"]);
    assert_eq!(Some(&*editor.slice(EXTRA, &first["range"])), text.split("\n\n").next());
    let found =
        editor.try_ask("workspace/symbol", &json!({ "query": "pwrsh" }), json!({})).unwrap();
    assert_eq!(located(&editor, &found[0]["location"]), "club/movesets/Shoot.toml:16 PowerShot");
}
