//! The committed schemas, and the tables in the docs, match the code that they are made from.
//!
//! With `INSTA_UPDATE=always`, as for the snapshots, these tests write them instead.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;
use setpiece_compiler::Code;
use setpiece_playbook::settings::{KeySpec, KeyTable, Shape};
use setpiece_playbook::{Condition, Form, Kind, Named, Rules};

const MARK: &str =
    "<!-- The rest of this page is made from the code by apps/cli/tests/generated.rs. -->\n";

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn assert_current(path: &str, expected: &str) {
    if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(in_repository(path), expected).unwrap();
    }
    assert!(
        fs::read_to_string(in_repository(path)).unwrap() == expected,
        "{path} is out of date; run `INSTA_UPDATE=always cargo test -p setpiece --test generated`"
    );
}

#[test]
fn the_schemas_have_not_drifted() {
    for schema in setpiece_compiler::schemas() {
        assert_current(&format!("schemas/{}", schema.file_name), &schema.text);
    }
    for schema in setpiece_compiler::output_schemas() {
        assert_current(&format!("schemas/output/{}", schema.file_name), &schema.text);
    }
}

#[test]
fn the_reference_has_not_drifted() {
    let page = fs::read_to_string(in_repository("docs/reference/playbook.md")).unwrap();
    let (written, _) = page.split_once(MARK).unwrap();
    assert_current("docs/reference/playbook.md", &format!("{written}{MARK}{}", reference()));
}

fn schema(name: &str) -> Value {
    let schemas = setpiece_compiler::schemas();
    serde_json::from_str(&schemas.iter().find(|it| it.file_name.starts_with(name)).unwrap().text)
        .unwrap()
}

fn reference() -> String {
    let (moveset, rules) = (schema("moveset"), schema("rules"));
    let mut text = String::from("\n## Keys of every move\n\n");
    text +=
        "Their defaults depend on the kind: an editor shows them, and so does `setpiece export`.\n";
    text += &keys(Form::default().keys(), &Value::Null);

    text += "\n| Condition | True when |\n|---|---|\n";
    for condition in Condition::ALL {
        writeln!(text, "| `{condition}` | {} |", condition.about()).unwrap();
    }

    text += "\n## Kinds\n";
    for kind in Kind::ALL {
        let needs: Vec<_> = kind.needs().iter().map(|it| format!("`{it}`")).collect();
        let needs = needs.join(" and ");
        write!(text, "\n### `{kind}`\n\n{} It starts only when {needs}.\n", kind.about()).unwrap();
        text += &keys(kind.action().table().keys(), &moveset["definitions"][kind.name()]);
    }

    text += "\n## Rules\n";
    for (name, about, section) in Rules::default().sections() {
        write!(text, "\n### `[{name}]`\n\n{about}\n").unwrap();
        text += &keys(section.keys(), &rules["properties"][name]);
    }

    text += "\n## Diagnostics\n\n| Code | Severity | Meaning |\n|---|---|---|\n";
    for code in Code::ALL {
        writeln!(text, "| `{code}` | {} | {} |", code.severity(), code.about()).unwrap();
    }
    text
}

/// A table of `keys`, with the defaults that `schema` has, and then a table for each sort of row.
fn keys(keys: &[KeySpec], schema: &Value) -> String {
    let mut text = String::from(match schema {
        Value::Null => "\n| Key | Value | Meaning |\n|---|---|---|\n",
        _ => "\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n",
    });
    let mut rows = String::new();
    for key in keys {
        let value = match key.shape {
            Shape::Number(range) => range.to_string(),
            Shape::Flag => "true or false".to_owned(),
            Shape::Choice(names) => format!("one of {}", names.join(", ")),
            Shape::Set(names) => format!("a list from {}", names.join(", ")),
            Shape::Chord => "an input".to_owned(),
            Shape::Angles => "two angles".to_owned(),
            Shape::Rows(row) => {
                write!(rows, "\nA row of `{}`:\n{}", key.name, self::keys(row, &Value::Null))
                    .unwrap();
                "rows".to_owned()
            }
        };
        let default = match &schema["properties"][key.name]["default"] {
            _ if schema.is_null() => String::new(),
            Value::Null => " none |".to_owned(),
            Value::Array(items) => format!(" {} of them |", items.len()),
            other => format!(" {other} |"),
        };
        writeln!(text, "| `{}` | {value} |{default} {} |", key.name, key.about()).unwrap();
    }
    text + &rows
}

#[test]
fn the_guide_to_editors_has_the_settings_that_are_tested() {
    let read = |path| fs::read_to_string(in_repository(path)).unwrap();
    for (file, start) in [
        ("editors/neovim/setpiece.lua", "vim.lsp"),
        ("editors/helix/languages.toml", "[language-server"),
    ] {
        let settings = read(file);
        assert!(
            read("docs/editors.md").contains(&settings[settings.find(start).unwrap()..]),
            "{file}"
        );
    }
}
