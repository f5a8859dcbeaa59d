//! Checks that the tuner mends planted cases, in fewer matches than other searches, and says when
//! no values will do.
//!
//! Arguments name the [`PARTS`] to run, in place of all of them. The seeds are fixed, so a run either
//! always passes or always fails.

mod cases;
mod peers;

use std::env;
use std::io::{Write, stdout};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use setpiece_compiler::{Resolved, compile};
use setpiece_lab::{DEFAULT_MATCHES, MatchConditions, Measure, Tuning, Workers, edit_size};
use setpiece_playbook::TICK_RATE;
use setpiece_studies::{ResultCache, StudyInput, Tuner};

use self::cases::{CATEGORIES_ALONE, Case, IMPOSSIBLE, PLANTED};
use self::peers::{Outcome, cma_es, is_met, play, random_search};

/// The first case's seed.
const SEED: u64 = 100;
/// An answer must meet the ranges in this many matches, on a seed that no search plays.
const PROOF: (u32, u64) = (2000, 99);
const LEAST_MENDED: usize = 18;
const MOST_OF_RANDOM: f64 = 0.2;

const PARTS: [&str; 5] = ["impossible", "chosen", "planted", "cma-es", "random"];

struct Method {
    name: &'static str,
    search: fn(&Tuning<'_>, Workers<'_>) -> Result<Outcome>,
    /// Whether it looks for an exploit. The peers do not, so nor does the tuner beside them.
    searches: bool,
    /// A peer is taken at its word, which can only flatter it.
    is_proved: bool,
}

fn tuner(tuning: &Tuning<'_>, workers: Workers<'_>) -> Result<Outcome> {
    let result = tuning.run(None, workers)?;
    let (all, last) =
        (result.search_matches + result.confirming_matches, result.confirmation.matches().into());
    Ok(Outcome { answer: result.passed.then_some(result.point), matches: [all - last, last] })
}

