//! Sheets, as CSV or a workbook. What they make of a playbook, old or new, must compile.
#![no_main]

use setpiece_compiler::Sources;
use setpiece_compiler::sheet::{Sheet, import, start};
use setpiece_fuzz::{check, small_playbook};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(sheet) = Sheet::read(bytes, None) else { return };
    let mut sources = small_playbook("", "[cooldowns]\nPass = \"Shoot.cooldown * 2\"\n");
    sources
        .add("fields.toml", "fields.cost = { type = 'number', description = 'A.', default = 1 }");
    if let Ok(import) = import(&sheet, &sources) {
        import.files.into_iter().for_each(|(path, bytes)| sources.add(&path, bytes));
        assert!(check(&sources).is_some());
    }
    if let Ok(start) = start(&sheet) {
        let mut sources = Sources::default();
        start.files.into_iter().for_each(|(path, text)| sources.add(&path, text));
        assert!(check(&sources).is_some());
    }
});
