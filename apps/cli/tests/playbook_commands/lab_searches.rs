//! What `setpiece lab` finds beyond usual play: exploits, scenarios, and what it cannot test.

use serde_json::{Value, json as value};

use crate::lab::{json, named};
use crate::sandbox::Sandbox;

const RUN: &str = "--matches 120 --team-size 1 --minutes 1.5";
const TINY: &str = "--matches 4 --minutes 0.1";

/// A playbook with a new move that carries a player at twice the speed, and a limit of 60%.
fn with_dash() -> Sandbox {
    let sandbox = Sandbox::new();
    let dash = "[moves.Dash]\nkind = \"feint\"\nmobility = 2\nsway = 0\nwindup = 0\n";
    sandbox.write("club/movesets/Dash.toml", dash);
    sandbox.edit("club/balance.toml", "\n[cooldowns]\n", "\n[cooldowns]\nDash = 0\n");
    sandbox.write("club/expect.toml", "[exploit]\nwin_rate = { max = \"60%\" }\n");
    sandbox
}

#[test]
fn an_exploit_is_told_in_words_and_fails_the_run_after_the_reports_are_written() {
    let sandbox = with_dash();
    let run = format!("lab exploit club {RUN} --json --markdown pr.md --html lab.html");
    let ran = sandbox.exits(1, "", &run);
    assert!(ran.stderr.contains("rests on Dash") && ran.stderr.contains("60% on line 2"));
    let found = json(&ran.stdout);
    let [low, rate, high] = ["low", "win_rate", "high"].map(|key| found[key].as_f64().unwrap());
    assert!(0.5 < low && low < rate && rate <= high && found["passed"] == false, "{found}");
    assert!(
        found["tactic"].as_str().unwrap().contains("spams Dash") && found["moves"][0] == "Dash"
    );
    assert_eq!(named(&found["adjustments"], "travel")["move"], "Dash");
    assert!(sandbox.text("pr.md").contains("spams `Dash`"));
    assert!(sandbox.text("lab.html").contains("Replay of the tactic"));
}

#[test]
fn a_change_that_opens_an_exploit_fails_and_the_report_names_the_cause() {
    let sandbox = with_dash();
    sandbox.succeeds(&format!("lab builtin club {RUN} --shard 1/1 -o 1.shard"));
    let text = sandbox.exits(1, "", "lab merge 1.shard --markdown pr.md").stdout;
    assert!(text.contains("BROKEN") && text.contains("Once both teams use it"), "{text}");
    let told = sandbox.text("pr.md");
    assert!(told.contains("The likely cause is the new move `Dash`."), "{told}");
    assert!(told.contains("That breaks line 2 of expect.toml"), "{told}");
    let found = json(&sandbox.exits(1, "", "lab merge 1.shard --json").stdout);
    assert!(found["passed"] == false && found["exploit"]["moves"][0] == "Dash");
    assert_eq!(named(&found["exploit"]["adapted"], "uses.Dash")["significant"], true);
    assert!(named(&found["scenarios"], "one_two")["significant"].is_boolean());
}

#[test]
fn a_lucky_trial_of_no_tactic_does_not_break_the_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("club/expect.toml", "exploit.win_rate.max = 0.5");
    let is_lucky = |seed| {
        let run = format!("lab exploit club --matches 10 --minutes 1 --seed {seed} --json");
        let found = json(&sandbox.succeeds(&run));
        found["found"] == false && found["win_rate"].as_f64() > Some(0.5)
    };
    assert!((1..12).any(is_lucky));
}

#[test]
fn shorter_matches_are_held_to_a_limit_nearer_a_half() {
    let sandbox = Sandbox::new();
    sandbox.write("club/expect.toml", "run.minutes = 1\nexploit.win_rate.max = 0.6");
    for (minutes, limit) in [(1.0, 0.6), (0.25, 0.55)] {
        let run = format!("lab exploit club --matches 2 --team-size 1 --minutes {minutes} --json");
        assert_eq!(json(&sandbox.succeeds(&run))["max_win_rate"], limit);
    }
}

