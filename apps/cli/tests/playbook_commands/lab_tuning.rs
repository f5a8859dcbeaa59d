//! `setpiece lab tune`, and the lab's cache. `benches/tuner` has the long checks.

use std::fs;

use crate::lab::{json, named};
use crate::sandbox::Sandbox;

const BALANCE: &str = "club/balance.toml";
const SMALL: &str = "--matches 60 --minutes 0.5 --team-size 2 --no-exploit";
const VARY: &str = "--vary dribble.cooldown=0.2..30s --vary referee.desk_wait=2..20";

/// Dribbles wait far too long for the range that `expect.toml` gives them.
fn slow_dribbles() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.edit(BALANCE, "cooldown = \"400ms\"", "cooldown   = \"15 s\" # far too long");
    sandbox.write("club/expect.toml", "run.enough_matches = 60\nmoves.Dribble.uses.min = 4.5");
    sandbox
}

#[test]
fn it_shows_an_edit_and_writes_it_only_when_asked_keeping_the_rest_of_the_file() {
    let sandbox = slow_dribbles();
    let before = sandbox.text(BALANCE).replace('\n', "\r\n");
    sandbox.write(BALANCE, &before);
    let run = format!("lab tune club {VARY} {SMALL}");
    let text = sandbox.succeeds(&format!("{run} --markdown tune.md --html tune.html"));
    assert_eq!(sandbox.text(BALANCE), before);

    let found = json(&sandbox.succeeds(&format!("{run} --write --json --no-cache --threads 1")));
    let [value] = &found["values"].as_array().unwrap()[..] else { panic!("{found}") };
    let (new, written) = (value["new"].as_f64().unwrap(), value["text"].as_str().unwrap());
    assert!(found["passed"] == true && value["key"] == "dribble.cooldown" && value["old"] == 15.0);
    assert!(new < 15.0 && ((new * 20.0).round() - new * 20.0).abs() < 1e-9);
    assert_eq!(written, format!("{new} s"));
    assert_eq!(sandbox.text(BALANCE), before.replace("\"15 s\"", &format!("\"{written}\"")));
    assert!(named(&found["expectations"], "uses.Dribble")["passed"] == true);
    for told in [&text, &sandbox.text("tune.md"), &sandbox.text("tune.html")] {
        for words in ["club/balance.toml:45", "+ cooldown   = ", written, "7 moves", "contributes"]
        {
            assert!(told.contains(words), "{words}\n{told}");
        }
    }
    let exported = json(&sandbox.succeeds("export club --to json"));
    let rainbow = named(&exported["moves"], "Rainbow");
    assert!((rainbow["cooldown"].as_f64().unwrap() - 3.0 * new).abs() < 1e-6, "{rainbow}");
}

