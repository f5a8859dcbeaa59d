//! `explain` and `diff` say when a cooldown cannot bite.

use serde_json::{Value, json};
use setpiece_compiler::{Resolved, diff};

use crate::support::{built, playbook_with};

/// `A` and `B` have these keys, and are in a category of half a second's duration with `timing`.
fn pair(timing: &str, [a, b]: [&str; 2]) -> Resolved {
    let balance = format!(
        "[categories.strike]\nduration = 0.5\nfrequency = 8\n{timing}\nmoves = [\"A\", \"B\"]\n"
    );
    let moves = format!("moves.A = {{ {a} }}\nmoves.B = {{ {b} }}\n");
    let files = [("balance.toml", balance.as_str()), ("movesets/Attack.toml", &moves)];
    Resolved::of(&built(&playbook_with(&files)))
}

/// What `explain A` says of its cooldown.
fn remark(timing: &str, moves: [&str; 2]) -> Option<String> {
    let page = pair(timing, moves).explain("A", "").unwrap();
    Some(page.split_once("cannot bite")?.1.to_owned())
}

const TACKLES: [&str; 2] = ["kind = 'tackle'", "kind = 'tackle', keeps = false, speed = 26"];

#[test]
fn a_cooldown_no_longer_than_the_move_and_its_time_on_the_ground_is_idle() {
    for (kind, timing, words) in [
        ("shot", "cooldown = 0.5", Some("over by the end of the move.")),
        ("shot", "cooldown = 0.52", None),
        ("acrobatic", "cooldown = 1.1", Some("over by the end of the move.")),
        ("acrobatic", "cooldown = 1.2", None),
        ("dive", "cooldown = 0.4", Some("unless that is braked")),
        ("shot", "cooldown = 0.2\nshared_cooldown = 1", Some("shared_cooldown is longer")),
    ] {
        let said = remark(timing, [&format!("kind = '{kind}'"), "kind = 'pass'"]);
        assert_eq!(said.is_some(), words.is_some(), "{kind}, {timing}");
        assert!(said.unwrap_or_default().contains(words.unwrap_or_default()), "{kind}, {timing}");
    }
}

#[test]
fn a_sibling_stands_in_only_if_it_does_the_same_job_wherever_the_move_can() {
    for (kind, a, b, stands_in) in [
        ("slide", "direction = 0", "direction = -80", true),
        ("dive", "side = 'left'", "side = 'right'", false),
        ("dive", "side = 'left'", "side = 'aim'", true),
        ("dive", "height = 'low'", "height = 'high'", false),
        ("knock", "direction = 70", "direction = -70, mirror = false", false),
        ("knock", "direction = 70", "direction = -70", true),
        ("knock", "direction = 175", "direction = -175, mirror = false", true),
        ("shot", "speed = 110", "speed = 90", true),
        ("shot", "speed = 110", "speed = 50", false),
        ("shot", "when = ['grounded']", "when = []", true),
        ("shot", "when = []", "when = ['grounded']", false),
        ("throw", "lift = 25", "lift = 0", false),
        ("trap", "limbs = ['right_leg']", "limbs = ['torso']", false),
        ("feint", "mobility = 1.35", "mobility = 0.5", false),
        ("feint", "mobility = 0.9", "mobility = 0.5", true),
        ("tackle", "lunge = 40", "lunge = 20", false),
        ("block", "jump = 0", "jump = 14", false),
    ] {
        let moves = [a, b].map(|keys| format!("kind = '{kind}', {keys}"));
        let said = remark("cooldown = 2", [&moves[0], &moves[1]]);
        assert_eq!(said.is_some(), stands_in, "{moves:?}");
    }
}

#[test]
fn a_shared_cooldown_as_long_is_the_cure() {
    let said = remark("cooldown = 2\nshared_cooldown = 1", TACKLES).unwrap();
    assert!(said.contains("B stands in") && said.contains("strike.shared_cooldown to 2000 ms"));
    assert_eq!(remark("cooldown = 2\nshared_cooldown = 2", TACKLES), None);
}

#[test]
fn a_diff_says_so_of_a_change_that_it_makes_pointless_and_of_no_other() {
    let old = pair("cooldown = 2", TACKLES);
    let idle = |new: &Resolved| {
        let changes = diff(&old, new);
        let listed =
            serde_json::from_str::<Value>(&changes.json()).unwrap()["idle_cooldowns"].take();
        for text in [changes.to_string(), changes.markdown()] {
            assert_eq!(text.contains("cannot bite"), listed != json!([]), "{text}");
        }
        listed[0].clone()
    };
    let stand_in = json!({ "move": "A", "reason": "stand_in", "stand_in": "B" });
    assert_eq!(idle(&pair("cooldown = 4", TACKLES)), stand_in);
    assert_eq!(idle(&pair("cooldown = 0.3", TACKLES))["reason"], "within_move");
    assert_eq!(idle(&pair("cooldown = 2\nshared_cooldown = 3", TACKLES)), Value::Null);
    assert_eq!(
        idle(&pair("cooldown = 2", ["kind = 'tackle', hitbox = 2", TACKLES[1]])),
        Value::Null
    );
    assert_eq!(idle(&old), Value::Null);
}
