//! The binary playbook, past its hash. One that loads is exported, and played by bots.
#![no_main]

use setpiece_bots::Squad;
use setpiece_compiler::{Resolved, export};
use setpiece_playbook::Playbook;
use setpiece_sim::{Events, Game, Setup};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = bytes.to_vec();
    if file.len() >= 48 {
        file[12..16].copy_from_slice(&(bytes.len() as u32).to_le_bytes());
        let hash = blake3::Hasher::new().update(&file[..16]).update(&file[48..]).finalize();
        file[16..48].copy_from_slice(hash.as_bytes());
    }
    let Ok(playbook) = Playbook::from_bytes(&file) else { return };
    Resolved::of(&playbook).snapshot();
    export::luau(&playbook);
    let Ok(game) = Game::new(playbook.into(), Setup::even(2)) else { return };
    let (mut state, mut events, mut bots) = (game.start(), Events::default(), Squad::new(&game));
    for _ in 0..240 {
        let inputs = bots.think(&game, &state);
        game.step(&mut state, inputs, &mut events);
    }
    assert!(state.balls().iter().all(|ball| ball.position.is_finite()));
});
