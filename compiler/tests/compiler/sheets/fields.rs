//! A team's own classes and columns: nothing is dropped on the way in, and edits come back.

use super::*;

const LEAGUE: &str = include_str!("../../fixtures/league/moves.csv");

fn league() -> Files {
    sheet::start(&Sheet::read(LEAGUE.as_bytes(), None).unwrap())
        .unwrap()
        .files
        .into_iter()
        .collect()
}

fn column(rows: &Rows, heading: &str) -> usize {
    rows.0[0].iter().position(|it| it == heading).unwrap()
}

#[test]
fn every_cell_of_a_leagues_sheet_comes_back_out() {
    let exported = Rows::of(&league());
    let headings = "move moveset category cooldown duration frequency input fields.animation_id fields.sound fields.stamina fields.ranked";
    assert_eq!(exported.0.len(), LEAGUE.lines().count());
    for line in LEAGUE.lines().skip(1) {
        let line = line.replace("MouseButton1", "MouseLeft").replace("LeftShift", "Shift");
        let row = &exported.0[exported.number(line.split(',').next().unwrap()) - 1];
        let cells: Vec<_> =
            headings.split(' ').map(|it| row[column(&exported, it)].to_lowercase()).collect();
        assert_eq!(cells.join(","), line.to_lowercase());
    }
    assert_eq!(import(exported.csv(), &league()).unwrap().files, []);
    assert_eq!(export::csv(&started(exported.csv()).unwrap()), exported.csv());
}

#[test]
fn an_edited_field_goes_to_its_move_and_a_cell_left_alone_undoes_nothing() {
    let rows = Rows::of(&league());
    let edited = rows.clone().set(&["Volley"], column(&rows, "fields.stamina"), "30");
    let mut since = league();
    let boot = since.get_mut("movesets/Boot.toml").unwrap();
    *boot = boot.replace("stamina = 8", "stamina = 9").replace("\"V\"", "\"B\"");
    let mut expected = since.clone();
    expected
        .insert("movesets/Boot.toml".to_owned(), since["movesets/Boot.toml"].replace("22.5", "30"));
    assert_eq!(imported(edited.csv(), &since), expected);

    for (heading, value) in [("fields.stamina", "lots"), ("fields.stamina", "10"), ("input", "K")] {
        let refusal =
            import(rows.clone().set(&["Shoot"], column(&rows, heading), value).csv(), &since)
                .unwrap_err();
        assert_eq!(refusal.problems[0].row, Some(rows.number("Shoot") as u32), "{refusal}");
    }
}

#[test]
fn edits_to_a_variant_land_in_its_own_files() {
    let mut variant = crate::support::variant_of(&league().into_iter().collect(), "", &[]);
    let sheet =
        "move,category,duration,fields.stamina\nHeader,trick,,\nTackle,,0.7,12\nShoot,,0.5,\n";
    let changed =
        sheet::import(&Sheet::read(sheet.as_bytes(), None).unwrap(), &variant).unwrap().files;
    let paths: Vec<_> = changed.iter().map(|it| it.0.as_str()).collect();
    assert_eq!(paths, ["balance.toml", "movesets/Guard.toml"]);
    changed.iter().for_each(|(path, bytes)| variant.add(path, bytes.clone()));
    assert_eq!(
        crate::support::built(&variant).hash(),
        built_from(imported(sheet, &league())).hash()
    );
}

#[test]
fn text_in_a_field_stays_text_through_a_sheet() {
    for text in ["=1+1", "007", "a,\"b\"\nc", " padded ", "TRUE", "'quoted", "", "1e3"] {
        let mut files = league();
        let boot = files.get_mut("movesets/Boot.toml").unwrap();
        *boot =
            boot.replace("\"rbxassetid://501\"", &toml_writer::ToTomlValue::to_toml_value(text));
        let exported = export::csv(&built_from(files.clone()));
        assert!(!exported.contains(",=1+1"));
        assert_eq!(import(&exported, &files).unwrap().files, [], "{text:?}");
        let again = started(&exported).unwrap();
        let found = again.entry("Shoot").unwrap().fields.get("animation_id").cloned();
        assert_eq!(found.as_ref().and_then(|it| it.as_text()), Some(text));
    }
}

