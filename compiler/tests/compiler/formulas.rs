//! Quantities, formulas, references and inputs.

use setpiece_compiler::{Code, Sources};
use setpiece_playbook::{Action, Micros, Ticks};

use crate::support::{SHOOT, built, codes, move_with, named, playbook_with};

fn with_cooldown(value: &str) -> Sources {
    playbook_with(&[("balance.toml", &format!("[cooldowns]\nShoot = {value}\n"))])
}

#[track_caller]
fn cooldown(value: &str) -> Micros {
    built(&with_cooldown(value)).moves()[0].timing.cooldown
}

#[test]
fn every_spelling_of_a_time_is_the_same_time() {
    for text in [
        "0.35",
        "350ms",
        " 350 MS ",
        "0.35 s",
        ".35s",
        "0,35 s",
        "0,350 seconds",
        "3.5e2ms",
        "350\u{a0}ms",
        "21 ticks",
        "0.1 + 0.25",
        "100ms + 2 * 125ms",
        "(100ms + 75ms) × 2",
        "1s - 400ms − 250ms",
        "1.4s / 2 / 2",
        "-(-350ms)",
        "dribble.cooldown - 3 ticks",
        "DRIBBLE.Duration * 70%",
        "2.8 / light.frequency",
        "7 m / 20 m/s",
    ] {
        assert_eq!(cooldown(&format!("\"{text}\"")), Micros(350_000), "{text}");
    }
    assert_eq!([cooldown("2"), cooldown("0x10")], [Micros(2_000_000), Micros(16_000_000)]);
}

#[test]
fn what_is_not_a_time_is_refused_by_name() {
    for (text, code) in [
        ("", Code::BadFormula),
        ("1s +", Code::BadFormula),
        ("1s)", Code::BadFormula),
        ("1 000 ms", Code::BadFormula),
        ("1.2.3", Code::BadFormula),
        ("2 dribble.cooldown", Code::BadFormula),
        ("1,000 ms", Code::AmbiguousNumber),
        ("1.000,5 ms", Code::AmbiguousNumber),
        ("20 frames", Code::UnknownUnit),
        ("6Hz", Code::WrongUnit),
        ("50%", Code::WrongUnit),
        ("1s * 1s", Code::WrongUnit),
        ("1s + 10%", Code::WrongUnit),
        ("light.cooldown / flair.cooldown", Code::WrongUnit),
        ("dribble", Code::UnknownReference),
        ("'dribble'.cooldown", Code::UnknownReference),
        ("Shoot.speed", Code::WrongUnit),
        ("Shoot.sped", Code::UnknownReference),
        ("Shoot.cooldown", Code::Cycle),
        ("600.000001", Code::OutOfRange),
        ("-1ms", Code::OutOfRange),
        ("1e300", Code::OutOfRange),
        ("NaN", Code::NotFinite),
        ("1e999", Code::NotFinite),
        ("1 / (1e200 * 1e200)", Code::NotFinite),
        ("0 / 0", Code::NotFinite),
    ] {
        assert_eq!(codes(&with_cooldown(&format!("\"{text}\""))), [code], "{text}");
    }
}

#[test]
fn a_value_is_rounded_once_after_its_formula() {
    let bytes = |value| built(&with_cooldown(value)).as_bytes().to_vec();
    assert_eq!(bytes("\"0.4 * 3\""), bytes("1.2"));
    assert_eq!(bytes("-0.0"), bytes("0"));

    // Rounded first, a third of a second would come back as 999,999 µs.
    let head = "[categories.flair]\ncooldown = \"1s / 3\"\nduration = \"1 tick\"\nfrequency = 4\n\
                [cooldowns]\nShoot = \"flair.cooldown * 3\"";
    let playbook = built(&playbook_with(&[("balance.toml", head)]));
    assert_eq!(playbook.moves()[0].timing.cooldown, Micros(1_000_000));
    assert_eq!(cooldown("\"3.5 ticks\"").ticks(), Ticks(4));
}

#[test]
fn lengths_speeds_and_angles_convert_to_studs_and_degrees() {
    let speed = |text: &str| {
        let playbook = built(&move_with(&format!("speed = \"{text}\"")));
        let Action::Shot(shot) = &playbook.moves()[0].action else { panic!("not a shot") };
        shot.speed
    };
    for text in ["28 m/s", "100.8 km/h", "100 Studs / s", "40 studs / light.cooldown", "14m*2Hz"] {
        assert_eq!(speed(text), 100.0, "{text}");
    }
    let rules = "[ball]\ngravity = \"9.8 m/s^2\"\nradius = \"28cm\"\n[body]\ngravity = \"ball.gravity * 2\"\n\
                 turn_rate = \"90° / 250ms\"\nradius = \"ball.radius + 1 stud\"";
    let playbook = built(&playbook_with(&[("rules.toml", rules)]));
    let (ball, body) = (&playbook.rules().ball, &playbook.rules().body);
    assert_eq!([ball.gravity, body.gravity, body.turn_rate, body.radius], [35.0, 70.0, 360.0, 2.0]);
}

#[test]
fn a_rule_left_to_its_default_can_be_referred_to() {
    let playbook = built(&move_with("lunge = \"body.run_speed\"\njump = \"keeper.parry_min\""));
    let (form, rules) = (&playbook.moves()[0].form, playbook.rules());
    assert_eq!([form.lunge, form.jump], [rules.body.run_speed, rules.keeper.parry_min]);
}

#[test]
fn a_categorys_own_spelling_wins_over_a_move_of_that_name() {
    let names = ["Dribble", "Power Shot", "A", "B", "C", "D", "E"];
    let moves = names.map(|name| format!("[moves.\"{name}\"]\nkind = \"knock\"\n")).concat();
    let head = r#"[cooldowns]
        Dribble = "dribble.cooldown * 10"
        "Power Shot" = 7
        A = "dribble.cooldown"
        B = "Dribble.cooldown"
        C = "'dribble'.cooldown"
        D = "'power shot'.cooldown"
        E = "Shoot.cooldown + Shoot.duration"
    "#;
    let playbook = built(&playbook_with(&[("balance.toml", head), ("movesets/More.toml", &moves)]));
    let seconds = names.map(|name| named(&playbook, name).timing.cooldown.seconds());
    assert_eq!(seconds, [4.0, 7.0, 0.4, 4.0, 4.0, 7.0, 0.9]);
}

#[test]
fn an_input_is_read_in_any_order_case_and_common_name() {
    let with = |input: &str| {
        playbook_with(&[("movesets/Attack.toml", &SHOOT.replace("\"E\"", &format!("\"{input}\"")))])
    };
    for input in ["Shift+MouseLeft", "mouse left + SHIFT", "LMB+LeftShift"] {
        let chord = built(&with(input)).moves()[0].form.input.unwrap();
        assert_eq!(chord.to_string(), "Shift+MouseLeft");
    }
    for input in ["", "Shift+", "E+e", "A+B+C+D", "Hyper"] {
        assert_eq!(codes(&with(input)), [Code::BadInput], "{input}");
    }
}
