//! One mistake gets one diagnostic, and hides no other.

use setpiece_compiler::{Code, Severity, Sources, compile};

use crate::support::{SHOOT, balance, codes, move_with, playbook_with, rendered, shipped};

#[test]
fn slips_in_toml_get_their_fix() {
    let mut shown = String::new();
    for line in [
        "speed 90",
        "speed: 90",
        "speed =",
        "speed = 90,",
        "speed = 1,000",
        "charge = .5",
        "charge = 50%",
        "mirror = False",
        "sound = kick",
        "sound = “kick”",
        "sound = \"kick",
        "speed =\u{a0}90",
        "tap power = 0.5",
        "when = [airborne]",
        "when = [\"airborne\"",
        "pose = [\n  { at = 0 }\n  { at = 0.5 },\n]",
        "// fast",
        "```toml",
        "the best shot there is",
        "<<<<<<< HEAD",
        "[moves.Power Shot]\nkind = \"shot\"",
        "[moves.Lob\nkind = \"lob\"",
        "moves.Lob]\nkind = \"lob\"",
    ] {
        let compilation = compile(&move_with(&format!(
            "{line}\n\n[moves.Last]\nkind = \"voley\"\ninput = \"Q\""
        )));
        let errors: Vec<_> =
            compilation.diagnostics.iter().filter(|it| it.severity() == Severity::Error).collect();
        let found: Vec<_> = errors.iter().map(|it| it.code).collect();
        assert_eq!(found, [Code::Syntax, Code::UnknownKind], "{line}\n{}", rendered(&compilation));
        let (error, help) = (errors[0], errors[0].help.as_deref().unwrap_or("-"));
        shown += &format!(
            "{line}\n    {}:{} {}\n    {help}\n",
            error.at.line, error.at.column, error.message
        );
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn one_slip_in_the_shipped_playbook_is_one_diagnostic() {
    for (path, from, to, code) in [
        ("balance.toml", "[categories.dribble]", "[categories.dribbel]", Code::UnknownCategory),
        ("balance.toml", "[categories.dribble]", "[category.dribble]", Code::UnknownKey),
        ("balance.toml", "[categories.dribble]", "[dribble]", Code::UnknownKey),
        ("balance.toml", "[categories.dribble]", "[categories.dribble", Code::Syntax),
        ("balance.toml", "[categories.dribble]", "[categories.strike]", Code::DuplicateKey),
        ("balance.toml", "\ncooldown =", "\ncooldwn =", Code::UnknownKey),
        ("balance.toml", "\ncooldown =", "\ncooldown", Code::Syntax),
        ("balance.toml", "\nmoves =", "\nmove =", Code::UnknownKey),
        ("balance.toml", "\"ChopLeft\",", "\"ChopLeft\"", Code::Syntax),
        ("balance.toml", "\"ChopLeft\"", "\"ChopLetf\"", Code::UnknownMove),
        ("movesets/Shoot.toml", "[moves.Shoot]", "[move.Shoot]", Code::UnknownKey),
        ("movesets/Shoot.toml", "[moves.Shoot]", "[[moves.Shoot]]", Code::WrongType),
        ("movesets/Shoot.toml", "[moves.Shoot]", "[moves.Shoot", Code::Syntax),
        ("movesets/Shoot.toml", "\nkind =", "\nkind", Code::Syntax),
        ("movesets/Shoot.toml", "\nkind =", "\nKind =", Code::UnknownKey),
        ("movesets/Shoot.toml", "\ninput =", "\nimput =", Code::UnknownKey),
        ("movesets/Shoot.toml", "\"ball_high\"", "\"ball_hihg\"", Code::UnknownChoice),
        ("movesets/Shoot.toml", "[\"ball_high\"]", "[ball_high]", Code::Syntax),
        ("rules.toml", "[ball]", "[bal]", Code::UnknownKey),
    ] {
        let mut files = shipped();
        files.entry(path.to_owned()).and_modify(|text| *text = text.replacen(from, to, 1));
        assert_eq!(codes(&files.into_iter().collect()), [code], "{from} -> {to}");
    }
}

#[test]
fn one_run_reports_every_file_with_errors_first() {
    let sources = playbook_with(&[
        ("balance.toml", "[cooldowns]\nShoot = \"6Hz\"\nNobody = -1\n"),
        ("movesets/Attack.toml", "[moves.Shoot]\nkind = \"shot\"\nspeed 9\nspread = 99\n"),
        ("movesets/Empty.toml", ""),
        ("movesets/More.toml", "[moves.Lob]\nkind = \"lobb\"\ninput = \"Q\"\nhitbox = -1\n"),
        ("rules.toml", "[ball]\nradius = true\n"),
    ]);
    let found = compile(&sources).diagnostics;
    let found: Vec<_> = found.iter().map(|it| (it.code, it.at.file.as_str(), it.at.line)).collect();
    let expected = [
        (Code::WrongUnit, "balance.toml", 2),
        (Code::UnknownMove, "balance.toml", 3),
        (Code::OutOfRange, "balance.toml", 3),
        (Code::Syntax, "movesets/Attack.toml", 3),
        (Code::OutOfRange, "movesets/Attack.toml", 4),
        (Code::UnknownKind, "movesets/More.toml", 2),
        (Code::OutOfRange, "movesets/More.toml", 4),
        (Code::WrongType, "rules.toml", 2),
        (Code::EmptyMoveset, "movesets/Empty.toml", 1),
        (Code::UnlistedMove, "movesets/More.toml", 1),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_repeated_key_points_to_the_first_in_its_own_table() {
    let rows = "pose = [\n{ at = 0 },\n{ at = 0.1, head = [1, 2],\n  at = 0.2 },\n]";
    let other = format!("speed = 1\n{}speed = 2\n\nspeed = 3", SHOOT.replace("Shoot", "Other"));
    for (lines, expected) in [(rows, (7, 6)), (&other, (10, 8))] {
        let found = compile(&move_with(lines)).diagnostics;
        let error = found.iter().find(|it| it.code == Code::DuplicateKey).unwrap();
        assert_eq!((error.at.line, error.related[0].line), expected);
    }
}

#[test]
fn a_gamepad_button_is_an_input_like_any_other() {
    let with = |second: &str| {
        codes(&move_with(&format!(
            "pad = \"x\"\n[moves.Other]\nkind = \"shot\"\npad = \"{second}\""
        )))
    };
    assert!(with("x").contains(&Code::InputConflict));
    assert_eq!(with("lb+x"), [Code::UnlistedMove]);
}

#[test]
fn moves_share_an_input_only_if_a_press_can_choose() {
    let with = |first: &str, second: &str| {
        let other = SHOOT.replace("Shoot", "Other");
        codes(&move_with(&format!("when = [{first}]\n{other}when = [{second}]")))
            .contains(&Code::InputConflict)
    };
    assert!(with("", ""));
    assert!(with("\"airborne\"", "\"keeper\""));
    assert!(!with("\"airborne\"", "\"grounded\""));
    assert!(!with("", "\"airborne\""));
}

#[test]
fn the_spring_warning_turns_on_at_nine_tenths() {
    // The swing has 12 ticks, in which 3.1 Hz covers 90.05% and 3.09 Hz covers 89.95%.
    let warns = |frequency: f64| {
        let head = format!(
            "[categories.signature]\ncooldown = 1\nduration = 0.5\nfrequency = {frequency}\nmoves = [\"Shoot\"]"
        );
        // An unarmed limb, a repeated target and a key after the window do not count.
        let pose = "windup = 0.3\nactive = 0.4\npose = [{ at = 0.3, right_leg = [60, 0] }, \
                    { at = 0.6, right_leg = [60, 0], head = [9, 9] }, { at = 0.7, right_leg = [0, 0] }]";
        let mut sources: Sources = move_with(pose);
        sources.add("balance.toml", balance(&head));
        codes(&sources)
    };
    assert_eq!(warns(3.1), []);
    assert_eq!(warns(3.09), [Code::SlowSpring]);
}

#[test]
fn a_stray_value_in_a_moveset_hides_no_unknown_name_and_a_stray_table_may_be_that_move() {
    let errors = |stray: &str| {
        let files = [("movesets/Extra.toml", stray), ("balance.toml", "[cooldowns]\nRabona = 1")];
        let found = compile(&playbook_with(&files)).diagnostics.into_iter();
        found.filter(|it| it.severity() == Severity::Error).map(|it| it.code).collect::<Vec<_>>()
    };
    assert_eq!(errors("title = \"Tricks\""), [Code::UnknownMove, Code::UnknownKey]);
    assert_eq!(errors("[Rabona]\nkind = \"shot\""), [Code::UnknownKey]);
}

#[test]
fn a_malformed_number_is_a_syntax_error() {
    for value in ["0x", "1_0x", "1_000ms", "3_5ms", "1_a", "9223372036854775808", "[1, 2_a]"] {
        assert_eq!(codes(&move_with(&format!("speed = {value}"))), [Code::Syntax], "{value}");
    }
}
