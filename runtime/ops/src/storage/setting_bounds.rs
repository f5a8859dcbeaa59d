//! Holds a stored profile to the bounds of the settings that this release knows.

use serde_json::Value;
use setpiece_protocol::settings::Bounds;
use setpiece_protocol::{Change, SaveError};
use setpiece_store::StoredProfile;

use super::conversion;

/// Removes each setting that is outside its bounds, so that its default applies, and names those.
pub(super) fn reset_out_of_bounds(stored: &mut StoredProfile) -> Vec<String> {
    let out_of_bounds = |(key, value): (&String, &Value)| {
        let bounds = Bounds::of(key.strip_prefix("settings.")?)?;
        let is_allowed = conversion::setting(value).is_some_and(|it| bounds.allow(&it));
        (!is_allowed).then(|| key.clone())
    };
    let keys: Vec<_> = stored.entries().iter().filter_map(out_of_bounds).collect();
    let names = keys.iter().map(|key| conversion::entry_name(key)).collect();
    stored.apply(keys.into_iter().map(|key| (key, None)));
    names
}

/// Fails, naming the first, if any of these changes puts a setting outside its bounds.
pub(super) fn check(changes: &[Change]) -> Result<(), SaveError> {
    for change in changes {
        if let Change::Setting(name, Some(value)) = change
            && Bounds::of(name).is_some_and(|bounds| !bounds.allow(value))
        {
            return Err(SaveError::OutOfBounds(name.clone()));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use setpiece_protocol::Setting;

    use super::*;

    #[test]
    fn a_setting_out_of_bounds_returns_to_its_default_and_unknown_keys_are_kept() {
        let stored = json!({
            "settings.volume": 11, "settings.camera": false, "settings.assist": [true],
            "settings.sensitivity": 3, "settings.hologram": { "depth": [1, 2] },
        });
        let mut stored: StoredProfile = serde_json::from_value(stored).unwrap();
        assert_eq!(reset_out_of_bounds(&mut stored), ["assist", "camera", "volume"]);
        assert!(stored.entries().keys().eq(["settings.hologram", "settings.sensitivity"]));
        let shown = conversion::profile(&stored).settings;
        assert_eq!(shown["volume"], Setting::Number(0.8));
        assert_eq!(shown["camera"], Setting::Text("follow".into()));
        assert_eq!(shown["sensitivity"], Setting::Number(3.0));
    }

    #[test]
    fn one_setting_out_of_bounds_refuses_the_whole_save() {
        let bind = Change::Bind("Shot".into(), Some("F".into()));
        for (name, value) in [
            ("volume", Setting::Number(1.01)),
            ("camera", Setting::Text("drone".into())),
            ("show_chat", Setting::Number(1.0)),
        ] {
            let changes = [bind.clone(), Change::Setting(name.into(), Some(value))];
            assert_eq!(check(&changes), Err(SaveError::OutOfBounds(name.into())));
        }
        let unknown = Change::Setting("hologram".into(), Some(Setting::Number(1e9)));
        assert_eq!(check(&[bind, unknown]), Ok(()));
    }
}
