//! The tagged values of cues. What is accepted is written again, and then reads back the same.
#![no_main]

use setpiece_netsim::recode_cue;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((cue, written)) = recode_cue(bytes) {
        let written = written.expect("a cue that was accepted can be sent");
        assert_eq!(recode_cue(&written), Some((cue, Ok(written))));
    }
});
