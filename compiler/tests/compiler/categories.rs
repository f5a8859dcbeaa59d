//! A team's own categories, a move's own timing, external moves and formulas over other moves.

use setpiece_compiler::{Code, Sources};
use setpiece_playbook::{Action, Category, Playbook};

use crate::support::{SHOOT, assert_one_error, built, codes, move_with, named, playbook_with};

fn with_balance(head: &str) -> Sources {
    playbook_with(&[("balance.toml", head)])
}

fn timing(playbook: &Playbook, name: &str) -> [f64; 3] {
    let timing = playbook.entry(name).unwrap().timing;
    [timing.cooldown.seconds(), timing.duration.seconds(), timing.frequency.get()]
}

#[test]
fn a_category_takes_what_it_leaves_out_from_the_one_that_it_extends() {
    let head = "[categories.defend]\nextends = \"challenge\"\ncooldown = \"challenge.cooldown * 80%\"\nmoves = [\"Shoot\"]\n";
    let playbook = built(&with_balance(head));
    assert_eq!(timing(&playbook, "Shoot"), [0.32, 0.5, 8.0]);
    assert_eq!(named(&playbook, "Shoot").category, Category::Challenge);

    let loaded = Playbook::from_bytes(playbook.as_bytes()).unwrap();
    let json: serde_json::Value =
        serde_json::from_str(&setpiece_compiler::export::json(&loaded)).unwrap();
    assert_eq!(
        [&json["moves"][0]["category"], &json["moves"][0]["base_category"]],
        ["defend", "challenge"]
    );
}

#[test]
fn a_category_extends_one_of_the_eight_and_those_extend_nothing() {
    for (head, code, words) in [
        ("[categories.defend]\nextends = \"chalenge\"", Code::UnknownCategory, "`challenge`"),
        (
            "[categories.a]\nextends = \"light\"\n[categories.b]\nextends = \"a\"",
            Code::UnknownCategory,
            "light",
        ),
        ("[categories.defend]\ncooldown = 1", Code::UnknownCategory, "extends"),
        (
            "[categories.a]\nextends = \"light\"\ncooldown = \"a.cooldown\"",
            Code::Cycle,
            "a.cooldown",
        ),
    ] {
        assert_one_error(&with_balance(head), code, words);
    }
}

#[test]
fn a_moves_own_duration_and_frequency_replace_only_those() {
    let own = "[durations]\nShoot = \"signature.duration * 2\"\n[frequencies]\nshoot = \"31.4159265 rad/s\"\n";
    let playbook = Playbook::from_bytes(built(&with_balance(own)).as_bytes()).unwrap();
    assert_eq!(timing(&playbook, "Shoot"), [0.4, 1.0, 5.0]);
    assert_eq!(playbook.timing(Category::Signature).duration.seconds(), 0.5);
    assert_eq!(codes(&with_balance("[durations]\nShoot = 0\n")), [Code::OutOfRange]);
}

#[test]
fn an_external_move_has_timing_and_no_id() {
    let sources = playbook_with(&[
        ("movesets/Emotes.toml", "[moves.Wave]\nexternal = true\n"),
        (
            "balance.toml",
            "[categories.emote]\nextends = \"light\"\nduration = 3\nmoves = [\"Wave\", \"Shoot\"]\n",
        ),
    ]);
    assert_eq!(codes(&sources), []);
    let playbook = Playbook::from_bytes(built(&sources).as_bytes()).unwrap();
    assert_eq!(timing(&playbook, "wave"), [0.4, 3.0, 8.0]);
    assert_eq!((playbook.find("Wave"), playbook.moves().len()), (None, 1));
    assert_eq!((playbook.movesets().len(), playbook.all_movesets()), (1, vec!["Attack", "Emotes"]));
}

#[test]
fn a_formula_takes_any_number_of_another_move_even_a_default() {
    let speed = |lines: &str| {
        let playbook = built(&move_with(&format!(
            "{lines}\n[moves.Weak]\nkind = \"shot\"\nspeed = \"Shoot.speed * 80%\""
        )));
        let Action::Shot(shot) = &named(&playbook, "Weak").action else { panic!("not a shot") };
        shot.speed
    };
    assert_eq!([speed("speed = \"body.run_speed * 0 + 50 studs/s\""), speed("")], [40.0, 88.0]);
    assert_one_error(&move_with("speed = \"Shoot.speed\""), Code::Cycle, "Shoot.speed");
    assert_one_error(&move_with("speed = \"Shoot.spread\""), Code::WrongUnit, "");
    let curled = SHOOT.to_owned() + "speed = \"Shoot.bend\"";
    assert_one_error(
        &playbook_with(&[("movesets/Attack.toml", &curled)]),
        Code::UnknownReference,
        "bend",
    );
}
