//! Input chords. One that is accepted reads back from how it is shown.
#![no_main]

use setpiece_fuzz::{check, quoted, small_playbook};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let read = |text: &str| {
        let playbook = check(&small_playbook(&format!("input = {}", quoted(text)), ""))?;
        playbook[playbook.find("Shoot")?].form.input
    };
    if let Some(chord) = read(text) {
        assert_eq!(read(&chord.to_string()), Some(chord));
    }
});
