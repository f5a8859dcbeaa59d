//! `setpiece lab`, as a designer and their CI use it. `benches/findings.rs` has the long checks.

use serde_json::Value;

use crate::sandbox::Sandbox;

fn slow_dribbles() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.edit("club/balance.toml", "cooldown = \"400ms\"", "cooldown = \"30s\"");
    sandbox.write("club/expect.toml", "");
    sandbox
}

pub fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

#[test]
fn a_playbook_against_itself_has_no_change() {
    let found = json(&Sandbox::new().succeeds("lab builtin club --matches 8 --minutes 0.5 --json"));
    for metric in found["metrics"].as_array().unwrap() {
        assert!(metric["significant"] == false && metric["old"] == metric["new"], "{metric}");
    }
    assert!(named(&found["metrics"], "passes")["old"].as_f64() > Some(1.0));
}

#[test]
fn a_change_is_found_and_told_in_every_form_and_shards_give_the_same_bytes() {
    let sandbox = slow_dribbles();
    let run = "lab builtin club --matches 40 --minutes 2 --team-size 3 --no-exploit";
    let text = sandbox.succeeds(&format!("{run} --markdown whole.md --html whole.html"));
    for told in [&text, &sandbox.text("whole.md"), &sandbox.text("whole.html")] {
        for words in ["dribble.cooldown 400 → 30000 ms", "Dribble", " fell ", "from bots"] {
            assert!(told.contains(words), "{words}\n{told}");
        }
    }

    sandbox.write("2.shard", sandbox.succeeds(&format!("{run} --shard 2/2")));
    sandbox.refuses("lab merge 2.shard", "shard 1/2 is missing");
    sandbox.succeeds(&format!("{run} --shard 1/2 -o 1.shard --threads 1"));
    assert_eq!(sandbox.succeeds("lab merge 2.shard 1.shard --markdown m.md --html m.html"), text);
    assert!(
        sandbox.read("m.md") == sandbox.read("whole.md")
            && sandbox.read("m.html") == sandbox.read("whole.html")
    );
    sandbox.refuses("lab merge 1.shard m.md", "`m.md`: it is not a whole shard");

    let found = json(&sandbox.succeeds("lab merge 1.shard 2.shard --json"));
    let dribble = named(&found["metrics"], "uses.Dribble");
    let [old, new, difference, low, high] =
        ["old", "new", "difference", "low", "high"].map(|key| dribble[key].as_f64().unwrap());
    assert!(dribble["significant"] == true && low < difference && difference < high && high < 0.0);
    assert!(
        (new - old - difference).abs() < 1e-9 && found["note"].as_str().unwrap().contains("bots")
    );
}

#[test]
fn the_new_playbook_s_ranges_gate_the_run_and_the_report_is_still_written() {
    let sandbox = Sandbox::new();
    let run = "lab builtin club --matches 4 --minutes 0.5 --no-exploit";
    let passes = json(&sandbox.succeeds(&format!("{run} --json")));
    let passes = named(&passes["metrics"], "passes")["new"].as_f64().unwrap();
    for (status, text) in [
        (0, format!("match.passes = {{ min = {passes}, max = {passes} }}")),
        (1, format!("match.passes.max = {}", passes - 0.01)),
        (0, format!("run.enough_matches = 5\nmatch.passes.max = {}", passes - 0.01)),
        (1, "run.enough_matches = 5\nmatch.passes.min = 500".to_owned()),
        (0, format!("run.minutes = 3\nmatch.passes.min = {}", passes * 6.0)),
        (1, "run.team_size = 2\nmatch.passes.min = 500".to_owned()),
        // With one a side nobody keeps goal, so nobody dives.
        (1, "run.team_size = 1\nmoves.DiveLeft.success.min = 0.5".to_owned()),
        (0, "run.team_size = 1\nmoves.DiveLeft.success.max = 0.5".to_owned()),
        (1, "every_move.share.max = \"5%\"".to_owned()),
    ] {
        sandbox.write("club/expect.toml", text);
        sandbox.exits(status, "", run);
    }
    let ran = sandbox.exits(1, "", &format!("{run} --markdown pr.md"));
    assert!(ran.stderr.contains("`expect.toml`") && ran.stdout.contains("BROKEN"));
    assert!(sandbox.text("pr.md").contains("| Share of all uses by `Dribble` | 1 | at most 5% |"));
    sandbox.succeeds("lab club builtin --matches 4 --minutes 0.5");
    sandbox.write("club/expect.toml", "run.team_size = 11\nmatch.passes.min = 500");
    assert!(json(&sandbox.succeeds(&format!("{run} --team-size 2 --json")))["passed"].is_null());
    sandbox.write("club/expect.toml", "[match]\ngaols.min = 1");
    sandbox.refuses(run, "club/expect.toml:2:1");
}

#[test]
fn a_sweep_s_point_is_the_run_that_editing_the_line_gives() {
    let (sandbox, size) = (slow_dribbles(), "--matches 4 --minutes 0.5 --json");
    let edited = json(&sandbox.succeeds(&format!("lab builtin club {size}")));
    let sweep =
        format!("lab sweep dribble.cooldown builtin --from 400ms --to 30s --steps 3 {size}");
    let swept = json(&sandbox.succeeds(&sweep));
    let points = swept["points"].as_array().unwrap();
    assert_eq!(
        points.iter().map(|it| it["value"].as_f64().unwrap()).collect::<Vec<_>>(),
        [0.4, 15.2, 30.0]
    );
    assert_eq!(points[0]["playbook_hash"], edited["playbook_hash"]);
    assert_eq!(points[2]["playbook_hash"], edited["new_playbook_hash"]);
    let uses = |of: &Value| named(&of["metrics"], "uses.Dribble")["new"].clone();
    assert_eq!(uses(&points[2]), uses(&edited));
    let width = |of: &Value| {
        let uses = named(&of["across"], "uses.Dribble");
        uses["high"].as_f64().unwrap() - uses["low"].as_f64().unwrap()
    };
    let of_one_metric = json(&sandbox.succeeds(&format!("{sweep} --metric uses.Dribble")));
    assert!(width(&of_one_metric) < width(&swept) / 2.0);
    let across = named(&swept["across"], "uses.Dribble");
    assert_eq!((&across["old"], &across["new"]), (&uses(&points[0]), &uses(&points[2])));
}

