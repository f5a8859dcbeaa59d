//! A change keeps what it does not name, and is made whole or not at all.

use setpiece_compiler::Sources;
use setpiece_compiler::analysis::{SourceChange, TextEdit, TomlEditor, Written};
use setpiece_playbook::settings::Unit;

fn rules(text: impl Into<Vec<u8>>) -> Sources {
    [("rules.toml", text)].into_iter().collect()
}

fn editor(sources: &Sources) -> TomlEditor {
    TomlEditor::open(sources, "rules.toml").unwrap()
}

#[test]
fn a_key_is_added_in_the_style_of_its_table() {
    for (before, after) in [
        ("", "[ball]\ndrag = 0\n"),
        ("# Ours.\n", "# Ours.\n\n[ball]\ndrag = 0\n"),
        ("[ball] # round", "[ball] # round\ndrag = 0"),
        ("ball = {}\n", "ball = {drag = 0}\n"),
        ("ball = { radius = 1 }\n", "ball = { radius = 1, drag = 0 }\n"),
        ("  ball.radius = 1\nbody.x = 2\n", "  ball.radius = 1\n  ball.drag = 0\nbody.x = 2\n"),
        ("[ball]\r\ndrag = 1 # a\n# b\r\n", "[ball]\r\ndrag = 0 # a\n# b\r\n"),
    ] {
        let mut sources = rules(before);
        let change = editor(&sources).set(&["ball"], &[("drag", "0".to_owned())]).unwrap();
        sources.apply(&change).unwrap();
        assert_eq!(sources, rules(after), "{change:?}");
    }
}

#[test]
fn a_number_can_be_written_in_the_unit_that_it_replaces() {
    let editor = editor(&rules("a = '30 m/s'\nb = '1.500ms'\nc = 2\nd = '2 * 1s'\n"));
    let respelt = |key, unit, value| match editor.written(&[key], unit) {
        Written::Number(Some(unit)) => unit.spell(value),
        other => panic!("{other:?}"),
    };
    let speed = 7.0 / setpiece_playbook::METRES_PER_STUD;
    assert_eq!(
        respelt("a", Unit::Speed, setpiece_compiler::analysis::round(speed)).unwrap(),
        "7 m/s"
    );
    assert_eq!(respelt("b", Unit::Time, 0.25).unwrap(), "250ms");
    assert_eq!(editor.written(&["c"], Unit::Time), Written::Number(None));
    assert_eq!(editor.written(&["d"], Unit::Time), Written::Formula("2 * 1s".to_owned()));
    assert_eq!(editor.written(&["e"], Unit::Time), Written::Absent);
}

#[test]
fn a_change_that_does_not_fit_changes_no_file() {
    let edits = |ranges: &[(usize, usize)]| {
        ranges
            .iter()
            .map(|&(start, end)| TextEdit { range: start..end, text: "x".to_owned() })
            .collect()
    };
    let misfits: [(&[u8], &[_]); 5] = [
        (b"# abc", &[(1, 3), (2, 4)]),
        (b"# abc", &[(5, 6)]),
        (b"# abc", &[(3, 2)]),
        ("# é".as_bytes(), &[(3, 3)]),
        (b"# \xe9", &[(0, 0)]),
    ];
    for (bytes, ranges) in misfits {
        let mut change = SourceChange::in_file("balance.toml", edits(&[(0, 0)]));
        change.merge(SourceChange::in_file("rules.toml", edits(ranges)));
        let mut sources = rules(bytes);
        let error = sources.apply(&change).unwrap_err().to_string();
        assert!(error.starts_with("rules.toml cannot be edited"), "{error}");
        assert_eq!(sources, rules(bytes));
    }
}
