//! What `export`, `check` and `diff` print fits its schema, which leaves room for later fields.

use serde_json::Value;
use setpiece_compiler::{Resolved, Sources, check_json, compile, diff, export, output_schemas};

use crate::support::{built, measured, move_with, playbook_with};

/// `printed` is valid, with new fields too, but not without any field of the object at `pointer`
/// up to `last_required`.
#[track_caller]
fn assert_fits(name: &str, printed: &str, pointer: &str, last_required: &str) {
    let schema = output_schemas().into_iter().find(|it| it.file_name.starts_with(name)).unwrap();
    let validator = jsonschema::draft7::new(&serde_json::from_str(&schema.text).unwrap()).unwrap();
    let mut output: Value = serde_json::from_str(printed).unwrap();
    validator.validate(&output).unwrap();

    output["later"] = true.into();
    output.pointer_mut(pointer).unwrap()["later"] = true.into();
    validator.validate(&output).unwrap();

    let fields: Vec<_> = output.pointer(pointer).unwrap().as_object().unwrap().keys().collect();
    for field in &fields[..=fields.iter().position(|it| *it == last_required).unwrap()] {
        let mut without = output.clone();
        without.pointer_mut(pointer).unwrap().as_object_mut().unwrap().remove(*field);
        assert!(!validator.is_valid(&without), "{field}");
    }
}

#[test]
fn the_export_fits() {
    let printed = export::json(&built(&Sources::builtin()));
    assert_fits("export", &printed, "/moves/0", "recovery_ticks");
    assert_fits("export", &printed, "/categories/light", "duration_ticks");
}

#[test]
fn diagnostics_fit() {
    let printed = check_json(&compile(&move_with("bend = 1\n= 2")).diagnostics, "club/");
    assert_fits("check", &printed, "/diagnostics/0", "related");
    assert_fits("check", &printed, "/diagnostics/0/related/0", "note");
}

#[test]
fn a_diff_fits() {
    let (old, new) = (measured(&playbook_with(&[]), 1), measured(&Sources::builtin(), 2));
    assert_fits("diff", &diff(&old, &new).json(), "/frame_data/0", "same_ticks");
    assert_fits("diff", &diff(&new, &Resolved::default()).json(), "/changes/0", "same_ticks");
}
