//! One snapshot for each diagnostic code, with the source beside what a designer would see.

use setpiece_compiler::analysis::Analysis;
use setpiece_compiler::{Code, Severity, Sources, compile, outruns_sprint};
use setpiece_playbook::{MoveId, Rotation};

use crate::support::{SHOOT, balance, measured, playbook_with, rendered};

const BALANCE: &str = "balance.toml";
const ATTACK: &str = "movesets/Attack.toml";

/// The files that differ from a valid playbook of one move, `Shoot`.
fn case(code: Code) -> Vec<(&'static str, String)> {
    let file = |path, text: &str| vec![(path, text.to_owned())];
    let in_move = |lines: &str| file(ATTACK, &format!("{SHOOT}{lines}\n"));
    let cooldown = |value: &str| file(BALANCE, &format!("[cooldowns]\nShoot = {value}\n"));
    let category = |name: &str, rest: &str| {
        format!("[categories.{name}]\ncooldown = 1\nduration = 0.5\n{rest}\n")
    };
    let signature = |rest: &str| file(BALANCE, &category("signature", rest));
    let with_low_drive =
        |keys: &str| in_move(&format!("\n[moves.LowDrive]\nkind = \"shot\"\n{keys}"));
    match code {
        Code::MissingFile | Code::UnreadableFile | Code::Encoding | Code::MissingCategory => vec![],
        Code::DuplicateFile => file("movesets/attack.toml", ""),
        Code::LimitExceeded => cooldown(&format!("\"{}1{}\"", "(".repeat(33), ")".repeat(33))),
        Code::Syntax => in_move("charge = 0,35\nspread = 3deg\nlimbs = [\"head\" \"torso\"]"),
        Code::DuplicateKey => in_move("speed = 90\nspread = 2\nspeed = 100"),
        Code::WrongType => in_move("when = \"airborne\"\nmirror = \"no\"\npose = [{ head = [5] }]"),
        Code::UnknownKey => in_move("sped = 90\ncolour = \"red\"\ncategory = \"strike\""),
        Code::MissingKey => {
            [signature("moves = [\"Shoot\"]"), file(ATTACK, "[moves.Shoot]\ninput = \"E\"\n")]
                .concat()
        }
        Code::UnknownKind => file(ATTACK, &SHOOT.replace("shot", "voley")),
        Code::KeyOfOtherKind => in_move("bend = 10"),
        Code::UnknownChoice => in_move("limbs = [\"left leg\"]\nface = \"north\""),
        Code::TimingInMove => in_move("cooldown = 2\nduration = \"300ms\""),
        Code::UnknownCategory => file(
            BALANCE,
            &(category("dribbel", "frequency = 8") + &category("super", "frequency = 8")),
        ),
        Code::UnknownMove => signature("frequency = 8\nmoves = [\"Shoto\"]"),
        Code::DuplicateMove => [
            in_move(&format!("\n{SHOOT}")),
            file("movesets/Extra.toml", &SHOOT.replace("Shoot", "SHOOT")),
        ]
        .concat(),
        Code::TwoCategories => {
            let both = ["signature", "strike"]
                .map(|it| category(it, "frequency = 8\nmoves = [\"Shoot\"]"));
            file(BALANCE, &both.join("\n"))
        }
        Code::NoMoves => file(ATTACK, "# To do.\n"),
        Code::BadFormula => cooldown("\"(strike.cooldown + 1s * 2\""),
        Code::AmbiguousNumber => cooldown("\"1,000 ms\""),
        Code::UnknownUnit => cooldown("\"30 tiks\""),
        Code::WrongUnit => {
            [cooldown("\"strike.cooldown + 100\""), in_move("speed = \"30 m\"")].concat()
        }
        Code::UnknownReference => cooldown("\"dribbel.cooldown + strike.length\""),
        Code::Cycle => file(
            BALANCE,
            "[categories.flair]\ncooldown = \"Shoot.cooldown * 2\"\nduration = 1\nfrequency = 4\n\n\
             [cooldowns]\nShoot = \"flair.cooldown - 1s\"\n",
        ),
        Code::OutOfRange => [
            file(BALANCE, "[categories.flair]\ncooldown = -1\nduration = 700\nfrequency = 4\n"),
            in_move("windup = 30"),
        ]
        .concat(),
        Code::NotFinite => in_move("speed = nan\nspread = \"3deg / (2 - 2)\"\nhitbox = inf"),
        Code::BadInput => file(ATTACK, &SHOOT.replace("\"E\"", "\"Shfit+E\"")),
        Code::InputConflict => [
            with_low_drive("input = \"e\""),
            signature("frequency = 8\nmoves = [\"Shoot\", \"LowDrive\"]"),
        ]
        .concat(),
        Code::EmptyWindow => in_move("windup = 0.3\nactive = \"1%\""),
        Code::Inconsistent => [
            in_move("windup = 0.6\nactive = 0.5"),
            file("rules.toml", "[body]\nrun_speed = 30\nsprint_speed = 20\n"),
        ]
        .concat(),
        Code::NoInput => file(ATTACK, "[moves.Shoot]\nkind = \"shot\"\n"),
        Code::TakenInput => file(ATTACK, "[moves.Shoot]\nkind = \"shot\"\ninput = \"Shift+K\"\n"),
        Code::UnlistedMove => with_low_drive("input = \"Q\""),
        Code::ListedTwice => signature("frequency = 8\nmoves = [\"Shoot\", \"shoot\"]"),
        Code::SlowSpring => [
            signature("frequency = 2\nmoves = [\"Shoot\"]"),
            in_move("windup = 0.3\nactive = 0.4\npose = [{ at = 0.3, right_leg = [60, 0] }]"),
        ]
        .concat(),
        Code::OutrunsSprint => [
            signature("frequency = 8\nmoves = [\"Shoot\", \"LowDrive\"]"),
            in_move("mobility = 2\n\n[moves.LowDrive]\nkind = \"shot\"\ninput = \"Q\"\nlunge = 60"),
        ]
        .concat(),
        Code::EmptyMoveset => file("movesets/Tricks.toml", "# To do.\n"),
        Code::StrayFile => [file("rule.toml", ""), file("movesets/Tricks.toml.txt", "")].concat(),
        Code::MissingParent => file("variant.toml", "extends = \"/games/club\"\n"),
        Code::UnknownField => [
            file("fields.toml", "[fields.stamina]\ntype = \"number\"\ndescription = \"Cost.\"\ndefault = 0\n"),
            in_move("fields.stamna = 3\nfields.colour = \"red\""),
        ]
        .concat(),
        Code::BadName => [
            file("fields.toml", "[fields.\"stamina cost\"]\ntype = \"number\"\ndescription = \"Cost.\"\ndefault = 0\n"),
            file(BALANCE, "[categories.\"set pieces\"]\nextends = \"strike\"\n"),
        ]
        .concat(),
        Code::FormerName => [in_move("formerly = [\"Kick\"]"), file(BALANCE, "[cooldowns]\nKick = 2\n")].concat(),
        Code::StaleSnapshot => cooldown("\"700ms\""),
        Code::MissingSnapshot | Code::BadSnapshot | Code::SimulationChanged => Vec::new(),
        _ => panic!("`{code}` needs a case here, and its snapshot"),
    }
}

