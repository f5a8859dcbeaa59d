//! What each edit to a sheet means.

use super::*;
use crate::support::{minimal, named, shipped};

const FOLLOWERS: [&str; 5] = ["Dribble", "KnockOn", "ChopLeft", "ChopRight", "FlickUp"];
const FASTER: (&str, &str) = ("cooldown = \"400ms\"", "cooldown = \"350ms\"");
const LAST: &str = "HookSlide = \"Slide.cooldown\"\n";

fn sheet() -> Rows {
    Rows::of(&shipped())
}

#[test]
fn no_edit_changes_nothing_and_says_nothing() {
    for files in [shipped(), minimal()] {
        let import = import(Rows::of(&files).csv(), &files).unwrap();
        assert_eq!((import.contents, import.notes), (None, vec![]));
    }
}

#[test]
fn an_edit_on_every_row_that_follows_a_category_changes_it_and_keeps_formulas() {
    let edited = sheet().set(&FOLLOWERS, COOLDOWN, "0.35");
    assert_edits(edited.csv(), &shipped(), &[FASTER]);
    let notes = notes(&import(edited.csv(), &shipped()).unwrap());
    assert!(notes.contains("follow a formula or category: Rainbow, Sombrero"), "{notes}");

    // Typing what the formula will come to is no reason to lose it.
    assert_edits(edited.set(&["Rainbow"], COOLDOWN, "1.05").csv(), &shipped(), &[FASTER]);
}

#[test]
fn an_edit_on_all_of_a_categorys_rows_ends_its_overrides() {
    let own = "DragBack = \"700ms\"\nRainbow = \"dribble.cooldown * 3\"\nSombrero = \"dribble.cooldown * 3\"\n";
    let edited = sheet().set(&["dribble"], COOLDOWN, "0.35");
    assert_edits(edited.csv(), &shipped(), &[FASTER, (own, "")]);
}

#[test]
fn a_cooldown_on_one_row_is_that_moves_own_until_it_is_put_back() {
    let edited = sheet().set(&["Poke"], COOLDOWN, "0");
    assert_edits(edited.csv(), &shipped(), &[(LAST, &format!("{LAST}Poke = \"0ms\"\n"))]);
    let after = imported(edited.csv(), &shipped());
    assert_eq!(imported(Rows::of(&after).set(&["Poke"], COOLDOWN, "1.4").csv(), &after), shipped());

    // The only row that follows `dribble` here is still just one of its two rows.
    let edited = Rows::of(&minimal()).set(&["ChopRight"], COOLDOWN, "0.3");
    assert_edits(edited.csv(), &minimal(), &[("* 3\"\n", "* 3\"\nChopRight = 0.3\n")]);
}

#[test]
fn the_odd_row_out_of_an_edited_category_gets_its_own_cooldown() {
    let edited = sheet().set(&FOLLOWERS, COOLDOWN, "0.35").set(&["KnockOn"], COOLDOWN, "30 ticks");
    let added = format!("{LAST}KnockOn = \"30 ticks\"\n");
    assert_edits(edited.csv(), &shipped(), &[FASTER, (LAST, &added)]);
}

#[test]
fn an_edited_formula_is_replaced_and_one_that_follows_it_is_kept() {
    let edited = sheet().set(&["Bicycle", "Scorpion"], COOLDOWN, "4");
    assert_edits(edited.csv(), &shipped(), &[("\"strike.cooldown * 3\"", "\"4000ms\"")]);
    let notes = notes(&import(edited.csv(), &shipped()).unwrap());
    assert!(notes.contains("4 s replaces the formula of `Bicycle`"), "{notes}");
}

#[test]
fn a_duration_or_frequency_on_every_row_changes_the_category_in_its_own_unit() {
    let edited = Rows::of(&minimal())
        .set(&["signature"], DURATION, "0.4")
        .set(&["strike"], DURATION, "450ms")
        .set(&["aerial"], FREQUENCY, "5");
    let changes = [("21 ticks", "24 ticks"), ("0.5 s", "0.45 s"), ("= 4.5", "= 5")];
    assert_edits(edited.csv(), &minimal(), &changes);
}

#[test]
fn a_move_put_in_another_category_takes_its_timing() {
    let edited = sheet().set(&["Elastico", "ToePoke"], CATEGORY, "Dribble");
    let changes = [
        ("\"Elastico\", ", ""),
        (" \"ToePoke\",", ""),
        ("\"Sombrero\",\n", "\"Sombrero\",\n  \"Elastico\", \"ToePoke\",\n"),
    ];
    assert_edits(edited.csv(), &shipped(), &changes);
    assert_edits(edited.set(&["Elastico"], DURATION, "0.25").csv(), &shipped(), &changes);
}

