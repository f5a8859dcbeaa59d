//! A new playbook from a team's own sheet.

use setpiece_compiler::compile;
use setpiece_compiler::sheet::Start;
use setpiece_playbook::{Category, Kind};

use super::*;
use crate::support::{named, shipped};

fn start(text: &str) -> Result<Start, Refusal> {
    sheet::start(&Sheet::read(text.as_bytes(), None)?)
}

#[test]
fn an_exported_sheet_starts_a_playbook_that_exports_the_same_and_has_no_warnings() {
    let exported = Rows::of(&shipped()).csv();
    let compilation = compile(&start(&exported).unwrap().files.into_iter().collect());
    assert_eq!(compilation.diagnostics, []);
    assert_eq!(export::csv(&compilation.playbook.unwrap()), exported);
}

#[test]
fn a_teams_own_headings_are_understood_and_guesses_are_owned_up_to() {
    let start = start(
        "Season 2\n\
         Ability;Tool;Type;CD (ms);Length (s);Key\n\
         Thunder;Boots;Shot;800;0,4;lmb\n\
         Rocket;boots;Shot;800;0,4;\n\
         Tap In;Boots;Shot;300;;\n\
         Power Slide;;;2500;;\n",
    )
    .unwrap();
    let notes: String = start.notes.iter().map(ToString::to_string).collect();
    assert!(notes.contains("no kind, so it is a guess: Power Slide (slide)"), "{notes}");

    let playbook = built_from(start.files.into_iter().collect());
    assert_eq!(playbook.movesets(), ["Boots", "Moves"]);
    let timing = playbook.timing(Category::Signature);
    assert_eq!((timing.cooldown.seconds(), timing.duration.seconds()), (0.8, 0.4));
    let [thunder, tap, slide] = ["Thunder", "Tap In", "Power Slide"].map(|it| named(&playbook, it));
    assert_eq!(thunder.form.input.unwrap().to_string(), "MouseLeft");
    assert_eq!((tap.overridden, tap.timing.cooldown.seconds()), (true, 0.3));
    assert_eq!((slide.kind(), slide.category), (Kind::Slide, Category::Challenge));
}

#[test]
fn what_cannot_be_a_playbook_is_refused_at_its_cell() {
    for (row, expected) in [
        ("C,M,voley,,", "C (kind): there is no kind `voley`"),
        ("C,M,shot,0.5,", "D (duration): `C` has a duration of 0.5 s, but its category"),
        ("a,M,shot,,", "A (move): row 2 is `a` too"),
        ("C,../M,shot,,", "B (moveset): `../M` cannot be the name of a moveset's file"),
        ("C,M,shot,,Banana", "E (input): there is no key or button `Banana`"),
        ("C,M,shot,,E", "E (input): `A` and `C` are both on `E`"),
    ] {
        let text =
            format!("move,moveset,kind,duration,input\nA,M,shot,0.4,E\nB,M,shot,0.4,\n{row}\n");
        let refusal = start(&text).unwrap_err().to_string();
        assert!(refusal.starts_with(&format!("row 4, column {expected}")), "{refusal}");
    }
}
