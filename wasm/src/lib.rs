//! Compiles the shipped playbook and plays it, for `same_match.test.js` to call.

use setpiece_compiler::{Sources, compile};
use setpiece_lab::{Batch, Sides, play};
use setpiece_playbook::{Playbook, Ticks};
use setpiece_sim::Setup;

fn shipped() -> Playbook {
    compile(&Sources::builtin()).playbook.expect("the shipped playbook is valid")
}

/// The first 16 digits of the compiled playbook's hash.
#[unsafe(no_mangle)]
pub extern "C" fn playbook_hash() -> u64 {
    u64::from_str_radix(&format!("{:.16}", shipped().hash()), 16).expect("a hash is hexadecimal")
}

/// The `state_hash` that `setpiece simulate builtin --json` gives for these options.
#[unsafe(no_mangle)]
pub extern "C" fn state_hash(matches: u32, team_size: u8, minutes: u16, seed: u32) -> u64 {
    let mut setup = Setup::even(team_size);
    (setup.seed, setup.length) = (seed.into(), Ticks::from_seconds(f32::from(minutes) * 60.0));
    let batch = Batch { playbook: shipped().into(), setup, matches };
    // One after another, since WebAssembly has no threads for `Batch::run`.
    let hashes = (0..matches).map(|number| {
        let game = batch.game(number).expect("the set-up is allowed");
        play(&game, Sides::usual(&game).squad(&game), |_, _| {}).state_hash
    });
    hashes.fold(0, u64::wrapping_add)
}
