//! Timing reaches moves from their categories, in the minimal playbook and in the shipped one.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::Value;
use setpiece_compiler::{Sources, compile, export};
use setpiece_playbook::{Category, Kind, Micros, Named, Playbook};

use crate::support::{built, built_from, minimal, named, playbook_with, rendered};

fn exported(playbook: &Playbook) -> Value {
    serde_json::from_str(&export::json(playbook)).unwrap()
}

#[test]
fn the_minimal_playbook_resolves_to_its_expected_json() {
    let expected: Value =
        serde_json::from_str(include_str!("../fixtures/minimal.expected.json")).unwrap();
    let found = exported(&built_from(minimal()));
    let [expected, found] = [&expected, &found].map(|it| it["moves"].as_array().unwrap());
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&found[key], value, "{}.{key}", expected["name"]);
        }
    }
}

#[test]
fn one_line_changes_a_category_and_its_formulas_and_nothing_else() {
    let mut files = minimal();
    let more = "[moves.ChopLeft]\nkind = \"knock\"\n[moves.DragBack]\nkind = \"knock\"\n";
    files.insert("movesets/more.toml".to_owned(), more.to_owned());
    files.entry("balance.toml".to_owned()).and_modify(|text| {
        *text = text.replace("\"Rainbow\"]", "\"Rainbow\", \"ChopLeft\", \"DragBack\"]");
        *text += "DragBack = \"400ms\"\nPass = \"Rainbow.cooldown / 2\"\n";
    });
    let before = built_from(files.clone());
    files
        .entry("balance.toml".to_owned())
        .and_modify(|text| *text = text.replace("cooldown = \"400ms\"", "cooldown = \"350ms\""));
    let after = built_from(files);

    let mut expected = before.moves().to_vec();
    for (name, micros) in
        [("ChopLeft", 350_000), ("ChopRight", 350_000), ("Rainbow", 1_050_000), ("Pass", 525_000)]
    {
        expected[usize::from(before.find(name).unwrap().0)].timing.cooldown = Micros(micros);
    }
    assert_eq!(after.moves(), expected);
    assert_eq!(after.rules(), before.rules());
    let changed = Category::ALL.iter().filter(|&&it| before.timing(it) != after.timing(it));
    assert_eq!(changed.collect::<Vec<_>>(), [&Category::Dribble]);
}

#[test]
fn zero_is_a_cooldown_and_names_match_in_any_case() {
    let head = "[categories.strike]\ncooldown = 1\nduration = 1\nfrequency = 5\n\
                moves = [\"SHOOT\", \"ÉLAN\"]\n[cooldowns]\nshoot = 0";
    let decomposed = "[moves.\"e\u{301}lan\"]\nkind = \"feint\"";
    let playbook =
        built(&playbook_with(&[("balance.toml", head), ("movesets/B.toml", decomposed)]));
    let shoot = named(&playbook, "Shoot");
    assert_eq!((shoot.timing.cooldown, shoot.overridden), (Micros(0), true));
    assert!(playbook.moves().iter().all(|each| each.category == Category::Strike));
}

#[test]
fn the_shipped_playbook_is_complete_and_has_no_warnings() {
    let compilation = compile(&Sources::builtin());
    assert_eq!(rendered(&compilation), "");
    let playbook = compilation.playbook.unwrap();
    let moves = playbook.moves();
    assert!(moves.len() >= 50);
    assert_eq!(playbook.movesets(), ["Dribble", "Keeper", "Long", "Pass", "Shoot", "Tackle"]);
    assert_eq!(moves.iter().map(|it| it.kind()).collect::<BTreeSet<_>>().len(), Kind::ALL.len());
    assert_eq!(moves.iter().map(|it| it.category).collect::<BTreeSet<_>>().len(), Category::COUNT);
}

#[test]
fn the_shipped_playbook_resolves_as_it_did() {
    let json = exported(&built(&Sources::builtin()));
    let sections = json["rules"].as_object().unwrap().iter().map(|(name, it)| (name.as_str(), it));
    let moves =
        json["moves"].as_array().unwrap().iter().map(|it| (it["name"].as_str().unwrap(), it));
    let mut text = String::new();
    for (name, values) in moves.chain(sections) {
        writeln!(text, "[{name}]").unwrap();
        for (key, value) in values.as_object().unwrap().iter().filter(|(key, _)| *key != "name") {
            writeln!(text, "  {key} = {value}").unwrap();
        }
    }
    insta::assert_snapshot!("shipped", text);
}

#[test]
fn no_exported_field_hides_a_key() {
    for &kind in Kind::ALL {
        let text = format!("[moves.Shoot]\nkind = \"{kind}\"");
        let json = exported(&built(&playbook_with(&[("movesets/Attack.toml", &text)])));
        let keys = setpiece_playbook::settings::KeyTable::keys(&kind.form()).len()
            + kind.action().table().keys().len();
        // Five names, seven values of timing, three overrides' marks, three phases, and
        // `external`, `formerly` and `fields`.
        assert_eq!(json["moves"][0].as_object().unwrap().len(), keys + 21, "{kind}");
    }
}
