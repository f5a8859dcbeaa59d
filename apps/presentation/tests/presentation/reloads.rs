//! What a reloaded playbook leaves as it was under the player's fingers.

use std::collections::BTreeMap;
use std::sync::Arc;

use setpiece_compiler::{Sources, compile};
use setpiece_playbook::Playbook;
use setpiece_presentation::{Binds, match_text};
use setpiece_sim::Game;

use crate::scenario::{ME, PLAYBOOK, Scenario};

fn with_moveset(name: &str) -> Arc<Playbook> {
    let mut sources = Sources::builtin();
    sources
        .add(&format!("movesets/{name}.toml"), "[moves.Extra]\nkind = \"shot\"\ninput = \"E\"\n");
    compile(&sources).playbook.unwrap().into()
}

fn numbers(binds: &Binds, playbook: &Playbook) -> String {
    let all = binds
        .movesets()
        .iter()
        .map(|&(id, keys)| format!("{} {}", match_text::keys(keys), &playbook[id]));
    all.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_new_moveset_changes_neither_the_equipped_one_nor_any_number_key() {
    let mut scenario = Scenario::behind_ball(60.0);
    scenario.keys("2 -2").play(2);
    let before = numbers(&scenario.binds, &PLAYBOOK);
    for (playbook, added) in
        [(with_moveset("Aaa"), ", 7 Aaa"), (with_moveset("Zzz"), ", 7 Zzz"), (PLAYBOOK.clone(), "")]
    {
        scenario.game = Game::new(playbook.clone(), scenario.game.setup().clone()).unwrap();
        scenario.game.adopt(&mut scenario.state);
        scenario.binds = Binds::after(Some(&scenario.binds), &playbook, &BTreeMap::new());
        scenario.play(2);
        assert_eq!(&playbook[scenario.state[ME].moves.equipped], "Pass");
        assert_eq!(numbers(&scenario.binds, &playbook), before.clone() + added);
    }
}
