//! `setpiece simulate`, as a script would use it.

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

fn simulate(more: &[&str]) -> assert_cmd::assert::Assert {
    cargo_bin_cmd!("setpiece")
        .args(["simulate", "builtin", "--matches", "6", "--minutes", "0.5"])
        .args(more)
        .assert()
}

fn totals(more: &[&str]) -> Value {
    serde_json::from_slice(&simulate(&[more, &["--json"]].concat()).success().get_output().stdout)
        .unwrap()
}

#[test]
fn one_thread_and_two_give_the_same_totals_and_another_seed_does_not() {
    let alone = totals(&["--threads", "1"]);
    assert_eq!(totals(&["--threads", "2"]), alone);
    assert_ne!(totals(&["--seed", "1"])["state_hash"], alone["state_hash"]);

    let number = |value: &Value| value.as_u64().unwrap();
    assert!(alone["matches"] == 6 && number(&alone["ticks"]) >= 6 * 1800);
    assert!((1..number(&alone["passes"])).contains(&number(&alone["passes_completed"])));
    assert!(number(&alone["wins"][0]) <= number(&alone["goals"][0]) && alone["fouls"].is_u64());
    assert!(number(&alone["shots"]) > 0 && number(&alone["moves"]["Pass"]["contacts"]) > 0);
    assert_eq!(alone["moves"].as_object().unwrap().len(), 60);
}

#[test]
fn the_tables_show_the_same_totals_for_each_match() {
    let passes = totals(&[])["passes"].as_f64().unwrap() / 6.0;
    let text = String::from_utf8(simulate(&[]).success().get_output().stdout.clone()).unwrap();
    assert!(
        text.lines()
            .any(|line| line.starts_with("Passes") && line.ends_with(&format!(" {passes:.2}"))),
        "{text}"
    );
    assert!(
        text.lines().any(|line| line.starts_with("Dribble ") && line.contains("knock")),
        "{text}"
    );
}

#[test]
fn it_records_the_first_match() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("first.replay");
    simulate(&["--record", path.to_str().unwrap()]).success();
    let replay = setpiece_replay::Replay::from_bytes(&std::fs::read(path).unwrap()).unwrap();
    assert!(replay.last_frame().tick >= 1800);
}

#[test]
fn a_value_past_a_limit_is_wrong_usage_and_a_folder_with_no_playbook_is_refused() {
    for flag in [
        "--minutes=0",
        "--minutes=NaN",
        "--minutes=181",
        "--team-size=12",
        "--matches=0",
        "--threads=0",
    ] {
        cargo_bin_cmd!("setpiece").args(["simulate", "builtin", flag]).assert().code(2);
    }
    let empty = tempfile::tempdir().unwrap();
    cargo_bin_cmd!("setpiece").arg("simulate").current_dir(&empty).assert().code(1);
}
