//! A sheet and its playbook that have both changed since the export.

use proptest::prelude::*;
use setpiece_playbook::{Category, Named};

use super::*;
use crate::support::{named, shipped};

const FASTER: (&str, &str) = ("cooldown = \"400ms\"", "cooldown = \"350ms\"");
const LAST: &str = "HookSlide = \"Slide.cooldown\"\n";

/// `files` with a cell's edit made to them, by way of a fresh sheet.
fn changed(files: &Files, name: &str, column: usize, value: &str) -> Files {
    imported(Rows::of(files).set(&[name], column, value).csv(), files)
}

#[test]
fn an_unedited_sheet_takes_nothing_back() {
    let (sheet, faster) = (Rows::of(&shipped()), with(&shipped(), &[FASTER]));
    for newer in [
        faster.clone(),
        changed(&shipped(), "Poke", CATEGORY, "flair"),
        changed(&shipped(), "Poke", COOLDOWN, "0.9"),
        changed(&shipped(), "strike", DURATION, "0.6"),
    ] {
        for sheet in [sheet.clone(), sheet.clone().fixed(DURATION, 1)] {
            assert_eq!(import(sheet.csv(), &newer).unwrap().contents, None);
        }
    }
    let edited = sheet.set(&["Poke"], COOLDOWN, "0.9");
    assert_edits(edited.csv(), &faster, &[(LAST, &format!("{LAST}Poke = \"900ms\"\n"))]);
}

#[test]
fn a_value_that_both_changed_is_refused_with_all_three() {
    for (column, ours, theirs, values) in [
        (COOLDOWN, "0.9", "2", "1.4 s when exported, and is 2 s in the sheet and 0.9 s in the"),
        (
            CATEGORY,
            "flair",
            "strike",
            "`challenge` when exported, and is `strike` in the sheet and `flair`",
        ),
    ] {
        let newer = changed(&shipped(), "Poke", column, ours);
        let sheet = |value| Rows::of(&shipped()).set(&["Poke"], column, value).csv();
        let refusal = import(sheet(theirs), &newer).unwrap_err().to_string();
        assert!(refusal.contains(values), "{refusal}");
        assert_eq!(import(sheet(ours), &newer).unwrap().contents, None);
    }
}

#[test]
fn a_damaged_base_is_refused_and_a_cleared_one_lets_the_row_win() {
    let (newer, base) = (changed(&shipped(), "Poke", COOLDOWN, "0.9"), BASE);
    let sheet = |value| Rows::of(&shipped()).set(&["Poke"], base, value).csv();
    let refusal = import(sheet("challenge 1.4s"), &newer).unwrap_err().to_string();
    assert!(refusal.ends_with("`challenge 1.4s` is not what the export wrote"), "{refusal}");
    assert_eq!(imported(sheet(""), &newer), shipped());
}

/// A move's or a category's name, a column, and what is typed there.
type Edit = (String, usize, String);

/// Each side has values of its own, so that neither makes the other's edit by chance.
fn edit(side: u32) -> impl Strategy<Value = Edit> {
    let names: Vec<_> = Rows::of(&shipped()).0[1..].iter().map(|row| row[0].clone()).collect();
    let (moves, categories) = (prop::sample::select(names), prop::sample::select(Category::NAMES));
    let time = (0..4_u32).prop_map(move |step| format!("0.{}{side}", 51 + step));
    prop_oneof![
        (moves.clone(), time.clone()).prop_map(|(name, time)| (name, COOLDOWN, time)),
        (moves, categories.clone()).prop_map(|(name, to)| (name, CATEGORY, to.to_owned())),
        (categories, COOLDOWN..=FREQUENCY, time).prop_map(|(it, at, time)| (it.into(), at, time)),
    ]
}

/// The cells that `edits` change, each by its move's name.
fn typed(edits: &[Edit]) -> (Rows, Vec<Edit>) {
    let before = Rows::of(&shipped());
    let mut after = before.clone();
    for (name, column, value) in edits {
        let is_meant = |row: &[String]| row[0] == *name || row[CATEGORY] == *name;
        for (_, row) in before.0.iter().zip(&mut after.0).filter(|(row, _)| is_meant(row)) {
            row[*column].clone_from(value);
        }
    }
    let cells = before.0.iter().zip(&after.0).flat_map(|(old, new)| {
        let changed = (CATEGORY..=FREQUENCY).filter(|&at| old[at] != new[at]);
        changed.map(|at| (new[0].clone(), at, new[at].clone()))
    });
    let cells = cells.collect();
    (after, cells)
}

#[test]
fn independent_edits_both_survive_or_the_sheet_is_refused() {
    let (merged, refused) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let edits = |side| prop::collection::vec(edit(side), 1..3);
    proptest!(super::styles::seeded(), |(ours in edits(1), theirs in edits(2))| {
        let ((our_sheet, ours), (sheet, theirs)) = (typed(&ours), typed(&theirs));
        prop_assume!(import(our_sheet.csv(), &shipped()).is_ok());
        let newer = imported(our_sheet.csv(), &shipped());
        if import(sheet.csv(), &newer).is_err() {
            refused.set(refused.get() + 1);
            return Ok(());
        }
        merged.set(merged.get() + 1);
        let playbook = built_from(imported(sheet.csv(), &newer));
        // A move that changes category takes that one's timing.
        let is_kept = |(name, column, _): &&Edit| {
            *column == CATEGORY || !theirs.iter().any(|it| it.0 == *name && it.1 == CATEGORY)
        };
        for (name, column, value) in ours.iter().filter(is_kept).chain(&theirs) {
            let each = named(&playbook, name);
            let timing = each.timing;
            let times = [timing.cooldown.seconds(), timing.duration.seconds(), timing.frequency.get()];
            let found = match *column {
                CATEGORY => each.category.to_string(),
                _ => times[column - COOLDOWN].to_string(),
            };
            prop_assert_eq!(&found, value, "{} in column {}", name, column);
        }
    });
    assert!(merged.get() >= 10 && refused.get() >= 2, "{merged:?} {refused:?}");
}
