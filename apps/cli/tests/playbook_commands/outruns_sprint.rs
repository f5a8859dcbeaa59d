//! `check` warns of a move that is a faster way to get about than sprinting.

use serde_json::Value;

use crate::sandbox::Sandbox;

/// The shipped playbook with one more moveset, whose moves are in `category`.
fn with_moves(category: &str, moves: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    let table = |(at, (name, keys))| format!("[moves.{name}]\ninput = \"{at}\"\n{keys}\n");
    let tables: String = "QERTFG".chars().zip(moves.iter().copied()).map(table).collect();
    sandbox.write("club/movesets/Extra.toml", tables);
    let balance = sandbox.text("club/balance.toml");
    let (before, after) = balance.split_once(&format!("[categories.{category}]")).unwrap();
    let names: String = moves.iter().map(|(name, _)| format!("\"{name}\", ")).collect();
    let after = after.replacen("moves = [", &format!("moves = [{names}"), 1);
    sandbox.write("club/balance.toml", format!("{before}[categories.{category}]{after}"));
    sandbox
}

fn warnings(sandbox: &Sandbox) -> Vec<Value> {
    let json: Value = serde_json::from_str(&sandbox.succeeds("check club --format json")).unwrap();
    json["diagnostics"].as_array().unwrap().clone()
}

#[test]
fn each_way_of_outrunning_a_sprint_is_shown_on_its_key() {
    assert_eq!(warnings(&Sandbox::new()), [Value::Null; 0]);
    for (category, keys, line) in [
        ("light", "kind = 'feint'\nsway = 0\nwindup = 0\nmobility = 2", 6),
        ("dribble", "kind = 'knock'\nmobility = 2", 4),
        ("challenge", "kind = 'tackle'\nlunge = 90", 4),
        ("challenge", "kind = 'slide'\nslide_speed = 100", 4),
        (
            "flair",
            "kind = 'skill'\npath = [\n{ at = 0, speed = 20 },\n{ at = 0.2, speed = 50 },\n]",
            6,
        ),
    ] {
        let sandbox = with_moves(category, &[("Zoom", keys)]);
        let [warning] = &warnings(&sandbox)[..] else { panic!("{keys}") };
        assert_eq!((&warning["code"], &warning["line"]), (&"outruns-sprint".into(), &line.into()));
        assert_eq!(warning["file"], "club/movesets/Extra.toml");
        assert!(warning["message"].as_str().unwrap().contains("`Zoom` over and over"));
        sandbox.refuses("check club --deny-warnings", "1 warning");
    }
}

#[test]
fn a_rotation_names_its_moves() {
    let keys = "kind = 'feint'\nsway = 0\nwindup = 0\nmobility = 1.2";
    let names = ["One", "Two", "Three", "Four", "Five", "Six"];
    let sandbox = with_moves("light", &names.map(|name| (name, keys)));
    let cooldowns = names.map(|name| format!("{name} = 4\n")).concat();
    sandbox.edit("club/balance.toml", "[cooldowns]\n", &format!("[cooldowns]\n{cooldowns}"));
    let [warning] = &warnings(&sandbox)[..] else { panic!() };
    let message = warning["message"].as_str().unwrap();
    assert!(names.iter().all(|name| message.contains(name)), "{message}");
    // The shipped burst of pace is in the rotation too.
    assert!(message.contains("BodyFeint"), "{message}");
    assert_eq!(warning["related"].as_array().unwrap().len(), names.len());
}