#[test]
#[cfg(unix)]
fn a_save_during_the_run_is_never_overwritten() {
    use std::io::Read;
    use std::process::Stdio;

    use crate::child::Owned;

    for (old, new, is_written) in
        [("# Headers.", "# Heads.", true), ("\"550ms\"", "\"0.6s\"", false)]
    {
        let sandbox = slow_dribbles();
        assert!(sandbox.command("mkfifo", "", "pipe").status().unwrap().success());
        let mut run =
            sandbox.setpiece("", &format!("lab tune club {VARY} {SMALL} --write --markdown pipe"));
        let mut run = Owned(run.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        // It has printed its report, and waits for the pipe to be read.
        run.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        sandbox.edit(BALANCE, old, new);
        sandbox.read("pipe");
        assert_eq!(run.wait().unwrap().success(), is_written);
        let text = sandbox.text(BALANCE);
        assert!(text.contains(new) && text.contains("\"15 s\"") != is_written);
    }
}

#[test]
fn the_report_has_the_warnings_that_the_edit_brings() {
    let sandbox = slow_dribbles();
    sandbox.write("club/expect.toml", "run.enough_matches = 60\nmatch.passes.min = 2");
    sandbox.edit(BALANCE, "duration = \"350ms\"", "duration = \"9s\"");
    let text =
        sandbox.succeeds(&format!("lab tune club --vary signature.duration=150ms..200ms {SMALL}"));
    assert!(text.contains("The edit brings") && text.contains("slow-spring: in `"), "{text}");
}

#[test]
fn with_nothing_named_it_chooses_and_a_variant_gets_the_edit_in_its_own_file() {
    let sandbox = slow_dribbles();
    sandbox.succeeds("new cup --extends club");
    let parent = sandbox.read(BALANCE);
    let found =
        json(&sandbox.succeeds(&format!("lab tune cup {SMALL} --survey 400 --write --json")));
    let varied = found["varied"].as_array().unwrap();
    assert!(varied.len() <= 6 && varied.iter().any(|it| it == "dribble.cooldown"), "{varied:?}");
    let text = found["values"][0]["text"].as_str().unwrap();
    assert!(sandbox.text("cup/balance.toml").contains(text) && sandbox.read(BALANCE) == parent);
}

#[test]
fn if_no_values_will_do_it_writes_nothing_and_names_the_range() {
    let sandbox = slow_dribbles();
    sandbox.write(
        "club/expect.toml",
        "run.enough_matches = 80\nmatch.goals.min = 30\nmatch.fouls.max = 9",
    );
    let (before, run) = (sandbox.read(BALANCE), format!("lab tune club {VARY} {SMALL} --write"));
    let told = sandbox.exits(1, "", &run);
    assert!(
        told.stdout.contains("It cannot be tuned") && told.stderr.contains("nothing was written")
    );
    assert!(told.stderr.contains("goals (at least 30)"), "{}", told.stderr);
    let found = json(&sandbox.exits(1, "", &format!("{run} --json")).stdout);
    assert!(found["passed"] == false && found["conflict"] == serde_json::json!(["goals"]));
    assert_eq!(found["matches"], 80);
    assert_eq!(sandbox.read(BALANCE), before);
}

#[test]
fn shards_give_the_same_report_and_each_kind_is_sent_to_its_own_merge() {
    let (sandbox, run) = (slow_dribbles(), format!("lab tune club {VARY} {SMALL} --no-cache"));
    for part in 1..=2 {
        sandbox.succeeds(&format!("{run} --shard {part}/2 -o {part}.shard"));
    }
    assert_eq!(sandbox.succeeds(&format!("{run} --merge 2.shard 1.shard")), sandbox.succeeds(&run));
    sandbox.refuses(&format!("{run} --merge 1.shard"), "shard 2/2 is missing");
    sandbox.refuses(&format!("{run} --seed 5 --merge 1.shard 2.shard"), "the flags");
    sandbox.refuses("lab merge 1.shard 2.shard", "with `--merge FILE…`");
    sandbox.succeeds(&format!("lab club club {SMALL} --shard 1/1 -o lab.shard"));
    sandbox.refuses(&format!("{run} --merge lab.shard"), "give it to `lab merge`");
}

#[test]
fn what_cannot_be_tuned_is_refused_before_a_match_is_played() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("build club -o club.pbk");
    for (args, reason) in [
        ("club --vary dribbel.cooldown=1s..2s", "did you mean `dribble.cooldown`?"),
        ("club --vary dribble.cooldown=1s..2Hz", "`dribble.cooldown` cannot be 2Hz"),
        ("club --vary dribble.cooldown=1s..1000ms", "the same value"),
        ("club --vary dribble.cooldown=399ms..401ms", "no other round value"),
        (
            "club --vary Tackle.hitbox=1..2 --vary tackle.HITBOX=2..3",
            "`Tackle.hitbox` is varied twice",
        ),
        (
            "club --vary cooldowns.Poke=1..2 --vary Poke.cooldown=2..3",
            "`Poke.cooldown` is varied twice",
        ),
        (
            "club --vary categories.flair.duration=1..2 --vary flair.duration=2..3",
            "is varied twice",
        ),
        ("club --team-size 3", "is for 5 v 5"),
        ("club.pbk", "needs a playbook's folder"),
        ("builtin --write", "--write needs a playbook's folder"),
    ] {
        sandbox.refuses(&format!("lab tune {args}"), reason);
    }
    for vary in ["dribble.cooldown", "dribble.cooldown=1s", "dribble.cooldown=1...5", "=1..2"] {
        assert!(
            sandbox
                .exits(2, "", &format!("lab tune club --vary {vary}"))
                .stderr
                .contains("KEY=FROM..TO")
        );
    }
    sandbox.write("club/expect.toml", "");
    sandbox.refuses("lab tune club", "nothing to tune toward");
}

#[test]
fn a_cached_run_prints_what_a_cold_one_does_whatever_has_become_of_the_cache() {
    let sandbox = slow_dribbles();
    sandbox.write("club/expect.toml", "");
    let run = "lab builtin club --matches 6 --minutes 0.5 --team-size 2 --all";
    let (cold, file) =
        (sandbox.succeeds(&format!("{run} --no-cache")), sandbox.1.path().join("lab.sqlite"));
    assert!(!file.exists());
    assert!(cold.find("What moved in the scenarios").unwrap() < cold.find("Each played").unwrap());
    assert_eq!([sandbox.succeeds(run), sandbox.succeeds(run)], [cold.clone(), cold.clone()]);

    let whole = fs::read(&file).unwrap();
    let flipped = whole.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at % 997 == 996));
    for bytes in
        [flipped.collect(), whole[..whole.len() / 2].to_vec(), b"not a database".repeat(99)]
    {
        fs::write(&file, bytes).unwrap();
        assert_eq!(sandbox.succeeds(run), cold);
    }
    let unusable = sandbox.exits(0, "", &format!("{run} --cache club/balance.toml"));
    assert!(unusable.stdout == cold && unusable.stderr.contains("results are not kept"));
}

#[test]
fn only_a_run_with_no_set_number_of_matches_stops_early() {
    let sandbox = slow_dribbles();
    sandbox.edit("club/rules.toml", "run_speed = 18", "run_speed = 4");
    sandbox.edit("club/rules.toml", "sprint_speed = 26", "sprint_speed = 5");
    sandbox.write("club/expect.toml", "match.goals.max = 9");
    let played = |flag| {
        let run =
            format!("lab builtin club {flag} 160 --minutes 0.3 --team-size 2 --no-exploit --json");
        let found = json(&sandbox.succeeds(&run));
        (found["matches"].as_u64().unwrap(), found["stopped_early"] == true)
    };
    assert_eq!([played("--max-matches"), played("--matches")], [(100, true), (160, false)]);
}
