//! However `balance.toml` is written and whatever its moves are called, only the edit changes.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use setpiece_playbook::{Category, Named};
use toml_writer::{ToTomlValue, TomlStringBuilder};

use super::*;
use crate::support::{balance, built, named, shipped};

fn edited_sheet() -> String {
    let rows = Rows::of(&shipped()).set(&["Poke"], COOLDOWN, "0.9");
    rows.set(&["DragBack"], COOLDOWN, "0.4").set(&["Block"], CATEGORY, "keeper").csv()
}

#[test]
fn line_ends_and_encodings_are_kept() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let savers: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.trim_end().into(),
        utf16,
    ];
    let sheet = Sheet::read(edited_sheet().as_bytes(), None).unwrap();
    let expected = imported(edited_sheet(), &shipped());
    for save in savers {
        let mut sources = Sources::builtin();
        sources.add("balance.toml", save(&shipped()["balance.toml"]));
        let import = sheet::import(&sheet, &sources).unwrap();
        assert_eq!(import.contents, Some(save(&expected["balance.toml"])));
    }
}

/// A playbook of the moves `A`, `B` and `C`, whose `balance.toml` starts with `head`.
fn three(head: &str) -> Files {
    let moves = ["A", "B", "C"].map(|name| format!("[moves.{name}]\nkind = \"shot\"\n")).concat();
    let text = balance(head).replace("moves = [\"Shoot\"]\n", "");
    [("balance.toml".to_owned(), text), ("movesets/M.toml".to_owned(), moves)].into()
}

#[test]
fn cooldowns_are_added_and_removed_in_any_style_of_table() {
    let sheet = "move,cooldown\nA,0.4\nC,2\n";
    for (before, after) in [
        ("cooldowns = { a = 1, B = 3 }\n", "cooldowns = { B = 3, C = 2 }\n"),
        ("cooldowns = { B = 3, A = 1 }\n", "cooldowns = { B = 3, C = 2 }\n"),
        ("cooldowns = {A = 1}\n", "cooldowns = {C = 2}\n"),
        ("cooldowns.A = 1\ncooldowns.B = 3 # b\n", "cooldowns.B = 3 # b\ncooldowns.C = 2\n"),
        ("[cooldowns] # own\n  A = 1 # why\n", "[cooldowns] # own\nC = 2\n  # why\n"),
    ] {
        assert_edits(sheet, &three(before), &[(before, after)]);
    }
    let files = three("");
    let expected = files["balance.toml"].clone() + "\n[cooldowns]\nC = 2\n";
    assert_eq!(imported(sheet, &files)["balance.toml"], expected);
}

#[test]
fn a_move_joins_any_style_of_list() {
    let table = "[categories.flair]\ncooldown = 1\nduration = 1\nfrequency = 8 # stiff\n";
    for (before, after) in [
        ("", "moves = [\"A\"]\n"),
        ("moves = []\n", "moves = [\"A\"]\n"),
        ("moves = ['B',]\n", "moves = ['B', \"A\",]\n"),
        ("moves = [\n\t'B' # b\n]\n", "moves = [\n\t'B', # b\n\t\"A\",\n]\n"),
    ] {
        let [before, after] = [before, after].map(|list| format!("{table}{list}"));
        assert_edits("move,category\nA,flair\n", &three(&before), &[(&before, &after)]);
    }
    let dotted = |name| format!("{name}.cooldown = 1, {name}.duration = 1, {name}.frequency = 8");
    let all: Vec<_> = Category::NAMES.iter().map(dotted).collect();
    let mut files = three("");
    files.insert("balance.toml".to_owned(), format!("categories = {{ {} }}", all.join(", ")));
    let change = ("flair.frequency = 8", "flair.frequency = 8, flair.moves = [\"A\"]");
    assert_edits("move,category\nA,flair\n", &files, &[change]);
}

pub fn seeded() -> Config {
    Config {
        cases: 32,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_name_is_text_in_a_sheet_and_comes_back(
        name in r#"([-=+@'" ,;|\\\t\r\n\x00\u{feff}\u{202e}0-9aé]|\\u\{41\}|\PC){0,6}"#,
    ) {
        let key = TomlStringBuilder::new(&name).as_basic().to_toml_value();
        let mut files = three("");
        let moves = format!("[moves.{key}]\nkind = \"shot\"\n[moves.Another]\nkind = \"shot\"\n");
        files.insert("movesets/M.toml".to_owned(), moves);
        let exported = export::csv(&built_from(files.clone()));
        let import = import(&exported, &files).unwrap();
        prop_assert_eq!((import.contents, import.notes), (None, vec![]));

        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(["move", "category", "cooldown"]).unwrap();
        for record in csv::Reader::from_reader(exported.as_bytes()).records() {
            let cell = &record.unwrap()[0];
            prop_assert!(cell.starts_with(|c: char| c == '\'' || c.is_alphabetic()));
            writer.write_record([cell, "flair", if cell == "Another" { "0.4" } else { "9" }]).unwrap();
        }
        let edited = writer.into_inner().unwrap();
        let started = sheet::start(&Sheet::read(&edited, None).unwrap()).unwrap().files;
        for playbook in [built_from(imported(&edited, &files)), built(&started.into_iter().collect())] {
            let each = named(&playbook, &name);
            prop_assert_eq!((&each.name, each.category), (&name, Category::Flair));
            prop_assert_eq!(each.timing.cooldown.seconds(), 9.0);
        }
    }

    #[test]
    fn every_edited_cell_ends_up_in_the_playbook(
        edits in prop::collection::vec((0..54_usize, 0..8_usize, 1..6_u32), 1..12),
    ) {
        let files = shipped();
        let exported = Rows::of(&files);
        let mut rows = exported.clone();
        for (at, category, quarters) in edits {
            let name = &exported.0[at + 1][0];
            let name = if category == 0 { &exported.0[at + 1][CATEGORY] } else { name };
            rows = rows.set(&[name], COOLDOWN, &(f64::from(quarters) / 4.0).to_string());
        }
        let playbook = built_from(imported(rows.csv(), &files));
        for (row, _) in rows.0.iter().zip(&exported.0).filter(|(new, old)| new != old) {
            let cooldown = named(&playbook, &row[0]).timing.cooldown.seconds();
            prop_assert_eq!(&cooldown.to_string(), &row[COOLDOWN]);
        }
    }
}
