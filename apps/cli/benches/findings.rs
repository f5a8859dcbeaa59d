//! Checks that the lab finds changes that were planted, and few that were not.
//!
//! The seeds are fixed, so a run either always passes or always fails.

use std::io::{Write, stdout};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::available_parallelism;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use setpiece_compiler::{Sources, compile};
use setpiece_lab::{
    Evidence, LabelledPlaybook, MatchConditions, MetricChange, Progress, Question, Study,
    StudyExpectations, StudyResult, Workers,
};

const RUNS: u64 = 100;
/// At one false alarm in twenty, more than this many in 100 happens less than once in 200 times.
const MAX_ALARMS: usize = 11;
const SMALL: [&str; 4] = ["--matches", "30", "--minutes", "1"];

/// What is planted, in which file, the edits that do it, and the metric or scenario that must go
/// which way.
type PlantedChange = (&'static str, &'static str, &'static [[&'static str; 2]], &'static str, f64);

const PLANTED_CHANGES: [PlantedChange; 4] = [
    (
        "a tenfold dribble cooldown",
        "balance.toml",
        &[["cooldown = \"400ms\"", "cooldown = \"4s\""]],
        "uses.Dribble",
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
        "hurried_save",
        -1.0,
    ),
    (
        "keepers' hands at half the size",
        "movesets/Keeper.toml",
        &[["hitbox = 2.2", "hitbox = 1.1"], ["hitbox = 2.1", "hitbox = 1.05"]],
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

/// The report on the shipped playbook against `new`. A broken expectation is no failure here.
fn lab(new: &Path, flags: &[&str]) -> Result<Value> {
    let output = setpiece()
        .args(["lab", "builtin"])
        .arg(new)
        .args(["--json", "--no-exploit", "--no-cache"])
        .args(flags)
        .output()?;
    serde_json::from_slice(&output.stdout)
        .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

fn list(report: &Value, key: &str) -> Result<Vec<Value>> {
    report[key].as_array().cloned().with_context(|| format!("the report has no {key}"))
}

fn number(metric: &Value, key: &str) -> f64 {
    metric[key].as_f64().unwrap_or(f64::NAN)
}

/// Of the runs of the shipped playbook against itself that may stop early: those that show a change,
/// those that stop, and those that show a "maybe" at any look.
fn with_early_stopping() -> Result<[usize; 3]> {
    let playbook = compile(&Sources::builtin()).playbook.context("it does not compile")?;
    let (playbook, mut counts) = (LabelledPlaybook::new(String::new(), playbook.into()), [0; 3]);
    for run in 0..RUNS {
        let (seed, expectations) = (1000 + 2 * run, StudyExpectations::default());
        let study = Study {
            question: Question::Change { new_seed: seed + 1, expectations, scenario_trials: 0 },
            playbooks: vec![playbook.clone(); 2],
            conditions: MatchConditions { matches: 300, team_size: 2, ticks: 900, seed },
            edits: Vec::new(),
            searches: false,
            stops_early: true,
        };
        let shows = |result: &StudyResult, by: fn(&MetricChange) -> bool| {
            result.comparisons()[0].changes.iter().any(by)
        };
        let has_lead = AtomicBool::new(false);
        let progress = |step: Progress<'_>| {
            if let Progress::SoFar(result) = step {
                has_lead
                    .fetch_or(shows(result, |it| it.evidence != Evidence::None), Ordering::Relaxed);
            }
        };
        let result =
            study.run(Workers { progress: &progress, ..available_parallelism()?.into() })?;
        let found =
            [shows(&result, MetricChange::is_clear), result.is_early(), has_lead.into_inner()];
        counts.iter_mut().zip(found).for_each(|(count, it)| *count += usize::from(it));
    }
    Ok(counts)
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
        let report = lab(folder.path(), &[])?;
        let results = [list(&report, "metrics")?, list(&report, "scenarios")?].concat();
        let found = results.iter().find(|it| it["name"] == name).context(name)?;
        let [old, new, low, high] = ["old", "new", "low", "high"].map(|key| number(found, key));
        check(
            found["significant"] == true && (new - old) * sign > 0.0,
            format!("{what}: {name} {old:.2} to {new:.2} ({low:+.2} to {high:+.2})"),
        )?;
    }

    let (builtin, moved) = (Path::new("builtin"), |it: &Value| it["significant"] == true);
    let same = list(&lab(builtin, &SMALL)?, "metrics")?.iter().filter(|it| moved(it)).count();
    check(same == 0, format!("itself on the same seeds: {same} changes"))?;
    let (mut alarms, mut leads) = (0, 0);
    for run in 0..RUNS {
        let [old, new] = [2 * run, 2 * run + 1].map(|seed| seed.to_string());
        let report = lab(builtin, &[&SMALL[..], &["--seed", &old, "--new-seed", &new]].concat())?;
        let metrics = list(&report, "metrics")?;
        alarms += usize::from(metrics.iter().any(moved));
        leads += usize::from(metrics.iter().any(|it| moved(it) || it["matches_needed"].is_u64()));
    }
    check(
        alarms <= MAX_ALARMS,
        format!("itself on other seeds: a change in {alarms} of {RUNS} runs"),
    )?;
    // The control: the same count, with the looser intervals that only suggest more matches.
    check(leads > MAX_ALARMS, format!("counting leads as changes would fail, with {leads}"))?;
    let [alarms, stopped, peeking] = with_early_stopping()?;
    let line =
        format!("stopping early: a change in {alarms} of {RUNS} runs, of which {stopped} stopped");
    check(alarms <= MAX_ALARMS && stopped <= alarms, line)?;
    check(peeking > MAX_ALARMS, format!("taking a lead at any look would fail, with {peeking}"))?;
    ensure!(passed, "a check failed");
    Ok(())
}
