//! A category's `shared_cooldown`, from source to each thing that is made from it.

use serde_json::Value;
use setpiece_compiler::sheet::{self, Sheet};
use setpiece_compiler::{Code, Parameter, Sources, diff, export};
use setpiece_playbook::{Category, Micros};

use crate::support::{SHOOT, built, codes, measured, move_with, named, playbook_with};

/// `Shoot` and `Chip` are in `signature`, which has `line`.
fn club(line: &str) -> Sources {
    let balance = format!(
        "[categories.signature]\ncooldown = 0.8\nduration = 0.5\nfrequency = 8\n{line}\n\
         moves = [\"Shoot\", \"Chip\"]\n[cooldowns]\nChip = \"Shoot.shared_cooldown + 1s\"\n"
    );
    let moves = format!("{SHOOT}[moves.Chip]\nkind = \"lob\"\ninput = \"Q\"\n");
    playbook_with(&[("balance.toml", &balance), ("movesets/Attack.toml", &moves)])
}

fn shared(sources: &Sources) -> f64 {
    built(sources).categories()[Category::Signature as usize].shared_cooldown.seconds()
}

#[test]
fn it_takes_units_and_formulas_and_a_formula_can_name_it_even_unset() {
    for (line, seconds) in [
        ("", 0.0),
        ("shared_cooldown = \"30 ticks\"", 0.5),
        ("shared_cooldown = \"signature.cooldown * 2 + light.shared_cooldown\"", 1.6),
    ] {
        let playbook = built(&club(line));
        assert_eq!(shared(&club(line)), seconds);
        assert_eq!(named(&playbook, "Chip").timing.cooldown, Micros::from_seconds(seconds + 1.0));
        assert_eq!(
            playbook.effective_cooldown(named(&playbook, "Shoot")).seconds(),
            seconds.max(0.8)
        );
    }
    assert_eq!(built(&club("shared_cooldown = 0")).hash(), built(&club("")).hash());
}

#[test]
fn each_mistake_has_its_code() {
    for (line, code) in [
        ("shared_cooldown = -1", Code::OutOfRange),
        ("shared_cooldown = \"2Hz\"", Code::WrongUnit),
        ("shared_cooldown = \"Chip.cooldown\"", Code::Cycle),
        ("shared_cooldwn = 1", Code::UnknownKey),
    ] {
        assert_eq!(codes(&club(line)), [code], "{line}");
    }
    assert_eq!(codes(&move_with("shared_cooldown = 1")), [Code::TimingInMove]);
}

#[test]
fn a_snapshot_has_it_only_when_it_is_set_and_a_lock_sees_it_come_and_go() {
    let unused = |seconds| {
        let sources = club("");
        Parameter::find(&built(&sources), "aerial.shared_cooldown").unwrap().set(&sources, seconds)
    };
    let all = [club(""), club("shared_cooldown = 2"), unused("3")].map(|it| measured(&it, 1));
    let lines = all.each_ref().map(|it| it.snapshot().matches("shared_cooldown").count());
    assert_eq!(lines, [0, 2, 1]);
    for (was, old) in all.iter().enumerate() {
        for (is, new) in all.iter().enumerate() {
            let found = new.check_snapshot(Some(old.snapshot().as_bytes()));
            assert_eq!(found.is_empty(), was == is);
            assert!(found.iter().all(|it| it.message.contains(".shared_cooldown ")), "{found:?}");
        }
    }
    let told = diff(&all[0], &all[1]).to_string();
    assert!(told.starts_with("signature.shared_cooldown 0 → 2000 ms (0 → 120 ticks)"), "{told}");
}

#[test]
fn every_export_has_it() {
    let playbook = built(&club("shared_cooldown = 1.5"));
    let json: Value = serde_json::from_str(&export::json(&playbook)).unwrap();
    for timing in [&json["categories"]["signature"], &json["moves"][0]] {
        assert_eq!(timing["shared_cooldown"], 1.5);
        assert_eq!(timing["shared_cooldown_ticks"], 90);
    }
    assert_eq!(export::luau(&playbook).matches("sharedCooldown = 1.5").count(), 3);
    assert_eq!(export::gdscript(&playbook).matches("\"shared_cooldown\": 1.5").count(), 3);
}

#[test]
fn a_sheet_sets_it_for_a_whole_category_and_starts_a_playbook_with_it() {
    let imported = |csv: &str, mut sources: Sources| {
        let import = sheet::import(&Sheet::read(csv.as_bytes(), None).unwrap(), &sources)?;
        import.contents.into_iter().for_each(|bytes| sources.add("balance.toml", bytes));
        Ok::<_, sheet::Refusal>(shared(&sources))
    };
    let set = || club("shared_cooldown = 1.5");
    let [without, with] = [club(""), set()].map(|it| export::csv(&built(&it)));
    assert!(!without.contains("shared") && with.contains(",shared_cooldown,as_exported\n"));
    assert_eq!(imported(&without, set()).unwrap(), 1.5);
    assert_eq!(imported(&with, set()).unwrap(), 1.5);
    assert_eq!(imported(&with.replace(",1.5,", ",0,"), set()).unwrap(), 0.0);
    assert!(imported(&with.replacen(",1.5,", ",2,", 1), set()).is_err());
    let own = "Move,Shared cooldown (ms)\nShoot,900\nChip,900\n";
    assert_eq!(imported(own, club("")).unwrap(), 0.9);

    let started = sheet::start(&Sheet::read(with.as_bytes(), None).unwrap()).unwrap();
    assert_eq!(shared(&started.files.into_iter().collect()), 1.5);
}
