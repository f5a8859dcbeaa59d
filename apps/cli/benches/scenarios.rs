//! Checks that doubling each category's values moves a scenario the way that a designer would expect,
//! and that a playbook against itself moves none.
//!
//! The seeds are fixed, so a run either always passes or always fails.

use std::env;
use std::io::{Write, stdout};
use std::num::NonZero;
use std::sync::Arc;
use std::thread::available_parallelism;

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use setpiece_compiler::{Parameter, Sources, compile};
use setpiece_lab::{DEFAULT_SCENARIO_TRIALS, ScenarioResult, ScenarioSums};
use setpiece_playbook::Playbook;

const SEED: u64 = 2024;
const RUNS: u64 = 100;
const TRIALS_IN_A_SMALL_RUN: u32 = 100;
/// At one false alarm in twenty, more than this many in 100 happens less than once in 200 times.
const MAX_ALARMS: usize = 11;
/// About the width that an interval would have if it were not corrected for the number of scenarios.
const UNCORRECTED_WIDTH: f64 = 0.62;

const FALLS: f64 = -1.0;
const RISES: f64 = 1.0;

/// Each value, the scenario that doubling it must move, and which way.
///
/// A longer cooldown delays a second use. A longer duration delays the touch, and whatever follows
/// it. A higher frequency gets the limb out sooner, so a hurried press meets the ball more often.
const EXPECTED: [(&str, &str, f64); 24] = [
    ("light.cooldown", "repeated_trap", FALLS),
    ("light.duration", "trap_and_pass", FALLS),
    ("light.frequency", "hurried_trap", RISES),
    ("signature.cooldown", "repeated_pass", FALLS),
    ("signature.duration", "one_two", FALLS),
    ("signature.frequency", "hurried_pass", RISES),
    ("strike.cooldown", "repeated_shot", FALLS),
    ("strike.duration", "snap_shot", FALLS),
    ("strike.frequency", "hurried_volley", RISES),
    ("dribble.cooldown", "repeated_knock", FALLS),
    ("dribble.duration", "knock_and_shoot", FALLS),
    ("dribble.frequency", "hurried_knock", RISES),
    ("flair.cooldown", "repeated_skill", FALLS),
    ("flair.duration", "skill_and_shoot", FALLS),
    ("flair.frequency", "hurried_skill", RISES),
    ("aerial.cooldown", "repeated_header", FALLS),
    ("aerial.duration", "second_header", FALLS),
    ("aerial.frequency", "hurried_header", RISES),
    ("challenge.cooldown", "repeated_tackle", FALLS),
    ("challenge.duration", "missed_tackle", FALLS),
    ("challenge.frequency", "hurried_tackle", RISES),
    ("keeper.cooldown", "repeated_dive", FALLS),
    ("keeper.duration", "second_save", FALLS),
    ("keeper.frequency", "hurried_save", RISES),
];

fn build(sources: &Sources) -> Result<Arc<Playbook>> {
    Ok(compile(sources).playbook.context("the source does not compile")?.into())
}

/// The shipped playbook with one line of its source edited, so that formulas follow.
fn doubled(shipped: &Playbook, name: &str) -> Result<Arc<Playbook>> {
    let parameter = Parameter::find(shipped, name)?;
    let read = |playbook| parameter.read(playbook).map(|it| it.0).context("it is not a number");
    let wanted = 2.0 * read(shipped)?;
    let edited = build(&parameter.set(&Sources::builtin(), &wanted.to_string()))?;
    ensure!((read(&edited)? - wanted).abs() < 1e-3, "{name} was not doubled");
    Ok(edited)
}

fn play(
    playbooks: [&Arc<Playbook>; 2],
    seeds: [u64; 2],
    trials: u32,
) -> Result<Vec<ScenarioResult>> {
    let threads = available_parallelism().unwrap_or(NonZero::<usize>::MIN);
    Ok(ScenarioSums::play(playbooks, seeds, trials, threads.into())?.results())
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
    let shipped = build(&Sources::builtin())?;

    for (value, name, sign) in EXPECTED {
        let edited = doubled(&shipped, value)?;
        let results = play([&shipped, &edited], [SEED; 2], DEFAULT_SCENARIO_TRIALS)?;
        let found = results.iter().find(|it| it.name == name).context(name)?;
        let [old, new] = [found.old, found.new].map(|share| 100.0 * share.unwrap_or(f64::NAN));
        let change = found.difference.context(name)?.times(100.0);
        check(
            found.significant && change.value * sign > 0.0,
            format!(
                "{value} doubled: {name} {old:.1}% to {new:.1}% ({:+.1} to {:+.1})",
                change.low, change.high
            ),
        )?;
    }

    let start = ProcessTime::now();
    let same = play([&shipped; 2], [SEED; 2], DEFAULT_SCENARIO_TRIALS)?;
    let seconds = start.elapsed().as_secs_f64();
    let differ = same.iter().filter(|it| it.significant || it.old != it.new).count();
    check(
        differ == 0,
        format!("itself on the same seeds: {differ} differ, in {seconds:.1} CPU s"),
    )?;
    // A scenario that always or never comes off could not show a change in both directions.
    let is_contested = |it: &&ScenarioResult| it.old.is_some_and(|it| (0.02..0.98).contains(&it));
    let settled: Vec<_> = same.iter().filter(|it| !is_contested(it)).map(|it| &it.name).collect();
    check(settled.is_empty(), format!("scenarios that nearly always end alike: {settled:?}"))?;

    let (mut alarms, mut uncorrected) = (0, 0);
    for run in 0..RUNS {
        let results = play([&shipped; 2], [2 * run, 2 * run + 1], TRIALS_IN_A_SMALL_RUN)?;
        alarms += usize::from(results.iter().any(|it| it.significant));
        let mut changes = results.iter().filter_map(|it| it.difference);
        uncorrected += usize::from(
            changes.any(|it| it.value.abs() > (it.high - it.value) * UNCORRECTED_WIDTH),
        );
    }
    check(
        alarms <= MAX_ALARMS,
        format!("itself on other seeds: a change in {alarms} of {RUNS} runs"),
    )?;
    // The control: the same count, without the correction.
    check(
        uncorrected > MAX_ALARMS,
        format!("uncorrected intervals would fail, with {uncorrected}"),
    )?;
    ensure!(passed, "a check failed");
    Ok(())
}
