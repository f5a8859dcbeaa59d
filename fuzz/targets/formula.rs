//! Quantities and formulas: up to three lines, which may name each other, and a move's speed.
#![no_main]

use setpiece_fuzz::{check, quoted, small_playbook};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.split('\n').map(quoted);
    let tables = ["cooldowns", "durations", "frequencies"].into_iter().zip(&mut lines);
    let balance: String = tables.map(|(table, it)| format!("[{table}]\nShoot = {it}\n")).collect();
    let speed = lines.next().map(|formula| format!("speed = {formula}\n"));
    check(&small_playbook(&speed.unwrap_or_default(), &balance));
});
