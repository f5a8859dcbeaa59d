use setpiece_protocol::{Profile, Setting};
use setpiece_stage::{Angle, Preferences, PreferencesError, Settings};

const VERSION_1: &str = include_str!("../fixtures/settings-v1.json");

fn read(text: &str) -> (Preferences, Vec<String>) {
    Preferences::from_bytes(text.as_bytes()).unwrap()
}

#[test]
fn a_file_of_version_1_is_read_however_it_was_saved() {
    let (clean, corrected) = read(VERSION_1);
    let expected = Settings {
        camera: Angle::Broadcast,
        camera_distance: 9.5,
        volume: 0.25,
        assist: false,
        ..Settings::default()
    };
    assert_eq!((&clean.settings, clean.name.as_str(), corrected.len()), (&expected, "Ada", 0));
    assert_eq!(clean.binds["move.Shoot"], "Shift+K");
    assert_eq!(read(&clean.to_text()).0, clean);
    assert_eq!(read(&VERSION_1.replace(": 1,", ": 1.0,")).0.settings, expected);
    assert_eq!(read("\r\n").0, Preferences::default());
    assert_eq!(read(&format!("\u{feff}{}", VERSION_1.trim_end().replace('\n', "\r\n"))).0, clean);
}

#[test]
fn a_bad_value_returns_to_its_default_and_unknown_ones_are_kept() {
    let text =
        VERSION_1.replace("0.25", "11, \"weather\": \"rain\"").replace("\"broadcast\"", "[]");
    let (preferences, corrected) = read(&text);
    assert_eq!(corrected, ["camera", "volume"]);
    assert_eq!(preferences.settings.volume, Settings::default().volume);
    assert!(preferences.to_text().contains("\"weather\": \"rain\""));
}

#[test]
fn keys_that_are_no_chord_are_named_and_letter_case_does_not_matter() {
    for keys in ["\"Shift+Banana\"", "\"\"", "7"] {
        let (preferences, corrected) = read(&VERSION_1.replace("\"Shift+K\"", keys));
        assert_eq!((preferences.binds.len(), corrected), (0, vec!["move.Shoot".to_owned()]));
    }
    let typed = VERSION_1.replace("Shift+K", "shift + k").replace("broadcast", " Broadcast");
    let (preferences, corrected) = read(&typed);
    assert_eq!((preferences.settings.camera, corrected.len()), (Angle::Broadcast, 0));
}

#[test]
fn a_damaged_or_later_file_is_refused() {
    let refusal = |text: &str| Preferences::from_bytes(text.as_bytes()).unwrap_err();
    assert!(matches!(refusal(&VERSION_1[..40]), PreferencesError::Damaged(_)));
    assert!(matches!(refusal(r#"{"version": 1, "binds": []}"#), PreferencesError::Shape("binds")));
    assert!(matches!(
        refusal(&VERSION_1.replace("\"version\": 1", "\"version\": 2")),
        PreferencesError::Version
    ));
}

#[test]
fn choices_travel_through_a_profile_to_another_machine() {
    let (mut here, mut there, mut profile) =
        (read(VERSION_1).0, Preferences::default(), Profile::default());
    // A new profile is all defaults, and must not undo what was chosen before.
    profile.settings.insert("volume".into(), Setting::Number(Settings::default().volume));
    here.adopt(&profile);
    profile.apply(&here.changes(&profile)).unwrap();
    assert_eq!(here.changes(&profile), []);
    there.adopt(&profile);
    assert_eq!((&there.settings, &there.binds), (&read(VERSION_1).0.settings, &here.binds));

    there.binds.clear();
    profile.apply(&there.changes(&profile)).unwrap();
    assert!(profile.binds.is_empty());
}
