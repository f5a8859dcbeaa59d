//! Fixes and renames, carried out by the editor.

use serde_json::{Value as Json, json};

use crate::editor::{BALANCE, EXTRA, Editor, FIELDS, SHOOT};

const NONE: [&str; 0] = [];
const VARIANT: &str = "cup/variant.toml";

#[track_caller]
fn fix(editor: &mut Editor, place: &Json, title: &str) {
    let actions = editor.ask("codeAction", place, json!({ "context": { "diagnostics": [] } }));
    let action = actions.as_array().unwrap().iter().find(|it| it["title"] == title);
    editor.apply(&action.unwrap_or_else(|| panic!("{actions:#}"))["edit"]);
    assert_eq!(editor.problems(), NONE);
}

fn rename(editor: &mut Editor, place: &Json, name: &str) -> Result<(), String> {
    let edit = editor.try_ask("textDocument/rename", place, json!({ "newName": name }))?;
    editor.apply(&edit);
    assert_eq!(editor.problems(), NONE);
    Ok(())
}

#[test]
fn a_fix_respells_lists_a_move_or_moves_a_time_and_keeps_line_ends() {
    let mut editor = Editor::with(&[]);
    let (shoot, balance) = (editor.text(SHOOT), editor.text(BALANCE).replace('\n', "\r\n"));
    editor.write(BALANCE, &format!("\u{feff}{balance}"));
    let place = editor.edit(SHOOT, "kind = \"curl\"", "‸kind = \"crul\"");
    fix(&mut editor, &place, "Change to `curl`");
    assert_eq!(editor.text(SHOOT), shoot);

    let place = editor.set(EXTRA, "[moves.‸Screamer]\nkind = \"volley\"\ninput = \"E\"\n");
    fix(&mut editor, &place, "List `Screamer` in `strike`");
    let place = editor.edit(EXTRA, "input", "‸frequency = \"9Hz\"\ninput");
    fix(&mut editor, &place, "Give `Screamer` this frequency in balance.toml");
    let listed = balance.replace("\"Scorpion\",\r\n]", "\"Scorpion\",\r\n  \"Screamer\",\r\n]");
    assert_eq!(editor.text(BALANCE), listed + "\r\n[frequencies]\r\nScreamer = \"9Hz\"\r\n");
}

#[test]
fn a_fix_in_a_variant_makes_the_file_that_it_needs() {
    let mut editor =
        Editor::with(&[(VARIANT, "extends = \"../club\"\n"), ("cup/movesets/Shoot.toml", "")]);
    let place = editor.set("cup/movesets/Shoot.toml", "[moves.shoot]\n‸cooldown = 2\n");
    fix(&mut editor, &place, "Give `Shoot` this cooldown in balance.toml");
    assert_eq!(editor.text("cup/balance.toml"), "[cooldowns]\nShoot = 2\n");
}

#[test]
fn all_of_a_files_certain_fixes_are_one_action() {
    let mut editor = Editor::with(&[]);
    let clean = editor.text(SHOOT);
    let place =
        editor.set(SHOOT, &clean.replace("speed =", "Speed =").replace("\"shot\"", "\"Shot\""));
    let context = json!({ "context": { "diagnostics": [], "only": ["source.fixAll"] } });
    let actions = editor.ask("codeAction", &place, context);
    let [action] = &actions.as_array().unwrap()[..] else { panic!("{actions:#}") };
    editor.apply(&action["edit"]);
    assert_eq!(editor.text(SHOOT), clean);
}

#[test]
fn a_move_is_renamed_in_its_playbook_and_its_variants_from_any_of_them() {
    let mut editor = Editor::with(&[
        (VARIANT, "extends = \"../club\"\n"),
        ("cup/balance.toml", "[cooldowns]\nShoot = \"Finesse.cooldown * 2\"\n"),
        ("cup/movesets/Shoot.toml", "[moves.Finesse]\nspeed = 90\n"),
    ]);
    editor.write("bare/variant.toml", "extends = \"../club\"\nremove = [\"finesse\"]\n");
    let place = editor.at("cup/balance.toml", "Fin‸esse");
    assert_eq!(editor.ask("prepareRename", &place, json!({}))["placeholder"], "Finesse");
    rename(&mut editor, &place, "Top Bins 🥅").unwrap();
    assert!(editor.text(SHOOT).contains("[moves.\"Top Bins 🥅\"]"));
    assert!(editor.text(SHOOT).contains("formerly = [\"Finesse\"]"));
    assert!(editor.text(BALANCE).contains("\"PowerShot\", \"Top Bins 🥅\", "));
    assert_eq!(
        editor.text("cup/balance.toml"),
        "[cooldowns]\nShoot = \"'Top Bins 🥅'.cooldown * 2\"\n"
    );
    assert_eq!(editor.text("cup/movesets/Shoot.toml"), "[moves.\"Top Bins 🥅\"]\nspeed = 90\n");
    assert!(editor.text("bare/variant.toml").ends_with("remove = [\"Top Bins 🥅\"]\n"));
}

