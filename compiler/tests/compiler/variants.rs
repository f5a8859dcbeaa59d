//! A variant is its parent with some edits, and compiles as a copy with those edits would.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use setpiece_compiler::{Code, Sources, compile};
use toml::{Table, Value};
use toml_writer::{ToTomlKey, ToTomlValue};

use crate::fields::FIELDS;
use crate::support::{
    assert_one_error, built, codes, named, playbook_with, rendered, shipped, variant_of,
};

/// Parsed files, by path.
type Folder = std::collections::BTreeMap<String, Table>;

fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => text.to_toml_value(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_toml_value(),
        Value::Boolean(switch) => switch.to_string(),
        Value::Datetime(when) => when.to_string(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Table(table) => format!("{{ {} }}", pairs(table).join(", ")),
    }
}

fn pairs(table: &Table) -> Vec<String> {
    table.iter().map(|(key, value)| format!("{} = {}", key.to_toml_key(), inline(value))).collect()
}

fn sources(folder: &Folder) -> Sources {
    folder.iter().map(|(path, table)| (path, pairs(table).join("\n"))).collect()
}

fn table<'a>(folder: &'a mut Folder, file: &str, path: &[&str]) -> &'a mut Table {
    path.iter().fold(folder.entry(file.to_owned()).or_default(), |table, key| {
        table.entry(*key).or_insert(Table::new().into()).as_table_mut().unwrap()
    })
}

