//! A frozen binary that has every optional section of a team's own game. Never regenerate it.

use setpiece_playbook::{Category, Draft, Playbook};

const FROZEN: &[u8] = include_bytes!("fixtures/version-1-own-game.pbk");

#[test]
fn it_loads_whole_and_is_written_the_same() {
    let playbook = Playbook::from_bytes(FROZEN).unwrap();
    let smash = playbook.entry("Volley").unwrap();
    let category = &playbook[smash.category];
    assert_eq!(
        (smash.name, &*category.name, category.base),
        ("Smash", "finish", Category::Signature)
    );
    assert_eq!(
        [smash.timing.duration, category.timing.duration].map(|it| it.seconds()),
        [0.9, 0.45]
    );
    let fields: Vec<_> =
        smash.fields.iter().map(|(name, value)| format!("{name}={value}")).collect();
    assert_eq!(
        fields.join(" "),
        "animation_id=rbxassetid://502 lockout=250 next=Pass ranked=true sound=rbxassetid://72 stamina=22.5 tier=high"
    );
    assert!(playbook.entry("Sprint").unwrap().is_external());
    assert_eq!(playbook.rules().body.weak_foot, 0.8);
    assert_eq!(Draft::of(&playbook).build().unwrap().as_bytes(), FROZEN);
}