/// The cases that are not a matter of a file's text, with a description of each.
fn special(code: Code, sources: &mut Sources) -> &'static str {
    match code {
        Code::MissingFile => {
            *sources = Sources::default();
            "(an empty folder)\n"
        }
        Code::UnreadableFile => {
            sources.add_with("rules.toml", 10, || Err("permission denied"));
            "(a rules.toml that cannot be opened)\n"
        }
        Code::Encoding => {
            sources.add(ATTACK, *b"[moves.Shoot]\r\n# Pel\xe9's favourite\r\n");
            sources.add("rules.toml", *b"[\0b\0a\0l\0l\0]\0");
            "(a moveset in Windows-1252, and rules in UTF-16 with no byte order mark)\n"
        }
        Code::MissingCategory => {
            let whole = balance("");
            sources.add(BALANCE, &whole[..whole.find("[categories.keeper]").unwrap()]);
            "(a balance.toml with seven categories)\n"
        }
        _ => "",
    }
}

/// For a code that only `--locked` gives, the snapshot that the sources are held to.
fn lock(code: Code) -> Option<(&'static str, Option<String>)> {
    let written = |simulation| measured(&playbook_with(&[]), simulation).snapshot();
    Some(match code {
        Code::MissingSnapshot => ("(no snapshot)\n", None),
        Code::BadSnapshot => {
            let conflict = written(2).replacen("  cooldown", "<<<<<<< HEAD\n  cooldown", 1);
            ("(a snapshot in the middle of a merge)\n", Some(conflict))
        }
        Code::StaleSnapshot => ("(a snapshot from before this edit)\n", Some(written(2))),
        Code::SimulationChanged => ("(a snapshot from an older simulation)\n", Some(written(1))),
        _ => return None,
    })
}

#[test]
fn each_code_has_a_snapshot() {
    for &code in Code::ALL {
        let files = case(code);
        let files: Vec<_> = files.iter().map(|(path, text)| (*path, text.as_str())).collect();
        let mut sources = playbook_with(&files);
        let mut shown = special(code, &mut sources).to_owned();
        files.iter().for_each(|(path, text)| shown += &format!("----- {path}\n{text}"));

        let mut compilation = compile(&sources);
        if let Some((about, snapshot)) = lock(code) {
            shown += about;
            let snapshot = snapshot.as_ref().map(String::as_bytes);
            compilation.diagnostics = measured(&sources, 2).check_snapshot(snapshot);
        } else {
            assert_eq!(compilation.playbook.is_some(), code.severity() == Severity::Warning);
        }
        if code == Code::OutrunsSprint {
            let rotations = [(vec![MoveId(1)], 33.0), (vec![MoveId(0), MoveId(1)], 38.25)];
            let rotations = rotations.map(|(moves, speed)| Rotation { moves, speed });
            compilation.diagnostics = outruns_sprint(&Analysis::of(&sources), &rotations);
        }
        let output = rendered(&compilation);
        let mut as_severe =
            compilation.diagnostics.iter().filter(|it| it.severity() <= code.severity());
        assert!(as_severe.next().is_some_and(|it| it.code == code), "{code}:\n{output}");
        assert!(as_severe.all(|it| it.code == code), "{code} brought others:\n{output}");
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(code.name(), format!("{shown}\n===== output\n{output}"));
        });
    }
}
