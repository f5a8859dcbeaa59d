//! A rename changes every mention and nothing else, and the move is still known by its old name.

use setpiece_compiler::{Code, Sources, diff, rename};

use crate::fields::FIELDS;
use crate::support::{SAVINGS, built, codes, measured, playbook_with, saved, text_of, variant_of};

/// A playbook that mentions the move in every way, spelt as a key, as text and in a formula.
fn mentioning([key, text, in_formula]: [&str; 3], formerly: &str) -> Sources {
    let moves = format!(
        "# Shoot is the best.\n[moves.{key}]\nkind = \"shot\"\ninput = \"E\"\n{formerly}\n[[moves.{key}.pose]]\nat = 0\n\n\
        [moves.Weak]\nkind = \"shot\"\ninput = \"Q\"\nspeed = \"{in_formula}.speed * 80%\"\nfields.combos = [{text}]\n"
    );
    let balance = format!(
        "[categories.shots]\nextends = \"strike\"\nmoves = [{text}, \"Weak\"]\n[durations]\n{key} = 1 # long\nWeak = \"{in_formula}.duration\"\n"
    );
    let expect = format!("[moves.{key}]\nshare = {{ max = 0.5 }}\n");
    playbook_with(&[
        ("movesets/Attack.toml", &moves),
        ("balance.toml", &balance),
        ("expect.toml", &expect),
        ("fields.toml", FIELDS),
    ])
}

fn before() -> Sources {
    mentioning(["Shoot", "\"shoot\"", "SHOOT"], "")
}

#[test]
fn every_mention_changes_however_the_files_were_saved() {
    let after =
        mentioning(["\"Toe Poke\"", "\"Toe Poke\"", "'Toe Poke'"], "formerly = [\"Shoot\"]\n");
    for save in SAVINGS {
        let renamed = rename(&saved(&before(), save), "shoot", "Toe Poke").unwrap();
        assert!(
            renamed.files().eq(saved(&after, save).files()),
            "{}",
            text_of(&renamed, "movesets/Attack.toml")
        );
    }
    assert_eq!(codes(&after), []);
    assert_eq!(built(&after).entry("SHOOT").unwrap().name, "Toe Poke");
}

#[test]
fn the_diff_shows_a_rename_and_no_other_change_in_either_direction() {
    let renamed = rename(&rename(&before(), "Shoot", "Kick").unwrap(), "Kick", "Blast").unwrap();
    let [old, new] = [&before(), &renamed].map(|it| measured(it, 1));
    assert_eq!(diff(&old, &new).to_string(), "1 move renamed\n  Shoot → Blast\n");
    assert_eq!(diff(&new, &old).to_string(), "1 move renamed\n  Blast → Shoot\n");
}

#[test]
fn a_name_that_is_taken_or_unknown_is_refused() {
    let kick = rename(&before(), "Shoot", "Kick").unwrap();
    for (old, new, words) in [
        ("Kik", "A", "did you mean `Kick`?"),
        ("Kick", "weak", "there is a move `Weak` already"),
        ("Weak", "Shoot", "a former name of `Kick`"),
    ] {
        let refusal = rename(&kick, old, new).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_variant_renames_in_its_own_files_and_follows_a_rename_in_its_parent() {
    let own = [("balance.toml", "cooldowns.Shoot = 7\n")];
    let renamed = rename(&variant_of(&before(), "", &own), "Shoot", "Kick").unwrap();
    assert_eq!(text_of(&renamed, "../parent/balance.toml"), text_of(&before(), "balance.toml"));
    assert_eq!(
        (codes(&renamed), built(&renamed).entry("Kick").unwrap().timing.cooldown.seconds()),
        (vec![], 7.0)
    );

    let stale = variant_of(&rename(&before(), "Shoot", "Kick").unwrap(), "", &own);
    assert_eq!(
        (codes(&stale), built(&stale).hash()),
        (vec![Code::FormerName], built(&renamed).hash())
    );
    assert_eq!(
        text_of(&rename(&stale, "Shoot", "Kick").unwrap(), "balance.toml"),
        "cooldowns.Kick = 7\n"
    );
}

#[test]
fn a_variant_keeps_its_own_name_for_a_move_that_its_parent_renames_too() {
    let child = rename(&variant_of(&before(), "", &[]), "Shoot", "Kick").unwrap();
    let own = [("movesets/Attack.toml", text_of(&child, "movesets/Attack.toml"))];
    let after = variant_of(&rename(&before(), "Shoot", "Blast").unwrap(), "", &own);
    assert_eq!(built(&after).hash(), built(&child).hash());
}
