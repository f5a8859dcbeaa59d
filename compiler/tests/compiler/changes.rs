//! Diffs and snapshots: what counts as a change, what it is put down to, and how it is told.

use proptest::prelude::*;
use serde_json::Value;
use setpiece_compiler::{Code, Resolved, Sources, diff};

use crate::support::{Files, built, measured, playbook_with, shipped};

const BALANCE: &str = "balance.toml";
const MOVES: &str = "movesets/Attack.toml";

/// A file, some text in it, and what to put there instead.
type Edit<'a> = (&'a str, &'a str, &'a str);

/// A small playbook that does not follow the shipped one's tuning.
fn club(edits: &[Edit<'_>]) -> Sources {
    let balance = "\
[categories.dribble]\ncooldown = 0.4\nduration = 0.25\nfrequency = 7
moves = [\"Chop\", \"Drag\", \"Flick\", \"Knock\"]\n
[categories.strike]\ncooldown = 1\nduration = 0.5\nfrequency = 9\nmoves = [\"Shoot\"]\n
[cooldowns]\nDrag = 0.7\nFlick = \"dribble.cooldown * 3\"\n";
    let moves =
        ["Chop", "Drag", "Flick", "Knock"].map(|it| format!("[moves.{it}]\nkind = \"knock\"\n"));
    let moves = moves.concat() + "[moves.Shoot]\nkind = \"shot\"\n";
    let mut files = [(BALANCE, balance.to_owned()), (MOVES, moves), ("rules.toml", String::new())];
    for (path, old, new) in edits {
        let text = &mut files.iter_mut().find(|file| file.0 == *path).unwrap().1;
        assert!(text.contains(old), "{path} has no {old}");
        *text = text.replacen(old, new, 1);
    }
    playbook_with(&files.each_ref().map(|(path, text)| (*path, text.as_str())))
}

const EDITS: [(&str, &[Edit<'_>]); 14] = [
    ("a category's cooldown", &[(BALANCE, "cooldown = 0.4", "cooldown = 0.35")]),
    ("less than a tick", &[(BALANCE, "cooldown = 1\n", "cooldown = 1.004\n")]),
    ("a category's duration", &[(BALANCE, "duration = 0.5", "duration = 0.6")]),
    ("a category with no moves", &[(BALANCE, "[cooldowns]", UNUSED)]),
    (
        "another category",
        &[(BALANCE, "\"Chop\", ", ""), (BALANCE, "\"Shoot\"", "\"Shoot\", \"Chop\"")],
    ),
    ("overrides", &[(BALANCE, "Drag = 0.7", "Shoot = 0"), (BALANCE, "* 3", "* 2")]),
    ("an override that equals its category", &[(BALANCE, "Drag =", "Chop = 0.4\nDrag =")]),
    ("a move's keys", &[(MOVES, "\"shot\"", "\"shot\"\nspeed = 90\nwindup = 0.31\ninput = \"E\"")]),
    ("a pose", &[(MOVES, "\"shot\"", "\"shot\"\npose = [{ at = 0, right_leg = [50, 0] }]")]),
    ("a kind", &[(MOVES, "\"knock\"", "\"trap\"")]),
    ("letter case", &[(MOVES, "moves.Chop", "moves.CHOP")]),
    ("in and out", &[(MOVES, "moves.Chop", "moves.Cut"), (BALANCE, "Chop", "Cut")]),
    ("rules", &[("rules.toml", "", "[ball]\nbounce = 0.125\n[body]\npress_buffer = \"151ms\"")]),
    (
        "nothing",
        &[
            (BALANCE, "0.4", "\"200ms * 2\" # Why."),
            (BALANCE, "\"Chop\", \"Drag\"", "\"Drag\", \"Chop\""),
        ],
    ),
];
const UNUSED: &str =
    "[categories.aerial]\ncooldown = 2\nduration = 0.5\nfrequency = 8\n[cooldowns]";

#[test]
fn each_sort_of_change_is_told_under_its_cause() {
    let old = measured(&club(&[]), 1);
    let told = EDITS
        .map(|(about, edits)| format!("----- {about}\n{}", diff(&old, &measured(&club(edits), 1))));
    insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(told.join("\n")) });
}

#[test]
fn a_diff_a_lock_and_the_hash_agree_on_whether_anything_changed() {
    let (base, old) = (built(&club(&[])).hash(), measured(&club(&[]), 1));
    let snapshot = old.snapshot();
    for (about, edits) in EDITS {
        let (same, new) = (built(&club(edits)).hash() == base, measured(&club(edits), 1));
        let (changes, found) = (diff(&old, &new), new.check_snapshot(Some(snapshot.as_bytes())));
        let json: Value = serde_json::from_str(&changes.json()).unwrap();
        let listed = json["changes"].as_array().unwrap();
        assert_eq!([changes.is_empty(), listed.is_empty(), found.is_empty()], [same; 3], "{about}");
        for each in found {
            assert_eq!(each.code, Code::StaleSnapshot, "{about}");
            assert!(changes.to_string().contains(&each.message), "{about}: {}", each.message);
        }
        assert_eq!(new.check_snapshot(Some(new.snapshot().as_bytes())), [], "{about}");
    }
}

#[test]
fn a_rule_has_no_move_and_a_binary_has_no_formulas() {
    let changes = |edits| {
        let [old, new] = [club(&[]), club(edits)].map(|sources| Resolved::of(&built(&sources)));
        let json: Value = serde_json::from_str(&diff(&old, &new).json()).unwrap();
        let fields = ["move", "field", "new", "cause", "same_ticks"];
        let row = |change: &Value| fields.map(|field| change[field].to_string()).join(" ");
        json["changes"].as_array().unwrap().iter().map(row).collect::<Vec<_>>()
    };
    assert_eq!(
        changes(EDITS[12].1),
        [
            r#"null "ball.bounce" 0.125 "rule" false"#,
            r#"null "body.press_buffer" 0.151 "rule" true"#
        ]
    );
    assert_eq!(changes(EDITS[0].1)[2], r#""Flick" "cooldown" 1.05 "override" false"#);
}

#[test]
fn an_edit_is_not_blamed_on_the_simulation_nor_the_simulation_on_an_edit() {
    let snapshot = measured(&club(&[]), 1).snapshot();
    let found = measured(&club(EDITS[2].1), 2).check_snapshot(Some(snapshot.as_bytes()));
    let [edit, result, drift] = &found[..] else { panic!("{found:?}") };
    assert_eq!([edit.code, result.code], [Code::StaleSnapshot; 2]);
    assert_eq!(drift.code, Code::SimulationChanged);
    assert!(drift.message.starts_with("Frame data of 4 moves"), "{}", drift.message);

    let same_data = snapshot.replace("simulation 1", "simulation 0");
    assert_eq!(measured(&club(&[]), 1).check_snapshot(Some(same_data.as_bytes())), []);
}

#[test]
fn no_line_of_a_snapshot_can_be_lost_or_altered_unnoticed() {
    let resolved = measured(&playbook_with(&[]), 1);
    let text = resolved.snapshot();
    let lines: Vec<_> = text.lines().collect();
    let counts = |line: &str| !line.is_empty() && !line.starts_with('#');
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| counts(line)) {
        for instead in [String::new(), format!("{line}x"), format!("{line}\n{line}")] {
            let altered = [&lines[..at], &[instead.as_str()], &lines[at + 1..]].concat().join("\n");
            let harmless =
                !line.starts_with(' ') && !line.starts_with("move") && instead.contains('\n');
            assert!(
                harmless || !resolved.check_snapshot(Some(altered.as_bytes())).is_empty(),
                "{instead}"
            );
        }
    }
    let saved = format!("\u{feff}{}", text.replace('\n', " \r\n"));
    assert_eq!(resolved.check_snapshot(Some(saved.trim_end().as_bytes())), []);
}

#[test]
fn the_order_of_files_and_moves_changes_nothing() {
    let reversed: Files = (shipped().into_iter())
        .map(|(path, text)| {
            let mut tables: Vec<_> = text.split("\n[moves.").collect();
            tables[1..].reverse();
            (path, tables.join("\n\n[moves."))
        })
        .collect();
    let [old, new] = [shipped(), reversed].map(|files| measured(&files.into_iter().collect(), 1));
    assert_eq!(old.snapshot(), new.snapshot());
}

fn with_move(name: &str) -> Resolved {
    let key: String = name.chars().map(|c| format!("\\U{:08X}", u32::from(c))).collect();
    measured(
        &playbook_with(&[("movesets/X.toml", &format!("[moves.\"{key}\"]\nkind = \"feint\"\n"))]),
        1,
    )
}

#[test]
fn a_name_is_never_markdown() {
    let old = measured(&playbook_with(&[]), 1);
    let markdown = diff(&old, &with_move("``@all <b>\n# x")).markdown();
    assert!(markdown.contains("\n  - ``` \"``@all <b>\\n# x\" ```: feint in `X`"), "{markdown}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_name_survives_a_snapshot_and_drives_no_terminal(
        name in "(?s)(.|[\\x00-\\x20\"#=\\\\\u{85}\u{202e}]){0,12}"
    ) {
        let resolved = with_move(&name);
        let snapshot = resolved.snapshot();
        prop_assert_eq!(resolved.check_snapshot(Some(snapshot.as_bytes())), []);
        let shown = snapshot + &diff(&Resolved::default(), &resolved).to_string();
        let drives = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
        prop_assert!(!shown.contains(drives));
    }
}

#[test]
fn markdown_fits_a_comment_on_github_and_counts_what_it_leaves_out() {
    let many = |keys: &str| {
        let one = |n| format!("[moves.{}{n}]\nkind = \"shot\"\n{keys}", "Long".repeat(20));
        let moves: String = (0..1500).map(one).collect();
        Resolved::of(&built(&playbook_with(&[("movesets/Many.toml", &moves)])))
    };
    let (few, plain, faster) = (Resolved::of(&built(&club(&[]))), many(""), many("speed = 99\n"));
    for (old, new, more) in [(&few, &plain, " more lines, "), (&plain, &faster, " more changes, ")]
    {
        let changes = diff(old, new);
        let text = changes.markdown();
        assert!(changes.to_string().len() > 65_536 && text.len() < 65_536 && text.contains(more));
    }
}