#[test]
fn worth_names_its_subjects_as_the_playbook_does() {
    let run = "lab worth builtin --move rainbow --move Rainbow --category Flair --matches 3 --minutes 0.2";
    let found = json(&Sandbox::new().succeeds(&format!("{run} --json")));
    assert!(found["matches"] == 4 && found["worth"].as_array().unwrap().len() == 2);
    assert_eq!(named(&found["worth"], "Rainbow")["verdict"], "unclear");
    assert_eq!(named(&found["worth"], "flair")["kind"], "category");
}

#[test]
fn a_name_stays_text_in_a_terminal_and_in_markdown() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "club/movesets/Odd.toml",
        "[moves.\"a|`b` @c\\u0001\\u001b[2J\"]\nkind = \"pass\"\n",
    );
    sandbox.write("club/expect.toml", "[moves.\"a|`b` @c\\u0001\\u001b[2J\"]\nuses.min = 0\n");
    let text = sandbox.succeeds("lab club club --matches 2 --minutes 0.1 --markdown pr.md");
    assert!(text.contains("Use of a|`b` @c\\u{1}\\u{1b}[2J"), "{text}");
    assert!(sandbox.text("pr.md").contains("| Use of `` a\\|`b` @c\\u{1}\\u{1b}[2J `` |"));
}

#[test]
fn what_cannot_be_played_is_refused_before_any_match() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("build club -o club.pbk");
    for (args, reason) in [
        ("worth club --move Rainbw", "did you mean `Rainbow`?"),
        ("sweep dribble.coldown club --from 1 --to 2", "did you mean `dribble.cooldown`?"),
        ("sweep dribble.cooldown club --from 200 --to 800", "for milliseconds write \"800ms\""),
        ("sweep dribble.cooldown club --from 1s --to 1000ms", "nothing to sweep"),
        ("sweep dribble.cooldown club.pbk --from 1 --to 2", "needs a playbook's folder"),
        ("sweep ball.radius club --from 0.4 --to 0.6 --metric gols", "no metric `gols`"),
        ("sweep ball.radius club --from 0.4 --to 0.6 --metric uses.Pas", "did you mean `Pass`?"),
        ("club nowhere", "no folder or file `nowhere`"),
    ] {
        sandbox.refuses(&format!("lab {args}"), reason);
    }
    for flags in ["--matches 1", "--shard 0/2", "--shard 3/2", "--shard 1/2 --html a", "-o a"] {
        sandbox.exits(2, "", &format!("lab club club {flags}"));
    }
    sandbox.exits(2, "", "lab club");
}

#[test]
fn the_json_of_every_question_fits_the_published_schema_with_room_for_new_fields() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../schemas/output/lab.schema.json");
    let schema = jsonschema::validator_for(&json(&std::fs::read_to_string(path).unwrap())).unwrap();
    let sandbox = slow_dribbles();
    // With one a side nobody dives, so the second range has nothing to measure.
    sandbox.write(
        "club/expect.toml",
        "run.team_size = 1\nmatch.goals.max = 99\nmoves.DiveLeft.success.max = 1",
    );
    let sweep = "sweep dribble.cooldown club --from 1s --to 2s --steps 2";
    for (question, objects) in [
        ("builtin club", &["", "/metrics/0", "/expectations/0", "/expectations/1"][..]),
        ("builtin club --team-size 2", &["", "/exploit", "/scenarios/0", "/coverage"]),
        ("builtin club --no-exploit", &["/coverage/edited_moves/0"]),
        ("exploit club", &[""]),
        ("tune club --vary dribble.cooldown=1s..2s", &["", "/expectations/0"]),
        ("scenarios builtin club", &["", "/scenarios/0"]),
        (sweep, &["", "/points/0", "/points/0/metrics/0", "/across/0"]),
        ("worth club --move Pass --category flair", &["", "/worth/0", "/worth/0/adaptation"]),
    ] {
        let is_scenarios = question.starts_with("scenarios");
        let size = if is_scenarios { "--trials 2" } else { "--matches 2 --minutes 0.1" };
        let found = json(&sandbox.succeeds(&format!("lab {question} {size} --json")));
        schema.validate(&found).unwrap();
        for &object in objects {
            let is_valid_after = |edit: &dyn Fn(&mut serde_json::Map<String, Value>)| {
                let mut edited = found.clone();
                edit(edited.pointer_mut(object).unwrap().as_object_mut().unwrap());
                schema.is_valid(&edited)
            };
            assert!(is_valid_after(&|it| _ = it.insert("later".to_owned(), true.into())));
            // The control, which also shows that the schema names every field that is printed.
            for key in found.pointer(object).unwrap().as_object().unwrap().keys() {
                assert!(!is_valid_after(&|it| _ = it.remove(key)), "{question}: {object}/{key}");
            }
        }
    }
}
