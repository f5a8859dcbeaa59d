//! A variant's files, with a NUL between each and the next, laid over a parent that has fields.
#![no_main]

use setpiece_compiler::{Sources, export, rename};
use setpiece_fuzz::{check, small_playbook};

const FILES: [&str; 6] = [
    "variant.toml",
    "balance.toml",
    "movesets/Attack.toml",
    "fields.toml",
    "rules.toml",
    "expect.toml",
];
const FIELDS: &str = "[fields]\n\
    cost = { type = 'number', unit = 's', description = 'A.', default = 1 }\n\
    next = { type = 'move', list = true, description = 'B.', default = ['Pass'] }\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parent = small_playbook("", "[cooldowns]\nPass = 'Shoot.fields.cost'\n");
    parent.add("fields.toml", FIELDS);
    let mut sources: Sources = FILES.into_iter().zip(bytes.split(|&byte| byte == 0)).collect();
    sources.add_parent(parent);
    let Some(playbook) = check(&sources) else { return };
    for export in [export::json, export::luau, export::gdscript, export::csv] {
        export(&playbook);
    }
    if let Ok(renamed) = rename(&sources, "Shoot", "Toe Poke") {
        assert!(check(&renamed).is_some_and(|it| it.entry("Toe Poke").is_some()));
    }
});
