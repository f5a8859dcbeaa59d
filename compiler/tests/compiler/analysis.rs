//! An analysis knows each value's origin and each name's uses, with or without errors.

use setpiece_compiler::analysis::{
    Analysis, Notation, Span, Symbol, TimingField, TypedValue, ValueOrigin,
};
use setpiece_compiler::{Sources, compile};
use setpiece_playbook::Kind;
use setpiece_playbook::settings::Unit;

use crate::support::{SAVINGS, SHOOT, move_with, playbook_with, saved};

const NAME: &str = "Bicyclé Kick";

/// A playbook that names one move in every way that there is.
fn club() -> Sources {
    let balance = r#"[categories.flair]
cooldown = "2s"
duration = 0.5
frequency = 8
moves = ["Shoot", 'bicyclé kick']

[cooldowns]
"Bicyclé Kick" = "flair.cooldown + 100ms"
Shoot = "'Bicyclé Kick'.cooldown / 2"
"#;
    let moves = r#"[moves."Bicyclé Kick"]
kind = "volley"
input = "Q"
hitbox = "ball.radius * 2"
[[moves."Bicyclé Kick".pose]]
at = """
\"Bicycl\u00e9 Kick\".duration / \
    Shoot.duration / 2"""
"#;
    let expect = "moves.'Bicyclé Kick'.uses.min = 1\nmoves.'Bicyclé Kick'.success.max = 0.9\n\
        [categories]\nflair = { uses = { min = 1 } }\n";
    playbook_with(&[
        ("balance.toml", balance),
        ("movesets/Air.toml", moves),
        ("expect.toml", expect),
    ])
}

fn text(analysis: &Analysis, span: Span) -> &str {
    &analysis.text(span.file)[span.range()]
}

/// Such as `balance.toml:3:2-3:7 flair`.
fn shown(analysis: &Analysis, span: Span) -> String {
    let at = analysis.locator().locate(span);
    let (start, end) = ((at.line, at.column), (at.end_line, at.end_column));
    format!(
        "{}:{}:{}-{}:{} {}",
        analysis.path(span.file),
        start.0,
        start.1,
        end.0,
        end.1,
        text(analysis, span)
    )
}

fn key(name: &str, key: &'static str) -> Symbol {
    Symbol::MoveKey(name.into(), key)
}

