//! Replay files and input logs, past their checks. A replay that opens is told, played and saved.
#![no_main]

use std::time::Duration;

use setpiece_replay::{FileKind, InputLog, Playback, Replay};

/// Rewrites the check after the version, and after each block's head and payload.
fn seal(file: &mut [u8]) -> Option<()> {
    let (mut at, mut length, mut is_head) = (8, 4, false);
    loop {
        let hash = blake3::hash(file.get(at - 8..at + length)?);
        file.get_mut(at + length..at + length + 8)?.copy_from_slice(&hash.as_bytes()[..8]);
        let next = if is_head { u32::from_le_bytes(*file[at + 4..].first_chunk()?) } else { 8 };
        (at, length, is_head) = (at + length + 8, next as usize, !is_head);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = bytes.to_vec();
    seal(&mut file);
    if FileKind::of(&file) == Some(FileKind::InputLog) {
        _ = InputLog::check(&file);
    }
    let Ok(replay) = Replay::from_bytes(&file) else { return };
    assert!(replay.timeline().count() <= replay.events().len());
    let saved = Replay::from_bytes(&replay.to_bytes()).expect("a saved replay opens");
    assert_eq!(saved.frames().len(), replay.frames().len());
    let mut playback = Playback::new(replay.into());
    for speed in [1.0, 16.0, -4.0] {
        playback.set_speed(speed);
        playback.advance(Duration::from_millis(333));
        playback.scene();
    }
});
