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
        ("C,M,shot,11s,", "D (duration): 11 s is outside the range"),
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

#[test]
fn a_move_with_blanks_is_a_move_and_a_caption_is_not() {
    for (text, count) in [
        ("name,id,stamina,cooldown\nJab,jab,5,0.5\nSprint,sprint,12,\nSweep,sweep,20,2\n", 3),
        ("move,cooldown\nJab,0.5\nSprint,\nSweep,2\n", 3),
        ("move,kind,cooldown\nJab,,\nSprint,,\n", 2),
        ("move,cd,stamina\nJab,1,1\nStance: Guard,,20\n(EX) Dash,,5\n#10,2,3\n# Old,1,1\n", 4),
        ("move,kind,cooldown\n# Attacks\nJab,shot,1\nTotal,,1\nSource: our wiki\n", 1),
    ] {
        assert_eq!(cooldowns(text).unwrap().len(), count, "{text}");
    }
    for text in [
        "move,kind,cooldown\nSprint,,\nJab,shot,1\n",
        "move,cooldown\nATTACKS,\nJab,1\n",
        "move,cooldown\nDefending,\nJab,1\n",
        "move,cd,notes\nBack line,,for defenders\nJab,1,\n",
    ] {
        let refusal = cooldowns(text).unwrap_err().to_string();
        assert!(
            refusal.starts_with("row 2") && refusal.ends_with("a move or a caption"),
            "{refusal}"
        );
    }
}

#[test]
fn a_bare_number_is_refused_if_it_may_be_in_another_unit() {
    let last = |heading: &str, [a, b, c]: [&str; 3]| {
        let found = cooldowns(format!("move,{heading}\nA,{a}\nB,{b}\nC,{c}\n"));
        found.map(|moves| moves[2].1).map_err(|it| it.problems.last().unwrap().message.clone())
    };
    for (heading, cells, spellings) in [
        ("cooldown", ["0.5", "0.25", "350"], "350s or 350ms"),
        ("cooldown", ["0.5", "0.25", "50"], "50s or 50ms"),
        ("cooldown", ["500", "250", "350"], "350s or 350ms"),
        ("cooldown", ["12 ticks", "9 ticks", "8"], "8s or 8 ticks"),
        ("cooldown (ms)", ["500", "250", "0.35"], "0.35s or 0.35ms"),
    ] {
        assert!(last(heading, cells).unwrap_err().ends_with(spellings), "{cells:?}");
    }
    for (heading, cells, seconds) in [
        ("cooldown", ["0.5", "0.25", "12"], 12.0),
        ("cooldown", ["8", "20", "60"], 60.0),
        ("cooldown", ["0.5", "0.25", "350s"], 350.0),
        ("cooldown,", ["1,s", "2,s", "50,ms"], 0.05),
        ("cooldown,notes,Unit", ["1,,s", "2,,s", "50,,ms"], 0.05),
        ("cooldown (s)", ["0.5", "0.25", "350"], 350.0),
        ("cooldown (ms)", ["500", "0", "350"], 0.35),
        ("cooldown (ms)", ["500", "0", "1\u{202f}250"], 1.25),
    ] {
        assert_eq!(last(heading, cells), Ok(seconds));
    }
}

#[test]
fn a_moveset_typed_in_several_ways_is_one() {
    let playbook = started("move,tool\nA,Ｂｏｏｔｓ\nB,Boots\nC,boots.\nD,Boots\n").unwrap();
    assert_eq!(playbook.movesets(), ["Boots"]);
}
