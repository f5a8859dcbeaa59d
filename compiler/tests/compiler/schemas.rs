//! The schemas accept what the compiler does, reject the usual slips, and describe every key.

use serde_json::Value;

use crate::support::{SHOOT, balance, minimal, shipped};

fn schema(name: &str) -> Value {
    let schemas = setpiece_compiler::schemas();
    let schema = schemas.iter().find(|schema| schema.file_name.starts_with(name)).unwrap();
    serde_json::from_str(&schema.text).unwrap()
}

fn accepts(path: &str, text: &str) -> bool {
    let name = if path.contains('/') { "moveset" } else { path.trim_end_matches(".toml") };
    let validator = jsonschema::draft7::new(&schema(name)).unwrap();
    validator.is_valid(&toml::from_str::<Value>(text).unwrap())
}

#[test]
fn the_shipped_and_minimal_files_are_valid() {
    for (path, text) in shipped().into_iter().chain(minimal()) {
        assert!(accepts(&path, &text), "{path}");
    }
}

#[test]
fn slips_are_not_valid() {
    assert!(accepts("movesets/a.toml", SHOOT) && accepts("balance.toml", &balance("")));
    for line in ["sped = 1", "bend = 1", "cooldown = 1", "speed = 999", "pose = [{ hed = [0, 0] }]"]
    {
        assert!(!accepts("movesets/a.toml", &format!("{SHOOT}{line}")), "{line}");
    }
    assert!(!accepts("movesets/a.toml", "[moves.A]\nkind = \"voley\""));
    assert!(!accepts("movesets/a.toml", "[moves.A]"));
    assert!(!accepts("balance.toml", &balance("").replace("flair", "flare")));
    assert!(!accepts("balance.toml", &balance("[categories.light]\ncooldown = 1")));
    assert!(!accepts("rules.toml", "[ball]\nradius = true"));
    assert!(accepts("expect.toml", "[moves.Any]\nsuccess.max = 0.5"));
    for line in ["gaols = { min = 1 }", "goals = 2", "goals = {}", "conversion = { max = 40 }"] {
        assert!(!accepts("expect.toml", &format!("[match]\n{line}")), "{line}");
    }
}

/// Counts the keys under `node`, each of which must have a description.
fn described(node: &Value) -> usize {
    let Some(fields) = node.as_object() else { return 0 };
    let keys = fields.get("properties").and_then(Value::as_object).into_iter().flatten();
    let own = keys.inspect(|(name, key)| {
        assert!(key["description"].as_str().is_some_and(|text| text.ends_with('.')), "{name}");
    });
    own.count() + fields.values().map(described).sum::<usize>()
}

#[test]
fn each_is_draft_07_with_a_description_on_every_key() {
    for name in ["balance", "moveset", "rules", "expect"] {
        let schema = schema(name);
        assert_eq!(schema["$schema"], "http://json-schema.org/draft-07/schema#");
        assert!(jsonschema::draft7::meta::is_valid(&schema), "{name}");
        assert!(described(&schema) > 40, "{name}");
    }
}

#[test]
fn one_slip_in_a_move_is_one_error_that_names_it() {
    let validator = jsonschema::draft7::new(&schema("moveset")).unwrap();
    for (text, slip) in
        [(format!("{SHOOT}sped = 1"), "sped"), (SHOOT.replace("shot", "sot"), "sot")]
    {
        let value = toml::from_str(&text).unwrap();
        let errors: Vec<_> = validator.iter_errors(&value).map(|it| it.to_string()).collect();
        assert!(
            matches!(&errors[..], [one] if one.contains(slip) && !one.contains("Of")),
            "{errors:?}"
        );
    }
}