/// Makes one edit both to a whole `copy` and to the `child` that holds only differences.
fn edit(
    copy: &mut Folder,
    child: &mut Folder,
    (sort, which, other, number): (u8, Index, Index, u8),
) {
    let in_movesets = copy.iter().filter(|it| it.0.starts_with("movesets/"));
    let moves = in_movesets.flat_map(|(file, it)| {
        it["moves"].as_table().unwrap().keys().map(move |name| (file.clone(), name.clone()))
    });
    let (file, name) = which.get(&moves.collect::<Vec<_>>()).clone();
    let categories: Vec<_> = table(copy, "balance.toml", &["categories"]).keys().cloned().collect();
    let category = other.get(&categories).as_str();
    let unlist = |folder: &mut Folder| {
        for (_, each) in table(folder, "balance.toml", &["categories"]) {
            let list = each.get_mut("moves").and_then(Value::as_array_mut);
            list.into_iter().for_each(|list| list.retain(|it| it.as_str() != Some(&name)));
        }
    };
    let is_in_a_formula = pairs(&copy["balance.toml"]).concat().contains(&format!("\"{name}."));
    let (own, new) = (format!("own{number}"), format!("New{number}"));
    for (is_child, folder) in [(false, copy), (true, child)] {
        let mut set = |file: &str, path: &[&str], key: &str, value: &str| {
            table(folder, file, path).insert(key.to_owned(), value.parse().unwrap());
        };
        match sort {
            0 => set("balance.toml", &["categories", category], "cooldown", &format!("{number}")),
            1 => set(
                "balance.toml",
                &["categories", category],
                "duration",
                &format!("\"{}ms\"", 700 + u32::from(number)),
            ),
            2 => set(
                "balance.toml",
                &["cooldowns"],
                &name,
                &format!("\"{category}.cooldown * {number}\""),
            ),
            3 => set("balance.toml", &["durations"], &name, "\"light.duration + 1s\""),
            4 => set("balance.toml", &["frequencies"], &name, &format!("{}", 5 + number)),
            5 => set(
                "balance.toml",
                &["categories", category, "fields"],
                "stamina",
                &format!("{number}"),
            ),
            6 => set("balance.toml", &["categories", &own], "extends", "\"flair\""),
            7 => set(&file, &["moves", &name], "lunge", &format!("\"body.run_speed * {number}%\"")),
            8 => set(
                &file,
                &["moves", &name],
                "pose",
                &format!("[{{ at = 0, head = [{number}, 0] }}]"),
            ),
            9 => set(&file, &["moves", &name, "fields"], "level", &format!("{}", 1 + number)),
            10 => set("rules.toml", &["body"], "run_speed", &format!("{}", 10 + number)),
            11 => set("fields.toml", &["fields", "stamina"], "default", &format!("{number}")),
            12 => set("movesets/Extra.toml", &["moves", &new], "kind", "\"trap\""),
            13 => {
                unlist(folder);
                let list = table(folder, "balance.toml", &["categories", category]).entry("moves");
                list.or_insert(Value::Array(vec![]))
                    .as_array_mut()
                    .unwrap()
                    .push(name.clone().into());
            }
            // The parent may lack the first sort, and a formula needs the second.
            _ if name.starts_with("New") || is_in_a_formula => {}
            _ => {
                unlist(folder);
                table(folder, &file, &["moves"]).remove(&name);
                for overrides in ["cooldowns", "durations", "frequencies"] {
                    table(folder, "balance.toml", &[overrides]).remove(&name);
                }
                if is_child {
                    let list = table(folder, "variant.toml", &[]).entry("remove");
                    list.or_insert(Value::Array(vec![]))
                        .as_array_mut()
                        .unwrap()
                        .push(name.clone().into());
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_chain_of_variants_has_the_bytes_of_a_copy_with_the_same_edits(
        layers in prop::collection::vec(prop::collection::vec((0..15u8, any::<Index>(), any::<Index>(), 0..6u8), 0..10), 1..4),
    ) {
        let files = shipped().into_iter().chain([("fields.toml".to_owned(), FIELDS.to_owned())]);
        let mut copy: Folder = files.map(|(path, text)| (path, text.parse().unwrap())).collect();
        copy.remove("expect.toml");
        let mut variant = sources(&copy);
        for (at, edits) in layers.into_iter().enumerate() {
            let mut child = Folder::new();
            table(&mut child, "variant.toml", &[]).insert("extends".to_owned(), format!("../layer{at}").into());
            edits.into_iter().for_each(|it| edit(&mut copy, &mut child, it));
            let parent = std::mem::replace(&mut variant, sources(&child));
            variant.add_parent(parent);
            prop_assert_eq!(built(&variant).hash(), built(&sources(&copy)).hash());
        }
    }
}

#[test]
fn a_parents_formulas_follow_the_child_and_zero_is_a_value() {
    let cooldown = |balance| {
        let playbook = built(&variant_of(&Sources::builtin(), "", &[("balance.toml", balance)]));
        named(&playbook, "Rainbow").timing.cooldown.seconds()
    };
    assert_eq!(
        [cooldown("categories.dribble.cooldown = 1"), cooldown("cooldowns.rainbow = 0")],
        [3.0, 0.0]
    );
}

#[test]
fn naming_what_the_parent_lacks_is_an_error_in_the_child() {
    for (lines, file, code, words) in [
        ("remove = [\"Scorpoin\"]", ("rules.toml", ""), Code::UnknownMove, "`Scorpion`"),
        ("", ("balance.toml", "cooldowns.Rainbo = 1"), Code::UnknownMove, "`Rainbow`"),
        (
            "",
            ("balance.toml", "categories.dribbel.cooldown = 1"),
            Code::UnknownCategory,
            "`dribble`",
        ),
        ("", ("movesets/Shoot.toml", "moves.Shooot.speed = 1"), Code::UnknownMove, "`Shoot`"),
        (
            "remove = [\"Scorpion\"]",
            ("balance.toml", "cooldowns.Scorpion = 1"),
            Code::UnknownMove,
            "Scorpion",
        ),
    ] {
        let sources = variant_of(&Sources::builtin(), lines, &[file]);
        assert_one_error(&sources, code, words);
        assert!(!compile(&sources).diagnostics[0].at.file.starts_with("../"), "{file:?}");
    }
}

#[test]
fn a_parents_mistake_is_shown_in_the_parents_file() {
    let parent = playbook_with(&[("rules.toml", "[ball]\ngravty = 1\n")]);
    let shown = rendered(&compile(&variant_of(&parent, "", &[])));
    assert!(shown.contains("../parent/rules.toml:2"), "{shown}");
}

#[test]
fn a_move_that_a_kept_formula_needs_cannot_be_removed() {
    let parent = variant_of(
        &Sources::builtin(),
        "",
        &[("balance.toml", "cooldowns.Poke = \"Scorpion.cooldown\"")],
    );
    let mut child: Sources = [("variant.toml", "extends = \"../middle\"\nremove = [\"Scorpion\"]")]
        .into_iter()
        .collect();
    child.add_parent(parent);
    assert_eq!(codes(&child), [Code::UnknownReference]);
    child.add("balance.toml", "cooldowns.Poke = 1");
    assert_eq!(codes(&child), []);
}
