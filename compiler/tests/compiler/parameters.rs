//! Setting one number gives the playbook that editing its line would.

use setpiece_compiler::{Code, Parameter, Sources};

use crate::support::{SAVINGS, built, codes, move_with, named, playbook_with, saved};

fn with_value(sources: &Sources, name: &str, value: &str) -> Sources {
    Parameter::find(&built(sources), name).unwrap().set(sources, value)
}

#[test]
fn formulas_follow_a_category_and_a_move_of_the_same_name_is_told_apart() {
    let cooldowns = |name| {
        let playbook = built(&with_value(&Sources::builtin(), name, "1s"));
        ["Dribble", "KnockOn", "Rainbow"].map(|it| named(&playbook, it).timing.cooldown.seconds())
    };
    assert_eq!(cooldowns("dribble.cooldown"), [1.0, 1.0, 3.0]);
    assert_eq!(cooldowns("Dribble.cooldown"), [1.0, 0.4, 1.2]);
}

#[test]
fn a_number_is_set_whether_or_not_its_line_table_or_file_exists() {
    let inline = "moves = { \"A b.c\" = { kind = \"pass\" } }\r\n";
    let plain = playbook_with(&[("movesets/More.toml", inline)]);
    let own = playbook_with(&[("balance.toml", "cooldowns.SHOOT = 2\n")]);
    for sources in [Sources::builtin(), plain.clone(), own] {
        for name in
            ["ball.radius", "Shoot.hitbox", "shoot.cooldown", "keeper.parry_min", "keeper.duration"]
        {
            let parameter = Parameter::find(&built(&sources), name).unwrap();
            assert_eq!(
                parameter.read(&built(&parameter.set(&sources, "1.75"))).unwrap().0,
                1.75,
                "{name}"
            );
        }
    }
    assert_eq!(named(&built(&with_value(&plain, "'A b.c'.hitbox", "2")), "A b.c").form.hitbox, 2.0);
}

#[test]
fn a_wrong_name_gets_the_right_one_and_a_wrong_value_gets_a_diagnostic() {
    let sources = Sources::builtin();
    for (name, help) in [
        ("dribble.coldown", "did you mean `dribble.cooldown`?"),
        ("Takle.hitbox", "did you mean `Tackle.hitbox`?"),
        ("Rainbow.shared_cooldown", "`dribble.shared_cooldown`"),
        ("Rainbow.kind", "has no number"),
        ("", "name one such as"),
    ] {
        let error = Parameter::find(&built(&sources), name).unwrap_err().to_string();
        assert!(error.contains(help), "{error}");
    }
    assert_eq!(codes(&with_value(&sources, "dribble.cooldown", "3 Hz")), [Code::WrongUnit]);
}

#[test]
fn only_the_number_changes_however_the_file_was_saved() {
    let pose = "\n[[moves.Shoot.pose]]\nat = 0";
    for save in SAVINGS {
        let sources = |lines: &str| saved(&move_with(&format!("{lines}{pose}")), save);
        let before = sources("speed  = 90 # fast");
        assert_eq!(
            with_value(&before, "Shoot.speed", "30 m/s"),
            sources("speed  = \"30 m/s\" # fast")
        );
        assert_eq!(
            with_value(&before, "Shoot.hitbox", "2"),
            sources("speed  = 90 # fast\nhitbox = 2")
        );
    }
}
