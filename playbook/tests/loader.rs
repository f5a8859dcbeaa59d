//! The loader against cut, damaged, forged, newer and older files.
//!
//! Offsets and the hash are worked out here from the format's description, not taken from the
//! crate, so a change to the format fails these tests.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use setpiece_playbook::{
    Action, Category, Chord, Condition, Draft, Hertz, Kind, LoadError, Micros, Named, Playbook,
    Ticks,
};

const VERSION: usize = 8;
const LENGTH: usize = 12;
const HASH: usize = 16;
const SECTIONS: usize = 48;

static FILE: LazyLock<Vec<u8>> =
    LazyLock::new(|| Draft::one_of_each_kind().build().unwrap().as_bytes().to_vec());

/// Loads the file after `edit`, with its length and hash put right, as a forger would.
fn forged(edit: impl FnOnce(&mut Vec<u8>)) -> Result<Playbook, LoadError> {
    let mut file = FILE.clone();
    edit(&mut file);
    let length = file.len() as u32;
    file[LENGTH..HASH].copy_from_slice(&length.to_le_bytes());
    let hash = blake3::hash(&[&file[..HASH], &file[SECTIONS..]].concat());
    file[HASH..SECTIONS].copy_from_slice(hash.as_bytes());
    Playbook::from_bytes(&file)
}

/// Overwrites the bytes that follow the first `marker`.
fn with_after(marker: &[u8], bytes: &[u8]) -> Result<Playbook, LoadError> {
    let at = FILE.windows(marker.len()).position(|it| it == marker).unwrap() + marker.len();
    forged(|file| file[at..at + bytes.len()].copy_from_slice(bytes))
}

fn with_section(tag: &[u8; 4], body: &[u8]) -> Result<Playbook, LoadError> {
    let section = [tag.as_slice(), &(body.len() as u32).to_le_bytes(), body].concat();
    forged(|file| drop(file.splice(SECTIONS..SECTIONS, section)))
}

#[track_caller]
fn assert_invalid(loaded: Result<Playbook, LoadError>, reason: &str) {
    match loaded {
        Err(LoadError::Invalid(message)) => assert!(message.contains(reason), "{message}"),
        other => panic!("expected `{reason}`, got {other:?}"),
    }
}

#[test]
fn forging_nothing_gives_the_same_file() {
    assert_eq!(forged(|_| {}).unwrap().as_bytes(), *FILE);
}

#[test]
fn every_truncation_is_called_one() {
    for length in 0..FILE.len() {
        let error = Playbook::from_bytes(&FILE[..length]).unwrap_err();
        assert!(matches!(error, LoadError::Truncated { found, .. } if found == length), "{error}");
    }
}

#[test]
fn a_flipped_bit_in_any_byte_is_refused_for_the_right_reason() {
    for at in 0..FILE.len() {
        let mut file = FILE.clone();
        file[at] ^= 2 << (at % 7);
        let error = Playbook::from_bytes(&file).unwrap_err();
        match at {
            ..VERSION => assert_eq!(error, LoadError::NotAPlaybook),
            VERSION..LENGTH => assert!(matches!(error, LoadError::TooNew(_))),
            _ => assert_eq!(error, LoadError::Altered, "byte {at}"),
        }
    }
    let longer = [FILE.as_slice(), b"\n"].concat();
    assert_eq!(Playbook::from_bytes(&longer).unwrap_err(), LoadError::Altered);
}

#[test]
fn a_right_hash_does_not_excuse_a_wrong_value() {
    for number in [f32::NAN, f32::INFINITY, -1.0, 1e9] {
        assert_invalid(with_after(b"\x06hitbox", &number.to_le_bytes()), "`hitbox` is");
        assert_invalid(with_after(b"\x06radius", &number.to_le_bytes()), "`radius` is");
    }
    assert_invalid(with_after(b"\x06windup", &1f32.to_le_bytes()), "add up to more");
    assert_invalid(with_after(b"\x06active", &0f32.to_le_bytes()), "no ticks");
    assert_invalid(with_after(b"\x06mirror", &[2]), "`mirror` has no choice");
    assert_invalid(with_after(b"\x05limbs", &[0, 0x80]), "does not exist");
    assert_invalid(with_after(b"\x04pose", &[9]), "limit of 8 rows");

    // The first move's name is followed by its moveset, kind, category, mark and timing.
    let name = b"\x09\x00acrobatic";
    let moveset = FILE.windows(name.len()).position(|it| it == name).unwrap() + name.len();
    assert_invalid(with_after(name, &[99]), "no moveset number 99");
    assert_invalid(
        forged(|file| file[moveset + 2] = Kind::ALL.len() as u8),
        "`kind` has no choice",
    );
    assert_invalid(forged(|file| file[moveset + 3] = 0), "not its category's");
    assert_invalid(forged(|file| file[moveset + 9] += 1), "ticks do not match");
    assert_invalid(with_after(b"\x06\x00header", &[1]), "`aerial` has no moves");
    assert_invalid(forged(|file| file[moveset - 9] = b'z'), "sorted");
}