#[test]
fn noise_is_no_tactic_and_the_limit_holds_as_a_range_does() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("build club -o club.pbk");
    // Nobody scores in two seconds, so every win rate is exactly 50%.
    let size = "--matches 4 --minutes 0.03 --json";
    for (status, passed, expect) in [
        (0, Value::Null, ""),
        (0, value!(true), "exploit.win_rate.max = 0.5"),
        (1, value!(false), "exploit.win_rate.max = 0.49"),
        (0, value!(true), "exploit.win_rate.max = 0.49\nrun.enough_matches = 5"),
        (1, value!(false), "exploit.win_rate.max = 0.001\nrun.enough_matches = 5"),
        (0, Value::Null, "exploit.win_rate.max = 0.001\nrun.team_size = 3"),
    ] {
        sandbox.write("club/expect.toml", expect);
        let run = |what| {
            json(&sandbox.exits(status, "", &format!("lab {what} --team-size 2 {size}")).stdout)
        };
        let alone = run("exploit club");
        assert!(alone["passed"] == passed && alone["moves"] == value!([]), "{expect}: {alone}");
        assert_eq!(alone["tactic"], "Nothing was found that beats usual play.");
        for change in ["club club", "club club.pbk"] {
            for (key, found) in run(change)["exploit"].as_object().unwrap() {
                assert_eq!(alone[key], *found, "{expect}: {key}");
            }
        }
    }
    sandbox.write("club/expect.toml", "exploit.win_rate.max = 0.001");
    let text = sandbox.succeeds(&format!("lab club club {TINY} --no-exploit"));
    assert!(text.contains("not checked") && !text.contains("is met"), "{text}");
    let looser = json(&sandbox.succeeds(&format!("lab club builtin {TINY} --no-exploit --json")));
    assert!(
        looser["exploit"].is_null() && looser["loosened"].to_string().contains("exploit.win_rate")
    );
}

#[test]
fn what_bots_cannot_test_is_said_and_never_called_no_change() {
    let sandbox = Sandbox::new();
    sandbox.write("club/expect.toml", "");
    sandbox.edit("club/movesets/Dribble.toml", "input = \"B\"", "input = \"Shift+B\"");
    let run = format!("lab builtin club {TINY} --no-exploit");
    let text = sandbox.succeeds(&run).split_whitespace().collect::<Vec<_>>().join(" ");
    for words in ["cannot test this change", "None of the 4 matches", "never meet BodyFeint.input"]
    {
        assert!(text.contains(words) && !text.to_lowercase().contains("no change"), "{text}");
    }
    let coverage = || json(&sandbox.succeeds(&format!("{run} --json")))["coverage"].clone();
    assert!(coverage()["untested"] == true && coverage()["differing_matches"] == 0);
    sandbox.write("club/rules.toml", "[ball]\nrolling_friction = 20");
    assert_eq!(coverage()["untested"], false);

    let sweep = format!("lab sweep referee.desk_wait builtin --from 1 --to 2 --steps 2 {TINY}");
    assert!(sandbox.succeeds(&sweep).contains("cannot test this value"));
}

#[test]
fn scenarios_move_with_a_blatant_edit_and_not_without_one() {
    let sandbox = Sandbox::new();
    let run = "lab scenarios builtin club --trials 40";
    let moved = || {
        let found = json(&sandbox.succeeds(&format!("{run} --json")));
        assert!(named(&found["scenarios"], "one_two")["old"].is_f64());
        found["scenarios"].as_array().unwrap().iter().filter(|it| it["significant"] == true).count()
    };
    assert_eq!(moved(), 0);
    sandbox.write("club/rules.toml", "[possession]\nreach = 1.5");
    assert!(moved() > 0);
    assert!(sandbox.succeeds(run).contains("scenarios moved"));
}

#[test]
fn a_version_1_shard_says_that_there_was_no_search() {
    let sandbox = Sandbox::new();
    sandbox
        .write("1.shard", include_str!("../../../../runtime/lab/tests/fixtures/version-1.shard"));
    let text = sandbox.succeeds("lab merge 1.shard --html lab.html");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("There was no search") && !text.contains("Nothing was found"), "{text}");
    let found = json(&sandbox.succeeds("lab merge 1.shard --json"));
    assert!(found["exploit"].is_null() && found["coverage"]["differing_matches"].is_null());
}