#[test]
fn a_displayed_rounding_is_not_an_edit_but_a_rounder_number_is() {
    let files = with(&shipped(), &[("\"350ms\"\nfreq", "\"20 ticks\"\nfreq")]);
    let exported = || Rows::of(&files);
    let short = exported().set(&["signature"], DURATION, "0.333");
    for rows in [exported().fixed(DURATION, 2), exported().fixed(DURATION, 1), short] {
        let import = import(rows.csv(), &files).unwrap();
        assert!(notes(&import).contains("rounded"));
        assert_eq!(import.contents, None);
    }
    let rounder = exported().set(&["dribble"], DURATION, "0.3");
    assert_edits(rounder.csv(), &files, &[("duration = \"250ms\"", "duration = \"300ms\"")]);
    let forced = exported().fixed(DURATION, 2).set(&["signature"], DURATION, "0.33s");
    assert_edits(forced.csv(), &files, &[("20 ticks", "0.33s")]);
}

#[test]
fn what_the_model_cannot_hold_is_refused_at_its_cell() {
    let cases = [
        ("Poke", COOLDOWN, "900s", "E (cooldown): 900 s is outside the range"),
        ("Poke", COOLDOWN, "350", "E (cooldown): `350` is ambiguous: it can be 350s or 350ms"),
        ("Poke", DURATION, "350", "F (duration): `350` is ambiguous: it can be 350s or 350ms"),
        ("Poke", COOLDOWN, "-1", "E (cooldown): -1 s is outside the range"),
        ("Poke", COOLDOWN, "6Hz", "E (cooldown): `6Hz` is not a cooldown"),
        ("Poke", COOLDOWN, "NaN", "E (cooldown): `NaN` is not a cooldown"),
        ("Poke", CATEGORY, "chalenge", "D (category): there is no category `chalenge`"),
        ("Poke", 2, "shot", "C (kind): a sheet cannot change the kind of `Poke`"),
        ("Poke", 1, "Pass", "B (moveset): a sheet cannot change the moveset of `Poke`"),
        ("Poke", 0, "Pkoe", "A (move): the playbook has no move `Pkoe`"),
        ("Poke", 0, "", "A (move): the row has values but names no move"),
        ("Poke", COOLDOWN, "0,9", "J: the row has more cells than the header's 9"),
    ];
    for (name, column, value, expected) in cases {
        let refusal = import(sheet().set(&[name], column, value).csv(), &shipped()).unwrap_err();
        let expected = format!("row {}, column {expected}", sheet().number(name));
        assert!(refusal.to_string().starts_with(&expected), "{refusal}");
        assert_eq!(refusal.problems.len(), 1, "{refusal}");
    }
}

#[test]
fn rows_that_disagree_or_are_missing_cannot_change_a_category() {
    let twice = "move,cooldown\nPoke,1\nPoke,1\n\npoke,2\n";
    let refusal = import(twice, &shipped()).unwrap_err().to_string();
    assert_eq!(refusal, "row 5, column A (move): row 2 gives `Poke` other values");

    let after = built_from(imported("move,duration\nHeader,0.5\nDivingHeader,0.5\n", &shipped()));
    let seconds = |name| named(&after, name).timing.duration.seconds();
    assert_eq!(["Header", "DivingHeader", "GlancingHeader"].map(seconds), [0.5, 0.5, 0.55]);
}

#[test]
fn one_rows_duration_or_frequency_becomes_its_own_until_it_is_the_categorys_again() {
    for (column, table, own, usual) in [
        (DURATION, "[durations]\nPoke = \"500ms\"", "0.5", "0.6"),
        (FREQUENCY, "[frequencies]\nPoke = \"9Hz\"", "9", "4"),
    ] {
        let after = imported(sheet().set(&["Poke"], column, own).csv(), &shipped());
        assert!(after["balance.toml"].contains(table), "{}", after["balance.toml"]);
        let back = imported(Rows::of(&after).set(&["Poke"], column, usual).csv(), &after);
        assert_eq!(built_from(back).hash(), built_from(shipped()).hash());
    }
}

#[test]
fn an_edit_that_would_not_compile_is_refused() {
    let edited = sheet().set(&["Bicycle"], COOLDOWN, "4").set(&["flair"], DURATION, "1 tick");
    let refusal = import(edited.csv(), &shipped()).unwrap_err();
    let first = &refusal.problems[0];
    assert_eq!(first.row, Some(sheet().number("Croqueta") as u32), "{refusal}");
    assert_eq!(first.column.as_deref(), Some("F (duration)"));
}

#[test]
fn an_edited_input_is_refused_and_an_unedited_one_is_not() {
    let sheet = |input| format!("move,key,cooldown\nShoot,{input},0.5\n");
    let now = named(&built_from(shipped()), "Shoot").form.input.unwrap().to_string();
    assert_eq!(import(sheet(now), &shipped()).unwrap().contents, None);
    let refusal = import(sheet("P".into()), &shipped()).unwrap_err().to_string();
    assert_eq!(refusal, "row 2, column B (key): a sheet cannot change the input of `Shoot`");
}

#[test]
fn what_is_not_imported_is_reported() {
    let sheet = "move,cooldown,speed\nPoke,,12\nShoot,0.5\nChecked on Monday\n";
    let import = import(sheet, &shipped()).unwrap();
    let notes = notes(&import);
    for part in ["not read: C (speed)", "row 4: `Checked on Monday`", "blank cells", "no row"] {
        assert!(notes.contains(part), "{notes}");
    }
    assert_eq!(import.contents, None);
}
