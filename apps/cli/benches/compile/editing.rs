//! Analysing again after one file's edit, beside compiling the same source from nothing.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use setpiece_compiler::analysis::{Analysis, Symbol};
use setpiece_compiler::{Sources, compile};

use crate::playbooks::Files;
use crate::{RUNS, best, say};

/// The most that analysing again may take, as a share of compiling.
const MAX_SHARE: f64 = 0.2;
/// Runs of one thing in a row, before the other has its turn.
const TURN: usize = 5;

/// A title, the start of a file's path, and the text that is replaced with other text there.
const EDITS: [[&str; 4]; 6] = [
    ["a value in a moveset", "movesets/", "mobility = 0.75", "mobility = 0.7"],
    ["a move's name", "movesets/", "[moves.KnockOn", "[moves.KnockO"],
    ["a syntax error in a moveset", "movesets/", "mobility = 0.75", "mobility = "],
    ["a move's cooldown", "balance.toml", "+ 100ms", "+ 110ms"],
    ["a category's duration", "balance.toml", "duration = ", "duration = 0.6 # "],
    ["a syntax error in balance.toml", "balance.toml", "+ 100ms\"", "+ 100ms"],
];

pub fn compare(files: &Files) -> Result<()> {
    say("Analysing again after an edit, against compiling the edited source")?;
    let before: Sources = files.iter().cloned().collect();
    let (mut analysis, mut is_within) = (Analysis::of(&before), true);
    for [title, start, old, new] in EDITS {
        let found = files.iter().find(|(path, text)| path.starts_with(start) && text.contains(old));
        let (path, text) = found.context(title)?;
        let mut after = before.clone();
        after.add(path, text.replacen(old, new, 1));

        let (mut again, mut whole) = (Duration::MAX, Duration::MAX);
        for _ in 0..RUNS / TURN {
            whole = whole.min(best(TURN, || compile(&after)));
            for _ in 0..TURN {
                analysis.update(&before);
                again = again.min(best(1, || analysis.update(&after)));
            }
        }
        let [updated, fresh] = [analysis.compilation(), &compile(&after)]
            .map(|it| (it.playbook.as_ref().map(|it| it.hash()), it.diagnostics.len()));
        ensure!(updated == fresh, "after {title}, the analysis is not that of the source");
        let share = again.div_duration_f64(whole);
        say(&format!(
            "  {title:<31}{again:>9.1?} of {whole:.1?}   ({share:.2}; target {MAX_SHARE})"
        ))?;
        is_within &= share < MAX_SHARE;
    }
    let ask = best(TURN, || {
        analysis.update(&before);
        analysis.definition(&Symbol::Move("Dribble0".into()))
    });
    say(&format!("  {:<31}{ask:>9.1?}\n", "with a question about a symbol"))?;
    ensure!(is_within, "analysing again takes too long");
    Ok(())
}
