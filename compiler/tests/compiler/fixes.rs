//! Applying a fix removes its diagnostic and changes nothing else, however the files were saved.

use setpiece_compiler::analysis::{Analysis, Fix};
use setpiece_compiler::{Code, Sources};
use setpiece_playbook::{Category, Named};

use crate::support::{SAVINGS, SHOOT, built, codes, move_with, named, playbook_with, saved};

/// The fixes of the first diagnostic, which must have `code`.
#[track_caller]
fn fixes(sources: &Sources, code: Code) -> Vec<Fix> {
    let first = Analysis::of(sources).compilation().diagnostics[0].clone();
    assert_eq!(first.code, code, "{first:?}");
    first.fixes
}

fn fixed(sources: &Sources, fix: &Fix) -> Sources {
    let mut sources = sources.clone();
    sources.apply(&fix.change).unwrap();
    sources
}

/// The first fix turns `before` into exactly `after`, which has no problems.
#[track_caller]
fn assert_fixed(code: Code, before: &Sources, after: &Sources, is_certain: bool) {
    assert_eq!(codes(after), []);
    for save in SAVINGS {
        let before = saved(before, save);
        let fix = &fixes(&before, code)[0];
        assert_eq!(fixed(&before, fix), saved(after, save), "{fix:?}");
        assert_eq!(fix.is_certain, is_certain, "{fix:?}");
    }
}

#[test]
fn a_misspelling_is_respelt_and_is_certain_only_if_its_letters_are_right() {
    let (attack, balance) = ("movesets/Attack.toml", "balance.toml");
    let in_move = |lines: &str| (attack, format!("{SHOOT}{lines} # é\n"));
    let file = |path, text: &str| (path, text.to_owned());
    let cooldown = |value: &str| (balance, format!("[cooldowns]\nShoot = {value}\n"));
    let signature =
        "[categories.signature]\ncooldown = 1\nduration = 0.5\nfrequency = 8\nmoves = ['@']\n";
    for (code, (path, text), wrong, right, is_certain) in [
        (Code::UnknownKey, in_move("@ = 90"), "sped", "speed", false),
        (Code::UnknownKey, in_move("@ = 90"), "Speed", "speed", true),
        (
            Code::UnknownKey,
            in_move("pose = [{ head = [1, 0] }, { at = 1, @ = [0, 0] }]"),
            "hed",
            "head",
            false,
        ),
        (
            Code::UnknownKey,
            file("rules.toml", "@.radius = 1\n@.gravity = 40\n"),
            "Ball",
            "ball",
            true,
        ),
        (Code::UnknownKind, file(attack, &SHOOT.replace("shot", "@")), "voley", "volley", false),
        (Code::UnknownChoice, in_move("limbs = [\"@\"]"), "Left Leg", "left_leg", true),
        (Code::BadInput, file(attack, &SHOOT.replace('E', "@+E")), "Shfit", "Shift", false),
        (Code::UnknownUnit, cooldown("\"30 @\""), "frames", "ticks", false),
        (Code::UnknownReference, cooldown("\"2 × @.cooldown\""), "dribbel", "dribble", false),
        (Code::UnknownReference, cooldown("'2 × flair.@'"), "cool_down", "cooldown", true),
        (
            Code::UnknownReference,
            cooldown("@"),
            "\"\\tflair.coldown\"",
            "\"\\tflair.cooldown\"",
            false,
        ),
        (Code::UnknownMove, file(balance, signature), "Shoto", "Shoot", false),
        (Code::UnknownMove, file(balance, "[cooldowns]\n@ = 1\n"), "'Shöot'", "Shoot", false),
        (
            Code::UnknownCategory,
            file("expect.toml", "[categories.@]\nuses.min = 1\n"),
            "flaire",
            "flair",
            false,
        ),
    ] {
        let [before, after] =
            [wrong, right].map(|it| playbook_with(&[(path, &text.replace('@', it))]));
        assert_fixed(code, &before, &after, is_certain);
    }
}

#[test]
fn a_key_is_not_respelt_as_one_that_its_table_has() {
    assert_eq!(fixes(&move_with("speed = 90\nSpeed = 80"), Code::UnknownKey), []);
}

#[test]
fn an_unlisted_move_can_be_listed_in_any_category() {
    let extra = "[moves.\"Tiró\"]\nkind = \"pass\"\ninput = \"Q\"\n";
    let with_light = |list: &str| {
        let light =
            format!("[categories.light]\ncooldown = 1\nduration = 1\nfrequency = 8 # Hz\n{list}");
        playbook_with(&[("balance.toml", &light), ("movesets/Extra.toml", extra)])
    };
    let before = with_light("moves = [\n  \"Shoot\", # the first\n]\n");
    let after = with_light("moves = [\n  \"Shoot\", # the first\n  \"Tiró\",\n]\n");
    assert_fixed(Code::UnlistedMove, &before, &after, false);

    let all = fixes(&before, Code::UnlistedMove);
    assert_eq!(all.len(), Category::ALL.len());
    for (fix, &category) in all.iter().zip(Category::ALL) {
        let after = fixed(&before, fix);
        assert_eq!(codes(&after), []);
        assert_eq!(named(&built(&after), "Tiró").category, category);
    }
}

#[test]
fn a_cooldown_moves_to_the_balance_as_it_was_written() {
    let sources = |in_move: &str, cooldowns: &str| {
        let (balance, attack) =
            (format!("[cooldowns] # own\n{cooldowns}"), format!("{SHOOT}{in_move}"));
        playbook_with(&[("balance.toml", &balance), ("movesets/Attack.toml", &attack)])
    };
    let code = Code::TimingInMove;
    assert_fixed(
        code,
        &sources("cooldown = '21 ticks'\n", ""),
        &sources("", "Shoot = '21 ticks'\n"),
        true,
    );
    // It is not certain if it replaces another value, or if it is a formula.
    assert_fixed(
        code,
        &sources("cooldown = 2 # slow\n", "SHOOT = 1\n"),
        &sources("# slow\n", "SHOOT = 2\n"),
        false,
    );
    let formula = "= \"flair.cooldown\"\n";
    assert_fixed(
        code,
        &sources(&format!("cooldown {formula}"), ""),
        &sources("", &format!("Shoot {formula}")),
        false,
    );
}

#[test]
fn a_duration_becomes_the_moves_own_or_the_categorys_or_is_removed() {
    let before = move_with("duration = \"750ms\"");
    let outcome = |fix: &Fix| {
        (named(&built(&fixed(&before, fix)), "Shoot").timing.duration.seconds(), fix.is_certain)
    };
    let outcomes: Vec<_> = fixes(&before, Code::TimingInMove).iter().map(outcome).collect();
    assert_eq!(outcomes, [(0.75, true), (0.75, false), (0.5, false)]);
}