#[test]
fn a_teams_own_category_and_field_are_renamed_in_keys_and_formulas() {
    let extra =
        "[moves.A]\nkind = \"pass\"\ninput = \"E\"\nfields.stamina = \"own.fields.stamina * 2\"\n";
    let mut editor = Editor::with(&[("club/fields.toml", FIELDS), (EXTRA, extra)]);
    let own = "[categories.own]\nextends = \"signature\"\nmoves = [\"A\"]\nfields = { stamina = 7 }\n\n[cooldowns]";
    editor.edit(BALANCE, "\n[cooldowns]", &format!("\n{own}"));
    let place = editor.at(EXTRA, "own.fields.sta‸mina");
    rename(&mut editor, &place, "effort").unwrap();
    let place = editor.at(BALANCE, "[categories.own‸]");
    for (name, why) in [("two words", "letters, digits"), ("light", "taken")] {
        assert!(rename(&mut editor, &place, name).unwrap_err().contains(why));
    }
    rename(&mut editor, &place, "ours").unwrap();
    assert!(editor.text(EXTRA).ends_with("fields.effort = \"ours.fields.effort * 2\"\n"));
    assert!(editor.text("club/fields.toml").starts_with("[fields.effort]"));
}

#[test]
fn a_rename_that_cannot_be_made_says_why() {
    let own = ("cup/movesets/Own.toml", "[moves.Screamer]\nexternal = true\n");
    let mut editor = Editor::with(&[(VARIANT, "extends = \"../club\"\n"), own]);
    let place = editor.at(SHOOT, "[moves.‸Finesse]");
    for (name, why) in
        [("Trivela", "there is a move `Trivela`"), ("Screamer", "the variant `cup` has that name")]
    {
        let refusal = rename(&mut editor, &place, name).unwrap_err();
        assert!(refusal.contains(why), "{refusal}");
    }
    let place = editor.at(BALANCE, "[categories.‸light]");
    assert!(rename(&mut editor, &place, "soft").unwrap_err().contains("of your own"));
    let place =
        editor.edit(SHOOT, "[moves.Finesse]\nkind = \"curl\"", "[moves.‸Finesse]\nkind = 1");
    assert!(
        rename(&mut editor, &place, "Curler")
            .unwrap_err()
            .contains("errors, the first at movesets/Shoot.toml:49")
    );
}

#[test]
fn a_rename_is_refused_if_a_variant_would_change_in_silence() {
    let own = "[categories.big]\nextends = \"flair\"\n[cooldowns]\nShoot = \"mine.cooldown\"\n";
    let extra = ("cup/movesets/Shoot.toml", "[moves.Extra]\nkind = \"shot\"\n");
    let mut editor =
        Editor::with(&[(VARIANT, "extends = \"../club\"\n"), extra, ("cup/balance.toml", own)]);
    let category = editor.edit(
        BALANCE,
        "\n[cooldowns]",
        "\n[categories.‸mine]\nextends = \"flair\"\n[cooldowns]",
    );
    let of_move = editor.at(SHOOT, "[moves.‸Trivela]");
    for (place, name) in [(&category, "big"), (&of_move, "extra")] {
        assert!(rename(&mut editor, place, name).unwrap_err().contains("has that name already"));
    }
    assert!(rename(&mut editor, &of_move, " ").unwrap_err().contains("blank"));
    editor.edit("cup/balance.toml", "cooldown\"", "cooldown");
    assert!(rename(&mut editor, &category, "ours").unwrap_err().contains("`cup` has errors"));
}

#[test]
#[cfg(unix)]
fn a_file_that_two_playbooks_link_to_is_edited_once() {
    let mut editor = Editor::with(&[(VARIANT, "extends = \"../club\"\n")]);
    std::os::unix::fs::symlink("../club/balance.toml", editor.path("cup/balance.toml")).unwrap();
    let place = editor.at(SHOOT, "[moves.‸Trivela]");
    let edit = editor.ask("rename", &place, json!({ "newName": "Trivela2" }));
    assert_eq!(edit["documentChanges"].as_array().unwrap().len(), 2, "{edit}");
}