/// Calls `with` on the tuning that `lab tune` would play by default.
fn tuning_of<T>(
    case: &Case,
    seed: u64,
    searches: bool,
    with: impl FnOnce(&Tuning<'_>) -> Result<T>,
) -> Result<T> {
    let compiled = compile(&case.sources);
    let playbook = Arc::new(compiled.playbook.context("a case does not compile")?);
    let input = StudyInput {
        path: Path::new("case"),
        playbook: &playbook,
        values: Resolved::of(&playbook),
        sources: Some((&case.sources, "")),
        expectations: &compiled.expectations,
    };
    let conditions =
        MatchConditions { matches: DEFAULT_MATCHES, team_size: 5, ticks: 180 * TICK_RATE, seed };
    with(&Tuner::new(&input, &case.varied)?.tuning(conditions, None, searches)?)
}

/// Gives the cases that a search mends, and its matches before and in its last confirmations.
fn planted(method: &Method, workers: Workers<'_>) -> Result<(usize, [u64; 2])> {
    let &Method { name, search, searches, .. } = method;
    let (mut mended, mut matches, mut lines, mut size) = (0, [0; 2], 0, 0.0);
    for number in 0..PLANTED {
        tuning_of(&Case::planted(number)?, SEED + number as u64, searches, |tuning| {
            let today: Vec<_> = tuning.axes.iter().map(|axis| axis.today).collect();
            let is_broken =
                !is_met(&play(tuning, &today, (200, tuning.conditions.seed), false, workers)?);
            ensure!(is_broken, "case {number} needs no tuning");
            let Outcome { answer, matches: [before, last] } = search(tuning, workers)?;
            matches = [matches[0] + before, matches[1] + last];
            let mut found = "no answer".to_owned();
            if let Some(point) = answer {
                let holds =
                    !method.is_proved || is_met(&play(tuning, &point, PROOF, false, workers)?);
                let edits = tuning.axes.iter().zip(&point).filter(|(axis, at)| axis.today != **at);
                let edits: Vec<_> =
                    edits.map(|(it, &at)| format!("{}={}", it.key, it.values[at].text)).collect();
                if holds {
                    (mended, lines) = (mended + 1, lines + edits.len());
                    size += edit_size(&tuning.axes, &point);
                }
                found = format!("{} {}", if holds { "holds" } else { "FAILS" }, edits.join(" "));
            }
            let wrong = 1 + number % 4;
            Ok(writeln!(
                stdout(),
                "       {name}, case {number}, {wrong} wrong: {before} + {last} matches, {found}"
            )?)
        })?;
    }
    let [before, last] = matches.map(|it| it / PLANTED as u64);
    let [lines, size] = [lines as f64, size].map(|it| it / mended as f64);
    writeln!(
        stdout(),
        "       {name}: {mended} of {PLANTED}, in {before} matches a case and {last} to confirm; \
         an edit has {lines:.1} lines and a size of {size:.2}"
    )?;
    Ok((mended, matches))
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, unoptimised.
    if !env::args().any(|arg| arg == "--bench") {
        return Ok(());
    }
    let parts: Vec<_> = env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    ensure!(parts.iter().all(|it| PARTS.contains(&it.as_str())), "the parts are {PARTS:?}");
    let runs = |part: &str| parts.is_empty() || parts.iter().any(|it| it == part);
    let cache = ResultCache::for_one_run()?;
    let workers = Workers { store: Some(&cache), ..std::thread::available_parallelism()?.into() };
    let mut passed = true;
    let mut check = |holds: bool, line: String| {
        passed &= holds;
        writeln!(stdout(), "{} {line}", if holds { "  ok  " } else { "FAILED" })
    };

    for (expect, varied, blamed) in IMPOSSIBLE.into_iter().filter(|_| runs("impossible")) {
        let result =
            tuning_of(&Case::new(expect, varied)?, SEED, true, |it| Ok(it.run(None, workers)?))?;
        let conflict = result.conflict.iter().map(|it| match &it.measure {
            Measure::Metric(metric) => metric.to_string(),
            Measure::WinRate(_) => "win_rate".to_owned(),
        });
        let mut conflict: Vec<_> = conflict.collect();
        conflict.sort();
        let line = format!("impossible, for {conflict:?}, after {} matches", result.search_matches);
        check(!result.passed && conflict == blamed, line)?;
    }
    for number in CATEGORIES_ALONE.into_iter().filter(|_| runs("chosen")) {
        let case = Case { varied: Vec::new(), ..Case::planted(number)? };
        let (holds, line) = tuning_of(&case, SEED + number as u64, true, |tuning| {
            let result = tuning.run(None, workers)?;
            let holds =
                result.passed && is_met(&play(tuning, &result.point, PROOF, false, workers)?);
            let edits: Vec<_> =
                result.edits().map(|(it, new)| format!("{}={}", it.key, new.text)).collect();
            Ok((
                holds,
                format!(
                    "with no --vary, case {number}: {} matches, {edits:?}",
                    result.search_matches
                ),
            ))
        })?;
        check(holds, line)?;
    }
    let ours = Method { name: "the tuner", search: tuner, searches: false, is_proved: true };
    let peer = |name, search| Method { name, search, searches: false, is_proved: false };
    if runs("planted") {
        let mended =
            planted(&Method { name: "the default run", searches: true, ..ours }, workers)?.0;
        check(mended >= LEAST_MENDED, format!("it mends {mended} of {PLANTED}, with no exploit"))?;
    }
    if runs("cma-es") {
        planted(&peer("CMA-ES", cma_es), workers)?;
    }
    if runs("random") {
        let (mended, ours) = planted(&ours, workers)?;
        let random = planted(&peer("random search", random_search), workers)?.1;
        let share = (ours[0] + ours[1]) as f64 / (random[0] + random[1]) as f64;
        let line = format!("it mends {mended} in {share:.3} of random search's matches");
        check(mended >= LEAST_MENDED && share <= MOST_OF_RANDOM, line)?;
    }
    ensure!(passed, "a check failed");
    Ok(())
}
