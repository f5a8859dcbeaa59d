//! The tagged values of cues. What is accepted is written again, and then reads back the same.
#![no_main]

use setpiece_protocol::Cue;
use setpiece_protocol::wire::cues;

/// The cue that a client would take these bytes for.
fn read(bytes: &[u8]) -> Option<Cue> {
    cues::decode(bytes).ok()?.cue(None).ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(cue) = read(bytes) {
        let written = cues::encode(&cue).expect("a cue that was accepted can be sent");
        let again = read(&written).expect("what was written is accepted");
        assert_eq!((cues::encode(&again), again), (Ok(written), cue));
    }
});
