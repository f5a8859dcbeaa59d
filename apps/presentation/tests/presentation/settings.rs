//! The settings file, and its merge with a profile.

use setpiece_presentation::{CameraAngle, PlayerSettings, Preferences, PreferencesError};
use setpiece_protocol::{Profile, Setting};

const VERSION_1: &str = include_str!("../fixtures/settings-v1.json");

fn read(text: &str) -> (Preferences, Vec<String>) {
    Preferences::from_bytes(text.as_bytes()).unwrap()
}

/// The frozen file as a save leaves it.
fn with_later_settings() -> String {
    let later =
        ["mouse_lock", "right_drag", "fullscreen"].map(|it| format!(",\n    \"{it}\": false"));
    VERSION_1
        .replace("\"invert_look\": false", &format!("\"invert_look\": false{}", later.concat()))
}

#[test]
fn a_file_of_version_1_is_read_however_it_was_saved() {
    let (clean, corrected) = read(VERSION_1);
    let expected = PlayerSettings {
        camera: CameraAngle::Broadcast,
        camera_distance: 9.5,
        volume: 0.25,
        assist: false,
        ..PlayerSettings::default()
    };
    assert_eq!((&clean.settings, clean.name.as_str(), corrected.len()), (&expected, "Ada", 0));
    assert_eq!(clean.binds["move.Shoot"], "Shift+K");
    assert_eq!(clean.to_text().unwrap(), with_later_settings());
    assert_eq!(read(&with_later_settings()).0.settings, expected);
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
    assert_eq!(preferences.settings.volume, PlayerSettings::default().volume);
    assert!(preferences.to_text().unwrap().contains("\"weather\": \"rain\""));
}

#[test]
fn keys_that_are_no_chord_are_named_and_letter_case_does_not_matter() {
    for keys in ["\"Shift+Banana\"", "\"\"", "7"] {
        let (preferences, corrected) = read(&VERSION_1.replace("\"Shift+K\"", keys));
        assert_eq!((preferences.binds.len(), corrected), (0, vec!["move.Shoot".to_owned()]));
    }
    let typed = VERSION_1.replace("Shift+K", "shift + k").replace("broadcast", " Broadcast");
    let (preferences, corrected) = read(&typed);
    assert_eq!((preferences.settings.camera, corrected.len()), (CameraAngle::Broadcast, 0));
}

#[test]
fn a_save_keeps_the_files_layout_and_its_unknown_entries() {
    let saved = |text: &str| read(text).0.to_text().unwrap();
    assert_eq!(saved(&with_later_settings()), with_later_settings());
    let later = with_later_settings()
        .replace("\"name\"", "\"theme\": null,\n  \"name\"")
        .replace("\"volume\"", "\"weather\": \"rain\",\n    \"volume\"");
    assert_eq!(saved(&later), later);

    let (mut fresh, ada) = (Preferences::default(), read(VERSION_1).0);
    (fresh.name, fresh.server, fresh.settings, fresh.binds) =
        (ada.name, ada.server, ada.settings, ada.binds);
    assert_eq!(fresh.to_text().unwrap(), with_later_settings());
}

#[test]
fn a_missing_part_is_at_its_default_and_a_whole_number_is_a_number() {
    let (preferences, corrected) =
        read(r#"{"version": 1, "name": 7, "settings": {"volume": 1, "assist": null}}"#);
    assert_eq!(preferences.settings, PlayerSettings { volume: 1.0, ..PlayerSettings::default() });
    assert_eq!((preferences.name.as_str(), preferences.binds.len()), ("", 0));
    assert_eq!(corrected, ["assist"]);
}

#[test]
fn a_damaged_or_later_file_is_refused() {
    let refusal = |text: &str| Preferences::from_bytes(text.as_bytes()).unwrap_err();
    assert!(matches!(refusal("[1]"), PreferencesError::Damaged(_)));
    assert!(matches!(refusal("{}"), PreferencesError::Version));
    assert!(matches!(
        refusal(r#"{"version": 1, "settings": null}"#),
        PreferencesError::Shape("settings")
    ));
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
    profile.settings.insert("volume".into(), Setting::Number(PlayerSettings::default().volume));
    here.merge_profile(&profile);
    profile.apply(&here.changes(&profile)).unwrap();
    assert_eq!(here.changes(&profile), []);
    there.merge_profile(&profile);
    assert_eq!((&there.settings, &there.binds), (&read(VERSION_1).0.settings, &here.binds));

    there.binds.clear();
    profile.apply(&there.changes(&profile)).unwrap();
    assert!(profile.binds.is_empty());
}