fn number(analysis: &Analysis, symbol: &Symbol) -> Option<(f64, Unit)> {
    match analysis.value(symbol).unwrap().value.as_ref()? {
        &TypedValue::Number(number, unit) => Some((number, unit)),
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_use_of_a_name_is_found_however_the_files_were_saved() {
    for save in SAVINGS {
        let analysis = Analysis::of(&saved(&club(), save));
        assert_eq!(analysis.compilation().diagnostics, []);
        let uses = |symbol: &Symbol| -> Vec<_> {
            for reference in analysis.references(symbol) {
                assert_eq!(
                    analysis.name_at(reference.span.file, reference.span.start).map(|it| it.0),
                    Some(symbol)
                );
            }
            let spans = analysis.definition(symbol).into_iter();
            let spans = spans.chain(analysis.references(symbol).map(|it| it.span));
            spans.map(|span| shown(&analysis, span)).collect()
        };
        let kick = Symbol::Move(NAME.into());
        assert_eq!(
            uses(&kick),
            [
                r#"movesets/Air.toml:2:8-2:22 "Bicyclé Kick""#,
                "balance.toml:6:19-6:33 'bicyclé kick'",
                r#"balance.toml:9:1-9:15 "Bicyclé Kick""#,
                "balance.toml:10:10-10:24 'Bicyclé Kick'",
                "expect.toml:2:7-2:21 'Bicyclé Kick'",
                "expect.toml:3:7-3:21 'Bicyclé Kick'",
                r#"movesets/Air.toml:6:9-6:23 "Bicyclé Kick""#,
                r#"movesets/Air.toml:8:1-8:22 \"Bicycl\u00e9 Kick\""#,
            ]
        );
        let notations: Vec<_> = analysis.references(&kick).map(|it| it.notation).take(3).collect();
        assert_eq!(notations, [Notation::Text, Notation::Key, Notation::Formula]);
        assert_eq!(
            uses(&Symbol::Category("flair".into())),
            [
                "balance.toml:2:13-2:18 flair",
                "balance.toml:9:19-9:24 flair",
                "expect.toml:5:1-5:6 flair"
            ]
        );
        assert_eq!(
            uses(&Symbol::Timing("flair".into(), TimingField::Duration)),
            [
                "balance.toml:4:1-4:9 duration",
                "movesets/Air.toml:8:23-8:31 duration",
                "movesets/Air.toml:9:11-9:19 duration"
            ]
        );
        assert_eq!(uses(&Symbol::Rule("ball", "radius")), ["movesets/Air.toml:5:16-5:22 radius"]);
    }
}

#[test]
fn a_value_is_assigned_inherited_or_a_default() {
    let analysis = Analysis::of(&club());
    let cooldown = key("Shoot", "cooldown");
    assert_eq!(number(&analysis, &cooldown), Some((1.05, Unit::Time)));
    let assignment = analysis.assignment(&cooldown).unwrap();
    assert_eq!(text(&analysis, assignment.value), "\"'Bicyclé Kick'.cooldown / 2\"");
    assert_eq!(assignment.inputs, [key(NAME, "cooldown")]);

    let duration = Symbol::Timing("flair".into(), TimingField::Duration);
    assert_eq!(
        analysis.value(&key(NAME, "duration")).unwrap().origin,
        ValueOrigin::Inherited(duration)
    );
    assert_eq!(number(&analysis, &key(NAME, "duration")), Some((0.5, Unit::Time)));

    let (hitbox, _) = number(&analysis, &key("Shoot", "hitbox")).unwrap();
    assert_eq!(hitbox as f32, Kind::Shot.form().hitbox);
    assert_eq!(analysis.value(&key("Shoot", "hitbox")).unwrap().origin, ValueOrigin::Default);
    assert!(analysis.value(&key("Shoot", "bend")).is_none());
}

#[test]
fn errors_hide_only_the_values_that_they_touch() {
    let broken = "[moves.Pass]\nkind = \"pas\"\nhitbox = 3 studs\nwindup = \"20%\"\n";
    let mut sources = move_with("speed = \"Pass.cooldown\"\nspread = \"2deg * 2\"");
    sources.add("movesets/Broken.toml", broken);
    let analysis = Analysis::of(&sources);
    assert!(analysis.compilation().playbook.is_none());
    assert_eq!(number(&analysis, &key("Shoot", "speed")), None);
    assert_eq!(number(&analysis, &key("Shoot", "spread")), Some((4.0, Unit::Angle)));
    assert_eq!(number(&analysis, &key("Pass", "windup")), Some((0.2, Unit::Plain)));

    let pass = Symbol::Move("Pass".into());
    let file = analysis.file("movesets/Broken.toml").unwrap();
    assert_eq!(analysis.name_at(file, broken.find("Pass").unwrap()).map(|it| it.0), Some(&pass));
    assert_eq!(analysis.references(&pass).count(), 1);
}

#[test]
fn a_label_ends_where_its_text_does() {
    let long = format!("speed = [\n{}1]", "0, ".repeat(1000));
    for (lines, ends) in [("\"spéd\" = 1", [5, 1, 5, 7]), (&long, [5, 9, 6, 3003])] {
        let sources = playbook_with(&[("movesets/Attack.toml", &format!("{SHOOT}{lines}\n"))]);
        for save in SAVINGS {
            let at = &compile(&saved(&sources, save)).diagnostics[0].at;
            assert_eq!([at.line, at.column, at.end_line, at.end_column], ends);
        }
    }
}
