//! `setpiece duel`, run as a user runs it.

use assert_cmd::Command;
use serde_json::{Value, json};

/// Checks the exit status, and returns standard output and standard error.
fn duel(status: i32, args: &str) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece"));
    let finished = command.args(["duel", "builtin"]).args(args.split(' ')).assert();
    let output = finished.code(status).get_output().clone();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn result(args: &str) -> Value {
    serde_json::from_str(&duel(0, &format!("{args} --json")).0).unwrap()
}

#[test]
fn the_head_start_is_bs_and_the_control_gives_it_to_the_lower_ping() {
    let ahead = result("--ping 20,250 --head-start 2 --count 11");
    assert_eq!(
        [&ahead["count"], &ahead["wins"], &ahead["flagged"]],
        [&json!(11), &json!([0, 11]), &json!(0)]
    );
    assert_eq!(result("--ping 20,250 --head-start 2 --count 11 --control")["wins"], json!([11, 0]));
}

#[test]
fn a_seed_repeats_its_result_and_the_summary_names_the_conditions() {
    let args = "--ping 40,120 --jitter 10 --loss 2.5 --count 30 --seed 7";
    let (text, _) = duel(0, args);
    assert_eq!(duel(0, args).0, text);
    assert!(text.starts_with("30 duels") && text.contains("10 ms of jitter, 2.5% loss"), "{text}");
}

#[test]
fn wrong_usage_names_its_flag() {
    for (args, flag) in [
        ("--count 5", "--ping"),
        ("--ping 40", "such as 40,120"),
        ("--ping 40,120,5", "--ping"),
        ("--ping 40,9000", "up to 800"),
        ("--ping 1,1 --loss NaN", "0 to 50"),
        ("--ping 1,1 --count 0", "--count"),
    ] {
        assert!(duel(2, args).1.contains(flag), "{args}");
    }
}
