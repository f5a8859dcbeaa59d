//! Checks that the lab finds changes that were planted, and few that were not.
//!
//! The seeds are fixed, so a run either always passes or always fails.

use std::io::{Write, stdout};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

const RUNS: u64 = 100;
/// At one false alarm in twenty, more than this many in 100 happens less than once in 200 times.
const MAX_ALARMS: usize = 11;
const SMALL: [&str; 4] = ["--matches", "30", "--minutes", "1"];

/// What is planted, in which file, the edits that do it, and the metric that must go which way.
type PlantedChange = (&'static str, &'static str, &'static [[&'static str; 2]], &'static str, f64);

const PLANTED_CHANGES: [PlantedChange; 3] = [
    (
        "a tenfold dribble cooldown",
        "balance.toml",
        &[["cooldown = \"400ms\"", "cooldown = \"4s\""]],
        "category_uses.dribble",
        -1.0,
    ),
    (
        "dives at half the speed",
        "rules.toml",
        &[
            ["low_speed = 20", "low_speed = 10"],
            ["middle_speed = 17", "middle_speed = 8.5"],
            ["high_speed = 14", "high_speed = 7"],
        ],
        "goals",
        1.0,
    ),
    (
        "a tackle hitbox of 3 studs",
        "movesets/Tackle.toml",
        &[["hitbox = 1.6", "hitbox = 3"]],
        "tackles_won",
        1.0,
    ),
];

fn setpiece() -> Command {
    Command::new(env!("CARGO_BIN_EXE_setpiece"))
}

/// The metrics of the shipped playbook against `new`. A broken expectation is no failure here.
fn lab(new: &Path, flags: &[&str]) -> Result<Vec<Value>> {
    let output = setpiece()
        .args(["lab", "builtin"])
        .arg(new)
        .args(["--json", "--no-exploit"])
        .args(flags)
        .output()?;
    let report: Value = serde_json::from_slice(&output.stdout)
        .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    report["metrics"].as_array().cloned().context("the report has no metrics")
}

fn number(metric: &Value, key: &str) -> f64 {
    metric[key].as_f64().unwrap_or(f64::NAN)
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, unoptimised.
    if !env::args().any(|arg| arg == "--bench") {
        return Ok(());
    }
    let mut passed = true;
    let mut check = |holds: bool, line: String| {
        passed &= holds;
        writeln!(stdout(), "{} {line}", if holds { "  ok  " } else { "FAILED" })
    };

    for (what, file, edits, name, sign) in PLANTED_CHANGES {
        let folder = tempfile::tempdir()?;
        ensure!(setpiece().arg("new").arg(folder.path()).output()?.status.success());
        let mut text = fs::read_to_string(folder.path().join(file))?;
        for [old, new] in edits {
            ensure!(text.contains(old), "the shipped {file} has no `{old}`");
            text = text.replacen(old, new, 1);
        }
        fs::write(folder.path().join(file), text)?;
        let metrics = lab(folder.path(), &[])?;
        let found = metrics.iter().find(|it| it["name"] == name).context(name)?;
        let [old, new, low, high] = ["old", "new", "low", "high"].map(|key| number(found, key));
        check(
            found["significant"] == true && (new - old) * sign > 0.0,
            format!("{what}: {name} {old:.2} to {new:.2} ({low:+.2} to {high:+.2})"),
        )?;
    }

    let (builtin, moved) = (Path::new("builtin"), |it: &Value| it["significant"] == true);
    let same = lab(builtin, &SMALL)?.iter().filter(|it| moved(it)).count();
    check(same == 0, format!("itself on the same seeds: {same} changes"))?;
    let (mut alarms, mut leads) = (0, 0);
    for run in 0..RUNS {
        let [old, new] = [2 * run, 2 * run + 1].map(|seed| seed.to_string());
        let metrics = lab(builtin, &[&SMALL[..], &["--seed", &old, "--new-seed", &new]].concat())?;
        alarms += usize::from(metrics.iter().any(moved));
        leads += usize::from(metrics.iter().any(|it| moved(it) || it["matches_needed"].is_u64()));
    }
    check(
        alarms <= MAX_ALARMS,
        format!("itself on other seeds: a change in {alarms} of {RUNS} runs"),
    )?;
    // The control: the same count, with the looser intervals that only suggest more matches.
    check(leads > MAX_ALARMS, format!("counting leads as changes would fail, with {leads}"))?;
    ensure!(passed, "a check failed");
    Ok(())
}