#[test]
fn a_new_table_in_a_variants_file_takes_no_other_tables_key() {
    let own = [
        ("movesets/Boot.toml", "[moves.Volley.fields]\nsound = \"a\"\n"),
        ("balance.toml", "[categories.trick]\ncooldown = 1"),
    ];
    let mut variant = crate::support::variant_of(&league().into_iter().collect(), "", &own);
    let sheet = "move,category,fields.stamina\nHeader,light,1\nVolley,trick,2\n";
    let import = sheet::import(&Sheet::read(sheet.as_bytes(), None).unwrap(), &variant).unwrap();
    import.files.into_iter().for_each(|(path, bytes)| variant.add(&path, bytes));
    let playbook = crate::support::built(&variant);
    let found = ["Header", "Volley"].map(|name| playbook.entry(name).unwrap());
    let found = found
        .map(|it| format!("{} {}", playbook[it.category].name, it.fields.get("stamina").unwrap()));
    assert_eq!(found, ["light 1", "trick 2"]);
}

#[test]
fn a_field_cell_that_changes_nothing_gets_a_note_and_one_set_on_both_sides_is_refused() {
    let edit = |files: &Files, file: &str, old: &str, new: &str| {
        let mut files = files.clone();
        files.insert(file.to_owned(), files[file].replacen(old, new, 1));
        files
    };
    let files = edit(&league(), "movesets/Boot.toml", "22.5", "0.0125");
    let rows = Rows::of(&files);
    let with =
        |name, heading, value| rows.clone().set(&[name], column(&rows, heading), value).csv();
    for (value, note) in [("", "blank cells"), ("0.01", "rounded")] {
        let import = import(with("Volley", "fields.stamina", value), &files).unwrap();
        assert!(import.files.is_empty() && notes(&import).contains(note), "{}", notes(&import));
    }
    assert_eq!(import(with("Volley", "fields.stamina", "0.0100"), &files).unwrap().files.len(), 1);

    let since = edit(&files, "movesets/Feet.toml", "fields.", "fields.sound = \"a\"\nfields.");
    let refusal = import(with("Dribble", "fields.sound", "b"), &since).unwrap_err().to_string();
    assert!(refusal.contains("both the sheet and the playbook"), "{refusal}");
}

#[test]
fn a_cell_that_is_no_number_among_numbers_is_pointed_out() {
    for (cell, expected, note) in [
        ("-", None, "as blank"),
        ("lots", Some("lots"), "holds text"),
        ("1.200", Some("1.200"), "holds text"),
    ] {
        let text = format!("move;cooldown;cost\nA;0,5;500\nB;1;{cell}\nC;1;20\n");
        let start = sheet::start(&Sheet::read(text.as_bytes(), None).unwrap()).unwrap();
        assert!(
            start.notes.iter().any(|it| it.row == Some(3) && it.message.contains(note)),
            "{cell}"
        );
        let found =
            started(&text).unwrap().entry("B").unwrap().fields.get("cost").map(ToString::to_string);
        assert_eq!(found.as_deref(), expected);
    }
}

#[test]
fn moves_that_share_an_input_keep_it() {
    let playbook = started("move,key\nShoot,LMB\nPass,LMB\nTackle,LMB\n").unwrap();
    assert!(playbook.moves().iter().all(|it| it.form.input.unwrap().to_string() == "MouseLeft"));
    let mut files = crate::support::shipped();
    files.insert(
        "fields.toml".to_owned(),
        "fields.a = { type = \"number\", description = \"A.\", default = 1 }".to_owned(),
    );
    let exported = export::csv(&built_from(files));
    assert_eq!(export::csv(&started(&exported).unwrap()), exported);
}
