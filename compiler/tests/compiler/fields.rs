//! A team's own fields: how they are declared, set, checked and read back.

use serde_json::{Value, json};
use setpiece_compiler::{Code, Sources, diff, export, schemas_for};
use setpiece_playbook::{FieldValue, Playbook};

use crate::support::{SHOOT, assert_one_error, built, codes, measured, playbook_with};

pub const FIELDS: &str = r#"
[fields.stamina]
type = "number"
description = "What it costs."
min = 0
max = 100
default = 5
better = "lower"

[fields.lockout]
type = "number"
unit = "s"
description = "How long the stick is dead."
default = "100ms"

[fields]
level = { type = "integer", description = "When it unlocks.", min = 1, default = 1 }
ranked = { type = "boolean", description = "Whether ranked play has it.", default = true }
animation = { type = "text", description = "Its asset.", required = false }
rarity = { type = "choice", choices = ["common", "rare"], description = "Its frame.", default = "common" }
combos = { type = "move", list = true, description = "What can follow it.", default = [] }
"#;

fn with_fields(in_move: &str, in_balance: &str) -> Sources {
    let moves = format!("{SHOOT}{in_move}\n");
    playbook_with(&[
        ("fields.toml", FIELDS),
        ("movesets/Attack.toml", &moves),
        ("balance.toml", in_balance),
    ])
}

fn exported(sources: &Sources) -> Value {
    let loaded = Playbook::from_bytes(built(sources).as_bytes()).unwrap();
    serde_json::from_str::<Value>(&export::json(&loaded)).unwrap()["moves"][0]["fields"].take()
}

#[test]
fn every_type_reaches_the_binary_and_the_json() {
    let set = "fields = { stamina = \"2 * 6\", lockout = \"Shoot.duration - 100ms\", level = 3, ranked = false, \
        animation = \"a://\\\"1\\\"\", rarity = \"rare\", combos = [\"shoot\"] }";
    let expected = json!({ "stamina": 12, "lockout": 0.4, "level": 3, "ranked": false,
        "animation": "a://\"1\"", "rarity": "rare", "combos": ["Shoot"] });
    assert_eq!(exported(&with_fields(set, "")), expected);
    assert_eq!(codes(&with_fields(set, "")), []);
}

#[test]
fn a_moves_value_wins_then_its_categorys_then_its_bases_then_the_default() {
    let stamina = |in_move, in_own, in_base| {
        let balance = format!(
            "[categories.shots]\nextends = \"strike\"\nmoves = [\"Shoot\"]\n{in_own}\n\
            [categories.strike]\ncooldown = 1\nduration = 1\nfrequency = 8\n{in_base}\n"
        );
        let playbook = built(&with_fields(in_move, &balance));
        playbook.moves()[0].fields.get("stamina").and_then(FieldValue::as_number).unwrap()
    };
    let [none, two, three] = ["fields.stamina = 0", "fields.stamina = 2", "fields.stamina = 3"];
    let found = [
        stamina(none, two, three),
        stamina("", two, three),
        stamina("", "", three),
        stamina("", "", ""),
    ];
    assert_eq!(found, [0.0, 2.0, 3.0, 5.0]);
}

#[test]
fn a_wrong_value_is_one_error_on_its_line() {
    for (line, code, words) in [
        ("stamina = 101", Code::OutOfRange, "100"),
        ("stamina = true", Code::WrongType, "number"),
        ("stamina = \"Shoot.fields.stamina\"", Code::Cycle, "Shoot.fields.stamina"),
        ("lockout = \"3 m\"", Code::WrongUnit, ""),
        ("level = 1.5", Code::WrongType, "whole"),
        ("ranked = 1", Code::WrongType, "true"),
        ("animation = 5", Code::WrongType, "text"),
        ("rarity = \"rar\"", Code::UnknownChoice, "`rare`"),
        ("combos = [\"Shot\"]", Code::UnknownMove, "`Shoot`"),
        ("stamna = 1", Code::UnknownField, "`stamina`"),
    ] {
        let sources = with_fields(&format!("fields.{line}"), "");
        assert_one_error(&sources, code, words);
        let at = setpiece_compiler::compile(&sources).diagnostics.remove(0).at;
        assert_eq!((&*at.file, at.line), ("movesets/Attack.toml", 4), "{line}");
    }
}

#[test]
fn a_wrong_declaration_is_one_error() {
    for (keys, code, words) in [
        ("type = \"number\"\ndefault = 1", Code::MissingKey, "description"),
        ("type = \"numbr\"\ndescription = \"A.\"\ndefault = 1", Code::UnknownChoice, "`number`"),
        ("type = \"number\"\ndescription = \"A.\"\nrequired = true", Code::MissingKey, "Shoot"),
        ("type = \"number\"\ndescription = \"A.\"", Code::MissingKey, ""),
        ("type = \"number\"\ndescription = \"A.\"\nmax = 1\ndefault = 2", Code::OutOfRange, ""),
        (
            "type = \"number\"\ndescription = \"A.\"\nmin = 2\nmax = 1\nrequired = false",
            Code::Inconsistent,
            "",
        ),
        (
            "type = \"choice\"\ndescription = \"A.\"\nrequired = false",
            Code::Inconsistent,
            "choices",
        ),
    ] {
        assert_one_error(
            &playbook_with(&[("fields.toml", &format!("[fields.cost]\n{keys}\n"))]),
            code,
            words,
        );
    }
}

#[test]
fn a_change_of_a_field_shows_in_the_diff_and_fails_the_lock() {
    let [old, new] = ["", "fields.stamina = 7"].map(|line| measured(&with_fields(line, ""), 1));
    assert_eq!(diff(&old, &new).to_string(), "Shoot: fields.stamina 5 → 7\n");
    assert_eq!(old.check_snapshot(Some(old.snapshot().as_bytes())), []);
    let stale = new.check_snapshot(Some(old.snapshot().as_bytes()));
    assert_eq!((stale[0].code, stale[0].at.line), (Code::StaleSnapshot, 4));
}

#[test]
fn a_playbooks_schema_knows_its_fields() {
    let schemas = schemas_for(&built(&with_fields("", "")), false);
    let schema = schemas.iter().find(|it| it.file_name.starts_with("moveset")).unwrap();
    let validator = jsonschema::draft7::new(&serde_json::from_str(&schema.text).unwrap()).unwrap();
    let accepts = |fields| {
        validator.is_valid(&json!({ "moves": { "A": { "kind": "shot", "fields": fields } } }))
    };
    assert!(accepts(json!({ "stamina": 3, "lockout": "2s", "rarity": "rare", "combos": ["A"] })));
    for wrong in [
        json!({ "stamna": 3 }),
        json!({ "stamina": 101 }),
        json!({ "rarity": "epic" }),
        json!({ "combos": 1 }),
    ] {
        assert!(!accepts(wrong.clone()), "{wrong}");
    }
}
