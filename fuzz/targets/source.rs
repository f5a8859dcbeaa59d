//! Whole source files, in any encoding. The first byte chooses which file it is.
#![no_main]

use setpiece_fuzz::{check, small_playbook};

const FILES: [&str; 4] = ["balance.toml", "rules.toml", "expect.toml", "movesets/Attack.toml"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [which, file @ ..] = bytes else { return };
    let mut sources = small_playbook("", "");
    sources.add(FILES[usize::from(*which) % FILES.len()], file);
    check(&sources);
});
