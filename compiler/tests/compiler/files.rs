//! However the files were saved, the same meaning gives the same bytes.

use setpiece_compiler::{Code, Sources, compile};

use crate::support::{SHOOT, built, built_from, codes, move_with, playbook_with, shipped};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

/// The tables in reverse, and in each the statements in reverse, with no comments.
fn reversed(text: &str) -> String {
    let mut tables = Vec::<Vec<String>>::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match tables.last_mut() {
            Some(table) if line.starts_with([' ', ']']) => table[1] += line,
            Some(table) if !line.starts_with('[') => table.insert(1, line.to_owned()),
            _ => tables.push(vec![line.to_owned()]),
        }
    }
    tables.reverse();
    tables.concat().join("\n")
}

#[test]
fn encodings_line_ends_and_order_do_not_change_the_bytes() {
    type Save = fn(&str) -> Vec<u8>;
    let ways: [(&str, Save); 7] = [
        ("a BOM", |text| format!("\u{feff}{text}").into()),
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("CR", |text| text.replace('\n', "\r").into()),
        ("no final newline", |text| text.trim_end().into()),
        ("UTF-16 LE", |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16 BE", |text| utf16(text, u16::to_be_bytes)),
        ("keys and tables reversed", |text| reversed(text).into()),
    ];
    let expected = built_from(shipped());
    for (way, save) in ways {
        let files = shipped();
        assert!(files.values().all(|text| save(text) != text.as_bytes()), "{way} changed nothing");
        let sources = files.iter().rev().map(|(path, text)| (path, save(text))).collect();
        assert_eq!(built(&sources).as_bytes(), expected.as_bytes(), "{way}");
    }
}

#[test]
fn other_toml_spellings_and_stated_defaults_do_not_change_the_bytes() {
    let hash = |text: &str| built(&playbook_with(&[("movesets/Attack.toml", text)])).hash();
    let expected = hash(&format!("{SHOOT}pose = [{{ at = 0, head = [1, 2] }}]"));
    for text in [
        "moves.Shoot = { kind = 'shot', input = 'e', pose = [{ head = ['1deg', 2.0] }] }",
        "[moves]\nShoot.kind = 'shot'\nShoot.input = 'E'\nShoot.when = []\n\
         [[moves.Shoot.pose]]\nhead = [1, 2]\nat = '0%'",
    ] {
        assert_eq!(hash(text), expected, "{text}");
    }
    assert_ne!(hash(SHOOT), expected);
    assert_eq!(built(&playbook_with(&[("rules.toml", "[ball]")])).hash(), hash(SHOOT));
}

#[test]
fn a_column_counts_characters_whatever_the_encoding() {
    let text = "# é\r\nmoves.\"Pelé\" = { kind = \"voley\" }\r\n";
    for bytes in [text.into(), format!("\u{feff}{text}").into(), utf16(text, u16::to_le_bytes)] {
        let mut sources = playbook_with(&[]);
        sources.add("movesets/B.toml", bytes);
        let at = &compile(&sources).diagnostics[0].at;
        assert_eq!((at.line, at.column), (2, 25));
    }
}

#[test]
fn a_column_is_right_far_along_a_line() {
    let compilation =
        compile(&move_with(&format!("when = [{}\"é\", 7]", "\"keeper\", ".repeat(500))));
    let columns: Vec<_> = compilation.diagnostics.iter().map(|it| it.at.column).collect();
    assert_eq!(columns, [5009, 5014]);
    let output = crate::support::rendered(&compilation);
    assert!(output.contains("Attack.toml:4:5014") && output.len() < 2000, "{output}");
}

#[test]
fn damaged_utf16_is_refused_and_hides_its_moves() {
    let mut sources = playbook_with(&[]);
    let mut bytes = utf16(SHOOT, u16::to_le_bytes);
    bytes.pop();
    sources.add("movesets/Attack.toml", bytes);
    assert_eq!(codes(&sources), [Code::Encoding]);
}

#[test]
fn a_folder_gives_what_its_files_do() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/minimal");
    let sources = Sources::from_folder(folder.as_ref()).unwrap();
    assert_eq!(built(&sources).hash(), built_from(crate::support::minimal()).hash());
    assert!(Sources::from_folder(format!("{folder}/nowhere").as_ref()).is_err());
}
