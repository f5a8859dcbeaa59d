//! Patch notes, as players read them.

use setpiece_compiler::{Sources, diff, rename};

use crate::fields::FIELDS;
use crate::support::{measured, variant_of};

#[test]
fn patch_notes_say_what_got_stronger_or_weaker_in_a_players_terms() {
    let mut old = Sources::builtin();
    old.add("fields.toml", FIELDS);
    let files = [
        (
            "balance.toml",
            "categories.aerial.cooldown = 0.8\ncooldowns.Poke = 3\ndurations.Poke = 0.5\n",
        ),
        (
            "movesets/Shoot.toml",
            "moves.Shoot = { fields.stamina = 10, fields.animation = \"asset://2\" }\n",
        ),
        ("movesets/Fun.toml", "moves.\"*Wave* <b>\".external = true\n"),
        ("rules.toml", "body.run_speed = 15\n"),
    ];
    let new =
        rename(&variant_of(&old, "remove = [\"Scorpion\"]", &files), "Rainbow", "Arc").unwrap();
    let notes = diff(&measured(&old, 1), &measured(&new, 1)).notes();
    assert!(["tick", "override", "asset://"].iter().all(|word| !notes.contains(word)), "{notes}");
    insta::assert_snapshot!(notes);
}