#[test]
fn shared_cooldowns_are_a_section_that_only_a_playbook_with_one_has() {
    let body = |micros: u32, ticks: u32| {
        let mut words = [0; 16];
        [words[12], words[13]] = [micros, ticks];
        words.map(u32::to_le_bytes).concat()
    };
    let mut draft = Draft::one_of_each_kind();
    *draft.shared_cooldown_mut(Category::Challenge) = Micros(1_500_000);
    let built = draft.build().unwrap();
    let section = [b"SHRD\x40\0\0\0".as_slice(), &body(1_500_000, 90)].concat();
    assert_eq!(built.as_bytes()[SECTIONS..], [&FILE[SECTIONS..], &section].concat());
    let shared = [Category::Challenge, Category::Keeper]
        .map(|it| built.categories()[it as usize].shared_cooldown);
    assert_eq!(shared, [Micros(1_500_000), Micros(0)]);

    assert_invalid(with_section(b"SHRD", &body(1_500_000, 91)), "ticks do not match");
    assert_invalid(with_section(b"SHRD", &body(601_000_000, 36_060)), "`shared_cooldown` is");
    assert_invalid(with_section(b"SHRD", &[0; 65]), "left over");
    assert!(with_section(b"SHRD", &[0; 63]).is_err());
}

#[test]
fn a_draft_is_held_to_the_same_checks() {
    let built = |edit: fn(&mut Draft)| {
        let mut draft = Draft::one_of_each_kind();
        edit(&mut draft);
        draft.build()
    };
    let too_long = |draft: &mut Draft| draft.moves[0].cooldown = Some(Micros(600_000_001));
    assert_invalid(built(too_long), "`cooldown` is");
    assert_invalid(
        built(|it| it.timing_mut(Category::Flair).duration = Micros(0)),
        "`duration` is",
    );
    let too_stiff =
        |draft: &mut Draft| draft.timing_mut(Category::Light).frequency = Hertz::new(31.0);
    assert_invalid(built(too_stiff), "`frequency` is");
    assert_invalid(built(|draft| draft.moves[0].name = "CURL".to_owned()), "defined twice");
    assert_invalid(built(|draft| draft.moves.clear()), "from 1 to 4096 moves");
    assert_invalid(built(|draft| draft.rules.keeper.parry_min = 299.0), "above `parry_max`");
    let one_input = |draft: &mut Draft| {
        draft.moves.iter_mut().for_each(|each| each.form.input = Chord::new(&[20]));
    };
    assert_invalid(built(one_input), "same input");
}

#[test]
fn an_optional_section_is_skipped_and_a_required_one_is_not() {
    let plain = Playbook::from_bytes(&FILE).unwrap();
    let extended = with_section(b"note", b"anything").unwrap();
    assert_eq!((extended.moves(), extended.rules()), (plain.moves(), plain.rules()));

    let error = with_section(b"WIND", b"").unwrap_err().to_string();
    assert!(error.contains("too new") && error.contains("`WIND`"), "{error}");
    assert_invalid(with_section(b"CATS", b""), "two `CATS`");
    assert_invalid(forged(|file| file[SECTIONS] = b'c'), "no `CATS`");
}

#[test]
fn a_newer_version_or_key_is_called_too_new() {
    let error = forged(|file| file[VERSION] = 2).unwrap_err();
    assert_eq!(error, LoadError::TooNew("format version 2".to_owned()));
    let error = with_after(b"\x06hitb", b"ug").unwrap_err();
    assert_eq!(error, LoadError::TooNew("the key `hitbug`".to_owned()));
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let mut file = FILE.clone();
    file.resize((16 << 20) + 1, 0);
    assert_eq!(Playbook::from_bytes(&file).unwrap_err(), LoadError::TooLarge);
}

#[test]
fn a_version_1_file_keeps_loading() {
    let playbook = Playbook::from_bytes(include_bytes!("fixtures/version-1.pbk")).unwrap();
    assert_eq!((playbook.moves().len(), playbook.movesets().len()), (19, 6));
    assert_eq!(playbook.rules().ball.radius, 0.6);

    let rainbow = &playbook[playbook.find("Rainbow").unwrap()];
    assert_eq!((rainbow.kind(), rainbow.category), (Kind::Flick, Category::Dribble));
    assert_eq!((rainbow.timing.cooldown.ticks(), rainbow.overridden), (Ticks(72), true));

    let overhead = &playbook[playbook.find("Chileña").unwrap()];
    assert_eq!(overhead.form.input.unwrap().to_string(), "Shift+MouseLeft");
    assert_eq!(overhead.form.when.iter().collect::<Vec<_>>(), [Condition::BallHigh]);
    assert!(matches!(&overhead.action, Action::Acrobatic(keys) if keys.speed == 105.0));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_is_refused(at: Index, removed in 0..8usize, added in prop::collection::vec(any::<u8>(), 0..8)) {
        let mut file = FILE.clone();
        let start = at.index(file.len() - removed);
        file.splice(start..start + removed, added);
        prop_assert_eq!(Playbook::from_bytes(&file).is_ok(), file == *FILE);
    }

    #[test]
    fn a_forged_file_is_refused_or_playable(edits in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let loaded = forged(|file| {
            edits.iter().for_each(|(at, byte)| *at.get_mut(&mut file[SECTIONS..]) = *byte);
        });
        match loaded {
            Err(error) => prop_assert!(matches!(error, LoadError::Invalid(_) | LoadError::TooNew(_))),
            Ok(playbook) => {
                for each in playbook.moves() {
                    prop_assert!(!each.form.window(each.timing.duration.ticks()).is_empty());
                    prop_assert!(usize::from(each.moveset.0) < playbook.movesets().len());
                    prop_assert!(each.form.hitbox.is_finite() && each.form.hitbox > 0.0);
                }
            }
        }
    }
}
