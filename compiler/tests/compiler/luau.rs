//! A playbook from a Luau module, which is parsed and never run.

use setpiece_compiler::compile;
use setpiece_compiler::sheet::{Refusal, start_from_luau};
use setpiece_playbook::Playbook;

use crate::support::{SAVINGS, built_from};

const LEAGUE: &str = include_str!("../fixtures/league/Timing.luau");

fn started(module: impl AsRef<[u8]>) -> Result<Playbook, Refusal> {
    Ok(built_from(start_from_luau(module.as_ref(), "utf-8")?.files.into_iter().collect()))
}

/// Each move's name, category, cooldown and fields.
#[track_caller]
fn summary(module: &str) -> String {
    let playbook = started(module).unwrap();
    let moves = playbook.entries().into_iter().map(|each| {
        let fields: String =
            each.fields.iter().map(|(name, value)| format!(" {name}={value}")).collect();
        format!(
            "{} {} {}{fields}",
            each.name,
            playbook[each.category].name,
            each.timing.cooldown.seconds()
        )
    });
    moves.collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn assert_refused(module: &str, line: u32, words: &str) {
    let refusal = started(module).unwrap_err();
    assert!(
        refusal.problems[0].line == Some(line) && refusal.to_string().contains(words),
        "{module:.200}\n{refusal}"
    );
}

#[test]
fn a_leagues_module_starts_a_playbook_with_no_warnings_however_it_was_saved() {
    let start = start_from_luau(LEAGUE.as_bytes(), "utf-8").unwrap();
    assert_eq!(compile(&start.files.iter().cloned().collect()).diagnostics, []);
    assert!(start.files[0].1.contains("extends = \"challenge\" # a guess"));
    assert_eq!(
        summary(LEAGUE),
        "Catch goalie 1; Cross distribute 0.3; Elástico trick 1.5; Pass distribute 0.3; Shoot finish 0.6; \
        Slide defence 2.5; Tackle defence 1.4; Toe Poke Shot finish 0.6; Volley finish 4"
    );
    for save in SAVINGS {
        assert_eq!(start_from_luau(&save(LEAGUE), "utf-8").unwrap().files, start.files);
    }
}

#[test]
fn tables_are_found_by_their_shape() {
    const CLASSES: &str = "local a = { hard = { cooldown = 2, cost = 5 } }\n";
    for (module, expected) in [
        ("return { Shoot = { cooldown = 2, sfx = { id = 'x', volume = 0.5 }, tags = { 'a', 'b' } } }".to_owned(),
            "Shoot signature 2 sfx_id=x sfx_volume=0.5 tags=a, b"),
        ("return { { name = 'Shoot', cooldownMs = 1500, run = function() end } }".to_owned(), "Shoot signature 1.5"),
        ("local M = {}\nM.Boot = { Shoot = { Cooldown = 1 } }\nM.Boot.Shoot.Cooldown *= 3\nreturn table.freeze(M)".to_owned(),
            "Shoot signature 3"),
        (format!("{CLASSES}local b = {{ Shoot = 'hard' }}"), "Shoot hard 2 cost=5"),
        (format!("{CLASSES}local b = {{ Shoot = a.hard }}"), "Shoot hard 2 cost=5"),
        (format!("{CLASSES}local moves = {{ hard = {{ 'Shoot' }} }}"), "Shoot hard 2 cost=5"),
        (format!("{CLASSES}local b = {{ Shoot = {{ class = 'hard', cost = 6 }} }}"), "Shoot hard 2 cost=6"),
        (format!("{CLASSES}local b = {{ Shoot = 'hard' }}\nlocal overrides = {{ Shoot = {{ cooldown = 9 }} }}"), "Shoot hard 9 cost=5"),
    ] {
        assert_eq!(summary(&module), expected, "{module}");
    }
}

#[test]
fn arithmetic_is_luaus() {
    for (expression, seconds) in [
        ("2 + 3 * X", 14.0),
        ("-2 ^ 2 + 5", 1.0),
        ("2 ^ 3 ^ 0", 2.0),
        ("-7 % X", 1.0),
        ("7 // 2 :: number", 3.0),
        ("0x10 / 1_0 + 0b1", 2.6),
        ("math.max(1, math.floor(X / 1.5))", 2.0),
        ("T.missing or T['given']", 6.0),
    ] {
        let module = format!(
            "local X, T = 4, {{ given = 6 }}\nreturn {{ Shoot = {{ cooldown = {expression} }} }}"
        );
        assert_eq!(summary(&module), format!("Shoot signature {seconds}"), "{expression}");
    }
}

#[test]
fn what_only_running_it_would_show_is_refused_with_its_line() {
    const MOVES: &str = "local moves = { Shoot = { cooldown = 1 } }\n";
    for (rest, line, words) in [
        ("moves.Shoot.cooldown = os.clock()", 2, "`os.clock()` cannot be worked out"),
        ("local base = require(script.Base)\nmoves.Shoot.cooldown = base.shot", 2, "require"),
        ("moves.Shoot.cooldown = BASE", 2, "`BASE` is not defined"),
        ("for _, it in moves do\n it.cooldown *= 2\nend", 2, "may change `moves`"),
        ("if RANKED then moves.Shoot.cooldown = 2 end", 2, "may change `moves`"),
        ("local function nerf() moves.Shoot.cooldown = 2 end\nnerf()", 3, "may change `moves`"),
        ("patch(moves)", 2, "may change `moves`"),
        ("moves.Shoot.cooldown = 350", 2, "350s or 350ms"),
        ("moves.Shoot.cooldown = 1 / 0", 2, "outside the range"),
        ("\nlocal = 3", 3, "this is not Luau"),
    ] {
        assert_refused(&format!("{MOVES}{rest}\nreturn moves"), line, words);
    }
    let harmless =
        "while true do print(moves) end\nlocal function never() moves.Shoot.cooldown = 2 end";
    assert_eq!(summary(&format!("{MOVES}{harmless}")), "Shoot signature 1");
    assert!(started("return 1").unwrap_err().to_string().contains("no table of moves"));
}

#[test]
fn a_module_up_to_each_limit_is_read_and_one_past_it_is_refused_by_name() {
    const MOVES: &str = "return { Shoot = { cooldown = 1 } }";
    let nestings: [fn(usize) -> String; 6] = [
        |n| format!("local a = {}1{}", "(".repeat(n), ")".repeat(n)),
        |n| format!("local a = {}{}", "{".repeat(n), "}".repeat(n)),
        |n| format!("local a = {}1", "- ".repeat(n)),
        |n| format!("local a = {}1", "1 + ".repeat(n)),
        |n| format!("{}{}", "do ".repeat(n), "end ".repeat(n)),
        |n| format!("type A = {}B{}", "{".repeat(n), "}".repeat(n)),
    ];
    for nested in nestings {
        assert_eq!(summary(&format!("{}\n{MOVES}", nested(190))), "Shoot signature 1");
        assert_refused(&format!("{}\n{MOVES}", nested(50_000)), 1, "limit of 200");
    }
    assert_refused(
        &format!("local a = 'ab' {}\n{MOVES}", "a ..= a ".repeat(64)),
        1,
        "limit of 2000000",
    );
    let padded = |size: usize| format!("{MOVES}--{}", "-".repeat(size - MOVES.len() - 2));
    assert!(started(padded(1 << 20)).is_ok());
    assert!(started(padded((1 << 20) + 1)).unwrap_err().to_string().contains("limit of 1 MiB"));
}

#[track_caller]
fn assert_read(module: &str, expected: &str, note: &str) {
    assert_eq!(summary(module), expected, "{module}");
    let notes = start_from_luau(module.as_bytes(), "utf-8").unwrap().notes;
    assert!(notes.iter().any(|it| it.to_string().contains(note)), "{module}\n{notes:#?}");
}

#[test]
fn moves_are_found_inside_classes_and_among_other_values() {
    for (module, expected, note) in [
        (
            "return { Shoot = { Stats = { Cooldown = 2 }, anim = { id = 'a' } }, Pass = { timing = { cooldown = 1 } } }",
            "Pass signature 1; Shoot signature 2 anim_id=a",
            "Shoot (duration, frequency)",
        ),
        (
            "return { hard = { cooldown = 1, moves = { Shoot = { power = 8 }, Volley = { cooldown = 2 } } } }",
            "Shoot hard 1 power=8; Volley hard 2",
            "hard (",
        ),
        (
            "return { Shoot = { cooldown = 2 }, Pass = { cooldown = 1 }, VERSION = 3, GLOBAL_COOLDOWN = 1 }",
            "Pass signature 1; Shoot signature 2",
            "`VERSION` (line 1), `GLOBAL_COOLDOWN`",
        ),
        (
            "return { Boots = { icon = 'a', slot = 1, Shoot = { cooldown = 2 }, Pass = { recharge = 1, duration = 1 } } }",
            "Pass signature 1; Shoot signature 2",
            "read `cooldown`, `duration` and `frequency`: recharge",
        ),
        (
            "return { Shoot = { cooldown = 2, tap = { cooldown = 1 }, held = { cooldown = 3 }, box = Vector2.new(1, 2) } }",
            "Shoot signature 2 box_X=1 box_Y=2 held_cooldown=3 tap_cooldown=1",
            "fields",
        ),
    ] {
        assert_read(module, expected, note);
    }
}

#[test]
fn what_a_function_may_do_with_a_table_is_owned_up_to() {
    const CLASSES: &str =
        "local classes = { hard = { cooldown = 2 } }\nlocal moves = { Shoot = 'hard' }\n";
    for (rest, expected, note) in [
        (
            "local vip = { Shoot = { cooldown = 1 } }",
            "Shoot hard 1",
            "line 3: that `vip` always applies is a guess",
        ),
        (
            "local timings = { Shoot = 3 }\nfunction of(t, m) t.cooldown *= timings[m] end",
            "Shoot hard 2 timings=3",
            "line 4: your game works",
        ),
    ] {
        assert_read(&format!("{CLASSES}{rest}"), expected, note);
    }
}

#[test]
fn a_modules_default_becomes_the_light_category() {
    for module in [
        "local classes = { basic = { cooldown = 7 }, hard = { cooldown = 2 } }\nlocal moves = { Shoot = 'hard' }\n\
            function of(m) return classes[moves[m]] or classes.basic end",
        "return { Cooldowns = { Shoot = 2, Default = 7 } }",
        "return { Shoot = { cooldown = 2 }, DEFAULT = { cooldown = 7 }, Settings = { cooldown = 1 } }",
        "local Defaults = { cooldown = 7 }\nreturn { Shoot = { cooldown = 2 } }",
    ] {
        let playbook = started(module).unwrap();
        let moves: Vec<_> =
            playbook.entries().iter().map(|it| (it.name, it.timing.cooldown.seconds())).collect();
        assert_eq!(
            (moves, playbook.categories()[0].timing.cooldown.seconds()),
            (vec![("Shoot", 2.0)], 7.0),
            "{module}"
        );
    }
}

#[test]
fn a_digits_key_is_an_input() {
    let playbook = started("return { Shoot = { cooldown = 1, key = Enum.KeyCode.Two } }").unwrap();
    assert_eq!(playbook.moves()[0].form.input.unwrap().to_string(), "2");
}
