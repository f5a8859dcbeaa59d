//! Every loosening of `expect.toml` is reported, and no command overwrites a file that it reads.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const EXPECT: &str = "club/expect.toml";
const LAB: &str = "--matches 4 --minutes 0.2";

#[test]
fn a_range_that_is_dropped_or_widened_fails_the_lock_and_leads_the_diff_and_the_lab() {
    let own = "[moves.Shoot]\nshare = { max = \"90%\" }\n[every_move]";
    for (old, new, said) in [
        ("max = 2.5", "max = 9", "match.goals: 1.4 to 2.5 → 1.4 to 9"),
        ("min = \"12%\", ", "", "match.conversion: 12% to 35% → at most 35%"),
        ("fouls =", "# fouls =", "match.fouls is dropped: it was at most 2"),
        ("\n[every_move]", &format!("\n{own}"), "moves.Shoot.share: at most 25% → at most 90%"),
        ("= 200", "= 9000", "run.enough_matches: 200 → 9000"),
        ("minutes = 3", "minutes = 1", "run.minutes: 3 → 1"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.edit(EXPECT, old, new);
        sandbox.refuses("check club --locked", said);
        let diff = sandbox.exits(3, "", "diff builtin club --exit-code").stdout;
        assert_eq!(diff, format!("expect.toml is looser in 1 place\n  {said}\n"));
        sandbox.succeeds("snapshot club");
        sandbox.succeeds("check club --locked");
    }

    let sandbox = Sandbox::new();
    fs::remove_file(sandbox.path(EXPECT)).unwrap();
    sandbox.refuses("check club --locked", "match.goals is dropped");
    let report = sandbox.succeeds(&format!("lab builtin club {LAB} --markdown lab.md"));
    for told in [&report, &sandbox.text("lab.md")] {
        let at = |words| told.find(words).unwrap_or_else(|| panic!("{words}\n{told}"));
        assert!(at("expect.toml was loosened in 10 places") < at("No change"));
        assert!(at("match.goals is dropped") < at("The match"));
    }
    sandbox.succeeds(&format!("lab builtin club {LAB} --shard 1/1 -o one.shard"));
    let merged: Value =
        serde_json::from_str(&sandbox.succeeds("lab merge one.shard --json")).unwrap();
    assert_eq!(merged["loosened"].as_array().unwrap().len(), 10);
}

#[test]
fn a_stricter_range_is_a_change_too_and_a_respelt_one_is_not() {
    let sandbox = Sandbox::new();
    sandbox.edit(EXPECT, "\"35%\"", "0.35");
    sandbox.succeeds("diff builtin club --exit-code");
    sandbox.edit(EXPECT, "max = 2.5", "max = 2");
    let found: Value =
        serde_json::from_str(&sandbox.succeeds("diff builtin club --format json")).unwrap();
    let change = json!({ "move": null, "field": "match.goals", "cause": "tightened", "same_ticks": false,
        "old": { "min": 1.4, "max": 2.5 }, "new": { "min": 1.4, "max": 2.0 } });
    assert_eq!(found["changes"], json!([change]));
}

#[test]
fn a_binary_is_held_to_the_ranges_of_the_playbook_before_it() {
    let sandbox = Sandbox::new();
    sandbox.write(EXPECT, "[match]\ngoals = { min = 500 }\n");
    sandbox.succeeds("build club -o club.pbk");
    let refused = sandbox.exits(1, "", &format!("lab club club.pbk {LAB}")).stderr;
    assert!(refused.contains("outside 1 range"), "{refused}");
}

#[test]
fn whatever_looks_like_source_and_is_not_read_gets_a_warning() {
    const MOVE: &str = "# New.\r\n[moves.Extra]\r\nkind = \"shot\"\r\n";
    let sandbox = Sandbox::new();
    let with = |path: &str, text| {
        let path = format!("club/{path}");
        fs::create_dir_all(sandbox.path(&path).parent().unwrap()).unwrap();
        sandbox.write(&path, text);
        sandbox.path(&path)
    };
    for (path, text) in [
        ("rules (1).toml", ""),
        ("Extra.toml", MOVE),
        ("Extra.txt", MOVE),
        ("Extra.toml", "[move.Extra]\n"),
        ("moves/Extra.toml", MOVE),
        ("movesets/Extra", MOVE),
        ("movesets/Extra.txt", MOVE),
        ("movesets/Extra.yaml", MOVE),
        ("movesets/a/b/Extra.toml", MOVE),
        ("config/physics.toml", "[ball]\ngravity = 9\n"),
        ("gate.toml", "[match]\ngoals = { max = 3 }\n"),
    ] {
        let file = with(path, text);
        sandbox.refuses("check club --deny-warnings", &format!("`{path}` is not read"));
        fs::remove_file(file).unwrap();
    }
    for (path, text) in [
        ("Cargo.toml", "[package]\nname = \"game\"\n"),
        ("server.toml", "port = 8910\n"),
        ("README.md", MOVE),
        ("lint-rules.toml", "[tool]\nx = 1\n"),
        ("movesets/CODEOWNERS", "* @designers\n"),
        ("movesets/notes.txt", "Ask about the volley.\n"),
        ("futsal/balance.toml", "[categories.light]\n"),
        ("futsal/rules.toml", "[ball]\n"),
    ] {
        with(path, text);
    }
    sandbox.succeeds("check club --deny-warnings");
}

#[test]
fn no_command_overwrites_what_it_reads() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("build club -o c.pbk");
    sandbox.succeeds(&format!("lab c.pbk c.pbk {LAB} --shard 1/1 -o s.json"));
    sandbox.succeeds("simulate c.pbk --matches 1 --minutes 0.1 --record r.replay");
    let files =
        || ["c.pbk", "s.json", "r.replay", "club/rules.toml"].map(|path| sandbox.read(path));
    let before = files();
    for line in [
        "export c.pbk --to json -o c.pbk",
        "export c.pbk --to json -o club/../c.pbk",
        "export c.pbk --to json -o missing/../c.pbk",
        "report c.pbk -o c.pbk",
        "simulate c.pbk --record c.pbk",
        "demo c.pbk --html c.pbk",
        "replay r.replay --html r.replay",
        "lab builtin c.pbk --html c.pbk",
        "lab worth c.pbk --shard 1/2 -o c.pbk",
        "lab merge s.json --markdown s.json",
    ] {
        sandbox.refuses(line, "is read by this command");
    }
    sandbox.refuses("lab merge s.json --markdown out --html ./out", "named for two results");
    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        symlink("club/balance.toml", sandbox.path("link.pbk")).unwrap();
        sandbox.exits(2, "", "build club -o link.pbk");
        fs::rename(sandbox.path("club/rules.toml"), sandbox.path("kept")).unwrap();
        symlink("../kept", sandbox.path("club/rules.toml")).unwrap();
        sandbox.refuses("build club -o kept", "is read by this command");
    }
    assert!(files() == before);
}
